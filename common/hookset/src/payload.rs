//! The JSON object on stdin, split into fields that are parsed only when asked for.

use std::fmt;
use std::ops::Range;
use std::path::PathBuf;
use std::sync::{Arc, OnceLock};

use anyhow::{Result, anyhow};
use serde::de::{DeserializeOwned, IgnoredAny};
use serde_json::Value;

use crate::object::{self, Members};
use crate::text;

/// The largest payload that a hook takes, in bytes.
pub const PAYLOAD_LIMIT: usize = 64 << 20;

/// A larger field is checked only when it is read. Most of it is a file's text, which few hooks read.
const CHECKED_WHOLE: usize = 64 << 10;

const LONGEST_NAME: usize = 200;

/// A payload that is not what the client sends. From Claude Code, it never makes a guard ask.
#[derive(Debug)]
pub(crate) struct Unreadable(pub String);

impl fmt::Display for Unreadable {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "cannot read the payload: {}", self.0)
    }
}

impl std::error::Error for Unreadable {}

#[derive(Clone, Debug)]
pub(crate) struct Payload {
    sent: Arc<String>,
    fields: Vec<(String, Field)>,
    /// The whole text, once a field has been changed and someone has asked for it.
    changed: Option<OnceLock<String>>,
    pub notes: Notes,
}

#[derive(Clone, Debug)]
enum Field {
    Sent(Range<usize>),
    Made(Arc<String>),
}

/// What translating another client's payload has found, and a reply or the project depends on.
#[derive(Clone, Debug, Default)]
pub(crate) struct Notes {
    /// The client's own name for the event.
    pub event: String,
    /// Claude Code would have sent nothing, so no handler gets it.
    pub is_ignored: bool,
    /// Why it may not mean what it seems to.
    pub doubt: Option<String>,
    /// Where the session is, if `cwd` is only this command's.
    pub session_folder: Option<PathBuf>,
    /// The client's keys of the input, each with ours.
    pub renamed: Vec<(&'static str, &'static str)>,
    /// The client's own words before and after the tool's output.
    pub frame: [String; 2],
    /// It is one of several calls that the client's call amounts to.
    pub is_part: bool,
    /// The part of a patch that it stands for.
    pub section: Option<String>,
}

impl Payload {
    /// Past the size limit this keeps the fields that came first, which name the event and the tool.
    pub(crate) fn parse(mut text: String) -> Result<Self> {
        crate::text::replace_lone_surrogates(&mut text);
        let (mut members, mut fields) = (Members::of(&text), Vec::with_capacity(16));
        let mut is_sound = true;
        for (key, value) in members.by_ref() {
            let start = value.as_ptr().addr() - text.as_ptr().addr();
            let key = serde_json::from_str(key).inspect_err(|_| is_sound = false).unwrap_or_default();
            is_sound &= text.len() <= CHECKED_WHOLE || value.len() > CHECKED_WHOLE || is_json(value);
            fields.push((key, respelt(value).unwrap_or(Field::Sent(start..start + value.len()))));
        }
        let is_object = is_sound && members.is_closed();
        if text.len() <= if is_object { CHECKED_WHOLE } else { PAYLOAD_LIMIT } {
            check(&text, is_object)?;
        }
        Ok(Self { sent: text.into(), fields, changed: None, notes: Notes::default() })
    }

    /// As it came.
    pub(crate) fn sent(&self) -> &str {
        &self.sent
    }

    pub(crate) fn text(&self) -> &str {
        let Some(changed) = &self.changed else { return &self.sent };
        changed.get_or_init(|| {
            let keys: Vec<_> = self.fields.iter().map(|(key, _)| Value::from(&**key).to_string()).collect();
            object::joined(
                keys.iter()
                    .zip(&self.fields)
                    .map(|(key, (_, field))| (&key[1..key.len() - 1], self.json(field))),
            )
        })
    }

    pub(crate) fn raw(&self, name: &str) -> Option<&str> {
        let (_, field) = self.fields.iter().rfind(|(key, _)| key == name)?;
        Some(self.json(field)).filter(|json| *json != "null")
    }

    fn json<'a>(&'a self, field: &'a Field) -> &'a str {
        match field {
            Field::Sent(range) => &self.sent[range.clone()],
            Field::Made(json) => json,
        }
    }

    /// A string as it is spelt, for one that needs no escapes.
    pub(crate) fn word(&self, name: &str) -> Option<&str> {
        self.raw(name)?.strip_prefix('"')?.strip_suffix('"')
    }

    pub(crate) fn set(&mut self, name: &str, value: impl Into<Value>) {
        self.set_raw(name, value.into().to_string());
    }

    pub(crate) fn set_raw(&mut self, name: &str, json: String) {
        self.remove(name);
        self.fields.push((name.into(), Field::Made(json.into())));
    }

    pub(crate) fn remove(&mut self, name: &str) {
        self.fields.retain(|(key, _)| key != name);
        self.changed = Some(OnceLock::new());
    }

    /// Renames the fields that are there, of a list of `from=to`.
    pub(crate) fn rename(&mut self, pairs: &str) {
        for (from, to) in pairs.split_ascii_whitespace().filter_map(|pair| pair.split_once('=')) {
            if self.raw(from).is_some() {
                self.remove(to);
                self.fields.iter_mut().filter(|(key, _)| key == from).for_each(|(key, _)| *key = to.into());
            }
        }
    }

    pub(crate) fn get<T: DeserializeOwned>(&self, name: &str) -> Result<Option<T>> {
        self.raw(name).map(|json| parse_field(name, json)).transpose()
    }
}

pub(crate) fn parse_field<T: DeserializeOwned>(name: &str, json: &str) -> Result<T> {
    let is_past_limit = || serde_json::from_str::<Value>(json).is_err() && is_json(json);
    serde_json::from_str(json).map_err(|error| match error.is_syntax() {
        true if is_past_limit() => {
            anyhow!("`{name}` is nested deeper than the limit of 128, or has a number out of range")
        }
        _ => Unreadable(format!("`{name}`: {}", without_value(&text::json_cause(&error)))).into(),
    })
}

fn is_json(text: &str) -> bool {
    serde_json::from_str::<IgnoredAny>(text).is_ok()
}

/// A name without the escapes that it does not need, since names are compared as they are spelt.
fn respelt(json: &str) -> Option<Field> {
    let json = Some(json)
        .filter(|json| json.len() <= LONGEST_NAME && json.starts_with('"') && json.contains('\\'))?;
    Some(Field::Made(json.parse::<Value>().ok()?.to_string().into()))
}

fn check(text: &str, is_object: bool) -> Result<(), Unreadable> {
    match serde_json::from_str::<IgnoredAny>(text) {
        Err(_) if text.trim().is_empty() => Err(Unreadable("stdin is empty, expected a JSON object".into())),
        Err(error) => Err(Unreadable(format!("not JSON: {error}"))),
        Ok(_) if is_object => Ok(()),
        Ok(_) => Err(Unreadable("expected a JSON object".into())),
    }
}

/// serde quotes the string that it did not expect, which may be huge or secret.
fn without_value(cause: &str) -> String {
    match cause.split_once(" \"").zip(cause.rsplit_once('"')) {
        Some(((before, _), (_, after))) => format!("{before}{after}"),
        None => cause.into(),
    }
}
