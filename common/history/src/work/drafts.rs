//! What a file was made from, for judging what git holds of it in commits, stashes and the index.

use std::path::{Path, PathBuf};

use hookset::text::{self, among};

use super::{NOW, Work};
use crate::trail::Key;
use crate::{By, Change, Hold, Record, Source, State};

/// What a file held at one time.
#[derive(Clone, Debug)]
pub struct Draft {
    /// Where it lay then.
    pub path: PathBuf,
    /// A file with the contents, which must not be changed. `None` if nothing was there.
    pub contents: Option<PathBuf>,
    /// The record of the call that went on from it.
    pub until: u64,
}

impl Work {
    /// The path and state that a change went on from, unless the file came from out of sight.
    fn source<'a>(&self, record: &'a Record, change: &'a Change) -> Option<(&'a Path, Option<State>)> {
        let from = match &change.source {
            Source::Here if change.before.is_some() => change,
            Source::Here => self.reworked(record, &change.path).unwrap_or(change),
            Source::Moved(from) => record.change(from)?,
            Source::Elsewhere => return None,
        };
        Some((&from.path, from.before))
    }

    /// What `path` held when the call of the record `moment` began, or with none holds now. Then, latest first,
    /// all that the agent made that from in this turn. Contents that come back are what they were the first time.
    pub fn drafts(&self, path: &Path, moment: Option<u64>) -> Vec<Draft> {
        let mut until = moment.unwrap_or(NOW);
        let records = self.changing(path, NOW);
        let next = records.iter().find(|record| record.number >= until);
        let (mut path, mut state) = match next.and_then(|next| Some((next, next.change(path)?))) {
            Some((next, change)) if next.number > until => (path.to_owned(), change.before),
            Some((next, change)) => match self.source(next, change) {
                Some((from, state)) => (from.to_owned(), state),
                None => return Vec::new(),
            },
            None => {
                let exists = path.symlink_metadata().is_ok();
                let left = records.last().and_then(|last| Some((last, last.change(path)?.after?)));
                match left.filter(|(last, state)| !exists || self.is_as_left(state, path, last)) {
                    Some((_, state)) => (path.to_owned(), Some(state)),
                    None => {
                        return vec![Draft {
                            path: path.into(),
                            contents: exists.then(|| path.into()),
                            until,
                        }];
                    }
                }
            }
        };
        let mut drafts = Vec::new();
        loop {
            drafts.push(Draft {
                path: path.clone(),
                contents: state.map(|it| self.store.copy_of(&it)),
                until,
            });
            let Some(held) = state.filter(|it| !it.is_folder() && it.hold != Hold::Missed) else {
                return drafts;
            };
            let records = self.changing(&path, until);
            let mut changes = records.iter().filter_map(|record| Some((record, record.change(&path)?)));
            let first = changes
                .find(|(record, change)| change.before == state || self.leads_to(record, change, state));
            let made = first.filter(|(record, change)| {
                change.before != state
                    && self.is_ours(record, &path)
                    && (change.before.is_none() || record.header.by == By::Call)
                    && (change.source != Source::Here || !self.is_last_copy(&path, &held))
            });
            let Some((record, (from, before))) =
                made.and_then(|(record, it)| Some((record, self.source(record, it)?)))
            else {
                return drafts;
            };
            (until, state, path) = (record.number, before, from.to_owned());
        }
    }

    /// The record of the call of this turn that gave git the object with this full `id`, which it did not have.
    /// `repository` is the git folder that all worktrees share.
    pub fn stored(&self, repository: &Path, id: &str) -> Option<u64> {
        let (folder, file) = id.split_at_checked(2).filter(|(_, file)| !file.is_empty())?;
        let object = repository.join("objects").join(folder).join(file);
        let first = self.changing(&object, NOW).into_iter().next()?;
        (self.is_ours(&first, &object) && first.change(&object)?.before.is_none()).then_some(first.number)
    }

    /// The work trees whose index the call of `record` wrote.
    pub fn work_trees(&self, repository: &Path, record: u64) -> Vec<PathBuf> {
        let Some(record) = self.record(record) else { return Vec::new() };
        let top = |index: &Change| {
            let folder = index.path.parent()?;
            if folder == repository {
                return repository.parent().filter(|_| repository.ends_with(".git")).map(Path::to_owned);
            }
            // The worktree may have been removed since.
            let link = folder.join("gitdir");
            let copy = || {
                let last = self.changing(&link, NOW).pop()?;
                let change = last.change(&link)?;
                Some(text::decode(&self.store.contents(&change.before.or(change.after)?)?).into_owned())
            };
            let dot_git = text::read(&link).ok().flatten().or_else(copy)?;
            Some(hookset::Project::resolve(folder.join(dot_git.trim()).parent()?))
        };
        let linked =
            record.below(&repository.join("worktrees")).iter().filter(|it| it.path.ends_with("index"));
        record.change(&repository.join("index")).into_iter().chain(linked).filter_map(top).collect()
    }

    /// The commits and stashes that may have lost their names in this turn, each with the record in which it did.
    pub fn left_commits(&self, git_dir: &Path, repository: &Path) -> Vec<(String, u64)> {
        let log = git_dir.join("logs").join("HEAD");
        let mut text = None;
        let mut left = Vec::new();
        let about = [repository.join("refs"), repository.join("packed-refs"), log.clone()];
        let mut numbers: Vec<_> =
            about.iter().flat_map(|path| self.numbers(Key::path(path))).map(|it| it.1).collect();
        numbers.sort_unstable();
        numbers.dedup();
        for record in numbers.into_iter().filter_map(|number| self.record(number)) {
            let lost = record.header.lost_refs.iter().filter(|lost| lost.repository == repository);
            left.extend(lost.map(|lost| (lost.target.clone(), record.number)));
            let Some(change) = record.change(&log) else { continue };
            let moves = moves_in(text.get_or_insert_with(|| read_log(&log)), change);
            let leaving = moves.filter(|(_, action)| !among(action, "commit checkout"));
            left.extend(leaving.map(|(old, _)| (old.into(), record.number)));
        }
        left
    }

    /// Whether a call that changed something in `path` also put another commit's files in the work tree.
    pub(super) fn was_checked_out(&self, git_dir: &Path, path: &Path) -> bool {
        let (log, mut text) = (git_dir.join("logs").join("HEAD"), None);
        let mut records = self.numbers(Key::path(path)).iter().filter_map(|entry| self.record(entry.1));
        records.any(|record| {
            record.change(&log).is_some_and(|change| {
                let mut moves = moves_in(text.get_or_insert_with(|| read_log(&log)), change);
                moves.any(|(_, action)| !among(action, "commit amend"))
            })
        })
    }
}

fn read_log(log: &Path) -> Vec<u8> {
    text::read_bytes(log).ok().flatten().unwrap_or_default()
}

/// The commits that HEAD moves away from in the lines that `change` added to its `log`, each with git's name for the move.
fn moves_in<'a>(log: &'a [u8], change: &Change) -> impl Iterator<Item = (&'a str, &'a str)> + use<'a> {
    let [from, to] = [change.before, change.after].map(|state| state.map_or(0, |it| it.size as usize));
    log.get(from..to).unwrap_or_default().split(|byte| *byte == b'\n').filter_map(|line| {
        let mut parts =
            line.split(|byte| *byte == b'\t').filter_map(|it| Some(it.utf8_chunks().next()?.valid()));
        let (mut ids, message) = (parts.next()?.split(' '), parts.next().unwrap_or_default());
        let (old, new) = (ids.next()?, ids.next()?);
        let action =
            if message.starts_with("commit (amend)") { "amend" } else { message.split([' ', ':']).next()? };
        (old != new && old.bytes().any(|digit| digit != b'0')).then_some((old, action))
    })
}
