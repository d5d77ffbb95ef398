//! Text as people save it, and text cut to size.

mod files;
mod json;

use std::borrow::Cow;

pub use files::{FILE_LIMIT, decode, open, open_with, read, read_bytes, read_or_empty};
pub use hookset_effects::{among, is_directive, portable};
pub use json::{json_cause, json_error, replace_lone_surrogates};

/// The first `characters` characters of `text`.
///
/// ```
/// assert_eq!(hookset::text::head("déjà vu", 4), "déjà");
/// ```
pub fn head(text: &str, characters: usize) -> &str {
    text.char_indices().nth(characters).map_or(text, |(end, _)| &text[..end])
}

/// `text` in at most `characters` characters, the last of them `…` if something was cut.
///
/// ```
/// assert_eq!(hookset::text::clip("déjà vu", 5), "déjà…");
/// ```
pub fn clip(text: &str, characters: usize) -> Cow<'_, str> {
    match characters {
        _ if head(text, characters).len() == text.len() => text.into(),
        0 => "".into(),
        _ => format!("{}…", head(text, characters - 1)).into(),
    }
}

/// The length of `text` as the client counts it for [its limit](crate::client::CONTEXT_LIMIT): an emoji is two.
pub fn units(text: &str) -> usize {
    text.chars().map(char::len_utf16).sum()
}

/// `text` in at most `limit` [`units`]. If it is cut, that is at a line's end where one is near, and
/// `note` follows.
///
/// ```
/// use hookset::text::fit_units;
///
/// assert_eq!(fit_units("first line\nsecond line", 16, " [cut]"), "first line [cut]");
/// assert_eq!(fit_units("🦀🦀🦀", 5, "…"), "🦀🦀…");
/// ```
pub fn fit_units<'t>(text: &'t str, limit: usize, note: &str) -> Cow<'t, str> {
    let within = |limit: usize| {
        let mut used = 0;
        let end = text.find(|c: char| {
            used += c.len_utf16();
            used > limit
        });
        &text[..end.unwrap_or(text.len())]
    };
    if within(limit).len() == text.len() {
        return text.into();
    }
    let Some(head) = limit.checked_sub(units(note)).map(within) else { return within(limit).into() };
    let line_end = head.rfind('\n').filter(|end| head.len() - end < 200 && *end > head.len() / 2);
    format!("{}{note}", &head[..line_end.unwrap_or(head.len())]).into()
}

/// A number with its noun, which takes an `s` in the plural.
///
/// ```
/// assert_eq!([1, 2].map(|n| hookset::text::count(n, "file")), ["1 file", "2 files"]);
/// ```
pub fn count(number: usize, noun: &str) -> String {
    format!("{number} {noun}{}", if number == 1 { "" } else { "s" })
}

/// `text` on one line and harmless to a terminal: each run of white space and control characters
/// becomes one space.
///
/// ```
/// assert_eq!(hookset::text::one_line(" a\r\n\x1b[2Jb "), "a [2Jb");
/// ```
pub fn one_line(text: &str) -> String {
    let words = text.split(|c: char| c.is_whitespace() || is_directive(c)).filter(|word| !word.is_empty());
    words.collect::<Vec<_>>().join(" ")
}

/// As [`one_line`], where a reader must see exactly what is there: white space stays, and directives are spelt out.
///
/// ```
/// assert_eq!(hookset::text::printable("a  b\n\u{202e}"), r"a  b\n\u{202e}");
/// ```
pub fn printable(text: &str) -> String {
    let mut shown = String::with_capacity(text.len());
    for c in text.chars() {
        match c {
            '\t' => shown.push(' '),
            c if is_directive(c) => shown.extend(c.escape_default()),
            c => shown.push(c),
        }
    }
    shown
}

/// The line, counted from 1, on which `part` starts. `part` must be a slice of `whole`.
pub fn line_of(whole: &str, part: &str) -> usize {
    let offset = part.as_ptr().addr() - whole.as_ptr().addr();
    1 + memchr::memchr_iter(b'\n', &whole.as_bytes()[..offset]).count()
}

/// The one of `known` that `word` is most likely a misspelling of.
///
/// ```
/// assert_eq!(hookset::text::closest("comand", ["command", "timeout"]), Some("command"));
/// assert_eq!(hookset::text::closest("colour", ["command", "timeout"]), None);
/// ```
pub fn closest<'a>(word: &str, known: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    let word = word.to_ascii_lowercase();
    let distances =
        known.into_iter().map(|known| (strsim::osa_distance(&word, &known.to_ascii_lowercase()), known));
    distances.filter(|(distance, known)| *distance <= (known.len() / 4).max(1)).min().map(|(_, known)| known)
}
