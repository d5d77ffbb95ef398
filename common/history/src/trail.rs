//! Which records of a session are about a path, so that a question costs no more as the session grows.

use std::collections::BTreeSet;
use std::fs;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use hookset::{fingerprint, text};

use crate::{History, Record, Store, name, private};

/// A hash of what a record is about. Two things may share one.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Key(u32);

impl Key {
    /// This path changed, or one below it.
    pub(crate) fn path(path: &Path) -> Self {
        // A final slash makes no other path.
        Self(fingerprint(name::bytes(path.components().as_path())) as u32)
    }

    /// A file with these contents went away.
    pub(crate) fn gone(id: u128) -> Self {
        Self(id as u32)
    }
}

const ENTRY: usize = size_of::<u64>();

/// A session's keys, each with the number of a record.
pub(crate) struct Trail(Vec<u8>);

impl Trail {
    pub(crate) fn read(store: &Store, session: &str) -> Self {
        Self(text::read_bytes(&store.trail_path(session)).ok().flatten().unwrap_or_default())
    }

    pub(crate) fn entries(&self) -> impl Iterator<Item = (Key, u64)> {
        let all = self.0.as_chunks::<ENTRY>().0.iter().map(|entry| u64::from_le_bytes(*entry));
        all.map(|entry| (Key((entry >> 32) as u32), entry & u64::from(u32::MAX)))
    }
}

impl Store {
    fn trail_path(&self, session: &str) -> PathBuf {
        self.folder.join("trails").join(format!("{:016x}", fingerprint(session.as_bytes())))
    }
}

impl History {
    pub(crate) fn add_to_trail(&self, record: &Record) -> io::Result<()> {
        let mut keys = BTreeSet::new();
        for change in &record.changes {
            for part in change.path.ancestors() {
                keys.insert(Key::path(part));
            }
            let gone = change.before.filter(|before| change.after.is_none() && before.size > 0);
            keys.extend(gone.map(|gone| Key::gone(gone.id)));
        }
        let entry = |key: Key| (u64::from(key.0) << 32 | u64::from(record.number as u32)).to_le_bytes();
        let path = self.store.trail_path(&record.header.session);
        let open = text::open_with(private::options().append(true), &path);
        let mut file = open.or_else(|_| private::create(&path))?;
        // Fills up an entry that a kill has cut short.
        let length = file.metadata()?.len() as usize;
        let filling = std::iter::repeat_n(0xFF, length.next_multiple_of(ENTRY) - length);
        file.write_all(&filling.chain(keys.into_iter().flat_map(entry)).collect::<Vec<u8>>())
    }

    /// Drops the trails of sessions that the ledger no longer knows.
    pub(crate) fn sweep_trails(&self) {
        let kept: BTreeSet<_> = self.ledger.sessions.keys().map(|id| self.store.trail_path(id)).collect();
        let trails = fs::read_dir(self.store.folder.join("trails")).into_iter().flatten().flatten();
        trails
            .map(|trail| trail.path())
            .filter(|path| !kept.contains(path))
            .for_each(|path| private::clear(&path));
    }
}
