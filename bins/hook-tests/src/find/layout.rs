//! Where a folder has suites, going by the names of its files.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use hookset::text::read_or_empty;

use crate::kind::{Kind, file_name, folder_of};
use crate::share::Site;
use crate::{manifest, tree};

/// Folders of other people's code and of samples.
const NOT_OWN: &str = "bench benches benchmarks demo demos deps doc docs example examples external fixture fixtures \
                       fuzz playground sample samples site-packages template templates testdata third-party \
                       third_party vendor vendored";

/// A manifest below one of these is a fixture, and a Python test is part of the folder above.
const TEST_FOLDERS: [&str; 2] = ["test", "tests"];

/// A `test_*.py` in one of these is a program to run by hand.
const SCRIPT_FOLDERS: [&str; 4] = ["bin", "hack", "scripts", "tools"];

const PYTHON_PROJECT: [&str; 6] =
    ["pyproject.toml", "setup.py", "setup.cfg", "requirements.txt", "Pipfile", "manage.py"];

/// The files below a folder, and whether each declares a suite.
#[derive(Clone)]
pub(super) struct Layout(pub BTreeMap<String, bool>);

impl Layout {
    pub(super) fn of(folder: &Path) -> Self {
        let declares =
            |path: &str| may_declare(path) && manifest::declares(path, &read_or_empty(&folder.join(path)));
        Self(tree::files(folder).into_iter().map(|path| (path.clone(), declares(&path))).collect())
    }

    pub(super) fn below<'a>(&'a self, folder: &'a str) -> impl Iterator<Item = &'a str> {
        let from = self.0.range(folder.to_owned()..).map(|(path, _)| path.as_str());
        from.take_while(move |path| path.starts_with(folder))
    }

    pub(super) fn sites(&self) -> BTreeSet<Site> {
        let site = |(path, &declares): (&String, &bool)| match Kind::of_manifest(path) {
            Some(kind) if declares => Some((folder_of(path).into(), kind)),
            _ => Some((self.python_project(path)?.into(), Kind::Pytest)),
        };
        self.0.iter().filter_map(site).collect()
    }

    /// The folder from which pytest should be run, if `path` is a test.
    fn python_project<'p>(&self, path: &'p str) -> Option<&'p str> {
        if !Kind::Pytest.has_test(path) && file_name(path) != "conftest.py" {
            return None;
        }
        let folder = folder_of(path);
        let tests =
            above(folder).filter(|at| TEST_FOLDERS.contains(&file_name(at.trim_end_matches('/')))).last();
        let home = tests.map_or(folder, |tests| folder_of(tests.trim_end_matches('/')));
        if !is_own(home) || (tests.is_none() && home.split('/').any(|name| SCRIPT_FOLDERS.contains(&name))) {
            return None;
        }
        let file = |at: &str, name: &str| self.0.get(&format!("{at}{name}"));
        let is_project = |at: &&str| {
            PYTHON_PROJECT.iter().any(|name| file(at, name).is_some())
                || Kind::Pytest.manifests().any(|name| file(at, name) == Some(&true))
        };
        match above(home).find(is_project) {
            // The tests of Django's apps need its own runner, or settings that would declare the suite.
            Some(project) if project != home && file(project, "manage.py").is_some() => None,
            Some(project) => Some(project),
            None => above(home).find(|at| at.is_empty() || file(at, "__init__.py").is_none()),
        }
    }
}

pub(super) fn may_declare(path: &str) -> bool {
    Kind::of_manifest(path).is_some() && is_own(folder_of(path))
}

/// `folder`, and each one above it.
pub(super) fn above(folder: &str) -> impl Iterator<Item = &str> {
    std::iter::successors(Some(folder), |at| at.strip_suffix('/').map(folder_of))
}

fn is_own(folder: &str) -> bool {
    !folder.split_terminator('/').any(|name| {
        name.starts_with(['.', '_'])
            || TEST_FOLDERS.contains(&name)
            || hookset::text::among(name, NOT_OWN)
            || hookset::paths::is_output_folder(name)
    })
}
