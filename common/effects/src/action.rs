//! What a tool does, whatever a client calls the tool and its arguments.

use serde_json::Value;

use crate::machine::{Machine, Reading};
use crate::model::{Word, WriteKind};
use crate::programs::{apply_patch, picked_by_globs};
use crate::syntax::Code;
use crate::{mcp, shell, windows};

/// One call of a tool. A path may be relative, or begin with `~`.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Action<'a> {
    /// Runs a Bash command.
    Shell {
        /// The command line.
        command: &'a str,
        /// Whether it runs in the agent's own shell, so that its `cd` lasts.
        own_shell: bool,
    },
    /// Runs this PowerShell command.
    PowerShell(&'a str),
    /// Shows the model this file.
    Read(&'a str),
    /// Makes this file, or overwrites it whole.
    Write(&'a str),
    /// Changes this file in place.
    Edit(&'a str),
    /// Adds, changes, moves and deletes the [files of this patch](crate::FilePatch).
    Patch(&'a str),
    /// Searches the contents of files.
    Search {
        /// The file, or the folder with all below it.
        path: &'a str,
        /// If there are any, only the files that they pick.
        globs: Vec<String>,
        /// Whether the model gets the lines that match, and not only the files' names.
        shows_lines: bool,
    },
    /// A tool that is judged by the words in its name and in its arguments' names, as an MCP server's is.
    Mcp {
        /// The server's name, if there is one.
        server: &'a str,
        /// The tool's name there.
        tool: &'a str,
        /// The arguments.
        input: &'a Value,
    },
}

pub(crate) fn play(m: &mut Machine, action: &Action) {
    let mut write = |file: &str, kind: WriteKind| {
        let file = path(m, file);
        m.open(&file, kind);
    };
    match *action {
        Action::Write(file) => write(file, WriteKind::Replace),
        Action::Edit(file) => write(file, WriteKind::Edit),
        Action::Patch(patch) => apply_patch(m, patch, path),
        Action::Shell { command, .. } => shell::play_with(m, m.place.shell, &Code::known(command), &[], &[]),
        Action::PowerShell(command) => windows::powershell(m, &command.into()),
        Action::Read(file) => {
            let file = path(m, file);
            let contents = m.read(&file);
            m.print(contents);
        }
        Action::Search { path: root, ref globs, shows_lines } => {
            let root = path(m, root);
            let root = picked_by_globs(m, &root, globs);
            let matches = m.read_as(&root, Reading { recursive: true, search: true, revision: None });
            if shows_lines {
                m.print(matches);
            }
        }
        Action::Mcp { server, tool, input } => mcp::play(m, server, tool, input),
    }
}

/// A path as a tool takes it: with `~`, and perhaps spelt for Windows.
pub(crate) fn path(m: &mut Machine, text: &str) -> Word {
    match text.strip_prefix('~').filter(|rest| rest.is_empty() || rest.starts_with(['/', '\\'])) {
        Some(rest) => m.home().between("", &rest.replace('\\', "/")),
        None if crate::paths::has_drive(text) => windows::path(m, &text.into()),
        None => text.into(),
    }
}
