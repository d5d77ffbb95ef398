//! The hook hands each call to a second process of this program, which waits and speaks.

use std::env;
use std::process::Command;
use std::time::Duration;

use hookset::events::{AnyEvent, Stop};
use hookset::turn::{self, Outcome};
use hookset::{Answer, Context, Reply, Result, Scope, State, process, text};

use crate::engine::Speaker;
use crate::options::Options;
use crate::{IN_BACKGROUND, NAME, message, queue};

/// The wait for gates. Nothing waits for the second process, and the client ends a gate in the end.
const PATIENCE: Duration = Duration::from_secs(60 * 60);

/// Why speech fails, until the user has been told.
#[derive(Default, serde::Deserialize, serde::Serialize)]
struct SpeechError {
    cause: String,
    told: bool,
}

pub(crate) fn respond(event: AnyEvent, options: &Options) -> Answer<AnyEvent> {
    let Some(template) = message::template(&event, options) else { return Ok(Reply::pass()) };
    // Read here, so that a bad payload is the hook's error and not lost in the background.
    let (stop, detail) = (event.typed::<Stop>()?, message::detail(&event)?);
    event.field::<String>("tool_name")?;
    let last_error = event.state::<SpeechError>("say", Scope::Session);
    if env::var_os(IN_BACKGROUND).is_some() {
        let spoken = match stop.map_or(Outcome::Finished, |stop| turn::outcome(&stop, NAME, PATIENCE)) {
            Outcome::GoesOn => Ok(()),
            Outcome::Failed(reason) => speak_in_turn(&options.on_failure, &reason, &event, options),
            Outcome::Finished => speak_in_turn(template, &detail, &event, options),
        };
        return spoken.or_else(|error| note(&last_error, &error)).map(|()| Reply::pass());
    }

    let mut reply = Reply::pass();
    if !turn::is_news(&event, NAME) {
        return Ok(reply);
    }
    if let Err(error) = Speaker::find(options).and_then(|_| hand_over(&event)) {
        note(&last_error, &error).map_err(|_| error)?;
    } else if options.show {
        reply = reply.tell_user(format!("{NAME}: \"{}\"", message::fill(template, &detail, &event)?));
    }
    let SpeechError { cause, told } = last_error.load();
    if !cause.is_empty() && !told {
        last_error.update(|last_error| last_error.told = true)?;
        reply = reply.tell_user(format!("{NAME}: {cause}"));
    }
    Ok(reply)
}

pub(crate) fn speak_now(text: &str, options: &Options) -> Result<()> {
    let speaker = Speaker::find(options)?;
    queue::in_turn(PATIENCE, || speaker.speak(&text::one_line(text), options))
}

fn hand_over(event: &AnyEvent) -> Result<()> {
    let mut second = Command::new(env::current_exe()?);
    second.args(env::args_os().skip(1)).env(IN_BACKGROUND, "1");
    process::detach(second, event.sent_payload().as_bytes()).context("cannot start speaking")
}

fn speak_in_turn(template: &str, detail: &str, event: &AnyEvent, options: &Options) -> Result<()> {
    let (text, speaker) = (message::fill(template, detail, event)?, Speaker::find(options)?);
    if text.is_empty() {
        return Ok(());
    }
    // So that the end of a turn outlasts the tool calls that are queued before it.
    let is_tool = event.facts().is_some_and(|facts| facts.has_tool());
    let fresh_for = Duration::from_secs(options.stale_after).min(PATIENCE) * if is_tool { 1 } else { 2 };
    queue::in_turn(fresh_for, || speaker.speak(&text, options))
}

fn note(last_error: &State<SpeechError>, error: &hookset::Error) -> Result<()> {
    last_error.update(|last_error| last_error.cause = text::one_line(&format!("{error:#}")))
}
