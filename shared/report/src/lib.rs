//! Exports and charts.
