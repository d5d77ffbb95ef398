//! Bringing one program's entries up to its manifest.

use std::cmp::Reverse;
use std::path::PathBuf;

use hookset::{Ability, Result};
use hookset_claude::json::Node;
use serde::{Deserialize, Serialize};

use super::command::{flags, fresh, in_shell_line, needs_shell};
use super::entries::Placed;
use super::{Editor, Owner, Program, Target};
use crate::model::{Matcher, SettingsEntry};

/// What a manifest asked for, so that the next one can be told from the user's own changes.
#[derive(Clone, Default, Deserialize, Serialize)]
#[serde(default)]
pub(super) struct Applied {
    pub path: PathBuf,
    entries: Vec<AppliedEntry>,
}

#[derive(Clone, Default, Deserialize, Serialize)]
#[serde(default)]
struct AppliedEntry {
    event: String,
    matcher: Option<String>,
    flags: Vec<String>,
    timeout: Option<f64>,
}

impl Editor {
    /// Makes the program's entries those of its manifest, with `command` as its name in new ones.
    pub(crate) fn wire(&mut self, program: &Program, command: &str, target: &Target) -> Result<()> {
        let owner = Owner::new(&program.path.to_string_lossy(), target);
        let before = self.memory.programs.get(&program.name).cloned().unwrap_or_default();
        let mut present = self.placed(|entry| owner.owns(entry));
        let plain = program.manifest(&[], target)?;
        let own_flags = |placed: &Placed| users_flags(placed, program, &before, &plain);
        let first = present.iter().find(|placed| placed.node.get("command").is_some()).cloned();
        let usual = first.as_ref().map(own_flags).unwrap_or_default();
        // Flags can change the entries, as a longer `--timeout` does. Only the SDK is known to take them here.
        let adapts = !usual.is_empty() && !program.description.name.is_empty();
        let wanted = if adapts { program.manifest(&usual, target)? } else { plain.clone() };

        // A hook that takes every call is the user's to narrow.
        let is_narrowed = |placed: &Placed| {
            let takes_all = |entry: &SettingsEntry| {
                entry.event.name == placed.event && matches!(*entry.matcher(), Matcher::All)
            };
            let was_asked =
                |entry: &AppliedEntry| entry.event == placed.event && entry.matcher == placed.matcher;
            placed.matcher.is_some() && wanted.iter().any(takes_all) && !before.entries.iter().any(was_asked)
        };

        // New groups go to the end, and later entries change first, so that no place shifts.
        let mut changes = Vec::new();
        for entry in &wanted {
            let old = counterpart(entry, &present, &wanted).map(|index| present.remove(index));
            let like = old.as_ref().or(first.as_ref());
            let kept = like.map(own_flags).unwrap_or_default();
            let mut node = fresh(entry, program, command, &kept);
            if let Some(like) =
                like.map(|like| &like.node).filter(|like| entry.is_command() && needs_shell(like))
            {
                let moved = Some(command).filter(|_| !owner.starts(like, &program.path));
                node = in_shell_line(node, like, moved, &flags(&entry.node, program), kept.len());
            }
            let guards_an_action = entry.event.is_strict() || entry.event.can(Ability::HidePrompt);
            if program.description.protects && target.is_personal() && entry.is_command() && guards_an_action
            {
                node.set("onFailure", Node::scalar("block"));
            }
            match old {
                Some(old) => {
                    let node = merged(&old, node, &before, owner.starts(&old.node, &program.path), program);
                    let asked = entry.matcher_text().map(String::from);
                    let matcher = if is_narrowed(&old) { old.matcher.clone() } else { asked };
                    changes.push((old, Some((matcher, node))));
                }
                None => self.add_group(entry.event.name, entry.matcher_text(), node)?,
            }
        }
        let is_by_hand = |placed: &Placed| match wanted.iter().any(|entry| entry.event.name == placed.event) {
            _ if placed.node.get("prompt").is_some() => false,
            true => placed.node.get("if").is_some() || own_flags(placed) != usual || is_narrowed(placed),
            false => {
                program.description.takes_other_events
                    && before.entries.iter().all(|entry| entry.event != placed.event)
            }
        };
        changes.extend(present.into_iter().filter(|placed| !is_by_hand(placed)).map(|stale| (stale, None)));
        changes.sort_by_key(|(placed, _)| Reverse((placed.group, placed.index)));
        for (placed, new) in changes {
            match new {
                Some((matcher, node)) => self.update(&placed, matcher.as_deref(), node)?,
                None => self.remove_placed(&placed)?,
            }
        }
        self.memory.programs.insert(program.name.clone(), Applied::of(&wanted, program));
        Ok(())
    }
}

impl Applied {
    fn of(manifest: &[SettingsEntry], program: &Program) -> Self {
        let applied = |entry: &SettingsEntry| AppliedEntry {
            event: entry.event.name.into(),
            matcher: entry.matcher_text().map(String::from),
            flags: flags(&entry.node, program),
            timeout: entry.node.number("timeout"),
        };
        Self { path: program.path.clone(), entries: manifest.iter().map(applied).collect() }
    }
}

/// Which of the entries that are `present` is `entry`, or was before its matcher changed.
fn counterpart(entry: &SettingsEntry, present: &[Placed], wanted: &[SettingsEntry]) -> Option<usize> {
    let is_like = |placed: &Placed| {
        placed.event == entry.event.name && placed.node.text("prompt") == entry.node.text("prompt")
    };
    let is_exactly = |placed: &Placed, entry: &SettingsEntry| {
        placed.event == entry.event.name && placed.matcher.as_deref() == entry.matcher_text()
    };
    let is_free = |placed: &Placed| !wanted.iter().any(|other| is_exactly(placed, other));
    let exact = present.iter().position(|placed| is_like(placed) && is_exactly(placed, entry));
    exact.or_else(|| present.iter().position(|placed| is_like(placed) && is_free(placed)))
}

/// An entry's flags, less those that the last manifest or this one asks for.
fn users_flags(
    placed: &Placed,
    program: &Program,
    before: &Applied,
    manifest: &[SettingsEntry],
) -> Vec<String> {
    let earlier =
        before.entries.iter().filter(|entry| entry.event == placed.event).map(|entry| entry.flags.clone());
    let asked = earlier.chain(manifest.iter().map(|entry| flags(&entry.node, program)));
    let all = flags(&placed.node, program);
    let rests = asked.filter_map(|asked| all.strip_prefix(asked.as_slice()));
    rests.min_by_key(|rest| rest.len()).unwrap_or(&all).to_vec()
}

/// The entry that is there, brought up to `new`. What the user has added to it stays.
fn merged(old: &Placed, new: Node, before: &Applied, starts_program: bool, program: &Program) -> Node {
    let mut node = old.node.clone();
    let was_asked =
        |timeout| before.entries.iter().any(|entry| entry.event == old.event && entry.timeout == timeout);
    let has_same_flags = flags(&old.node, program) == flags(&new, program);
    for member in new.members() {
        let is_users = match member.name() {
            "timeout" => {
                old.node.number("timeout") > new.number("timeout") && !was_asked(old.node.number("timeout"))
            }
            "onFailure" => old.node.get("onFailure").is_some(),
            "command" | "args" => starts_program && has_same_flags,
            _ => false,
        };
        if !is_users {
            node.set(member.name(), member.clone());
        }
    }
    let is_dropped = |member: &&Node| match member.name() {
        "timeout" => new.get("timeout").is_none() && was_asked(old.node.number("timeout")),
        "args" => new.get("args").is_none() && !(starts_program && has_same_flags),
        _ => false,
    };
    Node::object(node.members().filter(|member| !is_dropped(member)).cloned())
}
