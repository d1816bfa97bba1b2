//! The one layout of every stored object: blocks that can be read, and checked, one at a time.
//!
//! ```text
//! "SHORTLST" | format u32 | blocks u32 | (end u64, crc32 u32) for each block | crc32 of all that | the blocks
//! ```
//!
//! Numbers are little-endian, and each block is one value in postcard's encoding.

use std::{ops::Range, sync::Arc};

use bytes::{Buf, BufMut, Bytes};
use serde::{Serialize, de::DeserializeOwned};

use super::FORMAT;
use crate::{Error, Store, error::Result};

const MAGIC: &[u8; 8] = b"SHORTLST";
const PREAMBLE: usize = 16;
const LINE: usize = 12;
/// The first read. It holds the directory of a pool of 100,000, and all of a small object.
const FIRST_READ: u64 = 32 << 10;
/// A decoded block takes about this many times its stored bytes.
const SWELLING: usize = 3;

const fn directory_bytes(blocks: usize) -> usize {
    PREAMBLE + blocks * LINE + 4
}

/// Writes the blocks of one object, in order.
pub struct Writer {
    directory: Vec<u8>,
    bytes: Vec<u8>,
    blocks: usize,
}

impl Writer {
    pub fn new(blocks: usize) -> Self {
        let mut directory = MAGIC.to_vec();
        directory.put_u32_le(FORMAT);
        directory.put_u32_le(blocks as u32);
        Self { directory, bytes: vec![0; directory_bytes(blocks)], blocks }
    }

    pub fn push(&mut self, value: &(impl Serialize + ?Sized)) {
        let start = self.bytes.len();
        let extended = postcard::to_extend(value, std::mem::take(&mut self.bytes));
        self.bytes = extended.expect("stored types know their lengths");
        self.directory.put_u64_le(self.bytes.len() as u64);
        self.directory.put_u32_le(crc32fast::hash(&self.bytes[start..]));
    }

    pub fn finish(mut self) -> Bytes {
        self.directory.put_u32_le(crc32fast::hash(&self.directory));
        self.bytes[..directory_bytes(self.blocks)].copy_from_slice(&self.directory);
        self.bytes.into()
    }
}

/// An object's directory, and as much of its start as has been read.
pub struct Segment {
    path: String,
    start: Bytes,
    blocks: usize,
}

impl Segment {
    /// Reads the whole object.
    pub async fn load(store: &Store, path: &str) -> Result<Self> {
        Self::parse(path, fetch(store, path, None).await?)
    }

    /// Reads the directory only, once.
    pub async fn open(store: &Store, path: &str) -> Result<Arc<Self>> {
        let load = async {
            let mut start = fetch(store, path, Some(0..FIRST_READ)).await?;
            let needed = directory_bytes(count_blocks(path, &start)?);
            if needed > start.len() {
                start = fetch(store, path, Some(0..needed as u64)).await?;
            }
            let bytes = start.len();
            Ok((Self::parse(path, start)?, bytes))
        };
        store.parts.get(path, "", load).await
    }

    fn parse(path: &str, start: Bytes) -> Result<Self> {
        let blocks = count_blocks(path, &start)?;
        match start.get(..directory_bytes(blocks)).and_then(<[u8]>::split_last_chunk) {
            Some((directory, &crc)) if crc32fast::hash(directory) == u32::from_le_bytes(crc) => {
                Ok(Self { path: path.into(), start, blocks })
            }
            _ => Err(corrupt(path)),
        }
    }

    pub fn blocks(&self) -> usize {
        self.blocks
    }

    /// The memory that the blocks of a whole object take once decoded, roughly.
    pub fn decoded_bytes(&self) -> usize {
        self.start.len() * SWELLING
    }

    pub fn stored_bytes(&self) -> usize {
        self.start.len()
    }

    fn locate(&self, block: usize) -> Result<(Range<usize>, u32)> {
        if block >= self.blocks {
            return Err(corrupt(&self.path));
        }
        let line = |block: usize| &self.start[PREAMBLE + block * LINE..];
        let start = block
            .checked_sub(1)
            .map_or(directory_bytes(self.blocks), |last| line(last).get_u64_le() as usize);
        let mut line = line(block);
        Ok((start..line.get_u64_le() as usize, line.get_u32_le()))
    }

    fn decode<T: DeserializeOwned>(&self, bytes: Option<&[u8]>, crc: u32) -> Result<T> {
        let sound = bytes.filter(|bytes| crc32fast::hash(bytes) == crc);
        sound.and_then(|bytes| postcard::from_bytes(bytes).ok()).ok_or_else(|| corrupt(&self.path))
    }

    /// A block of an object that was read whole.
    pub fn block<T: DeserializeOwned>(&self, block: usize) -> Result<T> {
        let (range, crc) = self.locate(block)?;
        self.decode(self.start.get(range), crc)
    }

    /// The items of a run of such blocks, each a list.
    pub fn items<T: DeserializeOwned>(&self, blocks: Range<usize>) -> Result<Vec<T>> {
        let mut items = Vec::new();
        for block in blocks {
            items.append(&mut self.block(block)?);
        }
        Ok(items)
    }

    /// A block, read from storage if need be.
    pub async fn fetch<T: DeserializeOwned>(&self, store: &Store, block: usize) -> Result<T> {
        let (range, crc) = self.locate(block)?;
        if range.end <= self.start.len() || range.is_empty() {
            return self.block(block);
        }
        self.decode(Some(&fetch(store, &self.path, Some(range.start as u64..range.end as u64)).await?), crc)
    }

    /// The same, remembered.
    pub async fn cached<T: DeserializeOwned + Send + Sync + 'static>(
        &self,
        store: &Store,
        block: usize,
    ) -> Result<Arc<T>> {
        let load = async { Ok((self.fetch(store, block).await?, self.locate(block)?.0.len() * SWELLING)) };
        store.parts.get(&format!("{}#{block}", self.path), "", load).await
    }

    /// Item `index` of a list that is stored `per_block` to a block, from block `first` on.
    pub async fn item<T: DeserializeOwned + Clone + Send + Sync + 'static>(
        &self,
        store: &Store,
        first: usize,
        per_block: usize,
        index: usize,
    ) -> Result<T> {
        let block = self.cached::<Vec<T>>(store, first + index / per_block).await?;
        block.get(index % per_block).cloned().ok_or_else(|| corrupt(&self.path))
    }
}

async fn fetch(store: &Store, path: &str, range: Option<Range<u64>>) -> Result<Bytes> {
    store.objects.get(path, range).await?.ok_or_else(|| Error::Missing(path.into()))
}

fn count_blocks(path: &str, start: &[u8]) -> Result<usize> {
    let mut numbers =
        start.strip_prefix(MAGIC).and_then(|rest| rest.get(..8)).ok_or_else(|| corrupt(path))?;
    match numbers.get_u32_le() {
        format if format > FORMAT => Err(Error::NewerFormat { name: format!("the object {path}"), format }),
        _ => Ok(numbers.get_u32_le() as usize),
    }
}

pub fn corrupt(path: &str) -> Error {
    Error::Corrupt(format!("the object {path}"))
}

#[cfg(test)]
mod tests {
    use rand::{RngExt, SeedableRng};

    use super::*;

    fn sample() -> Vec<u8> {
        let mut writer = Writer::new(3);
        for block in [vec!["one", "two"], vec![], vec!["three"]] {
            writer.push(&block);
        }
        writer.finish().into()
    }

    fn read(bytes: Vec<u8>) -> Result<Vec<String>> {
        Segment::parse("a/b", bytes.into())?.items(0..3)
    }

    #[test]
    fn blocks_come_back_as_written() {
        assert_eq!(read(sample()).unwrap(), ["one", "two", "three"]);
    }

    #[test]
    fn every_flipped_bit_and_every_cut_is_named() {
        for bit in 0..sample().len() * 8 {
            let mut bytes = sample();
            bytes[bit / 8] ^= 1 << (bit % 8);
            assert!(read(bytes).unwrap_err().to_string().contains("a/b"));
            assert!(matches!(read(sample()[..bit / 8].to_vec()), Err(Error::Corrupt(_))));
        }
    }

    #[test]
    fn damage_under_a_sound_checksum_is_never_misread() {
        let mut random = rand_chacha::ChaCha8Rng::seed_from_u64(1);
        for _ in 0..20_000 {
            let mut bytes = sample();
            let end = directory_bytes(3) - 4;
            for _ in 0..random.random_range(1..4) {
                bytes[random.random_range(MAGIC.len()..end)] = random.random();
            }
            let crc = crc32fast::hash(&bytes[..end]);
            bytes[end..end + 4].copy_from_slice(&crc.to_le_bytes());
            if let Ok(items) = read(bytes) {
                assert_eq!(items, ["one", "two", "three"]);
            }
        }
    }

    #[test]
    fn a_later_format_is_told_from_damage() {
        let mut bytes = sample();
        bytes[MAGIC.len()] += 1;
        assert!(matches!(read(bytes), Err(Error::NewerFormat { format, .. }) if format == FORMAT + 1));
    }
}
