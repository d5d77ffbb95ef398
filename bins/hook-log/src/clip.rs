//! A call or an event in a few words.

use hookset::{Value, text};

/// The fields that say best what a call or an event is about, in order.
const MAIN_FIELDS: &str = "command file_path notebook_path pattern url query skill description path sql prompt \
    message error last_assistant_message source reason trigger task_subject new_cwd worktree_path name";

/// The text of the field that says best what `object` is about.
pub(crate) fn main_text(object: &Value) -> Option<&str> {
    MAIN_FIELDS.split(' ').find_map(|key| object.get(key)?.as_str().filter(|text| !text.is_empty()))
}

/// `text` in `most` characters and a note of how many are missing. 0 is no limit.
pub(crate) fn clip(text: &str, most: usize) -> String {
    let head = if most == 0 { text } else { text::head(text, most) };
    match text[head.len()..].chars().count() {
        0 => text.into(),
        missing => format!("{head}... [+{missing} chars]"),
    }
}
