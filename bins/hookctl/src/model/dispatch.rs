//! Which entries the client starts for a call.

use std::collections::HashMap;
use std::path::Path;

use super::{Condition, EventCall, Matcher, SettingsEntry};

#[derive(Default)]
pub(crate) struct Dispatch<'a> {
    pub firing: Vec<&'a SettingsEntry>,
    pub rejected: Vec<Rejected<'a>>,
}

pub(crate) struct Rejected<'a> {
    pub entry: &'a SettingsEntry,
    pub cause: Cause,
    pub reason: String,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Cause {
    Names,
    Regex,
    Condition,
    Duplicate,
    NotLoaded,
}

impl Cause {
    pub(crate) fn name(self) -> &'static str {
        match self {
            Self::Names => "exact-list",
            Self::Regex => "unanchored-regex",
            Self::Condition => "if",
            Self::Duplicate => "duplicate",
            Self::NotLoaded => "not-loaded",
        }
    }
}

impl<'a> Dispatch<'a> {
    /// Sorts the entries of the call's event. What the call does not say is taken to fit.
    pub(crate) fn of(
        entries: impl IntoIterator<Item = &'a SettingsEntry>,
        call: &EventCall,
        project: &Path,
    ) -> Self {
        let mut dispatch = Self::default();
        for entry in entries.into_iter().filter(|entry| entry.event.name == call.event.name) {
            match objection(entry, call, project) {
                Some((cause, reason)) => dispatch.rejected.push(Rejected { entry, cause, reason }),
                None => dispatch.firing.push(entry),
            }
        }
        if dispatch.firing.len() > 1 {
            dispatch.drop_copies(call.subject.is_some());
        }
        dispatch
    }

    fn drop_copies(&mut self, matchers_fit: bool) {
        // With nothing to match, copies under different matchers may each get their turn.
        let key = |entry: &'a SettingsEntry| {
            let is_narrow = !matchers_fit && !matches!(*entry.matcher(), Matcher::All | Matcher::Ignored);
            (entry.identity(), entry.matcher_text().filter(|_| is_narrow))
        };
        let last: HashMap<_, _> = self.firing.iter().map(|entry| (key(entry), *entry)).collect();
        self.firing.retain(|entry| {
            let winner = last[&key(entry)];
            let wins = std::ptr::eq(winner, *entry);
            if !wins {
                let reason = format!("its copy in {} runs instead", winner.place());
                self.rejected.push(Rejected { entry, cause: Cause::Duplicate, reason });
            }
            wins
        });
    }
}

fn objection(entry: &SettingsEntry, call: &EventCall, project: &Path) -> Option<(Cause, String)> {
    if let Some(reason) = &entry.off {
        return Some((Cause::NotLoaded, reason.clone()));
    }
    let written = entry.matcher_text().unwrap_or_default();
    match (entry.matcher(), call.subject.as_deref()) {
        (Matcher::Invalid(cause), _) => {
            Some((Cause::Regex, format!("the matcher `{written}` is no regex: {cause}")))
        }
        (matcher @ Matcher::Names(_), Some(subject)) if !matcher.matches(subject) => {
            Some((Cause::Names, format!("the matcher `{written}` does not list {subject}")))
        }
        (matcher, Some(subject)) if !matcher.matches(subject) => {
            Some((Cause::Regex, format!("the regex `{written}` does not match {subject}")))
        }
        _ => Some((Cause::Condition, unmet(entry.condition()?, call, project)?)),
    }
}

fn unmet(rule: &str, call: &EventCall, project: &Path) -> Option<String> {
    if !call.event.has_tool() {
        return Some(format!("an entry with `if` never runs on {}", call.event.name));
    }
    let Some(condition) = Condition::parse(rule) else {
        return Some(format!("`if` is not one permission rule: {rule}"));
    };
    let input = &call.payload["tool_input"];
    let fits =
        condition.is_for(call.subject.as_deref()?) && (input.is_null() || condition.fits(input, project));
    (!fits).then(|| format!("the call does not fit `if`: {rule}"))
}
