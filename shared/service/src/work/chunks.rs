//! Divides an upload's headlines into chunks, so that only those new to its pool are embedded.

use foldhash::HashSet;
use shortlist_domain::Sheet;

use crate::{
    Store, Upload,
    error::Result,
    stored::segments::{CHUNK_HEADLINES, Chunk, Readings, Segments},
};

/// The distinct headlines of `sheet`. Those that `earlier` uploads have come first, with their readings copied.
pub async fn plan(
    store: &Store,
    sheet: &Sheet,
    segments: &Segments,
    earlier: &[&Upload],
    encoder: Option<&str>,
) -> Result<Vec<Chunk>> {
    let mut new: HashSet<&str> = sheet.rows.iter().map(|row| &*row.headline).collect();
    let mut chunks = Vec::new();
    if let Some(encoder) = encoder {
        let mut copies = Copies { store, segments, encoder, chunks, known: (Vec::new(), Vec::new()) };
        let readable =
            earlier.iter().filter(|upload| upload.is_done() && upload.encoder.as_deref() == Some(encoder));
        for source in readable.filter_map(|upload| upload.segments.as_ref()) {
            copies.take_from(source, &mut new).await?;
        }
        copies.flush().await?;
        chunks = copies.chunks;
    }
    let in_order: Vec<&str> = sheet.rows.iter().filter_map(|row| new.take(&*row.headline)).collect();
    chunks.extend(
        in_order.chunks(CHUNK_HEADLINES).map(|chunk| chunk.iter().map(|&text| text.into()).collect()),
    );
    Ok(chunks)
}

struct Copies<'a> {
    store: &'a Store,
    segments: &'a Segments,
    encoder: &'a str,
    chunks: Vec<Chunk>,
    known: (Chunk, Readings),
}

impl Copies<'_> {
    async fn take_from(&mut self, source: &Segments, new: &mut HashSet<&str>) -> Result<()> {
        if new.is_empty() {
            return Ok(());
        }
        for (chunk, headlines) in source.read_chunks(self.store).await?.into_iter().enumerate() {
            if !headlines.iter().any(|headline| new.contains(&**headline)) {
                continue;
            }
            let readings = source.read_readings(self.store, self.encoder, chunk).await?;
            for (headline, reading) in headlines.into_iter().zip(readings) {
                if reading.is_some() && new.remove(&*headline) {
                    self.known.extend([(headline, reading)]);
                }
                if self.known.0.len() == CHUNK_HEADLINES {
                    self.flush().await?;
                }
            }
        }
        Ok(())
    }

    async fn flush(&mut self) -> Result<()> {
        let (headlines, readings) = std::mem::take(&mut self.known);
        if !headlines.is_empty() {
            self.segments.write_readings(self.store, self.encoder, self.chunks.len(), &readings).await?;
            self.chunks.push(headlines);
        }
        Ok(())
    }
}
