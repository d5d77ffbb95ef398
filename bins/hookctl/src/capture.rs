//! The hook that `record` adds, and the files that it leaves.

use std::ffi::OsString;
use std::fs;
use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};

use hookset::{PAYLOAD_LIMIT, Project, Result, State, text};
use hookset_claude::json::Node;
use hookset_secrets::Redactor;
use serde_json::{Value, json};

use crate::edit::write_atomically;
use crate::model::Invocation;

pub(crate) const COMMAND: &str = "capture";
const DEFAULT_FOLDER: &str = ".hookassert/captures";
const PREFIX: &str = "capture-";

pub(crate) fn is_capture_entry(entry: &Node) -> bool {
    Invocation::of(entry)
        .is_some_and(|own| own.name == "hookctl" && own.flags.first().is_some_and(|first| first == COMMAND))
}

fn remembered(project: &Project) -> State<Option<PathBuf>> {
    State::new("hookctl-captures", &[&project.root().to_string_lossy()])
}

pub(crate) fn last_folder(project: &Project) -> PathBuf {
    remembered(project).load().unwrap_or_else(|| project.root().join(DEFAULT_FOLDER))
}

/// Makes the folder for captures, which git does not show.
pub(crate) fn prepare(named: Option<&Path>, project: &Project) -> Result<PathBuf> {
    let folder = named.map_or_else(|| project.root().join(DEFAULT_FOLDER), Project::resolve);
    let ignore = folder.join(".gitignore");
    if !ignore.exists() {
        write_atomically(&ignore, format!("/.gitignore\n/{PREFIX}*\n").as_bytes())?;
    }
    _ = remembered(project).update(|last| *last = Some(folder.clone()));
    Ok(folder)
}

pub(crate) fn files(folder: &Path) -> Vec<PathBuf> {
    let is_capture = |name: &str| name.starts_with(PREFIX) && name.ends_with(".json");
    let entries = fs::read_dir(folder).into_iter().flatten().flatten();
    let mut files: Vec<_> = entries
        .filter(|entry| is_capture(&entry.file_name().to_string_lossy()))
        .map(|entry| entry.path())
        .collect();
    files.sort();
    files
}

/// Saves the payload on stdin. Whatever goes wrong, the client must notice nothing.
pub(crate) fn run(folder: Option<OsString>, version: Option<OsString>) {
    _ = folder.map(|folder| save(Path::new(&folder), version.as_ref().and_then(|version| version.to_str())));
}

fn save(folder: &Path, version: Option<&str>) -> Result<()> {
    let mut bytes = Vec::new();
    io::stdin().take(PAYLOAD_LIMIT as u64).read_to_end(&mut bytes)?;
    let raw = text::decode(&bytes);
    let call = <hookset::events::AnyEvent as hookset::Event>::from_json(&raw).ok();
    let parsed = call.as_ref().map_or(raw.as_ref(), |call| call.payload()).parse::<Value>();
    let mut payload = parsed.unwrap_or_else(|_| json!({"raw": raw}));
    let project = Project::find(&std::env::current_dir()?);
    let named = payload["tool_input"]["file_path"].as_str().map(PathBuf::from);
    Redactor::new(&project).including(named).json(&mut payload);

    let now = jiff::Timestamp::now();
    let prefix = format!("{PREFIX}{}-{:08x}", now.strftime("%Y%m%dT%H%M%S%.6fZ"), std::process::id());
    let path = folder.join(format!("{prefix}.json"));
    let capture = json!({
        "capturedAt": format!("{now:.3}"),
        "event": payload["hook_event_name"],
        "claudeVersion": version,
        "sourceFile": path.to_string_lossy(),
        "payload": payload,
    });
    // Private, and never seen half written.
    let mut file = tempfile::Builder::new().prefix(&prefix).tempfile_in(folder)?;
    file.write_all(format!("{capture:#}\n").as_bytes())?;
    Ok(file.persist(path).map(drop)?)
}
