//! The sizes past which the product refuses.

/// Candidates in one pool.
pub const POOL_CANDIDATES: usize = 1_000_000;
/// Bytes in one file, also once unpacked.
pub const FILE_BYTES: u64 = 500_000_000;
/// Decisions in one role.
pub const ROLE_DECISIONS: u64 = 100_000;
/// Tokens of a headline that are embedded. The rest is stored, but not scored.
pub const HEADLINE_TOKENS: usize = 128;
