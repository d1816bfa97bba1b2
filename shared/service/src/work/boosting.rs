//! The scores of a role's own model. They cost far more than the rest of a ranking, and no star changes them.

use std::sync::Arc;

use shortlist_rank::deep::{Blend, Boost};

use crate::{
    Store,
    error::Result,
    store::compute,
    stored::{
        heads::Heads,
        segments::Readings,
        snapshot::{Locator, Merged},
    },
};

pub struct Boosting {
    /// Where the model is stored.
    pub path: String,
    pub blend: Blend,
    /// By source and chunk, as the readings are.
    scores: Vec<Vec<Arc<Vec<f32>>>>,
}

impl Boosting {
    /// `None` for a role with no model of its own. A warm process scores only the chunks that are new to it.
    pub async fn read(
        store: &Store,
        heads: &Heads,
        merged: &Merged,
        readings: &[Vec<Arc<Readings>>],
    ) -> Result<Option<Self>> {
        let (Some(trained), Some(boost)) = (heads.boost_in_use(), heads.boost(store).await?) else {
            return Ok(None);
        };
        let mut scores = Vec::new();
        for ((_, segments), chunks) in merged.head.sources.iter().zip(readings) {
            let mut of_source = Vec::new();
            for (chunk, readings) in chunks.iter().enumerate() {
                if readings.is_empty() {
                    of_source.push(Arc::default());
                    continue;
                }
                let slot = format!("{}#{}", trained.path, segments.readings_path(&trained.encoder, chunk));
                let (boost, readings, bytes) =
                    (boost.clone(), readings.clone(), readings.len() * size_of::<f32>());
                let load = async { Ok((compute(move || score(&boost, &readings)).await, bytes)) };
                of_source.push(store.wholes.get(&slot, "", load).await?);
            }
            scores.push(of_source);
        }
        Ok(Some(Self { path: trained.path.clone(), blend: boost.blend, scores }))
    }

    pub fn score(&self, at: Locator) -> f32 {
        self.scores[at.source as usize][usize::from(at.chunk)][usize::from(at.place)]
    }
}

fn score(boost: &Boost, readings: &Readings) -> Vec<f32> {
    let mut scores = boost.scores(&readings.iter().flatten().collect::<Vec<_>>()).into_iter();
    readings.iter().map(|reading| reading.as_ref().and_then(|_| scores.next()).unwrap_or_default()).collect()
}
