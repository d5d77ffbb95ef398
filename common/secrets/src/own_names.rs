//! A development password is often the project's own name, which its source is full of.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use hookset::text;

use crate::harvest::Secret;
use crate::values::{Strength, is_name_like};
use crate::words::Words;

const MANIFESTS: Words = Words(" package.json pyproject.toml Cargo.toml composer.json go.mod ");
/// What a database or a user adds to the project's name.
const ENDINGS: Words = Words(" dev development test local db app user ");

/// Leaves a value that is also a name to be hidden only in context, and keeps each value once. `files` are
/// those of the project that gave values.
pub(crate) fn spare(secrets: &mut Vec<Secret>, extent: &[PathBuf], files: &[PathBuf]) {
    let mut names = None;
    // One file may show that a value is a name, and another give it as a password alone.
    let weak = secrets.iter().filter(|secret| secret.strength == Strength::InContext);
    let weak: BTreeSet<String> = weak.map(|secret| secret.value.clone()).collect();
    for secret in secrets.iter_mut().filter(|secret| secret.strength == Strength::Anywhere) {
        let value = &secret.value;
        if is_name_like(value)
            && (weak.contains(value)
                || is_among(value, names.get_or_insert_with(|| names_of(extent, files)))
                || ["", "src"].iter().any(|folder| extent[0].join(folder).join(value).is_dir()))
        {
            secret.strength = Strength::InContext;
        }
    }
    let mut seen = BTreeSet::new();
    secrets.retain(|secret| {
        let name = if secret.strength == Strength::InContext { &*secret.name } else { "" };
        seen.insert((hookset::fingerprint(secret.value.as_bytes()), hookset::fingerprint(name.as_bytes())))
    });
}

fn is_among(value: &str, names: &BTreeSet<String>) -> bool {
    let value = letters(value);
    names.contains(&value)
        || ENDINGS.iter().filter_map(|end| value.strip_suffix(end)).any(|stem| names.contains(stem))
}

/// The names of the project's folders that hold secrets, and those that its manifests give it.
fn names_of(extent: &[PathBuf], files: &[PathBuf]) -> BTreeSet<String> {
    let inside = |folder: &&Path| extent.iter().any(|top| folder.starts_with(top));
    let folders = files.iter().flat_map(|file| file.ancestors().skip(1).take_while(inside));
    let folders = folders.chain(extent.iter().map(PathBuf::as_path)).filter_map(Path::file_name);
    let manifests = extent.iter().flat_map(|top| MANIFESTS.iter().map(|name| top.join(name)));
    let declared = manifests.filter_map(|path| Some(letters(declared_name(&text::read(&path).ok()??)?)));
    folders.map(|name| letters(&name.to_string_lossy())).chain(declared).collect()
}

/// The last part of the first name in a manifest: `shop` of `"name": "@acme/shop"`.
fn declared_name(manifest: &str) -> Option<&str> {
    let mut words =
        manifest.split(|c: char| c.is_whitespace() || "\"'=:{,".contains(c)).filter(|word| !word.is_empty());
    words.find(|word| matches!(*word, "name" | "module"))?;
    words.next()?.rsplit('/').next()
}

fn letters(name: &str) -> String {
    name.chars().filter(|c| c.is_alphanumeric()).flat_map(char::to_lowercase).collect()
}
