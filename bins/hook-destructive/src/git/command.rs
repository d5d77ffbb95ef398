//! One git command that may discard something, and the repository that it works on.

use std::path::{Path, PathBuf};

use hookset::effects::{Run, Word};
use hookset::git::{Change, Git};
use hookset::{Checkout, Context, Project, Result};
use hookset_guard::Scene;

use super::earlier::Earlier;
use crate::options::{Finding, Rule};
use crate::zones::Zones;

pub(super) struct GitCommand<'a> {
    pub zones: &'a Zones<'a>,
    pub run: &'a Run,
    pub index: usize,
    pub verb: &'a str,
}

pub(super) type Judged = Result<Option<Finding>>;

impl GitCommand<'_> {
    /// The repository that it works on, or `None` if there is none yet or it is scratch.
    pub(super) fn repository(&self) -> Result<Option<Repository>> {
        let given = |option: &str, variable: &str| {
            let set = self.run.env.iter().find(|(name, _)| name == variable).map(|(_, value)| value);
            self.run
                .global_flags()
                .iter()
                .rfind(|flag| flag.is(option))
                .and_then(|flag| flag.value.as_ref())
                .or(set)
        };
        let folder = match given("--work-tree", "GIT_WORK_TREE").or(given("--git-dir", "GIT_DIR")) {
            Some(word) => self.folder(word).map(|folder| match folder.ends_with(".git") {
                true => folder.with_file_name(""),
                false => folder,
            }),
            None => self.run.cwd.clone(),
        };
        Ok(self.repository_at(&folder.context("its repository is not known before it runs")?))
    }

    pub(super) fn repository_at(&self, folder: &Path) -> Option<Repository> {
        let folder = Some(Project::resolve(folder)).filter(|folder| folder.is_dir())?;
        let top = Checkout::around(&folder)?.top;
        (!self.zones.is_scratch(&top)).then(|| Repository { git: Git::at(&folder), folder, top })
    }

    pub(super) fn folder(&self, word: &Word) -> Option<PathBuf> {
        self.run.target(word).exact().map(Path::to_owned)
    }

    pub(super) fn earlier<'r>(&'r self, repository: &'r Repository, changes: Vec<Change>) -> Earlier<'r> {
        let before = self.zones.effects.runs[..self.index].iter().enumerate();
        let done = before.filter(|(at, _)| !self.run.fallback_for.contains(at)).map(|(_, run)| run);
        Earlier::play(done, &repository.top, changes)
    }

    pub(super) fn deny(&self, rule: Rule, harm: &str, advice: &str) -> Finding {
        Finding::deny(rule, format!("{} would {harm}", Scene::quote(self.run)), advice)
    }

    pub(super) fn doubt(&self, rule: Rule, cause: &str) -> Finding {
        let harm = format!("{} may discard work: {cause}", Scene::quote(self.run));
        Finding::ask(rule, harm, "Look at what it would discard, then run it with every name written out.")
    }
}

pub(super) struct Repository {
    pub git: Git,
    pub folder: PathBuf,
    pub top: PathBuf,
}

impl Repository {
    pub(super) fn has(&self, revision: &str) -> Result<bool> {
        let commit = format!("{revision}^{{commit}}");
        Ok(self.git.run(["rev-parse", "--quiet", "--verify", "--end-of-options", &commit])?.succeeded())
    }
}
