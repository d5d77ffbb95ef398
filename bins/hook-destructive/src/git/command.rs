//! One git command that may discard something.

use std::path::{Path, PathBuf};

use hookset::effects::{Run, Word};
use hookset::git::Change;
use hookset::{Context, Project, Result, text};
use hookset_guard::{Scene, among, first_not_exempt};

use super::earlier::Earlier;
use super::repository::Repository;
use super::verb::verb;
use super::versions::{Loss, Version};
use crate::options::{Finding, Rule};
use crate::output::output_around;
use crate::zones::Zones;

#[derive(Clone, Copy)]
pub(super) struct GitCommand<'a> {
    pub zones: &'a Zones<'a>,
    pub run: &'a Run,
    pub index: usize,
    pub verb: &'a str,
    /// The submodule in which it is run on behalf of the outer repository.
    pub inside: Option<&'a Path>,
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
            None => self.inside.map(Path::to_owned).or_else(|| self.run.cwd.clone()),
        };
        Ok(self.repository_at(&folder.context("its repository is not known before it runs")?))
    }

    pub(super) fn repository_at(&self, folder: &Path) -> Option<Repository> {
        let folder = Some(Project::resolve(folder)).filter(|folder| folder.is_dir())?;
        Repository::around(folder).filter(|repository| !self.zones.is_scratch(&repository.top))
    }

    pub(super) fn folder(&self, word: &Word) -> Option<PathBuf> {
        self.run.target(word).exact().map(Path::to_owned)
    }

    /// A setting that is true or false, from `-c` or else from the repository.
    pub(super) fn setting(&self, repository: &Repository, name: &str) -> Option<bool> {
        let given = self.run.global_flags().iter().rev().filter_map(|flag| flag.value.as_ref());
        let mut given = given.map(|word| word.split_once('=').unwrap_or((word, "true")));
        match given.find(|(key, _)| key.eq_ignore_ascii_case(name)) {
            Some((_, value)) => Some(among(&value.to_ascii_lowercase(), "true yes on 1")),
            None => repository.setting(name),
        }
    }

    pub(super) fn earlier<'r>(&'r self, repository: &'r Repository, changes: Vec<Change>) -> Earlier<'r> {
        let effects = self.zones.effects;
        let before = effects.runs[..self.index].iter().enumerate().filter(|(_, run)| verb(run).is_some());
        let done = before.filter(|(at, _)| !self.run.fallback_for.contains(at));
        let mut earlier = Earlier::new(&repository.top, changes);
        for (at, run) in done {
            let is_here = match self.inside {
                Some(_) => self.each_submodule(run).is_some() && self.each_submodule(self.run).is_some(),
                None => self.each_submodule(run).is_none() && earlier.is_run_here(run),
            };
            if is_here || self.inside.is_some() && earlier.is_run_here(run) {
                let fails_unheeded =
                    || run.relies_on_set_e && verb(run) == Some("commit") && repository.may_refuse_commits();
                earlier.play(run, effects.has_worked(at, self.run) && !fails_unheeded());
            }
        }
        earlier
    }

    /// Whether it may run any number of times. Whatever is fed with a list runs once for each line.
    pub(super) fn repeats(&self) -> bool {
        self.run.repeats || !self.zones.effects.feeders(self.run).is_empty()
    }

    /// The `git submodule foreach` that starts `run`.
    pub(super) fn each_submodule(&self, run: &Run) -> Option<&Run> {
        let effects = self.zones.effects;
        let mut parents = std::iter::successors(effects.run(run.parent), |run| effects.run(run.parent));
        parents.find(|parent| parent.is("git submodule foreach"))
    }

    /// The first finding of `judge` in the submodules in `paths`, or with none in all.
    pub(super) fn in_submodules(
        &self,
        repository: &Repository,
        paths: &[&str],
        is_deep: bool,
        judge: &dyn Fn(&GitCommand) -> Judged,
    ) -> Judged {
        for inner in self.zones.each(repository.submodules(paths)?) {
            let mut found = judge(&GitCommand { inside: Some(&inner.top), ..*self })?;
            if found.is_none() && is_deep {
                found = self.in_submodules(&inner, &[], true, judge)?;
            }
            if found.is_some() {
                return Ok(found);
            }
        }
        Ok(None)
    }

    /// The versions in an untracked file or folder, but for build output.
    pub(super) fn untracked(&self, repository: &Repository, path: &str) -> Vec<Version> {
        let is_output = |file: &Path| output_around(file, &repository.top, &self.zones.tracked).is_some();
        Version::all_in(repository, path, &is_output)
    }

    /// Refuses to do `what` to the files of the versions that are lost, if any of them matters.
    pub(super) fn refuse(&self, what: &str, lost: &[Loss], advice: &str) -> Option<Finding> {
        let mut files: Vec<_> = lost.iter().map(|loss| &loss.file).collect();
        files.dedup();
        files.retain(|file| !self.zones.is_scratch(file));
        let first = first_not_exempt(&files, |file| self.zones.is_exempt(file))?;
        let more = match files.len() - 1 {
            0 => String::new(),
            others => format!(" and {}", text::count(others, "more file")),
        };
        let advice = match self.inside {
            Some(folder) => format!("{advice} Do that in the submodule {}.", self.zones.show(folder)),
            None => advice.into(),
        };
        let harm = format!("{what} {}{more}", self.zones.show(first));
        Some(self.deny(Rule::GitDiscard, &harm, &advice).at(first))
    }

    pub(super) fn deny(&self, rule: Rule, harm: &str, advice: &str) -> Finding {
        Finding::deny(rule, format!("{} would {harm}", Scene::quote(self.run)), advice)
    }

    pub(super) fn doubt(&self, rule: Rule, cause: &str) -> Finding {
        let harm = format!("{} may discard work: {cause}", Scene::quote(self.run));
        Finding::ask(rule, harm, "Look at what it would discard, then run it with every name written out.")
    }
}
