//! Where Claude Code keeps its files.

use std::env;
use std::path::{Path, PathBuf};

use crate::Project;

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
            Self::Project => root.join(".claude").join("settings.json"),
            Self::Local => root.join(".claude").join("settings.local.json"),
            Self::Managed => Path::new(managed).join("managed-settings.json"),
        })
    }
}

/// The settings files of a client that was launched in `launch`, weakest first. They need not exist.
///
/// In a subfolder or a linked worktree it also loads the main checkout's local settings, but not
/// the shared ones.
pub fn settings_files(launch: &Project) -> Vec<(SettingsLayer, PathBuf)> {
    use SettingsLayer::{Local, Managed, User};
    let root = launch.root();
    let top = launch.checkout().map(|checkout| Project::at(&checkout.top));
    let top = top.map_or_else(|| root.into(), |top| top.main_root().unwrap_or_else(|| top.root().into()));
    let mut files: Vec<(SettingsLayer, PathBuf)> = Vec::new();
    for (layer, folder) in
        [(User, root), (SettingsLayer::Project, root), (Local, &top), (Local, root), (Managed, root)]
    {
        let new = layer.file(folder).filter(|file| files.iter().all(|(_, known)| known != file));
        files.extend(new.map(|file| (layer, file)));
    }
    files
}

/// The client's config folder: `CLAUDE_CONFIG_DIR`, or `.claude` in the home folder.
pub fn config_folder() -> Option<PathBuf> {
    let named = env::var_os("CLAUDE_CONFIG_DIR").filter(|folder| !folder.is_empty());
    named.map(PathBuf::from).or_else(|| Some(env::home_dir()?.join(".claude")))
}
