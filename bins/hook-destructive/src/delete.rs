//! Recursive and wildcard deletes.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};

use hookset::effects::{Delete, DeleteKind, Filter, Location};
use hookset::git::Git;
use hookset::{Checkout, Project};

use hookset_guard::first_not_exempt;

use crate::cleaning::is_cleaning;
use crate::moved::Moves;
use crate::options::{Finding, Rule};
use crate::output::{is_output_name, names_output};
use crate::zones::{Zone, Zones};

const NAME_IT: &str = "Write the path out, so that it can be checked.";
const LEAVE_IT: &str = "Delete only what you made, by name, or leave this to the user.";
const SET_IT_ASIDE: &str = "If it is only in the way, move it aside. Otherwise ask the user.";
const SET_THEM_ASIDE: &str =
    "Delete only what you made, by name. If the others are in the way, move them aside.";
const COMMITTED: &str = "Remove what is committed with `git rm -r`. If the rest is only in the way, move it aside. Otherwise ask the user.";

pub(crate) fn judge(zones: &Zones) -> Vec<Finding> {
    let into_nothing = |delete: &Delete| {
        zones.effects.run(delete.by).and_then(|run| run.operands().last()).is_some_and(|to| to == "/dev/null")
    };
    let lasting = zones.each(&zones.effects.deletes).filter(|delete| match delete.kind {
        DeleteKind::Remove | DeleteKind::Mirror => true,
        DeleteKind::Move => into_nothing(delete),
        DeleteKind::Git => false,
    });
    let moves = zones.effects.deletes.iter().filter(|delete| delete.kind == DeleteKind::Move);
    let moved = &moves.filter_map(|delete| Some((delete.target.exact()?, delete.by))).collect();
    let earlier = &Moves::new(zones);
    earlier.note();
    lasting.filter_map(|delete| Deletion { zones, delete, moved, earlier }.judge()).collect()
}

struct Deletion<'a> {
    zones: &'a Zones<'a>,
    delete: &'a Delete,
    /// What the call moves away, and the run that does it.
    moved: &'a BTreeMap<&'a Path, Option<usize>>,
    earlier: &'a Moves<'a>,
}

impl Deletion<'_> {
    fn judge(&self) -> Option<Finding> {
        let target = &self.delete.target;
        let many = self.is_recursive() || target.wildcard.is_some() || self.takes_a_list();
        if !many || target.fresh || target.filter.as_ref().is_some_and(|filter| filter.only_empty()) {
            return None;
        }
        match (&target.location, &target.filter) {
            (Location::Exact, None) => self.one(&target.entry()),
            (Location::Exact, Some(filter)) => {
                self.filtered(&target.real(), filter).or_else(|| self.moved_among_picked(&target.real()))
            }
            (Location::Within(folder), _) => self.somewhere_in(&Project::resolve(folder)),
            (Location::Unknown, _) => Some(self.unknown()),
            (Location::Remote, _) => self.remote(),
        }
    }

    fn is_recursive(&self) -> bool {
        self.delete.recursive || self.delete.kind == DeleteKind::Mirror || self.delete.target.filter.is_some()
    }

    /// Whether one unknown word stands for any number of files, as in `git ls-files | xargs rm`.
    fn takes_a_list(&self) -> bool {
        let effects = self.zones.effects;
        let parent = effects.run(self.delete.by).and_then(|run| effects.run(run.parent));
        matches!(self.delete.target.location, Location::Unknown | Location::Within(_))
            && parent.is_some_and(|run| run.is("xargs"))
    }

    fn one(&self, path: &Path) -> Option<Finding> {
        let wildcard = self.delete.target.wildcard.as_ref();
        let narrow = wildcard.is_none_or(|wildcard| !wildcard.everything);
        let in_project = self.zones.zone(path) == Zone::Project;
        let harmless = match fs::symlink_metadata(path) {
            Ok(_) if self.is_carried_in() => self.is_put_back() || path.is_file() && is_committed(path),
            Ok(found) if found.is_dir() && self.is_recursive() => {
                in_project && self.is_emptied(&self.delete.target.path)
            }
            Ok(_) => wildcard.is_none() || (narrow && in_project),
            Err(_) => in_project,
        };
        if harmless { None } else { self.loss(path) }
    }

    /// Whether the target is only deleted because the call first moves it into a folder that is.
    fn is_carried_in(&self) -> bool {
        let (effects, own) = (self.zones.effects, self.delete);
        let Some(away) = self.moved.get(&*own.target.path).filter(|away| own.recursive && **away < own.by)
        else {
            return false;
        };
        let takes_it = |other: &Delete| {
            let emptied = other.target.wildcard.as_ref().and(other.target.path.parent());
            let folder = emptied.unwrap_or(&other.target.path);
            effects.writes.iter().any(|write| write.by == *away && write.target.path.starts_with(folder))
        };
        effects
            .deletes
            .iter()
            .find(|other| other.by == own.by && takes_it(other))
            .is_some_and(|other| other.target != own.target)
    }

    /// Whether the call, having moved the target away, writes it again before the delete.
    fn is_put_back(&self) -> bool {
        let (path, by) = (&self.delete.target.path, self.delete.by);
        let away = self.moved.get(&**path).copied().flatten();
        let fills = |written: &Path| {
            written.starts_with(path) || written.ends_with("*") && written.parent() == path.parent()
        };
        self.zones
            .effects
            .writes
            .iter()
            .any(|write| away < write.by && write.by < by && fills(&write.target.path))
    }

    /// Whether `folder` holds no file but those that the call is sure to have moved out of it by then.
    fn is_emptied(&self, folder: &Path) -> bool {
        let effects = self.zones.effects;
        let has_worked = |by: &Option<usize>| {
            by.zip(effects.run(self.delete.by)).is_some_and(|(mover, run)| effects.has_worked(mover, run))
        };
        let is_gone = |entry: fs::DirEntry| {
            self.moved.get(&*entry.path()).is_some_and(has_worked)
                || (entry.file_type().is_ok_and(|kind| kind.is_dir()) && self.is_emptied(&entry.path()))
        };
        fs::read_dir(folder).is_ok_and(|mut entries| entries.all(|entry| entry.is_ok_and(is_gone)))
    }

    fn filtered(&self, folder: &Path, filter: &Filter) -> Option<Finding> {
        let zone = self.zones.zone(folder);
        if self.zones.is_all_scratch(folder) || self.is_dispensable(folder) {
            return None;
        }
        let is_touched = || self.zones.work().is_some_and(|work| work.has_touched(folder));
        if zone == Zone::Outside && self.zones.work_tree_of(folder).is_none() {
            let own_picks =
                || self.picked(folder).is_some_and(|all| all.iter().all(|path| self.zones.is_own(path)));
            return self
                .loss(folder)
                .filter(|_| self.zones.vital_in(folder).is_some() || !is_touched() || !own_picks());
        }
        let names = filter.names();
        let by_name = !names.is_empty() && names.iter().all(|name| name.contains(char::is_alphanumeric));
        let Some(picked) = self.picked(folder) else {
            let only_output = || {
                names.iter().all(|name| is_output_name(name)) && !self.zones.tracked.has_named(folder, &names)
            };
            let harm = format!("delete an unknown number of files in {}", self.zones.show(folder));
            let harmless = by_name && (zone == Zone::Scratch || only_output()) || self.zones.is_own(folder);
            return (!harmless).then(|| self.ask(&harm, "Narrow the search to a smaller folder.").at(folder));
        };
        // The same as `rm *.log` or `rm notes.txt`.
        let narrow = by_name
            && zone != Zone::Outside
            && (filter.max_depth() == Some(1) || (picked.len() == 1 && !names.concat().contains(['*', '?'])));
        let at_stake = picked.iter().filter(|path| (!narrow || path.is_dir()) && !self.may_go(path));
        let takes_all = !by_name
            && (self.delete.recursive || filter.max_depth().is_none())
            && self.zones.is_catastrophic(folder);
        let finding = self.loss(first_not_exempt(at_stake, |path| self.zones.is_exempt(path))?)?;
        Some(if takes_all { finding.final_if(true) } else { finding })
    }

    /// What the target's filter picks, below its `folder` with symlinks resolved.
    fn picked(&self, folder: &Path) -> Option<Vec<PathBuf>> {
        let target = &self.delete.target;
        let real = |path: PathBuf| {
            folder.components().chain(path.strip_prefix(&target.path).unwrap_or(&path).components()).collect()
        };
        Some(target.files()?.into_iter().map(real).collect())
    }

    fn moved_among_picked(&self, folder: &Path) -> Option<Finding> {
        self.earlier.lost_with(folder, self.delete)?;
        self.picked(folder)?.iter().find_map(|path| self.moved_into(path))
    }

    /// The loss of what an earlier call has moved into `path`.
    fn moved_into(&self, path: &Path) -> Option<Finding> {
        let first = self.earlier.lost_with(path, self.delete)?;
        let (zones, from) = (self.zones, self.zones.show(&first));
        let harm = format!(
            "{} would delete {}, which holds what was moved from {from}",
            zones.subject(self.delete.by),
            zones.show(path)
        );
        Some(Finding::deny(self.rule(), harm, "Move that back first, or leave this to the user.").at(first))
    }

    fn may_go(&self, path: &Path) -> bool {
        self.is_dispensable(path) || self.zones.is_own(path)
    }

    fn somewhere_in(&self, folder: &Path) -> Option<Finding> {
        let path = &self.delete.target.path;
        let name = path.file_name().unwrap_or_default().to_string_lossy();
        let harmless = match self.zones.zone(folder) {
            // An empty variable turns `/tmp/$NAME` into all of `/tmp`.
            Zone::Scratch => self.zones.is_scratch(folder) || !self.delete.target.may_be_whole_folder(),
            Zone::Project => {
                let narrow = !self.is_recursive()
                    && self.delete.target.wildcard.as_ref().is_some_and(|glob| !glob.everything);
                narrow
                    || !folder.exists()
                    || self.is_dispensable(folder)
                    || is_output_name(&name)
                    || self.begins_like_nothing_in(folder)
            }
            Zone::Outside => self.begins_like_own_work_in(folder),
        };
        (!harmless && !self.zones.is_own(folder)).then(|| self.unknown().at(folder))
    }

    /// Whether the known start of `probe-$ID` fits nothing that is worth keeping.
    fn begins_like_nothing_in(&self, folder: &Path) -> bool {
        self.beginning_like_it(folder).is_some_and(|paths| paths.iter().all(|path| self.may_go(path)))
    }

    fn begins_like_own_work_in(&self, folder: &Path) -> bool {
        let paths = self.beginning_like_it(folder).unwrap_or_default();
        !paths.is_empty() && paths.iter().all(|path| self.zones.is_own(path))
    }

    fn beginning_like_it(&self, folder: &Path) -> Option<Vec<PathBuf>> {
        let start = self.delete.target.known_start().split(['*', '?', '[']).next().unwrap_or_default();
        let fits = |entry: &fs::DirEntry| entry.file_name().to_string_lossy().starts_with(start);
        let entries = (!start.is_empty()).then(|| fs::read_dir(folder).ok())??;
        Some(entries.flatten().filter(fits).map(|entry| entry.path()).collect())
    }

    fn remote(&self) -> Option<Finding> {
        let target = &self.delete.target;
        let by_output_name = target
            .filter
            .as_ref()
            .map(|filter| filter.names())
            .is_some_and(|names| !names.is_empty() && names.iter().all(|name| is_output_name(name)));
        let narrow = !self.is_recursive() && target.wildcard.as_ref().is_some_and(|glob| !glob.everything);
        let harmless = self.zones.is_scratch_target(target)
            || by_output_name
            || (narrow && target.path.is_relative())
            || (self.delete.kind == DeleteKind::Remove && names_output(&target.path));
        let harm = format!("delete files in {} on another machine or in a container", target.path.display());
        (!harmless).then(|| self.ask(&harm, "List what is there first, and have the user confirm it."))
    }

    fn unknown(&self) -> Finding {
        let path = self.zones.show(&self.delete.target.path);
        self.ask(&format!("delete {path}, and what that is cannot be told before it runs"), NAME_IT)
    }

    fn is_dispensable(&self, path: &Path) -> bool {
        self.zones.is_dispensable(path) || is_cleaning(self.zones, self.delete, path)
    }

    fn loss(&self, path: &Path) -> Option<Finding> {
        if self.may_go(path) {
            return self.moved_into(path);
        }
        let (zones, shown) = (self.zones, self.zones.show(path));
        let wildcard =
            self.delete.target.wildcard.as_ref().filter(|_| !self.is_recursive() || !path.is_dir());
        let outside = if zones.zone(path) == Zone::Project { "" } else { ", outside the project" };
        let (lost, advice) = match (zones.vital_in(path), wildcard) {
            _ if self.delete.kind == DeleteKind::Mirror => (
                format!("all in {shown} that the source lacks"),
                "Copy without deleting, or show a dry run first.",
            ),
            (Some(_), _) if self.delete.target.filter.is_some() => {
                (format!("files all over {shown}"), LEAVE_IT)
            }
            (Some(vital), _) => (format!("{shown}, and with it {vital}"), LEAVE_IT),
            (None, _) if self.delete.target.filter.is_some() && !outside.is_empty() => {
                (format!("files in {shown}{outside}"), LEAVE_IT)
            }
            (None, Some(glob)) => (format!("all that {} matches{outside}", glob.pattern), SET_THEM_ASIDE),
            (None, None) if !outside.is_empty() => (format!("{shown}{outside}"), SET_IT_ASIDE),
            (None, None) => {
                let advice = if zones.tracked.has(path, path) { COMMITTED } else { SET_IT_ASIDE };
                (format!("{shown}, which no build makes again"), advice)
            }
        };
        let harm = format!("{} would delete {lost}", zones.subject(self.delete.by));
        Some(Finding::deny(self.rule(), harm, advice).at(path).final_if(self.is_catastrophic(path)))
    }

    /// Whether `path` goes with all of the home folder, the project or the system.
    fn is_catastrophic(&self, path: &Path) -> bool {
        let target = &self.delete.target;
        let by_name =
            |filter: &Filter| filter.names().iter().any(|name| name.contains(char::is_alphanumeric));
        let empties = self.is_recursive() && target.wildcard.as_ref().is_some_and(|glob| glob.everything);
        !target.filter.as_deref().is_some_and(by_name)
            && path.ancestors().take(1 + usize::from(empties)).any(|part| self.zones.is_catastrophic(part))
    }

    fn ask(&self, harm: &str, advice: &str) -> Finding {
        Finding::ask(self.rule(), format!("{} would {harm}", self.zones.subject(self.delete.by)), advice)
    }

    fn rule(&self) -> Rule {
        if self.is_recursive() { Rule::RecursiveDelete } else { Rule::WildcardDelete }
    }
}

/// Whether git has the file as it is.
fn is_committed(file: &Path) -> bool {
    Checkout::around(file).filter(|checkout| checkout.tracks(file)).is_some_and(|checkout| {
        let literal = format!(":(literal){}", file.display());
        Git::at(&checkout.top).status(&["--", &literal]).is_ok_and(|changes| changes.is_empty())
    })
}
