//! The decisions given on the command line and in sheets, matched to people.

use std::{
    collections::{BTreeMap, HashMap},
    path::{Path, PathBuf},
};

use anyhow::{Context, bail, ensure};
use shortlist_domain::{Decided, DecisionKind, Key, Pool, Verdict, limits};
use shortlist_intake::{Mark, SheetDecision};

use super::typed::Typed;
use crate::{
    input, output,
    terminal::{clipped, count, counted},
};

/// How many rows, or people, a message names.
const NAMED: usize = 10;

/// The options that give decisions.
#[derive(clap::Args)]
pub struct DecisionOptions {
    #[command(flatten)]
    typed: Typed,
    /// An export with its decision column filled in: yes, no, x, unavailable
    #[arg(long, value_name = "FILE", help_heading = "Decisions")]
    decisions: Vec<PathBuf>,
}

impl DecisionOptions {
    /// Whether none is given.
    pub fn is_empty(&self) -> bool {
        self.decisions.is_empty() && self.typed.0.is_empty()
    }

    /// The sheets that are read.
    pub fn files(&self) -> impl Iterator<Item = &Path> {
        self.decisions.iter().map(PathBuf::as_path)
    }
}

/// Every decision, oldest first: the sheets', and then the command line's.
#[derive(Default)]
pub struct Decisions {
    log: Vec<(u32, DecisionKind)>,
    notes: HashMap<u32, String>,
}

/// The places in a pool, by what a user calls its candidates.
struct Names<'a> {
    pool: &'a Pool,
    keys: HashMap<Key, u32>,
    ids: HashMap<&'a str, Vec<u32>>,
}

impl Decisions {
    /// `other_ids` are those that people's rows had before they were merged.
    pub fn gather(
        options: &DecisionOptions,
        pool: &Pool,
        other_ids: &[(String, u32)],
    ) -> anyhow::Result<Self> {
        let mut decisions = Self::default();
        if options.is_empty() {
            return Ok(decisions);
        }
        let names = Names::of(pool, other_ids);
        for path in &options.decisions {
            decisions.add_sheet(path, &names)?;
        }
        let mut given = HashMap::new();
        for &(kind, ref id) in &options.typed.0 {
            let place = names.one(id.trim())?;
            match given.insert(place, kind) {
                None => decisions.log.push((place, kind)),
                Some(earlier) => ensure!(earlier == kind, "{id:?} is both starred and rejected"),
            }
        }
        let most = limits::ROLE_DECISIONS as usize;
        ensure!(decisions.len() <= most, "the decisions are over the limit of {} in a role", count(most));
        Ok(decisions)
    }

    pub(super) fn len(&self) -> usize {
        self.log.len()
    }

    /// One for each decided candidate, in the order of their latest decisions.
    pub fn decided(&self) -> Vec<Decided> {
        self.decided_before(self.len())
    }

    /// Each star, oldest first, as the count of decisions before it and its candidate.
    pub(super) fn stars(&self) -> impl DoubleEndedIterator<Item = (usize, u32)> {
        let log = self.log.iter().enumerate();
        log.filter_map(|(before, &(place, kind))| (kind == DecisionKind::Star).then_some((before, place)))
    }

    /// What [`Self::decided`] was after the first `count` decisions.
    pub(super) fn decided_before(&self, count: usize) -> Vec<Decided> {
        let mut verdicts: HashMap<u32, (usize, Verdict)> = HashMap::new();
        for (at, &(place, kind)) in self.log[..count].iter().enumerate() {
            let (latest, verdict) = verdicts.entry(place).or_default();
            (*latest, *verdict) = (at, verdict.then(kind));
        }
        let mut verdicts = Vec::from_iter(verdicts);
        verdicts.sort_unstable_by_key(|&(_, (latest, _))| latest);
        verdicts.into_iter().map(|(candidate, (_, verdict))| Decided { candidate, verdict }).collect()
    }

    pub(super) fn note(&self, place: u32) -> Option<&str> {
        self.notes.get(&place).map(String::as_str)
    }

    fn add_sheet(&mut self, path: &Path, names: &Names) -> anyhow::Result<()> {
        let name = input::name(path);
        let rows = shortlist_intake::read_decisions(&input::bytes(path)?).with_context(|| name.clone())?;
        let mut first_marks: HashMap<u32, (DecisionKind, bool)> = HashMap::new();
        for row in &rows {
            if let (Mark::Kind(kind), &[place]) = (row.mark, names.in_row(row)) {
                let (first, conflict) = first_marks.entry(place).or_insert((kind, false));
                *conflict |= *first != kind;
            }
        }
        let (before, mut left_out) = (self.len(), BTreeMap::<&str, Vec<usize>>::new());
        for row in rows {
            let places = names.in_row(&row);
            if let (&[place], Some(note)) = (places, row.note) {
                self.notes.insert(place, note);
            }
            let why = match (row.mark, places) {
                (Mark::Blank, _) => continue,
                (Mark::Unclear, _) => "unclear, being neither yes, no nor unavailable",
                (_, []) => "about someone who is not in these files",
                (_, [place]) if first_marks[place].1 => "in conflict over one person",
                (Mark::Kind(kind), &[place]) => {
                    self.log.push((place, kind));
                    continue;
                }
                _ => "about an id that fits several people, with no key",
            };
            left_out.entry(why).or_default().push(row.row);
        }
        let mut receipt = format!("{name}: {} applied", counted(self.len() - before, "decision"));
        for (why, rows) in &left_out {
            let numbers: Vec<_> = rows.iter().take(NAMED).map(ToString::to_string).collect();
            let more = if rows.len() > NAMED { ", …" } else { "" };
            receipt += &format!(
                "\n  {} left out as {why}: {}{more}",
                counted(rows.len(), "row"),
                numbers.join(", ")
            );
        }
        ensure!(self.len() > before || left_out.is_empty(), receipt);
        output::tell(&receipt);
        Ok(())
    }
}

impl<'a> Names<'a> {
    fn of(pool: &'a Pool, other_ids: &'a [(String, u32)]) -> Self {
        let mut names = Self { pool, keys: HashMap::new(), ids: HashMap::new() };
        for (place, candidate) in (0..).zip(&pool.candidates) {
            names.keys.extend(candidate.keys().map(|key| (key, place)));
            names.ids.entry(&candidate.row.id).or_default().push(place);
        }
        for (id, place) in other_ids {
            let places = names.ids.entry(id).or_default();
            if !places.contains(place) {
                places.push(*place);
            }
        }
        names
    }

    /// Who a row of a sheet could be about. An unknown key does not fall back on the id, which anyone may have.
    fn in_row(&self, row: &SheetDecision) -> &[u32] {
        match (row.key, &row.id) {
            (Some(key), _) => self.keys.get(&key).map(std::slice::from_ref),
            (None, id) => id.as_deref().and_then(|id| self.ids.get(id)).map(Vec::as_slice),
        }
        .unwrap_or_default()
    }

    fn one(&self, id: &str) -> anyhow::Result<u32> {
        let by_key = id.parse().ok().and_then(|key| self.keys.get(&key)).map(std::slice::from_ref);
        match by_key.or(self.ids.get(id).map(Vec::as_slice)).unwrap_or_default() {
            [] => bail!("no candidate has the id or key {id:?}; `shortlist inspect` lists them"),
            [place] => Ok(*place),
            several => {
                let people = several.iter().take(NAMED).map(|&place| &self.pool.candidates[place as usize]);
                let lines =
                    people.map(|person| format!("\n  {}  {}", person.key, clipped(&person.row.headline, 60)));
                bail!("the id {id:?} fits {} people; give a key:{}", several.len(), lines.collect::<String>())
            }
        }
    }
}
