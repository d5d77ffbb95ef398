//! The paths that a call touches, as patterns see them.

use std::collections::VecDeque;
use std::path::{Path, PathBuf};
use std::{env, fs};

use hookset::effects::{Change, Delete, DeleteKind, Limit, Location, Place, Read, Target};
use hookset::text::portable;
use hookset::{Call, Checkout, Project, client, paths};

/// A path, and whether the call reaches all that lies below it.
pub(super) struct Touch<'a> {
    pub(super) target: &'a Target,
    is_deep: bool,
}

impl<'a> Touch<'a> {
    pub(super) fn read(read: &'a Read) -> Self {
        Self { target: &read.target, is_deep: read.recursive }
    }

    /// Which files below a folder an archive or a formatter writes is not known.
    pub(super) fn write(target: &'a Target) -> Self {
        Self { target, is_deep: false }
    }

    pub(super) fn change(change: Change<'a>) -> Self {
        match change {
            Change::Write(write) => Self::write(&write.target),
            Change::Delete(delete) => Self::delete(delete),
        }
    }

    pub(super) fn delete(delete: &'a Delete) -> Self {
        let target = &delete.target;
        let is_deep = delete.recursive && delete.kind != DeleteKind::Mirror && !target.entry().is_symlink();
        Self { target, is_deep }
    }
}

/// Each path as spelt and with its links resolved, with `/` between the parts. Inside the project it
/// starts at the root. Outside it is absolute, and in the home folder also spelt with `~`. A folder
/// also comes with a final `/`, so that `^gen/` takes in `gen` itself.
pub(super) fn spellings<'a>(project: &Project, touches: impl Iterator<Item = Touch<'a>>) -> Vec<String> {
    let (mut spellings, mut room) = (Vec::new(), Limit::PATHS);
    let mut spell = |path: PathBuf, in_other: Option<PathBuf>, is_folder: bool| {
        let inside = path.strip_prefix(project.root()).ok().map(Path::to_owned);
        let in_home = inside.is_none().then(|| paths::from_home(&path)).flatten();
        for spelling in [inside.or(Some(path)), in_other, in_home].into_iter().flatten() {
            let text =
                Some(portable(&spelling)).filter(|text| !text.is_empty()).unwrap_or_else(|| ".".into());
            let as_folder = (is_folder && !text.ends_with('/')).then(|| format!("{text}/"));
            spellings.extend([text].into_iter().chain(as_folder));
        }
    };
    for Touch { target, is_deep } in touches.filter(|touch| touch.target.location != Location::Remote) {
        let picked = target.filter.as_ref().and_then(|_| target.files());
        let is_deep = is_deep && (picked.is_some() || target.exact().is_some());
        let mut paths = picked.unwrap_or_else(|| vec![target.path.clone(), target.real()]);
        paths.dedup();
        // Where the project is reached through a link, the path as spelt only seems to lie outside.
        if let [spelt, real] = paths.as_slice()
            && !spelt.starts_with(project.root())
            && real.starts_with(project.root())
        {
            paths.remove(0);
        }
        for path in paths {
            let (is_folder, in_other) = (path.is_dir(), in_other_worktree(project, &path));
            spell(path.clone(), in_other.clone(), is_folder);
            if is_deep
                && is_folder
                && (path.starts_with(project.root()) || in_other.is_some() || !is_temporary(&path))
            {
                for (inner, is_folder) in below(&path, &mut room) {
                    spell(path.join(&inner), in_other.as_ref().map(|other| other.join(&inner)), is_folder);
                }
            }
        }
    }
    spellings
}

/// What lies in `top`, the nearest first while there is `room`, and whether each is a folder.
fn below(top: &Path, room: &mut usize) -> Vec<(PathBuf, bool)> {
    let (mut found, mut folders) = (Vec::new(), VecDeque::from([PathBuf::new()]));
    while let Some(folder) = folders.pop_front().filter(|_| *room > 0) {
        let place = top.join(&folder);
        if place
            .file_name()
            .and_then(|name| name.to_str())
            .is_some_and(|name| name == ".git" || paths::is_tool_folder(name))
        {
            continue;
        }
        for entry in fs::read_dir(place).into_iter().flatten().flatten().take(*room) {
            let (path, is_folder) =
                (folder.join(entry.file_name()), entry.file_type().is_ok_and(|kind| kind.is_dir()));
            folders.extend(is_folder.then(|| path.clone()));
            found.push((path, is_folder));
            *room -= 1;
        }
    }
    found
}

/// Whether `path` lies in a folder for temporary files, and not in a home folder there.
fn is_temporary(path: &Path) -> bool {
    let (path, home) = (Project::resolve(path), env::home_dir().map(|home| Project::resolve(&home)));
    paths::temp_folders(&Place::new(&path)).any(|folder| {
        path.starts_with(&folder)
            && home.as_ref().is_none_or(|home| folder.starts_with(home) || !path.starts_with(home))
    })
}

/// Where `path` lies in the project's folder of another work tree of the same repository.
fn in_other_worktree(project: &Project, path: &Path) -> Option<PathBuf> {
    let (holder, relative) = project.locate(path).filter(|_| path.is_absolute())?;
    (holder.root() != project.root()).then_some(relative)
}

/// If the agent works in a linked worktree, the paths that lie outside it. Scratch files, devices,
/// git's own folder and the client's (plans, memory) do not count.
pub(super) fn outside_worktree<'a>(call: &Call, targets: impl Iterator<Item = &'a Target>) -> Vec<String> {
    let linked = |checkout: Option<Checkout>| checkout.filter(Checkout::is_linked);
    let worktree = linked(call.project().checkout().cloned());
    let Some(worktree) = worktree.or_else(|| linked(Checkout::around(&Project::resolve(&call.cwd)))) else {
        return Vec::new();
    };
    let mut free = vec![worktree.top, worktree.common_dir, "/dev".into()];
    free.extend(client::config_folder().map(|folder| Project::resolve(&folder)));
    let is_scratch = |path: &Path| is_temporary(path) && Checkout::around(path).is_none();
    let known = targets.filter(|target| matches!(target.location, Location::Exact | Location::Within(_)));
    let outside = known.map(Target::real).filter(|path| !free.iter().any(|folder| path.starts_with(folder)));
    outside.filter(|path| !is_scratch(path)).map(|path| portable(&path)).collect()
}
