//! `hook-undo status`, `prune` and `forget`.

use std::io::Write;
use std::process::ExitCode;

use hookset::{Invocation, Result, text};
use hookset_history::{Pruned, Store};

use super::{Here, path_of};
use crate::options::Options;
use crate::words;

pub(crate) fn status(run: Invocation<Options>, out: &mut dyn Write) -> Result<ExitCode> {
    let here = Here::find(run.project, &run.options, None);
    let (project, settings) = (&here.project, &here.settings);
    let top = Store::top_of(project);
    writeln!(out, "Project   {}", words::name(project, top, false))?;
    if !here.store.exists() {
        writeln!(
            out,
            "Nothing is covered: no session has run here with hook-undo. Add it with `hookctl add undo`."
        )?;
        return Ok(ExitCode::SUCCESS);
    }
    let status = here.lock()?.status(top)?;
    let records = here.store.records();
    let [size, total, most] = [status.size, status.total, settings.max_bytes].map(words::size);
    writeln!(out, "Store     {}", words::name(project, here.store.folder(), false))?;
    writeln!(out, "Size      {size}; all projects take {total} of {most}")?;
    let days = text::count(settings.days as usize, "day");
    writeln!(out, "Steps     {}, kept for {days}", here.steps(&records).len())?;
    writeln!(out, "Covered   {}", text::count(status.files, "file"))?;
    let (skipped, output): (Vec<_>, Vec<_>) = status.left_out.iter().partition(|path| settings.skips(path));
    for (mut paths, why) in [(output, "build output"), (skipped, "skipped")] {
        paths.sort_by_key(|path| (path.components().count(), !path.is_dir()));
        let names: Vec<_> = paths.iter().map(|path| words::name(project, path, path.is_dir())).collect();
        if !names.is_empty() {
            writeln!(out, "Left out  {} ({why})", words::some(&names, 10))?;
        }
    }
    for (gap, (path, count)) in &status.gaps {
        writeln!(out, "{}", words::gap(project, gap, path, *count))?;
    }
    Ok(ExitCode::SUCCESS)
}

pub(crate) fn prune(run: Invocation<Options>, out: &mut dyn Write) -> Result<ExitCode> {
    let here = Here::find(run.project, &run.options, None);
    // It writes nothing before it has made room.
    let store = Some(here.store).filter(Store::exists).or_else(|| Store::all().pop());
    let pruned = store.map(|store| store.lock(&here.settings)?.prune()).transpose()?;
    writeln!(out, "{}", dropped(pruned.unwrap_or_default()))?;
    Ok(ExitCode::SUCCESS)
}

pub(crate) fn forget(run: Invocation<Options>, out: &mut dyn Write) -> Result<ExitCode> {
    let (path, settings) = (path_of(&run.operands[0])?, run.options.settings(&run.project));
    let mut all = Pruned::default();
    // A call in any project may have named it.
    for store in Store::all() {
        let pruned = store.lock(&settings)?.forget(&path)?;
        all = Pruned { steps: all.steps + pruned.steps, copies: all.copies + pruned.copies };
    }
    writeln!(out, "{}", dropped(all))?;
    if path.symlink_metadata().is_ok() && !settings.skips(&path) {
        let name = words::name(&run.project, &path, path.is_dir());
        writeln!(
            out,
            "{name} is still there, so the next look copies it again. To prevent that, add it to the option `skip`."
        )?;
    }
    Ok(ExitCode::SUCCESS)
}

fn dropped(Pruned { steps, copies }: Pruned) -> String {
    format!(
        "Dropped {} and {copies} {}.",
        text::count(steps, "step"),
        if copies == 1 { "copy" } else { "copies" }
    )
}
