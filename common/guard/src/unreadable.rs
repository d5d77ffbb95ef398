//! Calls that could not be read to their end.

use hookset::effects::{self, Effects};

use crate::scene::PATIENCE;
use crate::{Finding, Guard, Level, Scene};

pub(crate) fn limit<G: Guard>(scene: &Scene) -> Option<Finding<G::Rule>> {
    let late = || scene.is_late().then(|| format!("{} seconds for one call", PATIENCE.as_secs()));
    let limit = scene.effects.limit().map(|limit| limit.to_string()).or_else(late)?;
    let harm = format!("this command could not be checked: it is past the limit of {limit}");
    Some(Finding::ask(G::UNREADABLE, harm, "Split it into smaller commands."))
}

/// What the parts of a command that does not parse would do.
pub(crate) fn in_pieces<G: Guard>(guard: &G, scene: &Scene) -> Vec<Finding<G::Rule>> {
    let doubted = |finding: Finding<G::Rule>| Finding {
        level: Level::Ask,
        harm: format!("this command does not parse, and it seems that {}", finding.harm),
        advice: "Correct its syntax, so that it can be checked.".into(),
        ..finding
    };
    let judge = |effects: Effects| guard.judge(&scene.with(&effects));
    scene.each(effects::salvaged(scene.effects, scene.place)).flat_map(judge).map(doubted).collect()
}
