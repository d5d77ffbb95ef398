use std::path::PathBuf;

use hookset::client::{EVENTS, EventFacts};
use hookset::{Context, Result, fingerprint};
use hookset_claude::json::Node;

use crate::capture::{self, is_capture_entry};
use crate::edit::{Editor, Target};
use crate::error::Code;
use crate::model::{Start, Version, event_named};
use crate::ui::{self, Paint};

#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  hookctl record --events PreToolUse,Stop
  hookctl record --stop
  hookctl explain --emit-fixtures tests/hooks")]
pub(crate) struct Args {
    /// The events [default: all that a hook can watch without changing them]
    #[arg(long, value_name = "A,B", value_delimiter = ',', value_parser = watchable)]
    events: Vec<&'static EventFacts>,

    /// Where to save the payloads [default: .hookassert/captures]
    #[arg(long, value_name = "FOLDER")]
    capture_dir: Option<PathBuf>,

    /// The client's version, to note in each capture
    #[arg(long, value_name = "X.Y.Z")]
    claude_version: Option<Version>,

    /// End the recording, and restore the settings
    #[arg(long, exclusive = true)]
    stop: bool,
}

fn watchable(name: &str) -> Result<&'static EventFacts, String> {
    let event = event_named(name.trim())?;
    match event.is_changed_by_any_hook() {
        true => Err(format!("any hook on {name} changes what the client does, so it cannot be recorded")),
        false => Ok(event),
    }
}

pub(crate) fn run(args: &Args) -> Result<()> {
    let target = Target::new(None, None)?;
    let editor = target.edit(false)?;
    match (args.stop, editor.count(is_capture_entry) > 0) {
        (false, false) => start(args, editor, &target),
        (true, true) => stop(editor, &target),
        (false, true) => Err(Code::Usage.error("a recording is under way; `hookctl record --stop` ends it")),
        (true, false) => Err(Code::Usage.error("no recording is under way")),
    }
}

fn start(args: &Args, mut editor: Editor, target: &Target) -> Result<()> {
    let folder = capture::prepare(args.capture_dir.as_deref(), &target.project)?;
    let version =
        args.claude_version.or_else(|| std::env::var("HOOKASSERT_CLAUDE_VERSION").ok()?.parse().ok());
    let words = [capture::COMMAND.into(), folder.to_string_lossy().into()]
        .into_iter()
        .chain(version.map(|version| version.to_string()));
    let entry = Node::object([
        Node::scalar("command").named("type"),
        Node::scalar(std::env::current_exe().context("cannot find hookctl itself")?.to_string_lossy())
            .named("command"),
        Node::texts(words).named("args"),
    ]);
    let is_named = |event: &&EventFacts| {
        args.events.is_empty() || args.events.iter().any(|named| named.name == event.name)
    };
    let events: Vec<_> =
        EVENTS.iter().filter(|event| !event.is_changed_by_any_hook()).filter(is_named).collect();
    events.iter().try_for_each(|event| editor.add_group(event.name, None, entry.clone()))?;
    editor.memory.recording = Some(fingerprint(editor.text().as_bytes()));
    target.save(editor)?;
    ui::say(format_args!(
        "{} {} into {}",
        "Recording".good(),
        ui::count(events.len(), "event"),
        ui::path(&folder)
    ))?;
    let setup = Start::default().load_in(target.project.clone())?;
    if let Some(reason) =
        setup.entries().filter(|entry| is_capture_entry(&entry.node)).find_map(|entry| entry.off.as_ref())
    {
        ui::aside(ui::warning(&format!("nothing will be captured while {reason}")));
    }
    ui::say("Use the client, then run `hookctl record --stop`.")
}

fn stop(mut editor: Editor, target: &Target) -> Result<()> {
    let was_edited =
        editor.memory.recording.take().is_some_and(|then| then != fingerprint(editor.text().as_bytes()));
    editor.remove_entries(is_capture_entry)?;
    target.save(editor)?;
    let folder = capture::last_folder(&target.project);
    ui::say(format_args!(
        "{} with {} in {}",
        "Stopped".good(),
        ui::count(capture::files(&folder).len(), "capture"),
        ui::path(&folder)
    ))?;
    if was_edited {
        ui::say(format_args!(
            "{} was edited meanwhile, so only the recording's entries were removed.",
            ui::path(&target.path)
        ))?;
    }
    ui::say("`hookctl explain --emit-fixtures FOLDER` makes fixtures of them.")
}
