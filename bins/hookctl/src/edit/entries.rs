//! Finding, adding, changing and removing entries.

use hookset::Result;
use hookset::client::Client;
use hookset_claude::json::{self, Node, splice};

use super::layout::{self, Placed, entries_in};
use super::{Editor, Owner, Target, notice};
use crate::family;
use crate::model::Invocation;

impl Editor {
    /// Every entry in the file, whoever wrote it.
    pub(crate) fn entries(&self) -> Vec<Placed> {
        entries_in(&self.root, self.client)
    }

    /// The line of an entry. OpenCode's plugin has none that is known.
    pub(crate) fn line(&self, placed: &Placed) -> Option<usize> {
        (self.client != Client::OpenCode)
            .then(|| self.text()[..placed.written.start].matches('\n').count() + 1)
    }

    pub(super) fn placed(&self, is_wanted: impl Fn(&Node) -> bool) -> Vec<Placed> {
        self.entries().into_iter().filter(|placed| is_wanted(&placed.node)).collect()
    }

    /// The event's list, and its item that is an entry or holds it.
    fn around(&self, placed: &Placed) -> Option<(&Node, &Node)> {
        let list = self.root.at(&["hooks", &placed.event])?;
        Some((list, list.items().get(placed.group)?))
    }

    /// Whether any entry is not, or not at that place, in the saved file.
    pub(super) fn has_new_places(&self) -> bool {
        let key = |placed: Placed| {
            (placed.event, placed.group, placed.index, placed.matcher, placed.written.to_value())
        };
        let saved = json::parse(self.saved.text.as_deref().unwrap_or_default()).0;
        let saved: Vec<_> = saved.iter().flat_map(|root| entries_in(root, self.client)).map(key).collect();
        self.entries().into_iter().any(|placed| !saved.contains(&key(placed)))
    }

    pub(crate) fn count(&self, is_wanted: impl Fn(&Node) -> bool) -> usize {
        self.placed(is_wanted).len()
    }

    /// One program's entries, for telling whether they have changed.
    pub(crate) fn entries_of(&self, owner: &Owner) -> Vec<String> {
        let placed = self.placed(|entry| owner.owns(entry));
        placed.iter().map(|placed| format!("{} {:?} {}", placed.event, placed.matcher, placed.node)).collect()
    }

    /// hookset's programs and those that hookctl has added, as far as they are in the file.
    pub(crate) fn managed(&self, target: &Target) -> Vec<Owner> {
        let others = self.memory.programs.iter().filter(|(name, _)| !family::has(name));
        let hooks = family::all()
            .map(String::from)
            .chain(others.map(|(_, applied)| applied.path.to_string_lossy().into()));
        hooks
            .map(|hook| Owner::new(&hook, target))
            .filter(|owner| self.count(|entry| owner.owns(entry)) > 0)
            .collect()
    }

    pub(crate) fn add_group(&mut self, event: &str, matcher: Option<&str>, entry: Node) -> Result<()> {
        let entry = self.wrapped(event, entry);
        let item = if layout::is_flat(self.client) {
            entry
        } else {
            Node::object([Node::array([entry]).named("hooks")])
        };
        self.insert(&["hooks", event], with_matcher(matcher, &item))
    }

    /// Removes entries, and what is empty without them. Returns how many there were.
    pub(crate) fn remove_entries(&mut self, is_unwanted: impl Fn(&Node) -> bool) -> Result<usize> {
        let placed = self.placed(is_unwanted);
        placed.iter().rev().try_for_each(|placed| self.remove_placed(placed))?;
        Ok(placed.len())
    }

    pub(crate) fn unregister(&mut self, owner: &Owner) -> Result<usize> {
        let removed = self.remove_entries(|entry| owner.owns(entry));
        self.memory.programs.remove(&owner.name);
        removed
    }

    /// Gives a file with no entries yet what a manifest has beside its `hooks`.
    pub(super) fn add_headers(&mut self, manifest: &Node) -> Result<()> {
        for header in manifest.members().filter(|member| member.name() != "hooks") {
            if self.root.get(header.name()).is_none() && self.entries().is_empty() {
                self.memory.headers.insert(header.name().into());
                self.insert(&[], header.clone())?;
            }
        }
        Ok(())
    }

    /// Takes those out again once no entry needs them.
    pub(crate) fn drop_headers(&mut self) -> Result<()> {
        while let Some(name) = self.entries().is_empty().then(|| self.memory.headers.pop_first()).flatten() {
            let Some(header) = self.root.get(&name) else { continue };
            self.apply(splice::remove(self.text(), &self.root, header))?;
            self.prune(&[])?;
        }
        Ok(())
    }

    pub(super) fn remove_placed(&mut self, placed: &Placed) -> Result<()> {
        let Some((list, item)) = self.around(placed) else { return Ok(()) };
        let change = match item.get("hooks").zip(placed.index) {
            Some((entries, index)) if entries.items().len() > 1 => {
                splice::remove(self.text(), entries, &entries.items()[index])
            }
            _ if self.holds_place_of_others(placed) => {
                splice::replace(self.text(), item, &Node::object([Node::array([]).named("hooks")]))
            }
            _ => splice::remove(self.text(), list, item),
        };
        self.apply(change)?;
        self.prune(&["hooks", &placed.event])
    }

    /// Codex forgets its approval of an entry that moves up.
    fn holds_place_of_others(&self, placed: &Placed) -> bool {
        let is_ours = |entry: &Node| {
            notice::is_notice(entry)
                || Invocation::of(entry)
                    .is_some_and(|own| family::has(&own.name) || self.memory.has_program(&own.name))
        };
        let follows = |other: &Placed| other.event == placed.event && other.group > placed.group;
        self.client == Client::Codex && self.placed(|entry| !is_ours(entry)).iter().any(follows)
    }

    pub(super) fn update(&mut self, placed: &Placed, matcher: Option<&str>, node: Node) -> Result<()> {
        let all = |matcher: Option<&str>| matches!(matcher, None | Some("" | "*"));
        let stays = placed.matcher.as_deref() == matcher || all(matcher) && all(placed.matcher.as_deref());
        let Some((_, item)) = self.around(placed) else { return Ok(()) };
        let new = self.wrapped(&placed.event, node.clone());
        let Some((entries, index)) = item.get("hooks").map(Node::items).zip(placed.index) else {
            let matcher = if stays { placed.matcher.as_deref() } else { matcher };
            return self.replace(&item.clone(), &with_matcher(matcher, &new));
        };
        let (item, old, is_alone) = (item.clone(), entries[index].clone(), entries.len() == 1);
        match (stays, is_alone) {
            (true, _) => self.replace(&old, &new),
            (false, false) => {
                self.add_group(&placed.event, matcher, node).and_then(|()| self.remove_placed(placed))
            }
            (false, true) => {
                let mut group = item.without("matcher");
                group.set("hooks", Node::array([new]));
                self.replace(&item, &with_matcher(matcher, &group))
            }
        }
    }

    /// An equal value keeps its bytes.
    fn replace(&mut self, old: &Node, new: &Node) -> Result<()> {
        if old.to_value() == new.to_value() {
            Ok(())
        } else {
            self.apply(splice::replace(self.text(), old, new))
        }
    }
}

fn with_matcher(matcher: Option<&str>, item: &Node) -> Node {
    let matcher = matcher.map(|matcher| Node::scalar(matcher).named("matcher"));
    Node::object(matcher.into_iter().chain(item.members().cloned()))
}
