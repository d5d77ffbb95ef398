//! `hook-secrets keys FILE`

use std::io::Write;
use std::path::Path;
use std::process::ExitCode;

use hookset::{Context, Invocation, Result, ensure, text};
use hookset_secrets::key_names;

use crate::options::Options;

pub(crate) fn list(run: Invocation<Options>, out: &mut dyn Write) -> Result<ExitCode> {
    let path = Path::new(&run.operands[0]);
    let contents = text::read(path)?.with_context(|| format!("{}: no such file", path.display()))?;
    let names = key_names(&hookset::Project::resolve(path), &contents);
    ensure!(!names.is_empty() || contents.trim().is_empty(), "{} holds no named values", path.display());
    for name in names {
        writeln!(out, "{}", text::one_line(&name))?;
    }
    Ok(ExitCode::SUCCESS)
}
