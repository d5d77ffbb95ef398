//! Where a call is made.

use std::env;
use std::path::{Path, PathBuf};

use crate::paths;

/// The shell that runs a command.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub enum Shell {
    /// Bash, which stands for `sh` and its kin too.
    #[default]
    Bash,
    /// zsh.
    Zsh,
    /// zsh with neither glob qualifiers nor `=program`.
    PlainZsh,
}

/// The folder and the environment in which a call is made.
#[derive(Debug, Clone)]
pub struct Place {
    cwd: PathBuf,
    overrides: Vec<(String, String)>,
    inherits: bool,
    pub(crate) shell: Shell,
}

impl Place {
    /// A call made in `cwd`, with this process's environment.
    pub fn new(cwd: &Path) -> Place {
        let cwd = std::path::absolute(cwd).unwrap_or_else(|_| cwd.to_owned());
        Place { cwd: paths::tidy(&cwd), overrides: Vec::new(), inherits: true, shell: Shell::Bash }
    }

    /// Forget this process's environment: only variables given here are set.
    #[must_use]
    pub fn isolated(self) -> Place {
        Place { inherits: false, ..self }
    }

    /// Set the shell. Without this it is Bash.
    #[must_use]
    pub fn with_shell(self, shell: Shell) -> Place {
        Place { shell, ..self }
    }

    /// Set a variable.
    #[must_use]
    pub fn with_variable(mut self, name: &str, value: &str) -> Place {
        self.overrides.push((name.to_owned(), value.to_owned()));
        self
    }

    /// Set the home folder.
    #[must_use]
    pub fn with_home(self, home: &Path) -> Place {
        self.with_variable("HOME", &home.to_string_lossy())
    }

    /// Set the temp folder.
    #[must_use]
    pub fn with_temp(self, temp: &Path) -> Place {
        self.with_variable("TMPDIR", &temp.to_string_lossy())
    }

    /// The working folder, absolute.
    pub fn cwd(&self) -> &Path {
        &self.cwd
    }

    /// The home folder.
    pub fn home(&self) -> Option<PathBuf> {
        let named = self.folder("HOME").or_else(|| self.folder("USERPROFILE"));
        named.or_else(|| env::home_dir().filter(|_| self.inherits))
    }

    /// The folder in which `mktemp` works.
    pub fn temp(&self) -> PathBuf {
        self.folder("TMPDIR").or_else(|| self.folder("TEMP")).unwrap_or_else(|| "/tmp".into())
    }

    /// A variable's value.
    pub fn variable(&self, name: &str) -> Option<String> {
        match self.overrides.iter().rfind(|(given, _)| given == name) {
            Some((_, value)) => Some(value.clone()),
            None if self.inherits => env::var(name).ok(),
            None => None,
        }
    }

    pub(crate) fn in_folder(&self, cwd: &Path) -> Place {
        Place { cwd: cwd.to_owned(), ..self.clone() }
    }

    fn folder(&self, name: &str) -> Option<PathBuf> {
        self.variable(name).filter(|value| !value.is_empty()).map(PathBuf::from)
    }
}
