//! The project's test commands, and which paths each is for.

use std::collections::{BTreeMap, BTreeSet};
use std::path::PathBuf;

use hookset::{Context, Glob, Project, Result, ensure, fingerprint};

use crate::find::{Search, Share};
use crate::kind::Kind;
use crate::ledger::Ledger;
use crate::options::Options;
use crate::tree::{self, Changes};
use crate::turn::Turn;

pub(crate) struct Suite {
    pub command: String,
    pub folder: PathBuf,
    pub origin: Origin,
    /// The kinds whose tests it is seen to run.
    pub kinds: BTreeSet<Kind>,
    /// Whether it was there once, and can no longer be found.
    pub is_lost: bool,
    own: Vec<Glob>,
    /// For a general command: every glob, since it takes the paths that none of them does.
    all_but: Option<Vec<Glob>>,
}

pub(crate) enum Origin {
    /// In `command` or `paths`, with its globs as written.
    Given { globs: Vec<String> },
    /// With its key in `suites`, and the commands that its manifest leads to.
    Found { name: String, share: Share, script: String },
}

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
                Origin::Given { globs },
                Kind::run_by(command),
            );
            Ok(Suite { own, all_but, ..suite })
        };
        commands.into_iter().map(suite).collect()
    }
}

impl Suite {
    pub(crate) fn new(
        command: String,
        folder: PathBuf,
        origin: Origin,
        kinds: impl IntoIterator<Item = Kind>,
    ) -> Self {
        let (kinds, own) = (kinds.into_iter().collect(), Vec::new());
        Self { command, folder, origin, kinds, is_lost: false, own, all_but: Some(Vec::new()) }
    }

    /// What it is known by from run to run. A found command can change, as when its virtualenv is deleted.
    pub(crate) fn id(&self) -> u64 {
        self.fingerprint(self.name().unwrap_or(&self.command))
    }

    /// What tells it from a suite that was configured otherwise.
    pub(crate) fn key(&self) -> u64 {
        self.fingerprint(&self.command)
    }

    fn fingerprint(&self, text: &str) -> u64 {
        fingerprint(format!("{}\n{text}", self.folder.display()).as_bytes())
    }

    pub(crate) fn name(&self) -> Option<&str> {
        if let Origin::Found { name, .. } = &self.origin { Some(name) } else { None }
    }

    pub(crate) fn script(&self) -> &str {
        if let Origin::Found { script, .. } = &self.origin { script } else { "" }
    }

    pub(crate) fn globs(&self) -> &[String] {
        if let Origin::Given { globs } = &self.origin { globs } else { &[] }
    }

    /// Whether it is the general command, or found.
    pub(crate) fn is_general(&self) -> bool {
        self.all_but.is_some()
    }

    pub(crate) fn is_off(&self) -> bool {
        self.command.is_empty()
    }

    /// Whether there is no seeing which kinds of tests it runs.
    pub(crate) fn is_opaque(&self) -> bool {
        self.kinds.iter().all(|kind| *kind == Kind::Make)
    }

    /// The kinds whose files may matter to it.
    pub(crate) fn languages(&self) -> impl Iterator<Item = Kind> {
        Kind::ALL.into_iter().filter(|kind| self.is_opaque() || self.kinds.contains(kind))
    }

    pub(crate) fn has_test(&self, path: &str) -> bool {
        self.languages().any(|kind| kind.has_test(path))
    }

    pub(crate) fn has_test_files(&self, project: &Project) -> bool {
        tree::files(project.root()).iter().any(|path| self.has_test(path) && self.covers(path))
    }

    pub(crate) fn covers(&self, path: &str) -> bool {
        // A submodule at another commit may differ anywhere.
        let is_inside = |glob: &String| path.ends_with('/') && glob.starts_with(path);
        let is_picked = |globs: &[Glob]| globs.iter().any(|glob| glob.picks(path));
        let is_left = || self.all_but.as_ref().is_some_and(|mapped| !is_picked(mapped));
        match &self.origin {
            Origin::Given { globs } => is_picked(&self.own) || globs.iter().any(is_inside) || is_left(),
            Origin::Found { share, .. } => {
                is_left() && share.has(path, (!self.is_opaque()).then_some(&self.kinds))
            }
        }
    }

    pub(crate) fn covers_any(&self, changes: &Changes) -> bool {
        changes.keys().any(|path| self.covers(path))
    }
}

fn compile<'a>(globs: impl IntoIterator<Item = &'a String>) -> Result<Vec<Glob>> {
    let checked = |glob: Glob| glob.check().context("`paths`").map(|()| glob);
    globs.into_iter().map(|glob| checked(Glob::deep(glob))).collect()
}
