//! The variables that a call's commands export to its later ones.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;

use hookset::effects::{Effects, Run};

const DECLARING: [&str; 5] = ["export", "declare", "typeset", "local", "readonly"];

/// In order: the run, a variable, and what `env` shows for it from then on.
pub(super) struct Exports(Vec<(usize, String, Option<String>)>);

impl Exports {
    /// The run of `export A=1` has only the name. With the builtin spelt `\export`, its operands are
    /// ordinary words, so `read` is asked for the effects of `command` in that spelling.
    pub(super) fn of(effects: &Effects, command: &str, read: impl Fn(String) -> Effects) -> Self {
        fn sets(effects: &Effects) -> Vec<(usize, &Run)> {
            let is_setting = |run: &Run| DECLARING.contains(&&*run.program) || run.program == "unset";
            effects.runs.iter().enumerate().filter(|(_, run)| is_setting(run)).collect()
        }
        let runs = sets(effects);
        let again = (!runs.is_empty()).then(|| read(escaped(command)));
        let spelt = again.as_ref().map(sets).filter(|spelt| spelt.len() == runs.len());
        // An assignment that stands alone is no run, so from when on it holds is not known.
        let statements = command.split([';', '&', '|', '\n', '(', ')']).map(str::trim);
        let alone = statements.filter(|text| !text.contains(' ')).filter_map(|text| text.split_once('='));
        let unsure: BTreeSet<&str> = alone.map(|(name, _)| name).collect();
        let (mut changes, mut known) = (Vec::new(), BTreeMap::new());
        for ((index, _), (_, run)) in runs.iter().zip(spelt.as_ref().unwrap_or(&runs)) {
            let has =
                |sign, letter| run.args.iter().any(|word| word.starts_with(sign) && word.contains(letter));
            let (is_export, is_unset) = (run.program == "export", run.program == "unset");
            for word in run.args.iter().filter(|word| !word.starts_with(['-', '+']) && !has('-', 'f')) {
                let name = word.split('=').next().unwrap_or_default();
                let (shown, is_exported) = known.entry(name).or_insert((name, false));
                if is_unset || word.contains('=') {
                    *shown = if unsure.contains(name) { name } else { word.as_str() };
                }
                let ends = is_unset || has('+', 'x') || is_export && has('-', 'n');
                *is_exported = !ends && (*is_exported || is_export || has('-', 'x'));
                changes.push((*index, name.into(), is_exported.then(|| shown.to_string())));
            }
        }
        Self(changes)
    }

    /// Each `NAME=value` that is set for one of these runs.
    pub(super) fn env(&self, effects: &Effects, which: Range<usize>) -> Vec<String> {
        let runs = &effects.runs[which.clone()];
        let (before, after) = self.0.split_at(self.0.partition_point(|(run, ..)| *run < which.start));
        let mut inherited = BTreeMap::new();
        inherited.extend(before.iter().map(|(_, name, shown)| (name, shown)));
        inherited.retain(|name, _| !runs.iter().all(|run| run.env.iter().any(|(own, _)| own == *name)));
        let later = after.iter().take_while(|(run, ..)| *run < which.end).map(|(.., shown)| shown);
        let own = runs.iter().flat_map(|run| &run.env).map(|(name, value)| format!("{name}={value}"));
        inherited.into_values().chain(later).flatten().cloned().chain(own).collect()
    }
}

fn escaped(command: &str) -> String {
    let parts = |c: char| c.is_whitespace() || ";&|()`'\"".contains(c);
    let is_builtin =
        |piece: &str| piece.strip_suffix([' ', '\t']).is_some_and(|word| DECLARING.contains(&word));
    command
        .split_inclusive(parts)
        .flat_map(|piece| [if is_builtin(piece) { "\\" } else { "" }, piece])
        .collect()
}
