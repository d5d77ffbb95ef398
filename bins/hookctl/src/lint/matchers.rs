//! Matchers that fit nothing, or more than they seem to.

use hookset::client::{self, EventFacts};
use hookset::text::closest;
use hookset_claude::json::{Fix, Flaw};
use hookset_claude::json::{Node, quoted};

use crate::model::{Condition, Matcher, Pattern, SettingsEntry, Version};

pub(super) fn check(entry: &SettingsEntry, version: Version) -> Vec<Flaw> {
    let Some((node, text)) = entry.matcher_node.as_ref().zip(entry.matcher_text()) else { return Vec::new() };
    let written = Written { node, text, event: entry.event };
    if let Some(flaw) = written.too_new(version).or_else(|| written.permission_rule()) {
        return vec![flaw];
    }
    match entry.matcher() {
        Matcher::Ignored if text != ".*" => {
            let message = format!("{} has nothing to match, so these hooks run every time", entry.event.name);
            vec![written.flaw("matcher-ignored", message, "")]
        }
        Matcher::All | Matcher::Ignored => Vec::new(),
        Matcher::Names(names) if names.is_empty() => {
            vec![written.flaw("matcher-dead", "this lists no name", "*")]
        }
        Matcher::Names(names) => written.names(names, true),
        Matcher::Regex(pattern) => written.regex(pattern),
        Matcher::Invalid(cause) => vec![written.invalid(cause)],
    }
}

struct Written<'a> {
    node: &'a Node,
    text: &'a str,
    event: &'static EventFacts,
}

impl Written<'_> {
    fn flaw(&self, rule: &'static str, message: impl Into<String>, corrected: &str) -> Flaw {
        Flaw::at(self.node, rule, message, Fix::value(self.node, quoted(corrected)))
    }

    fn advise(&self, rule: &'static str, message: impl Into<String>, advice: impl Into<String>) -> Flaw {
        Flaw::at(self.node, rule, message, Fix::advice(advice))
    }

    fn is_known(&self, name: &str) -> bool {
        self.event
            .matcher_values()
            .any(|value| value == name || client::tool_aliases(value).any(|alias| alias == name))
    }

    fn noun(&self) -> String {
        if self.event.has_tool() {
            "tool".into()
        } else {
            format!("`{}` of {}", self.event.matches_on.unwrap_or_default(), self.event.name)
        }
    }

    fn too_new(&self, version: Version) -> Option<Flaw> {
        let Matcher::Names(names) = Matcher::new(Some(self.text), self.event, Version::default()) else {
            return None;
        };
        let (rule, what, since, corrected) = match () {
            () if version < Version::COMMA_LISTS && self.text.contains(',') => {
                ("matcher-comma-version", "commas", Version::COMMA_LISTS, names.join("|"))
            }
            () if version < Version::HYPHEN_NAMES && self.text.contains('-') => (
                "matcher-hyphen-version",
                "hyphens",
                Version::HYPHEN_NAMES,
                format!("^(?:{})$", names.join("|")),
            ),
            () => return None,
        };
        Some(self.flaw(
            rule,
            format!("a list with {what} needs the client {since}; {version} takes it for a regex"),
            &corrected,
        ))
    }

    fn permission_rule(&self) -> Option<Flaw> {
        let rule = Condition::parse(self.text)
            .filter(|rule| self.event.has_tool() && self.text.ends_with(')') && self.is_known(rule.tool))?;
        // `Task(Create|Update)` is a regex that works.
        let pattern = Pattern::new(self.text, "").ok();
        if pattern.is_some_and(|pattern| self.event.matcher_values().any(|tool| pattern.finds(tool))) {
            return None;
        }
        let advice = format!(
            r#"write "matcher": {}, and in each entry "if": {}"#,
            quoted(rule.tool),
            quoted(self.text)
        );
        Some(self.advise("matcher-dead", "a matcher sees only the tool's name, so this fits no call", advice))
    }

    /// `is_exact` is false for the plain branches of a regex, which may be parts of names.
    fn names(&self, names: &[String], is_exact: bool) -> Vec<Flaw> {
        if self.event.matcher_values().next().is_none() {
            return Vec::new();
        }
        let is_mcp_tool = |name: &str| {
            name.strip_prefix("mcp__")
                .is_some_and(|rest| rest.split_once("__").is_some_and(|(_, tool)| !tool.is_empty()))
        };
        let is_live = |name: &str| match is_exact {
            true => self.is_known(name) || (self.event.has_tool() && is_mcp_tool(name)),
            false => {
                self.is_known(name)
                    || name.contains('_')
                    || self.event.matcher_values().any(|value| value.contains(name))
            }
        };
        // A retired tool beside a live one serves older clients.
        let has_live = !is_exact || names.iter().any(|name| is_live(name));
        let dead = names.iter().filter(|name| {
            !(is_live(name)
                || has_live && (client::is_retired_tool(name) || client::is_tool_of_another_client(name)))
        });
        dead.filter_map(|name| self.dead_name(name, names, is_exact)).collect()
    }

    fn dead_name(&self, name: &str, names: &[String], is_exact: bool) -> Option<Flaw> {
        let with = |meant: &str| match is_exact {
            true => names
                .iter()
                .map(|other| if other == name { meant } else { other })
                .collect::<Vec<_>>()
                .join("|"),
            false => self.text.replacen(name, meant, 1),
        };
        let message = format!("no {} is called `{name}`", self.noun());
        Some(match closest(name, self.event.matcher_values()) {
            Some(meant) if meant.eq_ignore_ascii_case(name) => {
                self.flaw("matcher-case", format!("{message}: case matters"), &with(meant))
            }
            Some(meant) => self.flaw("matcher-dead", message, &with(meant)),
            // In a regex it may be part of an MCP tool's name.
            None if !is_exact && name.starts_with(char::is_lowercase) => return None,
            None if name.contains(' ') => self.flaw(
                "matcher-dead",
                message,
                &with(&name.split_whitespace().collect::<Vec<_>>().join("|")),
            ),
            None if name.starts_with("mcp__") && self.event.has_tool() => {
                let server = format!("{}__.*", name.trim_end_matches('_'));
                let corrected = if names.len() > 1 { format!("^(?:{})$", with(&server)) } else { server };
                self.flaw(
                    "matcher-dead",
                    format!("`{name}` is a server, and a matcher needs its tools"),
                    &corrected,
                )
            }
            None => self.advise("matcher-dead", message, self.examples()),
        })
    }

    fn examples(&self) -> String {
        match self.event.has_tool() {
            true => r#"name tools, as in "matcher": "Edit|Write"; to choose files or commands, add "if": "Edit(*.py)" to the entry"#.into(),
            false => format!(r#"choose from "matcher": "{}""#, self.event.matcher_values().collect::<Vec<_>>().join("|")),
        }
    }

    fn invalid(&self, cause: &str) -> Flaw {
        let message = format!("this is no JavaScript regex ({cause}), so it fits nothing");
        let bare = self.text.trim_start_matches("(?i)");
        let in_case =
            |name| self.event.matcher_values().find(|value| value.eq_ignore_ascii_case(name)).unwrap_or(name);
        let cased = bare.split('|').map(in_case).collect::<Vec<_>>().join("|");
        let guesses = [cased, self.text.replace('*', ".*"), self.text.replace(['(', ')', '[', ']'], "")];
        let works = |guess: &&String| {
            Pattern::new(guess, "")
                .is_ok_and(|pattern| self.event.matcher_values().any(|value| pattern.finds(value)))
        };
        match guesses.iter().find(works) {
            Some(guess) => self.flaw("matcher-dead", message, guess),
            None => self.advise("matcher-dead", message, self.examples()),
        }
    }

    fn regex(&self, pattern: &Pattern) -> Vec<Flaw> {
        if let Some(flat) = without_nested_repeat(self.text) {
            return vec![self.flaw(
                "matcher-catastrophic",
                "a repeat inside a repeat can stall the client on a long name",
                &flat,
            )];
        }
        let values = || self.event.matcher_values();
        let branches: Vec<_> =
            unwrapped(self.text).split('|').map(|branch| branch.trim_matches(['^', '$'])).collect();
        let is_plain = |branch: &&&str| {
            !branch.is_empty() && branch.chars().all(|c| c.is_ascii_alphanumeric() || c == '_')
        };
        let plain = branches.iter().filter(is_plain).filter(|_| !unwrapped(self.text).contains('('));
        let dead = self.names(&plain.map(|branch| branch.to_string()).collect::<Vec<_>>(), false);
        if !dead.is_empty() || values().next().is_none() {
            return dead;
        }
        let found: Vec<_> = values()
            .filter(|value| {
                pattern.finds(value) || client::tool_aliases(value).any(|alias| pattern.finds(alias))
            })
            .collect();
        if found.is_empty() {
            return self.dead_regex().into_iter().collect();
        }
        let Ok(from_start) = Pattern::new(&format!("^(?:{})", self.text), "") else { return Vec::new() };
        let extends_a_name =
            |value: &str| branches.iter().any(|branch| self.is_known(branch) && value.starts_with(branch));
        let is_extra = |value: &&str| {
            pattern.finds(value)
                && !branches.contains(value)
                && (!from_start.finds(value) || extends_a_name(value))
        };
        let extra: Vec<_> = found.iter().copied().filter(is_extra).collect();
        if extra.is_empty() || extra.len() == found.len() {
            return Vec::new();
        }
        let message = format!("a regex matches anywhere in a name, so this also takes {}", extra.join(", "));
        vec![self.flaw("matcher-unanchored", message, &format!("^(?:{})$", unwrapped(self.text)))]
    }

    fn dead_regex(&self) -> Option<Flaw> {
        let any_case = Pattern::new(self.text, "i").ok()?;
        let start = self.text.trim_start_matches(['^', '(', '?', ':']);
        let meant = self.event.matcher_values().filter(|value| any_case.finds(value));
        let meant: Vec<_> =
            meant.filter(|value| start.to_lowercase().starts_with(&value.to_lowercase())).collect();
        if !meant.is_empty() {
            return Some(self.flaw(
                "matcher-case",
                format!("this fits no {}: case matters", self.noun()),
                &meant.join("|"),
            ));
        }
        let is_no_name = self.text.contains(['/', ' '])
            || self.text.contains(r"\.")
            || start.starts_with(char::is_uppercase);
        let may_be_mcp = self.event.has_tool() && (self.text.contains("mcp") || !is_no_name);
        (!may_be_mcp).then(|| {
            self.advise("matcher-dead", format!("this regex fits no {}", self.noun()), self.examples())
        })
    }
}

/// A regex without the anchors and the group around all of it.
fn unwrapped(regex: &str) -> &str {
    let bare = regex.trim_start_matches('^').trim_end_matches('$');
    let inner = bare.strip_prefix("(?:").or(bare.strip_prefix('(')).and_then(|rest| rest.strip_suffix(')'));
    inner.filter(|inner| !inner.contains(['(', ')'])).unwrap_or(bare)
}

/// The regex without the outer repeat, if a repeated group holds another repeat.
fn without_nested_repeat(regex: &str) -> Option<String> {
    let (mut groups, mut in_class, mut characters) = (vec![false], false, regex.char_indices());
    while let Some((index, character)) = characters.next() {
        match character {
            '\\' => _ = characters.next(),
            '[' | ']' => in_class = character == '[',
            _ if in_class => {}
            '*' | '+' | '{' => *groups.last_mut()? = true,
            '(' => groups.push(false),
            ')' => {
                let (repeats, rest) = (groups.pop()?, &regex[index + 1..]);
                let outer = if rest.starts_with('{') {
                    rest.find(",}").map(|end| end + 2)
                } else {
                    rest.starts_with(['*', '+']).then_some(1)
                };
                if let Some(length) = outer.filter(|_| repeats) {
                    return Some(format!("{}{}", &regex[..=index], &rest[length..]));
                }
                *groups.last_mut()? |= repeats;
            }
            _ => {}
        }
    }
    None
}
