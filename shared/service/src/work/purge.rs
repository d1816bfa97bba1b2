//! Takes erased people out of storage.

use std::{collections::BTreeSet, sync::Arc};

use foldhash::HashSet;
use jiff::SignedDuration;
use shortlist_domain::limits;

use super::{publish::publish, results, tidy};
use crate::{
    Name, Outlets, Stage, Store, Upload,
    error::Result,
    ports::COMMIT_WRITES,
    store::{compute, retrying},
    stored::{
        heads::{Heads, Organisation, POOLS, PoolHead},
        log,
        marks::{DoNotContact, Stars},
        segments::Segments,
        tombstone::{Erased, Erasure},
        upload::{Raw, UPLOADS},
    },
};

/// Work that began before a request may still write what it had read. No function runs for this long.
const LONGEST_WORK: SignedDuration = SignedDuration::from_mins(20);

/// Carries out every erasure that is open, as far as pending uploads allow. True if that finished any.
pub async fn run(store: &Store, outlets: &Outlets) -> Result<bool> {
    let _turn = store.turn("purge").await;
    let organisation = Organisation::read(store).await?.value;
    let open = Erasure::between(store, organisation.purged + 1, organisation.erasures).await?;
    if open.is_empty() {
        return Ok(false);
    }
    let keys = open.iter().flat_map(|erasure| erasure.keys.iter().copied()).collect::<BTreeSet<_>>();
    store
        .delete(keys.into_iter().flat_map(|key| [Stars::address(key), DoNotContact::address(key)]).collect())
        .await?;
    if !clear(store, outlets, &organisation, &Erased::unpurged(store, &organisation).await?).await? {
        return Ok(false);
    }
    for erasure in open {
        retrying(|| finish(store, erasure.number)).await?;
    }
    store.records.wipe_traces().await?;
    Ok(true)
}

async fn finish(store: &Store, number: u64) -> Result<()> {
    let mut organisation = Organisation::read(store).await?;
    let erasure = store.get::<Erasure>(Erasure::address(number)).await?;
    let Some(mut erasure) = erasure.filter(|_| organisation.purged < number) else { return Ok(()) };
    (organisation.purged, erasure.finished_at, erasure.keys) = (number, Some(store.clock.now()), Vec::new());
    store.commit(vec![organisation.put(), erasure.put()]).await
}

/// Goes over storage once more for the erasures that finished a while ago, and then forgets their names.
pub async fn sweep(store: &Store, outlets: &Outlets) -> Result<()> {
    let organisation = Organisation::read(store).await?.value;
    let mut due = Erasure::between(store, organisation.swept + 1, organisation.purged).await?;
    let long_ago = store.clock.now() - LONGEST_WORK;
    due.truncate(due.iter().take_while(|erasure| erasure.finished_at < Some(long_ago)).count());
    let erased = Erased::new(&organisation.salt, due.iter().map(|erasure| &erasure.tombstone));
    if due.is_empty() || !clear(store, outlets, &organisation, &erased).await? {
        return Ok(());
    }
    for mut erasure in due {
        let mut organisation = Organisation::read(store).await?;
        organisation.swept = organisation.swept.max(erasure.number);
        erasure.tombstone.names.clear();
        store.commit(vec![organisation.put(), erasure.put()]).await?;
    }
    Ok(store.records.wipe_traces().await?)
}

/// Takes `erased` out of uploads and logs, and removes all that was derived from those. False if it must wait.
async fn clear(
    store: &Store,
    outlets: &Outlets,
    organisation: &Organisation,
    erased: &Erased,
) -> Result<bool> {
    let mut complete = true;
    let uploads = store.list::<Upload>(UPLOADS).await?;
    for upload in &uploads {
        complete &= retrying(|| scrub_upload(store, outlets, &upload.pool, &upload.id, organisation)).await?;
        tidy::upload(store, &*outlets.drops, &upload.pool, &upload.id).await?;
    }
    let roles: Vec<Name> = Heads::list(store).await?.into_iter().map(|heads| heads.role.value.name).collect();
    for role in &roles {
        tidy::remains(store, role).await?;
        retrying(|| scrub_log(store, role, erased)).await?;
    }
    crate::training::retire(store).await?;
    for role in &roles {
        complete &= publish(store, &*outlets.queue, role).await?;
        tidy::rankings(store, role).await?;
    }
    for pool in store.list::<PoolHead>(POOLS).await? {
        tidy::snapshots(store, &pool.name).await?;
    }
    let exports = store.objects.list(crate::export::FOLDER).await?;
    store.remove(exports.into_iter().map(|object| object.path).collect()).await?;
    let uploads = store.list::<Upload>(UPLOADS).await?;
    for output in results::faulty(store, &*outlets.results, &Heads::list(store).await?, &uploads).await? {
        results::refresh(store, &*outlets.results, &output, true).await?;
    }
    Ok(complete)
}

/// False if the upload is still on its way, with rows that may be of someone erased.
async fn scrub_upload(
    store: &Store,
    outlets: &Outlets,
    pool: &Name,
    id: &str,
    through: &Organisation,
) -> Result<bool> {
    let upload = Upload::read(store, pool, id).await?;
    let Some(mut upload) = upload.filter(|upload| upload.scrubbed_through < through.erasures) else {
        return Ok(true);
    };
    if upload.is_pending() {
        return Ok(upload.stage == Stage::Awaiting);
    }
    let erased = Arc::new(Erased::after(store, through, upload.scrubbed_through).await?);
    // One applicant's file is often named after them.
    let mut changes_pool = erased.is_mentioned_in(&upload.name);
    if changes_pool {
        (upload.name, upload.raw) = (upload.id.clone(), upload.raw.doomed());
    }
    if let Some(segments) = upload.segments.clone().filter(|_| upload.is_done())
        && let Some(scrubbed) =
            scrub_segments(store, &segments, upload.encoder.as_deref(), &erased, through).await?
    {
        upload.erased += segments.rows - scrubbed.rows;
        upload.segments = Some(scrubbed);
        upload.raw = upload.raw.doomed();
        changes_pool = true;
    }
    let mut writes = Vec::new();
    if changes_pool && upload.is_done() {
        let mut head = PoolHead::read(store, pool).await?;
        head.note_removal();
        writes.push(head.put());
    }
    // A row that was skipped, or a file that was refused, is in no segment.
    if let Some(file) = upload.source.as_ref().filter(|_| upload.raw == Raw::Kept) {
        let bytes = if file.size <= limits::FILE_BYTES { outlets.drops.read(file).await? } else { None };
        // A file too large to search is not known to be clear.
        if compute(move || bytes.is_none_or(|bytes| erased.is_mentioned_in_file(&bytes))).await {
            upload.raw = Raw::ToDelete;
        }
    }
    upload.scrubbed_through = through.erasures;
    writes.push(upload.put());
    store.commit(writes).await?;
    Ok(true)
}

/// Writes the next edition of an upload's objects, unless none of its rows is of anyone erased.
async fn scrub_segments(
    store: &Store,
    segments: &Segments,
    encoder: Option<&str>,
    erased: &Arc<Erased>,
    through: &Organisation,
) -> Result<Option<Segments>> {
    let (mut sheet, mut chunks) = segments.read_rows(store).await?;
    let erased = erased.clone();
    let scrubbed = compute(move || {
        sheet.rows.extract_if(.., |row| erased.covers(row)).last()?;
        let used: HashSet<&str> = sheet.rows.iter().map(|row| &*row.headline).collect();
        let mut blanked = Vec::new();
        for (chunk, headlines) in chunks.iter_mut().enumerate() {
            let unused =
                headlines.iter().enumerate().filter(|(_, it)| !it.is_empty() && !used.contains(&***it));
            let places: Vec<usize> = unused.map(|(place, _)| place).collect();
            places.iter().for_each(|&place| headlines[place].clear());
            blanked.extend((!places.is_empty()).then_some((chunk, places)));
        }
        Some((sheet.rows.len(), Segments::encode_rows(&sheet, &chunks), blanked))
    });
    let Some((rows, bytes, blanked)) = scrubbed.await else { return Ok(None) };
    let mut next = Segments { rows, edition: through.erasures, ..segments.clone() };
    for (chunk, places) in blanked {
        next.rewritten.insert(chunk, next.edition);
        if let Some(encoder) = encoder {
            let mut readings = segments.read_readings(store, encoder, chunk).await?;
            places.into_iter().for_each(|place| readings[place] = None);
            next.write_readings(store, encoder, chunk, &readings).await?;
        }
    }
    store.objects.put(&next.rows_path(), bytes).await?;
    Ok(Some(next))
}

/// Blanks a role's decisions on anyone erased, and its notes that mention them.
async fn scrub_log(store: &Store, role: &Name, erased: &Erased) -> Result<()> {
    let Some(Heads { role: read, .. }) = Heads::read_any(store, role).await? else { return Ok(()) };
    let mut entries = log::entries(store, role, 0, read.counter).await?;
    entries.retain_mut(|entry| erased.scrub(&mut entry.act));
    for entries in entries.chunks(COMMIT_WRITES - 1) {
        let Some(Heads { mut role, .. }) = Heads::read_any(store, role).await? else { break };
        role.counter += 1;
        role.cleared_at = role.counter;
        erased.scrub_filter(&mut role.settings.filter);
        store.commit(entries.iter().map(|entry| entry.put()).chain([role.put()]).collect()).await?;
    }
    Ok(())
}
