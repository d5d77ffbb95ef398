//! `hook-rules convert`: the command hooks of a settings file as rules.

use std::collections::BTreeMap;
use std::fs;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use hookset::client::PLUGIN_VARIABLE;
use hookset::client::SettingsLayer;
use hookset::{Context, Invocation, Result, bail, ensure, json, process, text};
use hookset_claude::invocation::PLUGIN_DATA;
use hookset_claude::json::{Finding, SourceFile};
use hookset_claude::shell::{Part, Word};
use hookset_claude::{SettingsEntry, SettingsFile, Version, invocation};

use super::{count, write_quoted};
use crate::entries;
use crate::rules::{Matcher, RuleSet, files};

hookset::choice! {
    #[derive(Default)]
    pub(crate) enum Whose {
        #[default]
        User = "user",
        Project = "project",
    }
}

hookset::options! {
    pub(crate) struct Flags {
        /// Write the rule files, and not only show them
        apply: bool,
        /// Whose settings to read
        scope: Whose,
        /// Where to write, in place of the scope's hooks folder
        output_dir: Option<PathBuf>,
    }
}

pub(crate) fn run(run: Invocation<(), Flags>, out: &mut dyn Write) -> Result<ExitCode> {
    let Flags { apply, scope, output_dir } = run.flags;
    let (layer, base) = match scope {
        Whose::User => (SettingsLayer::User, files::user_base()?),
        Whose::Project => (SettingsLayer::Project, files::project_base(&run.project)),
    };
    let file = layer.file(run.project.root()).context("there is no home folder")?;
    let source = text::read(&file)?.with_context(|| format!("there is no {}", file.display()))?;
    let settings =
        SettingsFile::new(SourceFile::new(file.clone(), source), layer.into(), None, Version::default());
    // Hooks that the client does not find where they stand are no entries.
    let mut findings = settings.fatal.iter().chain(&settings.minor).map(Finding::brief);
    ensure!(settings.root.is_some(), findings.next().unwrap_or_default());
    findings.try_for_each(|finding| writeln!(out, "{}", text::one_line(&finding)))?;
    let folder = output_dir.unwrap_or_else(|| base.join("hooks"));
    // A rule would hide another scope's of the same name, where both hooks used to run.
    let others = RuleSet::load(&run.project).rules;
    let is_taken = |name: &str| {
        others.iter().any(|rule| rule.name == name && !rule.place.source.path.starts_with(&folder))
    };

    let (mut converted, mut skipped) = (0, 0);
    for (slug, entry) in slugs(&settings.entries).into_iter().zip(&settings.entries) {
        let name = if is_taken(&slug) { format!("{slug}-{}", scope.word()) } else { slug.clone() };
        let path = folder.join(format!("{slug}.yaml"));
        let rule = rule(&name, entry).and_then(|rule| {
            ensure!(fs::symlink_metadata(&path).is_err(), "{} exists", path.display());
            Ok(rule)
        });
        match rule {
            Ok(rule) => {
                if apply {
                    write_new(&path, &rule).with_context(|| format!("cannot write {}", path.display()))?;
                }
                writeln!(out, "{} {}", if apply { "Wrote" } else { "Would write" }, path.display())?;
                write_quoted(out, "  ", &rule)?;
                converted += 1;
            }
            Err(why) => {
                let line =
                    format!("Skipped {} `{}`: {why}", entry.event.name, text::clip(entry.command(), 60));
                writeln!(out, "{}", text::one_line(&line))?;
                skipped += 1;
            }
        }
    }
    let next = match (converted, apply) {
        (0, _) => String::new(),
        (_, false) => " Run again with --apply to write them.".into(),
        (_, true) => {
            format!(" Remove them from {}, or they run twice; then run `hook-rules check`.", file.display())
        }
    };
    writeln!(out, "{} converted, {skipped} skipped.{next}", count(converted, "hook"))?;
    Ok(ExitCode::SUCCESS)
}

/// A name for each hook, from its event and matcher, numbered where several share those.
fn slugs(entries: &[SettingsEntry]) -> Vec<String> {
    let slug = |entry: &SettingsEntry| {
        let words =
            format!("{} {}", entry.event.name, entry.matcher_text().unwrap_or_default()).to_ascii_lowercase();
        let words: Vec<&str> =
            words.split(|c: char| !c.is_ascii_alphanumeric()).filter(|word| !word.is_empty()).collect();
        text::head(&words.join("-"), 100).to_owned()
    };
    let slugs: Vec<String> = entries.iter().map(slug).collect();
    let mut seen = BTreeMap::new();
    let numbered = slugs.iter().map(|slug| {
        let number = *seen.entry(slug).and_modify(|number| *number += 1).or_insert(1);
        let is_shared = slugs.iter().filter(|other| *other == slug).count() > 1;
        if is_shared { format!("{slug}-{number}") } else { slug.clone() }
    });
    numbered.collect()
}

/// The rule's file, or why there is none.
fn rule(name: &str, entry: &SettingsEntry) -> Result<String> {
    let (facts, event) = (entry.event, entry.event.name);
    if let Some(fault) = &entry.fault {
        bail!("{fault}");
    }
    ensure!(entries::can_be_registered(facts), "rules do not make or remove worktrees");
    ensure!(entry.is_command(), "it is of type `{}`, which only the client runs", entry.kind());
    ensure!(!entry.mentions("hook-rules") && !entry.mentions("hooksmith"), "it runs the rules");
    if let Some(key) = entry.special_key() {
        bail!("a rule has nothing like its `{key}`");
    }
    ensure!(entry.node.text("shell") != Some("powershell"), "rules do not run PowerShell");
    ensure!(!entry.command().trim().is_empty(), "it has no `command`");
    let command = command_line(entry);
    ensure!(
        !command.contains(PLUGIN_VARIABLE) && !command.contains(PLUGIN_DATA),
        "it needs a plugin's variables"
    );
    let matcher = matcher(facts.matches_on.and(entry.matcher_text()).unwrap_or_default())?;
    let timeout = entry.timeout().unwrap_or(facts.default_timeout()).as_secs_f64();
    let action = if entries::can_deny(facts) && !facts.takes_plain_context() { "deny" } else { "context" };
    let (on, run) = (scalar(format!("{event} {matcher}").trim_end()), scalar(&command));
    Ok(format!(
        "rules:\n  - name: {name}\n    on: {on}\n    run: {run}\n    native: true\n    timeout: {timeout}\n    {action}: true\n"
    ))
}

/// The entry's command as one line for a shell.
fn command_line(entry: &SettingsEntry) -> String {
    if entry.node.get("args").is_none() {
        return entry.command().into();
    }
    let spell = |part: &Part| match part {
        Part::Text(text) if !text.is_empty() => process::quote(text),
        Part::Variable { name, .. } => format!("\"${{{name}}}\""),
        _ => String::new(),
    };
    let word = |word: &Word| match word.parts.iter().map(spell).collect::<String>() {
        spelt if spelt.is_empty() => "''".into(),
        spelt => spelt,
    };
    let commands = invocation::script_of(&entry.node).commands;
    commands.iter().flat_map(|command| &command.words).map(word).collect::<Vec<_>>().join(" ")
}

/// The client's regex is found anywhere in the name, and ours must match all of it.
fn matcher(text: &str) -> Result<String> {
    let is_javascript = text.contains("(?")
        || text.contains('\\') && text.replace("\\.", "").replace("\\w", "").contains('\\');
    let Some(parsed) = Matcher::parse(text).ok().filter(|_| !is_javascript) else {
        bail!("its matcher `{text}` is no POSIX pattern")
    };
    Ok(match parsed.names() {
        Some(names) => names.collect::<Vec<_>>().join("|"),
        None if parsed.takes_all() => String::new(),
        None => format!(".*({text}).*"),
    })
}

/// `text` in YAML, in the plainest style that keeps it whole.
fn scalar(text: &str) -> String {
    let is_plain = text.starts_with(|c: char| c.is_ascii_alphabetic() || "/$".contains(c))
        && !(text.contains(": ")
            || text.contains(" #")
            || text.ends_with([':', ' '])
            || text.eq_ignore_ascii_case("null"));
    match text.contains(char::is_control) {
        true => json!(text).to_string(),
        false if is_plain => text.into(),
        false => format!("'{}'", text.replace('\'', "''")),
    }
}

/// Whole or not at all, and never over another file.
fn write_new(path: &Path, contents: &str) -> Result<()> {
    let folder = path.parent().context("it has no folder")?;
    fs::create_dir_all(folder)?;
    let mut file = tempfile::Builder::new().make_in(folder, |path| fs::File::create_new(path))?;
    file.write_all(contents.as_bytes())?;
    file.persist_noclobber(path)?;
    Ok(())
}
