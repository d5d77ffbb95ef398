//! What a script may delete as part of a build.
//!
//! Output has many more names than the usual ones, and a project's scripts know them.

use std::path::Path;

use hookset::effects::{Delete, ScriptKind};
use hookset_guard::{among, matches_any};

use crate::output::names_output;
use crate::zones::{Zone, Zones};

/// Folders of what people write, or of what a running program has stored.
const WORK: &str = "src source sources app apps packages test tests migrations notes data *[-_]data pgdata db \
    database databases storage uploads media backup backups .git";
/// Names that are output often enough, though not always.
const OFTEN_OUTPUT: &str = "lib lib[-_]* es esm cjs umd types typings bin gen generated public site www output \
    release bundle dist[-_]* build[-_]*";
/// Programs that make nothing again.
const NO_BUILD: &str =
    "echo printf true : exit cd ls rm rimraf del-cli shx mkdir touch git npx npm pnpm yarn";

/// Whether `delete` is in a script, and takes with `path` only what a build makes again.
pub(crate) fn is_cleaning(zones: &Zones, delete: &Delete, path: &Path) -> bool {
    let Some(script) = delete.script.as_deref().filter(|_| zones.vital_in(path).is_none()) else {
        return false;
    };
    // `data/*` takes the folder `data`.
    let empties = delete.target.wildcard.as_ref().is_some_and(|wildcard| wildcard.everything);
    let named = path.parent().filter(|_| empties).unwrap_or(path);
    let name = named.file_name().unwrap_or_default().to_string_lossy();
    let of_package = script.kind == ScriptKind::Package;
    if zones.zone(path) != Zone::Project {
        let is_cache = |part: &str| matches_any(part, "*[cC]ache* DerivedData");
        return of_package
            && (!path.exists()
                || names_output(path)
                || named.iter().filter_map(|part| part.to_str()).any(is_cache));
    }
    let may_be_output = if of_package { !matches_any(&name, WORK) } else { matches_any(&name, OFTEN_OUTPUT) };
    let later = zones.effects.runs.iter().skip(delete.by.map_or(0, |by| by + 1));
    let is_rebuilt = || later.clone().any(|run| run.script.is_some() && !among(run.canonical(), NO_BUILD));
    may_be_output
        && named != zones.project.root()
        && ((of_package && is_rebuilt()) || !zones.tracked.has(path, path))
}
