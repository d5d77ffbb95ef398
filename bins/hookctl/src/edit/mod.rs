//! Changing a settings file so that all else in it keeps its bytes, and a change can be undone exactly.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use hookset::{Locked, Project, Result, State};
use hookset_claude::json::SourceFile;
use hookset_claude::json::splice::{self, Splice};
use hookset_claude::json::{self, Node};
use serde::{Deserialize, Serialize};

use crate::error::Code;

mod command;
mod diff;
mod disk;
mod entries;
mod options;
mod owner;
mod program;
mod target;
mod wiring;

pub(crate) use disk::{is_same_file, write_atomically};
pub(crate) use options::OptionChanges;
pub(crate) use owner::{FOREIGN_MARK, FOREIGN_NAME, Owner};
pub(crate) use program::{Program, ask};
pub(crate) use target::{Scope, Target};

/// What the text alone cannot tell. Without it, undoing a change also drops the empty `{}` or `[]`
/// that it started from, and `remove --all` knows only hookset's own programs.
#[derive(Default, Deserialize, Serialize)]
#[serde(default)]
pub(crate) struct Memory {
    /// The file, and its folder too, did not exist.
    made_file: bool,
    made_folder: bool,
    /// The text of values that were empty before something was put in them, by their path.
    empty: BTreeMap<String, String>,
    /// The variables that hookctl put in `env`.
    variables: BTreeSet<String>,
    /// What each program's manifest last asked for.
    programs: BTreeMap<String, wiring::Applied>,
    /// The fingerprint of the file when a recording started.
    pub recording: Option<u64>,
}

/// A settings file and the changes to it that are not saved yet.
pub(crate) struct Editor {
    pub path: PathBuf,
    pub memory: Memory,
    saved: disk::Saved,
    /// `None` stands for no file.
    text: Option<String>,
    root: Node,
    lock: Option<Locked<Memory>>,
}

impl Editor {
    /// Opens a file for a change that will not be saved.
    pub(crate) fn preview(path: &Path) -> Result<Self> {
        Self::read(path, state(path).load(), None)
    }

    /// Opens a file, and keeps other runs of hookctl waiting.
    pub(crate) fn open(path: &Path) -> Result<Self> {
        // The memory is only a help, so a read-only home does not keep a project from being set up.
        let mut lock = state(path).lock().ok();
        Self::read(path, lock.as_mut().map(|lock| std::mem::take(&mut lock.value)).unwrap_or_default(), lock)
    }

    fn read(path: &Path, memory: Memory, lock: Option<Locked<Memory>>) -> Result<Self> {
        let saved =
            disk::Saved::read(path).map_err(|error| Code::SettingsParse.error(format!("{error:#}")))?;
        let text = saved.text.clone();
        let root = parse(path, text.as_deref().unwrap_or_default())?;
        let memory = if text.is_some() { memory } else { Memory::default() };
        Ok(Self { path: path.into(), memory, saved, text, root, lock })
    }

    pub(crate) fn text(&self) -> &str {
        self.text.as_deref().unwrap_or_default()
    }

    pub(crate) fn is_changed(&self) -> bool {
        self.text != self.saved.text
    }

    pub(crate) fn diff(&self) -> String {
        diff::render(&self.path, self.saved.text.as_deref().unwrap_or_default(), self.text())
    }

    pub(crate) fn save(mut self) -> Result<()> {
        if self.saved.text.is_none() {
            self.memory.made_folder = self.path.parent().is_some_and(|folder| !folder.exists());
        }
        let made_folder = self.memory.made_folder;
        if self.is_changed() {
            self.saved.replace(&self.path, self.text.as_deref())?;
        }
        if let Some(folder) = self.path.parent().filter(|_| made_folder && self.text.is_none()) {
            _ = std::fs::remove_dir(folder);
        }
        if let Some(mut lock) = self.lock {
            lock.value = self.memory;
            _ = lock.save();
        }
        Ok(())
    }

    pub(crate) fn variable(&self, name: &str) -> Option<&Node> {
        self.root.at(&["env", name])
    }

    pub(crate) fn set_variable(&mut self, name: &str, value: &str) -> Result<()> {
        let new = Node::scalar(value).named(name);
        match self.variable(name) {
            Some(old) => self.apply(splice::replace(self.text(), old, &new)),
            None => {
                self.memory.variables.insert(name.into());
                self.insert(&["env"], new)
            }
        }
    }

    /// Whether hookctl added the variable.
    pub(crate) fn owns_variable(&self, name: &str) -> bool {
        self.memory.variables.contains(name)
    }

    pub(crate) fn unset_variable(&mut self, name: &str) -> Result<()> {
        self.memory.variables.remove(name);
        let Some((env, variable)) = self.root.get("env").zip(self.variable(name)) else { return Ok(()) };
        self.apply(splice::remove(env, variable))?;
        self.prune(&["env"])
    }

    fn apply(&mut self, (span, new): Splice) -> Result<()> {
        let text = self.text.get_or_insert_default();
        text.replace_range(span, &new);
        self.root = parse(&self.path, text)?;
        Ok(())
    }

    /// Appends `child` to the object or list at `path`, which is made if it is missing.
    fn insert(&mut self, path: &[&str], child: Node) -> Result<()> {
        let is_member = child.key.is_some();
        let alone = |child| if is_member { Node::object([child]) } else { Node::array([child]) };
        let Some(parent) = self.root.at(path) else {
            let (key, above) = path.split_last().unwrap_or((&"", &[]));
            self.memory.empty.remove(&path.join("/"));
            return self.insert(above, alone(child).named(key));
        };
        let fits = if is_member { parent.is_object() } else { parent.is_array() };
        if !fits && !parent.is_null() {
            let line = SourceFile::new(self.path.clone(), self.text().into()).place(parent.start);
            let wanted = if is_member { "an object" } else { "a list" };
            return Err(Code::SettingsParse
                .error(format!("{line}: `{}` must be {wanted}; the file was left alone", parent.name())));
        }
        if !parent.children().is_empty() {
            return self.apply(splice::append(self.text(), parent, &child));
        }
        let (span, mut new) = splice::replace(self.text(), parent, &alone(child));
        if self.text().trim().is_empty() {
            new.push('\n');
        }
        if path.is_empty() {
            self.memory.made_file = self.text.is_none();
        }
        let before = if path.is_empty() { self.text() } else { &self.text()[span.clone()] }.to_owned();
        self.memory.empty.insert(path.join("/"), before);
        self.apply((span, new))
    }

    /// Undoes what [`insert`](Self::insert) made along `path`, as far as that is empty now.
    fn prune(&mut self, path: &[&str]) -> Result<()> {
        let Some(node) = self.root.at(path).filter(|node| node.children().is_empty()) else { return Ok(()) };
        match (path.split_last(), self.memory.empty.remove(&path.join("/"))) {
            (None, Some(_)) if std::mem::take(&mut self.memory.made_file) => self.text = None,
            (None, Some(before)) => self.text = Some(before),
            (None, None) => {}
            (Some(_), Some(before)) => self.apply((node.span.clone(), before))?,
            (Some((key, above)), None) => {
                // Without the last of two equal keys, the first would come to life.
                let is_single = |parent: &&Node| {
                    parent.children().iter().filter(|child| child.name() == *key).count() == 1
                };
                let Some(parent) = self.root.at(above).filter(is_single) else { return Ok(()) };
                self.apply(splice::remove(parent, node))?;
                self.prune(above)?;
            }
        }
        Ok(())
    }
}

fn state(path: &Path) -> State<Memory> {
    State::new("hookctl", &[&Project::resolve(path).to_string_lossy()]).lasting()
}

fn parse(path: &Path, text: &str) -> Result<Node> {
    let (root, flaws) = json::parse(text);
    if let Some(mut flaw) = flaws.into_iter().next() {
        flaw.message += "; the file was left alone";
        return Err(Code::SettingsParse.pointing(&flaw.within(&SourceFile::new(path.into(), text.into()))));
    }
    let not_an_object =
        || format!("{}:1: settings must be an object; the file was left alone", crate::ui::path(path));
    root.filter(Node::is_object).ok_or_else(|| Code::SettingsParse.error(not_an_object()))
}
