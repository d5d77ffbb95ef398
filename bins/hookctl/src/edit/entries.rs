//! Finding, adding, changing and removing entries.

use hookset::Result;
use hookset_claude::json::{Node, splice};

use super::{Editor, Owner, Target};
use crate::family;

/// An entry in the file, by its place.
#[derive(Clone)]
pub(super) struct Placed {
    pub event: String,
    pub group: usize,
    pub index: usize,
    pub matcher: Option<String>,
    pub node: Node,
}

impl Editor {
    pub(super) fn placed(&self, is_wanted: impl Fn(&Node) -> bool) -> Vec<Placed> {
        let mut placed = Vec::new();
        for groups in self.root.get("hooks").into_iter().flat_map(Node::members) {
            for (group, node) in groups.items().iter().enumerate() {
                let entries = node.get("hooks").map(Node::items).unwrap_or_default().iter().enumerate();
                placed.extend(entries.filter(|(_, entry)| is_wanted(entry)).map(|(index, entry)| {
                    Placed {
                        event: groups.name().into(),
                        group,
                        index,
                        matcher: node.get("matcher").map(|matcher| {
                            matcher.as_str().map_or_else(|| matcher.to_string(), String::from)
                        }),
                        node: entry.clone(),
                    }
                }));
            }
        }
        placed
    }

    /// The event's list, the group and the group's list that hold an entry.
    fn around(&self, placed: &Placed) -> Option<(&Node, &Node, &Node)> {
        let groups = self.root.at(&["hooks", &placed.event])?;
        let group = groups.items().get(placed.group)?;
        Some((groups, group, group.get("hooks")?))
    }

    pub(crate) fn count(&self, is_wanted: impl Fn(&Node) -> bool) -> usize {
        self.placed(is_wanted).len()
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
        let matcher = matcher.map(|matcher| Node::scalar(matcher).named("matcher"));
        self.insert(
            &["hooks", event],
            Node::object(matcher.into_iter().chain([Node::array([entry]).named("hooks")])),
        )
    }

    /// Removes entries, and what is empty without them. Returns how many there were.
    pub(crate) fn remove_entries(&mut self, is_unwanted: impl Fn(&Node) -> bool) -> Result<usize> {
        let placed = self.placed(is_unwanted);
        placed.iter().rev().try_for_each(|placed| self.remove_placed(placed))?;
        Ok(placed.len())
    }

    pub(crate) fn unwire(&mut self, owner: &Owner) -> Result<usize> {
        self.memory.programs.remove(&owner.name);
        self.remove_entries(|entry| owner.owns(entry))
    }

    pub(super) fn remove_placed(&mut self, placed: &Placed) -> Result<()> {
        let Some((groups, group, entries)) = self.around(placed) else { return Ok(()) };
        match entries.items() {
            [_] => self.apply(splice::remove(groups, group))?,
            several => self.apply(splice::remove(entries, &several[placed.index]))?,
        }
        self.prune(&["hooks", &placed.event])
    }

    pub(super) fn update(&mut self, placed: &Placed, matcher: Option<&str>, node: Node) -> Result<()> {
        let all = |matcher: Option<&str>| matches!(matcher, None | Some("" | "*"));
        let Some((_, group, entries)) = self.around(placed) else { return Ok(()) };
        if placed.matcher.as_deref() != matcher && !(all(matcher) && all(placed.matcher.as_deref())) {
            let Some((old, new)) = group.get("matcher").zip(matcher).filter(|_| entries.items().len() == 1)
            else {
                self.add_group(&placed.event, matcher, node)?;
                return self.remove_placed(placed);
            };
            self.apply(splice::replace(self.text(), old, &Node::scalar(new)))?;
        }
        match self.around(placed).map(|(_, _, entries)| &entries.items()[placed.index]) {
            Some(old) if old.to_value() != node.to_value() => {
                self.apply(splice::replace(self.text(), old, &node))
            }
            _ => Ok(()),
        }
    }
}
