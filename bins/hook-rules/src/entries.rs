//! The settings entries that the rules need.

use hookset::client::EventFacts;
use hookset::manifest::Entry;
use hookset::{Ability, Project, Result};

use crate::prompt;
use crate::rules::{Action, Rule, RuleSet};
use crate::script::Locator;

/// Registered whatever the rules, so that a new rule on one of these is live at once.
pub(crate) const ALWAYS: [&str; 7] = [
    "PreToolUse",
    "PostToolUse",
    "PostToolUseFailure",
    "UserPromptSubmit",
    "Stop",
    "SubagentStop",
    "SessionStart",
];

/// The seconds that the client grants a call, on every event.
pub(crate) const TIMEOUT: u64 = 600;

pub(crate) fn manifest(project: &Project, _: &(), entries: &mut Vec<Entry>) -> Result<()> {
    let rules = RuleSet::load(project);
    let locator = Locator { project, trusted: rules.trusted };
    for rule in rules.in_force().filter(|rule| can_be_registered(rule.event)) {
        let entry = match rule.judged_prompt() {
            Some(_) => prompt::entry(rule).filter(|_| !rules.needs_trust(rule)),
            None => Some(Entry {
                // Here the matcher also tells the client which files to watch.
                matcher: (rule.event.name == "FileChanged").then(|| rule.matcher.text.clone()),
                timeout: Some(TIMEOUT),
                ..Entry::new(event_needed(rule, locator))
            }),
        };
        entries.extend(entry.filter(|entry| !entries.contains(entry)));
    }
    Ok(())
}

/// A hook on these takes the place of the client's own handling of worktrees.
pub(crate) fn can_be_registered(event: &EventFacts) -> bool {
    !matches!(event.name, "WorktreeCreate" | "WorktreeRemove")
}

pub(crate) fn needs_own_entry(rule: &Rule) -> bool {
    rule.judged_prompt().is_some() || !ALWAYS.contains(&rule.event.name)
}

pub(crate) fn can_deny(event: &EventFacts) -> bool {
    [Ability::Block, Ability::Feedback, Ability::Grant].into_iter().any(|ability| event.can(ability))
}

/// The event on which `rule` runs. The client takes no context on `PostCompact`, so such a rule runs
/// at the session start that follows, unless it needs the event's own payload.
pub(crate) fn event_needed(rule: &Rule, locator: Locator) -> &'static str {
    let needs = |field: &str| {
        rule.conditions().any(|condition| condition.field == field)
            || rule.run().is_some_and(|run| {
                run.native || locator.locate(rule, run).is_ok_and(|script| script.mentions(field))
            })
    };
    let gives_context = rule.event.name == "PostCompact" && rule.action == Action::Context;
    let moves = gives_context && rule.matcher.takes_all() && !needs("trigger") && !needs("compact_summary");
    if moves { "SessionStart" } else { rule.event.name }
}
