//! Which files git tracks, and which it ignores.

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use hookset::effects::glob_matches;
use hookset::{Checkout, TrackedFiles};

/// Git's answers, kept so that it is asked once however many paths a command deletes. Where it does
/// not answer, everything counts as tracked.
#[derive(Default)]
pub(crate) struct Tracked {
    files: TrackedFiles,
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
        Checkout::around(around)
            .is_some_and(|git| git.tracks_any_below(path, &self.files, counts) != Some(false))
    }
}
