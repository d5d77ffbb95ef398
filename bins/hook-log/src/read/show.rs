//! `hook-log show`: one line for each call.

use std::io::{self, IsTerminal, Write};
use std::process::ExitCode;
use std::time::Duration;
use std::{env, thread};

use hookset::{Invocation, Result};
use hookset_secrets::Redactor;
use jiff::tz::TimeZone;

use super::filter::{Filter, Selection};
use super::lines::{Line, Snapshot};
use super::words::{duration, inert, local, plain, problem, short, verdict};
use crate::Options;
use crate::record::{CallEnd, MAIN_AGENT};

const POLL: Duration = Duration::from_millis(200);

hookset::options! {
    pub(crate) struct Flags {
        /// Only the newest N lines
        last: Option<usize>,
        /// Go on, and show new lines as they are written
        follow: bool,
        /// Print JSON lines
        json: bool,
        ..selection: Selection,
    }
}

pub(crate) fn run(run: Invocation<Options, Flags>, out: &mut dyn Write) -> Result<ExitCode> {
    let flags = &run.flags;
    let log = Snapshot::take(&run)?;
    let mut log = if flags.follow { log } else { log.existing()? };
    let filter = Filter::new(&flags.selection, &mut log)?;
    let printer = Printer {
        redactor: Redactor::new(&run.project),
        zone: TimeZone::system(),
        json: flags.json,
        colour: io::stdout().is_terminal() && env::var_os("NO_COLOR").is_none_or(|set| set.is_empty()),
    };

    let mut older = 0;
    if let Some(last) = flags.last {
        log.read(|line| {
            older += usize::from(filter.takes(&line.record));
            Ok(())
        })?;
        older = older.saturating_sub(last);
    }
    loop {
        log.read(|line| match older {
            _ if !filter.takes(&line.record) => Ok(()),
            0 => printer.print(line, out),
            _ => {
                older -= 1;
                Ok(())
            }
        })?;
        out.flush()?;
        log.warn_of_damage();
        if !flags.follow {
            return Ok(ExitCode::SUCCESS);
        }
        thread::sleep(POLL);
        log.advance()?;
    }
}

struct Printer {
    redactor: Redactor,
    zone: TimeZone,
    json: bool,
    colour: bool,
}

impl Printer {
    fn print(&self, line: Line, out: &mut dyn Write) -> Result<()> {
        let Line { record, own } = line.redacted(&self.redactor);
        if self.json {
            let json = own.map_or_else(|| serde_json::to_string(&record), |own| Ok(own.into()))?;
            return Ok(writeln!(out, "{}", inert(json))?);
        }
        let (outcome, colour) = match record.outcome {
            Some(CallEnd::Succeeded) => ("ok", "\x1b[32m"),
            Some(CallEnd::Finished) => ("finished", ""),
            Some(CallEnd::Failed) => ("failed", "\x1b[31m"),
            Some(CallEnd::Denied) => ("denied", "\x1b[33m"),
            None => ("", ""),
        };
        let [colour, dim, reset] = if self.colour { [colour, "\x1b[2m", "\x1b[0m"] } else { [""; 3] };
        let mut row = format!(
            "{dim}{:19}  {:8}{reset}  {colour}{outcome:8}{reset}  {:>7}  {:8}  ",
            local(record.ts, &self.zone, "%F %T"),
            short(&record.session),
            record
                .duration_ms
                .filter(|_| record.outcome != Some(CallEnd::Denied))
                .map(duration)
                .unwrap_or_default(),
            plain(record.subject()),
        );
        if record.agent != MAIN_AGENT {
            row += &format!("{dim}[agent {}]{reset} ", short(&record.agent));
        }
        if record.outcome.is_none() && !record.tool_name.is_empty() {
            row += &format!("{}: ", plain(&record.tool_name));
        }
        row += &plain(&record.summary);
        if !record.rules.is_empty() {
            row += &format!("  {dim}[{}]{reset}", plain(&verdict(&record)));
        }
        let problem = problem(&record);
        if !problem.is_empty() {
            row += &format!("  {colour}→ {}{reset}", plain(&problem));
        }
        Ok(writeln!(out, "{}", row.trim_end())?)
    }
}
