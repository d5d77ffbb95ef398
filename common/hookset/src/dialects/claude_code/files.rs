//! Where Claude Code keeps its files.

use std::env;
use std::path::{Path, PathBuf};

use crate::dialects::known::Client;

/// Claude Code's folder, in a project and in the home folder. hookset keeps its own files there too.
pub const FOLDER: &str = ".claude";

/// The names of the settings files in a [`FOLDER`].
pub const SETTINGS_NAMES: [&str; 2] = ["settings.json", "settings.local.json"];

/// What Claude Code and its hooks keep in a project, and is nobody's work. A folder ends in `/`.
pub const SESSION_FILES: [&str; 3] = [".claude/logs/", ".claude/worktrees/", ".claude/settings.local.json"];

/// The variable that tells a hook the [folder of the launch](crate::client::launch_folder).
pub const PROJECT_VARIABLE: &str = "CLAUDE_PROJECT_DIR";

/// The variable that tells a plugin's hooks the plugin's folder.
pub const PLUGIN_VARIABLE: &str = "CLAUDE_PLUGIN_ROOT";

/// The variable with which a user on Windows chooses the bash that runs hooks.
pub const BASH_VARIABLE: &str = "CLAUDE_CODE_GIT_BASH_PATH";

/// Whose settings a file holds, from the weakest to the strongest.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum SettingsLayer {
    /// A person's, for all projects.
    User,
    /// The project's, shared through git.
    Project,
    /// A person's, for one project.
    Local,
    /// An organisation's.
    Managed,
}

impl SettingsLayer {
    /// This layer's file for the project at `root`. It need not exist.
    pub fn file(self, root: &Path) -> Option<PathBuf> {
        let managed = match env::consts::OS {
            "macos" => "/Library/Application Support/ClaudeCode",
            "windows" => r"C:\Program Files\ClaudeCode",
            _ => "/etc/claude-code",
        };
        Some(match self {
            Self::User => config_folder()?.join("settings.json"),
            Self::Project => root.join(FOLDER).join("settings.json"),
            Self::Local => root.join(FOLDER).join("settings.local.json"),
            Self::Managed => Path::new(managed).join("managed-settings.json"),
        })
    }
}

/// For a launch in `root`, whose main checkout has its `top` there. In a subfolder or a linked worktree it also
/// loads the main checkout's local settings, but not the shared ones.
pub(crate) fn settings_files(root: &Path, top: &Path) -> Vec<(SettingsLayer, PathBuf)> {
    use SettingsLayer::{Local, Managed, User};
    let mut files: Vec<(SettingsLayer, PathBuf)> = Vec::new();
    for (layer, folder) in
        [(User, root), (SettingsLayer::Project, root), (Local, top), (Local, root), (Managed, root)]
    {
        let new = layer.file(folder).filter(|file| files.iter().all(|(_, known)| known != file));
        files.extend(new.map(|file| (layer, file)));
    }
    files
}

/// The folder of further managed settings files. It need not exist.
pub fn managed_settings_folder() -> Option<PathBuf> {
    SettingsLayer::Managed.file(Path::new("")).map(|file| file.with_extension("d"))
}

/// Whether, by its name alone, `path` could be a settings file of any layer, or the managed ones' folder.
pub fn is_named_like_settings(path: &Path) -> bool {
    let name = path.file_name().unwrap_or_default().to_string_lossy().to_ascii_lowercase();
    name.strip_suffix(".json").is_some_and(|stem| stem.contains("settings"))
        || matches!(&*name, "claude-code" | "claudecode")
        || path.parent().is_some_and(|folder| folder.ends_with("managed-settings.d"))
}

/// Claude Code's config folder: `CLAUDE_CONFIG_DIR`, or `.claude` in the home folder.
pub fn config_folder() -> Option<PathBuf> {
    Client::Claude.user_folder()
}
