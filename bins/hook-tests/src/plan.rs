//! Which suites a project has: those in the options, or else those that are found.

use std::collections::BTreeMap;
use std::path::PathBuf;

use hookset::{Context, Glob, Project, Result, ensure, fingerprint};

use crate::find::Search;
use crate::kind::Kind;
use crate::ledger::Ledger;
use crate::options::Options;
use crate::suites::{Suite, SuiteOrigin};
use crate::turn::Turn;

/// The options that choose the suites, checked. Finding those is left until something has changed.
pub(crate) struct Plan<'a> {
    project: &'a Project,
    options: &'a Options,
    folder: PathBuf,
    mapped: Vec<Glob>,
}

impl<'a> Plan<'a> {
    pub(crate) fn new(project: &'a Project, options: &'a Options) -> Result<Self> {
        let folder =
            options.dir.as_ref().map_or_else(|| Ok(project.root().into()), |dir| dir.resolve(project))?;
        ensure!(folder.is_dir(), "`dir` is no folder: {}", folder.display());
        Ok(Self { project, options, folder, mapped: compile(options.paths.keys())? })
    }

    /// What tells this plan from another.
    pub(crate) fn key(&self) -> u64 {
        let Options { command, paths, suites, .. } = self.options;
        fingerprint(format!("{:?}", (&self.folder, command, paths, suites)).as_bytes())
    }

    /// The suites. There are none if no tests can be found.
    pub(crate) fn suites(&self) -> Result<Vec<Suite>> {
        self.suites_and_lost(None, &Ledger::default())
    }

    /// The same with those that can no longer be found.
    pub(crate) fn suites_and_lost(&self, turn: Option<&Turn>, ledger: &Ledger) -> Result<Vec<Suite>> {
        let given = self.given()?;
        if !given.is_empty() {
            return Ok(given);
        }
        let search = Search::new(&self.folder, self.project);
        let adjusted = |mut suite: Suite| {
            if let Some(command) = suite.name().and_then(|name| self.options.suites.get(name)) {
                (suite.command, suite.is_lost) = (command.trim().into(), false);
            }
            Suite { all_but: Some(self.mapped.clone()), ..suite }
        };
        Ok(search.suites().into_iter().chain(search.lost(turn, ledger)).map(adjusted).collect())
    }

    fn given(&self) -> Result<Vec<Suite>> {
        let mut commands: BTreeMap<&str, Vec<String>> = BTreeMap::new();
        for (glob, command) in self.options.paths.iter().filter(|(_, command)| !command.trim().is_empty()) {
            commands.entry(command).or_default().push(glob.clone());
        }
        let general = self.options.command.as_deref().filter(|command| !command.trim().is_empty());
        if let Some(general) = general {
            commands.entry(general).or_default();
        }
        let suite = |(command, globs): (&str, Vec<String>)| {
            let (own, all_but) = (compile(&globs)?, (general == Some(command)).then(|| self.mapped.clone()));
            let suite = Suite::new(
                command.into(),
                self.folder.clone(),
                SuiteOrigin::Given { globs },
                Kind::run_by(command),
            );
            Ok(Suite { own, all_but, ..suite })
        };
        commands.into_iter().map(suite).collect()
    }
}

fn compile<'a>(globs: impl IntoIterator<Item = &'a String>) -> Result<Vec<Glob>> {
    let checked = |glob: Glob| glob.check().context("`paths`").map(|()| glob);
    globs.into_iter().map(|glob| checked(Glob::deep(glob))).collect()
}
