//! Exports and tables, read back as their users would.

mod export;
mod impact;
mod json;
mod page;

use std::collections::BTreeMap;

use shortlist_domain::{Pool, PoolBuilder, Screening, Status};
use shortlist_report::Listed;

fn pool(file: impl AsRef<[u8]>) -> Pool {
    let mut builder = PoolBuilder::default();
    builder.add(shortlist_intake::read(file.as_ref(), &BTreeMap::new()).unwrap().sheet);
    builder.finish()
}

/// Everyone in `pool`, last first.
fn listed(pool: &Pool) -> impl Iterator<Item = Listed<'_>> {
    (1..).zip(pool.candidates.iter().rev()).map(|(rank, candidate)| Listed {
        rank,
        candidate,
        fit: (1.0 / rank as f32).into(),
        status: Status::Shortlisted,
        screening: Screening::default(),
        reasons: None,
        decision: None,
        note: None,
    })
}
