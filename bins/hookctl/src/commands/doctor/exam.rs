//! A look at one client, and reading its files as it does.

use std::path::Path;
use std::sync::Arc;

use hookset::client::Client;
use hookset::{Project, text};
use hookset_claude::json::{self, Flaw, Node, SourceFile};

use super::sheet::Sheet;
use crate::edit::registered::Registered;
use crate::edit::{Scope, entries_in};
use crate::ui;

/// A look at one client that starts in `launch`.
pub(super) struct Exam<'a> {
    pub sheet: Sheet,
    pub client: Client,
    pub project: &'a Project,
    pub launch: &'a Path,
    /// Where the hooks that are tried keep their state.
    pub state: &'a Path,
    /// The entries of the files that it can load. Claude Code's are in its model instead.
    pub entries: Vec<Registered>,
}

/// A JSON file that could be read.
pub(super) struct File {
    pub source: Arc<SourceFile>,
    pub root: Node,
    /// What keeps it from being JSON.
    pub flaws: Vec<Flaw>,
}

impl Exam<'_> {
    /// Says how many hooks the client loads. None is a problem.
    pub(super) fn loads(&mut self, hooks: usize, files: usize) {
        if hooks > 0 {
            return self
                .sheet
                .fine("settings", &format!("{} in {}", ui::count(hooks, "hook"), ui::count(files, "file")));
        }
        let flag =
            if self.client == Client::Claude { String::new() } else { format!(" --client {}", self.client) };
        self.sheet.problem(
            &format!("{} loads no hooks here", self.client.title()),
            &format!("run `hookctl init{flag}`"),
        );
    }

    pub(super) fn text(&mut self, path: &Path) -> Option<String> {
        let fix = "make it a file that you can read";
        text::read(path).inspect_err(|error| self.sheet.problem(&format!("{error:#}"), fix)).ok()?
    }

    /// A file that the client reads as JSON with comments.
    pub(super) fn lenient(&mut self, path: &Path) -> Option<File> {
        self.text(path).map(|text| File::parse(path, &json::without_comments(&text), &text))
    }

    /// A file that the client reads as JSON and nothing else.
    pub(super) fn strict(&mut self, path: &Path) -> Option<File> {
        let mut file = self.text(path).map(|text| File::parse(path, &text, &text))?;
        if std::fs::read(path).is_ok_and(|bytes| bytes.starts_with("\u{feff}".as_bytes())) {
            let fix = json::Fix::advice("save it as UTF-8 without one");
            file.flaws.push(Flaw::new("json-syntax", 0..0, "the file begins with a byte order mark", fix));
        }
        Some(file)
    }

    /// Reports why the client takes nothing from the file, if there is a reason. Returns whether it does take it.
    pub(super) fn accepts(&mut self, file: &File, more: impl IntoIterator<Item = Flaw>) -> bool {
        let flaws = if file.flaws.is_empty() { more.into_iter().collect() } else { file.flaws.clone() };
        for mut flaw in flaws.iter().cloned() {
            flaw.message += &format!(", so {} drops the whole file", self.client.title());
            self.sheet.finding(&flaw.within(&file.source));
        }
        flaws.is_empty()
    }

    pub(super) fn entries_of(&self, scope: Scope, file: &File) -> Vec<Registered> {
        let place = |entry: crate::edit::Placed| Registered {
            scope,
            file: file.source.path.clone(),
            line: Some(file.source.line(entry.written.start)),
            entry,
        };
        entries_in(&file.root, self.client).into_iter().map(place).collect()
    }

    pub(super) fn load(&mut self, scope: Scope, file: &File) {
        self.entries.extend(self.entries_of(scope, file));
    }

    /// Reports a setting by which the client runs no hook, or not `some` of them.
    pub(super) fn switched_off(&mut self, file: &File, switch: &Node, some: &str, fix: json::Fix) {
        let message = format!("this switches off {some} in {}", self.client.title());
        self.sheet.finding(&Flaw::at(switch, "hooks-disabled", message, fix).within(&file.source));
    }

    /// The top of the repository, or else the launch folder.
    pub(super) fn top(&self) -> &Path {
        self.project.checkout().map_or(self.launch, |checkout| &checkout.top)
    }
}

impl File {
    pub(super) fn parse(path: &Path, json: &str, shown: &str) -> Self {
        let (root, flaws) = json::parse(json);
        Self {
            source: SourceFile::new(path.into(), shown.into()),
            root: root.unwrap_or(Node::object([])),
            flaws,
        }
    }
}

/// A flaw if `value` is there, and is not what it must be.
pub(super) fn unless(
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

pub(super) fn is_set_to(variable: &str, value: &str) -> bool {
    std::env::var_os(variable).is_some_and(|set| set == value)
}
