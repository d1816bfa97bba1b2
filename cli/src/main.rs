//! The `shortlist` command.

fn main() {}
