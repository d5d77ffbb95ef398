//! No modules of a crate depend on each other in a circle. A module and its own parts may.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::Path;

use hookset_testkit::workspace_root;

/// The modules that may lie on a cycle, after their crate or parent.
const KNOWN: [(&str, &str); 4] = [
    // The interpreters call each other, and their grammars nest.
    ("effects", "action inline mcp programs windows"),
    ("effects::shell", "commands parameters redirects statements words"),
    ("effects::syntax", "grammar skeleton"),
    ("effects::windows", "cmdlets powershell"),
];

/// Each module, as `crate::a::b`, with the paths in its code.
type Modules = BTreeMap<String, Vec<String>>;

fn read(folder: &Path, parent: &str, modules: &mut Modules) {
    for path in fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path()) {
        let module = match path.file_stem().unwrap().to_str().unwrap() {
            "main" | "lib" | "mod" => parent.into(),
            name => format!("{parent}::{name}"),
        };
        if path.is_dir() {
            read(&path, &module, modules);
        } else if path.extension().is_some_and(|extension| extension == "rs") {
            modules.insert(module, paths(&fs::read_to_string(path).unwrap()));
        }
    }
}

/// With `a::{b, c}` spelt out, and without comments and tests.
fn paths(source: &str) -> Vec<String> {
    let lines = source.lines().take_while(|line| *line != "#[cfg(test)]");
    let code = lines.filter(|line| !line.trim_start().starts_with("//")).collect::<Vec<_>>().join(" ");
    let (mut paths, mut open) = (Vec::new(), Vec::<String>::new());
    let ends = |c: char| !c.is_alphanumeric() && !"_:$".contains(c);
    for piece in code.split_inclusive(ends) {
        let word = piece.trim_end_matches(ends);
        let path = format!("{}{word}", open.last().map_or("", String::as_str));
        if piece.ends_with("::{") {
            open.push(path);
            continue;
        }
        paths.extend((!word.is_empty() && path.contains("::")).then_some(path));
        open.truncate(open.len().saturating_sub(piece.ends_with('}').into()));
    }
    paths
}

/// The module that defines what `path` names in `module`, through its parent's `use` too.
fn resolve(modules: &Modules, module: &str, path: &str) -> String {
    let (first, rest) = path.split_once("::").unwrap_or((path, ""));
    let child = format!("{module}::{first}");
    let is_import = |other: &&String| {
        let start = other.split("::").next().unwrap_or_default();
        other.ends_with(&format!("::{first}")) && modules.contains_key(&format!("{module}::{start}"))
    };
    match first {
        "crate" => resolve(modules, first, rest),
        "super" => resolve(modules, module.rsplit_once("::").map_or(module, |(parent, _)| parent), rest),
        _ if modules.contains_key(&child) => resolve(modules, &child, rest),
        _ => modules[module]
            .iter()
            .find(is_import)
            .map_or(module.into(), |path| resolve(modules, module, path)),
    }
}

/// The dependencies between siblings that lie on a cycle.
fn cycles(modules: &Modules) -> Vec<String> {
    let mut edges = BTreeSet::new();
    for (module, paths) in modules {
        for path in paths.iter().filter(|path| path.starts_with("crate::") || path.starts_with("super::")) {
            let target = resolve(modules, module, path);
            let [from, to] = [module, &target].map(|path| path.split("::").collect::<Vec<_>>());
            let fork = from.iter().zip(&to).position(|(a, b)| a != b);
            edges.extend(fork.map(|fork| (from[..=fork].join("::"), to[..=fork].join("::"))));
        }
    }
    let leads_back = |(from, to): &&(String, String)| {
        let mut reached = BTreeSet::from([to]);
        while edges.iter().any(|(a, b)| reached.contains(a) && reached.insert(b)) {}
        reached.contains(from)
    };
    edges.iter().filter(leads_back).map(|(from, to)| format!("{from} -> {to}")).collect()
}

#[test]
fn a_cycle_is_found_through_a_parent() {
    let sources =
        [("crate", "use a::A;"), ("crate::a", "use super::{b::{B, C}, D};"), ("crate::b", "crate::A")];
    let modules = sources.map(|(module, source)| (module.to_owned(), paths(source))).into();
    assert_eq!(cycles(&modules), ["crate::a -> crate::b", "crate::b -> crate::a"]);
}

#[test]
fn no_crate_has_a_cycle() {
    let mut found = Vec::new();
    for package in
        ["bins", "common"].iter().flat_map(|folder| fs::read_dir(workspace_root().join(folder)).unwrap())
    {
        let (package, mut modules) = (package.unwrap(), Modules::new());
        read(&package.path().join("src"), "crate", &mut modules);
        found.extend(
            cycles(&modules).iter().map(|edge| edge.replace("crate", &package.file_name().to_string_lossy())),
        );
    }
    let lies_in = |edge: &str, (parent, names): &(&str, &str)| {
        edge.split(" -> ").all(|module| names.split(' ').any(|name| module == format!("{parent}::{name}")))
    };
    found.retain(|edge| !KNOWN.iter().any(|known| lies_in(edge, known)));
    assert!(found.is_empty(), "{}", found.join("\n"));
}
