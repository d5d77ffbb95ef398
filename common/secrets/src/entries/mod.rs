//! Reads the names and values of a secret file.

use std::collections::BTreeSet;
use std::path::Path;

use serde_json::Value;

pub(crate) use self::lines::from_lines;
use crate::saved::is_binary;
use crate::values::looks_random;

mod lines;
pub(crate) mod shell;

#[derive(Debug, PartialEq)]
pub(crate) struct Entry {
    pub(crate) name: String,
    pub(crate) value: String,
    pub(crate) origin: Origin,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Origin {
    /// A name that the file gives.
    Named,
    /// A line that is commented out, or that may be part of the value before it.
    Unlisted,
    /// A password or key by its position. The name is ours.
    Password,
}

impl Entry {
    pub(crate) fn new(name: &str, value: &str, origin: Origin) -> Self {
        Self { name: name.to_owned(), value: value.to_owned(), origin }
    }
}

pub(crate) fn entries(path: &Path, text: &str) -> Vec<Entry> {
    let file = path.file_name().unwrap_or_default().to_string_lossy();
    let text = &text.replace(['\u{feff}', '\0'], "").trim().replace("\r\n", "\n").replace('\r', "\n");
    let lines = || text.lines().map(str::trim).filter(|line| !line.starts_with('#'));
    let password = |value: &str| Entry::new(&format!("password in {file}"), value, Origin::Password);
    match file.to_ascii_lowercase().trim_start_matches(['.', '_']) {
        "netrc" => {
            let words: Vec<&str> = lines().flat_map(str::split_whitespace).collect();
            let values = words.windows(2).filter(|pair| pair[0] == "password");
            values.map(|pair| password(pair[1].trim_matches('"'))).collect()
        }
        "pgpass" | "pgpass.conf" => {
            let values = lines().filter_map(|line| line.splitn(5, ':').nth(4));
            values.map(|value| password(&value.replace("\\:", ":").replace("\\\\", "\\"))).collect()
        }
        _ if is_binary(text) => Vec::new(),
        name if name.ends_with(".key") && !text.contains('\n') => {
            vec![Entry::new(&file, text, Origin::Password)]
        }
        _ if text.starts_with("-----BEGIN") || text.starts_with("PuTTY-") || is_bare(text) => {
            vec![Entry::new(&file, text, Origin::Password)]
        }
        _ if lines().all(|line| line.is_empty() || is_login_url(line)) => lines().map(password).collect(),
        _ => from_json("value", text).unwrap_or_else(|| with_shell_readings(text)),
    }
}

/// An env file is also given to a shell, which takes `export A=1; B=2` for two variables.
fn with_shell_readings(text: &str) -> Vec<Entry> {
    let mut found = from_lines(text);
    let is_simple = |line: &&str| !line.contains([' ', '\t', ';', '\\', '"', '\'', '$']);
    let lines = text.lines().map(|line| line.trim_start_matches('#').trim()).filter(|line| !is_simple(line));
    let known: BTreeSet<&str> =
        found.iter().filter(|entry| entry.origin == Origin::Named).map(|entry| &*entry.value).collect();
    let readings = lines.flat_map(|line| shell::assignments(line, Origin::Unlisted));
    let readings: Vec<_> = readings.filter(|entry| !known.contains(&*entry.value)).collect();
    found.extend(readings);
    found
}

fn is_login_url(line: &str) -> bool {
    line.split_once("://").is_some_and(|(scheme, rest)| {
        scheme.bytes().all(|byte| byte.is_ascii_alphabetic()) && rest.contains('@')
    })
}

/// Whether the file is one value and nothing else, as Rails' `master.key` is.
fn is_bare(text: &str) -> bool {
    !text.is_empty()
        && !text.trim_end_matches('=').contains(['=', ':', ' ', '\n', '#'])
        && looks_random(text.as_bytes())
}

/// The entries of a JSON document. `name` is for those that no key names.
pub(crate) fn from_json(name: &str, text: &str) -> Option<Vec<Entry>> {
    fn collect(name: &str, value: &Value, found: &mut Vec<Entry>) {
        match value {
            Value::Object(fields) => {
                // Terraform's outputs, and lists of `{"name": …, "value": …}`.
                let label = fields.get("name").and_then(Value::as_str).filter(|label| is_name(label));
                let sensitive = fields.get("sensitive") == Some(&Value::Bool(true));
                for (key, value) in fields {
                    match (key.as_str(), value) {
                        ("value", Value::String(text)) if sensitive => {
                            found.push(Entry::new(name, text, Origin::Password));
                        }
                        ("value", _) => collect(label.unwrap_or(name), value, found),
                        _ => collect(key, value, found),
                    }
                }
            }
            Value::Array(items) => items.iter().for_each(|item| collect(name, item, found)),
            Value::String(text) => found.push(Entry::new(name, text, Origin::Named)),
            other => found.push(Entry::new(name, &other.to_string(), Origin::Named)),
        }
    }
    let value = text.starts_with(['{', '[']).then(|| serde_json::from_str(text).ok())??;
    let mut found = Vec::new();
    collect(name, &value, &mut found);
    Some(found)
}

pub(crate) fn is_name(name: &str) -> bool {
    let allowed = |c: char| c.is_alphanumeric() || "_-.@:".contains(c);
    (1..=100).contains(&name.len()) && name.chars().all(allowed) && !looks_random(name.as_bytes())
}

/// The names in a secret file, each once and without any value. A file that holds no names, such as a key
/// or a format that is not known, gives none.
pub fn key_names(path: &Path, text: &str) -> Vec<String> {
    let mut seen = BTreeSet::new();
    let listed = entries(path, text).into_iter().filter(|entry| entry.origin == Origin::Named);
    // A map may be keyed by its secrets.
    let names =
        listed.map(|entry| entry.name).filter(|name| is_name(name) && !crate::tokens::holds_token(name));
    names.filter(|name| seen.insert(name.clone())).collect()
}
