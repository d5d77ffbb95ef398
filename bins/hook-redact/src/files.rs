//! The `files` subcommand.

use std::io::Write;
use std::process::ExitCode;

use hookset::{Invocation, Result, text};
use hookset_secrets::Redactor;

pub(crate) fn list(run: Invocation, out: &mut dyn Write) -> Result<ExitCode> {
    for path in Redactor::new(&run.project).index() {
        writeln!(out, "{}", text::one_line(&run.project.name_of(&path)))?;
    }
    Ok(ExitCode::SUCCESS)
}
