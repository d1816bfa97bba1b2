//! One role's decisions, split by headline into those to learn from and those to be judged on.

use foldhash::HashSet;
use shortlist_domain::{Decided, Reading};

/// Of every ten headlines, how many no model learns from.
const UNSEEN_IN_TEN: u32 = 3;

/// What training needs of one role.
#[derive(Clone, Debug)]
pub struct Review<'a> {
    pub(crate) keywords: &'a [Reading],
    pub(crate) pool: &'a [&'a Reading],
    /// The stars and rejections, oldest first.
    pub(crate) lessons: Vec<Lesson>,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Lesson {
    pub decided: Decided,
    pub wanted: bool,
    /// Stands for the headline. It depends on nothing else, so a headline is on the same side at every training.
    pub headline: u32,
}

impl Lesson {
    pub fn is_unseen(&self) -> bool {
        self.headline % 10 < UNSEEN_IN_TEN
    }
}

impl<'a> Review<'a> {
    /// `readings` has one for each candidate of the pool, and `decided` is oldest first.
    pub fn new(keywords: &'a [Reading], readings: &'a [&'a Reading], decided: &[Decided]) -> Self {
        let lesson = |&decided: &Decided| {
            let vector = readings.get(decided.candidate as usize)?.vector();
            let headline = crc32fast::hash(bytemuck::cast_slice(&vector));
            Some(Lesson { decided, wanted: decided.verdict.wanted?, headline })
        };
        Self { keywords, pool: readings, lessons: decided.iter().filter_map(lesson).collect() }
    }

    pub(crate) fn reading(&self, lesson: &Lesson) -> &'a Reading {
        self.pool[lesson.decided.candidate as usize]
    }

    pub(crate) fn seen(&self) -> impl Iterator<Item = &Lesson> {
        self.lessons.iter().filter(|lesson| !lesson.is_unseen())
    }

    /// The lessons to judge on, with their places among all. Fifty rejections of one headline are one piece of evidence.
    pub(crate) fn unseen(&self) -> Vec<(usize, Lesson)> {
        let mut known = HashSet::default();
        let is_new = |(_, it): &(usize, Lesson)| it.is_unseen() && known.insert((it.headline, it.wanted));
        self.lessons.iter().copied().enumerate().filter(is_new).collect()
    }
}
