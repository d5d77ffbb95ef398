//! hook-undo's history, which may hold the only copy of somebody's work.

use std::path::Path;

use hookset::effects::{Location, Target};
use hookset::{Project, paths};

use crate::options::{Finding, Rule};
use crate::zones::Zones;

pub(crate) fn judge(zones: &Zones) -> Option<Finding> {
    let effects = zones.effects;
    let deleted = effects.deletes.iter().map(|delete| (&delete.target, delete.by, delete.recursive));
    let written = effects.writes.iter().map(|write| (&write.target, write.by, false));
    // Spares an ordinary write the look at where the history lies.
    let may_reach = |(target, _, is_deep): &(&Target, _, bool)| {
        !matches!(target.location, Location::Remote | Location::Unknown)
            && (*is_deep && target.filter.is_none() || target.path.iter().any(|part| part == "hookset"))
    };
    let mut targets = deleted.chain(written).filter(may_reach).peekable();
    targets.peek()?;
    let history = Project::resolve(&paths::history_folder());
    // To delete the home folder or the project is worse, and another rule says so.
    let holds = |path: &Path| history.starts_with(path) && history.exists() && zones.vital_in(path).is_none();
    let (_, by, _) = zones.each(targets).find(|(target, _, is_deep)| {
        let path = target.entry();
        path.starts_with(&history) || *is_deep && holds(&path)
    })?;
    let harm = format!("{} would damage hook-undo's history in {}", zones.subject(by), zones.show(&history));
    let advice = "To make room, ask the user to run `hook-undo prune`.";
    Some(Finding::deny(Rule::UndoHistory, harm, advice).at(&history))
}
