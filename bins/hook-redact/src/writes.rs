//! A placeholder must never take the place of the value that it stands for.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use hookset::effects::Change;
use hookset::events::PreToolUse;
use hookset::{Answer, Reply, Value, text};
use hookset_secrets::{Found, Redactor, placeholders};

use crate::{edited, named, shown};

pub(crate) fn check(call: PreToolUse) -> Answer<PreToolUse> {
    // A command in the same answer as the edit could move or copy the file with its false time.
    let seen = edited::settle(&call);
    if let Some(path) = edited::unseen_change(&call, &seen) {
        return Ok(Reply::block(format!(
            "hook-redact: {} has changed since you last saw it. Read it before you write it.",
            text::one_line(&call.project().name_of(path)),
        )));
    }
    let mut written = Vec::new();
    collect_placeholders(&call.input, &mut written);
    if written.is_empty() {
        return Ok(edited::search_unwatched(&call));
    }
    let (project, targets) = (call.project(), targets(&call));
    let redactor = Redactor::new(project).including(targets.iter().cloned());
    let shown = shown::so_far(&call);
    for path in &targets {
        // What cannot be read here was not shown with placeholders either.
        let present = text::read_or_empty(path);
        let new = not_yet_in(&present, &written);
        let Some(&first) = new.first() else { continue };
        let held = Found::names(&redactor.find(present.as_bytes()));
        let stands_in = new.into_iter().find(|placeholder| shown.contains(*placeholder));
        let (placeholder, place) = match (redactor.files().kind(path), stands_in) {
            _ if !held.is_empty() => (first, format!(", which holds the real value of {}", held.join(", "))),
            (Some(kind), _) => (first, format!(", which is {kind}")),
            (None, Some(placeholder)) if !is_prose(path) => (placeholder, String::new()),
            _ => continue,
        };
        return Ok(Reply::block(format!(
            "hook-redact: this would write the placeholder {placeholder} into {}{place}. A placeholder only hides \
             a value from you, and writing it would lose that value. Copy or move the file with `cp` or `mv`, edit \
             the other lines without quoting it, or ask the user to make the change.",
            text::one_line(&project.relative(path).as_deref().unwrap_or(path).to_string_lossy()),
        )));
    }
    Ok(Reply::pass())
}

/// Whether only people read the file, so that a placeholder in it breaks nothing.
fn is_prose(path: &Path) -> bool {
    let name = path.file_name().unwrap_or_default().to_string_lossy().to_ascii_lowercase();
    match name.rsplit_once('.') {
        Some((_, "md" | "mdx" | "markdown" | "rst" | "adoc" | "asciidoc" | "org" | "tex")) => true,
        Some((stem, "txt")) => {
            !["requirements", "constraints", "cmakelists"].iter().any(|word| stem.contains(word))
        }
        Some(_) => false,
        None => matches!(&*name, "readme" | "changelog" | "notes" | "todo" | "commit_editmsg"),
    }
}

fn collect_placeholders<'a>(input: &'a Value, found: &mut Vec<&'a str>) {
    match input {
        Value::String(text) => found.extend(placeholders(text)),
        Value::Array(items) => items.iter().for_each(|item| collect_placeholders(item, found)),
        Value::Object(fields) => {
            let new = fields
                .iter()
                .filter(|(key, _)| !matches!(key.as_str(), "old_string" | "oldText" | "description"));
            new.for_each(|(_, value)| collect_placeholders(value, found));
        }
        _ => {}
    }
}

/// The placeholders that are written more often than the file has them as plain text.
fn not_yet_in<'a>(present: &str, written: &[&'a str]) -> Vec<&'a str> {
    let mut spare = BTreeMap::<&str, isize>::new();
    placeholders(present).for_each(|placeholder| *spare.entry(placeholder).or_default() += 1);
    let is_new = |placeholder: &&'a str| {
        let left = spare.entry(placeholder).or_default();
        *left -= 1;
        *left < 0
    };
    written.iter().copied().filter(is_new).collect()
}

fn targets(call: &PreToolUse) -> BTreeSet<PathBuf> {
    let effects = call.effects();
    let writes =
        effects.changes().filter(|change| matches!(change, Change::Write(_)) && !change.makes_folder());
    // A place that is not known counts too, as it was spelt.
    let mut targets: BTreeSet<PathBuf> =
        writes.flat_map(|write| write.files().into_iter().chain([write.target().path.clone()])).collect();
    // Where it is not known what a command does, any file that it names may be written.
    if !effects.unknowns.is_empty() {
        targets
            .extend(named::in_input(&call.cwd, &call.input).into_iter().filter(|path| Path::is_file(path)));
    }
    targets
}
