//! Commands that delete untracked files.

use std::collections::BTreeSet;
use std::path::Path;

use hookset::git::Change;
use hookset::{Context, ensure, text};

use super::command::{GitCommand, Judged};
use super::converted::are_same;
use super::earlier::JOIN_THEM;
use super::overwrite::untracked_changes;
use super::repository::Repository;
use super::versions::{INDEX, Keepers, Kind, Version};

impl GitCommand<'_> {
    pub(super) fn clean(&self) -> Judged {
        let run = self.run;
        let forces = run.flags().filter(|flag| flag.is("-f --force")).count();
        if run.has("-n --dry-run") || run.has("-i --interactive") && run.input.is_none() && forces == 0 {
            return Ok(None);
        }
        let Some(repository) = self.repository()? else { return Ok(None) };
        if forces == 0 && self.setting(&repository, "clean.requireForce") != Some(false) {
            return Ok(None);
        }
        // `-ff` adds the repositories inside this one to the list.
        let mut dry_run = vec!["-c", "core.quotePath=false", "clean", "-n"];
        dry_run.extend((forces > 1).then_some("-ff"));
        dry_run.extend(["-d", "-x", "-X"].into_iter().filter(|option| run.has(option)));
        dry_run.extend(run.values("-e --exclude").flat_map(|pattern| ["-e", pattern]));
        let paths: Vec<_> = match run.operands() {
            paths if paths.iter().all(|path| path.is_known()) => {
                paths.iter().map(|path| path.as_str()).collect()
            }
            _ => vec!["."],
        };
        let listed = repository.git.text([&dry_run[..], &["--"], &paths].concat())?;
        let below = repository.folder.strip_prefix(&repository.top)?;
        let files = listed.lines().filter_map(|line| line.strip_prefix("Would remove "));
        let mut versions: Vec<_> = (files.map(|file| from_top(below, file)))
            .flat_map(|path| self.untracked(&repository, &path))
            .collect();

        let unaware = self.earlier(&repository, Vec::new());
        let may_be_saved = unaware.restaged || !unaware.stashes.is_empty();
        let mut changes = untracked_changes(&repository, &versions, may_be_saved && run.has("-x -X"))?;
        if unaware.restaged && !run.has("-X") {
            let paths = if paths.is_empty() { &["."] } else { &paths[..] };
            changes
                .extend(repository.comparing()?.status(&[&["--untracked-files=no", "--"], paths].concat())?);
        }
        let earlier = self.earlier(&repository, changes);
        let untracked = earlier.changes.iter().filter(|change| matches!(change.index, '?' | '!'));
        let mut left: BTreeSet<_> = untracked.map(|change| &*change.path).collect();
        versions.retain(|version| left.remove(&*version.path));
        versions.extend(left.into_iter().map(|path| Version::file(path, Kind::Untracked, None)));

        let lost = self.lost(&repository, versions, &Keepers::of_files(&earlier))?;
        let advice = match run.has("-x -X") {
            false if earlier.may_not_save => JOIN_THEM,
            true => "Name only build output and paths that you made. Ignored files are in no commit.",
            false => "Put them aside with `git stash -u`, or name only paths that you made.",
        };
        let finding = self.refuse("delete the untracked", &lost, advice);
        let has_untracked = || repository.has("refs/stash^3").unwrap_or(true);
        ensure!(
            finding.is_some() || !earlier.popped || !has_untracked(),
            "a stash is put back just before it"
        );
        Ok(finding)
    }

    pub(super) fn worktree(&self) -> Judged {
        let Some(name) = self.run.operands().first() else { return Ok(None) };
        let target = self.run.target(name);
        if self.zones.is_scratch_target(&target) {
            return Ok(None);
        }
        let mut folder = self.folder(name).context("its worktree is not known before it runs")?;
        // Git also takes the last parts of a worktree's path.
        if !folder.exists()
            && let Some(repository) = self.repository()?
        {
            let listed = repository.lines(&["worktree", "list", "--porcelain"])?;
            let mut all = listed.iter().filter_map(|line| line.strip_prefix("worktree ")).map(Path::new);
            folder = all.find(|path| path.ends_with(name.as_str())).map_or(folder, Path::to_owned);
        }
        let linked = self.repository_at(&folder).filter(|worktree| worktree.folder.join(".git").is_file());
        let Some(worktree) = linked else { return Ok(None) };
        match self.deleted_work_tree(&worktree)? {
            None => self.detached_commits(&worktree),
            found => Ok(found),
        }
    }

    /// A whole work tree goes, with what git ignores in it.
    pub(super) fn deleted_work_tree(&self, repository: &Repository) -> Judged {
        let earlier = self.earlier(repository, repository.comparing()?.status(&["--ignored"])?);
        let mut versions = self.versions_of(repository, earlier.changes.iter());
        // People copy their settings into a new worktree.
        let main = repository.main_top();
        let is_copy = |path: &str| {
            main.as_ref().is_some_and(|main| are_same(&main.join(path), &repository.top.join(path)))
        };
        versions.retain(|version| version.kind != Kind::Untracked || !is_copy(&version.path));
        let lost = self.lost(repository, versions, &Keepers::of_files(&earlier))?;
        let is_ignored = |file: &Path| {
            earlier.changes.iter().any(|it| it.index == '!' && repository.top.join(&it.path) == file)
        };
        let advice = match self.inside {
            _ if lost.iter().any(|loss| is_ignored(&loss.file)) => {
                "Move what git ignores out of it, and commit the rest."
            }
            Some(_) => "Put them aside with `git stash -u`.",
            None => "Commit them in that worktree first.",
        };
        Ok(self.refuse("discard changes to", &lost, advice))
    }

    /// All that these changes hold, on the disk and in the index.
    pub(super) fn versions_of<'c>(
        &self,
        repository: &Repository,
        changes: impl Iterator<Item = &'c Change>,
    ) -> Vec<Version> {
        let mut versions = Vec::new();
        for Change { index, work_tree, path } in changes {
            if matches!(index, '?' | '!') {
                versions.extend(self.untracked(repository, path));
                continue;
            }
            let is_staged = matches!(index, 'M' | 'T' | 'A') && *work_tree != 'A' && *work_tree != 'U';
            versions.extend(is_staged.then(|| Version::staged(path, Some("HEAD"))));
            if (!is_staged || *work_tree != ' ') && repository.top.join(path).symlink_metadata().is_ok() {
                versions.push(Version::file(path, Kind::Tracked, Some(INDEX)));
            }
        }
        versions
    }
}

/// A path that git has printed in the folder `below` the top, as one from the top.
fn from_top(below: &Path, printed: &str) -> String {
    let printed = match printed.strip_prefix('"').and_then(|rest| rest.strip_suffix('"')) {
        Some(quoted) => {
            let parts = quoted
                .split(r"\\")
                .map(|it| it.replace("\\\"", "\"").replace(r"\t", "\t").replace(r"\n", "\n"));
            parts.collect::<Vec<_>>().join(r"\")
        }
        None => printed.into(),
    };
    let mut path = below.to_owned();
    for part in printed.split('/').filter(|part| !matches!(*part, "" | ".")) {
        if part != ".." || !path.pop() {
            path.push(part);
        }
    }
    text::portable(&path)
}
