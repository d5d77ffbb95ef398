//! Reading the command line.

use anyhow::{Context, Result, anyhow, bail, ensure};
use lexopt::{Arg, Parser, ValueExt};

use crate::command::Command;
use crate::options::{Flag, Options, Shape, Spec};
use crate::{Hook, client, text};

pub(crate) enum Request<'a, O> {
    Hook,
    Help(Option<&'a Command<O>>),
    Version,
    Manifest,
    Describe,
    Command { command: &'a Command<O>, flags: Vec<Flag>, operands: Vec<String> },
}

/// What is asked for, and the flags that set the hook's options.
pub(crate) fn parse<O: Options>(hook: &Hook<O>) -> Result<(Request<'_, O>, Vec<Flag>)> {
    read(hook, Parser::from_env()).map_err(|error| anyhow!("{error:#} (see `{} --help`)", hook.identity.name))
}

fn read<O: Options>(hook: &Hook<O>, mut parser: Parser) -> Result<(Request<'_, O>, Vec<Flag>)> {
    let named = |name: &str| hook.commands.iter().find(|command| command.name() == name);
    let (mut request, mut command) = (Request::Hook, None);
    let (mut hook_flags, mut own_flags, mut words) = (Vec::new(), Vec::new(), Vec::new());
    while let Some(argument) = parser.next()? {
        match argument {
            Arg::Short('h') | Arg::Long("help") => return Ok((Request::Help(command), Vec::new())),
            Arg::Short('V') | Arg::Long("version") => request = Request::Version,
            Arg::Long("manifest") => request = Request::Manifest,
            Arg::Long("describe") => request = Request::Describe,
            Arg::Long("user-wide") => client::set_user_wide(),
            // After a command's name it may be that command's own flag.
            Arg::Long("client") if command.is_none_or(|own: &Command<O>| !has_client(&(own.specs)())) => {
                let name = parser.value()?.string()?;
                match name.parse() {
                    Ok(client) => client::set_running(client),
                    Err(error) => {
                        let own = O::specs().into_iter().find(|spec| spec.key == "client").ok_or(error)?;
                        hook_flags.push((own.key, own.shape.read_flag(&name).context("--client")?));
                    }
                }
            }
            Arg::Long(flag) => {
                let flag = flag.to_owned();
                if let Some(own) = read_flag(
                    &command.map_or_else(Vec::new, |own: &Command<O>| (own.specs)()),
                    &flag,
                    &mut parser,
                )? {
                    own_flags.push(own);
                } else if let Some(option) = read_flag(&O::specs(), &flag, &mut parser)? {
                    hook_flags.push(option);
                } else if let (None, Some(found)) = (command, named(&format!("--{flag}"))) {
                    command = Some(found);
                } else {
                    let specs =
                        O::specs().into_iter().chain(command.into_iter().flat_map(|own| (own.specs)()));
                    let known: Vec<_> = specs.map(|spec| spec.flag()).collect();
                    let meant = text::closest(&flag, known.iter().map(String::as_str));
                    bail!(
                        "unknown flag --{flag}{}",
                        meant.map(|meant| format!("; did you mean --{meant}?")).unwrap_or_default()
                    );
                }
            }
            Arg::Value(word) => {
                words.push(word.string()?);
                if let (None, Some(found)) = (command, named(&words.join(" "))) {
                    command = Some(found);
                    words.clear();
                }
            }
            Arg::Short(_) => return Err(argument.unexpected().into()),
        }
    }
    // A command with no name takes the words that name no other.
    match command.or_else(|| named("").filter(|_| !words.is_empty())) {
        Some(command) => {
            // A set-up tool adds these to an entry's arguments, and must not start a command by that.
            let is_question = matches!(request, Request::Manifest | Request::Describe);
            ensure!(!is_question, "a command takes neither --manifest nor --describe");
            ensure!(command.takes(words.len()), "usage: {} {}", hook.identity.name, command.usage);
            request = Request::Command { command, flags: own_flags, operands: words };
        }
        None => ensure!(words.is_empty(), "unknown command `{}`", words.join(" ")),
    }
    Ok((request, hook_flags))
}

fn has_client(specs: &[Spec]) -> bool {
    specs.iter().any(|spec| spec.key == "client")
}

fn read_flag(specs: &[Spec], flag: &str, parser: &mut Parser) -> Result<Option<Flag>> {
    let spec_of = |flag: &str| specs.iter().find(|spec| spec.flag() == flag);
    let Some(spec) = spec_of(flag) else {
        let switch = flag.strip_prefix("no-").and_then(spec_of).filter(|spec| spec.shape == Shape::Switch);
        return Ok(switch.map(|spec| (spec.key, false.into())));
    };
    let text = match spec.shape {
        Shape::Switch => parser.optional_value().unwrap_or_else(|| "true".into()),
        _ => parser.value()?,
    };
    Ok(Some((spec.key, spec.shape.read_flag(&text.string()?).with_context(|| format!("--{flag}"))?)))
}
