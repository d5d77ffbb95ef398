//! The programs that a project's packages have installed, where git does not look.

use std::collections::BTreeMap;
use std::fs;
use std::path::Path;

use hookset::Project;
use serde::{Deserialize, Serialize};

use crate::kind::folder_of;

const FOLDERS: [&str; 5] = ["node_modules/.bin", ".venv/bin", ".venv/Scripts", "venv/bin", "venv/Scripts"];

/// Folders of programs, each with how many it holds.
#[derive(Clone, Default, Deserialize, Serialize)]
pub(crate) struct Installed(BTreeMap<String, usize>);

impl Installed {
    /// Counts those in `homes`, which are empty or end in a slash.
    pub(super) fn count(homes: impl IntoIterator<Item = String>, project: &Project) -> Self {
        let folders = homes.into_iter().flat_map(|home| FOLDERS.map(|folder| format!("{home}{folder}")));
        Self(folders.filter_map(|folder| Some((folder.clone(), count(&folder, project)?))).collect())
    }

    /// One that serves the suite in `folder`, and now holds fewer programs.
    pub(crate) fn shrunk(&self, folder: &Path, project: &Project) -> Option<String> {
        let serves =
            |path: &str| home_of(path).is_some_and(|home| folder.starts_with(project.root().join(home)));
        let mut all = self.0.iter().filter(|(path, _)| serves(path));
        all.find(|(path, then)| count(path, project).unwrap_or(0) < **then).map(|(path, _)| path.clone())
    }
}

/// The folder that has the packages or the virtualenv in which `path` lies.
pub(super) fn home_of(path: &str) -> Option<&str> {
    FOLDERS.iter().find_map(|folder| Some(&path[..path.find(folder_of(folder))?]))
}

fn count(folder: &str, project: &Project) -> Option<usize> {
    fs::read_dir(project.root().join(folder)).ok().map(Iterator::count)
}
