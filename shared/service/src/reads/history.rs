//! All that has happened to a role.

use jiff::Timestamp;

use super::view::View;
use crate::{
    Act, Name, Occurrence, Stage, Store, Upload,
    error::Result,
    store::{retrying, together},
    stored::{heads::Heads, journal, log::Log, tombstone::Erased},
    uploads::UploadView,
};

/// What happened.
#[derive(Clone, Debug)]
pub enum Event {
    /// Someone decided, or changed the role. The candidate's id is there where the pool still holds them.
    Act(Act, Option<String>),
    /// A file was dropped.
    Uploaded(Box<UploadView>),
    /// A file was withdrawn.
    Withdrawn(Box<UploadView>),
    /// Something else.
    Occurred(Occurrence),
}

impl Event {
    /// Its name in the API.
    pub fn name(&self) -> &'static str {
        match self {
            Self::Act(Act::Created(_), _) => "created",
            Self::Act(Act::Edited { .. }, _) => "edit",
            Self::Act(Act::Closed, _) => "closed",
            Self::Act(Act::Reopened, _) => "reopened",
            Self::Act(Act::Decided { .. }, _) => "decision",
            Self::Act(Act::Undone { .. }, _) => "undo",
            Self::Act(Act::Erased, _) => "erased",
            Self::Uploaded(_) => "upload",
            Self::Withdrawn(_) => "withdrawal",
            Self::Occurred(Occurrence::Ranked(_)) => "ranking",
            Self::Occurred(Occurrence::Exported { .. }) => "export",
            Self::Occurred(Occurrence::ModelChanged { .. }) => "model",
            Self::Occurred(Occurrence::Training(_)) => "training",
        }
    }
}

/// One line of a history.
#[derive(Clone, Debug)]
pub struct Happening {
    /// When.
    pub at: Timestamp,
    /// Who did it; `None` for the service itself, and for a file that was dropped in the bucket or folder.
    pub by: Option<String>,
    /// The role's revision then, where that is known.
    pub revision: Option<u64>,
    /// What.
    pub event: Event,
}

/// Some of a history, newest first.
pub struct History {
    /// The role's revision.
    pub revision: u64,
    /// The lines.
    pub happenings: Vec<Happening>,
    /// How many older lines there are. As `before`, it gives the next page.
    pub older: usize,
}

/// The last `limit` lines of the first `before`, of the events that are `named`, or of all where none is.
pub async fn read(
    store: &Store,
    role: &Name,
    named: &[String],
    before: Option<usize>,
    limit: usize,
) -> Result<History> {
    retrying(|| async {
        let heads = Heads::read(store, role).await?;
        let mut happenings = gather(store, &heads).await?;
        happenings.retain(|it| named.is_empty() || named.iter().any(|name| name == it.event.name()));
        happenings.sort_by_key(|happening| happening.at);
        happenings.truncate(before.unwrap_or(usize::MAX));
        let older = happenings.len().saturating_sub(limit);
        let mut happenings: Vec<Happening> = happenings.drain(older..).rev().collect();

        let (revision, erased) = (heads.revision(), Erased::unpurged(store, &heads.organisation).await?);
        let view = if heads.kept().is_empty() { None } else { Some(View::latest(store, heads).await?) };
        together(
            happenings.iter_mut().map(|happening| identify(&mut happening.event, view.as_ref(), &erased)),
        )
        .await?;
        Ok(History { revision, happenings, older })
    })
    .await
}

async fn gather(store: &Store, Heads { role, .. }: &Heads) -> Result<Vec<Happening>> {
    let (log, uploads, own, common) = futures::try_join!(
        Log::read(store, role),
        Upload::of_pool(store, &role.pool),
        journal::entries(store, Some(&role.name)),
        journal::entries(store, None)
    )?;
    let mut happenings = Vec::new();
    let mut add = |at, by: &Option<String>, revision, event| {
        happenings.push(Happening { at, by: by.clone(), revision, event })
    };
    for entry in log.iter() {
        add(entry.at, &entry.by, Some(entry.revision), Event::Act(entry.act.clone(), None));
    }
    for upload in &uploads {
        let view = Box::new(UploadView::of(upload));
        add(upload.at, &upload.by, None, Event::Uploaded(view.clone()));
        if let Stage::Withdrawn { by, at } = &upload.stage {
            add(*at, by, None, Event::Withdrawn(view));
        }
    }
    for entry in own.iter().filter(|entry| entry.revision >= role.born_at) {
        add(entry.at, &entry.by, Some(entry.revision), Event::Occurred(entry.occurrence.clone()));
    }
    for entry in common.iter().filter(|entry| entry.at >= role.created_at) {
        add(entry.at, &entry.by, None, Event::Occurred(entry.occurrence.clone()));
    }
    Ok(happenings)
}

/// Says whom a decision was on, or hides it if they are erased.
async fn identify(event: &mut Event, view: Option<&View>, erased: &Erased) -> Result<()> {
    let Event::Act(act, id) = event else { return Ok(()) };
    erased.scrub(act);
    if let Some((key, view)) = act.candidate().zip(view) {
        *id = view.snapshot.find(key).await?.map(|candidate| candidate.row.id);
    }
    Ok(())
}
