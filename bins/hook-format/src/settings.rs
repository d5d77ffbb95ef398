//! Finding and reading a project's settings files.

use std::fs;
use std::path::Path;

use hookset::effects::matches_any;
use hookset::{Project, Result, Value, anyhow, text};

/// From the file's own folder up to the top of the repository.
pub(crate) fn folders_above<'a>(project: &'a Project, file: &'a Path) -> impl Iterator<Item = &'a Path> {
    file.ancestors().skip(1).take_while(|folder| folder.starts_with(project.top()))
}

pub(crate) fn folder_of(file: &Path) -> &Path {
    file.parent().unwrap_or(file)
}

pub(crate) fn name_of(file: &Path) -> &str {
    file.file_name().and_then(|name| name.to_str()).unwrap_or_default()
}

pub(crate) fn extension_of(file: &Path) -> &str {
    file.extension().and_then(|extension| extension.to_str()).unwrap_or_default()
}

/// The way from `folder` to `file`, with `/` between its parts.
pub(crate) fn relative(file: &Path, folder: &Path) -> String {
    text::portable(file.strip_prefix(folder).unwrap_or(file))
}

pub(crate) fn names_in(folder: &Path) -> Vec<String> {
    let entries = fs::read_dir(folder).into_iter().flatten().flatten();
    entries.filter_map(|entry| entry.file_name().into_string().ok()).collect()
}

/// What a TOML, YAML or JSON file holds. Any other file, and a missing one, holds nothing.
pub(crate) fn read(file: &Path) -> Result<Value> {
    let extension = if name_of(file) == ".lintstagedrc" { "yaml" } else { extension_of(file) };
    if !matches_any(extension, "toml yaml yml json") {
        return Ok(Value::Null);
    }
    let Some(text) = text::read(file)? else { return Ok(Value::Null) };
    match extension {
        "toml" => toml::from_str(&text).map_err(|error| {
            let start = error.span().and_then(|span| text.get(span.start..)).unwrap_or(&text);
            anyhow!("{}:{}: {}", file.display(), text::line_of(&text, start), error.message())
        }),
        "json" => serde_json::from_str(&text).map_err(|error| anyhow!(text::json_error(file, &error))),
        _ => serde_saphyr::from_str_with_options(&text, lenient()).map_err(|error| {
            let line = error.location().map_or(1, |location| location.line());
            anyhow!("{}:{line}: {}", file.display(), error.without_snippet())
        }),
    }
}

/// pre-commit takes a key twice.
fn lenient() -> serde_saphyr::Options {
    serde_saphyr::options! { duplicate_keys: serde_saphyr::DuplicateKeyPolicy::LastWins }
}

/// The items of a list, or a single one, as text.
pub(crate) fn strings(value: &Value) -> Vec<String> {
    match value {
        Value::Null => Vec::new(),
        Value::String(text) => vec![text.clone()],
        Value::Array(items) => items.iter().flat_map(strings).collect(),
        other => vec![other.to_string()],
    }
}
