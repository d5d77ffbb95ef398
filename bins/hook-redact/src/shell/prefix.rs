//! `hook-redact` as `CLAUDE_CODE_SHELL_PREFIX`.
//!
//! Claude Code then starts it with one argument: the command line of a Bash call, of a hook in shell form,
//! or of an MCP server. Only the first kind is filtered.

use std::env;
use std::ffi::{OsStr, OsString};
use std::io;
use std::path::{Path, PathBuf};
use std::process::{Command, ExitCode};

use super::{replace_with, run_filtered, words};

pub(super) fn run(arguments: &[OsString]) -> Option<io::Result<ExitCode>> {
    let [line] = arguments else { return None };
    let text = line.to_string_lossy();
    let own = text.starts_with('-') || matches!(&*text, "filter" | "files" | "log");
    if own || !(text.contains(char::is_whitespace) || is_set()) {
        return None;
    }
    // A Bash call ends by saving its folder, and alone among the three is not told the project's.
    let from_harness = env::var_os("CLAUDECODE").is_some() && env::var_os("CLAUDE_PROJECT_DIR").is_some();
    if from_harness && !text.contains(" && pwd -P >| ") {
        return Some(unfiltered(line));
    }
    // Claude Code sets `SHELL` to the one that it chose, which is bash or zsh.
    let fits = |shell: &OsString| ["bash", "zsh"].iter().any(|name| shell.to_string_lossy().contains(name));
    let shell = env::var_os("SHELL").filter(fits).unwrap_or_else(|| "bash".into());
    Some(run_filtered(&shell, line, session_root()))
}

pub(super) fn session_root() -> Option<PathBuf> {
    hookset::redacting::session_root(&env::var("CLAUDE_CODE_SESSION_ID").ok()?)
}

fn is_set() -> bool {
    let prefix = env::var_os("CLAUDE_CODE_SHELL_PREFIX");
    prefix.is_some_and(|prefix| Path::new(&prefix).file_stem() == Some(env!("CARGO_PKG_NAME").as_ref()))
}

fn unfiltered(line: &OsStr) -> io::Result<ExitCode> {
    // A server is started without a shell, and signalled by its id. Only hooks are told `CLAUDE_PID`.
    let server = env::var_os("CLAUDE_PID").is_none().then(|| words::split(line.to_str()?)).flatten();
    if let Some([program, arguments @ ..]) = server.as_deref()
        && let Ok(code) = replace_with(Command::new(program).args(arguments))
    {
        return Ok(code);
    }
    replace_with(Command::new(if cfg!(unix) { "/bin/sh" } else { "bash" }).arg("-c").arg(line))
}
