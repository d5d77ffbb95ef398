//! Recursive and wildcard deletes.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};

use hookset::Project;
use hookset::effects::{Delete, DeleteKind, Filter, Location};

use hookset_guard::first_not_exempt;

use crate::cleaning::is_cleaning;
use crate::options::{Finding, Rule};
use crate::output::{is_output_name, names_output, output_around};
use crate::zones::{Zone, Zones};

const NAME_IT: &str = "Write the path out, so that it can be checked.";
const LEAVE_IT: &str = "Delete only files that you can name, or leave this to the user.";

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
    lasting.filter_map(|delete| Deletion { zones, delete, moved }.judge()).collect()
}

struct Deletion<'a> {
    zones: &'a Zones<'a>,
    delete: &'a Delete,
    /// What the call moves away, and the run that does it.
    moved: &'a BTreeMap<&'a Path, Option<usize>>,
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
            (Location::Exact, Some(filter)) => self.filtered(&target.real(), filter),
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
            Ok(found) if found.is_dir() && self.is_recursive() => {
                in_project && self.is_emptied(&self.delete.target.path)
            }
            Ok(_) => wildcard.is_none() || (narrow && in_project),
            Err(_) => in_project,
        };
        if harmless { None } else { self.loss(path) }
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
        if zone == Zone::Outside {
            return self.loss(folder);
        }
        let names = filter.names();
        let by_name = !names.is_empty() && names.iter().all(|name| name.contains(char::is_alphanumeric));
        let Some(picked) = self.delete.target.files() else {
            let only_output = || {
                names.iter().all(|name| is_output_name(name)) && !self.zones.tracked.has_named(folder, &names)
            };
            let harm = format!("delete an unknown number of files in {}", self.zones.show(folder));
            let harmless = by_name && (zone == Zone::Scratch || only_output());
            return (!harmless).then(|| self.ask(&harm, "Narrow the search to a smaller folder.").at(folder));
        };
        // The same as `rm *.log` or `rm notes.txt`.
        let narrow = by_name
            && (filter.max_depth() == Some(1) || (picked.len() == 1 && !names.concat().contains(['*', '?'])));
        let real = |path: &PathBuf| folder.join(path.strip_prefix(&self.delete.target.path).unwrap_or(path));
        let at_stake =
            picked.iter().map(real).filter(|path| (!narrow || path.is_dir()) && !self.is_dispensable(path));
        self.loss(&first_not_exempt(at_stake, |path| self.zones.is_exempt(path))?)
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
            Zone::Outside => false,
        };
        (!harmless).then(|| self.unknown().at(folder))
    }

    /// Whether the known start of `probe-$ID` fits nothing that is worth keeping.
    fn begins_like_nothing_in(&self, folder: &Path) -> bool {
        let start = self.delete.target.known_start().split(['*', '?', '[']).next().unwrap_or_default();
        let fits = |entry: &fs::DirEntry| entry.file_name().to_string_lossy().starts_with(start);
        !start.is_empty()
            && fs::read_dir(folder).is_ok_and(|entries| {
                entries.flatten().filter(fits).all(|entry| self.is_dispensable(&entry.path()))
            })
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
        self.zones.is_scratch(path)
            || self.output(path).is_some_and(|output| !self.zones.tracked.has(output, path))
            || is_cleaning(self.zones, self.delete, path)
    }

    fn output<'a>(&self, path: &'a Path) -> Option<&'a Path> {
        output_around(path, self.zones.project.root(), &self.zones.tracked)
            .filter(|_| self.zones.zone(path) == Zone::Project)
    }

    fn loss(&self, path: &Path) -> Option<Finding> {
        if self.is_dispensable(path) {
            return None;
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
            (None, Some(glob)) => (format!("all that {} matches{outside}", glob.pattern), LEAVE_IT),
            (None, None) if !outside.is_empty() => (format!("{shown}{outside}"), LEAVE_IT),
            (None, None) => (
                format!("{shown}, which no build makes again"),
                "Remove tracked files with `git rm -r`, and ask the user about the others.",
            ),
        };
        let harm = format!("{} would delete {lost}", zones.subject(self.delete.by));
        Some(Finding::deny(self.rule(), harm, advice).at(path))
    }

    fn ask(&self, harm: &str, advice: &str) -> Finding {
        Finding::ask(self.rule(), format!("{} would {harm}", self.zones.subject(self.delete.by)), advice)
    }

    fn rule(&self) -> Rule {
        if self.is_recursive() { Rule::RecursiveDelete } else { Rule::WildcardDelete }
    }
}
