//! Where rule files lie, and in which order they count.

use std::path::{Path, PathBuf};
use std::{env, fs, io};

use hookset::{Context, Project, Result};

use super::problem::Problem;
use super::rule::{RuleFile, RuleScope};

const PROJECT_BASE: &str = ".hooksmith";

/// The ending of a pack's old folder while the new one is moved in.
const SET_ASIDE: &str = ".replaced";

pub(crate) fn project_base(project: &Project) -> PathBuf {
    project.root().join(moved_base("PROJECT_RULES_DIR").unwrap_or_else(|| PROJECT_BASE.into()))
}

pub(crate) fn user_base() -> Result<PathBuf> {
    moved_base("USER_RULES_DIR").map_or_else(default_user_base, Ok)
}

pub(crate) fn packs_folder() -> Result<PathBuf> {
    variable("PACKS_DIR").map_or_else(|| Ok(default_user_base()?.join("packs")), Ok)
}

pub(crate) fn set_aside(packs: &Path, name: &str) -> PathBuf {
    packs.join(format!(".{name}{SET_ASIDE}"))
}

fn default_user_base() -> Result<PathBuf> {
    Ok(env::home_dir().context("there is no home folder")?.join(".config").join("hooksmith"))
}

fn variable(name: &str) -> Option<PathBuf> {
    env::var_os(name).filter(|value| !value.is_empty()).map(PathBuf::from)
}

fn moved_base(name: &str) -> Option<PathBuf> {
    let mut base = variable(name)?;
    if base.ends_with("hooks") {
        base.pop();
    }
    Some(base)
}

/// A search for rule files.
#[derive(Default)]
pub(crate) struct FileSearch {
    pub(crate) sources: Vec<RuleFile>,
    pub(crate) problems: Vec<Problem>,
}

impl FileSearch {
    pub(super) fn project(&mut self, project: &Project) {
        let own = project_base(project);
        let first = self.sources.len();
        self.base(&own, RuleScope::Project);
        // A linked worktree has no untracked files, so what it lacks comes from the main checkout.
        let Some((main, relative)) = project.main_root().zip(own.strip_prefix(project.root()).ok()) else {
            return;
        };
        let last = self.sources.len();
        self.base(&main.join(relative), RuleScope::Project);
        for source in self.sources.split_off(last) {
            let inner = source.path.strip_prefix(&source.base);
            if !self.sources[first..last].iter().any(|own| own.path.strip_prefix(&own.base) == inner) {
                self.sources.push(source);
            }
        }
    }

    pub(super) fn user(&mut self) {
        if let Ok(base) = user_base() {
            self.base(&base, RuleScope::User);
        }
        for (_, folder) in packs_folder().map(|packs| self.packs(&packs)).unwrap_or_default() {
            self.pack(&folder);
        }
    }

    /// Each pack's name and folder. One whose update was cut short counts as it was before.
    pub(crate) fn packs(&mut self, packs: &Path) -> Vec<(String, PathBuf)> {
        let mut found = Vec::new();
        for (name, _) in self.entries(packs).into_iter().filter(|(_, is_folder)| *is_folder) {
            match name.strip_prefix('.').map(|hidden| hidden.strip_suffix(SET_ASIDE)) {
                None => found.push((name.clone(), packs.join(name))),
                Some(Some(old)) if !packs.join(old).exists() => found.push((old.into(), packs.join(&name))),
                Some(_) => {}
            }
        }
        found.sort();
        found
    }

    pub(crate) fn pack(&mut self, folder: &Path) {
        self.two_levels(folder, folder, RuleScope::Pack);
    }

    fn base(&mut self, base: &Path, scope: RuleScope) {
        let entries = self.entries(base);
        let has = |name: &&str| entries.iter().any(|(entry, _)| entry == name);
        for name in ["hooksmith.yaml", "hooksmith.yml"].into_iter().filter(has) {
            self.sources.push(RuleFile { path: base.join(name), base: base.into(), scope });
        }
        if has(&"hooks") {
            self.two_levels(&base.join("hooks"), base, scope);
        }
    }

    fn two_levels(&mut self, folder: &Path, base: &Path, scope: RuleScope) {
        for inner in self.files_in(folder, base, scope) {
            self.files_in(&inner, base, scope);
        }
    }

    /// Takes the rule files in `folder`, and returns its folders.
    fn files_in(&mut self, folder: &Path, base: &Path, scope: RuleScope) -> Vec<PathBuf> {
        let mut folders = Vec::new();
        for (name, is_folder) in self.entries(folder).into_iter().filter(|(name, _)| !name.starts_with('.')) {
            if is_folder {
                folders.push(folder.join(name));
            } else if is_yaml(&name) {
                self.sources.push(RuleFile { path: folder.join(name), base: base.into(), scope });
            }
        }
        folders
    }

    /// The names in `folder`, sorted, and whether each is a folder or a link to one.
    pub(crate) fn entries(&mut self, folder: &Path) -> Vec<(String, bool)> {
        let describe = |entry: io::Result<fs::DirEntry>| {
            let entry = entry?;
            let kind = entry.file_type()?;
            let is_folder = kind.is_dir() || kind.is_symlink() && entry.path().is_dir();
            Ok((entry.file_name().to_string_lossy().into_owned(), is_folder))
        };
        match fs::read_dir(folder).and_then(|entries| entries.map(describe).collect::<io::Result<Vec<_>>>()) {
            Ok(mut entries) => {
                entries.sort();
                entries
            }
            Err(error) => {
                if !matches!(error.kind(), io::ErrorKind::NotFound | io::ErrorKind::NotADirectory) {
                    self.problems.push(Problem::new(&folder.display(), error));
                }
                Vec::new()
            }
        }
    }
}

pub(crate) fn is_yaml(name: &str) -> bool {
    name.ends_with(".yaml") || name.ends_with(".yml")
}
