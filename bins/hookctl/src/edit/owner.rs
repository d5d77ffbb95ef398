//! Which entries are one program's.

use std::path::{Path, PathBuf};

use hookset_claude::invocation::name_of;
use hookset_claude::json::Node;

use super::{Target, is_same_file};
use crate::family;
use crate::model::Invocation;

/// Another installer, and the comment with which it marks its commands.
pub(crate) const FOREIGN_NAME: &str = "define-claude-code-hooks";
pub(crate) const FOREIGN_MARK: &str = "__managed_by_define_claude_code_hooks__";

/// Tells one program's entries from all others.
pub(crate) struct Owner {
    pub name: String,
    /// Its file, if others may have the same name.
    path: Option<PathBuf>,
    project: PathBuf,
}

impl Owner {
    /// The program with that name or path, which need not exist any more.
    pub(crate) fn new(hook: &str, target: &Target) -> Self {
        let name = name_of(family::full_name(hook));
        let is_path = hook.contains(std::path::is_separator) && !family::has(name);
        Self { name: name.into(), path: is_path.then(|| hook.into()), project: target.project.root().into() }
    }

    pub(crate) fn owns(&self, entry: &Node) -> bool {
        if let Some(prompt) = entry.text("prompt") {
            return prompt.starts_with(&format!("[{}:", self.name));
        }
        if self.name == FOREIGN_NAME {
            return entry.text("command").is_some_and(|command| command.contains(FOREIGN_MARK));
        }
        let is_namesake =
            |own: &Path| self.file_of(entry).is_some_and(|file| file.exists() && !is_same_file(&file, own));
        Invocation::of(entry).is_some_and(|invocation| invocation.name == self.name)
            && !self.path.as_deref().is_some_and(is_namesake)
    }

    /// The file that `entry` starts.
    fn file_of(&self, entry: &Node) -> Option<PathBuf> {
        let path = Invocation::of(entry)?.word.expand(|name| match name {
            "CLAUDE_PROJECT_DIR" => Some(self.project.to_string_lossy().into()),
            _ => std::env::var(name).ok(),
        })?;
        if path.contains(std::path::is_separator) {
            Some(self.project.join(path))
        } else {
            which::which(path).ok()
        }
    }

    /// Whether `entry` starts that very file.
    pub(crate) fn starts(&self, entry: &Node, file: &Path) -> bool {
        self.file_of(entry).is_some_and(|own| is_same_file(&own, file))
    }
}
