//! The clients beside Claude Code. Each one's file says which hooks it loads, and what keeps it from running them.

use std::path::Path;
use std::sync::Arc;

use hookset::client::Client;
use hookset::{Project, text};
use hookset_claude::json::{self, Flaw, Node, SourceFile};

use super::sheet::Sheet;
use crate::edit::registered::Registered;
use crate::edit::{Scope, entries_in};
use crate::ui;

mod codex;
mod copilot;
mod cursor;
mod gemini;
mod hook;
mod opencode;
mod programs;

/// A look at one client that starts in `launch`.
struct Exam<'a> {
    sheet: &'a mut Sheet,
    client: Client,
    project: &'a Project,
    launch: &'a Path,
    /// The entries of the files that it can load.
    entries: Vec<Registered>,
}

/// A JSON file that could be read.
struct File {
    source: Arc<SourceFile>,
    root: Node,
    /// What keeps it from being JSON.
    flaws: Vec<Flaw>,
}

pub(super) fn examine(sheet: &mut Sheet, client: Client, project: &Project, launch: &Path, state: &Path) {
    let before = sheet.problem_count();
    let mut exam = Exam { sheet, client, project, launch, entries: Vec::new() };
    match client {
        Client::Claude => unreachable!("it has a model of its own"),
        Client::Codex => codex::examine(&mut exam),
        Client::Gemini => gemini::examine(&mut exam),
        Client::Copilot => copilot::examine(&mut exam),
        Client::OpenCode => opencode::examine(&mut exam),
        Client::Cursor => cursor::examine(&mut exam),
    }
    let is_armed = exam.sheet.problem_count() == before;
    if exam.entries.is_empty() {
        if is_armed {
            let fix = format!("run `hookctl init --client {client}`");
            exam.sheet.problem(&format!("{} loads no hooks here", client.title()), &fix);
        }
        return;
    }
    if is_armed {
        let files = exam.entries.chunk_by(|a, b| a.file == b.file).count();
        exam.sheet.fine(
            "settings",
            &format!("{} in {}", ui::count(exam.entries.len(), "hook"), ui::count(files, "file")),
        );
    }
    programs::check(&mut exam, state, is_armed);
}

impl Exam<'_> {
    fn text(&mut self, path: &Path) -> Option<String> {
        let fix = "make it a file that you can read";
        text::read(path).inspect_err(|error| self.sheet.problem(&format!("{error:#}"), fix)).ok()?
    }

    /// A file that the client reads as JSON with comments.
    fn lenient(&mut self, path: &Path) -> Option<File> {
        self.text(path).map(|text| File::parse(path, &json::without_comments(&text), &text))
    }

    /// A file that the client reads as JSON and nothing else.
    fn strict(&mut self, path: &Path) -> Option<File> {
        let mut file = self.text(path).map(|text| File::parse(path, &text, &text))?;
        if std::fs::read(path).is_ok_and(|bytes| bytes.starts_with("\u{feff}".as_bytes())) {
            let fix = json::Fix::advice("save it as UTF-8 without one");
            file.flaws.push(Flaw::new("json-syntax", 0..0, "the file begins with a byte order mark", fix));
        }
        Some(file)
    }

    /// Reports why the client takes nothing from the file, if there is a reason. Returns whether it does take it.
    fn accepts(&mut self, file: &File, more: impl IntoIterator<Item = Flaw>) -> bool {
        let flaws = if file.flaws.is_empty() { more.into_iter().collect() } else { file.flaws.clone() };
        for mut flaw in flaws.iter().cloned() {
            flaw.message += &format!(", so {} drops the whole file", self.client.title());
            self.sheet.finding(&flaw.within(&file.source));
        }
        flaws.is_empty()
    }

    fn entries_of(&self, scope: Scope, file: &File) -> Vec<Registered> {
        let wired = |entry: crate::edit::Placed| Registered {
            scope,
            file: file.source.path.clone(),
            line: Some(file.source.line(entry.written.start)),
            entry,
        };
        entries_in(&file.root, self.client).into_iter().map(wired).collect()
    }

    fn load(&mut self, scope: Scope, file: &File) {
        self.entries.extend(self.entries_of(scope, file));
    }

    /// Reports a setting by which the client runs no hook, or not `some` of them.
    fn switched_off(&mut self, file: &File, switch: &Node, some: &str, fix: json::Fix) {
        let message = format!("this switches off {some} in {}", self.client.title());
        self.sheet.finding(&Flaw::at(switch, "hooks-disabled", message, fix).within(&file.source));
    }

    /// The top of the repository, or else the launch folder.
    fn top(&self) -> &Path {
        self.project.checkout().map_or(self.launch, |checkout| &checkout.top)
    }
}

impl File {
    fn parse(path: &Path, json: &str, shown: &str) -> Self {
        let (root, flaws) = json::parse(json);
        Self {
            source: SourceFile::new(path.into(), shown.into()),
            root: root.unwrap_or(Node::object([])),
            flaws,
        }
    }
}

/// A flaw if `value` is there, and is not what it must be.
fn unless(
    value: Option<&Node>,
    is_right: impl Fn(&Node) -> bool,
    what: &str,
    expected: &str,
) -> Option<Flaw> {
    let fix = json::Fix::advice(format!("write {expected}"));
    value
        .filter(|value| !is_right(value))
        .map(|value| Flaw::at(value, "malformed-entry", format!("{what} must be {expected}"), fix))
}

fn is_set_to(variable: &str, value: &str) -> bool {
    std::env::var_os(variable).is_some_and(|set| set == value)
}
