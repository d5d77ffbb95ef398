//! Working out what a revert or a restore has to do, path by path.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use hookset::{Result, fingerprint, formatted};

use crate::calls::{COMPANIONS, is_database};
use crate::disk::Meta;
use crate::index::Listing;
use crate::look::{Manner, PARTIAL};
use crate::{
    By, Change, Header, History, Hold, Kind, LostRef, Reach, Record, Source, State, name, repository,
};

/// What is to be done. It holds only while the history stays locked.
#[derive(Debug, Default)]
pub struct Plan {
    /// In the order of their paths.
    pub actions: Vec<Action>,
    /// The branches, tags and stashes to bring back.
    pub refs: Vec<LostRef>,
    /// What cannot be taken back, or not all the way.
    pub stays: BTreeMap<PathBuf, Obstacle>,
    /// Likewise for refs, with the reason.
    pub refs_staying: Vec<(LostRef, String)>,
    /// The repositories that are treated as one, by their git folders.
    pub repositories: Vec<PathBuf>,
    /// Paths that seem right already. On a disk that ignores case, another spelling may be what was seen.
    pub(crate) seem_done: Vec<Action>,
}

/// One path to change.
#[derive(Clone, Debug)]
pub struct Action {
    /// The path.
    pub path: PathBuf,
    /// What is there now. The store holds it.
    pub found: Option<State>,
    /// What is to be there.
    pub wanted: Option<State>,
    pub(crate) mark: Option<u64>,
}

/// Why a path stays as it is.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Obstacle {
    /// It is no longer as the step left it.
    Changed,
    /// It belongs with this path, which stays.
    TiedTo(PathBuf),
    /// It was moved here from a place that was not covered, so this may be its only name.
    MovedIn,
    /// The store has no sound copy of what was there.
    NotHeld,
    /// What is there now cannot be stored.
    NotSaved,
    /// A folder that holds more than the step put there.
    NotEmpty,
    /// A file or a symlink has taken the place of a folder above it.
    NoFolder,
    /// The system refused, with this error.
    Failed(String),
}

/// What is to become of one path.
#[derive(Default)]
struct Wish<'a> {
    /// The changes to take back, oldest first.
    chain: Vec<(&'a Change, &'a Header)>,
    wanted: Option<State>,
    /// Whatever is there may be replaced.
    is_forced: bool,
    /// It makes sense only with the others of this database or repository.
    unit: Option<PathBuf>,
}

type Wishes<'a> = BTreeMap<PathBuf, Wish<'a>>;

fn wish_back<'a, 'w>(wishes: &'w mut Wishes<'a>, change: &Change) -> &'w mut Wish<'a> {
    wishes.entry(change.path.clone()).or_insert_with(|| Wish {
        wanted: change.before,
        chain: Vec::with_capacity(1),
        ..Wish::default()
    })
}

/// The database that `path` would be a companion of.
fn database_of(path: &Path) -> Option<PathBuf> {
    let rest = COMPANIONS.iter().find_map(|end| name::bytes(path).strip_suffix(end.as_bytes()))?;
    Some(name::of(rest).into_owned().into())
}

impl History {
    /// The plan to take back the records that are `chosen`, or only their changes to `paths` and below.
    ///
    /// With `force`, later changes are replaced too.
    pub fn plan_revert(
        &mut self,
        chosen: &dyn Fn(&Record) -> bool,
        paths: &[PathBuf],
        force: bool,
    ) -> Result<Plan> {
        let is_asked = |path: &Path| paths.is_empty() || paths.iter().any(|asked| path.starts_with(asked));
        let is_on_the_way = |change: &Change| {
            change.after.is_none() && paths.iter().any(|asked| asked.starts_with(&change.path))
        };
        let since = &self.records_since(chosen)?[..];
        let taken = || since.iter().filter(|record| chosen(record));
        let mut wishes = Wishes::new();
        for record in taken() {
            for change in record.visible().filter(|change| is_asked(&change.path) || is_on_the_way(change)) {
                wish_back(&mut wishes, change).chain.push((change, &record.header));
            }
        }

        let mut repositories = BTreeSet::new();
        for (at, record) in since.iter().enumerate().filter(|(_, record)| chosen(record)) {
            for whole in record.header.repositories.iter().filter(|whole| is_asked(whole)) {
                if repositories.insert(whole.clone()) {
                    tie_repository(&mut wishes, whole, &since[at..], chosen);
                }
            }
        }
        tie_databases(&mut wishes, since, chosen);

        let (mut refs, mut refs_staying) = (Vec::new(), Vec::new());
        let lost =
            taken().flat_map(|record| &record.header.lost_refs).filter(|lost| is_asked(&lost.repository));
        for lost in lost.filter(|lost| !repositories.contains(&lost.repository)) {
            match lost.is_back() {
                Some(true) => {}
                Some(false) => refs_staying.push((lost.clone(), "there is another of that name now".into())),
                None if refs
                    .iter()
                    .any(|it: &LostRef| it == lost || it.name == lost.name && !it.is_stash()) => {}
                None => refs.push(lost.clone()),
            }
        }
        for lost in refs.iter().filter(|lost| !lost.has_objects()) {
            let objects = lost.repository.join("objects");
            let pruned = since.iter().flat_map(|record| record.below(&objects));
            for change in pruned.filter(|change| change.after.is_none()) {
                let is_forced = !change.path.exists();
                wishes.insert(
                    change.path.clone(),
                    Wish { wanted: change.before, is_forced, ..Wish::default() },
                );
            }
        }
        wishes.values_mut().for_each(|wish| wish.is_forced |= force);
        let plan = self.plan(wishes)?;
        Ok(Plan { refs, refs_staying, repositories: repositories.into_iter().collect(), ..plan })
    }

    /// The records from the first that is chosen, with a last one for what has since changed among the files that
    /// belong with theirs.
    fn records_since(&mut self, chosen: &dyn Fn(&Record) -> bool) -> Result<Vec<Record>> {
        let all = self.store.record_numbers().into_iter().filter_map(|number| self.store.record(number));
        let mut since: Vec<Record> = all.skip_while(|record| !chosen(record)).collect();
        let mut tied = Vec::new();
        for record in since.iter().filter(|record| chosen(record)) {
            tied.extend_from_slice(&record.header.repositories);
            for change in record.visible() {
                let is_copy_of_one =
                    |state: &State| state.size >= 16 && is_database(&self.store.copy_of(state));
                let own = change.before.or(change.after).filter(is_copy_of_one).map(|_| change.path.clone());
                tied.extend(own.or_else(|| database_of(&change.path)));
            }
        }
        let last = self.ledger.record;
        self.refresh(&tied)?;
        since.extend((last + 1..=self.ledger.record).filter_map(|number| self.store.record(number)));
        Ok(since)
    }

    /// The plan to bring `path` back as it was before the first of `since`, which are all records from there on.
    ///
    /// It removes nothing that has been made since. With `to`, the path itself stays as it is.
    pub fn plan_restore(
        &mut self,
        since: &[Record],
        path: &Path,
        to: Option<&Path>,
        force: bool,
    ) -> Result<Plan> {
        let mut wishes = Wishes::new();
        for record in since {
            for change in record.below(path) {
                let wish = wish_back(&mut wishes, change);
                if record.header.by != By::Outside || change.after.is_none() {
                    wish.chain.push((change, &record.header));
                }
            }
        }
        let Some(to) = to else {
            // Git's refs and index come back only with their repository.
            let is_gone =
                |inner: &Path| repository::around(inner).is_some_and(|(git, _)| !git.join("HEAD").exists());
            wishes.retain(|inner, wish| {
                wish.is_forced = force || inner == path;
                wish.wanted.is_some()
                    && (wish.is_forced || !wish.chain.is_empty())
                    && (!repository::is_internal(inner) || repository::is_internal(path) || is_gone(inner))
            });
            tie_databases(&mut wishes, since, &|record| record.header.by != By::Outside);
            let is_forced =
                wishes.get(path).is_some_and(|wish| wish.wanted.is_some_and(|it| !it.is_folder()));
            wishes.values_mut().for_each(|wish| wish.is_forced |= is_forced || force);
            return self.plan(wishes);
        };
        for (folder, listing) in self.index.all() {
            for (last, entry) in listing.entries().filter(|(_, entry)| !entry.is_output) {
                let inner = Some(folder.join(name::of(last))).filter(|inner| inner.starts_with(path));
                inner.map(|inner| {
                    wishes.entry(inner).or_insert(Wish { wanted: entry.state, ..Wish::default() })
                });
            }
        }
        tie_databases(&mut wishes, since, &|_| false);
        let moved =
            wishes.into_iter().filter(|(_, wish)| wish.wanted.is_some()).filter_map(|(inner, wish)| {
                let rest = name::bytes(&inner).strip_prefix(name::bytes(path))?;
                let inner = name::of(&[name::bytes(to), rest].concat()).into_owned().into();
                Some((inner, Wish { wanted: wish.wanted, is_forced: force, ..Wish::default() }))
            });
        let moved = moved.collect();
        self.plan(moved)
    }

    fn plan(&mut self, wishes: Wishes) -> Result<Plan> {
        let mark = |path: &PathBuf| Meta::of(path).ok().flatten().map(|meta| meta.mark());
        let marks: Vec<_> = wishes.keys().map(mark).collect();
        let reach = Reach { named: wishes.keys().cloned().collect(), trees: Vec::new() };
        let mut found = self.look(&self.store.root.clone(), &reach, Manner::Exact);
        let untold = std::mem::take(&mut found.untold);
        drop(reach);
        self.share_out(found, None)?;
        self.save()?;

        let mut plan = Plan { actions: Vec::with_capacity(wishes.len()), ..Plan::default() };
        let mut open: Vec<(&Path, BTreeMap<Vec<u8>, State>)> = Vec::new();
        for ((path, wish), mark) in wishes.iter().zip(marks) {
            let Some((folder, last)) = path.parent().zip(path.file_name()).filter(|_| !untold.contains(path))
            else {
                plan.stays.insert(path.clone(), Obstacle::NotSaved);
                continue;
            };
            // Paths come in order, so only the folders above this one will be needed again.
            open.truncate(open.iter().take_while(|(outer, _)| folder.starts_with(outer)).count());
            if open.last().is_none_or(|(outer, _)| *outer != folder) {
                let listing = self.index.get(folder);
                let entries = listing.iter().flat_map(Listing::entries);
                open.push((
                    folder,
                    entries.filter_map(|(last, entry)| Some((last.to_vec(), entry.state?))).collect(),
                ));
            }
            let found = open.last().and_then(|(_, states)| states.get(last.as_encoded_bytes()).copied());
            let (wanted, mut obstacle) = self.judge(path, wish, found);
            let action = Action { path: path.clone(), found, wanted, mark };
            if wanted == found {
                plan.seem_done.extend(Some(action).filter(|_| wanted.is_some() && obstacle.is_none()));
            } else if wanted.is_some_and(|wanted| !self.store.holds(&wanted)) {
                obstacle = Some(Obstacle::NotHeld);
            } else if found.is_some_and(|found| found.hold == Hold::Missed) {
                obstacle = Some(Obstacle::NotSaved);
            } else {
                plan.actions.push(action);
            }
            plan.stays.extend(obstacle.map(|obstacle| (path.clone(), obstacle)));
        }
        if plan.stays.values().any(|obstacle| *obstacle == Obstacle::NotHeld) {
            self.distrust_copies();
            self.save()?;
        }
        hold_back_ties(&mut plan, &wishes);
        hold_back_folders(&mut plan);
        Ok(plan)
    }

    /// How far back a path can go from what is there, and why no further.
    fn judge(&self, path: &Path, wish: &Wish, found: Option<State>) -> (Option<State>, Option<Obstacle>) {
        let is_as = |present: Option<State>, known: Option<State>| match present.zip(known) {
            Some((present, known)) if present.hold != known.hold => {
                Some(present) == found && known.is_at(path)
            }
            _ => present == known,
        };
        if is_as(found, wish.wanted) {
            return (found, None);
        }
        // What is only git's or SQLite's housekeeping goes with the rest.
        let is_housekeeping =
            wish.unit.as_ref().is_some_and(|unit| match path.starts_with(unit) && path != unit {
                true => !repository::names_work(unit, path),
                false => {
                    name::bytes(path).ends_with(b"-shm")
                        || path != unit
                            && found.is_none_or(|it| it.size == 0)
                            && wish.chain.is_empty()
                            && wish.wanted.is_none_or(|it| it.size == 0)
                }
            });
        if wish.is_forced
            || is_housekeeping
            || wish.chain.is_empty() && found.is_none() && wish.unit.is_none()
        {
            return (wish.wanted, None);
        }
        let mut present = found;
        for (change, header) in wish.chain.iter().rev() {
            if is_as(present, change.after) || self.is_formatted(change.after, present, header) {
                if change.before.is_none() && change.source == Source::Elsewhere {
                    return (present, Some(Obstacle::MovedIn));
                }
                present = change.before;
            } else if !is_as(present, change.before) {
                break;
            }
        }
        let is_folder = |state: Option<State>| state.is_some_and(|state| state.is_folder());
        let is_done = present == wish.wanted || is_folder(present) && is_folder(wish.wanted);
        (present, (!is_done).then_some(Obstacle::Changed))
    }

    /// A formatter's hook runs beside ours, so its change may come just after the step's.
    fn is_formatted(&self, left: Option<State>, present: Option<State>, header: &Header) -> bool {
        let print = |state: Option<State>| {
            let file = state.filter(|state| state.kind == Kind::File && state.size < 16 << 20)?;
            Some((fingerprint(&self.store.contents(&file)?), file.mode))
        };
        print(left).zip(print(present)).is_some_and(|((left, mode), (present, same_mode))| {
            mode == same_mode && formatted::became_in(&header.project, &header.session, left, present)
        })
    }
}

/// Wishes all of a repository back as it was before the first of `since`.
fn tie_repository<'a>(
    wishes: &mut Wishes<'a>,
    whole: &Path,
    since: &'a [Record],
    chosen: &dyn Fn(&Record) -> bool,
) {
    let turns: BTreeSet<u64> =
        since.iter().filter(|record| chosen(record)).map(|record| record.header.turn).collect();
    wishes.retain(|path, _| !path.starts_with(whole));
    for record in since {
        // A commit is no step of its own, but it goes with the turn that made it.
        let header = &record.header;
        let is_taken = chosen(record)
            || header.step.is_none() && header.by != By::Outside && turns.contains(&header.turn);
        for change in record.below(whole) {
            let wish = wish_back(wishes, change);
            wish.unit = Some(whole.into());
            wish.chain.extend(is_taken.then_some((change, header)));
        }
    }
}

/// Adds the companions of each database that is wished back, and the database of each companion.
fn tie_databases<'a>(wishes: &mut Wishes<'a>, since: &'a [Record], chosen: &dyn Fn(&Record) -> bool) {
    let changed = since.iter().flat_map(|record| &record.changes);
    let databases: BTreeSet<PathBuf> = changed.filter_map(|change| database_of(&change.path)).collect();
    for database in databases {
        let members =
            ["", COMPANIONS[0], COMPANIONS[1], COMPANIONS[2]].map(|end| name::suffixed(&database, end));
        let is_known = wishes.contains_key(&database) || database.is_file();
        if !is_known || !members.iter().any(|member| wishes.contains_key(member)) {
            continue;
        }
        for member in &members {
            let is_wished = wishes.contains_key(member);
            for (record, change) in since.iter().filter_map(|record| Some((record, record.change(member)?))) {
                let wish = wish_back(wishes, change);
                wish.unit = Some(database.clone());
                wish.chain.extend((!is_wished && chosen(record)).then_some((change, &record.header)));
            }
        }
    }
}

/// Drops the actions that would do harm without one that cannot be done.
fn hold_back_ties(plan: &mut Plan, wishes: &Wishes) {
    let unit_of = |path: &PathBuf| wishes.get(path)?.unit.as_ref();
    // A repository with one object missing is better than none.
    let spoils = |(path, obstacle): &(&PathBuf, &Obstacle)| {
        **obstacle != Obstacle::NotHeld || repository::around(path).is_none()
    };
    let spoilt: BTreeMap<_, _> = plan
        .stays
        .iter()
        .filter(spoils)
        .filter_map(|(path, _)| Some((unit_of(path)?, path.clone())))
        .collect();
    let stays = &mut plan.stays;
    plan.actions.retain(|action| {
        let Some(wish) = wishes.get(&action.path) else { return true };
        // A file leaves its new name only if it gets the old one back.
        let source = wish.chain.iter().find_map(|(change, _)| match &change.source {
            Source::Moved(from) if action.wanted.is_none() && !wish.is_forced => {
                (stays.contains_key(from) || !wishes.contains_key(from) && !from.exists()).then_some(from)
            }
            _ => None,
        });
        let Some(tie) = wish.unit.as_ref().and_then(|unit| spoilt.get(unit)).or(source) else { return true };
        stays.entry(action.path.clone()).or_insert_with(|| Obstacle::TiedTo(tie.clone()));
        false
    });
}

/// Drops the removal of each folder that would still hold something.
fn hold_back_folders(plan: &mut Plan) {
    let mut going = BTreeSet::new();
    for action in plan.actions.iter().rev().filter(|action| action.wanted.is_none()) {
        let is_folder = action.found.is_some_and(|found| found.is_folder());
        let mut inside = is_folder.then(|| action.path.read_dir()).into_iter().flatten().flatten().flatten();
        match inside.all(|entry| entry.file_name() == PARTIAL || going.contains(&*entry.path())) {
            true => _ = going.insert(&*action.path),
            false => _ = plan.stays.entry(action.path.clone()).or_insert(Obstacle::NotEmpty),
        }
    }
    let going: BTreeSet<PathBuf> = going.into_iter().map(PathBuf::from).collect();
    plan.actions.retain(|action| action.wanted.is_some() || going.contains(&action.path));
}
