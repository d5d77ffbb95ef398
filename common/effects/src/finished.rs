//! Calls that are over, of which only the folder that they ended in is known.

use std::path::{Path, PathBuf};

use crate::{Action, Effects, Place, of_action, of_command};

/// Stands for a folder that a command left by `cd ..`, and whose name is lost.
const LOST: &str = "…";

/// As [`of_action`], for a call that has run. `place` is where it ended, after the command's own `cd`.
///
/// The command is taken to have begun in the folder from which it leads there, if there is one.
pub fn of_finished_action(action: &Action, place: &Place) -> Effects {
    let effects = of_action(action, place);
    let moves = effects.runs.iter().any(|run| matches!(run.program.as_str(), "cd" | "pushd"));
    let touches_files = effects.reads.len() + effects.writes.len() + effects.deletes.len() > 0;
    let (Action::Shell { command, own_shell: true }, true) = (action, moves && touches_files) else {
        return effects;
    };

    let probe = of_command(&format!("{{ {command}\n}} && pwd"), place);
    let reached = probe.runs.last().and_then(|last| last.cwd.as_deref());
    match reached.and_then(|reached| start_of(place.cwd(), reached)) {
        Some(start) if start != place.cwd() => of_action(action, &place.in_folder(&start)),
        _ => effects,
    }
}

/// The folder from which a command leads to `end`, given that from `end` it would lead to `reached`.
fn start_of(end: &Path, reached: &Path) -> Option<PathBuf> {
    let (ups, downs) = end
        .ancestors()
        .enumerate()
        .find_map(|(ups, shared)| Some((ups, reached.strip_prefix(shared).ok()?)))?;
    let turn = end.ancestors().nth(downs.components().count()).filter(|_| end.ends_with(downs))?;
    Some(
        turn.components()
            .map(|part| part.as_os_str())
            .chain(std::iter::repeat_n(LOST.as_ref(), ups))
            .collect(),
    )
}
