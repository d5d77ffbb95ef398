//! Asking git a question: with no lock taken, no network, and no program that the repository configures.

use std::ffi::OsStr;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::Duration;

use anyhow::{Context, Result, bail};

use crate::process::{self, Finished};
use crate::text;

const HARMLESS: [(&str, &str); 5] = [
    // Before 2.36 git would take `false` for the name of a program.
    ("core.fsmonitor", ""),
    ("core.hooksPath", "/dev/null"),
    ("log.showSignature", "false"),
    ("protocol.allow", "never"),
    ("color.ui", "false"),
];

/// The id that git gives a file with these contents, unless it converts them or the repository uses SHA-256.
pub fn blob_id(contents: &[u8]) -> sha1_smol::Digest {
    let mut hash = sha1_smol::Sha1::from(format!("blob {}\0", contents.len()));
    hash.update(contents);
    hash.digest()
}

/// Git, as run in one folder. Only for commands that read.
#[derive(Clone, Debug)]
pub struct Git {
    folder: PathBuf,
    timeout: Duration,
    config: Vec<(String, String)>,
    is_unfiltered: bool,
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
        let config = HARMLESS.iter().map(|&(key, value)| (key.into(), value.into())).collect();
        Self { folder: folder.into(), timeout: Duration::from_secs(5), config, is_unfiltered: false }
    }

    /// The same with another time for each answer.
    #[must_use]
    pub fn timeout(self, timeout: Duration) -> Self {
        Self { timeout, ..self }
    }

    /// The same with the repository's own content filters switched off. Any command that compares
    /// files in the work tree needs this; `diff` also needs `--no-ext-diff --no-textconv`.
    ///
    /// In place of git-crypt's filter, the `git-crypt` on the `PATH` is run, which only reads.
    pub fn without_filters(&self) -> Result<Self> {
        const BAD_USAGE: i32 = 129;
        if self.is_unfiltered {
            return Ok(self.clone());
        }
        let filters = ["config", "-z", "--name-only", "--get-regexp", r"^filter\."];
        let list = |origin| self.run([&filters[..2], &[origin], &filters[2..]].concat());
        let mut listed = list("--show-scope")?;
        // Before 2.26 git does not tell whose a setting is, so that all filters go.
        if listed.code() == Some(BAD_USAGE) {
            listed = list("--show-origin")?;
        }
        let Ok(listed) = str::from_utf8(&listed.stdout) else { bail!("a git filter's name is not text") };
        let mut words = listed.split('\0');
        let mut git = self.clone().with_no_own_filters();
        while let Some((scope, key)) = words.next().zip(words.next()) {
            if !matches!(scope, "system" | "global" | "command")
                && let Some((filter, setting)) =
                    key.strip_prefix("filter.").and_then(|it| it.rsplit_once('.'))
            {
                match (git_crypt(filter), setting) {
                    (Some(command), "clean") => git.config.push((key.into(), command)),
                    (Some(_), _) => git.config.push((key.into(), String::new())),
                    (None, _) => git = git.without_filter(filter),
                }
            }
        }
        Ok(git)
    }

    /// The same with one filter switched off, whoever has set it up.
    #[must_use]
    pub fn without_filter(mut self, name: &str) -> Self {
        let off = [("clean", ""), ("smudge", ""), ("process", ""), ("required", "false")];
        self.config.extend(off.map(|(key, value)| (format!("filter.{name}.{key}"), value.into())));
        self
    }

    /// The same for a repository that is known to set up no filter, which spares asking git.
    #[must_use]
    pub fn with_no_own_filters(self) -> Self {
        Self { is_unfiltered: true, ..self }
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
        git.arg("-C").arg(&self.folder).args(["--no-optional-locks", "--no-pager"]);
        for (number, (key, value)) in self.config.iter().enumerate() {
            // `-c` would split the name at its `=`. A git older than 2.31 refuses the other form.
            if key.contains('=') {
                let variable = format!("HOOKSET_GIT_{number}");
                git.arg(format!("--config-env={key}={variable}")).env(variable, value);
            } else {
                git.args(["-c", &format!("{key}={value}")]);
            }
        }
        git.args(args);
        for inherited in ["GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE", "GIT_COMMON_DIR"] {
            git.env_remove(inherited);
        }
        git.envs([("GIT_NO_LAZY_FETCH", "1"), ("GIT_ALLOW_PROTOCOL", ""), ("LC_ALL", "C")]);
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

/// The command of one of git-crypt's filters, which are named after their key.
fn git_crypt(filter: &str) -> Option<String> {
    let is_plain = |key: &&str| key.chars().all(|c| c.is_ascii_alphanumeric() || "-_".contains(c));
    match filter.strip_prefix("git-crypt")? {
        "" => Some("git-crypt clean".into()),
        key => Some(format!("git-crypt clean --key-name={}", key.strip_prefix('-').filter(is_plain)?)),
    }
}
