//! The subcommands for people.

use std::io::{self, Write};
use std::process::ExitCode;

use hookset::{Invocation, Result, text};
use hookset_secrets::Redactor;
use jiff::Timestamp;

use crate::pipe::Pipe;
use crate::{held, shell};

pub(crate) fn filter(run: Invocation, out: &mut dyn Write) -> Result<ExitCode> {
    let mut pipe = Pipe::new(io::stdin(), out, Redactor::new(&shell::session_project(run.project)));
    while pipe.wait()? {}
    Ok(ExitCode::SUCCESS)
}

pub(crate) fn log(run: Invocation, out: &mut dyn Write) -> Result<ExitCode> {
    for turn in held::turns(&run.project).load() {
        let time = Timestamp::from_second(turn.time).unwrap_or_default();
        let agent = turn.agent.map(|agent| format!(" subagent {agent}")).unwrap_or_default();
        let line =
            format!("{time} session {}{agent} {}: {}", turn.session, turn.tool, turn.secrets.join(", "));
        writeln!(out, "{}", text::one_line(&line))?;
    }
    Ok(ExitCode::SUCCESS)
}
