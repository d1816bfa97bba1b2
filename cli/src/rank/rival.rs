//! A ranking by a method other than the default.

use anyhow::Context;
use shortlist_compare::{Classroom, Learned};
use shortlist_domain::Fit;
use shortlist_encoder::Reader;
use shortlist_rank::Query;

use crate::{
    method::{Methods, Name},
    output,
    terminal::count,
};

/// What another method says of each candidate, besides a score.
#[derive(Default)]
pub struct Rival {
    /// For a learner, how many others it prefers them to.
    pub wins: Vec<u32>,
    /// For golf, their mean penalty.
    pub penalties: Vec<f32>,
    /// For a learner, what taught it.
    pub labels: Option<shortlist_compare::LabelSource>,
    importance: Vec<(String, f64)>,
}

impl Rival {
    /// The scores of the chosen method. Golf and the learners need `classroom`; the others use it if it is there.
    pub(super) fn score(
        methods: &Methods,
        classroom: Option<&Classroom>,
        reader: &Reader,
        query: &Query,
    ) -> anyhow::Result<(Self, Vec<Fit>)> {
        let name = methods.name.text();
        output::tell(&format!(
            "With {name} a fit is a score and not a probability, so the cut-off is only a guide."
        ));
        let Some(classroom) = classroom else {
            let method = methods.make(reader, query.headlines.texts, query.keywords.texts)?;
            return Ok((Self::default(), method.scores(query)));
        };
        let (rival, fits) = Self::in_class(methods.name, classroom, query)?;
        if let Some(labels) = &rival.labels {
            output::tell(&labels.to_string());
        }
        if !rival.importance.is_empty() {
            output::tell(&importance(&rival.importance));
        }
        Ok((rival, fits))
    }

    /// The same from `classroom`, without a word to the user.
    pub(super) fn in_class(
        method: Name,
        classroom: &Classroom,
        query: &Query,
    ) -> anyhow::Result<(Self, Vec<Fit>)> {
        let name = method.text();
        let (rival, standings) = if let Some(learner) = method.learner() {
            let lesson = classroom.lesson(query);
            let Learned { wins, importance, standings, .. } =
                lesson.learn(learner).with_context(|| format!("{name} cannot rank this pool"))?;
            (Self { wins, importance, labels: Some(lesson.source().clone()), ..Self::default() }, standings)
        } else {
            let card = classroom.ensemble.play(query);
            match card.methods.into_iter().find(|method| method.name == name) {
                Some(standings) => (Self::default(), standings),
                None => (Self { penalties: card.penalties, ..Self::default() }, card.golf),
            }
        };
        Ok((rival, standings.scores.into_iter().map(Fit::from).collect()))
    }

    /// Whether `method` needs a classroom.
    pub(super) fn needs_classroom(method: Name) -> bool {
        method == Name::Golf || method.learner().is_some()
    }

    /// What it says of one candidate, in words.
    pub(super) fn remark(&self, candidate: usize) -> Option<String> {
        let wins = self
            .wins
            .get(candidate)
            .map(|&wins| format!("wins {} of {} pairs", count(wins as usize), count(self.wins.len() - 1)));
        wins.or_else(|| self.penalties.get(candidate).map(|penalty| format!("golf score {penalty:.2}")))
    }
}

/// LambdaMART's features and their shares of the gain, on one line.
pub fn importance(shares: &[(String, f64)]) -> String {
    let shares: Vec<_> = shares.iter().map(|(name, share)| format!("{name} {:.0}%", share * 100.0)).collect();
    format!("Importance by gain: {}.", shares.join(", "))
}
