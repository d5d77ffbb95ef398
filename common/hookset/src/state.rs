use std::fs::{self, DirBuilder, File, OpenOptions};
use std::io::{self, Read, Seek, Write};
use std::marker::PhantomData;
use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Context, Result};
use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::{paths, text};

const DAY: Duration = Duration::from_secs(24 * 60 * 60);
const KEPT_DAYS: u32 = 30;
/// The extension of files that are never pruned.
const LASTING: &str = "lasting";

/// Whose state it is.
#[derive(Clone, Copy, Debug)]
pub enum Scope {
    /// The main agent's or one subagent's, in one session and checkout.
    Agent,
    /// One session's with all its subagents, in one checkout.
    Session,
    /// One checkout's, across sessions.
    Checkout,
}

/// A value that a hook remembers between calls, in a private file of the user's state folder.
///
/// It is a cache: a missing or damaged file reads as the default value, and one that nobody has
/// changed for 30 days is removed. Get one from [`Call::state`](crate::Call::state).
///
/// ```no_run
/// # use hookset::{Answer, Reply, Scope, events::Stop};
/// fn count_stops(call: Stop) -> Answer<Stop> {
///     let stops = call.state("stops", Scope::Session).update(|stops: &mut u32| {
///         *stops += 1;
///         *stops
///     })?;
///     Ok(Reply::pass().tell_user(format!("Stop number {stops}")))
/// }
/// ```
#[derive(Debug)]
pub struct State<T> {
    path: PathBuf,
    value: PhantomData<fn() -> T>,
}

/// A [`State`] that no other process can read or change until this is dropped.
#[derive(Debug)]
pub struct Locked<T> {
    /// The value. Changes last once they are [saved](Self::save).
    pub value: T,
    file: File,
    path: PathBuf,
    saved: Vec<u8>,
}

/// A short hash that is the same in every build. It tells contents apart, and hides nothing.
pub fn fingerprint(bytes: &[u8]) -> u64 {
    xxhash_rust::xxh3::xxh3_64(bytes)
}

impl<T> State<T> {
    /// The state called `name` (part of a file name) of whatever `keys` identify.
    pub fn new(name: &str, keys: &[&str]) -> Self {
        let key = fingerprint(keys.join("\0").as_bytes());
        Self { path: paths::state_folder().join(format!("{name}.{key:016x}.json")), value: PhantomData }
    }

    /// Makes it a state that is not removed with age: for a few values that are needed rarely.
    pub fn lasting(self) -> Self {
        Self { path: self.path.with_extension(LASTING), ..self }
    }

    /// What hookctl has noted about a file that it changed.
    #[doc(hidden)]
    pub fn of_hooks_file(file: &Path) -> Self {
        Self::new("hookctl", &[&hookset_effects::resolve(file).to_string_lossy()]).lasting()
    }

    /// The file that holds it.
    pub fn path(&self) -> &Path {
        &self.path
    }

    fn open(&self) -> io::Result<File> {
        let mut options = OpenOptions::new();
        options.read(true).write(true);
        #[cfg(unix)]
        std::os::unix::fs::OpenOptionsExt::mode(&mut options, 0o600);
        match open_own(&options, &self.path) {
            Err(error) if error.kind() == io::ErrorKind::NotFound => {}
            opened => return opened,
        }
        let folder = self.path.parent().unwrap_or(&self.path);
        let mut private = DirBuilder::new();
        #[cfg(unix)]
        std::os::unix::fs::DirBuilderExt::mode(&mut private, 0o700);
        private.recursive(true).create(folder)?;
        options.create(true);
        let stamp = folder.join("pruned");
        if age(&stamp).is_none_or(|age| age > DAY) {
            open_own(&options, &stamp)?.set_modified(std::time::SystemTime::now())?;
            prune(folder)?;
        }
        options.open(&self.path)
    }
}

impl<T: Default + Serialize + DeserializeOwned> State<T> {
    /// The value. It waits while another process has it [locked](Self::lock).
    pub fn load(&self) -> T {
        let bytes = text::open(&self.path).and_then(|file| file.lock_shared().and_then(|()| read_all(&file)));
        parse(&bytes.unwrap_or_default())
    }

    /// Changes the value under a lock, and returns what `change` returns.
    pub fn update<R>(&self, change: impl FnOnce(&mut T) -> R) -> Result<R> {
        let mut locked = self.lock()?;
        let result = change(&mut locked.value);
        locked.save()?;
        Ok(result)
    }

    /// Waits for the lock. It ends with the process, however that ends.
    pub fn lock(&self) -> Result<Locked<T>> {
        let file = self.open().and_then(|file| file.lock().map(|()| file));
        self.locked(file)
    }

    /// The lock, or `None` if another process has it.
    pub fn try_lock(&self) -> Result<Option<Locked<T>>> {
        let file = self.open().and_then(|file| Ok(file.try_lock().map(|()| file)?));
        match file {
            Err(error) if error.kind() == io::ErrorKind::WouldBlock => Ok(None),
            file => self.locked(file).map(Some),
        }
    }

    fn locked(&self, file: io::Result<File>) -> Result<Locked<T>> {
        let read = file.and_then(|file| Ok((read_all(&file)?, file)));
        let (saved, file) = read.with_context(|| format!("cannot open {}", self.path.display()))?;
        Ok(Locked { value: parse(&saved), file, path: self.path.clone(), saved })
    }
}

impl<T: Serialize> Locked<T> {
    /// Writes the value, if it changed.
    pub fn save(&mut self) -> Result<()> {
        let json = serde_json::to_vec(&self.value)?;
        if json != self.saved {
            self.overwrite(&json).with_context(|| format!("cannot write {}", self.path.display()))?;
            self.saved = json;
        }
        Ok(())
    }

    // In place, because a rename would leave the lock behind on the old file. The first byte comes
    // last, so that a write that is cut short reads as damaged and never as a mixture.
    fn overwrite(&mut self, json: &[u8]) -> io::Result<()> {
        let (first, rest) = json.split_at(1);
        self.file.rewind()?;
        self.file.write_all(&[b"\0", rest].concat())?;
        if json.len() < self.saved.len() {
            self.file.set_len(json.len() as u64)?;
        }
        self.file.rewind()?;
        self.file.write_all(first)
    }
}

/// Whatever else has taken the place of one of our files is damage, and goes.
fn open_own(options: &OpenOptions, path: &Path) -> io::Result<File> {
    text::open_with(options, path).or_else(|error| {
        if error.kind() != io::ErrorKind::InvalidInput {
            return Err(error);
        }
        _ = fs::remove_file(path);
        text::open_with(options, path)
    })
}

fn read_all(mut file: &File) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    file.read_to_end(&mut bytes)?;
    Ok(bytes)
}

fn parse<T: Default + DeserializeOwned>(json: &[u8]) -> T {
    std::str::from_utf8(json).ok().and_then(|json| serde_json::from_str(json).ok()).unwrap_or_default()
}

fn age(file: &Path) -> Option<Duration> {
    fs::metadata(file).ok()?.modified().ok()?.elapsed().ok()
}

fn prune(folder: &Path) -> io::Result<()> {
    for path in fs::read_dir(folder)?.flatten().map(|entry| entry.path()) {
        // A file that serves only as a lock is never written, so it can be old and in use.
        let unused = || text::open(&path).ok().filter(|file| file.try_lock().is_ok());
        if path.extension().is_none_or(|extension| extension != LASTING)
            && age(&path).is_some_and(|age| age > DAY * KEPT_DAYS)
            && let Some(_lock) = unused()
        {
            _ = fs::remove_file(&path);
        }
    }
    Ok(())
}
