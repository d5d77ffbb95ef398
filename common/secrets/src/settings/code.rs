//! The quoted texts of JSON, TOML, HCL or a program, each with the name that it is given to.
//!
//! A comment is read as code, since an old secret is often left in one. A text ends with its line, so a
//! stray quote does no harm beyond it.

use crate::entries::{Entry, Origin};
use crate::names::is_secret_name;
use crate::values::is_identifying;

#[derive(Clone, Copy, PartialEq)]
enum Token<'t> {
    Word(&'t str),
    Text(&'t str),
    /// `=`, `:`, `=>` and their kin.
    Gets,
    /// `||`, `??`, `?:` or `or`.
    Or,
    Sign(u8),
}
use Token::{Gets, Or, Sign, Text, Word};

pub(super) fn entries(text: &str) -> Vec<Entry> {
    let tokens = tokens(text);
    let mut found = Vec::new();
    // The names of the list and of the map that are open.
    let (mut list, mut map) = ("value", None);
    for (at, token) in tokens.iter().enumerate() {
        let before = &tokens[at.saturating_sub(12)..at];
        match (*token, tokens.get(at + 1)) {
            (Sign(b'['), _) => list = given_to(before).unwrap_or("value"),
            (Sign(b'{'), _) => {
                (list, map) = ("value", given_to(before).filter(|name| name.ends_with(['s', 'S'])))
            }
            (Sign(b']' | b'}'), _) => (list, map) = ("value", None),
            (Text(_), Some(Gets)) if before.last() != Some(&Sign(b'?')) => {}
            (Text(value), _) => {
                let names = names(before);
                found.extend(names.iter().flatten().map(|name| Entry::new(name, value, Origin::Named)));
                // `passwords = { admin = "…" }`
                if let Some(map) = map
                    .filter(|map| is_secret_name(map) && names[0].is_some_and(|name| !is_identifying(name)))
                {
                    found.push(Entry::new(map, value, Origin::Unlisted));
                }
                if names == [None, None] {
                    let is_item = matches!(before.last(), Some(Sign(b'[' | b',')));
                    found.push(Entry::new(if is_item { list } else { "" }, value, Origin::Unlisted));
                }
            }
            _ => {}
        }
    }
    found
}

/// The name that is assigned what follows `before`.
fn given_to<'t>(before: &[Token<'t>]) -> Option<&'t str> {
    match *before {
        [.., Word(name), Gets, Word("str" | "string" | "String" | "SecretStr" | "bytes"), Gets]
        | [.., Word(name) | Text(name), Gets]
        | [.., Text(name), Sign(b']'), Gets] => Some(name),
        _ => None,
    }
}

/// The names of the text that follows `before`. A default has two: the setting's and the variable's.
fn names<'t>(before: &[Token<'t>]) -> [Option<&'t str>; 2] {
    let looks_up = |callee: &str| {
        let callee = callee.to_ascii_lowercase();
        ["env", "get", "fetch", "config", "define", "set", "put", "propert"]
            .iter()
            .any(|verb| callee.contains(verb))
    };
    match *before {
        [ref head @ .., Word(callee), Sign(b'('), Text(name), Sign(b',')]
        | [ref head @ .., Word(callee), Sign(b'('), Text(name), Sign(b','), Word("default"), Gets]
        | [ref head @ .., Word(callee), Sign(b'('), Text(name), Sign(b')'), Sign(b'{')]
            if looks_up(callee) =>
        {
            [given_to(head), Some(name)]
        }
        [ref head @ .., Word(_), Sign(b'(' | b'['), Text(name), Sign(b')' | b']'), Or]
        | [ref head @ .., Word(name), Or] => [given_to(head), name.rsplit('.').next()],
        [ref head @ .., Word("Field"), Sign(b'('), Word("default"), Gets]
        | [ref head @ .., Word("SecretStr" | "Secret" | "Field"), Sign(b'(')]
        | [ref head @ .., Sign(b'(')] => [given_to(head), None],
        [.., Text(flag), Sign(b',')] if flag.starts_with("--") && !flag.contains('=') => {
            [Some(&flag[2..]), None]
        }
        // Groovy's `storePassword "…"`.
        [.., Word(name)] => [Some(name), None],
        _ => [given_to(before), None],
    }
}

fn tokens(text: &str) -> Vec<Token<'_>> {
    let in_word = |byte: &u8| byte.is_ascii_alphanumeric() || b"_.-$@".contains(byte) || !byte.is_ascii();
    let (bytes, mut tokens, mut at) = (text.as_bytes(), Vec::new(), 0);
    while at < bytes.len() {
        let (token, length) = match &bytes[at..] {
            [b'\n', ..] if matches!(tokens.last(), Some(Word(_))) => (Some(Sign(b'\n')), 1),
            [b' ' | b'\t' | b'\r' | b'\n' | b'\\', ..] => (None, 1),
            [quote @ (b'"' | b'\'' | b'`'), ..] => match quoted(&text[at..], *quote) {
                Some((inside, length)) => (Some(Text(inside)), length),
                None => (Some(Sign(*quote)), 1),
            },
            [b'=' | b'!' | b'<' | b'>', b'=', b'=', ..] => (Some(Sign(b'=')), 3),
            [b'=' | b'!' | b'<' | b'>', b'=', ..] | [b':', b':', ..] => (Some(Sign(b'=')), 2),
            [b'|', b'|', b'=', ..] | [b'?', b'?', b'=', ..] => (Some(Gets), 3),
            [b'=', b'>', ..] | [b':' | b'?', b'=', ..] => (Some(Gets), 2),
            [b'|', b'|', ..] | [b'?', b'?' | b':', ..] => (Some(Or), 2),
            [b'=' | b':', ..] => (Some(Gets), 1),
            rest @ [first, ..] => match rest.iter().take_while(|byte| in_word(byte)).count() {
                0 => (Some(Sign(*first)), 1),
                length => match (&text[at..at + length], rest.get(length)) {
                    ("or", _) => (Some(Or), length),
                    ("b" | "r" | "u" | "f" | "rb" | "br", Some(b'"' | b'\'')) => (None, length),
                    // An apostrophe in a comment.
                    (word, Some(b'\'')) => (Some(Word(word)), length + 1),
                    (word, _) => (
                        Some(Word(word.trim().trim_start_matches(['$', '@'])))
                            .filter(|word| *word != Word("")),
                        length,
                    ),
                },
            },
            [] => break,
        };
        tokens.extend(token);
        at += length;
    }
    tokens
}

/// What stands in the quotes that `text` starts with, and the length with them.
fn quoted(text: &str, quote: u8) -> Option<(&str, usize)> {
    let bytes = text.as_bytes();
    if bytes.starts_with(&[quote; 3]) {
        let length = memchr::memmem::find(&bytes[3..], &[quote; 3])?;
        return Some((&text[3..3 + length], length + 6));
    }
    let mut at = 1;
    loop {
        at += memchr::memchr3(quote, b'\\', b'\n', bytes.get(at..)?)?;
        match bytes[at] {
            b'\n' => return None,
            b'\\' => at += 2,
            _ => return Some((&text[1..at], at + 1)),
        }
    }
}
