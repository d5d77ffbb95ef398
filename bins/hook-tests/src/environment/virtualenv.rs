//! A project's Python virtualenv.

use std::fs;
use std::path::{Path, PathBuf};

use hookset::Project;
use hookset::text::read_or_empty;

use super::up_from;

pub(crate) struct Virtualenv {
    pub root: PathBuf,
    pub programs: PathBuf,
    /// If it is the main checkout's: the folders of the worktree to import from first. An editable
    /// install would otherwise have the main checkout's code tested.
    pub sources: Vec<PathBuf>,
}

impl Virtualenv {
    /// The one in `folder` or above it. A linked worktree that has none takes the main checkout's.
    pub(crate) fn find(folder: &Path, project: &Project) -> Option<Self> {
        up_from(folder, project).find_map(Self::within).or_else(|| {
            let (main, top) = (project.checkout()?.main_top()?, project.top());
            let found = up_from(folder, project)
                .find_map(|at| Self::within(&main.join(at.strip_prefix(top).ok()?)))?;
            let installed = found.editable().filter_map(|at| Some(top.join(at.strip_prefix(&main).ok()?)));
            let sources =
                installed.chain([folder.join("src"), folder.into()]).filter(|at| at.is_dir()).collect();
            Some(Self { sources, ..found })
        })
    }

    fn within(folder: &Path) -> Option<Self> {
        let layouts = |root: PathBuf| {
            ["bin", "Scripts"].map(|name| Self {
                programs: root.join(name),
                root: root.clone(),
                sources: Vec::new(),
            })
        };
        let roots = [".venv", "venv", ".env"].map(|name| folder.join(name));
        roots.into_iter().flat_map(layouts).find(|virtualenv| virtualenv.programs.is_dir())
    }

    /// The folders that its `.pth` files add to Python's path.
    fn editable(&self) -> impl Iterator<Item = PathBuf> {
        let entries =
            |folder: PathBuf| fs::read_dir(folder).into_iter().flatten().flatten().map(|entry| entry.path());
        let libraries = entries(self.root.join("lib")).chain([self.root.join("Lib")]);
        let files = libraries.flat_map(move |library| entries(library.join("site-packages")));
        let lists = files.filter(|file| file.extension().is_some_and(|ending| ending == "pth"));
        lists.flat_map(|file| {
            let list = read_or_empty(&file);
            list.lines()
                .map(Path::new)
                .filter(|at| at.is_absolute())
                .map(Project::resolve)
                .collect::<Vec<_>>()
        })
    }
}
