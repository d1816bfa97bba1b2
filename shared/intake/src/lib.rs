//! Bytes to candidates and a receipt.
