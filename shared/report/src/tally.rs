//! The numbers behind the charts of a pool.

mod locations;
mod spread;
mod words;

pub use self::{
    locations::{Area, Locations},
    spread::Spread,
    words::commonest_words,
};
