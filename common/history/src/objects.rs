//! The contents that the store holds.

use std::fs::{self, File};
use std::io::{self, ErrorKind, Read, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};

use xxhash_rust::xxh3::{Xxh3, xxh3_128};

use crate::disk::{self, Meta};
use crate::{Hold, Kind, State, name, private};

/// Up to this size a file is read whole, and a clone would save little.
const SMALL: u64 = 256 << 10;

/// In the id of a link, says that its time counts. Git touches its objects without changing them.
pub(crate) const DATED: u128 = 1;

#[derive(Clone, Debug)]
pub(crate) struct Objects(pub PathBuf);

/// What was stored, and how many bytes the store grew by.
pub(crate) type Stored = io::Result<(State, u64)>;

/// What a file of this size takes on most disks.
pub(crate) fn weight(size: u64) -> u64 {
    size.next_multiple_of(4096)
}

/// It follows no symlink and waits for no pipe, should one have taken the file's place.
fn open(path: &Path) -> io::Result<File> {
    #[cfg(unix)]
    {
        use rustix::fs::{Mode, OFlags};
        let flags = OFlags::RDONLY | OFlags::NOFOLLOW | OFlags::NONBLOCK | OFlags::CLOEXEC;
        Ok(rustix::fs::open(path, flags, Mode::empty())?.into())
    }
    #[cfg(not(unix))]
    File::open(path)
}

fn read(path: &Path, size: u64) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::with_capacity(size as usize + 1);
    open(path)?.take(size + SMALL).read_to_end(&mut bytes)?;
    Ok(bytes)
}

/// Copies, and returns the id and the size of what went through.
fn pour(mut from: impl Read, mut to: impl Write, size: u64) -> io::Result<(u128, u64)> {
    let (mut hash, mut buffer, mut size) = (Xxh3::new(), vec![0; size.clamp(1, SMALL) as usize], 0);
    loop {
        let count = from.read(&mut buffer)?;
        if count == 0 {
            return Ok((hash.digest128(), size));
        }
        hash.update(&buffer[..count]);
        to.write_all(&buffer[..count])?;
        size += count as u64;
    }
}

pub(crate) fn id_of(path: &Path, kind: Kind) -> io::Result<u128> {
    if kind == Kind::Link {
        return Ok(xxh3_128(name::bytes(&fs::read_link(path)?)));
    }
    let file = open(path)?;
    let size = file.metadata()?.len();
    Ok(pour(file.take(size + 1), io::sink(), size)?.0)
}

/// A file that is too large to copy is too large to read, so this takes samples. It is [`DATED`] if `like` is.
pub(crate) fn link_id(path: &Path, meta: &Meta, like: u128) -> io::Result<u128> {
    const SAMPLES: u64 = 64;
    const SAMPLE: u64 = 16 << 10;
    let (mut file, dated) = (open(path)?, like & DATED);
    let mut seen = [meta.size, meta.modified as u64 * dated as u64].map(u64::to_le_bytes).concat();
    for number in 0..=SAMPLES {
        file.seek(SeekFrom::Start(meta.size.saturating_sub(SAMPLE) * number / SAMPLES))?;
        (&file).take(SAMPLE).read_to_end(&mut seen)?;
    }
    Ok(xxh3_128(&seen) & !DATED | dated)
}

pub(crate) fn damaged() -> io::Error {
    io::Error::new(ErrorKind::InvalidData, "the copy is missing or damaged")
}

impl State {
    /// Whether `path` is in this state now. It reads the file.
    pub fn is_at(&self, path: &Path) -> bool {
        let Ok(Some(meta)) = Meta::of(path) else { return false };
        meta.kind == self.kind && meta.mode == self.mode && self.has_contents_of(path, &meta)
    }

    pub(crate) fn has_contents_of(&self, path: &Path, meta: &Meta) -> bool {
        (meta.kind, meta.size) == (self.kind, self.size)
            && match self.hold {
                _ if self.is_folder() => true,
                Hold::Copied => id_of(path, meta.kind).is_ok_and(|id| id == self.id),
                Hold::Linked => link_id(path, meta, self.id).is_ok_and(|id| id == self.id),
                Hold::Missed => self.id == u128::from(meta.mark()),
            }
    }
}

impl Objects {
    pub(crate) fn path(&self, state: &State) -> PathBuf {
        let end = if state.hold == Hold::Linked { ".link" } else { "" };
        self.0.join(format!("{:x}", state.id >> 124)).join(format!("{:032x}{end}", state.id))
    }

    /// The outer error is the user's file's, the inner one the store's.
    pub(crate) fn copy(&self, path: &Path, meta: &Meta) -> io::Result<Stored> {
        let state = |id, size| State { kind: meta.kind, mode: meta.mode, size, id, hold: Hold::Copied };
        if meta.size > SMALL {
            let file = open(path)?;
            let incoming =
                self.0.join("incoming").join(format!("{:x}", hookset::fingerprint(name::bytes(path))));
            let stored = take_in(path, file, meta.size, &incoming).and_then(|(id, size)| {
                let state = state(id, size);
                let object = self.path(&state);
                let added = if object.exists() { 0 } else { weight(size) };
                private::make_folder(object.parent().unwrap_or(&object))?;
                private::clear(&object);
                fs::rename(&incoming, object).map(|()| (state, added))
            });
            return Ok(stored.inspect_err(|_| private::clear(&incoming)));
        }
        let bytes = match meta.kind {
            Kind::Link => name::bytes(&fs::read_link(path)?).into(),
            _ => read(path, meta.size)?,
        };
        let state = state(xxh3_128(&bytes), bytes.len() as u64);
        let object = self.path(&state);
        // What a kill cuts short here is named by nothing yet, and is found wanting the next time.
        if read(&object, state.size).is_ok_and(|held| held == bytes) {
            return Ok(Ok((state, 0)));
        }
        Ok(private::create(&object)
            .and_then(|mut file| file.write_all(&bytes))
            .map(|()| (state, weight(state.size))))
    }

    pub(crate) fn link(&self, path: &Path, meta: &Meta, like: u128) -> io::Result<State> {
        let state = State { id: link_id(path, meta, like)?, hold: Hold::Linked, ..State::missed(meta) };
        let object = self.path(&state);
        if !self.holds(&state) {
            private::make_folder(object.parent().unwrap_or(&object))?;
            private::clear(&object);
            fs::hard_link(path, object)?;
        }
        Ok(state)
    }

    /// Whether the contents are there and sound. It reads them.
    pub(crate) fn holds(&self, state: &State) -> bool {
        let object = self.path(state);
        let is_sound = |meta: Meta| State { kind: Kind::File, ..*state }.has_contents_of(&object, &meta);
        state.is_folder()
            || state.hold != Hold::Missed && Meta::of(&object).ok().flatten().is_some_and(is_sound)
    }

    /// The contents, if they are sound.
    pub(crate) fn read(&self, state: &State) -> Option<Vec<u8>> {
        let bytes = (state.hold == Hold::Copied).then(|| read(&self.path(state), state.size))?.ok()?;
        (xxh3_128(&bytes) == state.id).then_some(bytes)
    }

    /// Makes the new path `to` with this state. After an error it may be there with other contents.
    pub(crate) fn bring_out(&self, state: &State, to: &Path) -> io::Result<()> {
        let object = self.path(state);
        let check = |is_sound: bool| if is_sound { Ok(()) } else { Err(damaged()) };
        match (state.kind, state.hold) {
            (Kind::Folder, _) => fs::create_dir(to)?,
            (Kind::Link, _) => {
                let target = self.read(state).ok_or_else(damaged)?;
                return disk::symlink(Path::new(&name::of(&target)), to);
            }
            (Kind::File, Hold::Linked) => {
                // While it has another name, a link would tie two of the user's files together.
                let is_alone = cfg!(unix) && Meta::of(&object)?.is_some_and(|meta| meta.links == 1);
                if !(is_alone && fs::hard_link(&object, to).is_ok()) {
                    let mut held = open(&object)?;
                    let mut new = private::options().create_new(true).open(to)?;
                    io::copy(&mut held, &mut new)?;
                    new.set_modified(held.metadata()?.modified()?)?;
                }
                check(self.holds(state))?;
            }
            (Kind::File, _) => {
                let held = open(&object).map_err(|_| damaged())?;
                check(clone_or_copy(&object, held, state.size, to)? == (state.id, state.size))?;
            }
        }
        // A disk without modes may refuse, and the contents count for more.
        _ = disk::set_mode(to, state.mode);
        Ok(())
    }
}

fn take_in(path: &Path, file: File, size: u64, to: &Path) -> io::Result<(u128, u64)> {
    private::make_folder(to.parent().unwrap_or(to))?;
    private::clear(to);
    clone_or_copy(path, file, size, to)
}

fn clone_or_copy(path: &Path, file: File, size: u64, to: &Path) -> io::Result<(u128, u64)> {
    if size > SMALL && reflink_copy::reflink(path, to).is_ok() {
        disk::set_mode(to, 0o600)?;
        return pour(open(to)?, io::sink(), size);
    }
    // A file that is still being written must not keep us here.
    pour(file.take(size + SMALL), private::options().create_new(true).open(to)?, size)
}
