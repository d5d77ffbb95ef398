//! The `files` subcommand.

use std::io::{self, Write};
use std::process::ExitCode;

use hookset::{Invocation, Result};
use hookset_secrets::{Coverage, Redactor};

/// Stdout has the covered files and nothing else, so that a script can rely on it.
pub(crate) fn list(run: Invocation, out: &mut dyn Write) -> Result<ExitCode> {
    let coverage = Redactor::new(&run.project).index();
    for path in &coverage.covered {
        writeln!(out, "{}", Coverage::name(&run.project, path))?;
    }
    out.flush()?;
    for (path, gap) in &coverage.gaps {
        writeln!(io::stderr(), "hook-redact: {} is not covered: {gap}", Coverage::name(&run.project, path))?;
    }
    Ok(ExitCode::SUCCESS)
}
