//! The secrets in history, which no command shows.

use std::collections::BTreeSet;
use std::fs;
use std::path::Path;

use hookset::paths;
use hookset_history::{Kind, Record, Source, State};
use hookset_secrets::{Redactor, SecretFiles};
use tempfile::TempDir;

use super::Here;

/// The secret files in history, also under the names that they were moved or copied to or from.
pub(super) fn secret_paths<'a>(here: &Here, records: &'a [Record]) -> BTreeSet<&'a Path> {
    let files = SecretFiles::load(&here.project);
    let changes = || records.iter().flat_map(Record::visible);
    let paths: BTreeSet<&Path> = changes().map(|change| &*change.path).collect();
    let mut secret: BTreeSet<&Path> = paths.into_iter().filter(|path| files.kind(path).is_some()).collect();
    let states = |change: &'a hookset_history::Change| [change.before, change.after].into_iter().flatten();
    let ids =
        changes().filter(|change| secret.contains(&*change.path)).flat_map(states).filter(|it| it.size > 0);
    let mut ids: BTreeSet<u128> = ids.map(|state| state.id).collect();
    // The original of a copy need never have changed, nor lie in the project.
    let all = changes().flat_map(states).filter(|state| state.size > 0).map(|state| state.id).collect();
    ids.extend(here.store.present_ids(|path| files.kind(path).is_some(), &all));
    for Record { header, changes, .. } in records {
        let named = paths::possible_in(&header.summary).map(|word| paths::absolute(word, &header.project));
        for path in named.filter(|path| path.is_file() && files.kind(path).is_some()) {
            let size = path.metadata().map_or(0, |meta| meta.len());
            let is_copy = |state: &State| {
                size > 0 && state.size == size && here.store.contents(state) == fs::read(&path).ok()
            };
            ids.extend(
                changes.iter().filter_map(|change| change.after).filter(is_copy).map(|state| state.id),
            );
        }
    }
    for change in changes() {
        let is_moved = matches!(&change.source, Source::Moved(from) if secret.contains(&**from));
        if is_moved || states(change).any(|state| ids.contains(&state.id)) {
            secret.insert(&change.path);
        }
    }
    secret
}

/// One that also knows the values which secret files held earlier. It reads them from the folder.
pub(super) fn redactor(here: &Here, records: &[Record]) -> (Redactor, Option<TempDir>) {
    const MOST: usize = 200;
    let redactor = Redactor::new(&here.project);
    let mut seen = BTreeSet::new();
    let versions = records.iter().rev().flat_map(Record::visible).flat_map(|change| {
        [change.before, change.after].into_iter().flatten().map(|state| (&change.path, state))
    });
    let versions = versions.filter(|(path, state)| {
        state.kind == Kind::File
            && state.size < 1 << 20
            && redactor.files().kind(path).is_some()
            && seen.insert(state.id)
    });
    // Among the copies, pruning clears up after a kill.
    let folder = tempfile::tempdir_in(here.store.folder().join("objects")).ok();
    let copy = |(number, (path, state)): (usize, (&std::path::PathBuf, State))| {
        let outer = path.parent().and_then(Path::file_name).unwrap_or_default();
        let copy = folder.as_ref()?.path().join(number.to_string()).join(outer).join(path.file_name()?);
        fs::create_dir_all(copy.parent()?).ok()?;
        fs::write(&copy, here.store.contents(&state)?).ok().map(|()| copy)
    };
    let copies: Vec<_> = versions.take(MOST).enumerate().filter_map(copy).collect();
    (redactor.including(copies), folder)
}
