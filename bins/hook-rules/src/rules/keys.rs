//! From the keys of one list item to a rule.

use std::time::Duration;

use hookset::client::{EVENTS, EventFacts};

use super::problem::{Problem, suggestion};
use super::rule::{Action, Condition, FileLine, Matcher, Mechanism, Rule, RunKey};
use super::yaml::{Content, Node};
use crate::pattern::Pattern;

const KEYS: [&str; 13] = [
    "name",
    "on",
    "match",
    "run",
    "prompt",
    "deny",
    "ask",
    "context",
    "enabled",
    "when",
    "timeout",
    "native",
    "description",
];
const MOST_KEYS: usize = 64;
const DEFAULT_TIMEOUT: Duration = Duration::from_secs(10);

/// One item of the `rules` list.
pub(super) struct Keys<'a> {
    pub(super) entries: Vec<(&'a Node<'a>, &'a Node<'a>)>,
    pub(super) place: FileLine,
}

impl Keys<'_> {
    pub(super) fn get(&self, name: &str) -> Option<&Node<'_>> {
        self.entries.iter().rfind(|(key, _)| key.text() == Some(name)).map(|(_, value)| *value)
    }

    fn problem(&self, line: usize, cause: impl std::fmt::Display) -> Problem {
        Problem::new(&self.place.at(line), cause)
    }

    /// A key's text, and the line of the key.
    fn text(&self, name: &str) -> Result<Option<(&str, usize)>, Problem> {
        let Some((key, value)) = self.entries.iter().rfind(|(key, _)| key.text() == Some(name)) else {
            return Ok(None);
        };
        match value.text() {
            Some(text) if !text.trim().is_empty() => Ok(Some((text, key.line))),
            _ => Err(self.problem(key.line, format_args!("`{name}` must be text"))),
        }
    }

    pub(super) fn switch(&self, name: &str) -> Result<Option<bool>, Problem> {
        let read = |(text, line)| {
            boolean(text).ok_or_else(|| self.problem(line, format_args!("`{name}` must be true or false")))
        };
        self.text(name)?.map(read).transpose()
    }

    pub(super) fn rule(&self, name: &str) -> Result<Rule, Problem> {
        let (event, event_line, matcher) = self.on()?;
        let mechanism = self.mechanism()?.ok_or_else(|| self.needs("`match`, `run` or `prompt`"))?;
        let action = self.actions().next().ok_or_else(|| self.needs("`deny`, `ask` or `context`"))?;
        let message = self.get(action.word()).and_then(Node::text).map(str::trim_end);
        let message = message.filter(|text| !text.is_empty() && boolean(text).is_none()).map(String::from);
        if message.is_none() && action == Action::Context && matches!(mechanism, Mechanism::Match(_)) {
            return Err(self.needs("text in `context`"));
        }
        let (name, place, when) = (name.into(), self.place.clone(), self.when()?);
        Ok(Rule {
            name,
            place,
            disabled_by: None,
            event,
            event_line,
            matcher,
            when,
            mechanism,
            action,
            message,
        })
    }

    /// What can be read of a `deny` or `ask` rule that does not load. All conditions must hold, so
    /// without the bad ones it fits every call that was meant.
    pub(super) fn remains(&self, problem: &Problem) -> Option<Rule> {
        let (event, event_line, matcher) = self.on().ok()?;
        let action = self.actions().next().filter(|action| *action != Action::Context)?;
        let has = |key| self.get(key).is_some();
        let needs_trust = !has("match") && (has("run") || has("prompt") && action == Action::Deny);
        let conditions = ["when", "match"].into_iter().filter_map(|key| self.get(key));
        let conditions = conditions.flat_map(|node| match &node.value {
            Content::List(items) => items.as_slice(),
            _ => std::slice::from_ref(node),
        });
        let when = conditions.filter_map(|node| self.condition("when", node.text()?, node.line).ok());
        (!matches!(self.switch("enabled"), Ok(Some(false)))).then(|| Rule {
            name: self.get("name").and_then(Node::text).unwrap_or("without a name").into(),
            place: self.place.clone(),
            disabled_by: None,
            event,
            event_line,
            matcher,
            when: when.collect(),
            mechanism: Mechanism::Broken { problem: problem.to_string(), needs_trust },
            action,
            message: None,
        })
    }

    fn needs(&self, what: &str) -> Problem {
        self.problem(self.place.line, format_args!("it needs {what}"))
    }

    /// The event, its line and the matcher.
    fn on(&self) -> Result<(&'static EventFacts, usize, Matcher), Problem> {
        let (on, event_line) =
            self.text("on")?.ok_or_else(|| self.needs("`on`, such as `on: PreToolUse Bash`"))?;
        let (event, matcher) = on.trim().split_once(char::is_whitespace).unwrap_or((on.trim(), ""));
        let event = EventFacts::named(event).ok_or_else(|| {
            let meant = suggestion(event, EVENTS.iter().map(|event| event.name));
            self.problem(event_line, format_args!("there is no event `{event}`{meant}"))
        })?;
        let matcher = Matcher::parse(matcher.trim())
            .map_err(|error| self.problem(event_line, format_args!("bad matcher: {error}")))?;
        Ok((event, event_line, matcher))
    }

    fn actions(&self) -> impl Iterator<Item = Action> {
        let is_set = |action: &Action| {
            self.get(action.word()).is_some_and(|value| value.text().and_then(boolean) != Some(false))
        };
        [Action::Deny, Action::Ask, Action::Context].into_iter().filter(is_set)
    }

    fn mechanism(&self) -> Result<Option<Mechanism>, Problem> {
        if let Some((text, line)) = self.text("match")? {
            return Ok(Some(Mechanism::Match(self.condition("match", text, line)?)));
        }
        if let Some((value, line)) = self.text("run")? {
            let timeout = self.timeout().ok().flatten().unwrap_or(DEFAULT_TIMEOUT);
            let native = self.switch("native")? == Some(true);
            return Ok(Some(Mechanism::Run(RunKey { value: value.trim().into(), line, timeout, native })));
        }
        Ok(self.text("prompt")?.map(|(text, _)| Mechanism::Prompt(text.trim().into())))
    }

    fn timeout(&self) -> Result<Option<Duration>, Problem> {
        let read = |(text, line): (&str, usize)| {
            let time = text.parse().ok().and_then(|seconds| Duration::try_from_secs_f64(seconds).ok());
            time.filter(|time| !time.is_zero())
                .ok_or_else(|| self.problem(line, "`timeout` must be a number of seconds above 0"))
        };
        self.text("timeout")?.map(read).transpose()
    }

    /// One condition, or a list of them.
    fn when(&self) -> Result<Vec<Condition>, Problem> {
        let read = |(text, line)| self.condition("when", text, line);
        match self.get("when").map(|node| &node.value) {
            Some(Content::List(items)) => {
                items.iter().map(|item| read((item.text().unwrap_or(""), item.line))).collect()
            }
            _ => self.text("when")?.into_iter().map(read).collect(),
        }
    }

    fn condition(&self, key: &str, text: &str, line: usize) -> Result<Condition, Problem> {
        let is_field = |field: &str| {
            !field.is_empty()
                && field.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"_-.".contains(&byte))
        };
        let (field, pattern) = text
            .split_once('=')
            .and_then(|(field, rest)| Some((field.trim(), rest.strip_prefix('~')?)))
            .map(|(field, pattern)| (field, pattern.trim_start().trim_end_matches('\n')))
            .filter(|(field, pattern)| is_field(field) && !pattern.is_empty())
            .ok_or_else(|| self.problem(line, format_args!("`{key}` must read `FIELD =~ PATTERN`")))?;
        let pattern = Pattern::parse(unquoted(pattern))
            .map_err(|error| self.problem(line, format_args!("bad pattern: {error}")))?;
        Ok(Condition { field: field.into(), pattern, line })
    }

    /// Keys that have no effect, although the rule works.
    pub(super) fn ignored(&self) -> Vec<Problem> {
        let mut problems = Vec::from_iter(self.timeout().err());
        let mechanism = ["match", "run", "prompt"].into_iter().find(|key| self.get(key).is_some());
        let action = self.actions().next().map(Action::word);
        for (key, value) in self.entries.iter().take(MOST_KEYS) {
            let name = key.text().unwrap_or_default();
            // A key from further up was merged in, and is there to be replaced.
            let is_own = key.line >= self.place.line;
            if is_own && self.get(name).is_some_and(|last| !std::ptr::eq(last, *value)) {
                let cause = format_args!("`{name}` is replaced by a later one; does a rule lack its `-`?");
                problems.push(self.problem(key.line, cause));
            }
            let counts = match name {
                "match" | "run" | "prompt" => mechanism,
                "deny" | "ask" | "context" if value.text().and_then(boolean) != Some(false) => action,
                _ if KEYS.contains(&name) => None,
                _ => {
                    let meant = suggestion(name, KEYS);
                    problems.push(self.problem(key.line, format_args!("there is no key `{name}`{meant}")));
                    None
                }
            };
            if let Some(counts) = counts.filter(|counts| *counts != name) {
                problems.push(self.problem(key.line, format_args!("`{name}` is ignored beside `{counts}`")));
            }
        }
        problems
    }
}

/// hooksmith drops a quote from either end. One that pairs up inside, as in `from "x"`, is meant.
fn unquoted(pattern: &str) -> &str {
    const QUOTES: [char; 2] = ['\'', '"'];
    let is_lone = |c: char| QUOTES.contains(&c) && pattern.matches(c).count() % 2 == 1;
    let enclosed = QUOTES.iter().find_map(|quote| pattern.strip_prefix(*quote)?.strip_suffix(*quote));
    enclosed.unwrap_or_else(|| {
        let rest = pattern.strip_prefix(is_lone).filter(|rest| !rest.starts_with(['*', '+', '?', '{', '|']));
        let rest = rest.unwrap_or(pattern);
        let rest = rest.strip_suffix(is_lone).filter(|start| !start.ends_with(['\\', '|'])).unwrap_or(rest);
        if rest.is_empty() { pattern } else { rest }
    })
}

fn boolean(text: &str) -> Option<bool> {
    match text {
        "true" | "True" | "TRUE" => Some(true),
        "false" | "False" | "FALSE" => Some(false),
        _ => None,
    }
}
