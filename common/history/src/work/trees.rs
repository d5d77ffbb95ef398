//! Whether a folder holds anything but the agent's own work.

use std::fs;
use std::path::Path;

use hookset::{Checkout, paths};

use super::{NOW, Work};
use crate::disk::{self, Meta};
use crate::trail::Key;
use crate::{Change, Kind, Source, State, output, repository};

impl Work {
    /// Whether `path` and all below it was made in this turn, is as the agent left it, and has a copy in history.
    /// Build output in such a folder counts with it.
    pub fn is_own(&self, path: &Path) -> bool {
        match self.has_touched(path) {
            true => self.holds_only_own(path) && !self.came_from_git(path),
            false => {
                path.ancestors().any(|part| self.made_folder(part)) && self.is_by_product(path)
                    || self.is_unseen_work(path)
            }
        }
    }

    fn holds_only_own(&self, path: &Path) -> bool {
        let Ok(Some(meta)) = Meta::of(path) else { return false };
        if meta.kind != Kind::Folder {
            return self.is_own_file(path);
        }
        let is_own = |path: &Path| {
            is_housekeeping(path)
                || if self.has_touched(path) {
                    self.holds_only_own(path)
                } else {
                    self.is_by_product(path) || self.is_unseen_work(path)
                }
        };
        let Ok(mut entries) = fs::read_dir(path).map(Iterator::peekable) else { return false };
        // Somebody's empty folder is not the agent's, but is no reason to keep the agent's files in it.
        (entries.peek().is_some() || self.made_folder(path))
            && entries.all(|entry| entry.is_ok_and(|entry| is_own(&entry.path())))
    }

    fn is_own_file(&self, path: &Path) -> bool {
        let records = self.changing(path, NOW);
        let left = records.last().and_then(|last| Some((last, last.change(path)?.after?)));
        let is_made = left.is_some_and(|(last, state)| {
            (self.is_as_left(&state, path, last) || self.still_writes(last, path))
                && self.was_made(path, Some(state), NOW)
                && !records
                    .iter()
                    .filter_map(|it| it.change(path)?.after)
                    .any(|it| self.is_last_copy(path, &it))
        });
        // Of a log or other output, history sees only the changes that a call names.
        let is_written_here = |change: &Change| change.source == Source::Here;
        is_made
            || records.iter().filter_map(|it| it.change(path)).all(is_written_here)
                && self.is_by_product(path)
    }

    /// Whether a switch, a pull or a merge has brought tracked files to `path`. Somebody else wrote those.
    fn came_from_git(&self, path: &Path) -> bool {
        let checkout =
            self.has_touched(&self.store.root.join(".git")).then(|| Checkout::around(path.parent()?));
        checkout.flatten().is_some_and(|checkout| {
            self.was_checked_out(&checkout.git_dir, path)
                && checkout.tracks_below(path, &self.tracked) != Some(false)
        })
    }

    /// Whether `path` is an empty folder or part of build output that this turn has made.
    fn is_by_product(&self, path: &Path) -> bool {
        let is_inner =
            |part: &&Path| *part == path || part.ancestors().skip(1).any(|up| self.made_folder(up));
        // A socket or a pipe holds nothing.
        path.ancestors().take_while(is_inner).any(|part| self.is_new_output(part))
            || matches!(Meta::of(path), Ok(None))
            || !path.is_symlink() && fs::read_dir(path).is_ok_and(|mut entries| entries.next().is_none())
    }

    fn is_new_output(&self, path: &Path) -> bool {
        let Ok(meta) = path.symlink_metadata() else { return false };
        let born = meta.created().or_else(|_| meta.modified());
        // A copy can bear an older date than its birth.
        let is_new = born.is_ok_and(|born| {
            let written = meta.modified().ok().filter(|_| !meta.is_dir()).map_or(born, |it| it.max(born));
            [born, written].into_iter().all(|time| self.was_busy(disk::nanoseconds(time)))
        });
        let is_passed_by = || match self.index().entry(path) {
            Some(entry) => entry.is_output,
            None => output::is_passed_by(path, meta.is_dir()),
        };
        meta.is_dir() && path.file_name().is_some_and(|name| paths::is_tool_folder(&name.to_string_lossy()))
            || is_new && is_passed_by()
    }

    /// Whether `path` holds the contents of somebody's file that the agent has deleted: a move in two steps.
    pub(super) fn is_last_copy(&self, path: &Path, state: &State) -> bool {
        let mut records = self.numbers(Key::gone(state.id)).iter().filter_map(|entry| self.record(entry.1));
        records.any(|record| {
            let lives_on = |gone: &Change| {
                let is_from = |it: &&Change| matches!(&it.source, Source::Moved(from) if *from == gone.path);
                gone.path != path && gone.path.exists()
                    || record
                        .changes
                        .iter()
                        .find(is_from)
                        .is_some_and(|it| it.path != path && it.path.exists())
            };
            record.changes.iter().any(|gone| {
                gone.after.is_none()
                    && gone.before.is_some_and(|before| before.id == state.id)
                    && !lives_on(gone)
                    && !self.was_made(&gone.path, gone.before, record.number)
            })
        })
    }
}

/// Git rewrites its index, logs and packs even when it is only asked. Its refs tell whose a repository is.
fn is_housekeeping(path: &Path) -> bool {
    let holds_work = |(repository, inside): (&Path, &Path)| {
        inside == Path::new("refs") || inside == Path::new("info") || repository::names_work(repository, path)
    };
    repository::is_internal(path) && !repository::around(path).is_some_and(holds_work)
}
