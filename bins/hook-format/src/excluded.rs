//! Files that the project's own run would not reach, though the formatter takes them when it is given their name.

use std::path::Path;

use hookset::Project;
use hookset::effects::{glob_matches, matches_any};
use hookset::text::read_or_empty;

use crate::formatters::Formatter;
use crate::settings::{self, folder_of, folders_above, name_of, relative, strings};

pub(crate) fn is_excluded(formatter: Formatter, flags: &[String], project: &Project, file: &Path) -> bool {
    let mut folders = folders_above(project, file);
    match formatter {
        // As `go fmt ./...`.
        Formatter::Gofmt => {
            let module = folders.find(|folder| folder.join("go.mod").is_file()).unwrap_or(project.root());
            relative(file, module).split('/').any(|part| part.starts_with(['_', '.']))
                || relative(file, project.root()).split('/').any(|part| matches_any(part, "testdata vendor"))
        }
        Formatter::Rustfmt => {
            is_ignored_by_rustfmt(project, file)
                || is_skipped_module(project, file)
                || folders.any(|folder| folder.join(".cargo-checksum.json").exists() || is_test_input(folder))
        }
        _ if relative(file, project.root()).split('/').any(|part| part == "node_modules") => true,
        // It reads only the list in the folder where it is started, and that may be any of these.
        Formatter::Prettier if !flags.iter().any(|flag| flag.starts_with("--ignore-path")) => {
            folders.any(|folder| {
                is_listed(read_or_empty(&folder.join(".prettierignore")).lines(), &relative(file, folder))
            })
        }
        _ => false,
    }
}

/// Only a nightly rustfmt applies this list itself.
fn is_ignored_by_rustfmt(project: &Project, file: &Path) -> bool {
    let mut candidates = folders_above(project, file)
        .flat_map(|up| [".rustfmt.toml", "rustfmt.toml"].map(|name| up.join(name)));
    candidates.find(|found| found.is_file()).is_some_and(|found| {
        let patterns = strings(&settings::read(&found).unwrap_or_default()["ignore"]);
        patterns.iter().any(|pattern| pattern == "/")
            || is_listed(patterns.iter().map(String::as_str), &relative(file, folder_of(&found)))
    })
}

/// Whether the `mod` line of the file, or of a module around it, has `#[rustfmt::skip]`.
fn is_skipped_module(project: &Project, file: &Path) -> bool {
    let own = file.with_extension("");
    let modules = std::iter::once(own.as_path()).chain(folders_above(project, file));
    modules.take_while(|module| !module.join("Cargo.toml").exists()).any(|module| {
        let folder = folder_of(module);
        let parents = ["lib.rs", "main.rs", "mod.rs"].map(|name| folder.join(name));
        parents.iter().chain([&folder.with_extension("rs")]).any(|parent| {
            read_or_empty(parent).split("#[rustfmt::skip]").skip(1).any(|rest| {
                let item = rest.find([';', '{']).map_or(rest, |end| &rest[..end]);
                item.split_whitespace().rev().take(2).eq([name_of(module), "mod"])
            })
        })
    })
}

/// A folder in `tests` that is no module and no test program, such as `tests/ui`, is out of reach of `cargo fmt`.
fn is_test_input(folder: &Path) -> bool {
    let (tests, name) = (folder_of(folder), name_of(folder));
    let manifest = tests.with_file_name("Cargo.toml");
    let is_declared = || {
        let mut programs = settings::names_in(tests).into_iter().filter(|name| name.ends_with(".rs"));
        let marks = [format!("mod {name} "), format!("mod {name};"), format!("path = \"{name}/")];
        read_or_empty(&manifest).contains(&format!("\"tests/{name}"))
            || programs.any(|program| {
                let text = read_or_empty(&tests.join(program));
                marks.iter().any(|mark| text.contains(mark))
            })
    };
    name_of(tests) == "tests"
        && manifest.exists()
        && !["main.rs", "mod.rs", "Cargo.toml"].iter().any(|root| folder.join(root).exists())
        && !is_declared()
}

/// As git reads `.gitignore`: the last line that matches decides, first for each folder and then for the file.
fn is_listed<'a>(lines: impl DoubleEndedIterator<Item = &'a str> + Clone, file: &str) -> bool {
    let parts: Vec<_> = file.split('/').collect();
    (1..=parts.len()).any(|count| {
        let mut lines = lines.clone().rev().map(str::trim_end).filter(|line| !line.starts_with('#'));
        let last = lines.find(|line| {
            let line = line.strip_prefix('!').unwrap_or(line);
            let pattern = line.strip_suffix('/').filter(|_| count < parts.len()).unwrap_or(line);
            match pattern.trim_end_matches('/').contains('/') {
                true => matches_whole(pattern.trim_start_matches('/'), &parts[..count]),
                false => glob_matches(pattern, parts[count - 1]),
            }
        });
        last.is_some_and(|line| !line.starts_with('!'))
    })
}

fn matches_whole(pattern: &str, parts: &[&str]) -> bool {
    match (pattern.split_once('/'), parts) {
        (_, []) => false,
        (None, _) if pattern == "**" => true,
        (None, [last]) => glob_matches(pattern, last),
        (None, _) => false,
        (Some(("**", rest)), _) => (0..parts.len()).any(|skipped| matches_whole(rest, &parts[skipped..])),
        (Some((first, rest)), [part, below @ ..]) => glob_matches(first, part) && matches_whole(rest, below),
    }
}
