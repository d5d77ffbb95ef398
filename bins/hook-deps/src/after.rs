//! After a call: remember what the agent now knows.

use std::path::PathBuf;

use hookset::effects::{Action, Change, Effects, FilePatch, PatchKind, WriteKind};
use hookset::events::{PostToolUse, PostToolUseFailure};
use hookset::{Answer, Call, Reply, Result};

use crate::dependencies::DependenciesFile;
use crate::{Options, seen};

pub(crate) fn succeeded(call: PostToolUse, options: &Options) -> Answer<PostToolUse> {
    if let Some(source) = DependenciesFile::find(call.project(), &options.file)? {
        let effects = call.effects();
        let changed = changed_files(&effects);
        let known = match call.action() {
            // The agent has spelt out all that the file holds.
            Some(Action::Write(_)) => changed.clone(),
            Some(Action::Patch(patch)) => {
                let added = FilePatch::all_in(patch).into_iter().filter(|file| file.kind == PatchKind::Add);
                added.map(|file| call.cwd.join(file.path)).collect()
            }
            // The output of a background command has not reached the model.
            _ if call.is_background() => Vec::new(),
            _ => shown_files(&effects),
        };
        remember(&call, &source, &known, &changed)?;
    }
    Ok(Reply::pass())
}

/// A command that fails in the end may have made its edit all the same.
pub(crate) fn failed(call: PostToolUseFailure, options: &Options) -> Answer<PostToolUseFailure> {
    if let Some(source) = DependenciesFile::find(call.project(), &options.file)? {
        remember(&call, &source, &[], &changed_files(&call.effects()))?;
    }
    Ok(Reply::pass())
}

/// The files that a call would make, change or delete.
pub(crate) fn changed_files(effects: &Effects) -> Vec<PathBuf> {
    let is_idle = |change: &Change| match change {
        Change::Write(write) => write.kind == WriteKind::Create && write.target.path.exists(),
        _ => false,
    };
    let files = effects.changes().filter(|change| !is_idle(change)).flat_map(Change::files);
    files.filter(|path| !path.is_dir()).collect()
}

/// The files whose text the model was shown, whole or in part. The hits of a search are not their text.
pub(crate) fn shown_files(effects: &Effects) -> Vec<PathBuf> {
    let shown = effects.reads.iter().filter(|read| read.to.model && !read.search && read.revision.is_none());
    shown.filter_map(|read| read.target.files()).flatten().collect()
}

/// Notes the files that are now `known`, and follows the agent's own changes to those that were.
pub(crate) fn remember(
    call: &Call,
    source: &DependenciesFile,
    known: &[PathBuf],
    changed: &[PathBuf],
) -> Result<()> {
    if known.is_empty() && changed.is_empty() {
        return Ok(());
    }
    // A broken file is reported before an edit, and not again after each read.
    let Ok(dependencies) = source.parse() else { return Ok(()) };
    let contents = |file: &PathBuf| {
        let real = dependencies.tracked(call.project(), file)?;
        seen::fingerprint(&real).map(|fingerprint| (real, fingerprint))
    };
    let [known, changed] =
        [known, changed].map(|files| files.iter().filter_map(contents).collect::<Vec<_>>());
    if known.is_empty() && changed.is_empty() {
        return Ok(());
    }
    seen::state(call).update(|seen| {
        seen.extend(known);
        for (real, fingerprint) in changed {
            seen.entry(real).and_modify(|known| *known = fingerprint);
        }
    })
}
