//! Text to vectors: SBERT on tract, and occupations.
