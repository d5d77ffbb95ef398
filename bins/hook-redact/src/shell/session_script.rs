//! The lines in `CLAUDE_ENV_FILE` that start each shell command again under the filter.
//!
//! Redirecting the shell's output in place would lose some: Claude Code reads it as soon as the shell ends.

use std::env;
use std::ffi::{OsStr, OsString};
use std::fs::OpenOptions;
use std::io::{self, Write};
use std::path::Path;
use std::process::ExitCode;

use hookset::{Context, Result, process, text};

const FLAG: &str = "--run-in-shell";
/// Set in a shell that is filtered. It is not exported, because a nested Claude Code needs a filter of its own.
const MARK: &str = "hook_redact_filters";
/// Not an argument, which would make `pgrep -f WORD` find the filter beside the shell.
pub(super) const LINE_VARIABLE: &str = "HOOK_REDACT_LINE";

/// Has the session's shell commands filtered, with the secrets of the project at `root`.
pub(crate) fn install(root: &Path) -> Result<()> {
    let Some(file) = env::var_os("CLAUDE_ENV_FILE").filter(|file| cfg!(unix) && !file.is_empty()) else {
        return Ok(());
    };
    let [program, root] = [&*env::current_exe()?, root].map(|path| process::quote(&path.to_string_lossy()));
    let line = "${BASH_EXECUTION_STRING:-${ZSH_EXECUTION_STRING-}}";
    // A failed `exec` would end the shell, so without the program the command runs as it is.
    let script = format!(
        "if [ -z \"${{{MARK}-}}\" ] && [ -n \"{line}\" ] && [ -s {program} ] && [ -x {program} ]; then \
         {LINE_VARIABLE}=\"{line}\" exec {program} {FLAG} \"$0\" {root}; fi\n"
    );
    let present = text::read(file.as_ref())?.unwrap_or_default();
    if present.contains(&script) {
        return Ok(());
    }
    let gap = if present.is_empty() || present.ends_with('\n') { "" } else { "\n" };
    let opened = OpenOptions::new().append(true).create(true).open(&file);
    opened
        .and_then(|mut file| file.write_all([gap, &script].concat().as_bytes()))
        .context(file.display().to_string())
}

pub(super) fn run(arguments: &[OsString]) -> Option<io::Result<ExitCode>> {
    let [flag, shell, root] = arguments else { return None };
    let line = env::var_os(LINE_VARIABLE).filter(|_| flag == FLAG)?;
    Some(super::run_filtered(shell, &line, Some(root.into())))
}

/// `line` such that the script in it does nothing.
pub(super) fn marked(line: &OsStr) -> OsString {
    [OsStr::new(MARK), OsStr::new("=1; "), line].into_iter().collect()
}

/// `line` without what Claude Code puts before the agent's command.
#[cfg(unix)]
pub(super) fn own_part(line: &str) -> &str {
    line.split_once(" && eval ").map_or(line, |(_, command)| command)
}
