//! Everything that is stored, and where. A change to a type here is a change of [`FORMAT`].
//!
//! Objects never change under their path. Records point at them, and a commit makes them count.

pub mod document;
pub mod heads;
pub mod journal;
pub mod keywords;
pub mod log;
pub mod marks;
pub mod models;
pub mod ranking;
pub mod segment;
pub mod segments;
pub mod snapshot;
pub mod tombstone;
pub mod upload;

/// The format version that every record and object names.
pub const FORMAT: u32 = 1;
