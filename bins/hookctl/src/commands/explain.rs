use std::path::PathBuf;

use clap::builder::PossibleValuesParser;
use hookset::Result;
use hookset::client::EVENTS;
use serde_json::{Value, json};

use super::list::rows;
use crate::error::Code;
use crate::model::{self, Dispatch, EventCall, Matcher, SettingsEntry};
use crate::report::{Report, Reporting, annotation};
use crate::ui::{self, Paint};

#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  hookctl explain PreToolUse Bash
  hookctl explain PreToolUse Bash 'cd api && git push'
  hookctl explain SessionStart compact
  hookctl explain --emit-fixtures tests/hooks")]
pub(crate) struct Args {
    /// The event
    #[arg(required_unless_present = "emit_fixtures", value_parser = PossibleValuesParser::new(EVENTS.iter().map(|event| event.name)))]
    event: Option<String>,

    /// The tool, or what else the event's matchers are compared with
    tool: Option<String>,

    /// For `if` rules: the command, the file's path, or the tool's input as JSON
    input: Option<String>,

    /// Write a fixture for each capture of `hookctl record`
    #[arg(long, value_name = "FOLDER")]
    emit_fixtures: Option<PathBuf>,

    /// Where the captures are [default: where `record` last put them]
    #[arg(long, value_name = "FOLDER", requires = "emit_fixtures")]
    capture_dir: Option<PathBuf>,

    #[command(flatten)]
    reporting: Reporting,
}

struct Explanation<'a> {
    call: EventCall,
    dispatch: Dispatch<'a>,
}

pub(crate) fn run(args: &Args) -> Result<()> {
    let setup = args.reporting.start.load()?;
    if let Some(folder) = &args.emit_fixtures {
        return crate::fixture::emit::fixtures(args.capture_dir.as_deref(), folder, &setup);
    }
    let event = model::event_named(args.event.as_deref().unwrap_or_default())
        .map_err(|error| Code::Usage.error(error))?;
    let (root, tool) = (setup.project.root(), args.tool.as_deref());
    let call = match args.input.as_deref() {
        Some(_) if !event.has_tool() => {
            return Err(Code::Usage.error(format!("{} has no tool, and so no input", event.name)));
        }
        Some(input) => {
            EventCall::filled(event, tool, &json!({"tool_input": tool_input(tool, input)}), root, "")
        }
        None => EventCall::verbatim(event, tool, Value::Null),
    };
    let mut notices = setup.notices();
    let meant = tool
        .and_then(|tool| hookset::text::closest(tool, event.matcher_values()).filter(|meant| *meant != tool));
    notices.extend(meant.map(|meant| {
        format!("the client never sends `{}`; did you mean {meant}?", tool.unwrap_or_default())
    }));
    let dispatch = Dispatch::of(setup.entries(), &call, root);
    args.reporting.print(&Explanation { call, dispatch }, &setup, &notices)?;
    crate::model::ensure_readable(&setup)
}

fn tool_input(tool: Option<&str>, input: &str) -> Value {
    let main_field = hookset::client::TOOLS
        .iter()
        .find(|known| Some(known.name) == tool)
        .and_then(|tool| tool.input_fields().next());
    input
        .parse()
        .ok()
        .filter(Value::is_object)
        .unwrap_or_else(|| json!({main_field.unwrap_or("command"): input}))
}

impl Explanation<'_> {
    /// What a firing entry's turn still depends on.
    fn proviso(&self, entry: &SettingsEntry) -> Option<&'static str> {
        let has_pattern =
            entry.condition().is_some_and(|rule| self.call.subject.is_none() || rule.contains('('));
        match *entry.matcher() {
            _ if has_pattern && self.call.payload.is_null() => {
                Some("only for calls that fit its `if`; name the tool and its input to see")
            }
            Matcher::Names(_) | Matcher::Regex(_) if self.call.subject.is_none() => {
                Some("only where its matcher fits")
            }
            Matcher::Ignored => Some("this event ignores matchers"),
            _ => None,
        }
    }
}

impl Report for Explanation<'_> {
    const KIND: &'static str = "explain";

    fn pretty(&self) -> String {
        let Dispatch { firing, rejected } = &self.dispatch;
        let call = format!("{} {}", self.call.event.name, self.call.subject.as_deref().unwrap_or_default());
        let heading = format!("{} starts {}", ui::printable(call.trim()), ui::count(firing.len(), "hook"));
        let mut text =
            format!("{}\n{}", heading.good(), rows(firing.iter().map(|entry| (*entry, self.proviso(entry)))));
        if !rejected.is_empty() {
            text += &format!("{}\n", "It does not start".wary());
            text += &rows(rejected.iter().map(|rejected| (rejected.entry, Some(rejected.reason.as_str()))));
        }
        text
    }

    fn json(&self) -> Value {
        let firing = self.dispatch.firing.iter().map(|entry| {
            let mut hook = entry.to_json();
            hook["matcherIgnored"] = matches!(*entry.matcher(), Matcher::Ignored).into();
            hook["note"] = self.proviso(entry).into();
            hook
        });
        let rejected = self.dispatch.rejected.iter();
        let rejected = rejected.map(|rejected| json!({"hook": rejected.entry.to_json(), "kind": rejected.cause.name(), "reason": rejected.reason}));
        json!({
            "event": self.call.event.name,
            "target": self.call.subject,
            "firing": firing.collect::<Value>(),
            "rejected": rejected.collect::<Value>(),
        })
    }

    fn github(&self) -> String {
        let line = |level, entry: &SettingsEntry, title, message: &str| {
            annotation(level, &entry.source.path, entry.line(), title, message)
        };
        let firing = self.dispatch.firing.iter().map(|entry| line("notice", entry, "fires", &entry.label()));
        let rejected = self.dispatch.rejected.iter().map(|rejected| {
            line(
                if rejected.cause == model::Cause::NotLoaded { "error" } else { "notice" },
                rejected.entry,
                "does not fire",
                &rejected.reason,
            )
        });
        firing.chain(rejected).collect()
    }
}
