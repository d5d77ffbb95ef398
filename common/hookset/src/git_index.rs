//! The names in git's index. In a large repository, git takes ten times as long to list a few of them.

use std::fs::{self, File};
use std::io::{BufRead, BufReader, Read};
use std::path::Path;

use crate::text;

/// An entry up to its name: times, node, mode, owner, size, a SHA-1 and flags.
const HEAD: usize = 62;
const HAS_MORE_FLAGS: u16 = 0x4000;
const IS_ASSUMED_UNCHANGED: u16 = 0x8000;

/// The tracked files that are `path` or lie below it, each with a final `/`, as `path` has one. `None` for an index
/// that only git can read.
pub(crate) fn below(git_dir: &Path, common_dir: &Path, path: &[u8]) -> Option<Vec<Vec<u8>>> {
    let (mut index, version, count) = open(git_dir, common_dir)?;
    let (mut name, mut found) = (Vec::new(), Vec::new());
    for _ in 0..count {
        next_entry(&mut index, version, &mut name)?;
        // A sparse index has one entry for all of a folder.
        if name.ends_with(b"/") && (path.starts_with(&name) || name.starts_with(path)) {
            return None;
        } else if name.starts_with(path) || path.split_last().is_some_and(|(_, file)| file == name) {
            found.push([&name[..], b"/"].concat());
        } else if *name > *path {
            break;
        }
    }
    Some(found)
}

/// Whether any file has `--assume-unchanged`. `None` for an index that only git can read.
pub(crate) fn assumes_unchanged(git_dir: &Path, common_dir: &Path) -> Option<bool> {
    let (mut index, version, count) = open(git_dir, common_dir)?;
    let mut name = Vec::new();
    for _ in 0..count {
        if next_entry(&mut index, version, &mut name)? & IS_ASSUMED_UNCHANGED != 0 {
            return Some(true);
        }
    }
    Some(false)
}

/// The index at its first entry, its version, and the number of entries.
fn open(git_dir: &Path, common_dir: &Path) -> Option<(BufReader<File>, u32, u32)> {
    let config = text::read(&common_dir.join("config")).ok()??;
    let mut names = fs::read_dir(git_dir).ok()?.flatten().map(|entry| entry.file_name());
    let is_split = names.any(|name| name.as_encoded_bytes().starts_with(b"sharedindex."));
    if is_split || config.to_ascii_lowercase().contains("objectformat") {
        return None;
    }
    let mut index = BufReader::with_capacity(64 << 10, text::open(&git_dir.join("index")).ok()?);
    let [signature, version, count] = [take(&mut index)?, take(&mut index)?, take(&mut index)?];
    let version =
        Some(u32::from_be_bytes(version)).filter(|it| signature == *b"DIRC" && (2..=4).contains(it))?;
    Some((index, version, u32::from_be_bytes(count)))
}

fn take<const N: usize>(index: &mut BufReader<File>) -> Option<[u8; N]> {
    let mut bytes = [0; N];
    index.read_exact(&mut bytes).ok().map(|()| bytes)
}

/// Reads an entry, and gives its flags. From version 4 on, its name is given by how it differs from the one before.
fn next_entry(index: &mut BufReader<File>, version: u32, name: &mut Vec<u8>) -> Option<u16> {
    let [.., high, low] = take::<HEAD>(index)?;
    let flags = u16::from_be_bytes([high, low]);
    let more = if flags & HAS_MORE_FLAGS == 0 { 0 } else { take::<2>(index)?.len() };
    let dropped = if version < 4 { name.len() } else { number(index)? };
    name.truncate(name.len().checked_sub(dropped)?);
    index.read_until(0, name).ok()?;
    name.pop().filter(|end| *end == 0)?;
    let length = HEAD + more + name.len() + 1;
    index.seek_relative(if version < 4 { (length.next_multiple_of(8) - length) as i64 } else { 0 }).ok()?;
    Some(flags)
}

fn number(index: &mut BufReader<File>) -> Option<usize> {
    let mut number = 0usize;
    loop {
        let [byte] = take(index)?;
        number = number.checked_mul(128)? + usize::from(byte & 127);
        if byte < 128 {
            return Some(number);
        }
        number = number.checked_add(1)?;
    }
}
