//! Running a rule's script.

mod bash;
mod locate;

use std::ffi::OsString;
use std::fs::{self, File};
use std::io::Read;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::LazyLock;
use std::time::Duration;
use std::{env, fmt};

use hookset::client::{PLUGIN_VARIABLE, PROJECT_VARIABLE};
use hookset::process::{self, Finished};
use hookset::{Call, Context, Result, State, text};
use hookset_claude::SHELL_FUNCTIONS;
pub(crate) use locate::{Locator, Script};

use crate::rules::{Rule, RuleScope, RunKey};

static HOOKLIB: LazyLock<String> = LazyLock::new(|| [include_str!("hooklib.sh"), SHELL_FUNCTIONS].concat());

/// What starts each line that the library's `log` writes.
pub(crate) const LOG_PREFIX: &str = "[hook-rules] ";

/// What ends the line that the library writes for a missing program, in any locale.
pub(crate) const NOT_FOUND: &str = ": command not found";

/// How a script is started.
enum Form {
    /// bash reads the file, with the library.
    Sourced(PathBuf),
    /// bash evaluates the text, with the library, under that name.
    Evaluated { code: String, name: OsString },
    /// A program of its own, after the words of its `#!` line.
    Program { interpreter: Vec<String>, path: PathBuf },
}

pub(crate) fn run(
    call: &Call,
    rule: &Rule,
    run: &RunKey,
    script: &Script,
    timeout: Duration,
) -> Result<Finished> {
    let root = call.project().root();
    let mut command = if run.native { native(&run.value)? } else { command(script)? };
    // A project's rule is written for its root, wherever the agent has gone.
    let at_root = rule.scope() == RuleScope::Project && !run.native || !call.cwd.is_dir();
    command.current_dir(if at_root { root } else { &call.cwd }).env_remove(PLUGIN_VARIABLE);
    if env::var_os(PROJECT_VARIABLE).is_none() {
        command.env(PROJECT_VARIABLE, root);
    }
    command.env("HOOKLIB", library_file().unwrap_or_else(|_| "/dev/null".into()));
    command.envs(env::current_exe().map(|program| ("HOOK_RULES", program)));
    command.env("HOOK_EVENT", rule.event.name);
    command.env("TOOL_NAME", call.field::<String>("tool_name")?.unwrap_or_default());

    let keys =
        [&*root.to_string_lossy(), &call.session_id, call.agent_id.as_deref().unwrap_or(""), &rule.name];
    let state = State::<()>::new("rule-script", &keys);
    let _lock = script.mentions("HOOK_STATE").then(|| state.lock());
    command.env("HOOK_STATE", state.path().with_extension("txt"));

    let program = command.get_program().display().to_string();
    process::run(command, call.payload().as_bytes(), timeout)
        .with_context(|| format!("cannot start {program}"))
}

impl Script<'_> {
    /// Its text, unless it is a binary program.
    pub(crate) fn code(&self) -> Result<Option<String>> {
        Ok(match self {
            Self::Inline(code) => Some((*code).into()),
            Self::File { path, .. } if start_of(path)?.is_none() => None,
            Self::File { path, .. } => text::read(path)?.map(|code| code.replace("\r\n", "\n")),
        })
    }

    pub(crate) fn mentions(&self, word: &str) -> bool {
        self.code().is_ok_and(|code| code.is_some_and(|code| code.contains(word)))
    }

    /// What bash says against the script's syntax.
    pub(crate) fn syntax_error(&self) -> Result<Option<String>> {
        let (Form::Sourced(_) | Form::Evaluated { .. }, Some(code)) = (self.form()?, self.code()?) else {
            return Ok(None);
        };
        let mut check = bash::command()?;
        check.args(["-O", "extglob", "-n"]);
        let checked =
            process::run(check, code.as_bytes(), Duration::from_secs(5)).context("cannot start bash")?;
        let said = text::decode(&checked.stderr);
        let first = said.lines().next().and_then(|line| Some(line.split_once(": ")?.1.to_owned()));
        Ok(first.filter(|_| !checked.succeeded()))
    }

    fn form(&self) -> Result<Form> {
        let path = match self {
            Self::Inline(code) => {
                return Ok(Form::Evaluated { code: (*code).into(), name: "hook-rules".into() });
            }
            Self::File { path, .. } => path.clone(),
        };
        let Some(start) = start_of(&path)? else {
            return Ok(Form::Program { interpreter: Vec::new(), path });
        };
        let decoded = text::decode(&start);
        let shebang = decoded.lines().next().and_then(|line| line.strip_prefix("#!")).unwrap_or_default();
        let mut interpreter: Vec<String> = shebang.split_whitespace().map(String::from).collect();
        let is_shell = |word: &String| matches!(word.rsplit('/').next(), Some("bash" | "sh"));
        if !interpreter.is_empty() && !interpreter.iter().any(is_shell) {
            if interpreter[0].ends_with("/env") && interpreter.len() == 2 {
                interpreter.remove(0);
            }
            return Ok(Form::Program { interpreter, path });
        }
        // bash would trip over a byte order mark or a carriage return.
        let is_clean = decoded.as_bytes().first() == start.first() && !start.contains(&b'\r');
        Ok(match is_clean {
            true => Form::Sourced(path),
            false => Form::Evaluated { code: self.code()?.unwrap_or_default(), name: path.into() },
        })
    }
}

impl fmt::Display for Script<'_> {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Inline(_) => f.write_str("its script"),
            Self::File { path, .. } => path.display().fmt(f),
        }
    }
}

/// The first bytes of a file, or `None` if it is not text.
fn start_of(path: &Path) -> Result<Option<Vec<u8>>> {
    let mut start = Vec::new();
    let read = File::open(path).and_then(|file| file.take(4096).read_to_end(&mut start));
    read.with_context(|| format!("cannot read {}", path.display()))?;
    Ok((!text::decode(&start).contains('\0')).then_some(start))
}

fn command(script: &Script) -> Result<Command> {
    let mut command = match script.form()? {
        Form::Sourced(path) => with_library(r#"source "$0" "$@""#, path.into())?,
        Form::Evaluated { code, name } => {
            let mut command = with_library(r#"eval "shift; $1""#, name)?;
            command.arg(code);
            command
        }
        Form::Program { interpreter, path } => {
            let words: Vec<OsString> = interpreter.into_iter().map(Into::into).chain([path.into()]).collect();
            let mut command = Command::new(&words[0]);
            command.args(&words[1..]);
            command
        }
    };
    if let Script::File { args, .. } = script {
        command.args(args);
    }
    Ok(command)
}

/// The script gets the payload both in `$INPUT` and on stdin. Its line numbers start at 1, since
/// the library comes in a variable. It runs in a function, so that `return` and `local` work.
fn with_library(start: &str, name: OsString) -> Result<Command> {
    let code = format!(
        r#"eval "$_HOOKLIB"; unset _HOOKLIB INPUT; set -uo pipefail; INPUT=$(</dev/stdin); _rule() {{ {start}; exit; }}; printf '%s\n' "$INPUT" 2>/dev/null | (_rule "$@"); exit "${{PIPESTATUS[1]}}""#
    );
    let mut command = bash::command()?;
    command.env("_HOOKLIB", &*HOOKLIB).arg("-c").arg(code).arg(name);
    Ok(command)
}

fn native(line: &str) -> Result<Command> {
    let mut command = if cfg!(windows) { bash::command()? } else { Command::new("sh") };
    command.args(["-c", line]);
    Ok(command)
}

/// The library as a file, for `source "$HOOKLIB"`. Its functions are defined even without one.
fn library_file() -> Result<PathBuf> {
    let state = State::<()>::new("hooklib", &[&HOOKLIB]);
    let path = state.path().with_extension("sh");
    let is_intact = || fs::read(&path).is_ok_and(|saved| saved == HOOKLIB.as_bytes());
    if !is_intact() {
        let _lock = state.lock()?;
        if !is_intact() {
            fs::write(&path, &*HOOKLIB)?;
        }
    }
    Ok(path)
}
