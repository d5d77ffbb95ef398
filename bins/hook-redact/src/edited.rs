//! Files with a secret that the agent has edited.
//!
//! When such a file changes later, Claude Code sends the changed lines and their neighbours, past all hooks. It
//! looks for a time of change later than the one that the file had when the hooks of the edit were over. So for
//! that moment the file is dated ahead, and no later change counts as one.

use std::collections::BTreeMap;
use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::thread;
use std::time::{Duration, SystemTime};

use hookset::effects::{Action, Effects};
use hookset::events::{PostToolUse, PreToolUse, SessionStart};
use hookset::{Call, Late, Reply, State, text};
use hookset_secrets::Redactor;

/// Longer than a session lasts.
const AHEAD: Duration = Duration::from_secs(30 * 24 * 60 * 60);

/// Each file's time of change as the agent last saw it.
type Seen = BTreeMap<PathBuf, SystemTime>;

fn state(call: &Call) -> State<Seen> {
    State::new("edited-secrets", &[&call.session_id, call.agent_id.as_deref().unwrap_or_default()])
}

/// No other client watches files.
fn is_watched(call: &Call) -> bool {
    call.client == hookset::client::Client::Claude
}

pub(crate) fn after_call(call: &PostToolUse, redactor: &Redactor) {
    match call.action().filter(|_| is_watched(call)) {
        // Claude Code stops watching a file that is read.
        Some(Action::Read(path)) => {
            let (state, path) = (state(call), Path::new(path));
            if state.load().contains_key(path) {
                _ = state.update(|seen| seen.remove(path));
            }
        }
        Some(Action::Write(path) | Action::Edit(path)) if holds_secret(Path::new(path), redactor) => {
            let (state, path) = (state(call), Path::new(path));
            // Only a file that is on record will get its true time back.
            let Ok(mut seen) = state.lock() else { return };
            seen.value.extend(true_time(path).map(|time| (path.to_owned(), time)));
            if seen.save().is_ok() {
                set_ahead(path, true);
            }
        }
        _ => {}
    }
}

/// Gives the files their true times back.
pub(crate) fn settle(call: &Call) -> Seen {
    settle_in(&state(call))
}

fn settle_in(state: &State<Seen>) -> Seen {
    let seen = state.load();
    seen.keys().for_each(|path| set_ahead(path, false));
    seen
}

/// A resumed session takes the files' times anew, as it starts.
pub(crate) fn on_resume(call: &SessionStart) -> Reply<SessionStart> {
    const START: Duration = Duration::from_secs(3);
    let state = state(call);
    let seen = if call.source == "resume" { state.load() } else { Seen::new() };
    if seen.is_empty() {
        return Reply::pass();
    }
    seen.keys().for_each(|path| set_ahead(path, true));
    Reply::defer(START * 2, move || {
        thread::sleep(START);
        settle_in(&state);
        Ok(Late::default())
    })
}

/// The file that the call would overwrite with no look at what others have changed. Claude Code would refuse
/// that, had it noticed the change.
pub(crate) fn unseen_change<'a>(call: &'a PreToolUse, seen: &Seen) -> Option<&'a Path> {
    let Action::Write(path) = call.action()? else { return None };
    let path = Path::new(path);
    (*seen.get(path)? != true_time(path)?).then_some(path)
}

/// Claude Code also watches the file of a lone `grep PATTERN FILE`, but not if the command has a redirection.
pub(crate) fn search_unwatched(call: &PreToolUse) -> Reply<PreToolUse> {
    let Some(Action::Shell { command, own_shell: true }) = call.action() else { return Reply::pass() };
    let command = command.trim();
    let is_search =
        is_watched(call) && matches!(command.split(' ').next(), Some("grep" | "egrep" | "fgrep" | "rg"));
    let effects = if is_search { call.effects() } else { Effects::default() };
    let ([_], [read]) = (&effects.runs[..], &effects.reads[..]) else { return Reply::pass() };
    if command.rsplit(['"', '\'']).next().is_some_and(|end| end.contains(['<', '>', '#', '&', ';']))
        || !holds_secret(&read.target.path, &Redactor::new(call.project()))
    {
        return Reply::pass();
    }
    let mut input = call.input.clone();
    input["command"] = format!("{command} 2>&1").into();
    Reply::<PreToolUse>::pass().update_input(&input)
}

fn holds_secret(path: &Path, redactor: &Redactor) -> bool {
    text::read_bytes(path).ok().flatten().is_some_and(|contents| redactor.holds_secret(path, &contents))
}

fn true_time(path: &Path) -> Option<SystemTime> {
    let time = fs::metadata(path).ok().filter(fs::Metadata::is_file)?.modified().ok()?;
    Some(if time > SystemTime::now() + AHEAD / 2 { time - AHEAD } else { time })
}

fn set_ahead(path: &Path, ahead: bool) {
    let Some(time) = true_time(path).map(|time| if ahead { time + AHEAD } else { time }) else { return };
    if fs::metadata(path).and_then(|file| file.modified()).is_ok_and(|present| present != time) {
        _ = File::options().write(true).open(path).and_then(|file| file.set_modified(time));
    }
}
