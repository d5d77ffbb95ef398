//! The line that starts each shell command again under the filter, in a script that the client has every
//! command source: Claude Code's `CLAUDE_ENV_FILE`, or Codex's snapshot of the user's shell.
//!
//! Redirecting the shell's output in place would lose some: Claude Code reads it as soon as the shell ends.

use std::env;
use std::ffi::{OsStr, OsString};
use std::fs::{self, OpenOptions};
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use hookset::client::Client;
use hookset::{Call, Context, Result, process, text};

const FLAG: &str = "--run-in-shell";
/// Set in a shell that is filtered. It is not exported, because a nested Claude Code needs a filter of its own.
const MARK: &str = "hook_redact_filters";
/// Not an argument, which would make `pgrep -f WORD` find the filter beside the shell.
pub(super) const LINE_VARIABLE: &str = "HOOK_REDACT_LINE";

/// Has the session's shell commands filtered, if its script is there by now.
pub(crate) fn install(call: &Call) -> Result<()> {
    let (files, lines): (_, fn(&str, &str) -> String) = match call.client {
        Client::Claude if cfg!(unix) && call.hook_event_name == "SessionStart" => {
            let file = env::var_os("CLAUDE_ENV_FILE").filter(|file| !file.is_empty());
            (Vec::from_iter(file.map(PathBuf::from)), at_once)
        }
        Client::Codex if cfg!(unix) => {
            (snapshots(call.agent_id.as_ref().unwrap_or(&call.session_id)), at_exec)
        }
        _ => return Ok(()),
    };
    files.iter().try_for_each(|file| {
        let paths = [&*env::current_exe()?, call.project().root()];
        let [program, root] = paths.map(|path| process::quote(&path.to_string_lossy()));
        add_to(file, &lines(&program, &root))
    })
}

fn at_once(program: &str, root: &str) -> String {
    let line = "${BASH_EXECUTION_STRING:-${ZSH_EXECUTION_STRING-}}";
    // A failed `exec` would end the shell, so without the program the command runs as it is.
    format!(
        "if [ -z \"${{{MARK}-}}\" ] && [ -n \"{line}\" ] && [ -s {program} ] && [ -x {program} ]; then \
         {LINE_VARIABLE}=\"{line}\" exec {program} {FLAG} \"$0\" {root}; fi\n"
    )
}

/// Codex sources its script with the output thrown away, and then runs `exec SHELL -c COMMAND`.
fn at_exec(program: &str, root: &str) -> String {
    let function = format!(
        "exec() {{ case $#:${{2-}}:${{1-}} in 3:-c:*/bash | 3:-c:*/zsh | 3:-c:*/sh) [ -s {program} ] && [ -x {program} ] && \
         export {LINE_VARIABLE}=\"$3\" && set -- {program} {FLAG} \"$1\" {root} ;; esac; builtin exec \"$@\"; }}"
    );
    // A POSIX shell would exit at a function of that name.
    format!(
        "case ${{BASH_VERSION-}}${{ZSH_VERSION-}}:${{SHELLOPTS-}} in :* | *posix*) ;; *) eval {} ;; esac\n",
        process::quote(&function)
    )
}

/// Codex takes them while the session starts. Changing the command instead would void the user's approvals.
fn snapshots(thread: &str) -> Vec<PathBuf> {
    let folder = Client::Codex.user_folder().and_then(|home| fs::read_dir(home.join("shell_snapshots")).ok());
    let is_own = |name: &str| name.ends_with(".sh") && name.split('.').next() == Some(thread);
    let own =
        folder.into_iter().flatten().flatten().filter(|file| is_own(&file.file_name().to_string_lossy()));
    own.map(|file| file.path()).collect()
}

fn add_to(file: &Path, script: &str) -> Result<()> {
    let present = text::read(file)?.unwrap_or_default();
    if present.contains(script) {
        return Ok(());
    }
    let gap = if present.is_empty() || present.ends_with('\n') { "" } else { "\n" };
    let opened = OpenOptions::new().append(true).create(true).open(file);
    opened
        .and_then(|mut file| file.write_all([gap, script].concat().as_bytes()))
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
