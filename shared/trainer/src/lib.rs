//! Trains models on real decisions, and judges whether they may go live.
//!
//! Invariant: no I/O, and no model is judged on a headline that it, or the model that it would replace, learned from.

#![forbid(unsafe_code)]

mod blend;
mod boost;
pub mod gate;
mod review;
mod shared;

pub use boost::boost;
pub use review::Review;
pub use shared::{Answers, Course, Exam};

/// What came of training one model.
#[derive(Clone, Debug)]
pub struct Trial<T> {
    /// The model, if it passed the gate.
    pub passed: Option<T>,
    /// Why it did or did not, with the figures.
    pub account: String,
}

impl<T> Trial<T> {
    fn refused(account: impl ToString) -> Self {
        Self { passed: None, account: account.to_string() }
    }

    /// The same trial, with the model in another form.
    pub fn map<U>(self, convert: impl FnOnce(T) -> U) -> Trial<U> {
        Trial { passed: self.passed.map(convert), account: self.account }
    }
}
