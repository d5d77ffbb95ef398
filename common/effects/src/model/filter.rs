//! A choice of paths below a folder, as `find` and the search tools make it.

use std::fs;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use crate::pattern::glob_matches;

/// What `find`'s tests, `grep --include`, `rg -g` or the Grep tool's `glob` pick below a folder.
#[derive(Debug, Clone, PartialEq)]
pub struct Filter {
    pub(crate) test: Test,
    /// Folders that are not entered.
    pub(crate) prune: Test,
    /// The folder as it was spelt, with which `-path` patterns begin.
    pub(crate) root: String,
    /// The glob that the folder is a match of.
    pub(crate) root_glob: Option<Arc<str>>,
    pub(crate) min_depth: usize,
    pub(crate) max_depth: usize,
}

#[derive(Debug, Clone, PartialEq)]
pub(crate) enum Test {
    Always(bool),
    /// Age, size, owner and the like, which are not looked at.
    Maybe,
    Empty,
    Folder,
    Name {
        glob: String,
        any_case: bool,
    },
    Path(String),
    Not(Box<Test>),
    All(Vec<Test>),
    Any(Vec<Test>),
}

struct Candidate<'a> {
    path: &'a Path,
    spelt: &'a str,
    folder: bool,
}

impl Filter {
    pub(crate) fn new(test: Test) -> Filter {
        let (prune, root) = (Test::Always(false), ".".into());
        Filter { test, prune, root, root_glob: None, min_depth: 0, max_depth: usize::MAX }
    }

    pub(crate) fn everything() -> Filter {
        Filter::new(Test::Always(true))
    }

    /// Globs of which every picked file name matches one: `*.key` for `**/*.key`, with braces
    /// expanded. Empty if the choice is not by name. See [`glob_matches`].
    pub fn names(&self) -> Vec<&str> {
        self.test.names().unwrap_or_default()
    }

    /// Whether only empty files and folders are picked.
    pub fn only_empty(&self) -> bool {
        self.test.only_empty()
    }

    /// How far below the folder it looks, if that is bounded: 1 for its direct entries.
    pub fn max_depth(&self) -> Option<usize> {
        (self.max_depth != usize::MAX).then_some(self.max_depth)
    }

    pub(crate) fn walk(&self, root: &Path, mut most: usize) -> Option<Vec<PathBuf>> {
        let mut picked = Vec::new();
        let Ok(metadata) = fs::metadata(root) else { return Some(picked) };
        let mut pending = vec![(root.to_owned(), self.root.clone(), metadata.is_dir(), 0)];
        while let Some((path, spelt, folder, depth)) = pending.pop() {
            let entry = Candidate { path: &path, spelt: &spelt, folder };
            let tested = depth >= self.min_depth;
            if tested && self.test.holds(&entry) != Some(false) {
                picked.push(path);
            } else if folder && depth < self.max_depth && !(tested && self.prune.holds(&entry) == Some(true))
            {
                for child in fs::read_dir(&path).into_iter().flatten().flatten() {
                    most = most.checked_sub(1)?;
                    let spelt = format!("{}/{}", spelt.trim_end_matches('/'), child.file_name().display());
                    let folder = child.file_type().is_ok_and(|kind| kind.is_dir());
                    pending.push((child.path(), spelt, folder, depth + 1));
                }
            }
        }
        picked.sort();
        Some(picked)
    }
}

impl Test {
    pub(crate) fn name(glob: &str) -> Test {
        Test::Name { glob: glob.to_owned(), any_case: false }
    }

    /// A glob as search tools take it: a name, or the end of a path.
    pub(crate) fn below(glob: &str) -> Test {
        let glob = glob.trim_start_matches("**/").trim_start_matches("./").trim_start_matches('/');
        if glob.contains('/') {
            Test::Path(format!("*/{}", glob.replace("**/", "*")))
        } else {
            Test::name(glob)
        }
    }

    pub(crate) fn not(self) -> Test {
        Test::Not(Box::new(self))
    }

    /// About how many bytes it takes.
    pub(crate) fn size(&self) -> usize {
        size_of::<Test>()
            + match self {
                Test::Name { glob, .. } | Test::Path(glob) => glob.len(),
                Test::Not(test) => test.size(),
                Test::All(tests) | Test::Any(tests) => tests.iter().map(Test::size).sum(),
                _ => 0,
            }
    }

    /// `None` where it cannot be told.
    fn holds(&self, entry: &Candidate) -> Option<bool> {
        let name = || entry.spelt.trim_end_matches('/').rsplit('/').next().unwrap_or_default();
        let decided_by = |tests: &[Test], decisive: bool| {
            let mut result = Some(!decisive);
            for test in tests {
                match test.holds(entry) {
                    Some(value) if value == decisive => return Some(decisive),
                    Some(_) => {}
                    None => result = None,
                }
            }
            result
        };
        match self {
            Test::Always(value) => Some(*value),
            Test::Maybe => None,
            Test::Empty if entry.folder => fs::read_dir(entry.path).ok().map(|mut all| all.next().is_none()),
            Test::Empty => fs::symlink_metadata(entry.path).ok().map(|file| file.len() == 0),
            Test::Folder => Some(entry.folder),
            Test::Name { glob, any_case: false } => Some(glob_matches(glob, name())),
            Test::Name { glob, .. } => {
                Some(glob_matches(&glob.to_ascii_lowercase(), &name().to_ascii_lowercase()))
            }
            Test::Path(glob) => Some(glob_matches(glob, entry.spelt)),
            Test::Not(test) => test.holds(entry).map(|value| !value),
            Test::All(tests) => decided_by(tests, false),
            Test::Any(tests) => decided_by(tests, true),
        }
    }

    fn names(&self) -> Option<Vec<&str>> {
        match self {
            Test::Always(false) => Some(Vec::new()),
            Test::Name { glob, .. } => Some(vec![glob]),
            Test::Path(glob) => glob.rsplit('/').next().filter(|name| *name != "*").map(|name| vec![name]),
            Test::All(tests) => tests.iter().find_map(Test::names),
            Test::Any(tests) => {
                tests.iter().map(Test::names).collect::<Option<Vec<_>>>().map(|all| all.concat())
            }
            _ => None,
        }
    }

    fn only_empty(&self) -> bool {
        match self {
            Test::Empty => true,
            Test::All(tests) => tests.iter().any(Test::only_empty),
            Test::Any(tests) => tests.iter().all(Test::only_empty),
            _ => false,
        }
    }
}
