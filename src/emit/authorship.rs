//! Tells the files that we wrote from those that somebody else wrote or edited.

use std::path::Path;

use memchr::memmem;

use super::render::{DRAFT_07, SIGNATURE};
use crate::base::{Error, Result};

/// Follows the signature in a file that no inventory lists.
const STAMP: &str = " Checksum ";
const CHECKSUM_LENGTH: usize = 8;
/// The signature stands within so many bytes of the start.
const HEAD: usize = 200;

/// It guards against accidents only. Line ends do not count, since git may convert them.
pub(super) fn checksum(bytes: &[u8]) -> String {
    let mut crc = flate2::Crc::new();
    let mut rest = bytes.trim_ascii_end();
    while let Some(position) = memchr::memchr(b'\r', rest) {
        crc.update(&rest[..position]);
        rest = &rest[position + 1..];
    }
    crc.update(rest);
    format!("{:08x}", crc.sum())
}

/// A file that carries its own checksum.
pub(crate) fn stamped(mut bytes: Vec<u8>) -> Vec<u8> {
    if let Some(end) = end_of_signature(&bytes) {
        let stamp = format!("{STAMP}{}", checksum(&bytes));
        bytes.splice(end..end, stamp.into_bytes());
    }
    bytes
}

fn end_of_signature(bytes: &[u8]) -> Option<usize> {
    let head = &bytes[..bytes.len().min(HEAD)];
    Some(memmem::find(head, SIGNATURE.as_bytes())? + SIGNATURE.len())
}

/// What an inventory says of a file.
#[derive(Clone, Copy)]
pub(super) enum Listing<'a> {
    Absent,
    WithoutChecksum,
    Checksum(&'a str),
}

/// As [`check`], for a file that no inventory lists.
pub(crate) fn check_is_ours(path: &Path, bytes: &[u8]) -> Result<()> {
    check(path, bytes, Listing::Absent)
}

/// Fails unless `bytes`, which were found at `path`, are as we wrote them.
pub(super) fn check(path: &Path, bytes: &[u8], listing: Listing<'_>) -> Result<()> {
    let is_intact = match (listing, end_of_signature(bytes)) {
        (Listing::Checksum(listed), _) => checksum(bytes) == listed,
        (_, Some(end)) => agrees_with_itself(bytes, end),
        (Listing::WithoutChecksum, None) => false,
        (Listing::Absent, None) => {
            return Err(Error::at(path.display(), "was not written by kubemend; move it away, or pass --overwrite"));
        }
    };
    if is_intact {
        return Ok(());
    }
    Err(Error::at(path.display(), "has been edited since kubemend wrote it; move it away, or pass --overwrite"))
}

fn agrees_with_itself(bytes: &[u8], end_of_signature: usize) -> bool {
    let (head, tail) = bytes.split_at(end_of_signature);
    match tail.strip_prefix(STAMP.as_bytes()).and_then(|rest| rest.split_at_checked(CHECKSUM_LENGTH)) {
        Some((stamp, rest)) => checksum(&[head, rest].concat()).as_bytes() == stamp,
        // Without a checksum, all that we know is that we write a JSON Schema on one line.
        None => memmem::find(head, DRAFT_07.as_bytes()).is_none() || !bytes.trim_ascii_end().contains(&b'\n'),
    }
}
