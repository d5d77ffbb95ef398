//! Changing a settings file so that all else in it keeps its bytes, and a change can be undone exactly.

use std::path::{Path, PathBuf};

use hookset::client::Client;
use hookset::{Locked, Result};
use hookset_claude::json::SourceFile;
use hookset_claude::json::splice::{self, Splice};
use hookset_claude::json::{self, Node};

use crate::error::Code;

mod command;
mod diff;
mod disk;
mod draft;
mod entries;
mod layout;
pub(crate) mod notes;
mod notice;
mod optional;
mod options;
mod owner;
mod program;
mod register;
pub(crate) mod registered;
mod scope;
mod target;
mod twins;

pub(crate) use disk::{is_same_file, write_atomically};
pub(crate) use draft::{Deed, Draft};
pub(crate) use layout::{Placed, entries_in};
use notes::Memory;
pub(crate) use notice::{is_notice, shows_notice};
pub(crate) use options::OptionChanges;
pub(crate) use owner::{FOREIGN_MARK, FOREIGN_NAME, Owner};
pub(crate) use program::{Program, answer_of};
pub(crate) use scope::Scope;
pub(crate) use target::{Target, distinct};
pub(crate) use twins::spell_alike;

/// A settings file and the changes to it that are not saved yet.
pub(crate) struct Editor {
    pub path: PathBuf,
    pub memory: Memory,
    client: Client,
    /// Whether people who may lack the programs read it too.
    is_shared: bool,
    saved: disk::Saved,
    /// Its [JSON](layout::json_of). `None` stands for no file.
    text: Option<String>,
    /// Whether anything was done to it, even if that left the JSON as it was.
    is_touched: bool,
    root: Node,
    lock: Option<Locked<Memory>>,
}

impl Editor {
    /// Opens a file for a look, or for a change that its notes need not know of.
    pub(crate) fn preview(path: &Path, client: Client) -> Result<Self> {
        Self::read(path, client, notes::of(path), None)
    }

    /// Opens a file, and keeps other runs of hookctl waiting.
    fn open(path: &Path, client: Client) -> Result<Self> {
        // The memory is only a help, so a read-only home does not keep a project from being set up.
        let mut lock = notes::state(path).lock().ok();
        let memory = lock.as_mut().map(|lock| std::mem::take(&mut lock.value)).unwrap_or_default();
        Self::read(path, client, memory, lock)
    }

    fn read(path: &Path, client: Client, memory: Memory, lock: Option<Locked<Memory>>) -> Result<Self> {
        let saved =
            disk::Saved::read(path).map_err(|error| Code::SettingsParse.error(format!("{error:#}")))?;
        let text = saved.text.as_deref().map(|text| layout::json_of(client, path, text)).transpose()?;
        let root = parse(path, client, text.as_deref().unwrap_or_default())?;
        let memory = if text.is_some() { memory } else { Memory::default() };
        Ok(Self {
            path: path.into(),
            memory,
            client,
            is_shared: false,
            saved,
            text,
            is_touched: false,
            root,
            lock,
        })
    }

    pub(crate) fn text(&self) -> &str {
        self.text.as_deref().unwrap_or_default()
    }

    /// What the file is to hold.
    fn contents(&self) -> Option<String> {
        match self.client {
            _ if !self.is_touched => self.saved.text.clone(),
            Client::OpenCode => layout::plugin_of(&self.entries(), self.saved.text.as_deref()),
            _ => self.text.clone(),
        }
    }

    pub(crate) fn is_changed(&self) -> bool {
        self.contents() != self.saved.text
    }

    pub(crate) fn diff(&self) -> String {
        let old = self.saved.text.as_deref().unwrap_or_default();
        diff::render(&self.path, old, &self.contents().unwrap_or_default())
    }

    fn is_new(&self) -> bool {
        self.saved.text.is_none() && self.is_changed()
    }

    fn save(mut self) -> Result<()> {
        let (contents, folders) = (self.contents(), self.path.ancestors().skip(1));
        if self.saved.text.is_none() {
            let missing = folders.clone().take_while(|folder| !folder.exists()).count();
            (self.memory.made_folder, self.memory.made_above) = (missing > 0, missing.saturating_sub(1));
        }
        if contents != self.saved.text {
            self.saved.replace(&self.path, contents.as_deref())?;
        }
        if contents.is_none() && self.memory.made_folder {
            _ = folders.take(1 + self.memory.made_above).try_for_each(std::fs::remove_dir);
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
            Some(old) if old.as_str() == Some(value) => Ok(()),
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
        self.apply(splice::remove(self.text(), env, variable))?;
        self.prune(&["env"])
    }

    fn apply(&mut self, (span, new): Splice) -> Result<()> {
        let text = self.text.get_or_insert_default();
        text.replace_range(span, &new);
        self.root = parse(&self.path, self.client, text)?;
        self.is_touched = true;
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
        if !self.is_bare(parent) {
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

    /// Whether it holds nothing, not even a comment.
    fn is_bare(&self, node: &Node) -> bool {
        node.children().is_empty() && !self.text()[node.span.clone()].contains('/')
    }

    /// Undoes what [`insert`](Self::insert) made along `path`, as far as that is empty now.
    fn prune(&mut self, path: &[&str]) -> Result<()> {
        let Some(node) = self.root.at(path).filter(|node| self.is_bare(node)) else { return Ok(()) };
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
                self.apply(splice::remove(self.text(), parent, node))?;
                self.prune(above)?;
            }
        }
        Ok(())
    }
}

fn parse(path: &Path, client: Client, text: &str) -> Result<Node> {
    let (root, flaws) = if layout::allows_comments(client) {
        json::parse(&json::without_comments(text))
    } else {
        json::parse(text)
    };
    if let Some(mut flaw) = flaws.into_iter().next() {
        flaw.message += "; the file was left alone";
        return Err(Code::SettingsParse.pointing(&flaw.within(&SourceFile::new(path.into(), text.into()))));
    }
    let not_an_object =
        || format!("{}:1: settings must be an object; the file was left alone", crate::ui::path(path));
    root.filter(Node::is_object).ok_or_else(|| Code::SettingsParse.error(not_an_object()))
}
