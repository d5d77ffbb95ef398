//! Cutting long text.

use hookset::text;

/// `text` in `most` characters and a note of how many are missing. 0 is no limit.
pub(crate) fn clip(text: &str, most: usize) -> String {
    let head = if most == 0 { text } else { text::head(text, most) };
    match text[head.len()..].chars().count() {
        0 => text.into(),
        missing => format!("{head}... [+{missing} chars]"),
    }
}
