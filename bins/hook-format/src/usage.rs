//! How a project runs its formatter: with which flags, and on which files.

use std::path::Path;

use hookset::text::read_or_empty;
use hookset::{Project, Result, Value};

use crate::command_line::{Reach, Usage, covers, of_line};
use crate::formatters::Formatter;
use crate::settings::{self, folder_of, folders_above, name_of, names_in};
use crate::{pre_commit, recipes};

/// The files that tell, in the order in which they count.
pub(crate) const FILES: &str = ".pre-commit-config.yaml .pre-commit-config.yml prek.toml package.json \
    .lintstagedrc .lintstagedrc.json .lintstagedrc.yaml .lintstagedrc.yml \
    Makefile makefile GNUmakefile justfile Justfile .justfile";

/// A task with none of these in its name, such as one that tidies generated code, does not speak for the project.
const TASKS: [&str; 12] =
    ["format", "fmt", "prett", "biome", "black", "ruff", "lint", "style", "check", "fix", "tidy", "test"];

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
    let (text, folder) = (read_or_empty(source), folder_of(source));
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
            usages.extend(of_line(&line, folder, formatter, file).into_iter().map(|usage| Usage {
                reach,
                is_named: true,
                ..usage
            }));
        }
    }
    usages
}
