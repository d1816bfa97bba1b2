//! All that is shown of one line of a ranking.

use std::collections::BTreeSet;

use foldhash::HashMap;
use shortlist_domain::{Candidate, DecisionKind, Filter, Screen, Screening};
use shortlist_rank::deep::Boost;
use shortlist_report::{Explanation, Listed};

use super::view::View;
use crate::{
    Error, Name, Origin, Role, Standing,
    error::Result,
    store::together,
    stored::{
        document::key,
        heads::ROLES,
        marks::{self, Stars},
        models,
        ranking::Line,
        snapshot::Locator,
    },
};

/// A candidate in their place in a ranking.
#[derive(Clone, Debug)]
pub struct Shown {
    /// Who they are.
    pub candidate: Candidate,
    /// Their rank in the ranking before, if they were in it.
    pub previous_rank: Option<u32>,
    /// The upload in which they first came.
    pub origin: Origin,
    /// The decisions on them that were not undone.
    pub standing: Standing,
    /// The other roles in which they are starred.
    pub starred_in: Vec<Name>,
    /// What was decided on a look-alike of theirs, if anything.
    pub look_alike_decision: Option<DecisionKind>,
    /// Whether they are not to be contacted.
    pub do_not_contact: bool,
    position: usize,
    line: Line,
    screening: Screening,
    reasons: Option<Explanation>,
}

impl Shown {
    /// What the command line shows of them too.
    pub fn listed(&self) -> Listed<'_> {
        let reasons = self.reasons.clone();
        listed(
            self.position,
            self.line,
            &self.candidate,
            Some(&self.standing),
            self.screening.clone(),
            reasons,
        )
    }
}

pub fn listed<'a>(
    position: usize,
    Line { entry, .. }: Line,
    candidate: &'a Candidate,
    standing: Option<&'a Standing>,
    screening: Screening,
    reasons: Option<Explanation>,
) -> Listed<'a> {
    let said = standing.and_then(Standing::last);
    let (decision, note) = (said.map(|said| said.kind), said.and_then(|said| said.note.as_deref()));
    Listed {
        rank: position + 1,
        candidate,
        fit: entry.fit,
        status: entry.status,
        screening,
        reasons,
        decision,
        note,
    }
}

impl View {
    /// The lines at `positions`, at the cost of their own blocks. `narrowed_by` flags what it needs and is unknown.
    pub async fn show(&self, positions: &[usize], narrowed_by: &Filter) -> Result<Vec<Shown>> {
        let lines = self.lines(positions).await?;
        let candidates =
            together(lines.iter().map(|line| self.snapshot.candidate(line.entry.candidate))).await?;
        let reasons = together(candidates.iter().map(|(candidate, at)| self.explain(candidate, *at)));
        let (reasons, starred_in) = futures::try_join!(reasons, self.starred_elsewhere(&candidates))?;
        let [screen, narrowing] =
            [&self.head.settings.filter, narrowed_by].map(|it| Screen::new(it, &self.snapshot.head.columns));

        let rows = positions.iter().zip(lines).zip(candidates).zip(reasons.into_iter().zip(starred_in));
        let shown = rows.map(|(((&position, line), (candidate, _)), (reasons, starred_in))| {
            let place = line.entry.candidate;
            let mut screening = screen.explain(&candidate.row);
            let unknown = narrowing.explain(&candidate.row).unknown;
            screening
                .unknown
                .extend(unknown.into_iter().filter(|it| !screening.unknown.contains(it)).collect::<Vec<_>>());
            let alike = candidate.look_alike.and_then(|group| self.head.decided_look_alikes.get(&group));
            Shown {
                previous_rank: line.previous_rank,
                origin: self.snapshot.head.origin(&candidate).clone(),
                standing: self.standing(place).unwrap_or_default(),
                starred_in,
                look_alike_decision: alike
                    .into_iter()
                    .flatten()
                    .find(|(other, _)| *other != place)
                    .map(|it| it.1),
                do_not_contact: self.head.do_not_contact.binary_search(&place).is_ok(),
                candidate,
                position,
                line,
                screening,
                reasons,
            }
        });
        Ok(shown.collect())
    }

    /// The decisions on the candidate at `place`, without any note that mentions someone erased.
    pub fn standing(&self, place: u32) -> Option<Standing> {
        let mut standing = self.head.standings.get(&place)?.clone();
        standing.notes_mut().for_each(|note| _ = self.erased.redact(note));
        Some(standing)
    }

    pub async fn explain(&self, candidate: &Candidate, at: Locator) -> Result<Option<Explanation>> {
        let reading = match self.snapshot.head.reading(&self.store, &self.head.encoder, at).await {
            // An erasure or a new model replaces readings a moment before the ranking that is made from them.
            Err(Error::Missing(_)) => None,
            reading => reading?,
        };
        let Some(reading) = reading else { return Ok(None) };
        let reasons = match &self.head.boost {
            None => self.head.learner.explain(&reading),
            Some(path) => match models::weights::<Boost>(&self.store, path).await {
                // A model that is given up can go before the ranking that it had a part in.
                Err(Error::Missing(_)) => return Ok(None),
                boost => boost?.explain(&self.head.learner, &reading),
            },
        };
        let mut decided = HashMap::default();
        for influence in &reasons.influences {
            let (other, _) = self.snapshot.candidate(influence.candidate).await?;
            decided.extend((!self.erased.covers(&other.row)).then_some((influence.candidate, other)));
        }
        let keywords = &self.head.settings.keywords;
        Ok(Some(Explanation::new(&reasons, &candidate.row.headline, keywords, |place| decided.get(&place))))
    }

    async fn starred_elsewhere(&self, candidates: &[(Candidate, Locator)]) -> Result<Vec<Vec<Name>>> {
        let keys = candidates.iter().flat_map(|(candidate, _)| marks::keys_of(candidate)).map(Stars::address);
        let stars = self.store.get_many::<Stars>(keys.collect()).await?;
        let others =
            stars.iter().flat_map(|stars| stars.roles.keys()).filter(|role| **role != self.heads.role.name);
        let roles = self.store.get_many::<Role>(others.map(|role| key(ROLES, role)).collect()).await?;
        let stands = |(name, at): &(&Name, &u64)| {
            roles.iter().any(|role| role.name == **name && !role.deleted && role.afresh_at <= **at)
        };
        let stars: HashMap<_, _> = stars.iter().map(|stars| (stars.person, &stars.roles)).collect();
        let roles_of = |(candidate, _): &(Candidate, Locator)| {
            let starred =
                marks::keys_of(candidate).filter_map(|key| stars.get(&key).copied()).flatten().filter(stands);
            starred.map(|(role, _)| role.clone()).collect::<BTreeSet<_>>().into_iter().collect()
        };
        Ok(candidates.iter().map(roles_of).collect())
    }
}
