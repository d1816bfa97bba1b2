//! The use cases that someone starts in order to see something.

pub mod export;
pub mod history;
pub mod page;
pub mod report;
pub(crate) mod select;
pub(crate) mod shown;
pub(crate) mod view;
