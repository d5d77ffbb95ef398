//! What a rule is.

use std::fmt;
use std::path::PathBuf;
use std::rc::Rc;
use std::time::Duration;

use hookset::Result;
use hookset::client::EventFacts;

use crate::pattern::Pattern;

#[derive(Debug)]
pub(crate) struct Rule {
    pub(crate) name: String,
    pub(crate) place: FileLine,
    /// The entry that switches the rule off: the rule itself, or one of its name that outranks it.
    pub(crate) disabled_by: Option<FileLine>,
    pub(crate) event: &'static EventFacts,
    /// The line of `on`.
    pub(crate) event_line: usize,
    pub(crate) matcher: Matcher,
    pub(crate) when: Vec<Condition>,
    pub(crate) mechanism: Mechanism,
    pub(crate) action: Action,
    /// The action's text, unless that is just `true`.
    pub(crate) message: Option<String>,
}

#[derive(Debug)]
pub(crate) enum Mechanism {
    Match(Condition),
    Run(RunKey),
    Prompt(String),
    /// The rule did not load, and is only there to fail closed.
    Broken {
        problem: String,
        needs_trust: bool,
    },
}

/// `FIELD =~ PATTERN`
#[derive(Debug)]
pub(crate) struct Condition {
    pub(crate) field: String,
    pub(crate) pattern: Pattern,
    pub(crate) line: usize,
}

/// `run`, and the keys that go with it.
#[derive(Debug)]
pub(crate) struct RunKey {
    /// A file's name, or code.
    pub(crate) value: String,
    pub(crate) line: usize,
    pub(crate) timeout: Duration,
    /// It is run and understood as one of the client's own command hooks.
    pub(crate) native: bool,
}

hookset::choice! {
    pub(crate) enum Action {
        Deny = "deny",
        Ask = "ask",
        Context = "context",
    }
}

hookset::choice! {
    pub(crate) enum RuleScope {
        Project = "project",
        User = "user",
        Pack = "pack",
    }
}

/// A file of rules.
#[derive(Debug)]
pub(crate) struct RuleFile {
    pub(crate) path: PathBuf,
    /// The top folder of its scope or pack.
    pub(crate) base: PathBuf,
    pub(crate) scope: RuleScope,
}

#[derive(Clone, Debug)]
pub(crate) struct FileLine {
    pub(crate) source: Rc<RuleFile>,
    pub(crate) line: usize,
}

/// What follows the event in `on`.
#[derive(Debug)]
pub(crate) struct Matcher {
    pub(crate) text: String,
    /// None for a plain list of names.
    pattern: Option<Box<Pattern>>,
}

impl Rule {
    pub(crate) fn scope(&self) -> RuleScope {
        self.place.source.scope
    }

    pub(crate) fn conditions(&self) -> impl Iterator<Item = &Condition> {
        let own = match &self.mechanism {
            Mechanism::Match(condition) => Some(condition),
            _ => None,
        };
        self.when.iter().chain(own)
    }

    pub(crate) fn run(&self) -> Option<&RunKey> {
        match &self.mechanism {
            Mechanism::Run(run) => Some(run),
            _ => None,
        }
    }

    /// The text of a rule that a model judges. The client runs those, and not this program.
    pub(crate) fn judged_prompt(&self) -> Option<&str> {
        match (&self.mechanism, self.action) {
            (Mechanism::Prompt(text), Action::Deny) => Some(text),
            _ => None,
        }
    }
}

impl Mechanism {
    pub(crate) fn word(&self) -> &'static str {
        match self {
            Self::Match(_) => "match",
            Self::Run(_) => "run",
            Self::Prompt(_) => "prompt",
            Self::Broken { .. } => "broken",
        }
    }
}

impl FileLine {
    pub(crate) fn at(&self, line: usize) -> Self {
        Self { source: self.source.clone(), line }
    }
}

impl fmt::Display for FileLine {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{}:{}", self.source.path.display(), self.line)
    }
}

impl Matcher {
    pub(crate) fn parse(text: &str) -> Result<Self> {
        let text = if matches!(text, "*" | ".*") { "" } else { text };
        let is_list = text.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"_-|, ".contains(&byte));
        let pattern = if is_list { None } else { Some(Pattern::parse(text)?.whole().into()) };
        Ok(Self { text: text.into(), pattern })
    }

    pub(crate) fn takes_all(&self) -> bool {
        self.text.is_empty()
    }

    /// The names, if it is a plain list of them.
    pub(crate) fn names(&self) -> Option<impl Iterator<Item = &str>> {
        (self.pattern.is_none() && !self.takes_all()).then(|| self.text.split(['|', ',']).map(str::trim))
    }

    /// `aliases` are earlier names of `subject`.
    pub(crate) fn takes(&self, subject: &str, aliases: &[&str]) -> bool {
        match (&self.pattern, self.names()) {
            (Some(pattern), _) => matches!(pattern.find(&[subject]), Ok(Some(_))),
            (None, Some(mut names)) => names.any(|name| name == subject || aliases.contains(&name)),
            (None, None) => true,
        }
    }
}
