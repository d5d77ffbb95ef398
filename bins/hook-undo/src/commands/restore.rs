//! `hook-undo restore`.

use std::io::Write;
use std::process::ExitCode;

use hookset::{Context, Invocation, Result, ensure};
use hookset_history::{By, Header, Record};

use super::{Here, carry_out, numbered, path_of};
use crate::options::Options;
use crate::words;

hookset::options! {
    pub(crate) struct Flags {
        /// As it was before this step; by default before the latest that changed or deleted it
        before: Option<u64>,
        /// Put it here, and leave the path itself as it is
        to: Option<String>,
        /// Only show the plan
        dry_run: bool,
        /// In a folder, also replace what has changed since. It is saved first
        force: bool,
        /// Has no effect, since restore does not ask
        yes: bool,
    }
}

pub(crate) fn run(run: Invocation<Options, Flags>, out: &mut dyn Write) -> Result<ExitCode> {
    let (path, flags) = (path_of(&run.operands[0])?, run.flags);
    let here = Here::find(run.project, &run.options, Some(&path));
    let name = words::name(&here.project, &path, false);
    ensure!(here.store.exists(), "there is no copy of {name}");
    let to = flags.to.as_deref().map(path_of).transpose()?;
    if let Some(to) = &to {
        ensure!(
            flags.force || to.symlink_metadata().is_err(),
            "{} exists (--force replaces it)",
            to.display()
        );
    }
    let mut history = here.lock()?;
    history.refresh(std::slice::from_ref(&path))?;
    let records = here.store.records();

    let has_lost = |record: &&Record| record.below(&path).iter().any(|change| change.before.is_some());
    let has_deleted = |record: &&Record| record.change(&path).is_some_and(|change| change.after.is_none());
    let is_agents = |record: &&Record| record.header.step.is_some() && record.header.by != By::Undo;
    let latest = || records.iter().rev();
    // Something that is gone comes back as it last was, whoever deleted it.
    let found = (latest().find(has_deleted).filter(|_| path.symlink_metadata().is_err()))
        .or_else(|| latest().filter(is_agents).find(has_lost))
        .or_else(|| latest().find(has_lost));
    let first = match flags.before.or(found.and_then(|record| record.header.step)) {
        Some(step) => numbered(&records, step)?.records[0].number,
        None => found.with_context(|| format!("there is no earlier state of {name}"))?.number,
    };
    let since = &records[records.partition_point(|record| record.number < first)..];
    let was_there =
        since.iter().find_map(|record| record.change(&path)).map(|change| change.before.is_some());
    ensure!(
        was_there.unwrap_or_else(|| path.symlink_metadata().is_ok()),
        "{name} was not there at that time"
    );

    let plan = history.plan_restore(since, &path, to.as_deref(), flags.force)?;
    drop(records);
    carry_out::show(&here, &plan, out)?;
    if flags.dry_run {
        return Ok(ExitCode::SUCCESS);
    }
    let header = Header { summary: format!("restore {name}"), ..Header::default() };
    carry_out::apply(&here, &mut history, (plan, None), header, out)
}
