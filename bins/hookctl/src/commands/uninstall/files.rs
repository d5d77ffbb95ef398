//! Finding every file that hookctl has written.

use std::collections::VecDeque;
use std::fs;
use std::path::{Path, PathBuf};

use hookset::client::Client;
use hookset::{Project, Result, Value, client, paths, text};

use crate::edit::{Scope, Target, distinct, notes};
use crate::{family, ui};

/// How many folders are searched for the file of a note that does not lead to it.
const SEARCH_LIMIT: usize = 20_000;

pub(super) struct Found {
    /// The files to clean. They exist.
    pub targets: Vec<Target>,
    /// Whether the file of each note is known.
    pub is_complete: bool,
    /// What the user should know about files that stay as they are.
    pub remarks: Vec<String>,
}

pub(super) fn find() -> Result<Found> {
    let (here, mut notes) = (Target::new(None, None)?.project, notes::all());
    let mut targets: Vec<_> = notes.values().filter_map(|memory| memory.target()).collect();
    notes.retain(|_, memory| memory.target().is_none());
    let has_moved = targets.iter().any(|target| !target.path.exists());

    // A person's own files may block every prompt once the programs are gone, so they need no note.
    let projects: Vec<_> = [here.clone()].into_iter().chain(opened_projects()).collect();
    let claudes = projects.iter().flat_map(|project| Target::all_in(Client::Claude, project));
    targets.extend(claudes.chain(files_of(&here)).filter(Target::is_personal));

    // A project that is not where its note says may have been renamed.
    if has_moved {
        for root in folders_in_home().filter(|root| has_a_clients_folder(root)) {
            targets.extend(files_of(&Project::at(&root)).filter(Target::is_personal));
        }
    }

    // A note of version 0.1.0 has only the hash of its file's path, which a guess can be held against.
    let programs = notes.values().flat_map(|memory| memory.program_paths().flat_map(Path::ancestors));
    let likely: Vec<_> = projects.iter().map(Project::root).chain(programs).map(PathBuf::from).collect();
    let mut guesses =
        likely.into_iter().chain(folders_in_home()).filter(|root| root.join(client::FOLDER).is_dir());
    while let Some(root) = (!notes.is_empty()).then(|| guesses.next()).flatten() {
        let is_noted = |target: &Target| notes.remove(notes::state(&target.path).path()).is_some();
        targets.extend(Target::all_in(Client::Claude, &Project::at(&root)).into_iter().filter(is_noted));
    }
    for target in &targets {
        notes.remove(notes::state(&target.path).path());
    }
    let mut targets = distinct(targets.into_iter().filter(|target| target.path.exists()));
    targets.sort_by(|a, b| a.path.cmp(&b.path));

    let mut remarks = Vec::new();
    if !notes.is_empty() {
        remarks.push(format!(
            "an earlier hookctl changed {} that cannot be found; if such a project still exists, run \
             `hookctl uninstall` in it",
            ui::count(notes.len(), "file")
        ));
    }
    let is_left = |shared: &Target| {
        targets.iter().all(|target| target.path != shared.path)
            && shared.edit(true).is_ok_and(|editor| !editor.managed(shared).is_empty())
    };
    for shared in files_of(&here).filter(|target| target.scope == Scope::Project).filter(is_left) {
        remarks.push(format!(
            "{} has hooks that you did not add with hookctl; `hookctl remove --all --scope project{}` takes them out",
            ui::path(&shared.path),
            shared.client_flag()
        ));
    }
    Ok(Found { targets, is_complete: notes.is_empty(), remarks })
}

fn files_of(project: &Project) -> impl Iterator<Item = Target> {
    Client::ALL.into_iter().flat_map(|client| Target::all_in(client, project))
}

fn has_a_clients_folder(root: &Path) -> bool {
    Client::ALL.iter().any(|client| root.join(client.project_file()).parent().is_some_and(Path::is_dir))
}

/// For a file that cannot be parsed.
pub(super) fn may_hold_ours(path: &Path) -> bool {
    notes::of(path).is_in_use() || family::is_named_in(&text::read_or_empty(path))
}

/// The projects that Claude Code has been started in.
fn opened_projects() -> Vec<Project> {
    let folders = [client::config_folder(), std::env::home_dir()].into_iter().flatten();
    let lists =
        folders.filter_map(|folder| text::read(&folder.join(".claude.json")).ok()??.parse::<Value>().ok());
    let roots = lists.flat_map(|list| list["projects"].as_object().cloned().unwrap_or_default());
    roots
        .map(|(root, _)| PathBuf::from(root))
        .filter(|root| root.is_absolute())
        .map(|root| Project::at(&root))
        .collect()
}

/// The shallowest first, without hidden folders, build output and the system's own.
fn folders_in_home() -> impl Iterator<Item = PathBuf> {
    let mut queue = VecDeque::from_iter(std::env::home_dir());
    let may_hold_projects = |entry: &fs::DirEntry| {
        let name = entry.file_name().to_string_lossy().into_owned();
        entry.file_type().is_ok_and(|kind| kind.is_dir())
            && !(name.starts_with('.')
                || paths::is_tool_folder(&name)
                || text::among(&name, "Library AppData"))
    };
    let next = move || {
        let folder = queue.pop_front()?;
        let inside = fs::read_dir(&folder).into_iter().flatten().flatten().filter(may_hold_projects);
        queue.extend(inside.map(|entry| entry.path()));
        Some(folder)
    };
    std::iter::from_fn(next).take(SEARCH_LIMIT)
}
