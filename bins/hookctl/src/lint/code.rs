//! The text that an entry runs.

use std::path::{Path, PathBuf};

use super::commands::{Site, script_text};

/// The command line of an entry, or a script that it runs.
pub(super) struct Code {
    pub file: Option<PathBuf>,
    pub text: String,
}

impl Code {
    /// The command line, and then its scripts.
    pub(super) fn of(site: &Site) -> Vec<Self> {
        let files = site.script.commands.iter().filter_map(|command| site.file(command));
        let scripts = files
            .filter(|file| !is_system_program(file))
            .filter_map(|file| Some(Self { text: script_text(&file)?, file: Some(file) }));
        [Self { file: None, text: site.entry.label() }].into_iter().chain(scripts).collect()
    }

    /// The lines that are no comments, with their numbers.
    pub(super) fn lines(&self) -> impl Iterator<Item = (usize, &str)> {
        (1..)
            .zip(self.text.lines().map(str::trim))
            .filter(|(_, line)| !line.starts_with('#') && !line.starts_with("//"))
    }
}

pub(super) fn is_system_program(file: &Path) -> bool {
    ["/bin", "/usr/bin", "/opt/homebrew"].iter().any(|folder| file.starts_with(folder))
}
