//! Whether a path lies in the project, in a temp folder or elsewhere.

use std::cell::OnceCell;
use std::ops::Deref;
use std::path::{Path, PathBuf};

use hookset::effects::{Location, Target};
use hookset::options::{Layer, Layered};
use hookset::{Project, paths};
use hookset_guard::Scene;

use crate::options::Options;
use crate::output::output_around;
use crate::tracked::Tracked;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Zone {
    Scratch,
    Outside,
    Project,
}

/// A scene, with its project, home and temp folders told apart.
pub(crate) struct Zones<'a> {
    scene: &'a Scene<'a>,
    options: &'a Options,
    folders: OnceCell<Vec<(PathBuf, Zone)>>,
    pub tracked: Tracked,
}

impl<'a> Deref for Zones<'a> {
    type Target = Scene<'a>;

    fn deref(&self) -> &Scene<'a> {
        self.scene
    }
}

impl<'a> Zones<'a> {
    pub(crate) fn new(scene: &'a Scene<'a>, options: &'a Options) -> Self {
        Self { scene, options, folders: OnceCell::new(), tracked: Tracked::default() }
    }

    /// The zone of what lies in `path`. The innermost folder decides: a project may lie in a temp
    /// folder, and a temp folder in the home folder.
    pub(crate) fn zone(&self, path: &Path) -> Zone {
        let around = self.folders().iter().filter(|(folder, _)| path.starts_with(folder));
        around
            .max_by_key(|(folder, zone)| (folder.as_os_str().len(), *zone))
            .map_or(Zone::Outside, |own| own.1)
    }

    /// Whether `path` can go with all that it holds. A temp folder itself cannot.
    pub(crate) fn is_scratch(&self, path: &Path) -> bool {
        let named = || self.further_scratch(false).any(|folder| folder == path);
        self.is_all_scratch(path)
            && (path.parent().is_some_and(|up| self.zone(up) == Zone::Scratch) || named())
    }

    /// Whether all that lies in `folder` is scratch.
    pub(crate) fn is_all_scratch(&self, folder: &Path) -> bool {
        self.zone(folder) == Zone::Scratch && self.vital_in(folder).is_none()
    }

    pub(crate) fn is_scratch_target(&self, target: &Target) -> bool {
        match &target.location {
            Location::Exact => self.is_scratch(&target.real()),
            Location::Within(folder) => self.zone(&Project::resolve(folder)) == Zone::Scratch,
            Location::Remote => is_remote_scratch(&target.path),
            Location::Unknown => false,
        }
    }

    /// Whether `target` is scratch or this turn's own work.
    pub(crate) fn is_disposable(&self, target: &Target) -> bool {
        self.is_scratch_target(target) || target.location == Location::Exact && self.is_own(&target.real())
    }

    /// Whether `path` is scratch or build output.
    pub(crate) fn is_dispensable(&self, path: &Path) -> bool {
        let output = || output_around(path, self.work_tree_of(path)?, &self.tracked);
        self.is_scratch(path) || output().is_some_and(|output| !self.tracked.has(output, path))
    }

    /// Whether `path` is this turn's own work. The project is never that, even if all in it is.
    pub(crate) fn is_own(&self, path: &Path) -> bool {
        self.vital_in(path).is_none() && self.scene.is_own(path)
    }

    /// The project if `path` lies in it, or else the repository that holds both, as it does a sibling package.
    pub(crate) fn work_tree_of(&self, path: &Path) -> Option<&Path> {
        if self.zone(path) == Zone::Project {
            return Some(self.project.root());
        }
        let top = &*self.project.checkout()?.top;
        (path.starts_with(top) && !self.home().is_some_and(|home| home.starts_with(top))).then_some(top)
    }

    /// Whether to lose all in `path` is to lose the home folder, the project or the system.
    pub(crate) fn is_catastrophic(&self, path: &Path) -> bool {
        let is_system =
            || path.parent().is_some_and(|up| up.parent().is_none()) && self.zone(path) == Zone::Outside;
        self.vital_in(path).is_some() || is_system() && path.is_dir()
    }

    /// What the project's own options call scratch is an exemption like any other.
    pub(crate) fn is_exempt(&self, path: &Path) -> bool {
        self.options.lists_as_exempt(self.project, path)
            || self
                .further_scratch(true)
                .any(|folder| path.starts_with(&folder) && self.vital_in(&folder).is_none())
    }

    /// Names the home folder or the project, if `path` is it or holds it.
    pub(crate) fn vital_in(&self, path: &Path) -> Option<&'static str> {
        if self.home().is_some_and(|home| home.starts_with(path)) {
            return Some("the home folder");
        }
        self.project.root().starts_with(path).then_some("the project")
    }

    fn folders(&self) -> &[(PathBuf, Zone)] {
        self.folders.get_or_init(|| {
            let temp = paths::temp_folders(self.place);
            let mut zones: Vec<_> =
                temp.chain(self.further_scratch(false)).map(|folder| (folder, Zone::Scratch)).collect();
            zones.extend(self.home().map(|home| (home.to_owned(), Zone::Outside)));
            zones.extend(self.project.main_root().map(|main| (main, Zone::Outside)));
            // A session started in the home folder does not make all of it a project.
            if !self.home().is_some_and(|home| home.starts_with(self.project.root())) {
                zones.push((self.project.root().to_owned(), Zone::Project));
            }
            zones
        })
    }

    fn further_scratch(&self, of_project: bool) -> impl Iterator<Item = PathBuf> {
        let Layered(layers) = &*self.options.scratch;
        let layers = layers.iter().filter(move |(layer, _)| (*layer == Layer::Project) == of_project);
        layers.flat_map(|(_, folders)| folders).filter_map(|folder| folder.resolve(self.project).ok())
    }
}

fn is_remote_scratch(path: &Path) -> bool {
    let inside = |temp| path.strip_prefix(temp).is_ok_and(|rest| rest != Path::new(""));
    paths::SYSTEM_TEMP_FOLDERS.split(' ').any(inside) && !path.iter().any(|part| part == "..")
}
