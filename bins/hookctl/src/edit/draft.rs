//! A change to one file, with the words that tell of it.

use hookset::Result;
use hookset::client::Client;

use super::{Editor, Target};
use crate::ui::{self, Paint};

/// What happens to a program or a variable in a file.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Deed {
    Add,
    Update,
    Remove,
    Set,
    Unset,
    UpToDate,
    NoEntries,
    Absent,
}

pub(crate) struct Draft {
    pub target: Target,
    pub editor: Editor,
    deeds: Vec<(Deed, String)>,
    /// Further lines about what was done.
    pub remarks: Vec<String>,
}

/// A few names, or else how many they are.
fn brief(names: &[&str]) -> String {
    if names.len() <= 3 { names.join(", ") } else { ui::count(names.len(), "hook") }
}

impl Draft {
    pub(crate) fn new(target: &Target, dry_run: bool) -> Result<Self> {
        let editor = target.edit(dry_run)?;
        Ok(Self { target: target.clone(), editor, deeds: Vec::new(), remarks: Vec::new() })
    }

    pub(crate) fn note(&mut self, deed: Deed, name: &str) {
        self.deeds.push((deed, ui::printable(name)));
    }

    /// Each kind of deed, with the names that it is done to.
    fn grouped(&self) -> Vec<(Deed, Vec<&str>)> {
        let mut groups = std::collections::BTreeMap::<_, Vec<_>>::new();
        self.deeds.iter().for_each(|(deed, name)| groups.entry(*deed).or_default().push(name.as_str()));
        groups.into_iter().collect()
    }

    /// The file, and what saving would do to it.
    pub(crate) fn summary(&self) -> [String; 2] {
        let part = |(deed, names): (Deed, Vec<&str>)| {
            let verb = match deed {
                Deed::Add => "add",
                Deed::Update => "update",
                Deed::Remove => "remove",
                Deed::Set => "set",
                Deed::Unset => "unset",
                Deed::UpToDate | Deed::NoEntries | Deed::Absent => return None,
            };
            Some(format!("{verb} {}", brief(&names)))
        };
        let parts: Vec<_> = self.grouped().into_iter().filter_map(part).collect();
        [ui::path(&self.target.path).strong(), parts.join("; ")]
    }

    /// Saves the change, and tells what was done.
    pub(crate) fn save(self) -> Result<()> {
        let file = ui::path(&self.target.path);
        let line = |(deed, names): (Deed, Vec<&str>)| {
            let (is, asks) = if names.len() == 1 { ("is", "asks") } else { ("are", "ask") };
            let (names, unchanged) = (brief(&names), "Unchanged".strong());
            match deed {
                Deed::Add => format!("{} {names} to {file}", "Added".good()),
                Deed::Update => format!("{} {names} in {file}", "Updated".good()),
                Deed::Remove => format!("{} {names} from {file}", "Removed".good()),
                Deed::Set => format!("{} {names} in {file}", "Set".good()),
                Deed::Unset => format!("{} {names} in {file}", "Unset".good()),
                Deed::UpToDate => format!("{unchanged} {names} {is} up to date in {file}"),
                Deed::NoEntries => format!("{unchanged} {names} {asks} for no entries here"),
                Deed::Absent => format!("{unchanged} {names} {is} not in {file}"),
            }
        };
        let lines: Vec<_> = self.grouped().into_iter().map(line).collect();
        let needs_approval = self.target.client == Client::Codex && self.editor.has_new_places();
        self.target.save(self.editor)?;
        lines.iter().chain(&self.remarks).try_for_each(ui::say)?;
        if needs_approval {
            ui::aside(ui::warning("Codex skips new or changed hooks until you start it and approve them"));
        }
        Ok(())
    }

    pub(crate) fn show_diffs(drafts: &[Self]) -> Result<()> {
        drafts
            .iter()
            .filter(|draft| draft.editor.is_changed())
            .try_for_each(|draft| ui::print(&draft.editor.diff()))
    }

    /// Saves the changes; or, in a dry run, shows them.
    pub(crate) fn finish(drafts: Vec<Self>, dry_run: bool) -> Result<()> {
        match dry_run {
            false => drafts.into_iter().try_for_each(Self::save),
            true if drafts.iter().any(|draft| draft.editor.is_changed()) => Self::show_diffs(&drafts),
            true => ui::say("Nothing would change."),
        }
    }
}
