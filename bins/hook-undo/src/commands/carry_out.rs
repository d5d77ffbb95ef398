//! Showing a plan, and carrying it out.

use std::io::{self, IsTerminal, Write};
use std::path::Path;
use std::process::ExitCode;

use hookset::{Result, text};
use hookset_history::{Action, Header, History, Obstacle, Plan, Store};

use super::Here;
use crate::words;

/// From so many lines on, a folder stands for all in it.
const LONG: usize = 30;

pub(super) fn is_empty(plan: &Plan) -> bool {
    plan.actions.is_empty() && plan.refs.is_empty()
}

pub(super) fn show(here: &Here, plan: &Plan, out: &mut dyn Write) -> Result<()> {
    let mut rest = &plan.actions[..];
    while let Some(Action { path, found, wanted, .. }) = rest.first() {
        let repository = plan.repositories.iter().find(|whole| path.starts_with(whole));
        let is_folder = repository.is_some() || wanted.or(*found).is_some_and(|state| state.is_folder());
        let shown: &Path = repository.unwrap_or(path);
        let is_whole =
            repository.is_some() || plan.actions.len() > LONG && (found.is_none() || wanted.is_none());
        let count = if is_whole {
            rest.iter().take_while(|action| action.path.starts_with(shown)).count()
        } else {
            1
        };
        let verb = match (found, wanted) {
            _ if shown != path => "change back",
            (None, _) => "bring back",
            (_, None) => "remove",
            _ => "change back",
        };
        let inside = if count > 1 && repository.is_none() {
            format!(" and {} in it", text::count(count - 1, "path"))
        } else {
            String::new()
        };
        writeln!(out, "  {verb:11}  {}{inside}", words::name(&here.project, shown, is_folder))?;
        rest = &rest[count..];
    }
    plan.refs.iter().try_for_each(|lost| writeln!(out, "  bring back   {lost}"))?;
    show_stays(here, plan, &|_| true, out)
}

fn show_stays(here: &Here, plan: &Plan, is_news: &dyn Fn(&Path) -> bool, out: &mut dyn Write) -> Result<()> {
    for (path, obstacle) in plan.stays.iter().filter(|(path, _)| is_news(path)) {
        let is_inside = |whole: &std::path::PathBuf| path.starts_with(whole) && path != whole;
        if !(matches!(obstacle, Obstacle::TiedTo(_)) && plan.repositories.iter().any(is_inside)) {
            let name = words::name(&here.project, path, path.is_dir());
            writeln!(out, "  leave        {name}: {}", words::obstacle(&here.project, obstacle))?;
        }
    }
    for (lost, reason) in plan.refs_staying.iter().filter(|(lost, _)| is_news(Path::new(&lost.name))) {
        writeln!(out, "  leave        {lost}: {}", text::one_line(reason))?;
    }
    Ok(())
}

pub(super) fn exit_code(plan: &Plan) -> ExitCode {
    // A folder with something newer in it is as it should be.
    let is_whole = plan.stays.values().all(|it| *it == Obstacle::NotEmpty) && plan.refs_staying.is_empty();
    if is_whole { ExitCode::SUCCESS } else { ExitCode::FAILURE }
}

/// `shown` is the plan as the user has seen it, if that is another.
pub(super) fn apply(
    here: &Here,
    history: &mut History,
    (mut plan, shown): (Plan, Option<Plan>),
    header: Header,
    out: &mut dyn Write,
) -> Result<ExitCode> {
    out.flush()?;
    let known = shown.as_ref().unwrap_or(&plan);
    let mut told: Vec<std::path::PathBuf> = known.stays.keys().cloned().collect();
    told.extend(known.refs_staying.iter().map(|(lost, _)| lost.name.clone().into()));
    told.sort();

    let total = plan.actions.len();
    let (on_terminal, mut last) = (io::stderr().is_terminal(), 0);
    let mut progress = |count: usize| {
        let share = count.min(total) * if on_terminal { 100 } else { 10 } / total.max(1);
        if total >= 1000 && std::mem::replace(&mut last, share) != share {
            let end = if on_terminal && count < total { '\r' } else { '\n' };
            _ = write!(io::stderr(), "{count} of {total} paths{end}");
        }
    };
    let (project, top) = (here.project.root().into(), Store::top_of(&here.project).into());
    let step = history.apply(
        &mut plan,
        Header { tool: "hook-undo".into(), project, top, ..header },
        &mut progress,
    )?;
    show_stays(here, &plan, &|path| told.binary_search_by(|it| (**it).cmp(path)).is_err(), out)?;
    let count = plan.stays.len() + plan.refs_staying.len();
    let done = if exit_code(&plan) == ExitCode::SUCCESS {
        "Done".into()
    } else {
        format!("Done but for {}", text::count(count, "path"))
    };
    match step {
        Some(step) => writeln!(out, "{done}. To take this back, run `hook-undo revert {step}`.")?,
        None => writeln!(out, "Nothing was changed.")?,
    }
    Ok(exit_code(&plan))
}
