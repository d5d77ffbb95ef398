//! The way of one call: stdin, the handlers, stdout and the exit code.

use std::io::{self, IsTerminal, Write};
use std::process::ExitCode;
use std::sync::{Arc, OnceLock};
use std::{mem, panic};

use anyhow::{Error, Result, anyhow, ensure};

use crate::cli::{self, Request};
use crate::client::{self, Client, EventFacts};
use crate::hook::Fallback;
use crate::options::{Flag, LazyOptions, Options};
use crate::parts::{Deferred, Parts};
use crate::payload::{PAYLOAD_LIMIT, Payload, Unreadable};
use crate::twice::Started;
use crate::{Call, Hook, Output, carried, objections, planted, stdin, text};

impl<O: Options> Hook<O> {
    /// Runs the program: the hook on the payload from stdin, or whatever the arguments ask for.
    pub fn run(mut self) -> ExitCode {
        let name = self.identity.name;
        let failure = Arc::new(Failure { name, fallback: self.fallback.take(), call: OnceLock::new() });
        exit_cleanly_on_panic(failure.clone());
        let code = cli::parse(&self).and_then(|(request, flags)| match request {
            Request::Hook if !io::stdin().is_terminal() => self.serve(&flags, &failure).map(ExitCode::from),
            // A person reads this answer, whichever client it is about.
            request => cli::answer(&self, request, &flags, failure.fallback.is_some())
                .or_else(|error| Ok(emit(name, &failed(Client::Claude, name, &error, false)).into())),
        });
        code.unwrap_or_else(|error| emit(name, &failure.output(&error)).into())
    }

    /// What the program would answer to `payload`, for testing a whole hook without a process.
    /// A deferred reply is waited for.
    ///
    /// ```
    /// use hookset::{Hook, Reply, events::Stop};
    ///
    /// let hook = Hook::new("never-stop").on(|_: Stop| Ok(Reply::block("Go on.")));
    /// assert_eq!(hook.respond(r#"{"hook_event_name": "Stop"}"#).code, 2);
    /// assert_eq!(hook.respond(r#"{"hook_event_name": "SessionEnd"}"#).code, 0);
    /// ```
    pub fn respond(&self, payload: impl ToString) -> Output {
        if self.is_off() {
            return Output::default();
        }
        let (name, fallback) = (self.identity.name, self.fallback.as_ref());
        let (call, protects) = (Call::parse(payload.to_string(), self.main_event()), fallback.is_some());
        let call = match call.and_then(|call| self.as_wanted(call)) {
            Ok(Some(call)) => call,
            Ok(None) => return Output::default(),
            Err(error) => return failed(client::running(), name, &error, protects),
        };
        let reply = self.reply(&call, &[], fallback, |_| Ok(()));
        match reply.or_else(|error| fall_back(fallback, &call, &error).ok_or(error)) {
            Ok(reply) => call.client.dialect().render(call.fields(), &call.hook_event_name, reply),
            Err(error) => failed(call.client, name, &error, protects),
        }
    }

    fn is_off(&self) -> bool {
        self.condition.as_ref().is_some_and(|holds| !holds())
    }

    fn main_event(&self) -> &'static str {
        self.handlers.iter().flat_map(|handler| &handler.entries).next().map_or("", |entry| entry.event)
    }

    fn serve(&self, flags: &[Flag], failure: &Failure) -> Result<u8> {
        if self.is_off() {
            return Ok(0);
        }
        let mut payload = Payload::parse(stdin::read()?)?;
        let (named, sender) = (client::running(), Client::of(&payload));
        client::set_running(sender);
        sender.translate(&mut payload)?;
        let call = Call::new(sender, payload, self.main_event())?;
        if !sender.env_files().is_empty() {
            if client::is_user_wide() {
                planted::forget_starting();
            }
            let launch = client::launch_folder().unwrap_or_else(|| call.project().root().into());
            planted::disown(&launch, sender.env_files(), client::VARIABLES, || {
                client::is_user_wide() && !call.project().is_listed()
            });
        }
        let is_imported = named != sender && sender.runs_claude_settings();
        let (program, protects) = (failure.name, failure.fallback.is_some());
        let started = Started { call: &call, program, is_imported, protects };
        if started.is_imported_from_user() {
            client::set_user_wide();
        }
        if started.gives_way() {
            return Ok(0);
        }
        let Some(call) = self.as_wanted(call)? else { return Ok(0) };
        let call = failure.call.get_or_init(|| call);
        let parts = self.reply(call, flags, failure.fallback.as_ref(), print)?;
        if (Started { call, program, is_imported, protects }).repeats(&parts) {
            return Ok(0);
        }
        Ok(emit(self.identity.name, &conclude(self.identity.name, call, parts)))
    }

    /// The call as the handlers are to get it, if they are.
    fn as_wanted(&self, call: Call) -> Result<Option<Call>> {
        let has_output =
            call.hook_event_name == "PostToolUseFailure" && call.raw_field("tool_response").is_some();
        match call.fields().notes.is_ignored {
            true => Ok(None),
            false if has_output && self.identity.rewrites_output => {
                call.with("hook_event_name", "PostToolUse".into()).map(Some)
            }
            false => carried::recall(call),
        }
    }

    /// The calls that `call` amounts to: itself, or one for each file of a patch.
    fn parts_of(&self, call: &Call) -> Result<Vec<Call>> {
        let parts = match call.client {
            Client::Claude => Vec::new(),
            _ => client::parts(call.fields(), !self.identity.takes_patches)?,
        };
        if parts.is_empty() {
            return Ok(vec![call.clone()]);
        }
        parts.into_iter().map(|part| Call::new(call.client, part, &call.hook_event_name)).collect()
    }

    /// A hook that protects must not pass what it may have misread.
    fn ensure_placed(&self, call: &Call) -> Result<()> {
        let is_named = || self.entries().any(|entry| entry.event == call.hook_event_name);
        match client::doubt(call) {
            Some(_) if EventFacts::named(&call.hook_event_name).is_none() && is_named() => Ok(()),
            Some(doubt) => Err(Unreadable(doubt).into()),
            None => Ok(()),
        }
    }

    fn reply(
        &self,
        call: &Call,
        flags: &[Flag],
        fallback: Option<&Fallback>,
        announce: Announce,
    ) -> Result<Parts> {
        ensure!(
            call.fields().sent().len() <= PAYLOAD_LIMIT,
            "the payload is larger than the limit of 64 MiB"
        );
        let mut options = LazyOptions::new(self.identity.name, self.section(), flags);
        let (mut parts, mut failure) = (Parts::default(), None);
        for part in self.parts_of(call)? {
            let mut to_part = Parts::default();
            for handler in self.handlers.iter().filter(|handler| handler.is_for(&part)) {
                match (handler.respond)(&part, &mut options) {
                    Ok(reply) => reply.into_iter().for_each(|reply| to_part.merge(reply)),
                    Err(error) => failure = failure.or(Some(error)),
                }
            }
            parts.merge_part(to_part);
        }
        if failure.is_none() && fallback.is_some() && !parts.objects() {
            failure = self.ensure_placed(call).err();
        }
        options.notices.iter().for_each(|notice| parts.add_message(notice));
        if failure.is_none() {
            failure = finish_deferred(&mut parts, announce).err();
        }
        // One handler's failure does not take back another's objection.
        match (failure, fallback) {
            (None, _) => {}
            (Some(error), _) if !parts.objects() || is_no_call(call, &error) => return Err(error),
            (Some(error), Some(fallback)) => parts.merge(fallback(call, &cause(&error))),
            (Some(error), None) => parts.add_message(&format!("{}: {}", self.identity.name, cause(&error))),
        }
        Ok(parts)
    }
}

fn conclude(name: &str, call: &Call, mut reply: Parts) -> Output {
    carried::carry(call, name, &mut reply);
    objections::leave(name, call, &reply);
    call.client.dialect().render(call.fields(), &call.hook_event_name, reply)
}

/// Tells the client at once that the reply comes later.
type Announce = fn(&str) -> io::Result<()>;

fn finish_deferred(parts: &mut Parts, announce: Announce) -> Result<()> {
    let deferred = mem::take(&mut parts.deferred);
    let Some(timeout) = deferred.iter().map(|deferred| deferred.timeout).max() else { return Ok(()) };
    // The client ignores a late decision, so a reply that has one waits for the work instead.
    if parts.is_empty() {
        announce(&client::running().dialect().announce_late_reply(timeout))?;
    }
    for wait in deferred.into_iter().map(Deferred::start).collect::<Vec<_>>() {
        parts.add_late(wait()?);
    }
    Ok(())
}

/// All that is needed to answer after an error or a panic.
struct Failure {
    name: &'static str,
    fallback: Option<Fallback>,
    call: OnceLock<Call>,
}

impl Failure {
    fn output(&self, error: &Error) -> Output {
        let protect = |call| Some(conclude(self.name, call, fall_back(self.fallback.as_ref(), call, error)?));
        self.call
            .get()
            .and_then(protect)
            .unwrap_or_else(|| failed(client::running(), self.name, error, self.fallback.is_some()))
    }
}

fn fall_back(fallback: Option<&Fallback>, call: &Call, error: &Error) -> Option<Parts> {
    fallback.filter(|_| !is_no_call(call, error)).map(|fallback| fallback(call, &cause(error)))
}

/// Whether the payload is not one that a reply can be made for. Claude Code shows the user such an error, but
/// other clients may not, so there a known event still gets the hook's answer to a failure.
fn is_no_call(call: &Call, error: &Error) -> bool {
    error.is::<Unreadable>()
        && (call.client == Client::Claude || EventFacts::named(&call.hook_event_name).is_none())
}

fn failed(client: Client, name: &str, error: &Error, protects: bool) -> Output {
    client.dialect().render_error(format!("{name}: {}", cause(error)), protects)
}

fn cause(error: &Error) -> String {
    text::one_line(&format!("{error:#}"))
}

// In the panic hook and not by unwinding, so that it works with `panic = "abort"` too.
fn exit_cleanly_on_panic(failure: Arc<Failure>) {
    panic::set_hook(Box::new(move |panic| {
        // Only a fixed message is shown: a formatted one can quote the text that was being handled.
        let message = panic.payload().downcast_ref::<&str>().map(|message| format!(": {message}"));
        let place = panic.location().map(|place| format!(" at {place}"));
        let error = anyhow!("internal error{}{}", place.unwrap_or_default(), message.unwrap_or_default());
        std::process::exit(emit(failure.name, &failure.output(&error)).into());
    }));
}

fn print(text: &str) -> io::Result<()> {
    if text.is_empty() { Ok(()) } else { io::stdout().write_all(text.as_bytes()) }
}

/// Writes `output` and returns the exit code. A block stands even if nobody reads its reason.
fn emit(name: &str, output: &Output) -> u8 {
    match print(&output.stdout) {
        Err(error) if output.code == 0 => emit(
            name,
            &failed(Client::Claude, name, &Error::new(error).context("cannot write the reply"), false),
        ),
        _ => {
            _ = io::stderr().write_all(output.stderr.as_bytes());
            output.code
        }
    }
}
