//! Fields of an entry that are valid, and do not mean what they seem to.

use hookset::client;
use hookset::text::closest;
use hookset_claude::json::quoted;
use hookset_claude::json::{Fix, Flaw};

use crate::model::{Condition, Matcher, SettingsEntry};

/// `group` holds the entry and its neighbours.
pub(super) fn check(entry: &SettingsEntry, group: &[SettingsEntry]) -> impl Iterator<Item = Flaw> {
    [timeout(entry), condition(entry, group), once(entry), on_failure(entry), model_call(entry)]
        .into_iter()
        .flatten()
}

fn timeout(entry: &SettingsEntry) -> Option<Flaw> {
    let (node, seconds) = (entry.node.get("timeout")?, entry.node.number("timeout")?);
    // Long timeouts that are meant are whole minutes, such as 1800 or 3600, and rarely round thousands.
    let looks_like_milliseconds = seconds > 86_400.0 || (seconds >= 1000.0 && seconds % 500.0 == 0.0);
    let message = format!("a timeout is in seconds, so this one is {:.0} minutes", seconds / 60.0);
    looks_like_milliseconds
        .then(|| Flaw::at(node, "timeout-milliseconds", message, Fix::value(node, (seconds / 1000.0).ceil())))
}

fn condition(entry: &SettingsEntry, group: &[SettingsEntry]) -> Option<Flaw> {
    let (node, rule) = (entry.node.get("if")?, entry.condition()?);
    let never = |why: &str, fix| {
        Some(Flaw::at(node, "if-never-holds", format!("{why}, so this hook never runs"), fix))
    };
    if !entry.event.has_tool() {
        return never(
            &format!("`if` is for tool calls and {} has none", entry.event.name),
            Fix::without(&entry.node, node),
        );
    }
    let is_several = ["|", ",", "&&", "or "].iter().any(|joint| {
        rule.split(')').skip(1).any(|rest| rest.trim_start().starts_with(joint) && rest.contains('('))
    });
    let Some(condition) = Condition::parse(rule).filter(|_| !is_several) else {
        let mended = [rule.trim().to_owned(), format!("{rule})")]
            .into_iter()
            .find(|rule| !is_several && Condition::parse(rule).is_some());
        let advice = || Fix::advice(r#"write one entry for each rule, each like "if": "Bash(git *)""#);
        return never(
            "`if` takes one permission rule",
            mended.map_or_else(advice, |rule| Fix::value(node, quoted(&rule))),
        );
    };
    let tool = client::tool_names().find(|tool| condition.is_for(tool));
    let Some(tool) = tool.or(condition.tool.starts_with("mcp__").then_some(condition.tool)) else {
        let meant = closest(condition.tool, client::tool_names()).unwrap_or("Bash");
        return never(
            &format!("no tool is called `{}`", condition.tool),
            Fix::value(node, quoted(&rule.replacen(condition.tool, meant, 1))),
        );
    };
    if matches!(*entry.matcher(), Matcher::Names(_) | Matcher::Regex(_)) && !entry.matcher().matches(tool) {
        return never(
            &format!("the matcher does not take {tool}"),
            Fix::value(entry.matcher_node.as_ref()?, quoted(tool)),
        );
    }
    let is_covered = |tool: &str| {
        group.iter().any(|other| {
            other.command() == entry.command() && other.condition().is_none_or(|rule| rule.starts_with(tool))
        })
    };
    let Matcher::Names(names) = entry.matcher() else { return None };
    let missed = names.iter().find(|name| tool == "Edit" && *name == "Write" && !is_covered(name))?;
    let advice = format!(
        r#"add a copy of this entry with "if": {}"#,
        quoted(&rule.replacen(condition.tool, missed, 1))
    );
    Some(Flaw::at(
        node,
        "if-misses-write",
        "unlike a permission rule, `if` with Edit does not cover Write",
        Fix::advice(advice),
    ))
}

fn once(entry: &SettingsEntry) -> Option<Flaw> {
    let node = entry.node.get("once").filter(|_| entry.node.flag("once") == Some(true))?;
    Some(Flaw::at(
        node,
        "no-effect",
        "`once` has no effect in settings: the hook runs every time",
        Fix::without(&entry.node, node),
    ))
}

fn on_failure(entry: &SettingsEntry) -> Option<Flaw> {
    let node = entry
        .node
        .get("onFailure")
        .filter(|node| node.as_str() == Some("block") && !entry.blocks_on_failure())?;
    let message = format!("`onFailure` has no effect on {}", entry.event.name);
    Some(Flaw::at(node, "no-effect", message, Fix::without(&entry.node, node)))
}

fn model_call(entry: &SettingsEntry) -> Option<Flaw> {
    let node = entry
        .node
        .get("type")
        .filter(|_| matches!(entry.kind(), "prompt" | "agent") && !entry.event.has_conversation())?;
    let message = format!("the client cannot ask a model on {}", entry.event.name);
    let advice = r#"write "type": "command", with a command that prints the text for the model"#;
    Some(Flaw::at(node, "unsupported-type", message, Fix::advice(advice)))
}
