//! Stars, rejections and undo.

use foldhash::HashMap;
use shortlist_domain::{Candidate, DecisionKind, Key, limits};

use crate::{
    Act, Error, Name, Standing, Store,
    error::Result,
    ports::Write,
    store::retrying,
    stored::{
        document::Versioned,
        heads::Heads,
        log::{self, Log},
        marks::{self, Stars},
        ranking,
        snapshot::Snapshot,
        tombstone::Erased,
    },
    work::merge,
};

/// The longest note.
pub const MOST_NOTE_CHARACTERS: usize = 2_000;

/// What someone wants to say of a candidate.
#[derive(Clone, Debug)]
pub struct Wish {
    /// The decision, or `None` to undo the last.
    pub kind: Option<DecisionKind>,
    /// `None` keeps the note where they repeat their own decision.
    pub note: Option<String>,
    /// The revision that they were looking at.
    pub seen: Option<u64>,
}

/// Records a decision or an undo, and gives the revision that holds it. Saying the same again changes nothing.
pub async fn decide(store: &Store, role: &Name, key: Key, wish: &Wish, by: &str) -> Result<u64> {
    let _turn = store.turn(&format!("decide {role}")).await;
    retrying(|| async {
        let heads = Heads::read(store, role).await?;
        let candidate = find(store, &heads, key).await?;
        let mut batch = Batch::open(store, heads, by, &[&candidate]).await?;
        let log = Log::read(store, &batch.heads.role).await?;
        let is_theirs = |key| candidate.keys().any(|own| own == key);
        // An undo that is sent again, because its answer was lost, must not take back the decision before too.
        let last = log.iter().filter(|entry| entry.act.candidate().is_some_and(is_theirs)).last();
        let undone =
            last.filter(|last| matches!(last.act, Act::Undone { .. }) && last.by.as_deref() == Some(by));
        if wish.kind.is_none() && undone.zip(wish.seen).is_some_and(|(undone, seen)| undone.revision > seen) {
            return Ok(());
        }
        let mut standings = log::standings(log.iter(), |key| is_theirs(key).then_some(()));
        batch.add(&candidate, &mut standings.remove(&()).unwrap_or_default(), wish)?;
        batch.commit().await
    })
    .await?;
    // Read afterwards: an upload may have finished meanwhile, and its ranking must not pass for this one.
    Ok(Heads::read(store, role).await?.revision())
}

async fn find(store: &Store, heads: &Heads, key: Key) -> Result<Candidate> {
    // The ranking that the recruiter has before them is stored, where a newer pool may not be merged yet.
    let as_ranked = async {
        let kept = heads.kept().last().filter(|kept| kept.pool_version >= heads.pool.cleared_at);
        let Some(kept) = kept else { return Ok(None) };
        let edition = &ranking::head(store, &heads.role.name, kept).await?.edition;
        Snapshot::open(store, edition).await?.find(key).await
    };
    let candidate = match as_ranked.await {
        Ok(None) | Err(Error::Missing(_)) => merge::current(store, &heads.edition()).await?.find(key).await?,
        // This decision will have what is damaged made again.
        Err(Error::Corrupt(_)) => merge::afresh(store, &heads.edition()).await?.find(key).await?,
        found => found?,
    };
    let erased = Erased::unpurged(store, &heads.organisation).await?;
    candidate.filter(|candidate| !erased.covers(&candidate.row)).ok_or_else(Error::no_candidate)
}

/// Decisions that are committed together.
pub(super) struct Batch<'a> {
    store: &'a Store,
    heads: Heads,
    by: &'a str,
    stars: HashMap<Key, (Versioned<Stars>, bool)>,
    entries: Vec<Write>,
}

impl<'a> Batch<'a> {
    /// The most writes that deciding on `candidate` adds to the role's own.
    pub fn writes_for(candidate: &Candidate) -> usize {
        1 + marks::keys_of(candidate).count()
    }

    pub async fn open(
        store: &'a Store,
        heads: Heads,
        by: &'a str,
        candidates: &[&Candidate],
    ) -> Result<Self> {
        if heads.role.is_closed() {
            return Err(heads.role.closed_error());
        }
        let keys =
            candidates.iter().flat_map(|candidate| marks::keys_of(candidate)).map(Stars::address).collect();
        let stars =
            store.get_many::<Stars>(keys).await?.into_iter().map(|it| (it.person, (it, false))).collect();
        Ok(Self { store, heads, by, stars, entries: Vec::new() })
    }

    /// False if the wish is so already.
    pub fn add(&mut self, candidate: &Candidate, standing: &mut Standing, wish: &Wish) -> Result<bool> {
        let Some(act) = self.act_for(candidate.key, standing, wish)? else { return Ok(false) };
        if wish.kind.is_some() {
            if self.heads.role.decisions >= limits::ROLE_DECISIONS {
                return Err(Error::Limit(format!(
                    "a role takes at most {} decisions",
                    limits::ROLE_DECISIONS
                )));
            }
            self.heads.role.decisions += 1;
        }
        let (entry, write) = log::append(self.store, &mut self.heads, Some(self.by), act);
        standing.apply(&entry);
        self.entries.push(write);

        let starred = standing.verdict().wanted == Some(true);
        for person in marks::keys_of(candidate) {
            let unstarred = || (Versioned::new(Stars { person, roles: Default::default() }), false);
            let (stars, changed) = self.stars.entry(person).or_insert_with(unstarred);
            let before = match starred {
                true => stars.roles.insert(entry.role.clone(), entry.number),
                false => stars.roles.remove(&entry.role),
            };
            *changed |= starred || before.is_some();
        }
        Ok(true)
    }

    fn act_for(&self, key: Key, standing: &Standing, wish: &Wish) -> Result<Option<Act>> {
        if wish.note.as_ref().is_some_and(|note| note.chars().count() > MOST_NOTE_CHARACTERS) {
            return Err(Error::Invalid(format!("a note has at most {MOST_NOTE_CHARACTERS} characters")));
        }
        let last = standing.last();
        let unseen =
            last.filter(|last| last.by != self.by && wish.seen.is_none_or(|seen| seen < last.revision));
        if let Some(last) = unseen.filter(|last| Some(last.kind) != wish.kind) {
            let (by, revision) = (&last.by, last.revision);
            let did = match last.kind {
                DecisionKind::Star => "starred this candidate",
                DecisionKind::Reject => "rejected this candidate",
                DecisionKind::Unavailable => "marked this candidate unavailable",
            };
            return Err(Error::Unseen { revision, detail: format!("{by} {did} in revision {revision}") });
        }
        let Some(kind) = wish.kind else {
            return Ok(last.map(|last| Act::Undone { key, entry: last.entry }));
        };
        let note = wish.note.as_deref().map(str::trim).filter(|note| !note.is_empty()).map(String::from);
        let repeats = last.is_some_and(|last| {
            last.by == self.by && last.kind == kind && (wish.note.is_none() || last.note == note)
        });
        Ok((!repeats).then_some(Act::Decided { key, kind, note }))
    }

    pub async fn commit(mut self) -> Result<()> {
        if self.entries.is_empty() {
            return Ok(());
        }
        self.heads.role.confirmed = true;
        self.entries.push(self.heads.role.put());
        self.entries
            .extend(self.stars.values().filter(|(_, changed)| *changed).map(|(stars, _)| stars.put()));
        self.store.commit(self.entries).await
    }
}
