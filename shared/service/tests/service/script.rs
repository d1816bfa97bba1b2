//! What a team does, drawn from a seed. Its outcome does not depend on how long the service takes.

use std::collections::BTreeSet;

use rand::{RngExt, SeedableRng, seq::IndexedRandom};
use rand_chacha::ChaCha8Rng;
use shortlist_domain::{DecisionKind, Identity, Key};

/// Each role with its pool.
pub const ROLES: [(&str, usize); 3] = [("hr", 0), ("payroll", 0), ("nurses", 1)];
pub const POOLS: [&str; 2] = ["office", "clinic"];
const PEOPLE: usize = 10;
const JOBS: [&str; 5] =
    ["hr manager", "payroll clerk", "senior nurse", "hr payroll lead", "night nurse manager"];

pub fn name(person: usize) -> String {
    format!("Given{person} Family{person}")
}

pub fn link(person: usize) -> String {
    format!("https://profiles.example.com/in/person-{person}-x")
}

pub fn key(person: usize) -> Key {
    Identity::link_key(&link(person))
}

/// A file of these people with these headlines.
pub fn file<S: AsRef<str>>(rows: impl IntoIterator<Item = (usize, S)>) -> String {
    let row =
        |(person, headline): (usize, S)| format!("{},{},{}\n", name(person), link(person), headline.as_ref());
    format!("Name,Profile URL,Headline\n{}", rows.into_iter().map(row).collect::<String>())
}

#[derive(Clone, Debug)]
pub enum Step {
    Drop { pool: usize, name: String, text: String },
    Withdraw { pool: usize, name: String },
    Decide { role: usize, person: usize, kind: Option<DecisionKind>, note: Option<String> },
    Edit { role: usize, keywords: String, afresh: bool },
    DoNotContact { person: usize },
    Erase { person: usize },
}

#[derive(Clone, Debug)]
struct File {
    pool: usize,
    name: String,
    text: String,
    people: BTreeSet<usize>,
}

#[derive(Debug, Default)]
pub struct Script {
    pub steps: Vec<Step>,
    pub erased: BTreeSet<usize>,
    files: Vec<File>,
}

impl Script {
    pub fn new(seed: u64) -> Self {
        let (mut script, random) = (Self::default(), &mut ChaCha8Rng::seed_from_u64(seed));
        while script.steps.len() < 9 {
            let step = script.draw(random);
            script.steps.extend(step);
        }
        script
    }

    /// Those whom a pool holds after the steps so far.
    pub fn people(&self, pool: usize) -> BTreeSet<usize> {
        let people = self.files.iter().filter(|file| file.pool == pool).flat_map(|file| &file.people);
        people.filter(|person| !self.erased.contains(person)).copied().collect()
    }

    fn draw(&mut self, random: &mut ChaCha8Rng) -> Option<Step> {
        let role = random.random_range(0..ROLES.len());
        let pool = ROLES[role].1;
        let person = Vec::from_iter(self.people(pool)).choose(random).copied();
        let name = format!("week {}.csv", self.steps.len());
        let job = |random: &mut ChaCha8Rng| JOBS[random.random_range(0..JOBS.len())];
        Some(match random.random_range(0..16) {
            0..3 => {
                let people: BTreeSet<usize> = (0..4).map(|_| random.random_range(0..PEOPLE)).collect();
                let text =
                    file(people.iter().map(|&person| (person, format!("{} of{person}x", job(random)))));
                self.drop(File { pool, name, text, people })
            }
            3 => self.drop(File { name, ..self.files.choose(random)?.clone() }),
            4 => {
                // Whether a repeat goes with its file depends on whether it has been read yet.
                let alone =
                    |file: &File| self.files.iter().filter(|other| other.text == file.text).count() == 1;
                let File { pool, name, .. } = self.files.remove(self.files.iter().position(alone)?);
                Step::Withdraw { pool, name }
            }
            5 => Step::Edit { role, keywords: job(random).into(), afresh: random.random() },
            6 => Step::DoNotContact { person: person? },
            7 | 8 => {
                self.erased.insert(person?);
                Step::Erase { person: person? }
            }
            _ => {
                use DecisionKind::{Reject, Star, Unavailable};
                let kind = *[Some(Star), Some(Star), Some(Reject), Some(Unavailable), None].choose(random)?;
                let known = Vec::from_iter(self.people(pool)).choose(random).copied();
                let note =
                    known.filter(|_| random.random()).map(|known| format!("knows {}", self::name(known)));
                Step::Decide { role, person: person?, kind, note }
            }
        })
    }

    fn drop(&mut self, file: File) -> Step {
        self.files.push(file.clone());
        Step::Drop { pool: file.pool, name: file.name, text: file.text }
    }
}
