//! Filters the output of shell commands before the client gets it. No hook can do that in Claude Code for a
//! command that fails or runs in the background, or in Codex for one that outlives its wait.
//!
//! A command gets here through the [script](session_script) that a session sources, or through the
//! [shell prefix](prefix).

use std::env;
use std::ffi::{OsStr, OsString};
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::process::{Command, ExitCode};

use hookset::client::Client;
use hookset::events::PreToolUse;
use hookset::{Answer, Call, Project, Reply, ToolClass};

#[cfg(unix)]
mod filtered;
mod prefix;
mod session_script;
#[cfg(unix)]
mod source;
mod words;

pub(crate) use session_script::install;

/// How a shell says that it could not start a command.
const NOT_STARTED: u8 = 127;

/// Whether the client's commands are filtered, and it has no event for a batch of calls.
pub(crate) fn is_filtered_without_batches(call: &Call) -> bool {
    call.client == Client::Codex
}

pub(crate) fn before_command(call: PreToolUse) -> Answer<PreToolUse> {
    if call.tool_class() != Some(ToolClass::Shell) {
        return Ok(Reply::pass());
    }
    Ok(match install(&call) {
        Ok(()) => Reply::pass(),
        Err(error) => {
            Reply::pass().tell_user(format!("hook-redact: this command is not filtered: {error:#}"))
        }
    })
}

/// Runs a shell command, if that is what this process was started for.
pub(crate) fn take_over() -> Option<ExitCode> {
    let arguments: Vec<OsString> = env::args_os().skip(1).collect();
    let ran = session_script::run(&arguments).or_else(|| prefix::run(&arguments))?;
    Some(ran.unwrap_or_else(|error| {
        _ = writeln!(io::stderr(), "hook-redact: cannot run the command: {error}");
        NOT_STARTED.into()
    }))
}

/// The project of the session that this process runs in, or else `here`.
pub(crate) fn session_project(here: Project) -> Project {
    launched_in(prefix::session_root(), here)
}

fn launched_in(root: Option<PathBuf>, here: Project) -> Project {
    // A linked worktree already knows the secrets of its main checkout.
    root.filter(|root| here.main_root().as_ref() != Some(root)).map_or(here, |root| Project::at(&root))
}

/// Has `shell` run `line`, with the secrets of the project at `root` hidden.
#[cfg_attr(not(unix), expect(unused_variables, reason = "there is no filter"))]
fn run_filtered(shell: &OsStr, line: &OsStr, root: Option<PathBuf>) -> io::Result<ExitCode> {
    let mut command = Command::new(shell);
    command.arg("-c").arg(session_script::marked(line)).env_remove(session_script::LINE_VARIABLE);
    let cwd = env::current_dir().unwrap_or_else(|_| Path::new("/").into());
    #[cfg(unix)]
    return filtered::run(
        command,
        &launched_in(root, Project::find(&cwd)),
        &crate::named::in_command(&cwd, session_script::own_part(&line.to_string_lossy())),
    );
    #[cfg(not(unix))]
    replace_with(&mut command)
}

fn replace_with(command: &mut Command) -> io::Result<ExitCode> {
    #[cfg(unix)]
    return Err(std::os::unix::process::CommandExt::exec(command));
    #[cfg(not(unix))]
    Ok(ExitCode::from(command.status()?.code().unwrap_or(1) as u8))
}
