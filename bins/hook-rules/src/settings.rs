//! Reading Claude Code's settings: which entries of ours they have.

use std::env;
use std::path::{Path, PathBuf};

use hookset::{Project, Value, client, text};

use crate::{plugin, prompt};

/// The plugin's own hooks, for when only the settings say that it is enabled.
const PLUGIN_EVENTS: &str = "PreToolUse PostToolUse PostToolUseFailure PermissionRequest PermissionDenied \
    UserPromptSubmit UserPromptExpansion Stop StopFailure SubagentStart SubagentStop TeammateIdle TaskCreated \
    TaskCompleted SessionStart SessionEnd PreCompact PostCompact Notification Elicitation ElicitationResult \
    ConfigChange InstructionsLoaded";

/// Whether this is the plugin's call, and a settings entry makes the same one.
pub(crate) fn is_plugin_beside_settings(project: &Project, event: &str) -> bool {
    Settings::in_files(plugin::hooks_file()).covers_all(event)
        && Settings::in_files(settings_files(project)).covers_all(event)
}

/// The entries of ours that the client has.
#[derive(Default)]
pub(crate) struct Settings {
    pub(crate) entries: Vec<OurEntry>,
    /// The settings make a session distrust the project, which a terminal's environment does not show.
    pub(crate) distrusts: bool,
}

pub(crate) struct OurEntry {
    pub(crate) event: String,
    pub(crate) matcher: Option<String>,
    pub(crate) prompt: Option<String>,
    /// `FILE:LINE`, for a prompt.
    pub(crate) place: String,
}

impl Settings {
    /// In the settings files and in the plugin.
    pub(crate) fn find(project: &Project) -> Self {
        let mut found = Self::in_files(plugin::hooks_file());
        let (mut enabled, mut trust) = (false, None);
        for file in settings_files(project) {
            let settings = found.read(&file);
            trust = settings["env"][client::TRUST_VARIABLE].as_str().map(|value| value == "1").or(trust);
            let plugins = settings["enabledPlugins"].as_object().into_iter().flatten();
            let ours = plugins.filter(|(name, _)| name.starts_with("hook-rules@"));
            enabled = ours.map(|(_, on)| *on != false).next_back().unwrap_or(enabled);
        }
        found.distrusts = !trust.unwrap_or(!enabled || found.commands().next().is_some());
        let entry =
            |event: &str| OurEntry { event: event.into(), matcher: None, prompt: None, place: String::new() };
        found.entries.extend(PLUGIN_EVENTS.split_whitespace().filter(|_| enabled).map(entry));
        found
    }

    fn in_files(files: impl IntoIterator<Item = PathBuf>) -> Self {
        let mut found = Self::default();
        files.into_iter().for_each(|file| _ = found.read(&file));
        found
    }

    /// The entries that start this program.
    pub(crate) fn commands(&self) -> impl Iterator<Item = &OurEntry> {
        self.entries.iter().filter(|entry| entry.prompt.is_none())
    }

    fn covers_all(&self, event: &str) -> bool {
        self.commands().any(|entry| entry.event == event && entry.matcher.is_none())
    }

    /// A file that the client cannot read registers nothing.
    fn read(&mut self, file: &Path) -> Value {
        let source = text::read(file).ok().flatten().unwrap_or_default();
        let settings: Value = serde_json::from_str(&source).unwrap_or_default();
        for (event, group, hook) in hooks_in(&settings) {
            let prompt = hook["prompt"].as_str().filter(|prompt| prompt.starts_with(prompt::MARK));
            if prompt.is_none() && !starts(hook, "hook-rules") {
                continue;
            }
            let mark = prompt.and_then(|prompt| prompt.split_inclusive(']').next());
            let line =
                mark.and_then(|mark| source.find(mark)).map_or(1, |at| text::line_of(&source, &source[at..]));
            self.entries.push(OurEntry {
                event: event.into(),
                matcher: group["matcher"]
                    .as_str()
                    .filter(|text| !matches!(*text, "" | "*" | ".*"))
                    .map(String::from),
                prompt: prompt.map(String::from),
                place: format!("{}:{line}", file.display()),
            });
        }
        settings
    }
}

/// The client reads those of the folder that it was launched in, which a worktree entered later is not.
fn settings_files(project: &Project) -> impl Iterator<Item = PathBuf> {
    let launch = env::var_os("CLAUDE_PROJECT_DIR").filter(|folder| !folder.is_empty());
    let launch = launch.map_or_else(|| project.clone(), |folder| Project::at(folder.as_ref()));
    client::settings_files(&launch).into_iter().map(|(_, file)| file)
}

/// Each entry of a settings file, with its event and its group.
pub(crate) fn hooks_in(settings: &Value) -> impl Iterator<Item = (&str, &Value, &Value)> {
    fn items(list: &Value) -> impl Iterator<Item = &Value> {
        list.as_array().into_iter().flatten()
    }
    let events = settings["hooks"].as_object().into_iter().flatten();
    let groups = events.flat_map(|(event, groups)| items(groups).map(move |group| (event.as_str(), group)));
    groups.flat_map(|(event, group)| items(&group["hooks"]).map(move |hook| (event, group, hook)))
}

/// Whether an entry's command names `program`.
pub(crate) fn starts(hook: &Value, program: &str) -> bool {
    let words = hook["command"].as_str().unwrap_or_default().split([' ', '"', '\'']);
    words
        .filter_map(|word| word.rsplit(['/', '\\']).next())
        .any(|name| name.trim_end_matches(".exe") == program)
}
