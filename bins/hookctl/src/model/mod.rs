//! A model of the client: which of its hooks it starts for a call, how, and what comes of it. Tests run
//! the same settings through this and through the real client.

use std::path::PathBuf;

use hookset::{Context, Project, Result};

use crate::error::Code;

mod call;
mod condition;
mod dispatch;
mod launch;
mod result;

pub(crate) use call::{EventCall, event_named};
pub(crate) use condition::Condition;
pub(crate) use dispatch::{Cause, Dispatch};
pub(crate) use hookset_claude::{
    Decision, Invocation, Layer, Matcher, Pattern, SettingsEntry, SettingsFile, Setup, Version,
};
pub(crate) use launch::Launcher;
pub(crate) use result::HookResult;

/// What the client is started with.
#[derive(clap::Args, Clone, Default)]
pub(crate) struct Start {
    /// Also load this settings file, as `claude --settings` does
    #[arg(long, value_name = "FILE")]
    pub settings: Vec<PathBuf>,

    /// Also load this plugin, as `claude --plugin-dir` does
    #[arg(long, value_name = "FOLDER")]
    pub plugin_dir: Vec<PathBuf>,

    /// The client's version
    #[arg(long, value_name = "X.Y.Z", env = "HOOKASSERT_CLAUDE_VERSION", hide_env_values = true)]
    pub claude_version: Option<Version>,
}

impl Start {
    /// The settings of a client that starts in the working folder.
    pub(crate) fn load(&self) -> Result<Setup> {
        let folder = hookset::client::launch_folder().map_or_else(std::env::current_dir, Ok);
        self.load_in(Project::at(&folder.context("the working folder")?))
    }

    pub(crate) fn load_in(&self, project: Project) -> Result<Setup> {
        if let Some(missing) = self.settings.iter().chain(&self.plugin_dir).find(|path| !path.exists()) {
            return Err(Code::SettingsNotFound.error(format!("{} does not exist", missing.display())));
        }
        let mut setup = Setup::load(project, self.claude_version.unwrap_or_default(), &self.settings);
        setup.add_plugins(&self.plugin_dir, setup.enabled_plugins());
        setup.unreadable.first().cloned().map_or(Ok(setup), |cause| Err(Code::SettingsParse.error(cause)))
    }
}

/// An error if a file is nothing like JSON, so that its hooks cannot even be listed.
pub(crate) fn ensure_readable(setup: &Setup) -> Result<()> {
    let unreadable =
        setup.files.iter().filter(|file| file.root.is_none()).find_map(|file| file.fatal.first());
    unreadable.map_or(Ok(()), |finding| Err(Code::SettingsParse.error(finding.brief())))
}
