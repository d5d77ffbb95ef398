//! Which changes are losses: what was there before the turn, is gone, and is not in git.

use std::collections::{BTreeMap, BTreeSet, HashSet};
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use hookset::git::{Git, blob_id};
use hookset::{Checkout, Project, TrackedFiles, paths, text};
use hookset_history::{By, Change, Hold, Kind, Record, Source, State, Store};

use crate::words;

/// Larger files are not read to judge them.
const READ_LIMIT: u64 = 8 << 20;

/// A call waits meanwhile. What has not been found in git by then counts as lost.
const PATIENCE: Duration = Duration::from_secs(1);

#[derive(Default)]
pub(crate) struct Losses {
    pub deleted: Vec<String>,
    pub replaced: Vec<String>,
    /// Of how many lost files there is no copy.
    pub unheld: usize,
}

/// The losses of one step's records.
pub(crate) fn of(store: &Store, records: &[&Record]) -> Losses {
    let header = &records[0].header;
    let changes = || records.iter().flat_map(|record| record.visible());
    let moved: HashSet<&Path> = changes().filter_map(moved_from).collect();

    let start = Instant::now();
    let is_candidate = |change: &&Change| {
        change.before.is_some_and(|before| before.kind == Kind::File && before.size > 0)
            && !moved.contains(&*change.path)
            && !change.path.iter().any(|part| part == ".git")
    };
    let (mut lost, edited): (Vec<&Change>, Vec<&Change>) =
        changes().filter(is_candidate).partition(|change| {
            change.after.is_none() || start.elapsed() < PATIENCE && is_replaced(store, change)
        });
    // Git puts its own version in the place of uncommitted work, however alike the two are.
    let has_used_git =
        records.iter().any(|record| record.changes.iter().any(|it| it.path.ends_with("index")));
    if has_used_git {
        let reset = in_git(store, edited.iter().filter_map(|change| Some((&*change.path, change.after?))));
        let is_new_blob = |change: &Change| {
            let id = change
                .after
                .and_then(|after| store.contents(&after))
                .map(|bytes| blob_id(&bytes).to_string());
            id.is_some_and(|id| {
                records.iter().flat_map(|it| &it.changes).any(|it| it.path.ends_with(&id[2..]))
            })
        };
        lost.extend(
            edited
                .iter()
                .filter(|change| reset.contains(&*change.path))
                .take(100)
                .filter(|it| !is_new_blob(it)),
        );
        lost.sort_by_key(|change| &change.path);
    }
    let mut repositories: Vec<&Change> = Vec::new();
    for (record, whole) in
        records.iter().flat_map(|record| record.header.repositories.iter().map(move |it| (record, it)))
    {
        let is_gone =
            |change: &&Change| change.after.is_none() && change.before.is_some_and(|it| !it.is_folder());
        let object = record.below(&whole.join("objects")).iter().find(is_gone);
        repositories.extend(object.filter(|object| !moved.contains(&*object.path)));
    }
    let refs: Vec<_> = records.iter().flat_map(|record| &record.header.lost_refs).collect();
    if lost.is_empty() && repositories.is_empty() && refs.is_empty() {
        return Losses::default();
    }

    let turn = Turn::before(store, records[0]);
    // Some output is kept in case it is none, which does not make it worth a word.
    let mut folders = BTreeMap::new();
    let mut is_output = |path: &Path| {
        let is_around = |folder: &PathBuf| paths::output_around(folder, &header.top, |_| false).is_some();
        *folders.entry(path.with_file_name("")).or_insert_with_key(is_around)
            || path.file_name().and_then(|name| name.to_str()).is_some_and(paths::is_output_file)
    };
    let (checkout, known) = (Checkout::around(&header.top), TrackedFiles::default());
    let is_tracked = |path: &Path| {
        checkout.as_ref().is_some_and(|git| git.tracks_any_below(path, &known, str::is_empty) == Some(true))
    };
    lost.retain(|change| {
        turn.first(change).is_some() && (!is_output(&change.path) || is_tracked(&change.path))
    });
    repositories.retain(|object| turn.first(object).is_some());
    let in_git = in_git(store, lost.iter().filter_map(|change| Some((&*change.path, turn.first(change)?))));
    lost.retain(|change| !in_git.contains(&*change.path));

    let project = Project::at(&header.project);
    let mut losses = Losses::default();
    let is_deleted_folder = |path: &&Path| {
        records.iter().filter_map(|record| record.change(path)).any(|change| change.after.is_none())
    };
    let mut deleted = BTreeSet::new();
    for change in lost.iter().chain(&repositories) {
        let has_copy = |before: State| before.hold == Hold::Copied || store.holds(&before);
        losses.unheld += usize::from(!change.before.is_some_and(has_copy));
        let folder = change.path.ancestors().skip(1).take_while(is_deleted_folder).last();
        let whole = records
            .iter()
            .flat_map(|record| &record.header.repositories)
            .find(|it| change.path.starts_with(it));
        let outermost = folder.into_iter().chain(whole.map(PathBuf::as_path)).min();
        match change.after {
            None => _ = deleted.insert((outermost.unwrap_or(&change.path), outermost.is_some())),
            Some(_) => losses.replaced.push(words::name(&project, &change.path, false)),
        }
    }
    losses.deleted =
        deleted.into_iter().map(|(path, is_folder)| words::name(&project, path, is_folder)).collect();
    // A stash that goes while files change has been popped.
    let has_written =
        changes().any(|change| change.after.is_some() && !change.path.iter().any(|part| part == ".git"));
    let refs = refs
        .into_iter()
        .take(20)
        .filter(|lost| !(lost.is_stash() && has_written || turn.made_commit(&lost.repository, &lost.target)));
    losses.deleted.extend(refs.filter(|lost| !lost.is_reachable()).map(ToString::to_string));
    losses
}

fn moved_from(change: &Change) -> Option<&Path> {
    match &change.source {
        Source::Moved(from) => Some(from),
        _ => None,
    }
}

/// What the agents did earlier in the turn.
struct Turn(Vec<Record>);

impl Turn {
    fn before(store: &Store, record: &Record) -> Self {
        let is_earlier = |other: &Record| {
            other.number < record.number && !matches!(other.header.by, By::Outside | By::Undo)
        };
        Self(store.records_of_turn(&record.header.session).filter(is_earlier).collect())
    }

    /// The file as the turn found it, under whatever name. `None` if the turn made it.
    fn first(&self, change: &Change) -> Option<State> {
        let (mut path, mut state) = (&*change.path, change.before);
        for record in self.0.iter().rev() {
            let Some(earlier) = record.change(path) else { continue };
            if earlier.source == Source::Elsewhere || earlier.after != state {
                break;
            }
            let source = moved_from(earlier).and_then(|from| record.change(from)).unwrap_or(earlier);
            (path, state) = (&source.path, source.before);
        }
        state
    }

    fn made_commit(&self, repository: &Path, id: &str) -> bool {
        let object = repository.join("objects").join(&id[..2]).join(&id[2..]);
        self.0.iter().filter_map(|record| record.change(&object)).any(|change| change.before.is_none())
    }
}

/// Whether next to nothing of the file is left.
fn is_replaced(store: &Store, change: &Change) -> bool {
    let Some((before, after)) = change.before.zip(change.after).filter(|(_, after)| after.kind == Kind::File)
    else {
        return true;
    };
    if before.id == after.id {
        return false;
    }
    let read = |state: &State| (state.size <= READ_LIMIT).then(|| store.contents(state)).flatten();
    let Some((old, new)) = read(&before).zip(read(&after)) else { return after.size < before.size / 10 };
    let same = old.iter().zip(&new).take_while(|(a, b)| a == b).count()
        + old.iter().rev().zip(new.iter().rev()).take_while(|(a, b)| a == b).count();
    if same > 1000 && same * 2 > old.len() {
        return false;
    }
    if memchr::memchr(0, &old).is_some() {
        return share_left(
            old.chunks(16).filter(|chunk| chunk.iter().any(|byte| *byte != 0)),
            new.chunks(16),
        ) < 0.33;
    }
    // A formatter can change every line, but leaves the words.
    let lines = [&old, &new].map(|text| text.split(|byte| *byte == b'\n').map(<[u8]>::trim_ascii));
    let words = [&old, &new].map(|text| text.split(|byte| byte.is_ascii() && !byte.is_ascii_alphanumeric()));
    let ([old_lines, new_lines], [old_words, new_words]) = (lines, words);
    share_left(old_lines, new_lines) < 0.33 && share_left(old_words, new_words) < 0.8
}

/// How much of the old pieces, by length, is among the new.
fn share_left<'a>(old: impl Iterator<Item = &'a [u8]>, new: impl Iterator<Item = &'a [u8]>) -> f64 {
    let (old, new): (HashSet<_>, HashSet<_>) = (old.collect(), new.collect());
    let left: usize = old.intersection(&new).map(|piece| piece.len()).sum();
    let all: usize = old.iter().map(|piece| piece.len()).sum();
    if all == 0 { 1.0 } else { left as f64 / all as f64 }
}

/// Those of the files whose contents their repository has.
fn in_git<'a>(store: &Store, files: impl Iterator<Item = (&'a Path, State)>) -> HashSet<&'a Path> {
    let mut by_repository: BTreeMap<PathBuf, (Checkout, Vec<_>)> = BTreeMap::new();
    let mut last: Option<(&Path, Option<Checkout>)> = None;
    let start = Instant::now();
    for (path, state) in
        files.filter(|(_, state)| state.size <= READ_LIMIT).take_while(|_| start.elapsed() < PATIENCE)
    {
        let folder = path.parent().unwrap_or(path);
        if last.as_ref().is_none_or(|(known, _)| *known != folder) {
            last = Some((folder, Checkout::around(folder)));
        }
        let Some((checkout, bytes)) =
            last.as_ref().and_then(|(_, it)| it.as_ref().zip(store.contents(&state)))
        else {
            continue;
        };
        let ids = &mut by_repository
            .entry(checkout.top.clone())
            .or_insert_with(|| (checkout.clone(), Vec::new()))
            .1;
        ids.push((path, blob_id(&bytes)));
        if memchr::memmem::find(&bytes, b"\r\n").is_some() {
            // Git may have it with other line ends.
            let is_kept = |(at, byte): &(usize, &u8)| **byte != b'\r' || bytes.get(at + 1) != Some(&b'\n');
            ids.push((
                path,
                blob_id(&bytes.iter().enumerate().filter(is_kept).map(|(_, byte)| *byte).collect::<Vec<_>>()),
            ));
        }
    }
    let mut found = HashSet::new();
    for (checkout, mut ids) in by_repository.into_values() {
        // Starting git takes longer than all the rest, and a loose object is easily seen.
        let is_loose =
            |id: String| checkout.common_dir.join("objects").join(&id[..2]).join(&id[2..]).exists();
        found.extend(ids.iter().filter(|(_, id)| is_loose(id.to_string())).map(|(path, _)| *path));
        ids.retain(|(path, _)| !found.contains(path));
        if (1..=4).contains(&ids.len()) {
            let index = text::read_bytes(&checkout.git_dir.join("index")).ok().flatten().unwrap_or_default();
            found.extend(
                ids.iter()
                    .filter(|(_, id)| memchr::memmem::find(&index, &id.bytes()).is_some())
                    .map(|(path, _)| *path),
            );
            ids.retain(|(path, _)| !found.contains(path));
        }
        if !ids.is_empty() {
            let asked: String = ids.iter().map(|(_, id)| format!("{id}\n")).collect();
            let answer = Git::at(&checkout.top)
                .answer(["cat-file", "--batch-check"], asked.as_bytes())
                .unwrap_or_default();
            let answers = answer.split(|byte| *byte == b'\n').map(|line| line.get(40..46) == Some(b" blob "));
            found.extend(
                ids.iter().zip(answers).filter(|(_, is_there)| *is_there).map(|((path, _), _)| *path),
            );
        }
    }
    found
}
