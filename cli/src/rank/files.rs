//! From files to one pool.

use std::path::PathBuf;

use anyhow::ensure;
use shortlist_domain::{PoolBuilder, limits};

use crate::{input, output, terminal::count};

/// How many skipped rows a receipt names on the way to a ranking.
const SKIPPED_SHOWN: usize = 10;

/// Reads and merges `files`, oldest first. Receipts go to standard error.
pub fn read_files(files: &[PathBuf], columns: &input::Columns) -> anyhow::Result<PoolBuilder> {
    let mut builder = PoolBuilder::default();
    let mut each_alone = 0;
    for path in files {
        let intake = columns.read(path)?;
        output::tell(&input::describe(path, &intake.receipt, SKIPPED_SHOWN));
        each_alone += intake.sheet.rows.len() - intake.receipt.merged;
        builder.add(intake.sheet);
        let most = limits::POOL_CANDIDATES;
        ensure!(
            builder.people() <= most,
            "the files are over the limit of {} candidates in a pool",
            count(most)
        );
    }
    if each_alone > builder.people() {
        output::tell(&format!("{} more merged across the files", count(each_alone - builder.people())));
    }
    Ok(builder)
}
