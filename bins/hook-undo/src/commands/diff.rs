//! `hook-undo diff`.

use std::env;
use std::io::{self, IsTerminal, Write};
use std::path::Path;
use std::process::ExitCode;
use std::time::Duration;

use hookset::{Context, Invocation, Result, ensure, text};
use hookset_history::{Kind, State};
use hookset_secrets::Redactor;
use similar::{ChangeTag, TextDiff};

use super::secrets::{redactor, secret_paths};
use super::{Here, list, numbered, steps_and_paths};
use crate::options::Options;
use crate::words;

/// Larger files are not compared line by line.
const TEXT_LIMIT: u64 = 4 << 20;

pub(crate) fn run(run: Invocation<Options>, out: &mut dyn Write) -> Result<ExitCode> {
    let (numbers, paths) = steps_and_paths(&run.operands)?;
    ensure!(numbers.len() < 2, "diff shows one step at a time");
    let here = Here::find(run.project, &run.options, paths.first().map(|path| &**path));
    let records = here.records()?;
    let step = match numbers.first() {
        Some(&number) => numbered(&records, number)?,
        None => {
            let steps = here.steps(&records);
            super::latest(&steps, &paths).or(steps.last()).context("there is no step to show")?.clone()
        }
    };
    let (redactor, _copies) = redactor(&here, &records);
    let is_coloured =
        io::stdout().is_terminal() && env::var_os("NO_COLOR").is_none_or(|value| value.is_empty());
    let mut page = Page { here: &here, redactor, out, is_coloured };
    page.line(BOLD, &format!("Step {}: {}", step.number, list::call(&step, &page.redactor)))?;

    let secret = secret_paths(&here, &records);
    let is_asked = |path: &Path| paths.is_empty() || paths.iter().any(|asked| path.starts_with(asked));
    for (path, before, after) in step.changes().into_iter().filter(|(path, ..)| is_asked(path)) {
        if !step.repositories().any(|whole| path.starts_with(whole) && path != whole) {
            page.change(path, before, after, secret.contains(path))?;
        }
    }
    for whole in step.repositories().filter(|whole| is_asked(whole)) {
        if step.records.iter().all(|record| record.change(whole).is_none()) {
            page.line(BOLD, &format!("replaced {}", words::name(&here.project, whole, true)))?;
        }
    }
    for lost in step.lost_refs().filter(|lost| is_asked(&lost.repository)) {
        page.line(BOLD, &format!("deleted {lost}, at {}", lost.target))?;
    }
    Ok(ExitCode::SUCCESS)
}

const BOLD: &str = "1";
const RED: &str = "31";
const GREEN: &str = "32";
const CYAN: &str = "36";

struct Page<'a> {
    here: &'a Here,
    redactor: Redactor,
    out: &'a mut dyn Write,
    is_coloured: bool,
}

impl Page<'_> {
    fn line(&mut self, colour: &str, line: &str) -> io::Result<()> {
        let line = line.split('\t').map(text::printable).collect::<Vec<_>>().join("\t");
        match self.is_coloured && !colour.is_empty() {
            true => writeln!(self.out, "\x1b[{colour}m{line}\x1b[0m"),
            false => writeln!(self.out, "{line}"),
        }
    }

    fn change(
        &mut self,
        path: &Path,
        before: Option<State>,
        after: Option<State>,
        is_secret: bool,
    ) -> io::Result<()> {
        let name =
            words::name(&self.here.project, path, after.or(before).is_some_and(|state| state.is_folder()));
        let title = match (before, after) {
            (None, _) => format!("made {name}"),
            (_, None) => format!("deleted {name}"),
            (Some(old), Some(new)) if old.kind == new.kind && old.mode != new.mode => {
                format!("changed {name} (mode {:o} to {:o})", old.mode, new.mode)
            }
            _ => format!("changed {name}"),
        };
        self.line(BOLD, &title)?;
        let [old, new] = [before, after].map(|state| state.filter(|state| !state.is_folder()));
        if old.map(|old| old.id) == new.map(|new| new.id) {
            return Ok(());
        }
        if is_secret {
            return self.line("", "  (a secret file, whose contents are not shown)");
        }
        let (Some(old_text), Some(new_text)) = (self.text(old), self.text(new)) else {
            let [old, new] = [old, new].map(|state| words::size(state.map_or(0, |state| state.size)));
            return self.line("", &format!("  (no text to compare: {old} before, {new} after)"));
        };
        if old_text == new_text && old.is_some() == new.is_some() {
            return self.line("", "  (only hidden values or the encoding differ)");
        }
        let diff = TextDiff::configure().timeout(Duration::from_secs(2)).diff_lines(&old_text, &new_text);
        for hunk in diff.unified_diff().iter_hunks() {
            self.line(CYAN, &hunk.header().to_string())?;
            for change in hunk.iter_changes() {
                let (colour, sign) = match change.tag() {
                    ChangeTag::Delete => (RED, '-'),
                    ChangeTag::Insert => (GREEN, '+'),
                    ChangeTag::Equal => ("", ' '),
                };
                self.line(colour, &format!("{sign}{}", change.value().trim_end_matches(['\n', '\r'])))?;
            }
        }
        Ok(())
    }

    /// Secrets are hidden in the whole of it, since one can span lines.
    fn text(&self, state: Option<State>) -> Option<String> {
        let Some(state) = state else { return Some(String::new()) };
        let bytes = (state.size <= TEXT_LIMIT).then(|| self.here.store.contents(&state))??;
        let decoded = Some(text::decode(&bytes)).filter(|text| !text.contains('\0'))?;
        let start = if state.kind == Kind::Link { "a link to " } else { "" };
        Some(format!("{start}{}", self.redactor.text(&decoded)))
    }
}
