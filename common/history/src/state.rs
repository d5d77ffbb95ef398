//! What is at a path, and how that changed.

use std::path::PathBuf;

use crate::disk::{Kind, Meta};

/// How the store holds some contents.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Hold {
    /// As a copy or a clone.
    Copied,
    /// As a hard link, which survives a delete but not a change in place.
    Linked,
    /// Not at all.
    Missed,
}

/// What is at a path.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct State {
    /// File, folder or link.
    pub kind: Kind,
    /// The permission bits.
    pub mode: u16,
    /// The length of the contents.
    pub size: u64,
    /// Tells contents apart that are held in the same way.
    pub id: u128,
    /// How they are held.
    pub hold: Hold,
}

impl State {
    pub(crate) fn folder(mode: u16) -> Self {
        Self { kind: Kind::Folder, mode, size: 0, id: 0, hold: Hold::Copied }
    }

    pub(crate) fn missed(meta: &Meta) -> Self {
        Self { kind: meta.kind, mode: meta.mode, size: meta.size, id: meta.mark().into(), hold: Hold::Missed }
    }

    /// Whether it is a folder.
    pub fn is_folder(&self) -> bool {
        self.kind == Kind::Folder
    }

    pub(crate) fn codes(&self) -> [u8; 2] {
        [b"fdl"[self.kind as usize], b"clm"[self.hold as usize]]
    }

    pub(crate) fn from_codes([kind, hold]: [u8; 2], mode: u16, size: u64, id: u128) -> Option<Self> {
        let kind = match kind {
            b'f' => Kind::File,
            b'd' => Kind::Folder,
            b'l' => Kind::Link,
            _ => return None,
        };
        let hold = match hold {
            b'c' => Hold::Copied,
            b'l' => Hold::Linked,
            b'm' => Hold::Missed,
            _ => return None,
        };
        Some(Self { kind, mode, size, id, hold })
    }
}

/// One path's difference between two looks. `None` is nothing there.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Change {
    /// Absolute, with no symlink among the folders above it.
    pub path: PathBuf,
    /// What was there.
    pub before: Option<State>,
    /// What is there afterwards.
    pub after: Option<State>,
    /// Where that came from.
    pub source: Source,
}

/// Where the file came from that a change left.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Source {
    /// It was written there.
    Here,
    /// It was moved from this path, which the same record changes too.
    Moved(PathBuf),
    /// It is older than the call, and was moved in from a place that no look covered.
    Elsewhere,
}
