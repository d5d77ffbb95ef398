//! Asking git a question: with no lock taken, no network, and no program that the repository configures.

use std::ffi::OsStr;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::Duration;

use anyhow::{Context, Result, bail};

use crate::process::{self, Finished};
use crate::text;

const HARMLESS: [(&str, &str); 5] = [
    ("core.fsmonitor", "false"),
    ("core.hooksPath", "/dev/null"),
    ("log.showSignature", "false"),
    ("protocol.allow", "never"),
    ("color.ui", "false"),
];

/// Git, as run in one folder. Only for commands that read.
#[derive(Clone, Debug)]
pub struct Git {
    folder: PathBuf,
    timeout: Duration,
    config: Vec<(String, &'static str)>,
}

/// One line of `git status`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Change {
    /// The state in the index, as in `git status --short`: `M`, `A`, `D`, `U`, `?`, `!` or a space.
    pub index: char,
    /// The state in the work tree, likewise.
    pub work_tree: char,
    /// The path from the top of the work tree. A folder's ends in `/`.
    pub path: String,
}

impl Git {
    /// Git in `folder`, with five seconds for each answer.
    pub fn at(folder: &Path) -> Self {
        let config = HARMLESS.iter().map(|&(key, value)| (key.into(), value)).collect();
        Self { folder: folder.into(), timeout: Duration::from_secs(5), config }
    }

    /// The same with another time for each answer.
    #[must_use]
    pub fn timeout(self, timeout: Duration) -> Self {
        Self { timeout, ..self }
    }

    /// The same with the repository's own content filters switched off. Any command that compares
    /// files in the work tree needs this; `diff` also needs `--no-ext-diff --no-textconv`.
    pub fn without_filters(&self) -> Result<Self> {
        let listed =
            self.run(["config", "-z", "--show-scope", "--name-only", "--get-regexp", r"^filter\."])?;
        let listed = text::decode(&listed.stdout);
        let mut words = listed.split('\0');
        let mut git = self.clone();
        while let Some((scope, key)) = words.next().zip(words.next()) {
            if matches!(scope, "local" | "worktree")
                && let Some((filter, _)) = key.rsplit_once('.')
            {
                let off = [("clean", ""), ("smudge", ""), ("process", ""), ("required", "false")];
                git.config.extend(off.map(|(setting, value)| (format!("{filter}.{setting}"), value)));
            }
        }
        Ok(git)
    }

    /// Runs git, whatever its exit code.
    ///
    /// # Errors
    /// If git is missing or does not answer in time.
    pub fn run(&self, args: impl IntoIterator<Item = impl AsRef<OsStr>>) -> Result<Finished> {
        self.run_with(args, b"")
    }

    fn run_with(&self, args: impl IntoIterator<Item = impl AsRef<OsStr>>, input: &[u8]) -> Result<Finished> {
        let mut git = Command::new("git");
        git.arg("-C").arg(&self.folder).args(["--no-optional-locks", "--no-pager"]).args(args);
        for inherited in ["GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE", "GIT_COMMON_DIR"] {
            git.env_remove(inherited);
        }
        git.envs([("GIT_NO_LAZY_FETCH", "1"), ("GIT_ALLOW_PROTOCOL", ""), ("LC_ALL", "C")]);
        // Not `-c`, which would split a filter's name at an `=`.
        let inherited =
            std::env::var("GIT_CONFIG_COUNT").ok().and_then(|count| count.parse().ok()).unwrap_or(0);
        git.env("GIT_CONFIG_COUNT", (inherited + self.config.len()).to_string());
        for (number, (key, value)) in (inherited..).zip(&self.config) {
            git.env(format!("GIT_CONFIG_KEY_{number}"), key).env(format!("GIT_CONFIG_VALUE_{number}"), value);
        }
        let finished = process::run(git, input, self.timeout).context("cannot start git")?;
        if finished.status.is_none() {
            bail!("git did not answer within {} seconds", self.timeout.as_secs());
        }
        Ok(finished)
    }

    /// What git prints, without the last newline.
    ///
    /// # Errors
    /// As [`run`](Self::run), and with git's own message if it fails.
    pub fn text(&self, args: impl IntoIterator<Item = impl AsRef<OsStr>>) -> Result<String> {
        let printed = self.answer(args, b"")?;
        let printed = text::decode(&printed);
        Ok(printed.strip_suffix('\n').unwrap_or(&printed).into())
    }

    /// The bytes that git prints when it is given `input`.
    ///
    /// # Errors
    /// As [`text`](Self::text).
    pub fn answer(&self, args: impl IntoIterator<Item = impl AsRef<OsStr>>, input: &[u8]) -> Result<Vec<u8>> {
        let finished = self.run_with(args, input)?;
        if !finished.succeeded() {
            bail!("git: {}", text::one_line(&text::decode(&finished.stderr)));
        }
        Ok(finished.stdout)
    }

    /// The uncommitted changes. `args` are further arguments of `git status`, such as
    /// `--untracked-files=all`, or `--` and paths.
    ///
    /// It does not look into submodules, whose own configuration could start programs.
    pub fn status(&self, args: &[&str]) -> Result<Vec<Change>> {
        let status = [
            "status",
            "--porcelain",
            "-z",
            "--no-renames",
            "--untracked-files=normal",
            "--ignore-submodules=dirty",
        ];
        let listed = self.without_filters()?.text(status.iter().chain(args))?;
        let change = |line: &str| {
            let mut states = line.chars();
            Some(Change { index: states.next()?, work_tree: states.next()?, path: line.get(3..)?.into() })
        };
        Ok(listed.split('\0').filter_map(change).collect())
    }
}
