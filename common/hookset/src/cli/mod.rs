//! All that a hook does for a person or a set-up tool, when it is not judging a call.

use std::io::{self, BufWriter, Write};
use std::process::ExitCode;

use anyhow::{Context, Result};

use crate::client::{self, Client, Wish};
use crate::command::Invocation;
use crate::manifest::{self, Description, Entry};
use crate::options::{self, Flag, Loaded, Options};
use crate::{Hook, Project, text};

mod arguments;
mod help;

pub(crate) use arguments::{Request, parse};

pub(crate) fn answer<O: Options>(
    hook: &Hook<O>,
    request: Request<O>,
    flags: &[Flag],
    protects: bool,
) -> Result<ExitCode> {
    let mut out = BufWriter::with_capacity(64 << 10, io::stdout().lock());
    let code = write_answer(hook, request, flags, protects, &mut out)
        .and_then(|code| Ok(out.flush().map(|()| code)?));
    match code {
        // The reader has seen enough, as `head` does.
        Err(error)
            if error
                .downcast_ref::<io::Error>()
                .is_some_and(|error| error.kind() == io::ErrorKind::BrokenPipe) =>
        {
            Ok(ExitCode::SUCCESS)
        }
        code => code,
    }
}

fn write_answer<O: Options>(
    hook: &Hook<O>,
    request: Request<O>,
    flags: &[Flag],
    protects: bool,
    out: &mut dyn Write,
) -> Result<ExitCode> {
    let name = hook.identity.name;
    let text = match request {
        Request::Hook | Request::Help(None) => help::of_hook(hook),
        Request::Help(Some(command)) => help::of_command(name, command),
        Request::Version => format!("{name} {}", hook.identity.version),
        Request::Manifest => {
            client::running().dialect().hooks_file(&wish(hook, &entries(hook, flags)?, protects))?
        }
        Request::Describe => serde_json::to_string_pretty(&describe(hook, flags, protects)?)?,
        Request::Command { command, flags: own, operands } => {
            let (project, Loaded { options, problems, .. }) = load_here(hook, flags)?;
            for problem in problems {
                writeln!(io::stderr(), "{name}: {}", text::one_line(&problem))?;
            }
            return (command.run)(Invocation { project, options, flags: &own, operands }, out);
        }
    };
    writeln!(out, "{}", text.trim_end())?;
    Ok(ExitCode::SUCCESS)
}

fn entries<O: Options>(hook: &Hook<O>, flags: &[Flag]) -> Result<Vec<Entry>> {
    let mut entries = manifest::merged(hook.entries());
    if let Some(amend) = hook.amend_manifest {
        let (project, loaded) = load_here(hook, flags)?;
        amend(&project, &loaded.options, &mut entries)?;
    }
    Ok(entries)
}

fn wish<'a, O>(hook: &Hook<O>, entries: &'a [Entry], protects: bool) -> Wish<'a> {
    Wish {
        client: client::running(),
        program: hook.identity.name,
        entries,
        is_user_wide: client::is_user_wide(),
        protects,
        rewrites_output: hook.identity.rewrites_output,
    }
}

fn load_here<O: Options>(hook: &Hook<O>, flags: &[Flag]) -> Result<(Project, Loaded<O>)> {
    let project = Project::find(&std::env::current_dir().context("the working folder")?);
    let mut loaded = options::load(&project, hook.section());
    options::apply_flags(&mut loaded.options, flags, &project)?;
    Ok((project, loaded))
}

fn describe<O: Options>(hook: &Hook<O>, flags: &[Flag], protects: bool) -> Result<Description> {
    let (project, loaded) = load_here(hook, flags)?;
    // Whatever keeps the entries from being made is among the problems.
    let (losses, missing_events) = match client::running() {
        Client::Claude => Default::default(),
        other => {
            wish(hook, &entries(hook, flags).unwrap_or_default(), protects).losses(other.dialect().events())
        }
    };
    let mut description = Description {
        name: hook.identity.name.into(),
        version: hook.identity.version.into(),
        about: hook.identity.about.into(),
        protects,
        takes_other_events: hook
            .handlers
            .iter()
            .any(|handler| handler.takes_any_event || handler.entries.is_empty()),
        example: serde_json::from_str(&help::example(hook)).context("the example payload")?,
        findings: Vec::new(),
        commands: Vec::new(),
        problems: loaded.problems,
        clients: Client::ALL.map(|client| client.name().into()).into(),
        losses,
        missing_events,
        section: hook.section().into(),
        schema: options::schema(&O::specs()),
    };
    if let Some(Err(error)) =
        hook.amend_description.map(|amend| amend(&project, &loaded.options, &mut description))
    {
        description.problems.push(format!("{error:#}"));
    }
    Ok(description)
}
