//! A JSON object whose values stay text, so that a large one is copied and never parsed.

use std::borrow::Cow;

use serde_json::Value;

#[derive(Default)]
pub(super) struct Object<'a>(Vec<(&'a str, Cow<'a, str>)>);

impl<'a> Object<'a> {
    /// The members of `json`, which is known to be valid, if it is an object.
    pub(super) fn of(json: &'a str) -> Option<Self> {
        Self::before(json, |_, _| false)
    }

    /// Those before the first at which it `stops`, given the key and the text from the value on.
    pub(super) fn before(json: &'a str, mut stops: impl FnMut(&str, &str) -> bool) -> Option<Self> {
        let (mut rest, mut members) = (json.strip_prefix('{')?.trim_start(), Vec::new());
        while rest.starts_with('"') {
            let (key, after) = rest.split_at(string_length(rest)?);
            let (key, after) = (&key[1..key.len() - 1], after.trim_start().strip_prefix(':')?.trim_start());
            if stops(key, after) {
                break;
            }
            let (value, after) = after.split_at(value_length(after)?);
            members.push((key, value.trim_end().into()));
            rest = after.strip_prefix(',').unwrap_or_default().trim_start();
        }
        Some(Self(members))
    }

    /// A member as JSON text. `null` counts as missing.
    pub(super) fn raw(&self, key: &str) -> Option<&str> {
        self.0
            .iter()
            .rfind(|(known, _)| *known == key)
            .map(|(_, json)| &**json)
            .filter(|json| *json != "null")
    }

    pub(super) fn text(&self, key: &str) -> Option<String> {
        serde_json::from_str(self.raw(key)?).ok()
    }

    pub(super) fn set(&mut self, key: &'a str, value: impl Into<Value>) {
        self.0.retain(|(known, _)| *known != key);
        self.0.push((key, value.into().to_string().into()));
    }

    pub(super) fn rename(&mut self, from: &str, to: &'a str) {
        self.0.retain(|(known, _)| *known != to);
        self.0.iter_mut().filter(|(known, _)| *known == from).for_each(|(key, _)| *key = to);
    }

    pub(super) fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub(super) fn json(&self) -> String {
        crate::payload::object(self.0.iter().map(|(key, json)| (*key, &**json)))
    }
}

/// Of the string that `json` starts with, quotes included.
fn string_length(json: &str) -> Option<usize> {
    let mut quotes = memchr::memchr_iter(b'"', json.as_bytes()).skip(1);
    quotes.find(|at| !ends_in_escape(&json[..*at])).map(|at| at + 1)
}

/// Whether what follows this part of a JSON string is escaped.
pub(super) fn ends_in_escape(part: &str) -> bool {
    part.bytes().rev().take_while(|byte| *byte == b'\\').count() % 2 == 1
}

/// Up to the comma or the brace that ends the member.
fn value_length(json: &str) -> Option<usize> {
    let (mut at, mut depth) = (0, 0_usize);
    loop {
        match json.as_bytes().get(at)? {
            b'"' => at += string_length(&json[at..])? - 1,
            b'{' | b'[' => depth += 1,
            b',' | b'}' if depth == 0 => return Some(at),
            b'}' | b']' => depth = depth.checked_sub(1)?,
            _ => {}
        }
        at += 1;
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    fn value(random: &mut fastrand::Rng, depth: u8) -> Value {
        let text = |random: &mut fastrand::Rng| -> String {
            (0..random.u8(..6))
                .map(|_| random.choice(['"', '\\', ',', '}', ']', '{', ':', 'é', '\n']).unwrap())
                .collect()
        };
        match random.u8(..if depth == 0 { 3 } else { 5 }) {
            0 => json!(random.i8(..)),
            1 => Value::Null,
            2 => text(random).into(),
            3 => (0..random.u8(..3)).map(|_| value(random, depth - 1)).collect(),
            _ => (0..random.u8(..4)).map(|_| (text(random), value(random, depth - 1))).collect(),
        }
    }

    #[test]
    fn any_object_comes_out_as_it_went_in() {
        let mut random = fastrand::Rng::with_seed(16);
        for _ in 0..3000 {
            let value = value(&mut random, 3);
            for json in [format!("{value}"), format!("{value:#}")] {
                let again = Object::of(&json).map(|object| serde_json::from_str(&object.json()).unwrap());
                assert_eq!(again, Some(value.clone()).filter(Value::is_object), "{json}");
            }
        }
    }
}
