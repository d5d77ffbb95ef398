//! Where a project's history lies, and the lock on it.

use std::collections::BTreeSet;
use std::fs::{self, File, TryLockError};
use std::path::{Path, PathBuf};
use std::sync::OnceLock;
use std::time::{Duration, Instant};
use std::{env, thread};

use hookset::{Context, Glob, Project, Result, bail, fingerprint, paths, text};

use crate::disk::{self, SECOND};
use crate::index::Index;
use crate::ledger::Ledger;
use crate::objects::{self, Objects};
use crate::{Record, State, name, private};

/// Whether `folder`, with symlinks resolved, is the home folder or lies above it. No look walks such a one.
pub fn is_too_wide(folder: &Path) -> bool {
    static HOME: OnceLock<Option<PathBuf>> = OnceLock::new();
    let home = HOME.get_or_init(|| env::home_dir().map(|home| Project::resolve(&home)));
    folder.parent().is_none() || home.as_ref().is_some_and(|home| home.starts_with(folder))
}

pub(crate) fn seconds() -> i64 {
    disk::now() / SECOND
}

/// The bounds of the store, and what it leaves out.
#[derive(Clone, Debug)]
pub struct Settings {
    /// For how long steps are kept.
    pub days: u64,
    /// The size of all projects' history together.
    pub max_bytes: u64,
    /// How much of the disk stays free.
    pub keep_free: u64,
    /// For how long a look may hold a call. The first of a session has five times as long.
    pub patience: Duration,
    /// Globs of absolute paths that are never stored.
    pub skip: Vec<Glob>,
    /// Paths that begin with one of these are not stored either.
    pub skip_prefixes: Vec<PathBuf>,
}

impl Settings {
    /// Any larger file is held by a hard link.
    pub fn largest_copy(&self) -> u64 {
        self.max_bytes / 4
    }

    /// Whether the store's disk has more free space than must stay free.
    pub fn has_room(&self) -> bool {
        let folder = paths::history_folder();
        folder
            .ancestors()
            .find_map(|part| fs2::available_space(part).ok())
            .is_none_or(|free| free > self.keep_free)
    }

    /// Whether `path` is never stored.
    pub fn skips(&self, path: &Path) -> bool {
        let begins = |prefix: &PathBuf| name::bytes(path).starts_with(name::bytes(prefix));
        self.skip_prefixes.iter().any(begins)
            || self.skip.iter().any(|glob| glob.picks(&text::portable(path)))
    }
}

/// One project's history, for reading. It need not exist.
#[derive(Clone, Debug)]
pub struct Store {
    pub(crate) folder: PathBuf,
    pub(crate) root: PathBuf,
    pub(crate) objects: Objects,
}

/// A store that no other process changes until this is dropped.
pub struct History {
    pub(crate) store: Store,
    pub(crate) settings: Settings,
    pub(crate) ledger: Ledger,
    pub(crate) index: Index,
    _lock: File,
}

impl Store {
    fn at(root: &Path) -> Self {
        Self::within(
            paths::history_folder().join("v1").join(format!("{:016x}", fingerprint(name::bytes(root)))),
            root.into(),
        )
    }

    pub(crate) fn within(folder: PathBuf, root: PathBuf) -> Self {
        Self { objects: Objects(folder.join("objects")), folder, root }
    }

    /// The top of the work tree that holds the project, or else its root.
    pub fn top_of(project: &Project) -> &Path {
        let top = project.checkout().map(|checkout| &*checkout.top);
        top.filter(|top| !is_too_wide(top)).unwrap_or(project.root())
    }

    /// The history of `project`.
    pub fn of(project: &Project) -> Self {
        let top = Self::top_of(project);
        let is_linked = project.checkout().is_some_and(|checkout| checkout.is_linked());
        let main = is_linked.then(|| Project::at(top).main_root()).flatten();
        let own = Self::at(main.as_deref().unwrap_or(top));
        // Without git there is no telling where a project ends, and a call may just have deleted `.git`.
        let outer = || Self::around(top).filter(|store| !is_too_wide(&store.root));
        if project.checkout().is_some() { own } else { outer().unwrap_or(own) }
    }

    /// The nearest history that exists, of `folder` or one above it.
    pub fn around(folder: &Path) -> Option<Self> {
        folder.ancestors().map(Self::at).find(Self::exists)
    }

    /// Every project's history, the one that was used longest ago first.
    pub fn all() -> Vec<Self> {
        Self::with_ledgers().into_iter().map(|(store, _)| store).collect()
    }

    pub(crate) fn with_ledgers() -> Vec<(Self, Ledger)> {
        let read = |folder: PathBuf| {
            let ledger = Ledger::read(&folder).unwrap_or_default();
            (Self::within(folder, ledger.root.clone()), ledger)
        };
        let folders = fs::read_dir(paths::history_folder().join("v1")).into_iter().flatten().flatten();
        let mut all: Vec<_> = folders.map(|entry| read(entry.path())).collect();
        all.sort_by_key(|(_, ledger)| ledger.used);
        all
    }

    /// Whether anything has been looked at.
    pub fn exists(&self) -> bool {
        self.folder.is_dir()
    }

    /// Whether anything has been seen to change.
    pub fn has_records(&self) -> bool {
        fs::read_dir(self.folder.join("records")).is_ok_and(|mut files| files.next().is_some())
    }

    /// The project that it is for.
    pub fn root(&self) -> &Path {
        &self.root
    }

    /// Where it lies.
    pub fn folder(&self) -> &Path {
        &self.folder
    }

    /// Whether a call, of this session or of any, has not ended.
    pub fn has_open_calls(&self, session: Option<&str>) -> bool {
        let calls = Ledger::read(&self.folder).unwrap_or_default().calls;
        calls.iter().any(|call| session.is_none_or(|session| call.header.session == session))
    }

    pub(crate) fn record_path(&self, number: u64) -> PathBuf {
        self.folder.join("records").join(number.to_string())
    }

    pub(crate) fn record(&self, number: u64) -> Option<Record> {
        Record::decode(number, &private::read(&self.record_path(number))?)
    }

    pub(crate) fn record_numbers(&self) -> Vec<u64> {
        let files = fs::read_dir(self.folder.join("records")).into_iter().flatten().flatten();
        let mut numbers: Vec<u64> = files
            .filter_map(|file| file.file_name().to_str()?.trim_end_matches(".new").parse().ok())
            .collect();
        numbers.sort_unstable();
        numbers.dedup();
        numbers
    }

    /// All records that are sound, oldest first.
    pub fn records(&self) -> Vec<Record> {
        self.record_numbers().into_iter().filter_map(|number| self.record(number)).collect()
    }

    /// Everyone's records since the last prompt of the session's user, oldest first.
    pub fn records_of_turn(&self, session: &str) -> impl Iterator<Item = Record> {
        let ledger = Ledger::read(&self.folder).unwrap_or_default();
        let after = ledger.sessions.get(session).map_or(ledger.record, |session| session.turn_after);
        (after + 1..=ledger.record).filter_map(|number| self.record(number))
    }

    /// Those ids `among` the given that a `chosen` path had at the last look.
    pub fn present_ids(&self, chosen: impl Fn(&Path) -> bool, among: &BTreeSet<u128>) -> BTreeSet<u128> {
        let mut ids = BTreeSet::new();
        for (folder, listing) in Index::new(&self.folder).all() {
            for (last, state) in listing.entries().filter_map(|(last, entry)| Some((last, entry.state?))) {
                if among.contains(&state.id) && chosen(&folder.join(name::of(last))) {
                    ids.insert(state.id);
                }
            }
        }
        ids
    }

    /// The contents of a file or the target of a link, if they were copied and are sound.
    pub fn contents(&self, state: &State) -> Option<Vec<u8>> {
        self.objects.read(state)
    }

    /// Whether `state` can be brought back. It reads the copy.
    pub fn holds(&self, state: &State) -> bool {
        self.objects.holds(state)
    }

    /// The file that holds the contents, unchecked. It must not be changed.
    pub fn copy_of(&self, state: &State) -> PathBuf {
        self.objects.path(state)
    }

    /// Waits for the lock, and makes the store if there is none.
    pub fn lock(&self, settings: &Settings) -> Result<History> {
        self.lock_within(settings, Duration::from_secs(20))
    }

    pub(crate) fn lock_within(&self, settings: &Settings, patience: Duration) -> Result<History> {
        let path = self.folder.join("lock");
        let open = || text::open_with(private::options().create(true), &path);
        let lock = open().or_else(|_| {
            private::make_folder(&self.folder)?;
            if !path.is_file() {
                private::clear(&path);
            }
            open()
        });
        let lock = lock.with_context(|| format!("cannot open {}", path.display()))?;
        let start = Instant::now();
        loop {
            match lock.try_lock() {
                Ok(()) => break,
                Err(TryLockError::Error(error)) => bail!("cannot lock {}: {error}", path.display()),
                Err(_) if start.elapsed() >= patience => bail!("another hook-undo is still at work"),
                Err(_) => thread::sleep(
                    (start.elapsed() / 8).clamp(Duration::from_micros(200), Duration::from_millis(20)),
                ),
            }
        }
        let read = Ledger::read(&self.folder);
        let is_lost = read.is_none();
        let mut settings = settings.clone();
        settings.skip_prefixes.push(Project::resolve(&paths::history_folder()));
        let ledger = Ledger { root: self.root.clone(), ..read.unwrap_or_default() };
        let index = Index::new(&self.folder);
        let mut history = History { store: self.clone(), settings, ledger, index, _lock: lock };
        history.mend(is_lost);
        Ok(history)
    }
}

impl History {
    /// The store, for reading.
    pub fn store(&self) -> &Store {
        &self.store
    }

    /// Makes up for a kill or for damage.
    fn mend(&mut self, is_ledger_lost: bool) {
        let store = &self.store;
        let unknown = match is_ledger_lost {
            true => store.record_numbers(),
            false => {
                (self.ledger.record + 1..).take_while(|number| store.record_path(*number).exists()).collect()
            }
        };
        for number in unknown {
            let header = store.record(number).map(|record| record.header).unwrap_or_default();
            self.ledger.record = number;
            self.ledger.step = self.ledger.step.max(header.step.unwrap_or(0));
            self.ledger.turn = self.ledger.turn.max(header.turn);
        }
        let has_copies = store.objects.0.is_dir();
        if is_ledger_lost && !has_copies {
            self.ledger.pruned = seconds();
            self.count_others();
        }
        if is_ledger_lost || !has_copies {
            self.distrust_copies();
            _ = private::make_folder(&self.store.objects.0);
        }
    }

    pub(crate) fn write_record(&mut self, record: &Record) -> Result<()> {
        let (path, bytes) = (self.store.record_path(record.number), record.encode());
        self.ledger.size += objects::weight(bytes.len() as u64);
        private::write(&path, &bytes).with_context(|| format!("cannot write {}", path.display()))
    }

    /// Writes what has been seen. Until then the next look would see it again.
    pub fn save(&mut self) -> Result<()> {
        self.save_as_of(seconds())
    }

    pub(crate) fn save_as_of(&mut self, used: i64) -> Result<()> {
        let folder = &self.store.folder;
        self.ledger.used = used;
        let ledger = serde_json::to_vec(&self.ledger)?;
        let written = self.index.save().and_then(|()| private::write(&folder.join("ledger"), &ledger));
        written.with_context(|| format!("cannot write in {}", folder.display()))
    }

    /// Whether `news` has not been told yet. From now on it has.
    pub fn is_news(&mut self, news: &str) -> bool {
        const REMEMBERED: usize = 64;
        let (told, hash) = (&mut self.ledger.told, fingerprint(news.as_bytes()));
        let is_news = !told.contains(&hash);
        if is_news {
            told.drain(..told.len().saturating_sub(REMEMBERED - 1));
            told.push(hash);
        }
        is_news
    }

    /// What the session's agent is still to be told, for events on which it cannot be.
    pub fn untold(&mut self, session: &str) -> &mut String {
        &mut self.session(session).untold
    }
}
