//! What an entry starts.

use std::env;
use std::path::{Path, PathBuf};

use hookset::client::{Client, FOLDER};
use hookset::text;
use hookset_claude::invocation::{name_of, script_of};
use hookset_claude::json::Node;

use super::Exam;
use crate::edit::is_notice;
use crate::edit::registered::Registered;
use crate::model::Invocation;

/// An entry that is one simple command.
pub(super) struct Hook<'a> {
    pub wired: &'a Registered,
    pub name: String,
    /// The program or script as it is named, with its variables filled in.
    pub spelling: String,
    /// Its file, if that exists.
    pub file: Option<PathBuf>,
    pub args: Vec<String>,
    /// Whether nothing but the program and its arguments stands in the entry.
    pub is_plain: bool,
}

pub(super) fn is_claudes(file: &Path) -> bool {
    file.parent().is_some_and(|folder| folder.ends_with(FOLDER))
        || Client::Claude.user_file().is_some_and(|own| own == file)
}

/// The programs of these entries, each once.
pub(super) fn names(entries: &[&Registered]) -> String {
    let mut names = Vec::new();
    for wired in entries {
        let name = match Invocation::of(&wired.entry.node) {
            _ if is_notice(&wired.entry.node) => "the check that hookset is installed".into(),
            Some(invocation) => invocation.name,
            None => text::clip(wired.command(), 30).into(),
        };
        if !names.contains(&name) {
            names.push(name);
        }
    }
    names.join(", ")
}

impl<'a> Hook<'a> {
    pub(super) fn of(exam: &Exam, wired: &'a Registered) -> Option<Self> {
        let script = script_of(&as_started(exam.client, &wired.entry.node));
        let [command] = script.commands.as_slice() else { return None };
        let variable = |name: &str| match name.strip_suffix("_PROJECT_DIR") {
            Some(_) if matches!(exam.client, Client::Codex | Client::OpenCode) => None,
            Some(_) => Some(exam.project.root().to_string_lossy().into()),
            None => env::var(name).ok(),
        };
        let words = command.words[command.script().unwrap_or(0)..].iter().map(|word| word.expand(variable));
        let mut args = words.collect::<Option<Vec<_>>>()?;
        let spelling = args.remove(0);
        let folder = match exam.client {
            Client::Copilot => exam.top(),
            Client::Cursor if wired.scope == crate::edit::Scope::User => wired.file.parent()?,
            Client::Cursor => exam.project.root(),
            _ => exam.launch,
        };
        let file = match command.script() {
            Some(_) => Some(folder.join(&spelling)).filter(|file| file.exists()),
            None => which::which_in(&spelling, env::var_os("PATH"), folder).ok(),
        };
        let is_plain =
            command.script().is_none() && command.assignments.is_empty() && command.files.is_empty();
        Some(Self { wired, name: name_of(&spelling).into(), spelling, file, args, is_plain })
    }

    pub(super) fn is_imported(&self) -> bool {
        is_claudes(&self.wired.file)
    }
}

/// The entry in Claude Code's form, with only what `client` takes from it.
fn as_started(client: Client, entry: &Node) -> Node {
    let named = |key: &str| Some(entry.get(key)?.clone().named("command"));
    let direct = match client {
        Client::OpenCode => named("command"),
        Client::Copilot => named("exec"),
        _ => None,
    };
    match direct {
        Some(program) => {
            Node::object([program, entry.get("args").cloned().unwrap_or(Node::array([])).named("args")])
        }
        None => {
            Node::object(named("bash").filter(|_| client == Client::Copilot).or_else(|| named("command")))
        }
    }
}
