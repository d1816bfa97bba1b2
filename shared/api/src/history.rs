//! `/roles/{role}/history`

use axum::{Json, extract::State};
use jiff::Timestamp;
use serde::{Deserialize, Serialize};
use shortlist_domain::{DecisionKind, Key};
use shortlist_service::{
    Act, Difference, Occurrence,
    history::{self, Event, Happening},
    page::MOST_ROWS,
    training::Report,
    uploads::{State as UploadState, UploadView},
};
use utoipa::{IntoParams, ToSchema};

use crate::{
    Caller, Context, Problem,
    decisions::Kind,
    extract::{Query, Route, items},
    problem::Answer,
    roles::SettingsJson,
};

/// The fields of one kind of event.
#[derive(Serialize, ToSchema)]
#[serde(tag = "event", rename_all = "snake_case")]
enum Detail {
    Created {
        settings: SettingsJson,
    },
    Edit {
        settings: SettingsJson,
        /// Whether earlier stars and rejections stopped counting.
        afresh: bool,
    },
    Closed,
    Reopened,
    Decision {
        #[schema(value_type = String)]
        key: Key,
        /// Null where the pool no longer holds them.
        id: Option<String>,
        #[schema(value_type = Kind)]
        kind: DecisionKind,
        note: Option<String>,
    },
    Undo {
        #[schema(value_type = String)]
        key: Key,
        id: Option<String>,
    },
    /// A decision on someone who has since been erased.
    Erased,
    Upload {
        upload: String,
        name: String,
        state: UploadState,
    },
    Withdrawal {
        upload: String,
        name: String,
    },
    /// How a ranking differed from the one before.
    Ranking {
        total: usize,
        shortlisted: usize,
        /// How many came onto the shortlist.
        entered: usize,
        /// How many left it.
        left: usize,
        /// How many have another rank.
        moved: usize,
        gains: Vec<Gain>,
    },
    Export {
        format: String,
        rows: usize,
        columns: Vec<String>,
    },
    Model {
        model: String,
    },
    /// A model was trained or given up, or the training job failed.
    Training(Report),
}

/// Where a newly starred candidate stood among the undecided just before, from 1.
#[derive(Serialize, ToSchema)]
struct Gain {
    /// In the ranking that the recruiter had.
    place: usize,
    /// Among the same people, by the keywords alone.
    place_untaught: usize,
}

impl From<Event> for Detail {
    fn from(event: Event) -> Self {
        match event {
            Event::Act(Act::Created(settings), _) => Self::Created { settings: settings.into() },
            Event::Act(Act::Edited { settings, afresh }, _) => {
                Self::Edit { settings: settings.into(), afresh }
            }
            Event::Act(Act::Closed, _) => Self::Closed,
            Event::Act(Act::Reopened, _) => Self::Reopened,
            Event::Act(Act::Decided { key, kind, note }, id) => Self::Decision { key, id, kind, note },
            Event::Act(Act::Undone { key, .. }, id) => Self::Undo { key, id },
            Event::Act(Act::Erased, _) => Self::Erased,
            Event::Uploaded(view) => {
                let UploadView { upload, name, state, .. } = *view;
                Self::Upload { upload, name, state }
            }
            Event::Withdrawn(view) => Self::Withdrawal { upload: view.upload, name: view.name },
            Event::Occurred(Occurrence::Ranked(Difference {
                total,
                shortlisted,
                entered,
                left,
                moved,
                gains,
            })) => {
                let gains = gains
                    .iter()
                    .map(|it| Gain { place: it.place, place_untaught: it.place_untaught })
                    .collect();
                Self::Ranking { total, shortlisted, entered, left, moved, gains }
            }
            Event::Occurred(Occurrence::Exported { format, rows, columns }) => {
                Self::Export { format, rows, columns }
            }
            Event::Occurred(Occurrence::ModelChanged { model }) => Self::Model { model },
            Event::Occurred(Occurrence::Training(report)) => Self::Training(report),
        }
    }
}

#[derive(Serialize, ToSchema)]
struct HistoryEntry {
    #[schema(value_type = String, format = DateTime)]
    at: Timestamp,
    /// Null for the service itself, and for a file that was dropped in the bucket or folder.
    by: Option<String>,
    /// The role's revision then, where that is known.
    revision: Option<u64>,
    #[serde(flatten)]
    detail: Detail,
}

#[derive(Serialize, ToSchema)]
pub struct History {
    /// The role's revision.
    revision: u64,
    /// Newest first.
    history: Vec<HistoryEntry>,
    /// The `cursor` of the next page.
    next: Option<String>,
}

#[derive(Default, Deserialize, IntoParams)]
#[serde(default)]
#[into_params(parameter_in = Query)]
pub struct HistoryQuery {
    /// Only these events, such as `decision` or `ranking`.
    event: Vec<String>,
    /// How many; by default 200.
    #[param(minimum = 1, maximum = 1000)]
    limit: Option<usize>,
    /// The `next` of the page before.
    cursor: Option<usize>,
}

/// Each decision, edit, upload, export, ranking and change of model
#[utoipa::path(
    get, path = "/roles/{role}/history", params(("role" = String, Path), HistoryQuery),
    responses((status = OK, body = History))
)]
pub async fn get_history(
    State(context): State<Context>,
    _: Caller,
    route: Route,
    Query(query, _): Query<HistoryQuery>,
) -> Answer<Json<History>> {
    let limit = Some(query.limit.unwrap_or(200)).filter(|limit| (1..=MOST_ROWS).contains(limit));
    let limit = limit.ok_or_else(|| Problem::invalid(format!("limit is from 1 to {MOST_ROWS}")))?;
    let named: Vec<String> = items(&query.event).map(Into::into).collect();
    let read = history::read(&context.store, &route.role()?, &named, query.cursor, limit).await?;
    let entry =
        |Happening { at, by, revision, event }| HistoryEntry { at, by, revision, detail: event.into() };
    Ok(Json(History {
        revision: read.revision,
        history: read.happenings.into_iter().map(entry).collect(),
        next: (read.older > 0).then(|| read.older.to_string()),
    }))
}
