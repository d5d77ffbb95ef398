//! The project's test commands, and which paths each is for.

use std::collections::BTreeSet;
use std::path::PathBuf;

use hookset::{Glob, Project, fingerprint};

use crate::kind::Kind;
use crate::share::Share;
use crate::tree::{self, Changes};

pub(crate) struct Suite {
    pub command: String,
    pub folder: PathBuf,
    pub origin: SuiteOrigin,
    /// The kinds whose tests it is seen to run.
    pub kinds: BTreeSet<Kind>,
    /// Whether it was there once, and can no longer be found.
    pub is_lost: bool,
    pub own: Vec<Glob>,
    /// For a general command: every glob, since it takes the paths that none of them does.
    pub all_but: Option<Vec<Glob>>,
}

pub(crate) enum SuiteOrigin {
    /// In `command` or `paths`, with its globs as written.
    Given { globs: Vec<String> },
    /// With its key in `suites`, and the commands that its manifest leads to.
    Found { name: String, share: Share, script: String },
}

impl Suite {
    pub(crate) fn new(
        command: String,
        folder: PathBuf,
        origin: SuiteOrigin,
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
        if let SuiteOrigin::Found { name, .. } = &self.origin { Some(name) } else { None }
    }

    pub(crate) fn script(&self) -> &str {
        if let SuiteOrigin::Found { script, .. } = &self.origin { script } else { "" }
    }

    pub(crate) fn globs(&self) -> &[String] {
        if let SuiteOrigin::Given { globs } = &self.origin { globs } else { &[] }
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
            SuiteOrigin::Given { globs } => is_picked(&self.own) || globs.iter().any(is_inside) || is_left(),
            SuiteOrigin::Found { share, .. } => {
                is_left() && share.has(path, (!self.is_opaque()).then_some(&self.kinds))
            }
        }
    }

    pub(crate) fn covers_any(&self, changes: &Changes) -> bool {
        changes.keys().any(|path| self.covers(path))
    }
}
