//! Embeds one chunk, or a role's keywords, and commits an upload once every chunk is in.

use std::sync::Arc;

use crate::{
    Name, Occurrence, Stage, Store, Upload,
    error::Result,
    ports::{Encoder, PortResult, Queue, Task},
    store::{compute, retrying},
    stored::{
        document::Versioned,
        heads::{Heads, Organisation, PoolHead},
        journal,
        keywords::Keywords,
        segments::{Chunk, Readings},
    },
    training::probes::Probes,
};

/// The encoder that runs in this process.
#[cfg(feature = "encoder")]
pub struct Local(pub shortlist_encoder::Reader);

#[cfg(feature = "encoder")]
impl Encoder for Local {
    fn id(&self) -> &str {
        self.0.id()
    }

    fn read_headlines(&self, headlines: &[&str]) -> PortResult<Vec<shortlist_domain::Reading>> {
        self.0
            .read_headlines(headlines, &|_| {})
            .map_err(|error| crate::ports::PortError::Failed(error.to_string()))
    }

    fn read_keywords(&self, keywords: &[&str]) -> PortResult<Vec<shortlist_domain::Reading>> {
        self.0.read_keywords(keywords).map_err(|error| crate::ports::PortError::Failed(error.to_string()))
    }
}

/// Does one task, unless it is done already.
pub async fn perform(store: &Store, encoder: &Arc<dyn Encoder>, task: &Task) -> Result<()> {
    adopt(store, encoder.id()).await?;
    match task {
        Task::Keywords { role } => {
            let role = role.parse()?;
            retrying(|| Probes::ensure(store, encoder)).await?;
            retrying(|| read_keywords(store, encoder, &role)).await
        }
        Task::Chunk { pool, upload, chunk } => {
            let pool = pool.parse()?;
            retrying(|| read_chunk(store, encoder, &pool, upload, *chunk)).await
        }
    }
}

/// Makes `encoder` the model of every ranking. After a change, each pool is embedded again as its roles re-rank.
pub async fn adopt(store: &Store, encoder: &str) -> Result<()> {
    retrying(|| async {
        let mut organisation = Organisation::read(store).await?;
        let mut writes = Vec::new();
        match organisation.encoder.replace(encoder.into()) {
            Some(known) if known == encoder => return Ok(()),
            Some(_) => {
                organisation.counter += 1;
                let change = Occurrence::ModelChanged { model: encoder.into() };
                writes.push(journal::note(store, None, organisation.counter, None, change));
            }
            None => {}
        }
        writes.push(organisation.put());
        store.commit(writes).await
    })
    .await
}

async fn read_keywords(store: &Store, encoder: &Arc<dyn Encoder>, role: &Name) -> Result<()> {
    // Read before the role, so that an edit which this misses leads to another task.
    let stored = Keywords::read(store, role).await?;
    let Some(Heads { role, .. }) = Heads::read_any(store, role).await? else { return Ok(()) };
    if role.deleted || stored.as_ref().is_some_and(|stored| stored.are_for(&role, encoder.id())) {
        return Ok(());
    }
    let (reader, phrases) = (encoder.clone(), role.settings.keywords.clone());
    let readings =
        compute(move || reader.read_keywords(&phrases.iter().map(|phrase| &**phrase).collect::<Vec<_>>()));
    let keywords = Keywords::new(&role, encoder.id(), &readings.await?);
    store.commit(vec![Versioned::replacing(stored.as_ref(), keywords).put()]).await
}

async fn read_chunk(
    store: &Store,
    encoder: &Arc<dyn Encoder>,
    pool: &Name,
    id: &str,
    chunk: usize,
) -> Result<()> {
    let upload = Upload::read(store, pool, id).await?;
    let Some(mut upload) = upload.filter(|upload| upload.needs_reading_by(Some(encoder.id()))) else {
        return Ok(());
    };
    let Some(segments) = &upload.segments else { return Ok(()) };
    if segments.unread_chunks(store, Some(encoder.id())).await?.contains(&chunk) {
        let (reader, headlines) = (encoder.clone(), segments.read_chunk(store, chunk).await?);
        match compute(move || read_headlines(&*reader, &headlines)).await {
            Ok(readings) => segments.write_readings(store, encoder.id(), chunk, &readings).await?,
            Err(error) if upload.is_done() => return Err(error.into()),
            Err(error) => {
                upload.refuse(format!("its headlines could not be embedded: {error}"));
                return store.commit(vec![upload.put()]).await;
            }
        }
    }
    commit_if_complete(store, pool, id, Some(encoder.id())).await.map(drop)
}

fn read_headlines(encoder: &dyn Encoder, chunk: &Chunk) -> PortResult<Readings> {
    let headlines: Vec<&str> =
        chunk.iter().map(|headline| &**headline).filter(|text| !text.is_empty()).collect();
    let mut readings = encoder.read_headlines(&headlines)?.into_iter();
    Ok(chunk.iter().map(|headline| if headline.is_empty() { None } else { readings.next() }).collect())
}

/// Queues the chunks of an upload that are unread, or commits it if there are none.
pub(crate) async fn advance(store: &Store, queue: &dyn Queue, pool: &Name, id: &str) -> Result<()> {
    let encoder = Organisation::read(store).await?.value.encoder;
    let unread = retrying(|| commit_if_complete(store, pool, id, encoder.as_deref())).await?;
    if !unread.is_empty() {
        let task = |chunk| Task::Chunk { pool: pool.to_string(), upload: id.into(), chunk };
        queue.send(unread.into_iter().map(task).collect()).await?;
    }
    Ok(())
}

/// Gives the chunks that are unread. Where there are none, the upload's candidates appear, all in one commit.
async fn commit_if_complete(
    store: &Store,
    pool: &Name,
    id: &str,
    encoder: Option<&str>,
) -> Result<Vec<usize>> {
    let upload = Upload::read(store, pool, id).await?;
    let Some(mut upload) = upload.filter(|upload| upload.needs_reading_by(encoder)) else {
        return Ok(Vec::new());
    };
    let Some(segments) = &upload.segments else { return Ok(Vec::new()) };
    let unread = segments.unread_chunks(store, encoder).await?;
    if !unread.is_empty() {
        return Ok(unread);
    }
    upload.encoder = encoder.map(Into::into);
    let mut writes = Vec::new();
    if upload.stage == Stage::Embedding {
        let mut head = PoolHead::read(store, pool).await?;
        let uploads = Upload::of_pool(store, pool).await?;
        let twin =
            uploads.iter().find(|it| it.is_done() && it.is_twin_of(&upload) && it.order() < upload.order());
        head.version += u64::from(twin.is_none());
        upload.stage = Stage::Done { since: head.version, duplicate_of: twin.map(|twin| twin.id.clone()) };
        // Written even where the version stays, so that the twin cannot have been withdrawn meanwhile.
        writes.push(head.put());
    }
    writes.push(upload.put());
    store.commit(writes).await?;
    Ok(Vec::new())
}
