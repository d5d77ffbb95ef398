//! The text of `--help`.

use serde_json::Value;

use crate::Hook;
use crate::command::Command;
use crate::options::{Options, Shape, Spec};

const WIDEST_TERM: usize = 30;

pub(super) fn of_hook<O: Options>(hook: &Hook<O>) -> String {
    let name = hook.identity.name;
    let title = format!("{name}: {}", hook.identity.about);
    let mut help = format!("{}\n\nUsage: {name} [OPTIONS] < PAYLOAD\n", title.trim_end_matches(": "));
    if !hook.commands.is_empty() {
        help += &format!("       {name} COMMAND [--help]\n");
    }
    help +=
        &table("Commands", hook.commands.iter().map(|command| (command.usage.into(), command.about.into())));
    let heading =
        format!("Options (also keys of \"{}\" in {}, with _ for -)", hook.section(), crate::options::FILE);
    help += &table(&heading, O::specs().iter().map(flag_row));
    let general = [
        ("--client NAME", "The client: claude, codex, gemini, copilot, opencode or cursor"),
        ("--user-wide", "Trust only the projects that `hookctl trust` has listed"),
        ("--manifest", "Print this hook's entries for the client's settings"),
        ("--describe", "Print what it finds in this project, and its options' schema"),
        ("-h, --help", "Print this help"),
        ("-V, --version", "Print the version"),
    ];
    help += &table("General", general.into_iter().map(|(flag, about)| (flag.into(), about.into())));
    help + &format!(
        "\nTry it (exit 0 allows, 2 blocks, 1 is the hook's own error):\n  echo '{}' | {name}\n",
        example(hook)
    )
}

pub(super) fn of_command<O>(name: &str, command: &Command<O>) -> String {
    let flags = table("Options", (command.specs)().iter().map(flag_row));
    format!("{}\n\nUsage: {name} {}\n{flags}", command.about, command.usage)
}

pub(super) fn example<O: Options>(hook: &Hook<O>) -> String {
    let made_up = || {
        let Some(entry) = hook.entries().next() else { return "{}".into() };
        let tool = entry.matcher.as_deref().and_then(|matcher| matcher.split('|').next());
        let tool = tool.map_or("Bash", |first| first.trim_start_matches(['^', '(']));
        let has_tool = entry.event.contains("ToolUse") || entry.event.starts_with("Permission");
        let tool =
            if has_tool { format!(r#","tool_name":"{tool}","tool_input":{{}}"#) } else { String::new() };
        format!(r#"{{"hook_event_name":"{}"{tool}}}"#, entry.event)
    };
    hook.identity.example.map_or_else(made_up, String::from)
}

fn flag_row(spec: &Spec) -> (String, String) {
    let flag = match spec.default {
        Value::Bool(true) => format!("--[no-]{}", spec.flag()),
        _ => format!("--{} {}", spec.flag(), spec.shape.placeholder()),
    };
    let plain = |value: &Value| value.as_str().map_or_else(|| value.to_string(), String::from);
    let default = match &spec.default {
        Value::Null | Value::Bool(false) | Value::Object(_) => String::new(),
        Value::Bool(true) => "on".into(),
        Value::Array(items) => items.iter().map(plain).collect::<Vec<_>>().join(", "),
        value => plain(value),
    };
    let repeats = if matches!(spec.shape, Shape::List(_) | Shape::Map(_)) { " (repeatable)" } else { "" };
    let default = if default.is_empty() { default } else { format!(" [default: {default}]") };
    (flag.trim_end().into(), format!("{}{repeats}{default}", spec.help))
}

fn table(heading: &str, rows: impl Iterator<Item = (String, String)>) -> String {
    let rows: Vec<_> = rows.collect();
    let Some(width) = rows.iter().map(|(term, _)| term.len().min(WIDEST_TERM)).max() else {
        return String::new();
    };
    let line = |(term, about): &(String, String)| match term.len() > width {
        true => format!("  {term}\n  {:width$}  {about}\n", ""),
        false => format!("  {term:width$}  {about}\n"),
    };
    format!("\n{heading}:\n{}", rows.iter().map(line).collect::<String>())
}
