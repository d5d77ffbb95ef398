//! The commands for people, and what they share.

mod carry_out;
pub(crate) mod diff;
pub(crate) mod list;
pub(crate) mod restore;
pub(crate) mod revert;
mod secrets;
pub(crate) mod upkeep;

use std::env;
use std::path::{Path, PathBuf};

use hookset::{Context, Project, Result, paths};
use hookset_history::{By, History, Record, Settings, Step, Store};

use crate::options::Options;
use crate::reach;

/// The history that a command is about.
struct Here {
    project: Project,
    store: Store,
    settings: Settings,
}

impl Here {
    /// `path` is one that the command names. It may lie in a project that is gone.
    fn find(project: Project, options: &Options, path: Option<&Path>) -> Self {
        let is_gone_from_here =
            |store: &Store| store.root().parent() == Some(project.root()) && !store.root().exists();
        let has_records = |store: &Store| store.has_records() || store.has_open_calls(None);
        let own = Store::of(&project);
        let outer = std::iter::successors(Store::around(project.root()), |inner| {
            Store::around(inner.root().parent()?)
        });
        let store = (Some(own.clone()).into_iter())
            .chain(outer.filter(|store| !hookset_history::is_too_wide(store.root())))
            .chain(path.and_then(Store::around))
            .find(has_records)
            .or_else(|| Store::all().into_iter().rfind(is_gone_from_here))
            .unwrap_or(own);
        // Names count from the project that the steps are of.
        let is_elsewhere = project.checkout().is_none() && store.root() != project.root();
        let project = if is_elsewhere { Project::at(store.root()) } else { project };
        Self { settings: options.settings(&project), project, store }
    }

    /// The history, with what running calls have done so far.
    fn lock(&self) -> Result<History> {
        let mut history = self.store.lock(&self.settings)?;
        history.catch_up()?;
        history.save()?;
        Ok(history)
    }

    fn records(&self) -> Result<Vec<Record>> {
        if self.store.has_open_calls(None) {
            self.lock()?;
        }
        Ok(self.store.records())
    }

    /// The steps of this work tree and of those inside it, and of those that are gone.
    fn steps<'a>(&self, records: &'a [Record]) -> Vec<Step<'a>> {
        let mut steps = Step::all(records);
        let top_of = |step: &Step<'a>| &*step.latest().header.top;
        let own = Store::top_of(&self.project);
        let nearest = steps.iter().map(top_of).filter(|top| own.starts_with(top)).max().unwrap_or(own);
        steps.retain(|step| top_of(step).starts_with(nearest) || !top_of(step).exists());
        steps
    }
}

/// The agent's latest step that has not been taken back, among those that changed any of `paths`.
fn latest<'s, 'a>(steps: &'s [Step<'a>], paths: &[PathBuf]) -> Option<&'s Step<'a>> {
    let touches =
        |record: &&Record| paths.is_empty() || paths.iter().any(|path| !record.below(path).is_empty());
    let is_open = |step: &&Step| !step.is_reverted && step.latest().header.by != By::Undo;
    steps
        .iter()
        .filter(is_open)
        .filter(|step| step.records.iter().any(touches))
        .max_by_key(|step| step.latest().number)
}

fn numbered<'a>(records: &'a [Record], number: u64) -> Result<Step<'a>> {
    let step = Step::all(records).into_iter().find(|step| step.number == number);
    step.with_context(|| format!("there is no step {number} (see `hook-undo list`)"))
}

/// A path as history spells it: absolute, with the symlinks above it resolved.
fn path_of(operand: &str) -> Result<PathBuf> {
    let path = paths::absolute(operand, &env::current_dir().context("the working folder")?);
    Ok(reach::entry(&path).unwrap_or_else(|| Project::resolve(&path)))
}

/// Numbers are steps, and all else are paths. A file called `7` is `./7`.
fn steps_and_paths(operands: &[String]) -> Result<(Vec<u64>, Vec<PathBuf>)> {
    let steps = operands.iter().filter_map(|operand| operand.parse().ok()).collect();
    let paths = operands.iter().filter(|operand| operand.parse::<u64>().is_err());
    Ok((steps, paths.map(|operand| path_of(operand)).collect::<Result<_>>()?))
}
