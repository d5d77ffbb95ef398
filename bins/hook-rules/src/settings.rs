//! The entries of ours in Claude Code's settings.

use hookset::{Project, client};
use hookset_claude::{SettingsEntry, Setup, Version};

use crate::rules::Problem;
use crate::{plugin, prompt};

const PROGRAM: &str = "hook-rules";

pub(crate) struct Settings(Setup);

/// Whether this is the plugin's call, and a settings entry makes the same one.
pub(crate) fn is_plugin_beside_settings(project: &Project, event: &str) -> bool {
    let Some(root) = plugin::root() else { return false };
    let covers = |settings: &Settings, in_plugin: bool| {
        let mut own = settings.commands().filter(|entry| entry.plugin.is_some() == in_plugin);
        own.any(|entry| entry.event.name == event && matcher(entry).is_none())
    };
    let mut settings = Settings::without_plugins(project);
    covers(&settings, false) && {
        settings.0.add_plugins(&[root], []);
        covers(&settings, true)
    }
}

impl Settings {
    /// In the settings files and in the plugin.
    pub(crate) fn find(project: &Project) -> Self {
        let mut settings = Self::without_plugins(project);
        settings.0.add_plugins(plugin::root().as_slice(), settings.our_plugins());
        settings
    }

    /// The client reads those of the folder that it was launched in, which a worktree entered later is not.
    fn without_plugins(project: &Project) -> Self {
        let launch = client::launch_folder().map_or_else(|| project.clone(), |folder| Project::at(&folder));
        Self(Setup::load(launch, Version::default(), &[]))
    }

    fn our_plugins(&self) -> impl Iterator<Item = String> + use<> {
        self.0.enabled_plugins().filter(|id| id.split('@').next() == Some(PROGRAM))
    }

    /// The entries that start this program.
    pub(crate) fn commands(&self) -> impl Iterator<Item = &SettingsEntry> {
        self.0.entries().filter(|entry| entry.off.is_none() && entry.mentions(PROGRAM))
    }

    /// The entries in which a model judges one of our rules.
    pub(crate) fn prompts(&self) -> impl Iterator<Item = &SettingsEntry> {
        let is_ours =
            |entry: &&SettingsEntry| !entry.is_command() && entry.command().starts_with(prompt::MARK);
        self.0.entries().filter(|entry| entry.off.is_none()).filter(is_ours)
    }

    /// Whether they make a session distrust the project, which a terminal's environment does not show.
    pub(crate) fn distrusts(&self) -> bool {
        let is_only_plugin =
            || self.our_plugins().next().is_some() && self.commands().all(|entry| entry.plugin.is_some());
        self.0.merged("env").get(client::TRUST_VARIABLE).map_or_else(is_only_plugin, |value| value != "1")
    }

    /// What keeps the client from starting this program at all, if something does.
    pub(crate) fn obstacle(&self) -> Option<Problem> {
        if self.commands().next().is_some() {
            return None;
        }
        if let Some((file, switch)) = self.0.kill_switch() {
            let place = format!("{}:{}", file.source.path.display(), file.source.line(switch.start));
            return Some(Problem::new(&place, format!("no rule runs, since `{}` is true", switch.name())));
        }
        let entry = self.0.entries().find(|entry| entry.mentions(PROGRAM))?;
        Some(problem(entry, &format!("no rule runs: {}; see `hookctl lint`", entry.off.as_ref()?)))
    }
}

/// The entry's matcher, unless it takes everything.
pub(crate) fn matcher(entry: &SettingsEntry) -> Option<&str> {
    entry.matcher_text().filter(|text| !matches!(*text, "" | "*" | ".*"))
}

pub(crate) fn problem(entry: &SettingsEntry, cause: &str) -> Problem {
    Problem::new(&format_args!("{}:{}", entry.source.path.display(), entry.line()), cause)
}
