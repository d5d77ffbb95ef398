//! What a look leaves out: build output that git does not track.
//!
//! A name is only a guess, and a wrong guess loses somebody's work. So what costs little to keep is kept, unless
//! more than its name speaks against it.

use std::path::{Path, PathBuf};

use hookset::text::among;
use hookset::{Checkout, TrackedFiles, paths};

use crate::repository;

/// Where people put what they keep out of git, so that to be ignored says nothing about it.
const SCRATCH_FOLDERS: &str = "tmp temp .tmp .temp out";

/// A backup is made to be the last copy.
const BACKUP_ENDS: [&str; 3] = [".bak", ".orig", "~"];

/// The most that is kept of something with the name of output.
const SMALL_COUNT: usize = 500;
const SMALL_SIZE: u64 = 32 << 20;

/// How many entries of a named folder are searched for output.
const MOST_SEARCHED: usize = 2_000;

fn has_name(path: &Path, test: fn(&str) -> bool) -> bool {
    path.file_name().and_then(|name| name.to_str()).is_some_and(test)
}

/// `path` and all below it but tools' folders, if that is little.
fn if_small(path: &Path, skips: &dyn Fn(&Path) -> bool) -> Option<Vec<PathBuf>> {
    let (mut all, mut waiting, mut size) = (Vec::new(), vec![path.to_owned()], 0);
    while let Some(path) = waiting.pop() {
        let Some(meta) = path.symlink_metadata().ok().filter(|_| !skips(&path)) else { continue };
        if !meta.is_dir() {
            size += meta.len();
        } else if has_name(&path, paths::is_tool_folder) {
            continue;
        } else {
            let entries = path.read_dir().into_iter().flatten().flatten();
            waiting.extend(entries.take(SMALL_COUNT + 1).map(|entry| entry.path()));
        }
        all.push(path);
        if all.len() + waiting.len() > SMALL_COUNT || size > SMALL_SIZE {
            return None;
        }
    }
    Some(all)
}

/// The small output in a folder that a call names, which the call is taken to name too.
pub(crate) fn small_in(folder: &Path, root: &Path, skips: &dyn Fn(&Path) -> bool) -> Vec<PathBuf> {
    if !folder.symlink_metadata().is_ok_and(|meta| meta.is_dir()) || crate::is_too_wide(folder) {
        return Vec::new();
    }
    let may_be_output =
        |name: &str| paths::is_output_folder(name) || paths::is_output_folder_if_ignored(name);
    let above = || folder.ancestors().take_while(|part| *part != root && part.starts_with(root));
    if above().any(|part| has_name(part, paths::is_tool_folder) || part.ends_with(".git") || skips(part)) {
        return Vec::new();
    }
    if above().any(|part| has_name(part, may_be_output)) {
        return if_small(folder, skips).unwrap_or_default();
    }
    let (mut found, mut folders, mut left) = (Vec::new(), vec![folder.to_owned()], MOST_SEARCHED);
    while let Some(folder) = folders.pop().filter(|_| left > 0 && found.len() < SMALL_COUNT) {
        if skips(&folder) || folder.ends_with(".git") {
            continue;
        }
        for entry in folder.read_dir().into_iter().flatten().flatten().take(left) {
            left -= 1;
            let (path, is_folder) = (entry.path(), entry.file_type().is_ok_and(|kind| kind.is_dir()));
            if has_name(&path, if is_folder { may_be_output } else { paths::is_output_file }) {
                found.extend(if_small(&path, skips).into_iter().flatten());
            } else if is_folder {
                folders.push(path);
            }
        }
    }
    found
}

/// Whether a look passes `path` by.
pub(crate) fn is_passed_by(path: &Path, is_folder: bool) -> bool {
    Output::default().is(path, is_folder, true)
}

#[derive(Default)]
pub(crate) struct Output {
    tracked: TrackedFiles,
}

impl Output {
    /// Whether `path` is output by its own name or marker. What has only just appeared in a tool's name is
    /// not worth asking git about.
    pub(crate) fn is(&self, path: &Path, is_folder: bool, is_new: bool) -> bool {
        let Some(name) = path.file_name().and_then(|name| name.to_str()) else { return false };
        if !is_folder && BACKUP_ENDS.iter().any(|end| name.ends_with(end)) {
            return false;
        }
        let is_tools = if is_folder { paths::is_tool_folder(name) } else { paths::is_output_file(name) };
        let is_marked = || paths::OUTPUT_MARKERS.iter().any(|marker| path.join(marker).is_file());
        let is_named = is_tools || is_folder && (paths::is_output_folder(name) || is_marked());
        let may_be = is_named || is_folder && paths::is_output_folder_if_ignored(name);
        if !may_be || repository::around(path).is_some() {
            return false;
        }
        if is_tools && is_new {
            return true;
        }
        // A repository is somebody's work, whatever it is called.
        if is_folder && !is_tools && path.join(".git").exists() {
            return false;
        }
        let checkout = path.parent().and_then(Checkout::around);
        let is_ignored = || checkout.as_ref().is_some_and(|checkout| checkout.ignores(path));
        if is_named
            && !is_tools
            && !is_marked()
            && if_small(path, &|_| false).is_some()
            && (among(name, SCRATCH_FOLDERS) || !is_ignored())
        {
            return false;
        }
        let Some(checkout) = checkout else { return is_named };
        checkout
            .tracks_below(path, &self.tracked)
            .map_or(is_tools, |tracked| !tracked && (is_named || checkout.ignores(path)))
    }

    /// Whether a folder between `root` and `path` is output.
    pub(crate) fn is_around(&self, path: &Path, root: &Path) -> bool {
        let mut above = path.ancestors().skip(1).take_while(|part| *part != root && part.starts_with(root));
        above.any(|folder| self.is(folder, true, false))
    }
}
