//! Trains the weights shared by all roles on every role's log, and judges them.

use std::iter::successors;

use shortlist_domain::{Fit, Reading};
use shortlist_rank::{
    Device, Learner, Model,
    training::{Lessons, Schedule},
};

use crate::{
    Review, Trial,
    gate::{self, Case},
};

/// What some roles' logs teach.
#[derive(Default)]
pub struct Course {
    lessons: Lessons,
    /// For each role, the verdicts that are kept back to judge on.
    kept_back: Vec<Vec<bool>>,
}

/// New weights, and the ones that they must beat.
pub struct Exam {
    new: Model,
    current: Model,
}

/// What both made of one role.
pub struct Answers {
    cases: Vec<Case>,
    probes: Vec<Vec<Fit>>,
}

impl Course {
    /// What one role teaches.
    pub fn of(review: &Review) -> Self {
        let seen: Vec<_> = review.seen().map(|lesson| lesson.decided).collect();
        let lessons = Lessons::from_log(&Model::shipped(), review.keywords, review.pool, &seen);
        Self { lessons, kept_back: vec![review.unseen().iter().map(|(_, lesson)| lesson.wanted).collect()] }
    }

    /// Adds what other roles teach.
    pub fn append(&mut self, mut other: Self) {
        self.lessons.append(other.lessons);
        self.kept_back.append(&mut other.kept_back);
    }

    /// Trains, or says why not. It always starts from the shipped weights, so that nothing that was undone or erased
    /// lives on through an earlier model.
    pub fn train(self, device: Device, current: Model) -> Result<Exam, String> {
        gate::suffices(self.kept_back.into_iter())?;
        let schedule = Schedule { steps: 300, rate: 0.01, decay: 0.0, ..Schedule::default() };
        let new = Model::shipped()
            .taught_on(device, &self.lessons, &schedule)
            .map_err(|error| error.to_string())?;
        Ok(Exam { new, current })
    }
}

impl Exam {
    /// Replays a role's log. It stops each time that the log has doubled, and both models give their fit for the
    /// unseen decisions up to the next stop.
    pub fn sit(&self, review: &Review, probes: &[Vec<Reading>]) -> Answers {
        let (unseen, mut answers) = (review.unseen(), Answers { cases: Vec::new(), probes: Vec::new() });
        let mut latest = None;
        for stop in
            successors(Some(1), |stop| Some(stop * 2)).take_while(|&stop| stop <= review.lessons.len())
        {
            let next: Vec<_> = unseen.iter().filter(|(at, _)| (stop..2 * stop).contains(&(at + 1))).collect();
            if next.is_empty() {
                continue;
            }
            let earlier = review.lessons[..stop - 1].iter().filter(|lesson| !lesson.is_unseen());
            let earlier: Vec<_> = earlier.map(|lesson| lesson.decided).collect();
            let [(_, current), (learner, new)] = [&self.current, &self.new]
                .map(|model| Learner::learn(model, review.keywords, review.pool, &earlier));
            answers.cases.extend(next.iter().map(|(_, lesson)| {
                let at = lesson.decided.candidate as usize;
                Case { wanted: lesson.wanted, current: current[at], new: new[at] }
            }));
            latest = Some(learner);
        }
        if let Some(learner) = latest {
            answers.probes =
                probes.iter().map(|variants| variants.iter().map(|it| learner.fit(it)).collect()).collect();
        }
        answers
    }

    /// The gate's verdict on every role's answers.
    pub fn judge(&self, answers: Vec<Answers>) -> Trial<Model> {
        let (cases, probes): (Vec<_>, Vec<_>) = answers.into_iter().map(|it| (it.cases, it.probes)).unzip();
        gate::judge(self.new.clone(), &cases, &probes.concat())
    }
}
