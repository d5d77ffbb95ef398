//! Starting an entry's command the way the client does.

use std::collections::{BTreeMap, HashMap};
use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::{Mutex, PoisonError};
use std::time::Duration;

use hookset::client::{PLUGIN_VARIABLE, PROJECT_VARIABLE};
use hookset::process::{self, Finished};
use hookset_claude::invocation::script_of;
use hookset_claude::invocation::{PLACEHOLDERS, PLUGIN_DATA};
use hookset_claude::shell::Word;

use super::{SettingsEntry, Setup};

/// The environment that hooks get.
pub(crate) struct Launcher {
    variables: BTreeMap<OsString, OsString>,
    /// Searching `PATH` costs a good part of what starting a small hook does.
    found: Mutex<HashMap<String, Option<PathBuf>>>,
}

impl Launcher {
    /// With those of hookctl's own variables that `inherits` accepts, then the settings' `env`.
    pub(crate) fn new(setup: &Setup, inherits: impl Fn(&str) -> bool) -> Self {
        let variables = std::env::vars_os().filter(|(name, _)| inherits(&name.to_string_lossy()));
        let mut launcher = Self { variables: BTreeMap::new(), found: Mutex::default() };
        variables.for_each(|(name, value)| launcher.set(&name.to_string_lossy(), value));
        setup.merged("env").into_iter().for_each(|(name, value)| launcher.set(&name, value));
        launcher.set("CLAUDECODE", "1");
        launcher.set(PROJECT_VARIABLE, setup.project.root());
        launcher
    }

    pub(crate) fn set(&mut self, name: &str, value: impl Into<OsString>) {
        self.variables
            .insert(if cfg!(windows) { name.to_uppercase() } else { name.into() }.into(), value.into());
    }

    /// Takes back what the settings say of a variable.
    pub(crate) fn reset(&mut self, name: &str) {
        self.variables.retain(|key, _| !key.eq_ignore_ascii_case(name));
        std::env::var_os(name).into_iter().for_each(|value| self.set(name, value));
    }

    /// The value that `entry` gets for a variable.
    pub(crate) fn variable(&self, entry: &SettingsEntry, name: &str) -> Option<String> {
        let value: OsString = match name {
            PLUGIN_VARIABLE => entry.plugin.as_ref()?.root.clone().into(),
            PLUGIN_DATA => entry.plugin.as_ref()?.data_folder().into(),
            _ => self.variables.get(&OsString::from(name))?.clone(),
        };
        Some(value.to_string_lossy().into())
    }

    pub(crate) fn expand(&self, entry: &SettingsEntry, word: &Word) -> Option<String> {
        word.expand(|name| self.variable(entry, name))
    }

    /// The file that a command's name stands for. One with a slash need not exist.
    pub(crate) fn find(&self, program: &str, cwd: &Path) -> Option<PathBuf> {
        if program.contains(std::path::is_separator) {
            return Some(cwd.join(program));
        }
        let search = || which::which_in(program, self.variables.get(&OsString::from("PATH")), cwd).ok();
        self.found
            .lock()
            .unwrap_or_else(PoisonError::into_inner)
            .entry(program.into())
            .or_insert_with(search)
            .clone()
    }

    /// The process for `entry`, or why the client cannot start it.
    pub(crate) fn command(&self, entry: &SettingsEntry, cwd: &Path) -> Result<Command, String> {
        if entry.plugin.is_none() && entry.label().contains("${CLAUDE_PLUGIN_") {
            return Err("only a plugin's hooks can use a plugin's variables".into());
        }
        let words: Vec<String> = match (entry.node.get("args"), entry.node.text("shell")) {
            (Some(_), _) => {
                let words = script_of(&entry.node).commands.into_iter().flat_map(|command| command.words);
                words.map(|word| self.expand(entry, &word).unwrap_or_default()).collect()
            }
            (None, Some("powershell")) => {
                ["pwsh", "-NoProfile", "-Command", entry.command()].map(String::from).into()
            }
            (None, _) => [if cfg!(windows) { "bash" } else { "/bin/sh" }, "-c", entry.command()]
                .map(String::from)
                .into(),
        };
        let (program, args) = words.split_first().ok_or("there is no command")?;
        let mut command =
            Command::new(self.find(program, cwd).ok_or_else(|| format!("`{program}` is not on PATH"))?);
        command.args(args).current_dir(cwd).env_clear().envs(&self.variables);
        command.envs(PLACEHOLDERS.iter().filter_map(|name| Some((name, self.variable(entry, name)?))));
        Ok(command)
    }

    pub(crate) fn run(command: Command, payload: &str, timeout: Duration) -> Result<Finished, String> {
        let program = command.get_program().to_string_lossy().into_owned();
        process::run(command, payload.as_bytes(), timeout).map_err(|error| format!("{program}: {error}"))
    }
}
