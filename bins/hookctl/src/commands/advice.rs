//! What may keep hooks that were just added from working as the user expects.

use std::collections::BTreeSet;
use std::path::Path;

use hookset::Project;
use hookset::client::Client;
use hookset_claude::json::Finding;

use crate::edit::{FOREIGN_NAME, Owner, Program, Scope, Target, is_same_file};
use crate::family;
use crate::model::Start;
use crate::ui;

pub(super) fn give(programs: &[Program], targets: &[Target], is_local_wish: bool) {
    let mut lines = about_programs(programs, targets);
    lines.extend(conditions(targets));
    for target in targets {
        lines.extend(about_scope(target, is_local_wish));
        match target.client {
            Client::Claude => lines.extend(about_claude(programs, target)),
            _ => lines.extend(doubles(target)),
        }
    }
    lines.extend(losses(programs, targets));
    let mut seen = BTreeSet::new();
    lines.iter().filter(|line| seen.insert(*line)).for_each(ui::aside);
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

/// What the user must do for the clients to load the files.
fn conditions(targets: &[Target]) -> Vec<String> {
    let titles = |is_meant: fn(&Target) -> bool| {
        let titles: Vec<_> = targets.iter().filter(|it| is_meant(it)).map(|it| it.client.title()).collect();
        (!titles.is_empty()).then(|| ui::series(&titles))
    };
    let in_root = titles(|target| match target.client {
        Client::Claude => target.scope == Scope::Project,
        client => client == Client::Gemini && target.scope != Scope::User,
    });
    let trusted = titles(|target| match target.client {
        Client::Copilot | Client::Cursor => target.scope != Scope::User,
        client => client == Client::Gemini,
    });
    let lines = [
        in_root.map(|titles| format!("start {titles} in the project's root to load the hooks")),
        trusted.map(|titles| format!("trust the folder in {titles}, or no hook runs")),
    ];
    lines.iter().flatten().map(|text| ui::warning(text)).collect()
}

/// Where the hooks reach fewer or more people than the user may think.
fn about_scope(target: &Target, is_local_wish: bool) -> Option<String> {
    let (title, file) = (target.client.title(), ui::path(&target.path));
    let is_ignored = || target.project.checkout().is_some_and(|checkout| checkout.ignores(&target.path));
    Some(match target.scope {
        Scope::Local if is_home(&target.project) => {
            ui::warning("these hooks are only for your home folder; --scope user is for every project")
        }
        Scope::Project if !is_local_wish && is_ignored() => {
            ui::warning(&format!("git ignores {file}, so your team will not get it; `git add -f` it"))
        }
        _ if target.client == Client::Claude || !is_local_wish => return None,
        Scope::Local => {
            ui::note("local hooks are yours alone and kept out of git; --scope project shares them")
        }
        Scope::Project => {
            ui::note(&format!("{title} has no local settings, so the hooks are in the project's {file}"))
        }
        Scope::User => return None,
    })
}

pub(super) fn is_home(project: &Project) -> bool {
    std::env::home_dir().is_some_and(|home| is_same_file(&home, project.root()))
}

/// What the hooks cannot do. Each loss has one line, for all the clients that share it.
fn losses(programs: &[Program], targets: &[Target]) -> Vec<String> {
    let of = |program: &Program| {
        let in_client = |Target { client, .. }: &Target| {
            let title = client.title();
            let losses = program.losses(*client).into_iter();
            losses.map(move |loss| (loss.trim_start_matches(title).trim().into(), title))
        };
        let losses = grouped(targets.iter().flat_map(in_client)).into_iter();
        losses.map(|(loss, titles)| format!("{} {loss}", titles.join("/"))).collect::<Vec<_>>()
    };
    let all =
        programs.iter().flat_map(|program| of(program).into_iter().map(|loss| (loss, program.name.as_str())));
    let line = |(loss, names): (String, Vec<&str>)| match names.len() > 1
        && names.iter().all(|name| family::has(name))
    {
        true => ui::note(&loss),
        false => ui::note(&format!("{}: {loss}", names.join(", "))),
    };
    grouped(all).into_iter().map(line).collect()
}

/// The names for each text, in the order in which they came.
fn grouped<'a>(pairs: impl Iterator<Item = (String, &'a str)>) -> Vec<(String, Vec<&'a str>)> {
    let mut groups: Vec<(String, Vec<_>)> = Vec::new();
    for (text, name) in pairs {
        match groups.iter_mut().find(|(known, _)| *known == text) {
            Some((_, names)) => names.push(name),
            None => groups.push((text, vec![name])),
        }
    }
    groups
}

/// Which hooks the client runs from the user's file and from the project's. Any other of the user's gives way.
fn doubles(target: &Target) -> Option<String> {
    let files = Target::all_in(target.client, &target.project);
    let editors: Vec<_> = files.iter().filter_map(|file| file.edit(true).ok()).collect();
    let [users, projects] = editors.as_slice() else { return None };
    let is_double = |name: &String| {
        let gives_way = projects.memory.has_program(name) || target.project.is_listed();
        projects.managed(target).iter().any(|other| other.name == *name) && !gives_way
    };
    let names = users.managed(target).into_iter().map(|owner| owner.name);
    let names: Vec<_> =
        names.filter(|name| !family::GUARDS.contains(&name.as_str())).filter(is_double).collect();
    let (title, names) = (target.client.title(), names.join(", "));
    let text = format!(
        "{title} has {names} from you and from this project, and runs both until you run `hookctl trust`"
    );
    (!names.is_empty()).then(|| ui::warning(&text))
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
