//! A benchmark folder: roles, candidates, and which candidates are good for which role.

use std::{collections::HashMap, path::Path};

use anyhow::{Context, ensure};
use shortlist_domain::Reading;
use shortlist_encoder::Reader;
use shortlist_rank::{Texts, review::Case};

use crate::{input, output, progress, terminal::counted};

/// What a benchmark folder holds.
pub struct Benchmark {
    /// The roles that have a good candidate.
    roles: Vec<Role>,
    ids: Vec<String>,
    headlines: Vec<String>,
}

struct Role {
    id: String,
    keywords: Vec<String>,
    good: Vec<bool>,
}

impl Benchmark {
    /// The files of a benchmark folder.
    pub const FILES: [&str; 3] = ["roles.csv", "candidates.csv", "relevant.csv"];

    /// Reads `roles.csv` (role, keywords; a row for each phrase), `candidates.csv` (as `rank` reads it) and
    /// `relevant.csv` (role, id).
    pub fn open(folder: &Path) -> anyhow::Result<Self> {
        let [roles, path, relevant] = Self::FILES.map(|file| folder.join(file));
        let phrases = pairs(&roles, ["role", "keywords"])?;
        let rows = input::Columns::default().read(&path)?.sheet.rows;
        let places: HashMap<_, _> =
            rows.iter().enumerate().map(|(place, row)| (row.id.as_str(), place)).collect();
        ensure!(places.len() == rows.len(), "two candidates of {} have the same id", input::name(&path));

        let mut roles: Vec<Role> = Vec::new();
        for [id, phrase] in phrases {
            match roles.iter_mut().find(|role| role.id == id) {
                Some(role) => role.keywords.push(phrase),
                None => roles.push(Role { id, keywords: vec![phrase], good: vec![false; rows.len()] }),
            }
        }
        let path = relevant;
        for [role, id] in pairs(&path, ["role", "id"])? {
            let unknown = |what, file| format!("{} names {what}, which is not in {file}", input::name(&path));
            let place =
                places.get(id.as_str()).with_context(|| unknown(format!("id {id:?}"), "candidates.csv"))?;
            let found = roles.iter_mut().find(|other| other.id == role);
            found.with_context(|| unknown(format!("role {role:?}"), "roles.csv"))?.good[*place] = true;
        }
        let empty = roles.extract_if(.., |role| !role.good.contains(&true)).count();
        ensure!(!roles.is_empty(), "{} lists no good candidate", input::name(&path));
        if empty > 0 {
            output::tell(&format!("Left out, with no good candidate: {}.", counted(empty, "role")));
        }
        let (ids, headlines) = rows.into_iter().map(|row| (row.id, row.headline)).unzip();
        Ok(Self { roles, ids, headlines })
    }

    /// Each candidate's id.
    pub fn ids(&self) -> Vec<&str> {
        self.ids.iter().map(String::as_str).collect()
    }

    /// Each candidate's headline.
    pub fn headlines(&self) -> Vec<&str> {
        self.headlines.iter().map(String::as_str).collect()
    }

    /// The keyword phrases of every role.
    pub fn phrases(&self) -> Vec<&str> {
        self.roles.iter().flat_map(|role| &role.keywords).map(String::as_str).collect()
    }

    /// Reads each of `benchmarks`, and lends `work` a case for each of their roles.
    pub fn with_cases<T>(
        benchmarks: &[Self],
        reader: &Reader,
        work: impl FnOnce(&[Case]) -> anyhow::Result<T>,
    ) -> anyhow::Result<T> {
        let phrases: Vec<_> = benchmarks.iter().flat_map(Self::phrases).collect();
        let headlines: Vec<_> = benchmarks.iter().flat_map(Self::headlines).collect();
        let bar = progress::bar("Reading headlines", headlines.len());
        let readings = reader.read_headlines(&headlines, &|more| bar.inc(more as u64))?;
        drop(bar);
        let keywords = reader.read_keywords(&phrases)?;
        let keywords: Vec<&Reading> = keywords.iter().collect();

        let (mut cases, mut pool, mut own) = (Vec::new(), 0..0, 0..0);
        for benchmark in benchmarks {
            pool = pool.end..pool.end + benchmark.headlines.len();
            for role in &benchmark.roles {
                own = own.end..own.end + role.keywords.len();
                cases.push(Case {
                    keywords: Texts { texts: &phrases[own.clone()], readings: &keywords[own.clone()] },
                    headlines: headlines[pool.clone()].to_vec(),
                    readings: readings[pool.clone()].iter().collect(),
                    good: role.good.clone(),
                });
            }
        }
        work(&cases)
    }
}

/// Two columns of a CSV file.
fn pairs(path: &Path, columns: [&str; 2]) -> anyhow::Result<Vec<[String; 2]>> {
    let (bytes, name) = (input::bytes(path)?, input::name(path));
    let mut reader = csv::ReaderBuilder::new().trim(csv::Trim::All).from_reader(&bytes[..]);
    let header = reader.headers().with_context(|| format!("cannot read {name}"))?;
    let [first, second] = columns.map(|column| {
        let place = header.iter().position(|name| name.eq_ignore_ascii_case(column));
        place.with_context(|| format!("{name} has no column called {column:?}"))
    });
    let places = [first?, second?];
    let rows = reader.records().map(|row| row.map(|row| places.map(|place| row[place].to_owned())));
    rows.collect::<Result<_, _>>().with_context(|| format!("cannot read {name}"))
}
