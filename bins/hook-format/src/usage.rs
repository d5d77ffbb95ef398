//! How a project runs its formatter: with which flags, and on which files.

use std::path::{Path, PathBuf};

use hookset::effects::{self, Place, Word};
use hookset::{Glob, Project, Result, Value};

use crate::formatters::Formatter;
use crate::settings::{self, among, folder_of, folders_above, name_of, names_in, relative, text_of};
use crate::{pre_commit, recipes};

/// The files that tell, in the order in which they count.
pub(crate) const FILES: &str = ".pre-commit-config.yaml .pre-commit-config.yml prek.toml package.json \
    .lintstagedrc .lintstagedrc.json .lintstagedrc.yaml .lintstagedrc.yml \
    Makefile makefile GNUmakefile justfile Justfile .justfile";

/// A task with none of these in its name, such as one that tidies generated code, does not speak for the project.
const TASKS: [&str; 12] =
    ["format", "fmt", "prett", "biome", "black", "ruff", "lint", "style", "check", "fix", "tidy", "test"];

/// One command line of the formatter.
pub(crate) struct Usage {
    pub folder: PathBuf,
    /// The flags that bear on the result. A long one has its value after `=`.
    pub flags: Vec<String>,
    pub reach: Reach,
}

/// Whether a command line takes in the file in question.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Reach {
    Covers,
    Misses,
    Excludes,
}

pub(crate) enum Found {
    /// The project does not say how it runs the formatter.
    Nothing,
    Run(Usage),
    /// It runs it on other files only.
    Elsewhere,
}

pub(crate) fn find(project: &Project, file: &Path, formatter: Formatter) -> Result<Found> {
    let mut found = Found::Nothing;
    for folder in folders_above(project, file) {
        let names = names_in(folder);
        for name in FILES.split(' ').filter(|name| names.iter().any(|present| present == name)) {
            let usages = all_in(&folder.join(name), formatter, file)?;
            let is_excluded = usages.iter().any(|usage| usage.reach == Reach::Excludes);
            if !usages.is_empty() {
                found = Found::Elsewhere;
            }
            // Of `prettier --check .` and `prettier --write --no-semi .`, the second says more.
            let covering = usages.into_iter().filter(|usage| usage.reach == Reach::Covers);
            match covering.rev().max_by_key(|usage| usage.flags.len()) {
                Some(usage) => return Ok(Found::Run(usage)),
                None if is_excluded => return Ok(Found::Elsewhere),
                None => {}
            }
        }
    }
    Ok(found)
}

/// The command lines in `source`, which is one of [`FILES`], as they bear on `file`.
pub(crate) fn all_in(source: &Path, formatter: Formatter, file: &Path) -> Result<Vec<Usage>> {
    let (text, folder) = (text_of(source), folder_of(source));
    let mark = if formatter.name().ends_with("fmt") { "fmt" } else { formatter.name() };
    if !text.contains(mark) {
        return Ok(Vec::new());
    }
    let of_task = |(name, line): (&str, &str)| {
        let counts = line.contains(mark) && TASKS.iter().any(|task| name.contains(task));
        if counts { of_line(line, folder, formatter, file) } else { Vec::new() }
    };
    Ok(match name_of(source) {
        "package.json" => {
            let package = settings::read(source)?;
            let scripts = package["scripts"].as_object().into_iter().flatten();
            let scripts = scripts.filter_map(|(name, line)| Some((name.as_str(), line.as_str()?)));
            scripts
                .flat_map(of_task)
                .chain(staged(&package["lint-staged"], folder, formatter, file))
                .collect()
        }
        name if name.starts_with(".lintstagedrc") => {
            staged(&settings::read(source)?, folder, formatter, file)
        }
        name if name.ends_with("file") => recipes::lines(&text, formatter.name())
            .iter()
            .flat_map(|(target, line)| of_task((target, line)))
            .collect(),
        _ => pre_commit::usages(source, formatter, file)?,
    })
}

/// lint-staged has commands for globs.
fn staged(tasks: &Value, folder: &Path, formatter: Formatter, file: &Path) -> Vec<Usage> {
    let mut usages = Vec::new();
    for (pattern, lines) in tasks.as_object().into_iter().flatten() {
        let pattern = if pattern.contains('/') { pattern.clone() } else { format!("**/{pattern}") };
        let reach = if covers(&pattern, folder, file) { Reach::Covers } else { Reach::Misses };
        for line in settings::strings(lines) {
            usages.extend(
                of_line(&line, folder, formatter, file).into_iter().map(|usage| Usage { reach, ..usage }),
            );
        }
    }
    usages
}

/// Each run of the formatter in a line of shell.
pub(crate) fn of_line(line: &str, folder: &Path, formatter: Formatter, file: &Path) -> Vec<Usage> {
    let runs = effects::of_command(line, &Place::new(folder)).runs;
    let usages = runs.iter().filter_map(|run| {
        let folder = run.cwd.as_deref().unwrap_or(folder);
        let position = |word: &str| run.args.iter().position(|arg| arg.as_str() == word);
        let args = match run.program.as_str() {
            program if program == formatter.name() => run.args.to_vec(),
            "cargo" if formatter == Formatter::Rustfmt => {
                let toolchain = &run.args[..position("fmt")?];
                [toolchain, position("--").map_or(&[], |dashes| &run.args[dashes + 1..])].concat()
            }
            _ => return None,
        };
        let subcommands = formatter.row().subcommands;
        if subcommands.is_empty() {
            return Some(of_args(&args, folder, formatter, file));
        }
        let at = args.iter().position(|arg| among(arg, subcommands))?;
        Some(of_args(&[&args[..at], &args[at + 1..]].concat(), folder, formatter, file))
    });
    usages.collect()
}

pub(crate) fn of_args(args: &[Word], folder: &Path, formatter: Formatter, file: &Path) -> Usage {
    let (row, mut args) = (formatter.row(), args.iter());
    let (mut flags, mut operands) = (Vec::new(), Vec::new());
    let is_known = |word: &Word| word.is_known() && !word.contains("{{");
    while let Some(arg) = args.next() {
        let (name, attached) = match arg.split_once('=') {
            Some((name, value)) if arg.starts_with('-') => (name, Some(value)),
            _ if arg.len() > 2 && arg.get(..2).is_some_and(|short| among(short, row.options)) => {
                (&arg[..2], Some(&arg[2..]))
            }
            _ => (arg.as_str(), None),
        };
        if among(name, row.switches) {
            flags.push(arg.to_string());
        } else if among(name, row.options) || among(name, row.other_options) {
            let holder = if attached.is_some() { Some(arg) } else { args.next() };
            if let Some(holder) = holder.filter(|holder| is_known(holder) && among(name, row.options)) {
                let joint = if name.starts_with("--") { "=" } else { "" };
                flags.push(format!("{name}{joint}{}", attached.unwrap_or(holder)));
            }
        } else if !arg.starts_with('-') {
            operands.push(arg);
        }
    }
    let (excluded, included): (Vec<&Word>, Vec<&Word>) =
        operands.iter().partition(|word| word.starts_with('!'));
    let reach = if excluded.iter().any(|pattern| covers(&pattern[1..], folder, file)) {
        Reach::Excludes
    } else if (included.is_empty() && file.starts_with(folder))
        || included.iter().any(|pattern| !is_known(pattern) || covers(pattern, folder, file))
    {
        Reach::Covers
    } else {
        Reach::Misses
    };
    Usage { folder: folder.into(), flags, reach }
}

/// Whether a path or glob from `folder` takes in the file. `*.+(js|ts)` is read as `*.{js,ts}`.
fn covers(pattern: &str, folder: &Path, file: &Path) -> bool {
    let (mut pattern, mut folder) = (pattern.to_owned(), folder);
    while pattern == ".." || pattern.starts_with("../") {
        (pattern, folder) = (pattern[2..].trim_start_matches('/').into(), folder_of(folder));
    }
    if pattern.contains('|') || pattern.contains("?(") {
        let groups = [("?(", "{,"), ("+(", "{"), ("@(", "{"), ("(", "{"), (")", "}"), ("|", ",")];
        pattern = groups.iter().fold(pattern, |pattern, (group, braces)| pattern.replace(group, braces));
    }
    let name = relative(file, folder);
    file.starts_with(folder)
        && (file.starts_with(folder.join(&pattern)) || Glob::new(&format!("./{pattern}")).picks(&name))
}
