//! What a command line asks of a formatter.

use std::path::{Path, PathBuf};

use hookset::Glob;
use hookset::effects::{self, Place, Word, matches_any};

use crate::formatters::Formatter;
use crate::settings::{folder_of, relative};

/// One command line of the formatter.
pub(crate) struct Usage {
    pub folder: PathBuf,
    /// The flags that bear on the result. A long one has its value after `=`.
    pub flags: Vec<String>,
    pub reach: Reach,
    /// The formatter is given the file by name, and does not have to find it.
    pub is_named: bool,
}

/// Whether a command line takes in the file in question.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Reach {
    Covers,
    Misses,
    Excludes,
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
            // It takes packages, whose names need not be paths.
            "go" if formatter == Formatter::Gofmt && position("fmt") == Some(0) => Vec::new(),
            _ => return None,
        };
        let subcommands = formatter.row().subcommands;
        if subcommands.is_empty() {
            return Some(of_args(&args, folder, formatter, file));
        }
        let at = args.iter().position(|arg| matches_any(arg, subcommands))?;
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
            _ if arg.len() > 2 && arg.get(..2).is_some_and(|short| matches_any(short, row.options)) => {
                (&arg[..2], Some(&arg[2..]))
            }
            _ => (arg.as_str(), None),
        };
        if matches_any(name, row.switches) {
            flags.push(arg.to_string());
        } else if matches_any(name, row.options) || matches_any(name, row.other_options) {
            let holder = if attached.is_some() { Some(arg) } else { args.next() };
            if let Some(holder) = holder.filter(|holder| is_known(holder) && matches_any(name, row.options)) {
                let joint = if name.starts_with("--") { "=" } else { "" };
                flags.push(format!("{name}{joint}{}", attached.unwrap_or(holder)));
            }
        } else if !arg.starts_with('-') {
            operands.push(arg);
        }
    }
    let (excluded, included): (Vec<&Word>, Vec<&Word>) =
        operands.iter().partition(|word| word.starts_with('!'));
    let takes_in = |operand: &str| {
        covers(operand, folder, file)
            || implied_folder(operand, formatter).is_some_and(|it| covers(it, folder, file))
    };
    let reach = if excluded.iter().any(|pattern| covers(&pattern[1..], folder, file)) {
        Reach::Excludes
    } else if (included.is_empty() && file.starts_with(folder))
        || included.iter().any(|pattern| !is_known(pattern) || takes_in(pattern))
    {
        Reach::Covers
    } else {
        Reach::Misses
    };
    let is_named = included.iter().any(|operand| folder.join(operand.as_str()) == file);
    Usage { folder: folder.into(), flags, reach, is_named }
}

/// The folder that an operand stands for: Go's `pkg/...`, or that of a Rust file's modules, which rustfmt follows.
fn implied_folder(operand: &str, formatter: Formatter) -> Option<&str> {
    let (parent, name) = operand.rsplit_once('/').unwrap_or((".", operand));
    match (formatter, name) {
        (Formatter::Gofmt, "...") | (Formatter::Rustfmt, "main.rs" | "lib.rs" | "mod.rs") => Some(parent),
        (Formatter::Rustfmt, _) => operand.strip_suffix(".rs"),
        _ => None,
    }
}

/// Whether a path or glob from `folder` takes in the file. `*.+(js|ts)` is read as `*.{js,ts}`.
pub(crate) fn covers(pattern: &str, folder: &Path, file: &Path) -> bool {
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
