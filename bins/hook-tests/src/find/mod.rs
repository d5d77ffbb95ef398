//! Finding a project's own suites.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::rc::Rc;

use hookset::text::among;
use hookset::text::read_or_empty;
use hookset::{Project, Value};

use self::layout::{Layout, above};
use crate::kind::{Kind, commands, words};
use crate::ledger::Ledger;
use crate::manifest::{self, Manifest};
use crate::share::{Share, Site};
use crate::suites::{Suite, SuiteOrigin};
use crate::turn::Turn;

mod command;
mod layout;

/// Programs that run a script in all packages of a workspace, each with the words that make them.
const WHOLE_WORKSPACE: [(&str, &str); 4] = [
    ("pnpm", "-r --recursive recursive"),
    ("npm", "-ws --ws --workspaces"),
    ("yarn", "workspaces"),
    ("lerna nx turbo", "lerna nx turbo"),
];

/// A look through one folder.
pub(crate) struct Search<'a> {
    project: &'a Project,
    folder: &'a Path,
    /// That folder from the project's root: empty, or ending in a slash.
    base: String,
    layout: Layout,
}

/// What could be a suite, unless another runs its tests.
struct Candidate {
    folder: String,
    manifest: Manifest,
    script: String,
    /// The kinds whose tests the script runs.
    runs: BTreeSet<Kind>,
    /// The text that lists the packages of its JavaScript workspace, or none.
    members: String,
}

impl<'a> Search<'a> {
    pub(crate) fn new(folder: &'a Path, project: &'a Project) -> Self {
        let base = project.name_of(folder);
        let base = if base.is_empty() { base } else { base + "/" };
        Self { project, folder, base, layout: Layout::of(folder) }
    }

    pub(crate) fn suites(&self) -> Vec<Suite> {
        let candidates = self.layout.sites().into_iter().map(|site| self.candidate(site));
        let candidates: Vec<_> = candidates.filter(|candidate| !self.is_left_out(candidate)).collect();
        let stands_alone = |own: &&Candidate| !candidates.iter().any(|other| other.wraps(own));
        let chosen: Vec<_> = candidates.iter().filter(stands_alone).collect();
        let all: Rc<[Site]> = chosen.iter().map(|candidate| candidate.site()).collect();
        let needs = chosen.iter().zip(self.needs(&chosen));
        needs.map(|(candidate, needs)| self.suite(candidate, needs, all.clone())).collect()
    }

    /// The suites that were there before `turn`, or have run tests here, and can no longer be found.
    /// One that was moved, or removed with all its code, is not lost.
    pub(crate) fn lost(&self, turn: Option<&Turn>, ledger: &Ledger) -> Vec<Suite> {
        let now = self.layout.sites();
        let mut lost = turn.map(|turn| self.lost_in(turn, &now)).unwrap_or_default();
        let suite = |site: &Site| {
            let mut suite = self.suite(&self.candidate(site.clone()), BTreeSet::new(), [site.clone()].into());
            suite.is_lost = true;
            suite
        };
        let has_heir = |(folder, kind): &Site| {
            now.iter()
                .any(|(at, other)| other == kind || (at == folder && [kind, other].contains(&&Kind::Make)))
        };
        let known = ledger.names_with_tests().filter_map(site_called).filter(|site| !has_heir(site));
        // Under another `dir`, the same name stood for another suite.
        lost.extend(known.filter(|site| ledger.record_of(&suite(site)).is_some()));
        let has_code = |(folder, kind): &&Site| match now.iter().any(|(at, _)| at.starts_with(folder)) {
            // What is left may all belong to the other suites.
            true => self
                .layout
                .below(folder)
                .any(|path| kind.has_source(path) || Kind::of_manifest(path) == Some(*kind)),
            false => folder.is_empty() || self.layout.below(folder).next().is_some(),
        };
        let is_run_by_make = |site: &Site| {
            let make = (site.0.clone(), Kind::Make);
            now.contains(&make) && self.candidate(make).wraps(&self.candidate(site.clone()))
        };
        lost.iter().filter(has_code).filter(|site| !is_run_by_make(site)).map(suite).collect()
    }

    fn lost_in(&self, turn: &Turn, now: &BTreeSet<Site>) -> BTreeSet<Site> {
        let mut earlier = self.layout.clone();
        for (whole, path) in turn.paths().filter_map(|whole| Some((whole, whole.strip_prefix(&self.base)?))) {
            match turn.existed(whole) {
                true => earlier.0.insert(path.into(), layout::may_declare(path) && turn.declared(whole)),
                false => earlier.0.remove(path),
            };
        }
        let then = earlier.sites();
        let is_lost = |(folder, kind): &&Site| {
            let is_replaced = match kind {
                Kind::Make => now.iter().any(|(at, _)| at == folder),
                _ => now.difference(&then).any(|(_, new)| new == kind || *new == Kind::Make),
            };
            // A manifest may name pytest long before there is a test.
            !is_replaced && (*kind != Kind::Pytest || earlier.below(folder).any(|path| kind.has_test(path)))
        };
        then.difference(now).filter(is_lost).cloned().collect()
    }

    fn candidate(&self, (folder, kind): Site) -> Candidate {
        let manifest = Manifest::read(&self.folder.join(&folder), kind);
        let script = manifest.script();
        let members = match &manifest::package(&manifest.text)["workspaces"] {
            Value::Null => read_or_empty(&self.folder.join(&folder).join("pnpm-workspace.yaml")),
            listed => listed.to_string(),
        };
        Candidate { folder, manifest, runs: Kind::run_by(&script), script, members }
    }

    fn suite(&self, candidate: &Candidate, needs: BTreeSet<String>, all: Rc<[Site]>) -> Suite {
        let (kind, inside) = (candidate.manifest.kind, candidate.folder.trim_end_matches('/'));
        let folder = self.folder.join(inside).components().collect::<PathBuf>();
        let name = if inside.is_empty() { kind.name().into() } else { format!("{inside}:{}", kind.name()) };
        let share = Share { base: self.base.clone(), site: candidate.site(), needs, all };
        let command = command::of(&candidate.manifest, &folder, self.project);
        let kinds = candidate.runs.iter().copied().chain([kind]);
        Suite::new(
            command,
            folder,
            SuiteOrigin::Found { name, share, script: candidate.script.clone() },
            kinds,
        )
    }

    /// The `go.work` that holds for `folder`, with the way from there.
    fn go_work<'f>(&self, folder: &'f str) -> Option<(String, &'f str)> {
        let at = above(folder).find(|at| self.layout.0.contains_key(&format!("{at}go.work")))?;
        Some((read_or_empty(&self.folder.join(at).join("go.work")), &folder[at.len()..]))
    }

    fn is_left_out(&self, Candidate { folder, manifest, .. }: &Candidate) -> bool {
        match manifest.kind {
            Kind::Make => !folder.is_empty() && manifest::make_target(&manifest.text) == Some("check"),
            // Go refuses to work in a module that its workspace does not list.
            Kind::Go => self.go_work(folder).is_some_and(|(work, way)| !paths(&work).any(|path| path == way)),
            _ => false,
        }
    }

    /// For each of `all`, the folders of those that it depends on, also through others.
    fn needs(&self, all: &[&Candidate]) -> Vec<BTreeSet<String>> {
        let names: Vec<_> = all.iter().map(|candidate| candidate.manifest.package_name()).collect();
        let direct = |own: &&Candidate| {
            let is_peer =
                |other: &Candidate| other.manifest.kind == own.manifest.kind && other.folder != own.folder;
            let peers: Vec<_> = (0..all.len()).filter(|&other| is_peer(all[other])).collect();
            let text = if peers.is_empty() { String::new() } else { self.dependencies(own) };
            // A Go package is imported by a path below its module's name.
            let named: BTreeSet<_> = words(&text).flat_map(|word| Path::new(word).ancestors()).collect();
            let beside: Vec<_> =
                paths(&text).filter_map(|path| Some(path.rsplit_once("../")?.1.to_owned())).collect();
            let is_needed = |&other: &usize| {
                names[other].as_ref().is_some_and(|name| named.contains(Path::new(name)))
                    || beside.iter().any(|path| all[other].folder.ends_with(path))
            };
            peers.into_iter().filter(is_needed).collect::<Vec<_>>()
        };
        let direct: Vec<_> = all.iter().map(direct).collect();
        let closure = |own: usize| {
            let (mut folders, mut left) = (BTreeSet::new(), vec![own]);
            while let Some(next) = left.pop() {
                left.extend(direct[next].iter().filter(|&&other| folders.insert(all[other].folder.clone())));
            }
            folders
        };
        (0..all.len()).map(closure).collect()
    }

    /// Text that names all that a package depends on.
    fn dependencies(&self, Candidate { folder, manifest, .. }: &Candidate) -> String {
        let mut text = manifest.text.clone();
        // The modules of a workspace can import each other without a word in `go.mod`.
        if manifest.kind == Kind::Go && self.go_work(folder).is_some() {
            for path in self.layout.below(folder).filter(|path| Kind::Go.has_source(path)) {
                let source = read_or_empty(&self.folder.join(path));
                text.extend(
                    source
                        .split("\nfunc ")
                        .take(1)
                        .flat_map(|head| head.split_inclusive('\n'))
                        .filter(|line| line.contains('"')),
                );
            }
        }
        text
    }
}

impl Candidate {
    fn site(&self) -> Site {
        (self.folder.clone(), self.manifest.kind)
    }

    /// Whether this one runs the tests of `other` too.
    fn wraps(&self, other: &Self) -> bool {
        let Some(way) = other.folder.strip_prefix(&self.folder) else { return false };
        let (text, kinds) = (&self.manifest.text, (self.manifest.kind, other.manifest.kind));
        let is_test_target = || kinds.0 == Kind::Make && manifest::make_target(text) != Some("check");
        if way.is_empty() {
            // A `test` target that does not show what it runs usually wraps what lies beside it.
            let is_opaque = self.runs.iter().all(|kind| *kind == Kind::Make);
            return kinds.0 < kinds.1 && (self.runs.contains(&kinds.1) || (is_opaque && is_test_target()));
        }
        match kinds {
            (Kind::Cargo, Kind::Cargo) => {
                let excluded = text.split("exclude").skip(1).filter_map(|rest| rest.split(']').next());
                text.contains("[workspace")
                    && !other.manifest.text.contains("[workspace")
                    && !excluded.flat_map(paths).any(|path| !path.is_empty() && way.starts_with(&path))
            }
            (Kind::Node, Kind::Node) if commands(&self.script).any(tests_workspace) => {
                self.members.is_empty() || paths(&self.members).any(|path| way.starts_with(&path))
            }
            // It calls make in folders that a variable names.
            (Kind::Make, Kind::Make)
                if self.runs.contains(&Kind::Make)
                    && is_test_target()
                    && ["-C $", "-C \"$", "cd $", "cd \"$"].iter().any(|sign| self.script.contains(sign)) =>
            {
                true
            }
            // One command names the folder and runs the tests, there or through its Makefile.
            _ => {
                self.script.lines().filter(|line| paths(line).any(|path| path.starts_with(way))).any(|line| {
                    let runs = Kind::run_by(line);
                    runs.contains(&kinds.1)
                        || (runs.contains(&Kind::Make) && words(line).any(|word| word == "test"))
                })
            }
        }
    }
}

fn tests_workspace(command: &str) -> bool {
    let has = |names: &str| words(command).any(|word| among(word, names));
    words(command).any(|word| word.split(':').next() == Some("test"))
        && WHOLE_WORKSPACE.iter().any(|(programs, signs)| has(programs) && has(signs))
}

/// The site of the suite with that name.
fn site_called(name: &str) -> Option<Site> {
    let (folder, kind) =
        name.rsplit_once(':').map_or((String::new(), name), |(at, kind)| (format!("{at}/"), kind));
    Some((folder, Kind::ALL.into_iter().find(|own| own.name() == kind)?))
}

/// The words of `text`, each spelt as a folder is in a [`Site`].
fn paths(text: &str) -> impl Iterator<Item = String> {
    words(text).map(|word| format!("{}/", word.trim_end_matches('/')).trim_start_matches("./").into())
}
