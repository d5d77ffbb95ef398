//! A scratch home and project, with an environment of their own.

use std::collections::BTreeMap;
use std::env::{self, consts::EXE_SUFFIX};
use std::ffi::{OsStr, OsString};
use std::fs;
use std::path::{Path, PathBuf};
use std::sync::LazyLock;

use tempfile::TempDir;

use crate::{Run, binary, tool};

/// Variables without which Windows programs do not start, and where a coverage run collects data.
const INHERITED: [&str; 5] = ["SystemRoot", "ComSpec", "PATHEXT", "windir", "LLVM_PROFILE_FILE"];

/// The test's `PATH` without folders that hold hookset, so that a sandbox has only the hooks it installs.
static SYSTEM_PATH: LazyLock<Vec<PathBuf>> = LazyLock::new(|| {
    let is_ours = |entry: fs::DirEntry| entry.file_name().to_string_lossy().starts_with("hook-");
    let is_clean = |folder: &PathBuf| !fs::read_dir(folder).into_iter().flatten().flatten().any(is_ours);
    // Cargo's own folder stands in for ~/.cargo/bin, where a developer has hookset installed.
    let toolchain = Path::new(env!("CARGO")).parent().map(Path::to_owned);
    env::split_paths(&env::var_os("PATH").unwrap_or_default()).chain(toolchain).filter(is_clean).collect()
});

/// A scratch world, deleted when dropped.
///
/// ```text
/// ROOT/home           HOME
/// ROOT/home/project   CLAUDE_PROJECT_DIR, and where programs start
/// ROOT/tmp            TMPDIR
/// ROOT/bin            first on PATH; see `install` and `script`
/// ```
///
/// Programs get these variables, `LANG`, and what keeps git inside the sandbox. Nothing else of the
/// test's own environment reaches them. Every relative path is relative to the project.
#[derive(Debug)]
pub struct Sandbox {
    _guard: TempDir,
    root: PathBuf,
    project: PathBuf,
    pub(crate) env: BTreeMap<OsString, OsString>,
}

impl Default for Sandbox {
    fn default() -> Self {
        Self::new()
    }
}

impl Sandbox {
    /// An empty project that is not yet a repository: see [`Sandbox::git_init`].
    pub fn new() -> Self {
        Self::named("project")
    }

    /// A project whose path holds a space and an accent.
    pub fn awkward() -> Self {
        Self::named("my café")
    }

    /// A project folder of that name.
    pub fn named(project: &str) -> Self {
        Self::within(env::temp_dir(), project)
    }

    /// A sandbox below `parent`, for a test that must not run in the system's temporary folder.
    pub fn within(parent: impl AsRef<Path>, project: &str) -> Self {
        let guard = tempfile::Builder::new().prefix("hookset-").tempdir_in(parent).expect("a scratch folder");
        let root = dunce::canonicalize(guard.path()).expect("the scratch folder exists");
        let project = root.join("home").join(project);
        let env = INHERITED.iter().filter_map(|name| Some((name.into(), env::var_os(name)?))).collect();
        let mut sandbox = Self { _guard: guard, root, project, env };
        for folder in [sandbox.project.clone(), sandbox.temp(), sandbox.bin()] {
            sandbox.mkdir(folder);
        }

        let path = [sandbox.bin()].into_iter().chain(SYSTEM_PATH.iter().cloned());
        sandbox.set_env("PATH", env::join_paths(path).expect("a valid PATH"));
        sandbox.set_env("HOME", sandbox.home());
        sandbox.set_env("TMPDIR", sandbox.temp());
        sandbox.set_env("CLAUDE_PROJECT_DIR", sandbox.project.clone());
        sandbox.set_env("GIT_CEILING_DIRECTORIES", sandbox.root.clone());
        sandbox.set_env("GIT_CONFIG_NOSYSTEM", "1");
        sandbox.set_env("LANG", "C.UTF-8");
        if cfg!(windows) {
            sandbox.set_env("USERPROFILE", sandbox.home());
            // Tests then find the hooks' state in one place on every system.
            sandbox.set_env("LOCALAPPDATA", sandbox.path("~/.local/state"));
            sandbox.set_env("APPDATA", sandbox.home().join("AppData").join("Roaming"));
            sandbox.set_env("TEMP", sandbox.temp());
            sandbox.set_env("TMP", sandbox.temp());
        }
        sandbox
    }

    /// The folder that holds everything else.
    pub fn root(&self) -> &Path {
        &self.root
    }

    /// The project folder.
    pub fn project(&self) -> &Path {
        &self.project
    }

    /// The home folder.
    pub fn home(&self) -> PathBuf {
        self.root.join("home")
    }

    /// The temporary folder.
    pub fn temp(&self) -> PathBuf {
        self.root.join("tmp")
    }

    /// The folder that comes first on `PATH`.
    pub fn bin(&self) -> PathBuf {
        self.root.join("bin")
    }

    /// The absolute form of a path that is relative to the project or starts with `~/`.
    pub fn path(&self, path: impl AsRef<Path>) -> PathBuf {
        let path = path.as_ref();
        let absolute =
            path.strip_prefix("~").map_or_else(|_| self.project.join(path), |rest| self.home().join(rest));
        absolute.components().collect()
    }

    /// Sets a variable for every program started from now on.
    pub fn set_env(&mut self, name: &str, value: impl AsRef<OsStr>) {
        self.env.insert(name.into(), value.as_ref().into());
    }

    /// Removes a variable for every program started from now on.
    pub fn unset_env(&mut self, name: &str) {
        self.env.remove(OsStr::new(name));
    }

    /// Lets `cargo` and `rustfmt` find their toolchain, which rustup would seek in the scratch home.
    pub fn use_rust_toolchain(&mut self) {
        self.set_env("RUSTUP_HOME", env::home_dir().expect("a home folder").join(".rustup"));
        for name in ["RUSTUP_HOME", "RUSTUP_TOOLCHAIN"] {
            if let Some(value) = env::var_os(name) {
                self.set_env(name, value);
            }
        }
    }

    /// Creates a folder and those above it, and returns its path.
    pub fn mkdir(&self, path: impl AsRef<Path>) -> PathBuf {
        let path = self.path(path);
        fs::create_dir_all(&path).unwrap_or_else(|error| panic!("{}: {error}", path.display()));
        path
    }

    /// Writes a file, creating the folders above it, and returns its path.
    pub fn write(&self, path: impl AsRef<Path>, contents: impl AsRef<[u8]>) -> PathBuf {
        let path = self.path(path);
        self.mkdir(path.parent().expect("a file has a folder"));
        fs::write(&path, contents).unwrap_or_else(|error| panic!("{}: {error}", path.display()));
        path
    }

    /// Writes the project's `.claude/hookset.json`.
    pub fn options(&self, options: serde_json::Value) -> PathBuf {
        self.write(".claude/hookset.json", format!("{options:#}\n"))
    }

    /// The text of a file.
    pub fn read(&self, path: impl AsRef<Path>) -> String {
        let path = self.path(path);
        fs::read_to_string(&path).unwrap_or_else(|error| panic!("{}: {error}", path.display()))
    }

    /// Every regular file below a folder, sorted. Symlinks are not followed.
    pub fn files(&self, folder: impl AsRef<Path>) -> Vec<PathBuf> {
        let mut files = Vec::new();
        for entry in fs::read_dir(self.path(folder)).into_iter().flatten().flatten() {
            match entry.file_type() {
                Ok(kind) if kind.is_dir() => files.extend(self.files(entry.path())),
                Ok(kind) if kind.is_file() => files.push(entry.path()),
                _ => {}
            }
        }
        files.sort();
        files
    }

    /// Writes an executable `sh` script. To put it on `PATH`, write it to `sandbox.bin().join(NAME)`.
    #[cfg(unix)]
    pub fn script(&self, path: impl AsRef<Path>, body: &str) -> PathBuf {
        // Another thread's fork would inherit a file that we had open for writing, and starting the
        // script would then fail with "text file busy". So a child process writes it.
        let path = self.path(path);
        self.mkdir(path.parent().expect("a file has a folder"));
        let write = self.program("sh").args(["-c", r#"cat >"$0" && chmod +x "$0""#]).arg(&path);
        let outcome = write.stdin(format!("#!/bin/sh\n{body}\n")).output();
        assert!(outcome.silent(), "{outcome}");
        path
    }

    /// Puts a binary of the workspace on the sandbox's `PATH`, and returns its path there.
    pub fn install(&self, name: &str) -> PathBuf {
        self.put_on_path(&binary(name), name)
    }

    /// Puts a [`tool`], such as `ruff`, on the sandbox's `PATH`, and returns its path there.
    pub fn install_tool(&self, name: &str) -> PathBuf {
        self.put_on_path(&tool(name), name)
    }

    /// Puts any program on the sandbox's `PATH` under that name, and returns its path there.
    pub fn put_on_path(&self, program: &Path, name: &str) -> PathBuf {
        let installed = self.bin().join(format!("{name}{EXE_SUFFIX}"));
        if !installed.exists() {
            #[cfg(unix)]
            std::os::unix::fs::symlink(program, &installed).expect("a link to the program");
            #[cfg(not(unix))]
            fs::copy(program, &installed).expect("a copy of the program");
        }
        installed
    }

    /// Prepares a run of a binary of the workspace, such as `hook-log`.
    pub fn run(&self, name: &str) -> Run<'_> {
        self.program(binary(name))
    }

    /// Prepares a run of any other program, given by path or found on the sandbox's `PATH`.
    pub fn program(&self, program: impl AsRef<OsStr>) -> Run<'_> {
        Run::new(self, program.as_ref())
    }

    /// Runs a script in the project, with no hook around it, and returns its output. Each command must succeed.
    #[track_caller]
    pub fn sh(&self, script: &str) -> String {
        let outcome = self.program("sh").args(["-ec", script]).output();
        assert_eq!(outcome.code, 0, "{script}: {outcome}");
        outcome.stdout
    }

    /// Replaces the scratch paths in `text` by `[PROJECT]`, `[HOME]`, `[TMP]` and `[ROOT]`.
    pub fn normalize(&self, text: &str) -> String {
        self.placeholders().apply(text)
    }

    pub(crate) fn placeholders(&self) -> Placeholders {
        Placeholders([
            (self.project.clone(), "[PROJECT]"),
            (self.home(), "[HOME]"),
            (self.temp(), "[TMP]"),
            (self.root.clone(), "[ROOT]"),
        ])
    }
}

/// Scratch paths, innermost first, and what stands for them in a snapshot.
#[derive(Clone, Debug)]
pub(crate) struct Placeholders([(PathBuf, &'static str); 4]);

impl Placeholders {
    pub(crate) fn apply(&self, text: &str) -> String {
        // One snapshot serves every system, so Windows paths get forward slashes, in JSON too.
        let portable = |text: &str| match cfg!(windows) {
            true => text.split_inclusive('\n').map(forward_slashes).collect(),
            false => text.to_owned(),
        };
        let replace = |text: String, (path, name): &(PathBuf, &str)| {
            text.replace(&portable(&path.to_string_lossy()), name)
        };
        self.0.iter().fold(portable(text), replace)
    }
}

/// In a line of JSON a separator is doubled, and a single backslash starts an escape.
fn forward_slashes(line: &str) -> String {
    line.replace(if line.trim_start().starts_with(['{', '"']) { r"\\" } else { r"\" }, "/")
}
