//! HTTP reads.
