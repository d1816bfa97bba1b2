//! The learners: how they trained, what they predict, and how far they agree.

use std::cmp::Reverse;

use maud::{Markup, html};

use super::{
    Report,
    parts::{Alike, absent, figure, pair, wide},
};
use crate::{
    chart::{self, Axis, Bar, HALF, WIDE},
    text::{counted, number},
};

const MOST_WINS: usize = 10;
const MOST_FEATURES: usize = 12;

/// What RankNet and LambdaMART made of a pool. Lists by candidate follow the pool's order.
pub struct Learners {
    /// A sentence or two on what they learned from.
    pub lesson: String,
    /// RankNet's training.
    pub epochs: Vec<Epoch>,
    /// How many others RankNet puts each candidate above.
    pub wins: Vec<u32>,
    /// Each candidate's place by RankNet and by LambdaMART, from 1.
    pub places: Vec<[u32; 2]>,
    /// Each learner on headlines that it never saw.
    pub trials: Vec<Trial>,
    /// LambdaMART's features, each with its share of the gain.
    pub importances: Vec<(String, f64)>,
}

/// One pass over the training pairs. Each figure is on those and then, where there are any, on the validation pairs.
pub struct Epoch {
    /// The mean loss.
    pub loss: (f64, Option<f64>),
    /// The share of pairs in the right order.
    pub accuracy: (f64, Option<f64>),
}

/// One learner on headlines that it never saw.
pub struct Trial {
    /// The learner's name.
    pub learner: String,
    /// The true relevance of each headline, and the learner's score from 0 to 1.
    pub points: Vec<(f64, f64)>,
    /// Of the learner's order.
    pub quality: Quality,
    /// Of a random order.
    pub random: Quality,
}

/// How good an order is.
#[derive(Clone, Copy)]
pub struct Quality {
    /// NDCG@5.
    pub ndcg: f64,
    /// The mean reciprocal rank.
    pub mrr: f64,
}

pub(super) fn section(report: &Report, learners: &Learners) -> Markup {
    let mut headlines = Alike::group(report, report.entries.iter().map(|entry| entry.candidate));
    headlines.sort_by_key(|alike| (Reverse(learners.wins[alike.place]), alike.place));
    let epochs = &learners.epochs;
    html! {
        p.lead { (learners.lesson) }
        (pair(
            by_epoch("Loss", "RankNet’s mean loss on pairs. Lower is better.", epochs, &[0.0, 0.1], |epoch| epoch.loss),
            by_epoch("Accuracy", "The share of pairs in the right order.", epochs, &[0.5, 1.0], |epoch| epoch.accuracy),
        ))
        (wins(learners, &headlines))
        div.pair { @for each in &learners.trials { (trial(each)) } }
        @if learners.trials.is_empty() {
            @let why = "Too few headlines are labelled to keep some back for a test.";
            (figure("Predicted against true relevance", "", absent(why)))
        }
        (pair(importance(&learners.importances), agreement(learners, &headlines)))
    }
}

/// The chart takes in `marks`, whatever the figures are.
fn by_epoch(
    name: &str,
    note: &str,
    epochs: &[Epoch],
    marks: &[f64],
    of: fn(&Epoch) -> (f64, Option<f64>),
) -> Markup {
    let numbered = || (1..).map(f64::from).zip(epochs.iter().map(of));
    let training: Vec<_> = numbered().map(|(epoch, (value, _))| (epoch, value)).collect();
    let validation: Vec<_> = numbered().filter_map(|(epoch, (_, value))| Some((epoch, value?))).collect();
    let up = Axis::covering(
        name,
        training.iter().chain(&validation).map(|(_, value)| value).chain(marks).copied(),
    );
    let title = format!("{name} by epoch");
    let series = [("Training", training), ("Validation", validation)];
    figure(&title, note, chart::lines(HALF, &title, Axis::ordinal("Epoch", epochs.len()), up, &series))
}

fn wins(learners: &Learners, headlines: &[Alike]) -> Markup {
    let bar = |alike: &Alike| Bar::count(alike.headline, learners.wins[alike.place] as usize);
    let bars: Vec<Bar> = headlines.iter().take(MOST_WINS).map(bar).collect();
    let note = format!(
        "How many candidates RankNet puts each headline above. The first {} of {}.",
        bars.len(),
        counted(headlines.len(), "distinct headline")
    );
    figure("Pairwise wins", &note, wide(chart::bars(WIDE, "The headlines with the most wins", &bars)))
}

fn trial(Trial { learner, points, quality, random }: &Trial) -> Markup {
    let across = Axis::covering("True relevance", points.iter().map(|point| point.0)).padded();
    let up = Axis::covering("Predicted score", points.iter().map(|point| point.1).chain([0.0, 1.0]));
    let title = format!("{learner}: predicted against true relevance");
    let body = html! {
        (chart::scatter(&title, across, up, points, None))
        p.legend {
            @for (name, own, random) in [("NDCG@5", quality.ndcg, random.ndcg), ("MRR", quality.mrr, random.mrr)] {
                span { b { (name) (format!(" {own:.2}")) } (format!(" (random order {random:.2})")) } " "
            }
        }
    };
    figure(&title, &format!("On {} that it never saw.", counted(points.len(), "headline")), body)
}

fn importance(importances: &[(String, f64)]) -> Markup {
    const TITLE: &str = "Feature importance";
    let mut used: Vec<_> = importances.iter().filter(|(_, share)| *share > 0.0).collect();
    if used.is_empty() {
        return figure(TITLE, "", absent("LambdaMART’s trees found nothing to split on."));
    }
    used.sort_by(|one, other| other.1.total_cmp(&one.1));
    let bar = |name: &str, share: f64| {
        Bar::new(
            name,
            share,
            if share < 0.0005 { "under 0.1%".into() } else { number(share * 100.0, 1) + "%" },
        )
    };
    let (named, rest) =
        used.split_at(if used.len() > MOST_FEATURES { MOST_FEATURES - 1 } else { used.len() });
    let mut bars: Vec<Bar> = named.iter().map(|(name, share)| bar(name, *share)).collect();
    if !rest.is_empty() {
        let share = rest.iter().map(|(_, share)| share).sum();
        bars.push(Bar { class: "below", ..bar(&counted(rest.len(), "other"), share) });
    }
    figure(TITLE, "Each feature’s share of the gain in LambdaMART’s trees.", chart::bars(HALF, TITLE, &bars))
}

fn agreement(learners: &Learners, headlines: &[Alike]) -> Markup {
    const TITLE: &str = "RankNet’s ranks against LambdaMART’s";
    let places = headlines.iter().map(|alike| learners.places[alike.place]);
    let points: Vec<(f64, f64)> = places.map(|[ranknet, trees]| (ranknet.into(), trees.into())).collect();
    let last = headlines.len();
    let (across, up) = (Axis::ordinal("Rank by RankNet", last), Axis::ordinal("Rank by LambdaMART", last));
    let how_far =
        correlation(&points).map_or(String::new(), |it| format!(", correlating at {}", number(it, 2)));
    let note = format!("{}{how_far}. A larger dot is several.", counted(last, "headline"));
    figure(TITLE, &note, chart::scatter(TITLE, across, up, &points, Some([1.0, last as f64])))
}

/// Pearson's, where both sides vary.
fn correlation(points: &[(f64, f64)]) -> Option<f64> {
    let mean = |of: &dyn Fn(f64, f64) -> f64| {
        points.iter().map(|&(x, y)| of(x, y)).sum::<f64>() / points.len() as f64
    };
    let (mean_x, mean_y) = (mean(&|x, _| x), mean(&|_, y| y));
    let variances = mean(&|x, _| (x - mean_x).powi(2)) * mean(&|_, y| (y - mean_y).powi(2));
    (variances > 0.0).then(|| mean(&|x, y| (x - mean_x) * (y - mean_y)) / variances.sqrt())
}
