//! The bytes of a plain, gzipped or zipped file.

use std::{
    fs::File,
    io::{self, BufRead, BufReader, Read},
    path::Path,
};

use flate2::bufread::MultiGzDecoder;
use ndarray::Array1;
use zip::ZipArchive;

use super::Fault;

const BUFFER: usize = 1 << 15;

/// Bytes that are read forwards.
pub(super) trait Stream: BufRead {
    /// Passes over `count` bytes. Passing the end is an error here or at the next read.
    fn pass(&mut self, count: u64) -> io::Result<()> {
        let passed = io::copy(&mut Read::take(self, count), &mut io::sink())?;
        if passed == count { Ok(()) } else { Err(io::ErrorKind::UnexpectedEof.into()) }
    }

    /// Fills `into` with the bytes up to and with `end`, or up to the stream's end. More than `most` of them
    /// mean that this is some other kind of file.
    fn until(&mut self, end: u8, most: usize, into: &mut Vec<u8>) -> Result<(), Fault> {
        into.clear();
        if Read::take(self, most as u64).read_until(end, into)? < most { Ok(()) } else { Err(Fault::Format) }
    }

    /// The next `count` little-endian floats, if all are finite.
    fn floats(&mut self, count: usize) -> io::Result<Option<Array1<f32>>> {
        let mut bytes = vec![0; count * 4];
        self.read_exact(&mut bytes)?;
        let floats: Array1<f32> = bytes.as_chunks().0.iter().copied().map(f32::from_le_bytes).collect();
        Ok(floats.iter().all(|float| float.is_finite()).then_some(floats))
    }
}

impl Stream for BufReader<File> {
    fn pass(&mut self, count: u64) -> io::Result<()> {
        self.seek_relative(i64::try_from(count).map_err(|_| io::ErrorKind::UnexpectedEof)?)
    }
}

impl Stream for BufReader<&mut dyn Read> {}

/// `bytes`, which cannot seek, as a stream.
pub(super) fn buffered(bytes: &mut dyn Read) -> impl Stream {
    BufReader::with_capacity(BUFFER, bytes)
}

/// Runs `read` on the file's contents. Of an archive, that is its largest member: GloVe's hold several widths.
pub(super) fn open<T>(
    path: &Path,
    read: impl FnOnce(&mut dyn Stream) -> Result<T, Fault>,
) -> Result<T, Fault> {
    let mut file = BufReader::with_capacity(BUFFER, File::open(path)?);
    match file.fill_buf()? {
        [0x1f, 0x8b, ..] => read(&mut buffered(&mut MultiGzDecoder::new(file))),
        [b'P', b'K', 3, 4, ..] => {
            let mut archive = ZipArchive::new(file)?;
            let members = 0..archive.len();
            let size = |&member: &usize| archive.by_index_raw(member).map_or(0, |member| member.size());
            let largest = members.max_by_key(size).ok_or(Fault::Format)?;
            read(&mut buffered(&mut archive.by_index(largest)?))
        }
        _ => read(&mut file),
    }
}
