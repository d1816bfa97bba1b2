//! An evaluation, for reading.

use std::io::{self, Write};

use shortlist_rank::{evaluation::Shortlists, review::Feedback};

use super::{Order, Report};
use crate::terminal::{counted, table};

pub(super) fn write(to: &mut dyn Write, report: &Report) -> io::Result<()> {
    let found = &report.evaluation;
    let feedback = match report.feedback {
        Feedback::None => "no feedback",
        Feedback::Stars => "stars only",
        Feedback::Both => "stars and rejections",
    };
    let folds = report.folds.map_or(String::new(), |folds| format!(", cross-validated in {folds} folds"));
    let (roles, candidates) = (counted(report.roles, "role"), counted(report.candidates, "candidate"));
    writeln!(to, "{roles}, {candidates}; method {}, {feedback}{folds}", report.method)?;
    let mut section =
        |names: &[&str], rows: &[Vec<String>]| writeln!(to, "\n{}", table(names, rows, None).join("\n"));

    section(
        &["Order", ">MAP", ">NDCG@5", ">NDCG@10", ">MRR", ">Reads to 80%", ">Reads to 95%"],
        &[order(&report.method, &found.into()), order("random", &report.random)],
    )?;

    let mut pools = vec![pool("As given".into(), &found.first)];
    pools.extend(found.after_20_reads.iter().map(|later| pool("As given, after 20 reads".into(), later)));
    pools.extend(
        found
            .pools
            .iter()
            .map(|made| pool(format!("{:.0}% good", 100.0 * made.share_good), &made.shortlists)),
    );
    section(&["Pool", ">Cut-off's recall", ">Pool kept", ">Calibration error"], &pools)?;

    if report.feedback != Feedback::None {
        let rows: Vec<_> = (found.by_stars.iter())
            .map(|after| {
                vec![
                    after.stars.to_string(),
                    format!("{:.3}", after.map),
                    format!("{:.0}", after.reads_to_80),
                ]
            })
            .collect();
        section(&[">Stars", ">MAP", ">Reads to 80%"], &rows)?;
    }
    Ok(())
}

fn order(name: &str, found: &Order) -> Vec<String> {
    let shares = [found.map, found.ndcg_at_5, found.ndcg_at_10, found.mrr].map(|share| format!("{share:.3}"));
    let reads = [found.reads_to_80, found.reads_to_95].map(|reads| format!("{reads:.0}"));
    [&[name.to_owned()][..], &shares, &reads].concat()
}

fn pool(name: String, found: &Shortlists) -> Vec<String> {
    let recall = found.cutoff_recall.map_or("-".into(), |recall| format!("{recall:.3}"));
    vec![name, recall, format!("{:.1}%", 100.0 * found.pool_kept), format!("{:.3}", found.calibration_error)]
}
