//! Names that stand apart from their value: in a field of their own, or in the word before.

use std::ops::Range;

use super::notation::in_name;
use super::word_around;

/// How far a name's field lies from its value's.
const FARTHEST: usize = 320;

fn ends_with(word: &[u8], ending: &str) -> bool {
    word.len().checked_sub(ending.len()).is_some_and(|at| word[at..].eq_ignore_ascii_case(ending.as_bytes()))
}

fn is_value_field(word: &[u8]) -> bool {
    let is = |name: &str| word.eq_ignore_ascii_case(name.as_bytes());
    is("value") || is("default") || is("ParameterValue") || is("defaultValue") || is("--value")
}

fn is_name_field(word: &[u8]) -> bool {
    let is = |name: &str| word.eq_ignore_ascii_case(name.as_bytes());
    ends_with(word, "name") && word.len() <= 6
        || is("key")
        || is("ParameterKey")
        || is("variable")
        || is("id")
}

/// The name that goes with the field `value`: that of the field `name` beside it, or of what holds them.
pub(super) fn label_of(text: &[u8], field: Range<usize>) -> Option<Range<usize>> {
    if !is_value_field(&text[field.clone()]) {
        return None;
    }
    let limit = field.start.saturating_sub(FARTHEST);
    // The word before the field, and the last word of the text that the word at hand is followed by.
    let (mut nearest, mut given): (Option<Range<usize>>, Option<Range<usize>>) = (None, None);
    let mut at = field.start;
    while let Some(end) = (limit..at).rev().find(|&at| in_name(text[at])) {
        let (word, between) = (word_around(text, end), &text[end + 1..at]);
        at = end - text[..end].iter().rev().take_while(|&&byte| in_name(byte)).count();
        // An escape, a colour code, a line's number or a list's dash.
        let is_tag = text[..word.start].ends_with(b"</");
        if between.contains(&b'}') || is_value_field(&text[word.clone()]) {
            break;
        }
        if between.contains(&b'{') {
            return label_after(text, field.end).or(Some(word));
        }
        if is_tag || !text[word.clone()].iter().any(u8::is_ascii_alphabetic) {
            continue;
        }
        if is_name_field(&text[word.clone()]) && given.is_some() {
            return given;
        }
        // Of a path such as `/prod/db/password`, the last word counts.
        if given.is_none() || !matches!(between, b"/" | b"." | b":") {
            given = Some(word.clone());
        }
        nearest.get_or_insert(word);
    }
    label_after(text, field.end).or(nearest)
}

/// The name in `"value": "…", "name": "…"`.
fn label_after(text: &[u8], from: usize) -> Option<Range<usize>> {
    let rest = &text[from..text.len().min(from + FARTHEST)];
    let rest = &rest[..rest.iter().position(|byte| b"}>\n".contains(byte)).unwrap_or(rest.len())];
    let mut words = rest.split(|&byte| !in_name(byte)).scan(from, |at, word| {
        let start = std::mem::replace(at, *at + word.len() + 1);
        Some(start..start + word.len())
    });
    words.find(|word| is_name_field(&text[word.clone()]))?;
    words.find(|word| !word.is_empty())
}

/// The word with the one before it, as in `api.key` and `API key`.
pub(super) fn qualified(text: &[u8], word: Range<usize>) -> Range<usize> {
    let [before @ .., joint @ (b'.' | b' ' | b'/' | b':')] = &text[..word.start] else { return word };
    let other = before.iter().rev().take(40).take_while(|&&byte| in_name(byte)).count();
    let start = before.len() - other;
    // Any word may come before `key` in prose, or in `let key`.
    let qualifies = ["api", "access", "secret", "private", "license", "app", "master", "auth", "signing"]
        .iter()
        .any(|known| ends_with(&before[start..], known));
    if qualifies || *joint == b'.' && text[word.end..].starts_with(b"=") { start..word.end } else { word }
}
