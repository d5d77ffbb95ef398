//! `hook-rules convert`: the command hooks of a settings file as rules.

use std::collections::BTreeMap;
use std::fs;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use hookset::client::{EventFacts, SettingsLayer};
use hookset::{Context, Invocation, Result, Value, anyhow, bail, ensure, json, text};

use super::{count, write_quoted};
use crate::entries;
use crate::rules::{Matcher, RuleSet, files};
use crate::settings::{hooks_in, starts};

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
        /// Whose settings.json to read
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
    let settings: Value =
        serde_json::from_str(&source).map_err(|error| anyhow!(text::json_error(&file, &error)))?;
    let folder = output_dir.unwrap_or_else(|| base.join("hooks"));
    // A rule would hide another scope's of the same name, where both hooks used to run.
    let others = RuleSet::load(&run.project).rules;
    let is_taken = |name: &str| {
        others.iter().any(|rule| rule.name == name && !rule.place.source.path.starts_with(&folder))
    };

    let (mut converted, mut skipped) = (0, 0);
    for (slug, (event, group, hook)) in slugs(&settings).into_iter().zip(hooks_in(&settings)) {
        let name = if is_taken(&slug) { format!("{slug}-{}", scope.word()) } else { slug.clone() };
        let path = folder.join(format!("{slug}.yaml"));
        let rule = rule(&name, event, group, hook).and_then(|rule| {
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
                let what = ["command", "url", "prompt"]
                    .iter()
                    .find_map(|key| hook[key].as_str())
                    .unwrap_or_default();
                let line = format!("Skipped {event} `{}`: {why}", text::clip(what, 60));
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
fn slugs(settings: &Value) -> Vec<String> {
    let slug = |(event, group, _): (&str, &Value, &Value)| {
        let words = format!("{event} {}", group["matcher"].as_str().unwrap_or_default()).to_ascii_lowercase();
        let words: Vec<&str> =
            words.split(|c: char| !c.is_ascii_alphanumeric()).filter(|word| !word.is_empty()).collect();
        text::head(&words.join("-"), 100).to_owned()
    };
    let slugs: Vec<String> = hooks_in(settings).map(slug).collect();
    let mut seen = BTreeMap::new();
    let numbered = slugs.iter().map(|slug| {
        let number = *seen.entry(slug).and_modify(|number| *number += 1).or_insert(1);
        let is_shared = slugs.iter().filter(|other| *other == slug).count() > 1;
        if is_shared { format!("{slug}-{number}") } else { slug.clone() }
    });
    numbered.collect()
}

/// The rule's file, or why there is none.
fn rule(name: &str, event: &str, group: &Value, hook: &Value) -> Result<String> {
    let facts = EventFacts::named(event).context("the client has no such event")?;
    ensure!(entries::can_be_registered(facts), "rules do not make or remove worktrees");
    let kind = hook["type"].as_str().context("it has no `type`")?;
    ensure!(kind == "command", "it is of type `{kind}`, which only the client runs");
    ensure!(!starts(hook, "hook-rules") && !starts(hook, "hooksmith"), "it runs the rules");
    for key in ["if", "async", "asyncRewake", "onFailure"] {
        ensure!(matches!(hook[key], Value::Null | Value::Bool(false)), "a rule has nothing like its `{key}`");
    }
    ensure!(hook["shell"] != "powershell", "rules do not run PowerShell");
    let command = command_line(hook)?;
    ensure!(!command.contains("CLAUDE_PLUGIN_"), "it needs a plugin's variables");
    let matcher = if facts.matches_on.is_some() { matcher(&group["matcher"])? } else { String::new() };
    let timeout = match &hook["timeout"] {
        Value::Null => facts.default_timeout().as_secs_f64(),
        given => {
            given.as_f64().filter(|seconds| *seconds > 0.0).context("its `timeout` is no number above 0")?
        }
    };
    let action = if entries::can_deny(facts) && !facts.takes_plain_context() { "deny" } else { "context" };
    let (on, run) = (scalar(format!("{event} {matcher}").trim_end()), scalar(&command));
    Ok(format!(
        "rules:\n  - name: {name}\n    on: {on}\n    run: {run}\n    native: true\n    timeout: {timeout}\n    {action}: true\n"
    ))
}

/// The entry's command as one line for a shell.
fn command_line(hook: &Value) -> Result<String> {
    let command = hook["command"].as_str().filter(|command| !command.trim().is_empty());
    let command = command.context("it has no `command`")?;
    let Some(args) = hook["args"].as_array() else { return Ok(command.into()) };
    let args: Option<Vec<&str>> = args.iter().map(Value::as_str).collect();
    let words = [command].into_iter().chain(args.context("its `args` are not all text")?);
    Ok(words.map(shell_word).collect::<Vec<_>>().join(" "))
}

/// Without a shell, the client fills in this one variable and nothing else.
fn shell_word(word: &str) -> String {
    let quote = |part: &str| match part
        .bytes()
        .all(|byte| byte.is_ascii_alphanumeric() || b"_-./:,+@".contains(&byte))
    {
        true => part.to_owned(),
        false => format!("'{}'", part.replace('\'', r"'\''")),
    };
    let quoted =
        word.split("${CLAUDE_PROJECT_DIR}").map(quote).collect::<Vec<_>>().join(r#""${CLAUDE_PROJECT_DIR}""#);
    if quoted.is_empty() { "''".into() } else { quoted }
}

/// The client's regex is found anywhere in the name, and ours must match all of it.
fn matcher(matcher: &Value) -> Result<String> {
    let text = match matcher {
        Value::Null => "",
        other => other.as_str().context("its matcher is not text")?,
    };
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
