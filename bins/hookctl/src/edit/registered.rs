//! The entries that a client other than Claude Code loads in a project.

use std::fs;
use std::path::{Path, PathBuf};

use hookset::client::Client;
use hookset::{Project, Result, process};

use super::{Editor, Placed, Scope, Target};
use crate::ui;

/// An entry, and where it stands.
pub(crate) struct Registered {
    pub scope: Scope,
    pub file: PathBuf,
    pub line: Option<usize>,
    pub entry: Placed,
}

/// The entries of the user's files and then the project's, whoever wrote them. Those in Claude Code's settings,
/// which some clients run too, come last. Codex's `config.toml` and plugins are not read.
pub(crate) fn entries(client: Client, project: &Project) -> Result<Vec<Registered>> {
    let mut files = Vec::new();
    for own in Target::all_in(client, project) {
        let neighbours = own.path.parent().filter(|_| client == Client::Copilot).map(json_files);
        let paths = neighbours.unwrap_or_else(|| vec![own.path.clone()]);
        files.extend(paths.into_iter().map(|path| (own.scope, path)));
    }
    let imported = Target::all_in(Client::Claude, project).into_iter().filter(|target| {
        client.runs_claude_settings() && (target.scope != Scope::User || client == Client::Cursor)
    });
    files.extend(imported.map(|target| (target.scope, target.path)));

    let mut registered = Vec::new();
    for (scope, file) in files {
        let editor = Editor::preview(&file, client)?;
        let placed = |entry| Registered { scope, file: file.clone(), line: editor.line(&entry), entry };
        registered.extend(editor.entries().into_iter().map(placed));
    }
    Ok(registered)
}

pub(crate) fn json_files(folder: &Path) -> Vec<PathBuf> {
    let files = fs::read_dir(folder).into_iter().flatten().flatten().map(|entry| entry.path());
    let mut files: Vec<_> =
        files.filter(|file| file.extension().is_some_and(|kind| kind == "json")).collect();
    files.sort();
    files
}

impl Registered {
    pub(crate) fn command(&self) -> &str {
        let keys = ["command", "bash", "exec", "powershell", "prompt", "url"];
        keys.iter().find_map(|key| self.entry.node.text(key)).unwrap_or_default()
    }

    /// What it runs, as one would type it.
    pub(crate) fn label(&self) -> String {
        let args = self.entry.node.strings("args").unwrap_or_default().into_iter().map(process::quote);
        [self.command().into()].into_iter().chain(args).collect::<Vec<_>>().join(" ")
    }

    /// `FILE:LINE`, for people.
    pub(crate) fn place(&self) -> String {
        ui::path(&self.file) + &self.line.map(|line| format!(":{line}")).unwrap_or_default()
    }
}
