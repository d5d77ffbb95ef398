//! The agent using hook-undo to drop what it keeps, or to copy a secret file out of it.

use hookset::effects::Run;
use hookset_guard::{Scene, commands};
use hookset_secrets::SecretFiles;

use crate::options::{Finding, Rule};

commands! {
    /// The commands that drop copies for good.
    fn dropping -> () {
        "hook-undo" => ".. prune|forget",
    }
}

pub(crate) fn judge(scene: &Scene) -> Vec<Finding> {
    let judge = |run: &Run| {
        if dropping(run).is_some() {
            let harm =
                format!("{} would drop copies that the user may need to undo a step", Scene::quote(run));
            return Some(Finding::ask(Rule::HookSettings, harm, "Leave this to the user."));
        }
        let files = run.has("--to").then(|| SecretFiles::load(scene.project))?;
        let mut paths = run.operands().iter().map(|word| run.target(word).path);
        let secret = paths.find(|path| files.kind(path).is_some() || files.is_store(path))?;
        let harm = format!("{} would copy {}, which holds secrets", Scene::quote(run), scene.show(&secret));
        Some(Finding::ask(Rule::SecretCopy, harm, "Restore it in its own place.").at(&secret))
    };
    let is_ours = |run: &&Run| run.is("hook-undo") && !run.remote && !run.asks_for_help();
    scene.effects.runs.iter().filter(is_ours).filter_map(judge).collect()
}
