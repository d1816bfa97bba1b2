//! The product as its users meet it: `shortlist serve`, and template.yaml deployed on an emulator of AWS.
//!
//! `tests/run` builds the binaries that these tests start.

mod durability;
mod handlers;
mod harness;
mod limits;
mod operating;
mod parity;
mod search;
mod storage;
mod stores;
mod training;
mod workflow;
