//! A call or an event in a few words. Nothing here hides a secret.

use std::borrow::Cow;

use serde_json::Value;

use crate::{Call, ToolClass};

/// The fields that say best what a call or an event is about, in order.
const MAIN_FIELDS: &str = "command file_path notebook_path pattern url query skill description path sql prompt \
    message error last_assistant_message source reason trigger task_subject new_cwd worktree_path name";

/// The text of the field that says best what `object`, a payload or a tool's input, is about.
pub fn main_text(object: &Value) -> Option<&str> {
    MAIN_FIELDS.split(' ').find_map(|key| object.get(key)?.as_str().filter(|text| !text.is_empty()))
}

/// The [main text](main_text) of a call of `tool`, or for a patch the files that it changes.
pub fn of_call<'a>(call: &Call, tool: &str, input: &'a Value) -> Option<Cow<'a, str>> {
    let names_its_file = ["file_path", "notebook_path"].iter().any(|key| input.get(key).is_some());
    if names_its_file || ToolClass::of(tool) != Some(ToolClass::Edits) {
        return main_text(input).map(Cow::from);
    }
    let effects = call.effects_of(tool, input);
    let mut files: Vec<_> =
        effects.changes().map(|change| call.project().name_of(&change.target().path)).collect();
    files.sort();
    files.dedup();
    Some(files.join(", ").into())
}
