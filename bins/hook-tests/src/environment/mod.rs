//! The environment in which a suite runs.

use std::env;
use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::process::Command;

use hookset::text::read_or_empty;
use hookset::{Project, process};

pub(crate) use self::virtualenv::Virtualenv;
use crate::manifest;
use crate::suites::Suite;

mod virtualenv;
pub(crate) mod watch;

pub(crate) struct Environment<'a> {
    suite: &'a Suite,
    /// The variables that differ from the hook's own.
    changed: Vec<(&'static str, Option<OsString>)>,
    programs: Vec<PathBuf>,
}

impl<'a> Environment<'a> {
    pub(crate) fn of(suite: &'a Suite, project: &Project) -> Self {
        // The output goes to no terminal, and the size of the user's window is not to change a test's result.
        let changed = vec![("COLUMNS", None), ("LINES", None)];
        let mut own = Self { suite, changed, programs: inherited("PATH") };
        if env::var_os("CI").is_none() {
            own.changed.push(("CI", watch::ci(suite, project).map(OsString::from)));
        }
        if let Some(packages) = borrowed_packages(&suite.folder, project) {
            own.programs.insert(0, packages.join(".bin"));
            own.prepend("NODE_PATH", vec![packages]);
        }
        // uv gives a worktree a virtualenv of its own.
        let is_wanted = |found: &Virtualenv| found.sources.is_empty() || !suite.command.starts_with("uv run");
        if let Some(Virtualenv { root, programs, sources }) =
            Virtualenv::find(&suite.folder, project).filter(is_wanted)
        {
            if let Some(other) = env::var_os("VIRTUAL_ENV").filter(|other| !other.is_empty()) {
                own.programs.retain(|at| !at.starts_with(&other));
            }
            own.programs.insert(0, programs);
            own.changed.extend([("VIRTUAL_ENV", Some(root.into())), ("PYTHONHOME", None)]);
            own.prepend("PYTHONPATH", sources);
        }
        own
    }

    pub(crate) fn command(&self) -> Command {
        let mut command = process::shell(&self.suite.command);
        command.current_dir(&self.suite.folder).envs(self.path().map(|path| ("PATH", path)));
        for (name, value) in &self.changed {
            match value {
                Some(value) => command.env(name, value),
                None => command.env_remove(name),
            };
        }
        command
    }

    pub(crate) fn has(&self, program: &str) -> bool {
        which::which_in(program, self.path(), &self.suite.folder).is_ok()
    }

    fn path(&self) -> Option<OsString> {
        env::join_paths(&self.programs).ok().filter(|path| !path.is_empty())
    }

    fn prepend(&mut self, name: &'static str, folders: Vec<PathBuf>) {
        if !folders.is_empty()
            && let Ok(list) = env::join_paths([folders, inherited(name)].concat())
        {
            self.changed.push((name, Some(list)));
        }
    }
}

/// `folder`, and those above it in its checkout.
pub(crate) fn up_from<'a>(folder: &'a Path, project: &'a Project) -> impl Iterator<Item = &'a Path> {
    folder.ancestors().take_while(move |at| *at == folder || at.starts_with(project.top()))
}

/// The main checkout's `node_modules`, for a worktree that has none.
fn borrowed_packages(folder: &Path, project: &Project) -> Option<PathBuf> {
    let packages =
        project.checkout()?.main_top()?.join(folder.strip_prefix(project.top()).ok()?).join("node_modules");
    // A workspace's links would lead the tests to the main checkout's code.
    let is_workspace = |at: &Path| {
        at.join("pnpm-workspace.yaml").exists()
            || !manifest::package(&read_or_empty(&at.join("package.json")))["workspaces"].is_null()
    };
    let is_needed = !folder.join("node_modules").exists() && !up_from(folder, project).any(is_workspace);
    (is_needed && packages.is_dir()).then_some(packages)
}

fn inherited(name: &str) -> Vec<PathBuf> {
    env::var_os(name).map(|list| env::split_paths(&list).collect()).unwrap_or_default()
}
