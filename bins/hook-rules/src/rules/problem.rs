//! What is wrong with a rule or a file.

use std::fmt;

use hookset::text;

use super::rule::{FileLine, Rule};

#[derive(Clone, Debug)]
pub(crate) struct Problem {
    /// `FILE:LINE`
    place: String,
    rule: Option<String>,
    cause: String,
    /// It may well be meant, so only `check` mentions it, and does not fail for it.
    pub(crate) is_note: bool,
}

impl Problem {
    pub(crate) fn new(place: &impl fmt::Display, cause: impl fmt::Display) -> Self {
        Self { place: place.to_string(), rule: None, cause: cause.to_string(), is_note: false }
    }

    pub(crate) fn in_rule(rule: &Rule, line: usize, cause: impl fmt::Display) -> Self {
        Self::new(&FileLine::at(&rule.place, line), cause).of_rule(&rule.name)
    }

    pub(crate) fn of_rule(self, name: &str) -> Self {
        Self { rule: Some(name.into()), ..self }
    }

    pub(crate) fn note(self) -> Self {
        Self { is_note: true, ..self }
    }
}

impl fmt::Display for Problem {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let note = if self.is_note { "note: " } else { "" };
        let rule = self.rule.as_ref().map(|name| format!("rule `{}`: ", text::clip(name, 80)));
        let line =
            format!("{}: {note}{}{}", self.place, rule.unwrap_or_default(), text::clip(&self.cause, 400));
        f.write_str(&text::one_line(&line))
    }
}

/// `; did you mean …?`, or nothing.
pub(crate) fn suggestion<'a>(word: &str, known: impl IntoIterator<Item = &'a str>) -> String {
    text::closest(word, known).map(|meant| format!("; did you mean `{meant}`?")).unwrap_or_default()
}
