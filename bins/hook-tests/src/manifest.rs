//! What a manifest says about tests.

use std::collections::BTreeSet;
use std::path::Path;

use hookset::{Value, json, text};

use crate::kind::{Kind, file_name, words};

/// Whether the manifest at `path` declares a suite when it holds `text`.
pub(crate) fn declares(path: &str, text: &str) -> bool {
    match Kind::of_manifest(path) {
        Some(Kind::Make) => make_target(text).is_some(),
        // What `npm init` leaves there always fails.
        Some(Kind::Node) => package(text)["scripts"]["test"]
            .as_str()
            .is_some_and(|script| !script.contains("no test specified")),
        Some(Kind::Pytest) => file_name(path).contains("pytest") || text.contains("pytest"),
        kind => kind.is_some(),
    }
}

pub(crate) fn package(text: &str) -> Value {
    // The agent may have just broken the file, which the package manager will tell it.
    serde_json::from_str(text).unwrap_or_else(|_| json!({"scripts": {"test": ""}}))
}

pub(crate) struct Manifest {
    pub kind: Kind,
    pub text: String,
}

impl Manifest {
    pub(crate) fn read(folder: &Path, kind: Kind) -> Self {
        let text = kind
            .manifests()
            .map(|name| text::read_or_empty(&folder.join(name)))
            .find(|text| !text.is_empty());
        Self { kind, text: text.unwrap_or_default() }
    }

    /// The name by which other packages depend on this one.
    pub(crate) fn package_name(&self) -> Option<String> {
        if self.kind == Kind::Node {
            return words(package(&self.text)["name"].as_str()?).next().map(String::from);
        }
        self.text.lines().find_map(|line| match words(line).collect::<Vec<_>>()[..] {
            ["name" | "module", name, ..] => Some(name.into()),
            _ => None,
        })
    }

    /// The commands that its test target or script leads to.
    pub(crate) fn script(&self) -> String {
        match self.kind {
            Kind::Make => reached(make_target(&self.text).unwrap_or_default(), &definitions(&self.text)),
            Kind::Node => {
                let package = package(&self.text);
                let scripts = package["scripts"].as_object().into_iter().flatten();
                let scripts =
                    scripts.filter_map(|(name, script)| Some((name.as_str(), script.as_str()?.into())));
                reached("test", &scripts.collect::<Vec<_>>())
            }
            _ => String::new(),
        }
    }
}

pub(crate) fn make_target(makefile: &str) -> Option<&'static str> {
    let rules = makefile.lines().filter_map(definition).filter(|(.., is_rule)| *is_rule);
    let targets: Vec<_> = rules.flat_map(|(names, ..)| names.split_whitespace()).collect();
    ["test", "tests", "check"].into_iter().find(|name| targets.contains(name))
}

/// The two sides of a line that starts a rule or sets a variable, and whether it is a rule.
fn definition(line: &str) -> Option<(&str, &str, bool)> {
    let line = line.split('#').next().filter(|line| !line.starts_with('\t'))?;
    let (names, rest) = line.split_at(line.find([':', '='])?);
    Some((names, rest, !rest.trim_start_matches(':').starts_with('=')))
}

/// Each target with its prerequisites and recipe, and each variable with its value.
fn definitions(makefile: &str) -> Vec<(&str, String)> {
    let (mut all, mut last) = (Vec::<(&str, String)>::new(), 0);
    for line in makefile.lines() {
        if let Some((names, rest, _)) = definition(line) {
            last = all.len();
            all.extend(words(names).map(|name| (name, rest.into())));
        } else if !line.trim_start().starts_with('#') {
            all[last..].iter_mut().for_each(|(_, text)| text.extend(["\n", line]));
        }
    }
    all
}

/// The text of `first`, and of all that it names in turn.
fn reached(first: &str, definitions: &[(&str, String)]) -> String {
    let (mut seen, mut left, mut texts) = (BTreeSet::from([first]), vec![first], Vec::new());
    while let Some(name) = left.pop() {
        for (_, text) in definitions.iter().filter(|(own, _)| *own == name) {
            left.extend(words(text).filter(|word| seen.insert(word)));
            texts.push(text.as_str());
        }
    }
    texts.join("\n")
}
