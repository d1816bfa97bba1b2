//! The use cases that someone starts in order to change something. They write records only.

pub mod decide;
pub mod people;
pub mod roles;
pub mod sheet;
pub mod uploads;
