//! A ranking as a spreadsheet, and as an impact table.

use bytes::Bytes;
use foldhash::HashMap;
use serde::{Deserialize, Serialize};
use shortlist_domain::{Column, Field, FilterError, Key, Screen, words::fold};
use shortlist_report::{Format, Impact};

use super::{
    shown,
    view::{self, View},
};
use crate::{
    Name, Narrowing, Occurrence, Store,
    error::Result,
    ports::{Links, PortError, RecordKey},
    store::{compute, retrying, together},
    stored::{
        document::{Document, Versioned, key},
        journal,
    },
};

/// Where answers that are too large for a function wait to be fetched.
pub(crate) const FOLDER: &str = "exports/";
/// Lambda answers with 6 MB at most, and that in base64.
const LARGEST_ANSWER: usize = 4_000_000;
/// Reasons cost a read each, and no one reads them further down a sheet.
const MOST_EXPLAINED: usize = 1_000;
const IMPACT_COLUMNS: &str = "impact-columns";

/// Which of the file's columns an export holds.
#[derive(Clone, Debug)]
pub enum Columns {
    /// All but contact details and those that an impact table has used.
    Safe,
    /// All.
    All,
    /// Those with these headers.
    Named(Vec<String>),
}

/// Which export.
#[derive(Clone, Debug)]
pub struct Request {
    /// As what.
    pub format: Format,
    /// Of whom.
    pub narrowing: Narrowing,
    /// With which columns.
    pub columns: Columns,
    /// Of how many at most.
    pub limit: Option<usize>,
    /// A revision to wait for.
    pub after: Option<u64>,
}

/// A file to hand to the user.
pub enum Delivery {
    /// Here it is.
    Bytes(Bytes),
    /// It is too large for an answer, and can be fetched here for a while.
    Link(String),
}

/// A file, made from one revision.
pub struct Download {
    /// The revision.
    pub revision: u64,
    /// A name to save it under.
    pub name: String,
    /// The file.
    pub delivery: Delivery,
}

impl Download {
    pub(crate) async fn new(
        store: &Store,
        links: &dyn Links,
        revision: u64,
        name: String,
        bytes: Bytes,
    ) -> Result<Self> {
        let path = format!("{FOLDER}{}/{name}", store.clock.unique());
        let link = if bytes.len() > LARGEST_ANSWER { links.for_download(&path).await? } else { None };
        let delivery = match link {
            Some(link) => store.objects.put(&path, bytes).await.map(|_| Delivery::Link(link))?,
            None => Delivery::Bytes(bytes),
        };
        Ok(Self { revision, name, delivery })
    }
}

/// Makes an export, and notes in the role's history who took what.
pub async fn spreadsheet(
    store: &Store,
    links: &dyn Links,
    role: &Name,
    request: &Request,
    by: &str,
) -> Result<Download> {
    retrying(|| async {
        let mut view = View::latest(store, view::wait_for(store, role, request.after).await?).await?;
        let (revision, head) = (view.head.revision, view.snapshot.head.clone());
        let chosen = match &request.columns {
            Columns::All => (0..head.columns.len()).collect(),
            Columns::Named(names) => {
                names.iter().map(|name| find(name, &head.columns)).collect::<Result<_>>()?
            }
            Columns::Safe => {
                let mut chosen = without(&head.columns, &impact_columns(store).await?);
                chosen.retain(|&column| !head.columns[column].contact);
                chosen
            }
        };
        let selection = view.select(&request.narrowing).await?;
        let positions: Vec<usize> = selection.from(0).take(request.limit.unwrap_or(usize::MAX)).collect();
        let format = if request.format == Format::Csv { "csv" } else { "xlsx" };
        let columns = chosen.iter().map(|&column| head.columns[column].name.clone()).collect();
        let exported = Occurrence::Exported { format: format.into(), rows: positions.len(), columns };
        let bytes = write(view, request.format, chosen, positions).await?;
        store.commit(vec![journal::note(store, Some(role), revision, Some(by), exported)]).await?;
        Download::new(store, links, revision, format!("shortlist-{revision}.{format}"), bytes).await
    })
    .await
}

/// The whole ranking as CSV, with every column but those `withheld`.
pub(crate) async fn everyone(mut view: View, withheld: &[String]) -> Result<Bytes> {
    let positions = view.select(&Narrowing::default()).await?.from(0).collect();
    let chosen = without(&view.snapshot.head.columns, withheld);
    write(view, Format::Csv, chosen, positions).await
}

fn find(name: &str, columns: &[Column]) -> Result<usize> {
    Ok(Column::find(name, columns).ok_or_else(|| FilterError::no_column(name, columns))?)
}

fn without(columns: &[Column], withheld: &[String]) -> Vec<usize> {
    // A table by headline or by id tells of no group, and a sheet without them is of no use.
    let is_needed = |column: &Column| matches!(column.field, Some(Field::Headline | Field::Id));
    (0..columns.len())
        .filter(|&at| is_needed(&columns[at]) || !withheld.contains(&fold(&columns[at].name)))
        .collect()
}

async fn write(mut view: View, format: Format, chosen: Vec<usize>, positions: Vec<usize>) -> Result<Bytes> {
    let (merged, whole) = (view.snapshot.whole().await?, view.whole().await?);
    let places = positions.iter().take(MOST_EXPLAINED).map(|&at| whole.lines[at].entry.candidate as usize);
    let reasons =
        together(places.map(|at| view.explain(&merged.pool.candidates[at], merged.locators[at]))).await?;
    let standings = view.head.standings.keys().filter_map(|&place| Some((place, view.standing(place)?)));
    let standings: HashMap<_, _> = standings.collect();
    let written = compute(move || {
        let screen = Screen::new(&whole.head.settings.filter, &merged.pool.columns);
        let mut reasons = reasons.into_iter();
        let rows = positions.into_iter().map(|position| {
            let line = whole.lines[position];
            let candidate = &merged.pool.candidates[line.entry.candidate as usize];
            let (standing, screening) =
                (standings.get(&line.entry.candidate), screen.explain(&candidate.row));
            shown::listed(position, line, candidate, standing, screening, reasons.next().flatten())
        });
        shortlist_report::export(format, &merged.pool.columns, &chosen, Some(whole.head.revision), rows)
    });
    Ok(written.await.map_err(|error| PortError::Failed(error.to_string()))?.into())
}

/// The header of a column that an impact table has used. It is taken to name a protected group in every pool.
#[derive(Serialize, Deserialize)]
struct ImpactColumn(String);

impl Document for ImpactColumn {
    fn key(&self) -> RecordKey {
        key(IMPACT_COLUMNS, Key::of(&[&self.0]))
    }
}

/// Their headers, folded.
pub(crate) async fn impact_columns(store: &Store) -> Result<Vec<String>> {
    Ok(store.list::<ImpactColumn>(IMPACT_COLUMNS).await?.into_iter().map(|column| column.value.0).collect())
}

/// The header of the column called `name`, which exports leave out from now on.
pub(crate) async fn use_for_impact(store: &Store, name: &str, columns: &[Column]) -> Result<String> {
    let header = columns[find(name, columns)?].name.clone();
    let used = ImpactColumn(fold(&header));
    if store.get::<ImpactColumn>(used.key()).await?.is_none() {
        store.commit(vec![Versioned::new(used).put()]).await?;
    }
    Ok(header)
}

/// Each group's shortlist and star rates, by a column that the user names; and the revision that they are of.
pub async fn impact(store: &Store, role: &Name, column: &str, after: Option<u64>) -> Result<(Impact, u64)> {
    retrying(|| async {
        let mut view = View::latest(store, view::wait_for(store, role, after).await?).await?;
        let header = use_for_impact(store, column, &view.snapshot.head.columns).await?;
        let selection = view.select(&Narrowing::default()).await?;
        let (merged, whole) = (view.snapshot.whole().await?, view.whole().await?);
        let table = compute(move || {
            let entries = selection.from(0).map(|position| whole.lines[position].entry);
            let rows = entries.map(|entry| (&merged.pool.candidates[entry.candidate as usize], entry.status));
            shortlist_report::impact(&merged.pool.columns, &header, rows)
        });
        Ok((table.await?, view.head.revision))
    })
    .await
}
