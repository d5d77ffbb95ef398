//! `hook-undo revert`.

use std::io::{self, Write};
use std::path::PathBuf;
use std::process::ExitCode;

use hookset::{Context, Invocation, Result, bail, ensure};
use hookset_history::{By, Header, History, Plan, Record, Step};

use super::{Here, carry_out, latest, list, numbered, secrets, steps_and_paths};
use crate::options::Options;

hookset::options! {
    pub(crate) struct Flags {
        /// Take back the whole last turn, or the turns of the steps that are named
        turn: bool,
        /// Do not ask
        yes: bool,
        /// Only show the plan
        dry_run: bool,
        /// Also replace what has changed since. It is saved first
        force: bool,
    }
}

pub(crate) fn run(run: Invocation<Options, Flags>, out: &mut dyn Write) -> Result<ExitCode> {
    let (named, paths) = steps_and_paths(&run.operands)?;
    let here = Here::find(run.project, &run.options, paths.first().map(|path| &**path));
    ensure!(here.store.exists(), "there is no history of {}", here.project.root().display());
    let flags = run.flags;
    let mut history = here.lock()?;
    let records = here.store.records();
    let steps = choose(&here, &records, &named, &paths, flags.turn)?;
    let (redactor, copies) = secrets::redactor(&here, &records);
    for step in &steps {
        writeln!(out, "Step {}: {}", step.number, list::call(step, &redactor))?;
    }
    let numbers: Vec<u64> = steps.iter().map(|step| step.number).collect();
    let is_of_steps = |record: &&Record| match flags.turn {
        true => steps.iter().any(|step| step.latest().header.turn == record.header.turn),
        false => record.header.step.is_some_and(|step| numbers.contains(&step)),
    };
    let has_moved = paths.is_empty() && records.iter().filter(is_of_steps).any(Record::moves_branch);
    drop((copies, steps));
    drop(records);

    let mut plan = plan(&mut history, &numbers, &paths, flags.force)?;
    carry_out::show(&here, &plan, out)?;
    if has_moved && plan.repositories.is_empty() {
        writeln!(out, "New commits and the current branch stay. `git reflog` shows how they were before.")?;
    }
    if flags.dry_run {
        return Ok(ExitCode::SUCCESS);
    }
    let mut shown = None;
    if !flags.yes && !carry_out::is_empty(&plan) {
        // The agent's calls go on while the user thinks.
        drop(history);
        if !agrees(out)? {
            return Ok(ExitCode::FAILURE);
        }
        history = here.lock()?;
        let fresh = self::plan(&mut history, &numbers, &paths, flags.force)?;
        shown = Some(std::mem::replace(&mut plan, fresh));
    }
    let listed: Vec<String> = numbers.iter().map(u64::to_string).collect();
    let reverts = if paths.is_empty() { numbers } else { Vec::new() };
    let header = Header { summary: format!("revert {}", listed.join(" ")), reverts, ..Header::default() };
    carry_out::apply(&here, &mut history, (plan, shown), header, out)
}

fn choose<'a>(
    here: &Here,
    records: &'a [Record],
    named: &[u64],
    paths: &[PathBuf],
    turn: bool,
) -> Result<Vec<Step<'a>>> {
    let all = here.steps(records);
    let mut steps: Vec<Step> =
        named.iter().map(|number| numbered(records, *number)).collect::<Result<_>>()?;
    if named.is_empty() {
        let step = latest(&all, if turn { &[] } else { paths });
        steps.push(step.context("there is no step to take back (see `hook-undo list`)")?.clone());
    }
    if turn {
        let turn_of =
            |step: &Step| Some(&step.latest().header).filter(|it| it.by != By::Undo).map(|it| it.turn);
        let turns: Vec<u64> = steps.iter().filter_map(turn_of).collect();
        let of_turn =
            |step: &Step| !step.is_reverted && turn_of(step).is_some_and(|turn| turns.contains(&turn));
        steps.extend(Step::all(records).into_iter().filter(of_turn));
    }
    steps.sort_by_key(|step| step.number);
    steps.dedup_by_key(|step| step.number);
    for path in paths {
        let touches = |record: &&Record| !record.below(path).is_empty();
        if !steps.iter().any(|step| step.records.iter().any(touches)) {
            bail!("{} is not among what would be taken back (see `hook-undo list`)", path.display());
        }
    }
    Ok(steps)
}

fn plan(history: &mut History, steps: &[u64], paths: &[PathBuf], force: bool) -> Result<Plan> {
    let chosen = |record: &Record| record.header.step.is_some_and(|step| steps.binary_search(&step).is_ok());
    history.plan_revert(&chosen, paths, force)
}

fn agrees(out: &mut dyn Write) -> Result<bool> {
    write!(out, "Go ahead? [y/N] ")?;
    out.flush()?;
    let mut answer = String::new();
    if io::stdin().read_line(&mut answer)? == 0 {
        writeln!(out, "\nNothing was changed. To go ahead without a question, add --yes.")?;
    }
    Ok(matches!(&*answer.trim().to_lowercase(), "y" | "yes"))
}
