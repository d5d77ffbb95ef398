//! Keeping clear of programs that a clone can supply.

use std::env;
use std::ffi::{OsStr, OsString};
use std::path::Path;

use hookset::Project;

/// Whether `path`, or the link by which it is reached, lies in the project or the repository around it.
pub(super) fn is_supplied(project: &Project, path: &Path) -> bool {
    let home = env::home_dir().map(|home| Project::resolve(&home));
    // The user's own programs lie in the home folder, also when they work there.
    let is_narrow = |top: &Path| home.as_ref().is_none_or(|home| !home.starts_with(top));
    let places = [Some(path), path.parent()].map(|path| path.map(Project::resolve));
    let holds = |top: &Path| places.iter().flatten().any(|place| place.starts_with(top));
    project.extent().iter().any(|top| is_narrow(top) && holds(top))
}

/// A value of `PATH` without the project's folders, such as `node_modules/.bin`.
pub(super) fn search_path(project: &Project, path: &OsStr) -> OsString {
    let folders =
        env::split_paths(path).filter(|folder| folder.is_absolute() && !is_supplied(project, folder));
    env::join_paths(folders).unwrap_or_default()
}

/// The same for hookctl's own `PATH`.
pub(super) fn own_search_path(project: &Project) -> OsString {
    search_path(project, &env::var_os("PATH").unwrap_or_default())
}
