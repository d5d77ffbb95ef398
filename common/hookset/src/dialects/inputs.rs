//! Another client's tool and its input in our terms, and a changed input in its own.

use std::path::{Component, Path, PathBuf};

use anyhow::Result;
use hookset_effects::{FilePatch, PatchKind};
use serde_json::{Value, json};

use super::rows::ToolRow;
use crate::object::Object;
use crate::payload::Payload;
use crate::text::among;

/// Our name for a patch of any number of files. Its `command` is the patch.
pub(crate) const PATCH_TOOL: &str = "apply_patch";

/// The name of an MCP server that the client does not tell.
pub(super) const SOME_SERVER: &str = "unknown";

/// Gives the tool and the keys of its input our names, and makes its paths absolute.
pub(super) fn translate(payload: &mut Payload, tools: &[ToolRow]) {
    let Some(name) = payload.word("tool_name") else { return };
    let Some(row) = tools.iter().find(|row| among(name, row.theirs)) else { return };
    let ours = row.ours.split(' ').next().unwrap_or_default();
    payload.set("tool_name", ours);
    unwrap_text(payload);
    if payload.raw("tool_input").is_some_and(|json| json.starts_with('"')) && row.ours.contains("Edit") {
        let input = crate::object::joined([("command", payload.raw("tool_input").unwrap_or_default())]);
        payload.set_raw("tool_input", input);
        payload.set("tool_name", PATCH_TOOL);
        return;
    }
    let Some(mut input) = payload.raw("tool_input").and_then(Object::of) else { return };
    let (mut renamed, mut doubt) = (Vec::new(), None);
    for (theirs, ours) in row.keys.split(' ').filter_map(|pair| pair.split_once('=')) {
        let Some(value) = input.raw(theirs) else { continue };
        if input.raw(ours).is_some_and(|other| other != value) {
            doubt = Some(format!("the input has both `{theirs}` and `{ours}`"));
        }
        input.rename(theirs, ours);
        renamed.push((theirs, ours));
    }
    let mut is_changed = !renamed.is_empty();
    for key in ["file_path", "path"] {
        let Some(path) = input.text(key) else { continue };
        let whole = absolute(payload, &path);
        is_changed |= whole != path;
        input.set(key, whole);
    }
    if is_changed {
        payload.set_raw("tool_input", input.json());
    }
    (payload.notes.renamed, payload.notes.doubt) = (renamed, doubt);
}

/// Some send an input as a string that holds the JSON.
pub(super) fn unwrap_text(payload: &mut Payload) {
    if payload.raw("tool_input").is_some_and(|json| json.starts_with("\"{"))
        && let Ok(Some(json)) = payload.get::<String>("tool_input")
        && serde_json::from_str::<serde::de::IgnoredAny>(&json).is_ok()
    {
        payload.set_raw("tool_input", json);
    }
}

/// Changes the input, if it is an object.
pub(super) fn amend(payload: &mut Payload, change: impl FnOnce(&mut Object)) {
    if let Some(mut input) = payload.raw("tool_input").and_then(Object::of) {
        change(&mut input);
        payload.set_raw("tool_input", input.json());
    }
}

/// A text in the input.
pub(super) fn text(payload: &Payload, key: &str) -> Option<String> {
    Object::of(payload.raw("tool_input")?)?.text(key)
}

pub(super) fn has(payload: &Payload, key: &str) -> bool {
    payload.raw("tool_input").and_then(Object::of).is_some_and(|input| input.raw(key).is_some())
}

/// The input of a tool that writes a file, without the file's text.
pub(crate) fn without_content(payload: &Payload) -> Option<Value> {
    let writes = matches!(payload.word("tool_name")?, "Write" | "Edit");
    Some(json!({"file_path": writes.then(|| text(payload, "file_path"))??}))
}

/// Makes it a call of an MCP tool.
pub(super) fn name_mcp_tool(payload: &mut Payload, server: &str, tool: &str) {
    payload.set("tool_name", format!("mcp__{server}__{tool}"));
    payload.set("mcp_server", json!({"name": server}));
}

/// Has a command run in the folder that the input names under `key`. The project stays where it is.
pub(super) fn enter_folder(payload: &mut Payload, key: &str) {
    let folder = (payload.word("tool_name") == Some("Bash")).then(|| text(payload, key)).flatten();
    if let Some(folder) = folder.filter(|folder| !folder.is_empty()) {
        let (before, folder) = (cwd(payload), absolute(payload, &folder));
        payload.notes.session_folder.get_or_insert(before);
        payload.set("cwd", folder);
    }
}

fn cwd(payload: &Payload) -> PathBuf {
    payload.get("cwd").ok().flatten().unwrap_or_default()
}

/// As these clients resolve it: `..` takes back a name, also a symlink's.
fn absolute(payload: &Payload, path: &str) -> String {
    let cwd = cwd(payload);
    if path.is_empty() || path.starts_with('~') || path.get(1..2) == Some(":") || !cwd.join(path).has_root() {
        return path.into();
    }
    let mut whole = PathBuf::new();
    for part in cwd.join(Path::new(path)).components() {
        match part {
            Component::ParentDir => _ = whole.pop(),
            part => whole.push(part),
        }
    }
    whole.to_string_lossy().into()
}

/// Why a guard would misjudge this call of a tool that it knows, if it would.
pub(crate) fn doubt(payload: &Payload) -> Option<String> {
    let tool = payload.word("tool_name")?;
    let key = match tool {
        "Bash" | "PowerShell" | PATCH_TOOL => "command",
        "Read" | "Write" | "Edit" => "file_path",
        _ => return None,
    };
    let input = Object::of(payload.raw("tool_input")?)?;
    match input.raw(key) {
        _ if input.is_empty() => None,
        None => Some(format!("the input of {tool} has no `{key}`")),
        Some(json) if tool == PATCH_TOOL && !json.contains(" File:") => {
            Some("the patch names no file".into())
        }
        Some(_) => None,
    }
}

/// The calls that one call amounts to, if there are several or it is a patch: a `Write` or an `Edit` for each
/// file of a patch, and a search for each of a list of paths.
pub(crate) fn parts(payload: &Payload, splits_patches: bool) -> Result<Vec<Payload>> {
    let part = |tool: &str, input: Value| {
        let mut part = payload.clone();
        part.set("tool_name", tool);
        part.set("tool_input", input);
        part
    };
    let mut parts = Vec::new();
    match payload.word("tool_name") {
        Some(PATCH_TOOL) if splits_patches => {
            for file in FilePatch::all_in(&text(payload, "command").unwrap_or_default()) {
                let edit = |old: String, new: String| {
                    let path = absolute(payload, file.path);
                    ("Edit", json!({"file_path": path, "old_string": old, "new_string": new}))
                };
                let write =
                    |path| ("Write", json!({"file_path": absolute(payload, path), "content": file.added()}));
                let calls = match file.kind {
                    PatchKind::Add => vec![write(file.path)],
                    PatchKind::Update | PatchKind::Delete => vec![edit(file.removed(), file.added())],
                    PatchKind::Move(to) => vec![edit(file.removed(), file.added()), write(to)],
                };
                for (tool, input) in calls {
                    let path = input["file_path"].clone();
                    let mut part = part(tool, input);
                    if part.raw("tool_response").is_some() {
                        part.set("tool_response", json!({"filePath": path}));
                    }
                    part.notes.section = Some(file.section.into());
                    parts.push(part);
                }
            }
        }
        Some("Grep" | "Glob") if payload.word("hook_event_name") == Some("PreToolUse") => {
            let input: Value = payload.get("tool_input")?.unwrap_or_default();
            for path in input["other_paths"].as_array().into_iter().flatten().chain([&input["path"]]) {
                let mut one = input.as_object().cloned().unwrap_or_default();
                if one.remove("other_paths").is_some() {
                    one.insert("path".into(), absolute(payload, path.as_str().unwrap_or(".")).into());
                    parts.push(part(payload.word("tool_name").unwrap_or_default(), one.into()));
                }
            }
        }
        _ => {}
    }
    parts.iter_mut().for_each(|part| part.notes.is_part = true);
    Ok(parts)
}

/// A changed input with the client's own keys.
pub(super) fn in_their_terms(payload: &Payload, mut input: Value) -> Value {
    if let Some(fields) = input.as_object_mut() {
        for (theirs, ours) in &payload.notes.renamed {
            fields.remove(*ours).map(|value| fields.insert((*theirs).into(), value));
        }
    }
    input
}

/// Whether `sent` is the MCP tool that Claude Code calls `name`. Others change or hide where the server's name ends.
pub(crate) fn is_mcp_tool(sent: &str, name: &str) -> bool {
    let words =
        |name: &str| name.split(['_', '-']).filter(|word| !word.is_empty()).collect::<Vec<_>>().join("_");
    let nameless = sent.strip_prefix("mcp__").and_then(|rest| rest.strip_prefix(SOME_SERVER));
    name.starts_with("mcp__")
        && (words(sent) == words(name)
            || nameless.is_some_and(|tool| tool.starts_with("__") && name.ends_with(tool)))
}
