//! The product's words as types, with no I/O.
