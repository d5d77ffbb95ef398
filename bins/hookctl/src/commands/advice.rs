//! What may keep hooks that were just added from working as the user expects.

use std::collections::BTreeSet;
use std::path::Path;

use hookset::client::Client;
use hookset::{Result, trust};
use hookset_claude::json::Finding;

use super::add::Change;
use crate::edit::{FOREIGN_NAME, Owner, Program, Scope, Target};
use crate::family;
use crate::model::Start;
use crate::ui::{self, Paint};

pub(super) fn give(programs: &[Program], targets: &[Target], change: &Change) -> Result<()> {
    let mut lines = about_programs(programs, targets);
    for target in targets {
        lines.extend(about_place(target, change));
        lines.extend(losses(programs, target.client));
        match target.client {
            Client::Claude => lines.extend(about_claude(programs, target)),
            _ => lines.extend(settle_doubles(target, change.dry_run)?),
        }
    }
    let mut seen = BTreeSet::new();
    lines.iter().filter(|line| seen.insert(*line)).for_each(ui::aside);
    Ok(())
}

fn about_programs(programs: &[Program], targets: &[Target]) -> Vec<String> {
    let (mut warnings, mut off_path) = (Vec::new(), Vec::new());
    for program in programs {
        let shared = targets.iter().filter(|target| !target.is_personal());
        for spelling in shared.map(|target| program.spelling(target)).collect::<BTreeSet<_>>() {
            if Path::new(&spelling).is_absolute() {
                warnings.push(format!("others who share these settings need {spelling} too; put it on PATH"));
            } else if spelling == program.name && which::which(&spelling).is_err() {
                off_path.push(spelling);
            }
        }
        warnings.extend(program.description.problems.iter().cloned());
    }
    if !off_path.is_empty() {
        warnings.push(format!("shared settings look on PATH, which lacks {}", off_path.join(", ")));
    }
    warnings.iter().map(|warning| ui::warning(warning)).collect()
}

/// Where the client loads the file, and who else does.
fn about_place(target: &Target, change: &Change) -> Vec<String> {
    let (title, root, file) =
        (target.client.title(), ui::path(target.project.root()), ui::path(&target.path));
    let in_project = target.scope != Scope::User;
    let condition = match target.client {
        Client::Gemini if in_project => Some(format!(
            "start {title} in {root} itself, and trust that folder: in a subfolder it does not load {file}"
        )),
        Client::Gemini => Some(format!("{title} runs no hooks in a folder that you have not trusted")),
        Client::Copilot | Client::Cursor if in_project => {
            Some(format!("{title} runs these hooks only once you trust the folder in it"))
        }
        _ => None,
    };
    let is_local_wish = change.settings.is_none() && change.scope.is_none_or(|scope| scope == Scope::Local);
    let scope = match target.scope {
        _ if target.client == Client::Claude || !is_local_wish => None,
        Scope::Local => {
            Some("local hooks are yours alone and kept out of git; --scope project shares them".into())
        }
        Scope::Project => {
            Some(format!("{title} has no local settings, so the hooks are in the project's {file}"))
        }
        Scope::User => None,
    };
    condition.iter().map(|text| ui::warning(text)).chain(scope.iter().map(|text| ui::note(text))).collect()
}

/// What the hooks cannot do in the client, each loss once.
fn losses(programs: &[Program], client: Client) -> Vec<String> {
    let mut losses: Vec<(String, Vec<&str>)> = Vec::new();
    for program in programs {
        for loss in program.losses(client) {
            match losses.iter_mut().find(|(known, _)| *known == loss) {
                Some((_, names)) => names.push(&program.name),
                None => losses.push((loss, vec![&program.name])),
            }
        }
    }
    losses.iter().map(|(loss, names)| ui::note(&format!("{}: {loss}", names.join(", ")))).collect()
}

/// A user-wide guard steps back for a project's own only where the project is trusted. One whose tests the user
/// has had a hook run is that already, in all but name.
fn settle_doubles(target: &Target, dry_run: bool) -> Result<Option<String>> {
    let files = Target::all_in(target.client, &target.project);
    let editors: Vec<_> = files.iter().filter_map(|file| file.edit(true).ok()).collect();
    let [users, projects] = editors.as_slice() else { return Ok(None) };
    let (in_project, mut doubles) = (projects.managed(target), users.managed(target));
    doubles.retain(|owner| in_project.iter().any(|other| other.name == owner.name));
    if doubles.is_empty() || target.project.is_listed() || dry_run {
        return Ok(None);
    }
    if projects.memory.has_program("hook-tests") {
        trust::set(target.project.root(), true)?;
        let root = ui::path(target.project.root());
        return Ok(Some(format!(
            "{} {root}, so that your user-wide hooks step back for its own",
            "Trusted".good()
        )));
    }
    let names: Vec<_> = doubles.iter().map(|owner| owner.name.as_str()).collect();
    Ok(Some(ui::warning(&format!(
        "{} has {} from you and from this project, and runs both until you run `hookctl trust`",
        target.client.title(),
        names.join(", ")
    ))))
}

fn about_claude(programs: &[Program], target: &Target) -> Vec<String> {
    let mut lines = Vec::new();
    if programs.iter().any(|program| program.name == family::REDACT) {
        lines.push(ui::note("restart open sessions, so that hook-redact filters their shell commands"));
    }
    let settings = [target.path.clone()].into_iter().filter(|path| path.exists()).collect();
    let start = Start { settings, ..Start::default() };
    let Ok(setup) = start.load_in(target.project.clone()) else { return lines };
    let is_relevant = |finding: &Finding| matches!(finding.flaw.rule, "hooks-disabled" | "runs-twice");
    let fatal = setup.file(&target.path).into_iter().flat_map(|file| file.fatal.clone());
    for finding in fatal.chain(crate::lint::findings(&setup).into_iter().filter(is_relevant)) {
        lines.push(ui::warning(&format!("{}; {}", finding.brief(), finding.suggestion())));
    }
    let foreign = Owner::new(FOREIGN_NAME, target);
    if let Some(entry) = setup.entries().find(|entry| foreign.owns(&entry.node)) {
        let place = entry.scope_flag();
        lines.push(ui::note(&format!(
            "the hooks of {FOREIGN_NAME} still run too; `hookctl remove {FOREIGN_NAME} {place}` takes them out"
        )));
    }
    lines
}
