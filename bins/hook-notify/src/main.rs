//! Send a desktop notification when the agent has finished, has failed or waits for you.

use std::process::ExitCode;
use std::time::Duration;

use hookset::events::{Notification, Stop, StopFailure};
use hookset::turn::{self, Outcome};
use hookset::{Invocation, Reply};

use crate::notice::{Notice, Status};
use crate::options::Options;

mod deliver;
mod desktop;
mod notice;
mod options;
mod osascript;
mod route;
mod terminal;

const NAME: &str = env!("CARGO_PKG_NAME");

/// The kinds of the client's notifications that mean that nothing happens until the user acts.
const WAITING: &str =
    "permission_prompt|idle_prompt|elicitation_dialog|elicitation_url_dialog|agent_needs_input";

fn main() -> ExitCode {
    hookset::hook!()
        .example(r#"{"session_id":"t","cwd":".","last_assistant_message":"The tests pass."}"#)
        .options::<Options>()
        .on_with(|stop: Stop, options| {
            if !turn::is_news(&stop, NAME) {
                return Ok(Reply::pass());
            }
            let (status, text) = match turn::outcome(&stop, NAME, Duration::from_secs(options.wait)) {
                Outcome::GoesOn => return Ok(Reply::pass()),
                Outcome::Failed(reason) => (Status::Failed, Some(reason)),
                Outcome::Finished => (Status::Finished, stop.last_assistant_message.clone()),
            };
            Ok(deliver::reply(&Notice::new(status, text.as_deref(), stop.project(), options), options))
        })
        .on_with(|failure: StopFailure, options| {
            if !turn::is_news(&failure, NAME) {
                return Ok(Reply::pass());
            }
            let said = failure.last_assistant_message.as_ref().or(failure.error_details.as_ref());
            let text = said.cloned().unwrap_or_else(|| failure.error.replace('_', " "));
            Ok(deliver::reply(&Notice::new(Status::Failed, Some(&text), failure.project(), options), options))
        })
        .on_with(|call: Notification, options| {
            let kind = &call.notification_type;
            let waits = kind.is_empty() || WAITING.split('|').any(|waiting| waiting == kind);
            if !waits || !turn::is_news(&call, NAME) {
                return Ok(Reply::pass());
            }
            Ok(deliver::reply(
                &Notice::new(Status::Waiting, Some(&call.message), call.project(), options),
                options,
            ))
        })
        .matcher(WAITING)
        .manifest(|_, options, entries| {
            let stops = entries.iter_mut().filter(|entry| entry.event == "Stop");
            stops.for_each(|entry| entry.timeout = Some(options.wait.saturating_add(20)));
            Ok(())
        })
        .command("--try", "Send a notification now", |run: Invocation<Options>, out| {
            deliver::trial(&run.project, &run.options, out).map(|()| ExitCode::SUCCESS)
        })
        .run()
}
