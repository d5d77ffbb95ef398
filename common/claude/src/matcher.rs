//! The `matcher` of a group.

use std::collections::HashMap;
use std::sync::{Arc, Mutex, PoisonError, mpsc};
use std::thread;
use std::time::Duration;

use hookset::client::{self, EventFacts};

use super::Version;

/// How long a regex that may backtrack without end gets for one name.
const PATIENCE: Duration = Duration::from_millis(500);

pub enum Matcher {
    All,
    /// The event has nothing to compare a matcher with.
    Ignored,
    Names(Vec<String>),
    Regex(Pattern),
    Invalid(String),
}

/// A JavaScript regex.
pub struct Pattern {
    regex: Arc<regress::Regex>,
    /// The answers so far, if finding one can take very long.
    answers: Option<Mutex<HashMap<String, bool>>>,
}

impl Matcher {
    pub fn new(text: Option<&str>, event: &EventFacts, version: Version) -> Self {
        let is_in_name = |character: char| match character {
            ',' | ' ' => event.takes_loose_lists() && version >= Version::COMMA_LISTS,
            '-' => event.takes_loose_lists() && version >= Version::HYPHEN_NAMES,
            _ => character.is_ascii_alphanumeric() || "_|".contains(character),
        };
        match text {
            None | Some("" | "*") => Self::All,
            Some(_) if event.matches_on.is_none() => Self::Ignored,
            Some(text) if text.chars().all(is_in_name) => Self::Names(
                text.split(['|', ','])
                    .map(str::trim)
                    .filter(|name| !name.is_empty())
                    .map(String::from)
                    .collect(),
            ),
            Some(text) => Pattern::new(text, "").map_or_else(Self::Invalid, Self::Regex),
        }
    }

    pub fn matches(&self, subject: &str) -> bool {
        let mut spellings =
            [subject].into_iter().chain(client::tool_aliases(subject).map(|alias| alias as &str));
        match self {
            Self::All | Self::Ignored => true,
            Self::Names(names) => spellings.any(|spelling| names.iter().any(|name| name == spelling)),
            Self::Regex(pattern) => spellings.any(|spelling| pattern.finds(spelling)),
            Self::Invalid(_) => false,
        }
    }
}

impl Pattern {
    pub fn new(text: &str, flags: &str) -> Result<Self, String> {
        let regex = regress::Regex::with_flags(text, flags).map_err(|error| error.text.to_lowercase())?;
        let may_explode = text.matches(['*', '+', '{']).count() > 4
            || [")*", ")+", "){"].iter().any(|end| text.contains(end));
        Ok(Self { regex: regex.into(), answers: may_explode.then(Mutex::default) })
    }

    pub fn finds(&self, subject: &str) -> bool {
        let Some(answers) = &self.answers else { return self.regex.find(subject).is_some() };
        // The client's engine gives up too, and reports no match.
        *answers.lock().unwrap_or_else(PoisonError::into_inner).entry(subject.into()).or_insert_with(|| {
            let (regex, subject, (sender, answer)) =
                (self.regex.clone(), subject.to_owned(), mpsc::channel());
            thread::spawn(move || sender.send(regex.find(&subject).is_some()));
            answer.recv_timeout(PATIENCE).unwrap_or(false)
        })
    }
}
