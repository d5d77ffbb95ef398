//! The formatter's hooks in the settings of pre-commit.

use std::path::Path;

use hookset::effects::{Word, matches_any};
use hookset::{Context, Result, Value};
use regex_lite::Regex;

use crate::command_line::{self, Reach, Usage};
use crate::formatters::Formatter;
use crate::settings::{self, extension_of, folder_of, relative, strings};

pub(crate) fn usages(source: &Path, formatter: Formatter, file: &Path) -> Result<Vec<Usage>> {
    let (config, folder) = (settings::read(source)?, folder_of(source));
    let repos = config["repos"].as_array().into_iter().flatten();
    let mut usages = Vec::new();
    for hook in repos.flat_map(|repo| repo["hooks"].as_array().into_iter().flatten()) {
        let args = strings(&hook["args"]);
        let found = match hook["entry"].as_str() {
            Some(entry) => {
                let quoted = args.iter().map(|arg| format!(" {}", hookset::process::quote(arg)));
                command_line::of_line(
                    &(entry.trim().to_owned() + &quoted.collect::<String>()),
                    folder,
                    formatter,
                    file,
                )
            }
            None if hook["id"].as_str().is_some_and(|id| matches_any(id, formatter.row().hooks)) => {
                let args: Vec<_> = args.iter().map(|arg| Word::from(arg.as_str())).collect();
                vec![command_line::of_args(&args, folder, formatter, file)]
            }
            None => continue,
        };
        for usage in found {
            let reach = reach(&config, hook, &relative(file, folder))
                .with_context(|| source.display().to_string())?;
            let is_named = hook["pass_filenames"] != false;
            let is_own_choice = reach == Reach::Covers && !is_named;
            usages.push(if is_own_choice { usage } else { Usage { reach, is_named, ..usage } });
        }
    }
    Ok(usages)
}

fn reach(config: &Value, hook: &Value, name: &str) -> Result<Reach> {
    let kind = match extension_of(Path::new(name)) {
        "py" | "pyw" => "python",
        "ipynb" => "jupyter",
        "rs" => "rust",
        "js" | "mjs" | "cjs" => "javascript",
        "mts" | "cts" => "ts",
        "md" => "markdown",
        "yml" => "yaml",
        "htm" => "html",
        "gql" => "graphql",
        same => same,
    };
    let is_of = |tag: &String| tag == kind || matches_any(tag, "file text non-executable");
    let mut is_picked = strings(&hook["types"]).iter().all(is_of)
        && (hook["types_or"].is_null() || strings(&hook["types_or"]).iter().any(is_of));
    let mut is_excluded = strings(&hook["exclude_types"]).iter().any(is_of);
    for level in [config, hook] {
        is_picked &= finds(&level["files"], name)?.unwrap_or(true);
        is_excluded |= finds(&level["exclude"], name)?.unwrap_or(false);
    }
    Ok(match (is_excluded, is_picked) {
        (true, _) => Reach::Excludes,
        (_, true) => Reach::Covers,
        _ => Reach::Misses,
    })
}

/// Whether a pattern is found in `name`, if there is one. It is a regex of Python's, or prek's `glob`.
fn finds(pattern: &Value, name: &str) -> Result<Option<bool>> {
    if let Some(globs) = pattern.get("glob") {
        return Ok(Some(strings(globs).iter().any(|glob| hookset::Glob::new(glob).picks(name))));
    }
    let Some(pattern) = pattern.as_str().filter(|pattern| !pattern.is_empty()) else { return Ok(None) };
    let found = search(&pattern.trim_start().replace(r"\Z", r"\z"), name);
    found.map(Some).with_context(|| format!("the pattern `{}` is not supported", pattern.trim()))
}

/// The regex engine cannot look ahead, so the usual way to say "all but", `^START(?!THIS)REST`, is taken apart.
fn search(pattern: &str, name: &str) -> Option<bool> {
    let Some((start, tail)) = pattern.split_once("(?!") else {
        return Some(Regex::new(pattern).ok()?.is_match(name));
    };
    let mode = if start.starts_with("(?x)") { "(?x)" } else { "" };
    let anchored = |part: &str| format!("{mode}^(?:{part})");
    let (this, rest) = tail
        .match_indices(')')
        .find_map(|(at, _)| Some((Regex::new(&anchored(&tail[..at])).ok()?, &tail[at + 1..])))?;
    let start = Regex::new(&format!("(?:{start})$")).ok()?;
    for at in (0..=name.len()).filter(|at| name.is_char_boundary(*at)) {
        if start.is_match(&name[..at]) && !this.is_match(&name[at..]) && search(&anchored(rest), &name[at..])?
        {
            return Some(true);
        }
    }
    Some(false)
}
