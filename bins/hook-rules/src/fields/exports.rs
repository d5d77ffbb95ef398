//! The variables that a call's commands export to its later ones.

use std::collections::BTreeMap;
use std::ops::Range;

use hookset::effects::{Effects, Run};

const DECLARING: [&str; 5] = ["export", "declare", "typeset", "local", "readonly"];

/// In order: the run, a variable, and what `env` shows for it from then on.
pub(super) struct Exports(Vec<(usize, String, Option<String>)>);

impl Exports {
    pub(super) fn of(effects: &Effects) -> Self {
        let is_setting = |run: &Run| DECLARING.contains(&&*run.program) || run.program == "unset";
        let (mut changes, mut known) = (Vec::new(), BTreeMap::new());
        for (index, run) in effects.runs.iter().enumerate().filter(|(_, run)| is_setting(run)) {
            let has =
                |sign, letter| run.args.iter().any(|word| word.starts_with(sign) && word.contains(letter));
            let (is_export, is_unset) = (run.program == "export", run.program == "unset");
            for word in run.args.iter().filter(|word| !word.starts_with(['-', '+']) && !has('-', 'f')) {
                let name = word.split('=').next().unwrap_or_default();
                let (shown, is_exported) = known.entry(name).or_insert((name.to_owned(), false));
                let assigned =
                    run.env.iter().rfind(|(own, _)| own == name).map(|(_, value)| format!("{name}={value}"));
                if let Some(now) =
                    assigned.or_else(|| (is_unset || word.contains('=')).then(|| word.to_string()))
                {
                    // An assignment that stands alone is no run, so from when on it holds is not known.
                    *shown = if effects.assigned.contains(name) { name.into() } else { now };
                }
                let ends = is_unset || has('+', 'x') || is_export && has('-', 'n');
                *is_exported = !ends && (*is_exported || is_export || has('-', 'x'));
                changes.push((index, name.into(), is_exported.then(|| shown.clone())));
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
        let own = runs
            .iter()
            .filter(|run| !DECLARING.contains(&&*run.program))
            .flat_map(|run| &run.env)
            .map(|(name, value)| format!("{name}={value}"));
        inherited.into_values().chain(later).flatten().cloned().chain(own).collect()
    }
}
