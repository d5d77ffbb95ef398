//! The names in git's index. In a large repository, git takes ten times as long to list a few of them.

use std::fs::{self, File};
use std::io::{BufRead, BufReader, Read};
use std::path::Path;

use crate::text;

/// An entry up to its name: times, node, mode, owner, size, a SHA-1 and flags.
const HEAD: usize = 62;
const HAS_MORE_FLAGS: u16 = 0x4000;

/// The tracked files that are `path` or lie below it, each with a final `/`, as `path` has one. `None` for an index
/// that only git can read.
pub(crate) fn below(git_dir: &Path, common_dir: &Path, path: &[u8]) -> Option<Vec<Vec<u8>>> {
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
    let (mut name, mut found) = (Vec::new(), Vec::new());
    for _ in 0..u32::from_be_bytes(count) {
        next_name(&mut index, version, &mut name)?;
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

fn take<const N: usize>(index: &mut BufReader<File>) -> Option<[u8; N]> {
    let mut bytes = [0; N];
    index.read_exact(&mut bytes).ok().map(|()| bytes)
}

/// Reads an entry. From version 4 on, its name is given by how it differs from the one before.
fn next_name(index: &mut BufReader<File>, version: u32, name: &mut Vec<u8>) -> Option<()> {
    let [.., high, low] = take::<HEAD>(index)?;
    let more =
        if u16::from_be_bytes([high, low]) & HAS_MORE_FLAGS == 0 { 0 } else { take::<2>(index)?.len() };
    let dropped = if version < 4 { name.len() } else { number(index)? };
    name.truncate(name.len().checked_sub(dropped)?);
    index.read_until(0, name).ok()?;
    name.pop().filter(|end| *end == 0)?;
    let length = HEAD + more + name.len() + 1;
    index.seek_relative(if version < 4 { (length.next_multiple_of(8) - length) as i64 } else { 0 }).ok()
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
