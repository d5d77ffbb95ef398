//! Changes of mode and owner. Nothing records what they were before.

use hookset::Project;
use hookset::effects::{Location, Run, Target};
use hookset_guard::{Scene, first_not_exempt};

use crate::options::{Finding, Rule};
use crate::zones::{Zone, Zones};

pub(crate) fn judge(zones: &Zones, run: &Run) -> Option<Finding> {
    if !matches!(run.canonical(), "chmod" | "chown" | "chgrp" | "setfacl") {
        return None;
    }
    // The first operand is the mode or the owner, unless that looks like an option: `chmod -x`.
    let named_otherwise = run.is("setfacl") || run.has("--reference -r -w -x");
    let (setting, paths) = match run.operands().split_first() {
        Some((first, rest)) if !named_otherwise => (first.as_str(), rest),
        _ => ("", run.operands()),
    };
    let targets: Vec<_> = paths.iter().map(|word| run.target(word)).collect();
    let quoted = Scene::quote(run);
    let recursive = |target: &&Target| run.has("-R --recursive") || target.filter.is_some();
    let is_exempt = |target: &&Target| target.exact().is_some() && zones.is_exempt(&target.real());
    let outside = targets.iter().filter(recursive).filter(|target| is_outside(zones, target));
    if let Some(target) = first_not_exempt(outside, is_exempt) {
        let harm = format!("{quoted} would change all in {}", zones.show(&target.path));
        let advice = "Change only the files that need it, by name.";
        return Some(match target.location {
            Location::Exact => Finding::deny(Rule::Permissions, harm + ", outside the project", advice)
                .at(target.real())
                .final_if(zones.is_catastrophic(&target.real())),
            _ => Finding::ask(Rule::Permissions, harm + ", which may lie outside the project", advice),
        });
    }
    if !run.is("chmod") || !opens_to_all(setting) {
        return None;
    }
    let harm = format!("{quoted} would let every user of the machine change and run these files");
    let finding = Finding::deny(
        Rule::Permissions,
        harm,
        "Grant only what is needed, as in `chmod u+x` or `chmod 755`.",
    );
    Some(match first_not_exempt(&targets, is_exempt) {
        Some(target) => finding.at(target.real()),
        None => finding,
    })
}

fn is_outside(zones: &Zones, target: &Target) -> bool {
    let in_project = match &target.location {
        Location::Exact => zones.zone(&target.real()) == Zone::Project,
        Location::Within(folder) => zones.zone(&Project::resolve(folder)) == Zone::Project,
        Location::Remote => target.path.is_relative(),
        Location::Unknown => false,
    };
    !in_project && !zones.is_disposable(target)
}

/// Whether a mode is `777` in any spelling. With the sticky bit it is how a temp folder is made.
fn opens_to_all(mode: &str) -> bool {
    if let Ok(bits) = u32::from_str_radix(mode, 8) {
        return bits & 0o1777 == 0o777;
    }
    let grants = |class: char, right: char| {
        mode.split(',')
            .filter_map(|clause| clause.split_once(['+', '=']))
            .any(|(who, rights)| who.contains([class, 'a']) && rights.contains(right))
    };
    ['r', 'w', 'x'].into_iter().all(|right| grants('o', right))
}
