//! Changing a project's `hookset.json`.

use std::path::PathBuf;

use hookset::client::Client;
use hookset::{Context, Project, Result, options};
use hookset_claude::json::{Node, splice};

use super::Editor;
use crate::ui::{self, Paint};

/// Options that are to be set.
pub(crate) struct OptionChanges {
    pub path: PathBuf,
    /// Each text, with the keys that lead to it.
    values: Vec<(Vec<String>, String)>,
}

impl OptionChanges {
    pub(crate) fn of(project: &Project) -> Result<Self> {
        let (_, path) = options::files(project).pop().context("there is no file for options")?;
        Ok(Self { path, values: Vec::new() })
    }

    pub(crate) fn set(&mut self, section: &str, keys: &[String], value: &str) {
        self.values.push(([&[section.into()], keys].concat(), value.into()));
    }

    /// The file as it would be, if there is anything to set.
    pub(crate) fn preview(&self) -> Result<Option<Editor>> {
        (!self.values.is_empty())
            .then(|| self.applied(Editor::preview(&self.path, Client::Claude)?))
            .transpose()
    }

    pub(crate) fn save(&self) -> Result<()> {
        let Some(editor) = self.preview()? else { return Ok(()) };
        editor.save()?;
        ui::say(format_args!("{} the commands in {}", "Saved".good(), ui::path(&self.path)))
    }

    fn applied(&self, mut editor: Editor) -> Result<Editor> {
        for (keys, value) in &self.values {
            let keys: Vec<_> = keys.iter().map(String::as_str).collect();
            let Some((key, above)) = keys.split_last() else { continue };
            let new = Node::scalar(value.as_str()).named(key);
            match editor.root.at(&keys) {
                Some(old) => editor.apply(splice::replace(editor.text(), old, &new))?,
                None => editor.insert(above, new)?,
            }
        }
        Ok(editor)
    }
}
