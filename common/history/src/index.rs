//! What the last look saw. It is split by folder, so that a look at one file reads and writes little of it.

use std::collections::BTreeMap;
use std::io;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use hookset::{fingerprint, paths};

use crate::{Hold, State, name, private};

const PARTS: usize = 64;

pub(crate) struct Index {
    folder: PathBuf,
    parts: [Mutex<Part>; PARTS],
}

#[derive(Default)]
struct Part {
    is_loaded: bool,
    is_changed: bool,
    listings: BTreeMap<Vec<u8>, Listing>,
}

/// One folder: a stamp, whether it is complete, and entries in the order of their names' bytes.
///
/// A name that a complete listing lacks was absent. Of one that another lacks, nothing is known, so that
/// it never counts as made by a call.
#[derive(Clone, PartialEq)]
pub(crate) struct Listing(Arc<[u8]>);

#[derive(Clone, Copy, PartialEq)]
pub(crate) struct Entry {
    /// `None` if it is known to be absent.
    pub state: Option<State>,
    /// With 0, it must be read again.
    pub stamp: u64,
    pub node: u64,
    /// Looks pass it by, unless a call names it.
    pub is_output: bool,
}

impl Entry {
    pub(crate) const ABSENT: Self = Self { state: None, stamp: 0, node: 0, is_output: false };
}

fn take<const N: usize>(bytes: &mut &[u8]) -> Option<[u8; N]> {
    let (first, rest) = bytes.split_first_chunk()?;
    *bytes = rest;
    Some(*first)
}

fn take_sized<'a>(bytes: &mut &'a [u8]) -> Option<&'a [u8]> {
    let length = u32::from_le_bytes(take(bytes)?);
    bytes.split_off(..length as usize)
}

fn put_sized(to: &mut Vec<u8>, bytes: &[u8]) {
    to.extend((bytes.len() as u32).to_le_bytes());
    to.extend_from_slice(bytes);
}

impl Listing {
    const HEAD: usize = 9;

    pub(crate) fn new<'a>(
        stamp: u64,
        is_complete: bool,
        entries: impl IntoIterator<Item = (&'a [u8], Entry)>,
    ) -> Self {
        let mut bytes = [&stamp.to_le_bytes()[..], &[is_complete.into()]].concat();
        for (name, entry) in entries.into_iter().filter(|(_, entry)| !is_complete || entry.state.is_some()) {
            let state = entry.state.unwrap_or(State::folder(0));
            put_sized(&mut bytes, name);
            bytes.extend(entry.state.map_or(*b"--", |state| state.codes()));
            bytes.extend(state.mode.to_le_bytes());
            bytes.extend(state.size.to_le_bytes());
            bytes.extend(state.id.to_le_bytes());
            bytes.extend(entry.stamp.to_le_bytes());
            bytes.extend(entry.node.to_le_bytes());
            bytes.push(entry.is_output.into());
        }
        Self(bytes.into())
    }

    /// While the folder has this stamp, it holds the same names.
    pub(crate) fn stamp(&self) -> u64 {
        take(&mut &*self.0).map_or(0, u64::from_le_bytes)
    }

    pub(crate) fn is_complete(&self) -> bool {
        self.0.get(Self::HEAD - 1) == Some(&1)
    }

    pub(crate) fn entries(&self) -> impl Iterator<Item = (&[u8], Entry)> {
        let mut rest = self.0.get(Self::HEAD..).unwrap_or_default();
        std::iter::from_fn(move || {
            let rest = &mut rest;
            let name = take_sized(rest)?;
            let state = State::from_codes(
                take(rest)?,
                u16::from_le_bytes(take(rest)?),
                u64::from_le_bytes(take(rest)?),
                u128::from_le_bytes(take(rest)?),
            );
            let (stamp, node) = (u64::from_le_bytes(take(rest)?), u64::from_le_bytes(take(rest)?));
            Some((name, Entry { state, stamp, node, is_output: take(rest)? == [1] }))
        })
    }
}

impl Index {
    pub(crate) fn new(store: &Path) -> Self {
        Self { folder: store.join("index"), parts: std::array::from_fn(|_| Mutex::default()) }
    }

    fn part(&self, number: usize) -> MutexGuard<'_, Part> {
        let mut part = self.parts[number].lock().unwrap_or_else(PoisonError::into_inner);
        if !std::mem::replace(&mut part.is_loaded, true) {
            let bytes = private::read(&self.folder.join(number.to_string())).unwrap_or_default();
            let rest = &mut &bytes[..];
            while let Some((folder, listing)) = take_sized(rest).zip(take_sized(rest)) {
                part.listings.insert(folder.into(), Listing(listing.into()));
            }
        }
        part
    }

    fn part_of(&self, folder: &Path) -> MutexGuard<'_, Part> {
        self.part(fingerprint(name::bytes(folder)) as usize % PARTS)
    }

    pub(crate) fn get(&self, folder: &Path) -> Option<Listing> {
        self.part_of(folder).listings.get(name::bytes(folder)).cloned()
    }

    pub(crate) fn set(&self, folder: &Path, listing: Option<Listing>) {
        let (mut part, key) = (self.part_of(folder), name::bytes(folder));
        let old = match listing.clone() {
            Some(listing) => part.listings.insert(key.into(), listing),
            None => part.listings.remove(key),
        };
        part.is_changed |= old != listing;
    }

    pub(crate) fn entry(&self, path: &Path) -> Option<Entry> {
        let last = name::bytes(path.file_name()?.as_ref());
        self.get(path.parent()?)?.entries().find(|(other, _)| *other == last).map(|(_, entry)| entry)
    }

    /// The first path at or below `path` of which the last look kept no copy, other than a tool's own.
    pub(crate) fn missed(&self, path: &Path, entry: &Entry) -> Option<PathBuf> {
        let (state, last) = (entry.state?, path.file_name()?.to_string_lossy());
        if !state.is_folder() {
            return (state.hold == Hold::Missed && !paths::is_output_file(&last)).then(|| path.into());
        } else if paths::is_tool_folder(&last) {
            return None;
        }
        let Some(listing) = self.get(path).filter(Listing::is_complete) else { return Some(path.into()) };
        let suspects =
            |(_, it): &(&[u8], Entry)| it.state.is_some_and(|it| it.is_folder() || it.hold == Hold::Missed);
        listing
            .entries()
            .filter(suspects)
            .find_map(|(last, entry)| self.missed(&path.join(name::of(last)), &entry))
    }

    /// Every folder that is known, in order.
    pub(crate) fn all(&self) -> BTreeMap<PathBuf, Listing> {
        let listings = (0..PARTS).flat_map(|number| self.part(number).listings.clone());
        listings.map(|(folder, listing)| (name::of(&folder).into_owned().into(), listing)).collect()
    }

    pub(crate) fn save(&self) -> io::Result<()> {
        for (number, part) in self.parts.iter().enumerate() {
            let mut part = part.lock().unwrap_or_else(PoisonError::into_inner);
            if part.is_changed {
                let mut bytes = Vec::new();
                for (folder, listing) in &part.listings {
                    put_sized(&mut bytes, folder);
                    put_sized(&mut bytes, &listing.0);
                }
                private::write(&self.folder.join(number.to_string()), &bytes)?;
                part.is_changed = false;
            }
        }
        Ok(())
    }
}
