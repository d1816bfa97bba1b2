//! The use cases, over narrow storage traits.

#![forbid(unsafe_code)]

pub mod ports;
