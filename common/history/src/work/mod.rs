//! What is an agent's own work.

mod background;
mod drafts;
mod trees;

use std::cell::{OnceCell, RefCell};
use std::collections::{BTreeMap, BTreeSet};
use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::rc::Rc;

use hookset::{Call, TrackedFiles, fingerprint, formatted, text};

use crate::disk::Meta;
use crate::index::Index;
use crate::ledger::{Ledger, OpenCall, Session};
use crate::trail::{Key, Trail};
use crate::{By, Change, Header, Hold, Record, Source, State, Store, repository};
pub use drafts::Draft;

/// What a path held before the agent changed it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Before {
    /// Nothing was there.
    Absent,
    /// A file's contents or a link's target, and which of the two it was.
    Held(State, Vec<u8>),
}

/// What one session has done, for a guard to read. It takes no lock and changes nothing.
///
/// Paths are absolute, with no symlink among the folders above them. Every answer is checked against the
/// disk, so none waits for a look.
pub struct Work {
    store: Store,
    id: String,
    session: Session,
    /// The calls that have not ended.
    open: Vec<OpenCall>,
    /// The names in each background command.
    names: RefCell<BTreeMap<String, Rc<BTreeSet<String>>>>,
    trail: OnceCell<Trail>,
    /// This turn's part of the trail, in order.
    turn: OnceCell<Vec<(Key, u64)>>,
    records: RefCell<BTreeMap<u64, Option<Rc<Record>>>>,
    /// The files that each record deletes, by name.
    deleted: RefCell<BTreeMap<u64, BTreeSet<(OsString, PathBuf)>>>,
    tracked: TrackedFiles,
    index: OnceCell<Box<Index>>,
}

/// Later than every record.
const NOW: u64 = u64::MAX;

impl Work {
    /// The work of the session that makes `call`. `None` if hook-undo has not seen that session.
    pub fn of(call: &Call) -> Option<Self> {
        let store = Store::of(call.project());
        let mut ledger = Ledger::read(&store.folder)?;
        let mut session = ledger.sessions.remove(&call.session_id)?;
        // hook-undo runs beside us, and may not yet have noticed that this call answers a new prompt.
        if call.agent_id.is_none() && call.prompt_id.as_ref().is_some_and(|id| session.is_new_prompt(id)) {
            session.turn_after = NOW;
        }
        let open = ledger.calls;
        let (id, trail, turn) = (call.session_id.clone(), OnceCell::new(), OnceCell::new());
        let (names, records, deleted, tracked, index) = Default::default();
        Some(Self { store, id, session, open, names, trail, turn, records, deleted, tracked, index })
    }

    /// Whether the agent made `folder` in this turn. What is in it may be anybody's.
    pub fn made_folder(&self, folder: &Path) -> bool {
        let left = self.changing(folder, NOW).last().and_then(|last| last.change(folder)?.after);
        left.is_some_and(|state| state.is_folder()) && self.was_made(folder, left, NOW)
    }

    /// Whether this turn has changed `path` or anything below it.
    pub fn has_touched(&self, path: &Path) -> bool {
        !self.numbers(Key::path(path)).is_empty()
    }

    /// Something at `path` or below it that history could not bring back, other than a tool's own folder.
    pub fn without_copy(&self, path: &Path) -> Option<PathBuf> {
        match self.index().entry(path) {
            Some(entry) => self.index().missed(path, &entry),
            None => path.exists().then(|| path.into()),
        }
    }

    /// What `path` held before the agent's latest changes of it in this turn. It is as the agent left it, and
    /// nobody else changed it in between. `None` if that is not so, or if the agent has not changed it.
    ///
    /// If the answer is what git has, then taking the file back loses only the agent's work.
    pub fn before(&self, path: &Path) -> Option<Before> {
        let records = self.changing(path, NOW);
        let last = records.last()?;
        let is_as_left = match last.change(path)?.after {
            Some(state) => self.is_as_left(&state, path, last),
            None => matches!(Meta::of(path), Ok(None)),
        };
        self.start_of(path, &records).filter(|_| is_as_left)
    }

    /// Whether the agent made the branch or tag `name` (`refs/heads/fix`) in this turn, and it is as the agent left
    /// it. `repository` is the git folder that all worktrees share.
    pub fn made_ref(&self, repository: &Path, name: &str) -> bool {
        // An old ref that is packed gets a new file when it moves.
        let is_packed = || {
            let packed = text::read(&repository.join("packed-refs")).ok().flatten().unwrap_or_default();
            packed.lines().any(|line| line.split_once(' ').is_some_and(|(_, packed)| packed == name))
        };
        let file = name.split('/').fold(repository.to_owned(), |path, part| path.join(part));
        self.before(&file) == Some(Before::Absent) && !is_packed()
    }

    /// Whether a call of this turn made the commit or stash with this full `id`. What is in it may be anybody's.
    pub fn made_commit(&self, repository: &Path, id: &str) -> bool {
        self.stored(repository, id).is_some()
    }

    /// Whether a call of this session, in any turn, wrote or changed the file `path`.
    pub fn wrote(&self, path: &Path) -> bool {
        let key = Key::path(path);
        let mut numbers = self.trail().entries().filter(|entry| entry.0 == key);
        numbers.any(|(_, number)| {
            self.record(number).is_some_and(|record| {
                record.header.session == self.id && record.change(path).is_some_and(|it| it.after.is_some())
            })
        })
    }

    fn trail(&self) -> &Trail {
        self.trail.get_or_init(|| Trail::read(&self.store, &self.id))
    }

    fn numbers(&self, key: Key) -> &[(Key, u64)] {
        let turn = self.turn.get_or_init(|| {
            let mut turn: Vec<_> =
                self.trail().entries().filter(|it| it.1 > self.session.turn_after).collect();
            turn.sort_unstable();
            turn.dedup();
            turn
        });
        let from = &turn[turn.partition_point(|entry| entry.0 < key)..];
        &from[..from.partition_point(|entry| entry.0 == key)]
    }

    fn record(&self, number: u64) -> Option<Rc<Record>> {
        self.records
            .borrow_mut()
            .entry(number)
            .or_insert_with(|| self.store.record(number).map(Rc::new))
            .clone()
    }

    /// The session's records of this turn that change `path`, before the record `until`. Where somebody else
    /// changed it, one does not begin as the last ended.
    fn changing(&self, path: &Path, until: u64) -> Vec<Rc<Record>> {
        let numbers = self.numbers(Key::path(path)).iter().take_while(|entry| entry.1 < until);
        numbers.filter_map(|entry| self.record(entry.1)).filter(|it| it.change(path).is_some()).collect()
    }

    /// Whether this turn's calls did what `record` tells of `path`.
    fn is_ours(&self, record: &Record, path: &Path) -> bool {
        let header = &record.header;
        let is_sure = match header.by {
            By::Call => true,
            By::Background => self.claims(header, path),
            By::Outside | By::Unfinished | By::Undo => false,
        };
        is_sure && self.is_of_turn(header)
    }

    fn is_of_turn(&self, call: &Header) -> bool {
        let Session { turn, turn_after, .. } = self.session;
        !call.is_shared && call.session == self.id && call.turn == turn && turn_after != NOW
    }

    /// Whether what `change` left is new work, and not somebody's file or stash that it only brought there.
    fn is_written(&self, record: &Record, change: &Change) -> bool {
        let is_made = |it: &Change| self.was_made(&it.path, it.before, record.number);
        let is_from_own_stash = || {
            let mut stashes = record.header.lost_refs.iter().filter(|lost| lost.is_stash());
            stashes.all(|stash| self.made_commit(&stash.repository, &stash.target))
        };
        self.is_ours(record, &change.path)
            && match &change.source {
                Source::Here => change.before.is_some() || self.reworked(record, &change.path).is_none(),
                Source::Moved(from) => record.change(from).is_some_and(is_made),
                Source::Elsewhere => false,
            }
            && (repository::is_internal(&change.path) || is_from_own_stash())
    }

    /// The agent's unbroken run of changes at the end of `records`, latest first.
    fn run<'a>(
        &self,
        path: &Path,
        records: &'a [Rc<Record>],
    ) -> impl Iterator<Item = (&'a Record, &'a Change)> {
        let mut next = None;
        let changes = records.iter().rev().filter_map(move |record| Some((&**record, record.change(path)?)));
        changes.take_while(move |(record, change)| {
            next.replace(change.before).is_none_or(|next| self.leads_to(record, change, next))
                && self.is_written(record, change)
        })
    }

    fn start_of(&self, path: &Path, records: &[Rc<Record>]) -> Option<Before> {
        let run: Vec<_> = self.run(path, records).collect();
        match run.last()?.1.before {
            None => Some(Before::Absent),
            // In a file that was there before, the user's save is likelier than a background command's.
            Some(_) if run.iter().any(|(record, _)| record.header.by != By::Call) => None,
            Some(state) => Some(Before::Held(state, self.store.contents(&state)?)),
        }
    }

    /// Whether the agent had made `path`, and left it in `state`, by the time of the record `until`.
    fn was_made(&self, path: &Path, state: Option<State>, until: u64) -> bool {
        let records = self.changing(path, until);
        // What was there may have been moved out of the way by the same call.
        let makes = |(record, change): (&Record, &Change)| {
            let takes_old = |it: &Change| matches!(&it.source, Source::Moved(from) if from == path);
            change.before.is_none() || record.changes.iter().any(takes_old)
        };
        records.last().is_some_and(|last| last.change(path).is_some_and(|it| self.leads_to(last, it, state)))
            && self.run(path, &records).any(makes)
    }

    /// Whether `change` left its path in the state `next`.
    fn leads_to(&self, record: &Record, change: &Change, next: Option<State>) -> bool {
        change.after == next
            || change.after.zip(next).is_some_and(|(left, next)| {
                left.mode == next.mode && self.was_formatted(record, &left, || self.store.contents(&next))
            })
    }

    /// Whether `path` is as `record` left it, and history holds that.
    fn is_as_left(&self, state: &State, path: &Path, record: &Record) -> bool {
        state.hold != Hold::Missed
            && (is_still(state, path, record)
                || self.was_formatted(record, state, || text::read_bytes(path).ok()?))
    }

    /// Whether hook-format, which runs beside the look after a call, turned what that look saw into `later`.
    fn was_formatted(&self, record: &Record, left: &State, later: impl FnOnce() -> Option<Vec<u8>>) -> bool {
        const LARGEST: u64 = 4 << 20;
        let old = (left.size < LARGEST).then(|| self.store.contents(left)).flatten();
        old.and_then(|old| Some((fingerprint(&old), fingerprint(&later()?))))
            .is_some_and(|(old, new)| formatted::became_in(&record.header.project, &self.id, old, new))
    }

    /// Somebody's file of the same name that `record` also deletes, as a move with an edit or `gzip` does.
    fn reworked<'a>(&self, record: &'a Record, path: &Path) -> Option<&'a Change> {
        let mut known = self.deleted.borrow_mut();
        let deleted = known.entry(record.number).or_insert_with(|| {
            let is_deleted = |it: &&Change| it.after.is_none() && it.before.is_some_and(|it| !it.is_folder());
            let names =
                record.changes.iter().filter(is_deleted).filter(|it| !repository::is_internal(&it.path));
            names.filter_map(|it| Some((it.path.file_name()?.into(), it.path.clone()))).collect()
        });
        let alike = [path.file_name(), path.file_stem()].into_iter().flatten().flat_map(|name| {
            deleted.range((name.to_owned(), PathBuf::new())..).take_while(move |(other, _)| other == name)
        });
        let alike: Vec<&Change> = alike.filter_map(|(_, gone)| record.change(gone)).collect();
        drop(known);
        alike.into_iter().find(|gone| !self.was_made(&gone.path, gone.before, record.number))
    }

    fn index(&self) -> &Index {
        self.index.get_or_init(|| Box::new(Index::new(&self.store.folder)))
    }
}

/// Whether `path` is still in the `state` in which `record` saw it. Only a file that may have changed is read.
fn is_still(state: &State, path: &Path, record: &Record) -> bool {
    let is_untouched = |meta: Meta| {
        cfg!(unix)
            && (meta.kind, meta.size, meta.mode) == (state.kind, state.size, state.mode)
            && meta.unsettled_for(record.header.seen).is_none()
            && meta.changed < record.header.seen
    };
    Meta::of(path).ok().flatten().is_some_and(is_untouched) || state.is_at(path)
}
