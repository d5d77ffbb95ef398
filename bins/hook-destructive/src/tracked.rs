//! Which files git tracks, and which it ignores.

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use hookset::Checkout;
use hookset::effects::glob_matches;
use hookset::git::Git;

/// Git's answers, kept so that it is asked once however many paths a command deletes. Where it does
/// not answer, everything counts as tracked.
#[derive(Default)]
pub(crate) struct Tracked {
    /// The sorted files of each work tree.
    files: RefCell<BTreeMap<PathBuf, Option<Vec<String>>>>,
    ignored: RefCell<BTreeMap<PathBuf, bool>>,
}

impl Tracked {
    /// Whether `path`, which lies in the build output `output`, is or holds a tracked file. A
    /// repository inside the output, such as a fetched dependency, does not count.
    pub(crate) fn has(&self, output: &Path, path: &Path) -> bool {
        self.any_in(output.parent().unwrap_or(output), path, |_| true)
    }

    /// Whether a tracked file in `folder`, or a folder on the way to it, matches one of `globs`.
    pub(crate) fn has_named(&self, folder: &Path, globs: &[&str]) -> bool {
        let named = |name: &str| globs.iter().any(|glob| glob_matches(glob, name));
        self.any_in(folder, folder, |file| file.split('/').any(named))
    }

    pub(crate) fn ignores(&self, path: &Path) -> bool {
        let ask = || path.parent().and_then(Checkout::around).is_some_and(|checkout| checkout.ignores(path));
        *self.ignored.borrow_mut().entry(path.to_owned()).or_insert_with(ask)
    }

    fn any_in(&self, around: &Path, path: &Path, counts: impl Fn(&str) -> bool) -> bool {
        let Some(Checkout { top, .. }) = Checkout::around(around) else { return false };
        let mut lists = self.files.borrow_mut();
        let Some(files) = lists.entry(top.clone()).or_insert_with(|| list(&top)) else { return true };
        let parts = path.strip_prefix(&top).unwrap_or(path).iter();
        let prefix: String = parts.map(|part| format!("{}/", part.display())).collect();
        let from = &files[files.partition_point(|file| *file < prefix)..];
        from.iter().map_while(|file| file.strip_prefix(&prefix)).any(counts)
    }
}

/// Each with a final `/`, so that a file is found as a folder's contents are.
fn list(top: &Path) -> Option<Vec<String>> {
    let listed = Git::at(top).text(["ls-files", "-z"]).ok()?;
    let mut files: Vec<_> = listed.split_terminator('\0').map(|file| format!("{file}/")).collect();
    files.sort_unstable();
    Some(files)
}
