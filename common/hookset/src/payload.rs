//! The JSON object on stdin, split into fields that are parsed only when asked for.

use std::fmt;
use std::ops::Range;

use anyhow::{Result, anyhow};
use serde::Deserializer;
use serde::de::{DeserializeOwned, MapAccess, Visitor};
use serde_json::value::RawValue;

use crate::text;

/// The largest payload that a hook takes, in bytes.
pub const PAYLOAD_LIMIT: usize = 64 << 20;

/// A payload that is not what the client sends. Unlike other errors, it never makes a guard ask.
#[derive(Debug)]
pub(crate) struct Unreadable(pub String);

impl fmt::Display for Unreadable {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "cannot read the payload: {}", self.0)
    }
}

impl std::error::Error for Unreadable {}

#[derive(Debug)]
pub(crate) struct Payload {
    text: String,
    fields: Vec<(String, Range<usize>)>,
}

impl Payload {
    /// Past the size limit this keeps the fields that came first, which name the event and the tool.
    pub(crate) fn parse(mut text: String) -> Result<Self> {
        crate::text::replace_lone_surrogates(&mut text);
        let mut fields = Vec::with_capacity(16);
        let mut parser = serde_json::Deserializer::from_str(&text);
        let parsed =
            parser.deserialize_map(Fields { text: &text, found: &mut fields }).and_then(|()| parser.end());
        match parsed {
            Err(_) if text.trim().is_empty() => {
                Err(Unreadable("stdin is empty, expected a JSON object".into()))?
            }
            Err(error) if text.len() <= PAYLOAD_LIMIT => Err(Unreadable(describe(&error)))?,
            _ => Ok(Self { text, fields }),
        }
    }

    pub(crate) fn text(&self) -> &str {
        &self.text
    }

    pub(crate) fn raw(&self, name: &str) -> Option<&str> {
        let (_, range) = self.fields.iter().rfind(|(key, _)| key == name)?;
        Some(&self.text[range.clone()]).filter(|json| *json != "null")
    }

    pub(crate) fn get<T: DeserializeOwned>(&self, name: &str) -> Result<Option<T>> {
        self.raw(name).map(|json| parse_field(name, json)).transpose()
    }
}

pub(crate) fn parse_field<T: DeserializeOwned>(name: &str, json: &str) -> Result<T> {
    serde_json::from_str(json).map_err(|error| match error.is_syntax() {
        // It has been read as JSON before, so only a limit keeps it from being a value.
        true if serde_json::from_str::<serde_json::Value>(json).is_err() => {
            anyhow!("`{name}` is nested deeper than the limit of 128, or has a number out of range")
        }
        _ => Unreadable(format!("`{name}`: {}", without_value(&text::json_cause(&error)))).into(),
    })
}

fn describe(error: &serde_json::Error) -> String {
    if error.is_data() { "expected a JSON object".into() } else { format!("not JSON: {error}") }
}

/// serde quotes the string that it did not expect, which may be huge or secret.
fn without_value(cause: &str) -> String {
    match cause.split_once(" \"").zip(cause.rsplit_once('"')) {
        Some(((before, _), (_, after))) => format!("{before}{after}"),
        None => cause.into(),
    }
}

struct Fields<'a> {
    text: &'a str,
    found: &'a mut Vec<(String, Range<usize>)>,
}

impl<'de> Visitor<'de> for Fields<'_> {
    type Value = ();

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("a JSON object")
    }

    fn visit_map<A: MapAccess<'de>>(self, mut map: A) -> Result<(), A::Error> {
        while let Some((key, value)) = map.next_entry::<String, &RawValue>()? {
            let start = value.get().as_ptr().addr() - self.text.as_ptr().addr();
            self.found.push((key, start..start + value.get().len()));
        }
        Ok(())
    }
}
