//! What a build, a package manager or a test run makes again.

use std::ffi::OsStr;
use std::path::Path;

use hookset::paths::{self, is_output_file, is_output_folder};

use crate::tracked::Tracked;

/// Whether a file or folder of this name is output. A glob counts if it is one of ours.
pub(crate) fn is_output_name(name: &str) -> bool {
    is_output_folder(name) || is_output_file(name)
}

/// Whether some folder of a path on another machine is named like output.
pub(crate) fn names_output(path: &Path) -> bool {
    let is_output = |name: &str| name != "tmp" && is_output_folder(name);
    path.iter().filter_map(OsStr::to_str).any(is_output) && !path.iter().any(|part| part == "..")
}

pub(crate) fn output_around<'a>(path: &'a Path, root: &Path, git: &Tracked) -> Option<&'a Path> {
    paths::output_around(path, root, |folder| git.ignores(folder))
}
