//! Putting a hook together.

use std::io::Write;
use std::process::ExitCode;

use anyhow::Result;

use crate::client::{self, EventFacts};
use crate::command::{Command, Invocation};
use crate::events::{self, AnyEvent, Event};
use crate::manifest::{Description, Entry};
use crate::options::{LazyOptions, Options};
use crate::parts::Parts;
use crate::{Answer, Call, Project, Reply, ToolClasses};

type Respond<O> = Box<dyn Fn(&Call, &mut LazyOptions<O>) -> Result<Option<Parts>>>;
type Amend<O, T> = fn(&Project, &O, &mut T) -> Result<()>;

/// A hook's answer when it cannot do its work, given the call and the cause.
pub(crate) type Fallback = Box<dyn Fn(&Call, &str) -> Parts + Send + Sync>;

/// A hook program: handlers, and optionally options `O` and subcommands.
///
/// Every handler that fits a call runs. The strictest decision wins, and texts add up. A payload
/// without an event name counts as the first handler's event.
#[must_use]
pub struct Hook<O = ()> {
    pub(crate) identity: Identity,
    pub(crate) handlers: Vec<Handler<O>>,
    pub(crate) commands: Vec<Command<O>>,
    pub(crate) fallback: Option<Fallback>,
    pub(crate) condition: Option<Box<dyn Fn() -> bool>>,
    pub(crate) amend_manifest: Option<Amend<O, Vec<Entry>>>,
    pub(crate) amend_description: Option<Amend<O, Description>>,
}

#[derive(Clone, Copy, Default)]
pub(crate) struct Identity {
    pub name: &'static str,
    pub version: &'static str,
    pub about: &'static str,
    pub example: Option<&'static str>,
    pub takes_patches: bool,
    pub rewrites_output: bool,
}

pub(crate) struct Handler<O> {
    pub entries: Vec<Entry>,
    /// If set, the client makes the entries' matchers from it.
    pub tools: Option<ToolClasses>,
    pub takes_any_event: bool,
    pub respond: Respond<O>,
}

impl Hook {
    /// A hook for the program `name`. [`hook!`](crate::hook!) takes that from the package.
    pub fn new(name: &'static str) -> Self {
        Self::blank(Identity { name, ..Identity::default() })
    }

    /// Gives the hook [options](crate::options!). Their section is its name without a leading `hook-`.
    ///
    /// # Panics
    /// If anything but the version, description or example was added before.
    pub fn options<O: Options>(self) -> Hook<O> {
        let untouched = self.handlers.is_empty() && self.commands.is_empty();
        assert!(untouched, "`options` must come before the handlers and commands");
        Hook { fallback: self.fallback, condition: self.condition, ..Hook::blank(self.identity) }
    }
}

impl<O: Options> Hook<O> {
    fn blank(identity: Identity) -> Self {
        let (handlers, commands) = (Vec::new(), Vec::new());
        Self {
            identity,
            handlers,
            commands,
            fallback: None,
            condition: None,
            amend_manifest: None,
            amend_description: None,
        }
    }

    /// Sets what `--version` prints.
    pub fn version(mut self, version: &'static str) -> Self {
        self.identity.version = version;
        self
    }

    /// Sets the first line of the help.
    pub fn about(mut self, about: &'static str) -> Self {
        self.identity.about = about;
        self
    }

    /// Sets the payload that the help offers to try. A guard's is one that it blocks.
    pub fn example(mut self, payload: &'static str) -> Self {
        self.identity.example = Some(payload);
        self
    }

    /// Adds a handler, and its entry in the manifest. Its argument's type says which calls it takes.
    pub fn on<E: Event>(self, handler: impl Fn(E) -> Answer<E> + 'static) -> Self {
        self.handle(move |event, _| handler(event))
    }

    /// As [`on`](Self::on), for a handler that needs the options.
    pub fn on_with<E: Event>(self, handler: impl Fn(E, &O) -> Answer<E> + 'static) -> Self {
        self.handle(move |event: E, options| {
            let options = options.get(&event)?;
            handler(event, options)
        })
    }

    fn handle<E: Event>(mut self, handler: impl Fn(E, &mut LazyOptions<O>) -> Answer<E> + 'static) -> Self {
        let entry =
            |facts: &EventFacts| Entry { matcher: E::TOOL.map(String::from), ..Entry::new(facts.name) };
        let respond = move |call: &Call, options: &mut LazyOptions<O>| {
            if !events::fits::<E>(call)? {
                return Ok(None);
            }
            let parts = handler(E::from_call(call)?, options)?.parts;
            client::fit(call, parts).map(Some)
        };
        self.handlers.push(Handler {
            tools: None,
            takes_any_event: E::FACTS.is_none(),
            entries: E::FACTS.map(entry).into_iter().collect(),
            respond: Box::new(respond),
        });
        self
    }

    /// Names the events that the manifest registers the last handler for: some for an [`AnyEvent`]
    /// handler, or none for a handler that users add by hand.
    pub fn events(mut self, events: &[&'static str]) -> Self {
        *self.last_entries() = events.iter().map(|event| Entry::new(event)).collect();
        self
    }

    /// Has the client start the last handler only for these [classes of tools](crate::ToolClass), as in
    /// `.tools(Shell | Edits)`. The handler itself still sees whatever it is sent.
    pub fn tools(mut self, classes: impl Into<ToolClasses>) -> Self {
        self.last_handler().tools = Some(classes.into());
        self
    }

    /// Sets the matcher of the last handler's entries, as Claude Code spells it. Claude Code applies it,
    /// and there the handler sees whatever it is sent. For other clients, keep to names, `|` and `.*`.
    pub fn matcher(mut self, matcher: &str) -> Self {
        self.last_handler().tools = None;
        self.last_entries().iter_mut().for_each(|entry| entry.matcher = Some(matcher.into()));
        self
    }

    /// Sets the seconds after which the client ends the hook, in the last handler's entries.
    pub fn timeout(mut self, seconds: u64) -> Self {
        self.last_entries().iter_mut().for_each(|entry| entry.timeout = Some(seconds));
        self
    }

    fn last_entries(&mut self) -> &mut Vec<Entry> {
        &mut self.last_handler().entries
    }

    fn last_handler(&mut self) -> &mut Handler<O> {
        self.handlers.last_mut().expect("a handler must come first")
    }

    /// Has a patch come as one call of the tool `apply_patch`, whose `command` is the patch: for a hook that goes by
    /// [effects](crate::effects). Otherwise handlers get one `Write` or `Edit` for each file of it.
    pub fn takes_patches(mut self) -> Self {
        self.identity.takes_patches = true;
        self
    }

    /// Says that the hook is there to [change what tools return](Reply::update_output). A call that failed then
    /// comes as `PostToolUse` too, if the client lets its output be changed.
    pub fn rewrites_output(mut self) -> Self {
        self.identity.rewrites_output = true;
        self
    }

    /// Does nothing, and reads no payload, unless `condition` holds.
    pub fn only_if(mut self, condition: impl Fn() -> bool + 'static) -> Self {
        self.condition = Some(Box::new(condition));
        self
    }

    /// Makes the hook fail closed. At an error, a limit or a panic it asks the user, or blocks on an
    /// event that cannot ask. A payload that is not the client's still ends with exit 1.
    pub fn protects(mut self) -> Self {
        let name = self.identity.name;
        self.fallback = Some(Box::new(move |call, cause| {
            let reason = format!("{name}: this could not be checked: {cause}.");
            let event = &call.hook_event_name;
            let asks_leave = EventFacts::named(event).is_some_and(EventFacts::asks_leave);
            let question = asks_leave.then(|| client::fit(call, Reply::<AnyEvent>::ask(&reason).parts).ok());
            question.flatten().unwrap_or_else(|| Reply::<AnyEvent>::pass().tell_user(reason).parts)
        }));
        self
    }

    /// As [`protects`](Self::protects), with the hook's own reply to a failure on the event `E`.
    ///
    /// `fallback` gets the cause, and the bare call because the event may be what could not be read.
    pub fn protects_with<E: Event>(mut self, fallback: fn(&Call, &str) -> Reply<E>) -> Self {
        if self.fallback.is_none() {
            self = self.protects();
        }
        self.fallback = self.fallback.map(|otherwise| -> Fallback {
            Box::new(move |call, cause| match events::fits::<E>(call) {
                Ok(true) => {
                    client::fit(call, fallback(call, cause).parts).unwrap_or_else(|_| otherwise(call, cause))
                }
                _ => otherwise(call, cause),
            })
        });
        self
    }

    /// Changes the manifest's entries, where they depend on the project or the options.
    pub fn manifest(mut self, amend: Amend<O, Vec<Entry>>) -> Self {
        self.amend_manifest = Some(amend);
        self
    }

    /// Adds findings and problems to what `--describe` tells a set-up tool. An error counts as a problem.
    pub fn describe(mut self, amend: Amend<O, Description>) -> Self {
        self.amend_description = Some(amend);
        self
    }

    /// Adds a subcommand for people.
    ///
    /// `usage` is its name in lower case (one or two words, or a flag such as `--try`), then its
    /// operands: `FILE` is needed, `[FILE]` is not, and `FILE...` can be several. `F` are flags that
    /// only this command has.
    ///
    /// ```
    /// use hookset::{Hook, Invocation};
    ///
    /// let hook = Hook::new("greeter").command("greet NAME", "Say hello", |run: Invocation, out| {
    ///     writeln!(out, "Hello, {}", run.operands[0])?;
    ///     Ok(std::process::ExitCode::SUCCESS)
    /// });
    /// ```
    pub fn command<F: Options>(
        mut self,
        usage: &'static str,
        about: &'static str,
        command: impl Fn(Invocation<O, F>, &mut dyn Write) -> Result<ExitCode> + 'static,
    ) -> Self {
        self.commands.push(Command::new(usage, about, command));
        self
    }

    pub(crate) fn section(&self) -> &'static str {
        self.identity.name.trim_start_matches("hook-")
    }

    pub(crate) fn entries(&self) -> impl Iterator<Item = Entry> {
        self.handlers.iter().flat_map(|handler| handler.entries.iter().map(|entry| handler.for_client(entry)))
    }
}

impl<O> Handler<O> {
    /// Whether the matcher that the hook's author gave it lets `call` through.
    pub(crate) fn is_for(&self, call: &Call) -> bool {
        let own = self.entries.iter().find(|entry| entry.event == call.hook_event_name);
        let matcher = own.and_then(|entry| entry.matcher.as_deref()).filter(|_| self.tools.is_none());
        call.client == client::Client::Claude || matcher.is_none_or(|matcher| call.is_matched_by(matcher))
    }

    fn for_client(&self, entry: &Entry) -> Entry {
        // On any other event, a matcher is compared with something that is no tool.
        let classes = self.tools.filter(|_| EventFacts::named(entry.event).is_none_or(EventFacts::has_tool));
        let matcher = classes.map(|classes| client::matcher(entry.event, classes));
        Entry { matcher: matcher.or_else(|| entry.matcher.clone()), ..entry.clone() }
    }
}
