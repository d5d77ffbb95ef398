//! Sending a notification, from the hook or for a person.

use std::io::{self, IsTerminal, Write};

use hookset::{Event, Project, Reply, Result};

use crate::notice::{Notice, Status};
use crate::options::Options;
use crate::route::{Route, Surroundings};
use crate::{NAME, terminal};

/// Shows `notice` on the desktop, or else has the client show it in its terminal.
pub(crate) fn reply<E: Event>(notice: &Notice, options: &Options) -> Reply<E> {
    let (here, bell) = (Surroundings::here(), if options.bell { terminal::BELL } else { "" });
    match here.send(notice, options.via) {
        Ok(Route::Terminal(_)) => Reply::pass().terminal_sequence(here.terminal.sequence(notice) + bell),
        Ok(_) if bell.is_empty() => Reply::pass(),
        Ok(_) => Reply::pass().terminal_sequence(bell),
        Err(error) => Reply::pass().tell_user(format!("{NAME}: {error:#}")),
    }
}

/// Sends a notification for a person, and says no more of it than is known.
pub(crate) fn trial(project: &Project, options: &Options, out: &mut dyn Write) -> Result<()> {
    let notice =
        Notice::new(Status::Finished, Some("This is what a notification looks like."), project, options);
    let (here, title) = (Surroundings::here(), &notice.title);
    let (taker, remedy) = match here.send(&notice, options.via)? {
        Route::Desktop if cfg!(windows) => {
            ("Windows".into(), "allow PowerShell under Settings, System, Notifications")
        }
        Route::Desktop => return Ok(writeln!(out, "Sent to the desktop: {title}")?),
        Route::Osascript => ("osascript".into(), "allow Script Editor under System Settings, Notifications"),
        Route::Terminal(why) if io::stdout().is_terminal() => {
            write!(out, "{}", here.terminal.sequence(&notice))?;
            (format!("the terminal ({why})"), "check that the terminal has notifications and may show them")
        }
        Route::Terminal(why) => {
            let nothing = "Nothing was shown, since this is no terminal.";
            return Ok(writeln!(out, "{nothing} In a session it goes to the terminal ({why}): {title}")?);
        }
    };
    writeln!(out, "Handed to {taker}: {title}")?;
    Ok(writeln!(out, "It does not tell whether that was shown. If you saw nothing, {remedy}.")?)
}
