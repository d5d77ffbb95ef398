//! `hook-rules pack`

mod fetch;
mod source;
mod starter;
mod store;

use std::io::{self, IsTerminal, Write};
use std::path::Path;
use std::process::ExitCode;

use hookset::{Invocation, Project, Result, anyhow, ensure, text};
use hookset_secrets::Redactor;
use source::PackSource;
use store::Store;

use super::{count, write_quoted, write_table};
use crate::audit::{self, Depth};
use crate::rules::{Mechanism, RuleSet};
use crate::script::{Locator, Script};
use crate::settings::Settings;

hookset::options! {
    pub(crate) struct Flags {
        /// The branch, tag or commit to stay on
        r#ref: Option<String>,
        /// Show what it would run, and change nothing
        dry_run: bool,
        /// Do not ask first, as on a terminal it does
        yes: bool,
    }
}

hookset::options! {
    pub(crate) struct InstallFlags {
        /// The pack's name, in place of the last part of SOURCE
        name: Option<String>,
        /// The folder of the repository that holds the pack
        path: Option<String>,
        ..shared: Flags,
    }
}

pub(crate) fn install(run: Invocation<(), InstallFlags>, out: &mut dyn Write) -> Result<ExitCode> {
    let InstallFlags { name, path, shared: flags } = run.flags;
    let origin = PackSource::parse(&run.operands[0], flags.r#ref.clone(), path)?;
    let name = name.unwrap_or_else(|| origin.default_name().into());
    let store = Store::open()?;
    ensure!(
        !store.place(&name)?.exists(),
        "the pack `{name}` is installed: update or remove it, or give --name"
    );
    let installer = Installer { project: &run.project, store: &store, flags: &flags };
    installer
        .install(&name, origin, out)
        .map_err(|error| anyhow!("`{name}` was not installed: {}", installer.hide(&error)))?;
    Ok(ExitCode::SUCCESS)
}

pub(crate) fn update(run: Invocation<(), Flags>, out: &mut dyn Write) -> Result<ExitCode> {
    let (store, flags) = (Store::open()?, &run.flags);
    ensure!(flags.r#ref.is_none() || !run.operands.is_empty(), "--ref needs the name of one pack");
    let packs = match run.operands.first() {
        Some(name) => vec![(name.clone(), store.installed(name)?)],
        None => store.packs(),
    };
    if packs.is_empty() {
        writeln!(out, "No packs are installed.")?;
    }
    let installer = Installer { project: &run.project, store: &store, flags };
    let mut failures = Vec::new();
    for (name, place) in packs {
        let pinned = |origin: PackSource| origin.pinned(flags.r#ref.clone());
        if let Err(error) =
            PackSource::read(&place).and_then(pinned).and_then(|origin| installer.install(&name, origin, out))
        {
            failures.push(format!("`{name}` stays as it was: {}", installer.hide(&error)));
        }
    }
    ensure!(failures.is_empty(), "{}", failures.join("; "));
    Ok(ExitCode::SUCCESS)
}

pub(crate) fn remove(run: Invocation, out: &mut dyn Write) -> Result<ExitCode> {
    Store::open()?.remove(&run.operands[0])?;
    writeln!(out, "Removed `{}`.", run.operands[0])?;
    Ok(ExitCode::SUCCESS)
}

pub(crate) fn list(run: Invocation, out: &mut dyn Write) -> Result<ExitCode> {
    let redactor = Redactor::new(&run.project);
    let mut rows = vec![["NAME", "FILES", "RULES", "SOURCE", "REF", "DATE"].map(String::from).to_vec()];
    for (name, place) in Store::open()?.packs() {
        let (rules, origin) = (RuleSet::of_pack(&place), PackSource::read(&place).unwrap_or_default());
        let [files, rules] = [rules.files.len(), rules.rules.len()].map(|number| number.to_string());
        rows.push(vec![
            name,
            files,
            rules,
            redactor.text(&origin.source).into(),
            origin.reference,
            origin.date,
        ]);
    }
    match rows.len() {
        1 => writeln!(out, "No packs are installed. Try `hook-rules pack install starter`.")?,
        _ => write_table(out, &rows)?,
    }
    Ok(ExitCode::SUCCESS)
}

struct Installer<'a> {
    project: &'a Project,
    store: &'a Store,
    flags: &'a Flags,
}

impl Installer<'_> {
    /// Installs or replaces the pack `name`.
    fn install(&self, name: &str, mut origin: PackSource, out: &mut dyn Write) -> Result<()> {
        let (place, staging) = (self.store.place(name)?, self.store.staging()?);
        let new = staging.path().join("pack");
        let left_out = fetch::fetch(&mut origin, &staging.path().join("git"), &new)?;
        let rules = RuleSet::of_pack(&new);
        let faults = self.show(&rules, &new, out)?;
        for path in left_out {
            writeln!(out, "Left out {}, which is no regular file.", text::one_line(&path))?;
        }
        ensure!(!rules.rules.is_empty() || !rules.idle_switches.is_empty(), "it has no rules that load");
        let is_update = place.exists();
        ensure!(
            !is_update || faults <= self.faults(&RuleSet::of_pack(&place)).len(),
            "the new version has more problems"
        );

        let at = if origin.commit.is_empty() {
            String::new()
        } else {
            format!(" at {}", text::head(&origin.commit, 12))
        };
        let what = format!("`{name}`{at}, with {}", count(rules.enabled().count(), "rule"));
        if self.flags.dry_run {
            return Ok(writeln!(out, "This would be {what}. Nothing was changed.")?);
        }
        if io::stdin().is_terminal() && !self.flags.yes && !origin.repo.is_empty() {
            write!(out, "Use {what}, in all your projects? [y/N] ").and_then(|()| out.flush())?;
            let answer = io::stdin().lines().next().transpose()?.unwrap_or_default();
            ensure!(answer.trim().starts_with(['y', 'Y']), "you said no");
        }
        origin.write(&new, if is_update { "updated" } else { "installed" })?;
        self.store.put(name, &new)?;
        writeln!(out, "{} {what}.", if is_update { "Updated" } else { "Installed" })?;
        let all = RuleSet::load(self.project);
        if !audit::missing_entries(&all, self.locator(), &Settings::find(self.project)).is_empty() {
            writeln!(
                out,
                "Not all rules are registered: run `hookctl add hook-rules`, unless you use the plugin."
            )?;
        }
        Ok(())
    }

    /// Prints each rule with all that it runs, then what is wrong. Returns the number of those problems.
    fn show(&self, rules: &RuleSet, folder: &Path, out: &mut dyn Write) -> Result<usize> {
        let relative =
            |text: String| text.replace(&format!("{}{}", folder.display(), std::path::MAIN_SEPARATOR), "");
        for rule in rules.enabled() {
            let on = format!("{} {}", rule.event.name, rule.matcher.text);
            let head = format!(
                "{}: on {}, {} and {}",
                rule.name,
                on.trim_end(),
                rule.mechanism.word(),
                rule.action.word()
            );
            writeln!(out, "{}", text::one_line(&head))?;
            match &rule.mechanism {
                Mechanism::Match(_) | Mechanism::Broken { .. } => {}
                Mechanism::Prompt(text) => write_quoted(out, "  | ", text)?,
                Mechanism::Run(run) => {
                    write_quoted(out, "  $ ", &run.value)?;
                    if let Ok(ref script @ Script::File { ref path, .. }) = self.locator().locate(rule, run)
                        && path.starts_with(folder)
                        && Project::resolve(path).starts_with(Project::resolve(folder))
                    {
                        write_quoted(
                            out,
                            "  | ",
                            &script.code()?.unwrap_or_else(|| "(a binary program)".into()),
                        )?;
                    }
                }
            }
        }
        let faults = self.faults(rules);
        for fault in &faults {
            writeln!(out, "{}", relative(fault.clone()))?;
        }
        Ok(faults.len())
    }

    fn faults(&self, rules: &RuleSet) -> Vec<String> {
        let problems = audit::of_rules(rules, self.locator(), Depth::Full);
        problems.iter().filter(|problem| !problem.is_note).map(ToString::to_string).collect()
    }

    /// A pack is for every project, so this one's files do not count.
    fn locator(&self) -> Locator<'_> {
        Locator { project: self.project, trusted: false }
    }

    /// A URL can hold a password.
    fn hide(&self, error: &hookset::Error) -> String {
        Redactor::new(self.project).text(&format!("{error:#}")).into()
    }
}
