//! Which repositories, branches, tags and stashes a record has lost.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use hookset::text;

use crate::objects::Objects;
use crate::repository::{STASH, around, git, stashes};
use crate::{Change, LostRef, Record};

/// Fills in what the record's changes did to repositories. The disk must still be as they left it.
pub(crate) fn explain(record: &mut Record, objects: &Objects) {
    let mut whole: Vec<PathBuf> = Vec::new();
    let mut touched = BTreeSet::new();
    for change in &record.changes {
        let Some((repository, _)) = around(&change.path) else { continue };
        touched.insert(repository);
        // A submodule's or a worktree's own folder in there comes and goes as one.
        let is_head = change.path.ends_with("HEAD") && change.before.is_some() != change.after.is_some();
        let is_own = |folder: &&Path| {
            let mut inside = folder.strip_prefix(repository).unwrap_or(folder).iter();
            inside.next().is_none_or(|first| first == "modules" || first == "worktrees")
                && !inside.any(|part| part == "logs" || part == "refs")
        };
        whole.extend(change.path.parent().filter(|_| is_head).filter(is_own).map(PathBuf::from));
    }
    let mut lost = Vec::new();
    for repository in touched {
        if whole.iter().any(|whole| repository.starts_with(whole)) {
            continue;
        }
        let before = refs_before(record, repository, objects);
        let is_deleted = |change: &Change| change.after.is_none();
        let has_deleted = |inside: &str| record.below(&repository.join(inside)).iter().any(is_deleted);
        let targets = || before.iter().map(|old| format!("{}\n", old.target)).collect::<String>();
        let is_sound =
            || git(repository, &["rev-list", "--no-walk", "--quiet", "--all", "--stdin"], &targets());
        if !repository.join("refs").is_dir() || has_deleted("objects") && is_sound().is_err() {
            whole.push(repository.into());
        } else if !before.is_empty() {
            let packed = text::read(&repository.join("packed-refs")).ok().flatten().unwrap_or_default();
            let packed: BTreeSet<_> = packed_refs(&packed).map(|(name, _)| name).collect();
            lost.extend(
                before
                    .into_iter()
                    .filter(|old| !packed.contains(&*old.name) || old.is_stash())
                    .filter(|old| !old.is_loose()),
            );
        }
    }
    whole.sort();
    whole.dedup_by(|inner, outer| inner.starts_with(outer));
    (record.header.repositories, record.header.lost_refs) = (whole, lost);
}

fn packed_refs(packed: &str) -> impl Iterator<Item = (&str, &str)> {
    packed.lines().filter_map(|line| line.split_once(' ')).map(|(target, name)| (name, target))
}

/// The branches, tags and stashes in the files that changed, as they were.
fn refs_before(record: &Record, repository: &Path, objects: &Objects) -> Vec<LostRef> {
    let old = |change: &Change| Some(text::decode(&objects.read(&change.before?)?).into_owned());
    let old_file = |inside: &str| record.change(&repository.join(inside)).and_then(old).unwrap_or_default();
    let mut named: BTreeMap<String, String> =
        packed_refs(&old_file("packed-refs")).map(|(name, target)| (name.into(), target.into())).collect();
    for change in record.below(&repository.join("refs")) {
        let name = text::portable(change.path.strip_prefix(repository).unwrap_or(&change.path));
        named.extend(old(change).map(|target| (name, target.trim().into())));
    }
    let is_kept = |name: &str| {
        (name.starts_with("refs/heads/") || name.starts_with("refs/tags/")) && !name.ends_with(".lock")
    };
    let lost = |name: &str, target: &str, message: &str| {
        let is_id = target.len() >= 40 && target.bytes().all(|byte| byte.is_ascii_hexdigit());
        let repository = repository.into();
        is_id.then(|| LostRef {
            repository,
            name: name.into(),
            target: target.into(),
            message: message.into(),
        })
    };
    let named =
        named.iter().filter(|(name, _)| is_kept(name)).filter_map(|(name, target)| lost(name, target, ""));
    let log = old_file("logs/refs/stash");
    named.chain(stashes(&log).filter_map(|(target, message)| lost(STASH, target, message))).collect()
}
