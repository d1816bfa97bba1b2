//! The other ranking methods, for comparison.
