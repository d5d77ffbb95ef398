//! What a look leaves out: build output that git does not track, and what the user asks for.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::sync::{Mutex, PoisonError};

use hookset::git::Git;
use hookset::{Checkout, paths};

use crate::{name, repository};

#[derive(Default)]
pub(crate) struct Output {
    /// For each work tree, the paths that git tracks. `None` if it does not answer.
    tracked: Mutex<BTreeMap<PathBuf, Option<BTreeSet<Vec<u8>>>>>,
}

impl Output {
    /// Whether `path` is output by its own name or marker. What has only just appeared in a tool's name is
    /// not worth asking git about.
    pub(crate) fn is(&self, path: &Path, is_folder: bool, is_new: bool) -> bool {
        let Some(name) = path.file_name().and_then(|name| name.to_str()) else { return false };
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
        let Some(checkout) = path.parent().and_then(Checkout::around) else { return is_named };
        self.tracks(&checkout, path)
            .map_or(is_tools, |tracked| !tracked && (is_named || checkout.ignores(path)))
    }

    /// Whether a folder between `root` and `path` is output.
    pub(crate) fn is_around(&self, path: &Path, root: &Path) -> bool {
        let mut above = path.ancestors().skip(1).take_while(|part| *part != root && part.starts_with(root));
        above.any(|folder| self.is(folder, true, false))
    }

    fn tracks(&self, checkout: &Checkout, path: &Path) -> Option<bool> {
        let mut lists = self.tracked.lock().unwrap_or_else(PoisonError::into_inner);
        let list = || {
            let listed = Git::at(&checkout.top).answer(["ls-files", "-z"], b"").ok()?;
            Some(listed.split(|byte| *byte == 0).map(|file| [file, b"/"].concat()).collect())
        };
        let files = lists.entry(checkout.top.clone()).or_insert_with(list).as_ref()?;
        let parts = path.strip_prefix(&checkout.top).ok()?.iter();
        let prefix: Vec<u8> = parts.flat_map(|part| [name::bytes(part.as_ref()), b"/"].concat()).collect();
        Some(files.range(prefix.clone()..).next().is_some_and(|file| file.starts_with(&prefix)))
    }
}
