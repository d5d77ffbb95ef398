//! A JSON object whose values stay text, so that a large one is copied and never parsed.

use std::borrow::Cow;

use serde_json::Value;
use wide::u8x32;

const BLOCK: usize = 32;

#[derive(Default)]
pub(crate) struct Object<'a>(Vec<(&'a str, Cow<'a, str>)>);

impl<'a> Object<'a> {
    /// The members of `json`, if it is an object.
    pub(crate) fn of(json: &'a str) -> Option<Self> {
        let mut members = Members::of(json);
        let found = members.by_ref().map(|(key, value)| (&key[1..key.len() - 1], value.into())).collect();
        members.is_closed().then_some(Self(found))
    }

    /// A member as JSON text. `null` counts as missing.
    pub(crate) fn raw(&self, key: &str) -> Option<&str> {
        self.0
            .iter()
            .rfind(|(known, _)| spells(known, key))
            .map(|(_, json)| &**json)
            .filter(|json| *json != "null")
    }

    pub(crate) fn text(&self, key: &str) -> Option<String> {
        serde_json::from_str(self.raw(key)?).ok()
    }

    pub(crate) fn set(&mut self, key: &'a str, value: impl Into<Value>) {
        self.0.retain(|(known, _)| !spells(known, key));
        self.0.push((key, value.into().to_string().into()));
    }

    pub(crate) fn rename(&mut self, from: &str, to: &'a str) {
        self.0.retain(|(known, _)| !spells(known, to));
        self.0.iter_mut().filter(|(known, _)| spells(known, from)).for_each(|(key, _)| *key = to);
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub(crate) fn json(&self) -> String {
        joined(self.0.iter().map(|(key, json)| (*key, &**json)))
    }
}

/// Whether a key as JSON has it, without its quotes, is `name`.
fn spells(key: &str, name: &str) -> bool {
    key == name
        || key.contains('\\')
            && serde_json::from_str::<String>(&format!("\"{key}\"")).is_ok_and(|it| it == name)
}

/// An object of keys and values that are spelt as JSON has them already.
pub(crate) fn joined<'a>(members: impl IntoIterator<Item = (&'a str, &'a str)>) -> String {
    let mut pieces = vec!["{"];
    for (key, json) in members {
        pieces.extend([if pieces.len() > 1 { ",\"" } else { "\"" }, key, "\":", json]);
    }
    pieces.push("}");
    pieces.concat()
}

/// Each key and value of an object, both as JSON text. It finds only where they end, and not whether they are valid.
pub(crate) struct Members<'a> {
    rest: &'a str,
}

impl<'a> Members<'a> {
    pub(crate) fn of(json: &'a str) -> Self {
        Self { rest: json.trim_start().strip_prefix('{').unwrap_or_default() }
    }

    /// Whether only the closing brace is left.
    pub(crate) fn is_closed(&self) -> bool {
        self.rest.trim() == "}"
    }
}

impl<'a> Iterator for Members<'a> {
    type Item = (&'a str, &'a str);

    fn next(&mut self) -> Option<Self::Item> {
        let rest = Some(self.rest.trim_start()).filter(|rest| rest.starts_with('"'))?;
        let (key, rest) = rest.split_at(string_length(rest)?);
        let rest = rest.trim_start().strip_prefix(':')?.trim_start();
        let (value, rest) = rest.split_at(value_length(rest)?);
        self.rest = rest.strip_prefix(',').unwrap_or(rest);
        Some((key, value.trim_end()))
    }
}

/// Of the string that `json` starts with, quotes included.
///
/// Code has an escape every few bytes, and stopping at each is most of what a large call would cost. So this takes
/// a block at a time, and passes over each quote that follows a single backslash.
fn string_length(json: &str) -> Option<usize> {
    let (blocks, rest) = json.as_bytes()[1..].as_chunks::<BLOCK>();
    let mut last = [0; BLOCK];
    last[..rest.len()].copy_from_slice(rest);
    // A bit for each byte of the block before, and then of this one.
    let mut slashes = 0_u64;
    for index in 0..blocks.len() + 1 {
        let block = u8x32::from_array(*blocks.get(index).unwrap_or(&last));
        let places = |byte| u64::from(block.simd_eq(u8x32::splat(byte)).to_bitmask()) << BLOCK;
        slashes = slashes >> BLOCK | places(b'\\');
        let mut quotes = places(b'"') & (!(slashes << 1) | slashes << 2);
        while quotes != 0 {
            let at = 1 + index * BLOCK + quotes.trailing_zeros() as usize - BLOCK;
            if !ends_in_escape(&json[..at]) {
                return Some(at + 1);
            }
            quotes &= quotes - 1;
        }
    }
    None
}

/// Whether what follows this part of a JSON string is escaped.
pub(crate) fn ends_in_escape(part: &str) -> bool {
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
            (0..random.u8(..50))
                .map(|_| random.choice(['"', '\\', '\\', ',', '}', ']', '{', ':', 'é', '\n']).unwrap())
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
    fn a_key_is_found_however_it_is_spelt() {
        let mut object = Object::of(r#"{"a_b": 1, "a\u005fb": 2}"#).unwrap();
        assert_eq!(object.raw("a_b"), Some("2"));
        object.set("a_b", 3);
        assert_eq!(object.json(), r#"{"a_b":3}"#);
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
