//! Bringing one program's entries up to its manifest.

use std::cmp::Reverse;

use hookset::client::{Client, EventFacts};
use hookset::{Ability, Result};
use hookset_claude::json::Node;

use super::command::{flags, fresh, in_shell_line, needs_shell};
use super::layout::Placed;
use super::notes::{Applied, AppliedEntry};
use super::{Editor, Owner, Program, Target, layout};

impl Editor {
    /// Makes the program's entries those of its manifest, with `command` as its name in new ones.
    pub(crate) fn register(&mut self, program: &Program, command: &str, target: &Target) -> Result<()> {
        let owner = Owner::new(&program.path.to_string_lossy(), target);
        let before = self.memory.programs.get(&program.name).cloned().unwrap_or_default();
        let is_becoming_shared = target.is_becoming_shared(self);
        let mut present = self.placed(|entry| owner.owns(entry));
        let manifest = program.manifest(&[], target)?;
        let plain = layout::asked(&manifest, target.client);
        let own_flags = |placed: &Placed| users_flags(placed, program, &before, &plain, target.client);
        // The paths of one machine must not stay in a file that is now to be shared.
        let may_stay = |entry: &Node| owner.starts(entry, &program.path) && !is_becoming_shared;
        let first = present.iter().find(|placed| placed.node.get("command").is_some()).cloned();
        let usual = first.as_ref().map(own_flags).unwrap_or_default();
        // Flags can change the entries, as a longer `--timeout` does. Only the SDK is known to take them here.
        let adapts = !usual.is_empty() && !program.description.name.is_empty();
        let wanted = if adapts {
            layout::asked(&program.manifest(&usual, target)?, target.client)
        } else {
            plain.clone()
        };
        if target.client != Client::Claude && !wanted.is_empty() {
            self.add_headers(&manifest)?;
        }
        // OpenCode's plugin is brought up to date even if its entries are.
        self.is_touched = true;

        // A hook that takes every call is the user's to narrow.
        let is_narrowed = |placed: &Placed| {
            let takes_all = |entry: &Placed| {
                entry.event == placed.event && matches!(entry.matcher.as_deref(), None | Some("" | "*"))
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
            let mut node = fresh(&entry.node, program, command, &kept);
            if let Some(like) = like
                .map(|like| &like.node)
                .filter(|like| entry.node.get("command").is_some() && needs_shell(like))
            {
                let moved = Some(command).filter(|_| !may_stay(like));
                node = in_shell_line(node, like, moved, &flags(&entry.node, program), kept.len());
            }
            if program.description.protects && node.get("command").is_some() {
                close(&mut node, &entry.event, target);
            }
            match old {
                Some(old) => {
                    let node = merged(&old, node, &before, may_stay(&old.node), program);
                    let asked = entry.matcher.clone();
                    let matcher = if is_narrowed(&old) { old.matcher.clone() } else { asked };
                    changes.push((old, Some((matcher, node))));
                }
                None => self.add_group(&entry.event, entry.matcher.as_deref(), node)?,
            }
        }
        let is_by_hand = |placed: &Placed| match wanted.iter().any(|entry| entry.event == placed.event) {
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
    fn of(manifest: &[Placed], program: &Program) -> Self {
        let applied = |entry: &Placed| AppliedEntry {
            event: entry.event.clone(),
            matcher: entry.matcher.clone(),
            flags: flags(&entry.node, program),
            timeout: timeout(&entry.node),
        };
        Self { path: program.path.clone(), entries: manifest.iter().map(applied).collect() }
    }
}

/// Makes a guard that fails refuse the call. In the other clients that is the manifest's business.
fn close(node: &mut Node, event: &str, target: &Target) {
    let guards_an_action =
        EventFacts::named(event).is_some_and(|event| event.is_strict() || event.can(Ability::HidePrompt));
    let closes = target.is_personal() && guards_an_action;
    match target.client {
        Client::Claude if closes => node.set("onFailure", Node::scalar("block")),
        Client::OpenCode => {
            node.set("protects", Node::scalar(true));
            closes.then(|| node.set("failsClosed", Node::scalar(true)));
        }
        _ => {}
    }
}

fn timeout(entry: &Node) -> Option<f64> {
    entry.number("timeoutSec").or(entry.number("timeout"))
}

/// Which of the entries that are `present` is `entry`, or was before its matcher changed.
fn counterpart(entry: &Placed, present: &[Placed], wanted: &[Placed]) -> Option<usize> {
    let is_like = |placed: &Placed| {
        placed.event == entry.event && placed.node.text("prompt") == entry.node.text("prompt")
    };
    let is_exactly = |placed: &Placed, entry: &Placed| {
        placed.event == entry.event && placed.matcher.as_deref() == entry.matcher.as_deref()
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
    manifest: &[Placed],
    client: Client,
) -> Vec<String> {
    let earlier =
        before.entries.iter().filter(|entry| entry.event == placed.event).map(|entry| entry.flags.clone());
    let asked = earlier.chain(manifest.iter().map(|entry| flags(&entry.node, program)));
    let asked =
        asked.chain((client != Client::Claude).then(|| vec!["--client".into(), client.name().into()]));
    let all = flags(&placed.node, program);
    let rests = asked.filter_map(|asked| all.strip_prefix(asked.as_slice()));
    rests.min_by_key(|rest| rest.len()).unwrap_or(&all).to_vec()
}

/// The entry that is there, brought up to `new`. What the user has added to it stays.
fn merged(old: &Placed, new: Node, before: &Applied, starts_program: bool, program: &Program) -> Node {
    let mut node = old.node.clone();
    let was_asked =
        |seconds| before.entries.iter().any(|entry| entry.event == old.event && entry.timeout == seconds);
    let has_same_flags = flags(&old.node, program) == flags(&new, program);
    for member in new.members() {
        let is_users = match member.name() {
            "timeout" | "timeoutSec" => timeout(&old.node) > timeout(&new) && !was_asked(timeout(&old.node)),
            "onFailure" => old.node.get("onFailure").is_some(),
            "command" | "args" => starts_program && has_same_flags,
            _ => false,
        };
        if !is_users {
            node.set(member.name(), member.clone());
        }
    }
    let is_dropped = |member: &&Node| match member.name() {
        "timeout" | "timeoutSec" => timeout(&new).is_none() && was_asked(timeout(&old.node)),
        "failsClosed" => new.get("failsClosed").is_none(),
        "args" => new.get("args").is_none() && !(starts_program && has_same_flags),
        _ => false,
    };
    Node::object(node.members().filter(|member| !is_dropped(member)).cloned())
}
