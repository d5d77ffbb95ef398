//! What the scripts of a call hold: those of packages, and the files that the agent wrote.

use std::cell::RefCell;
use std::path::Path;

use crate::{Finding, Guard, Scene};

/// Up to this size, judging a file costs less than asking the history who wrote it.
const SMALL: usize = 4 << 10;

/// All findings in the call and in its scripts.
pub(crate) fn judge<G: Guard>(guard: &G, scene: &Scene) -> Vec<Finding<G::Rule>> {
    let is_agents = |path: &Path| scene.work().is_some_and(|work| work.wrote(path));
    let judge = |wanted: &dyn Fn(&Path, usize) -> bool| match scene.effects.with_scripts(wanted) {
        // What follows a script that is too much to read must still be judged.
        Some(effects) if effects.limit().is_none() => scene.judging(&effects, |scene| guard.judge(scene)),
        _ => guard.judge(scene),
    };
    let assumed = RefCell::new(Vec::new());
    let findings = judge(&|path, size| {
        assumed.borrow_mut().extend((size <= SMALL).then(|| path.to_owned()));
        size <= SMALL || is_agents(path)
    });
    if findings.is_empty() || assumed.into_inner().iter().all(|path| is_agents(path)) {
        return findings;
    }
    judge(&|path, _| is_agents(path))
}
