//! Keeping the store within its bounds.

use std::collections::{HashMap, HashSet};
use std::fs;
use std::path::{Path, PathBuf};
use std::time::Duration;

use hookset::Result;

use crate::disk::Meta;
use crate::index::{Entry, Listing};
use crate::objects::weight;
use crate::store::seconds;
use crate::{History, Hold, Settings, State, Store, name, private};

const DAY: i64 = 24 * 60 * 60;

/// What pruning or forgetting has dropped.
#[derive(Clone, Copy, Debug, Default)]
pub struct Pruned {
    /// Steps that are gone.
    pub steps: usize,
    /// Copies that are gone.
    pub copies: usize,
}

fn is_stored(state: &State) -> bool {
    !state.is_folder() && state.hold != Hold::Missed
}

impl History {
    pub(crate) fn count_others(&mut self) {
        let others = Store::with_ledgers().into_iter().filter(|(store, _)| store.folder != self.store.folder);
        self.ledger.others = others.map(|(_, ledger)| ledger.size).sum();
    }

    /// Has the next look store every file again, after a sign of damage.
    pub(crate) fn distrust_copies(&self) {
        for (folder, listing) in self.index.all() {
            let entries = listing.entries().map(|(last, entry)| (last, Entry { stamp: 0, ..entry }));
            self.index.set(&folder, Some(Listing::new(0, listing.is_complete(), entries)));
        }
    }

    /// Prunes once a day, and whenever the largest file might no longer fit.
    pub fn tidy(&mut self) -> Result<()> {
        let max = self.settings.max_bytes;
        let (ledger, roomy) = (&self.ledger, max / 100 * 65);
        let is_tight = ledger.size + ledger.others > roomy;
        let has_grown = ledger.size.abs_diff(ledger.pruned_size) > max / 50 || ledger.pruned_size == 0;
        if is_tight && has_grown || (seconds() - ledger.pruned).abs() > DAY {
            self.prune_to(roomy)?;
        }
        Ok(())
    }

    /// Drops what is too old, and then the oldest steps until all projects together fit.
    pub fn prune(&mut self) -> Result<Pruned> {
        self.prune_to(self.settings.max_bytes)
    }

    fn prune_to(&mut self, size: u64) -> Result<Pruned> {
        // Projects that are not in use give way first: the copies of their present files, and then their steps.
        for with_steps in [false, true] {
            self.count_others();
            for (store, ledger) in Store::with_ledgers() {
                let (days, max_bytes) = ledger.bounds.unwrap_or((self.settings.days, 0));
                let size = size + max_bytes.saturating_sub(self.settings.max_bytes);
                let excess = (self.ledger.size + self.ledger.others).saturating_sub(size);
                let idle = seconds() - ledger.used;
                let is_due = excess > 0 && (idle > 60 * 60 || with_steps && ledger.size > size / 2)
                    || !with_steps && seconds() - ledger.pruned > DAY;
                if store.folder == self.store.folder || !is_due {
                    continue;
                }
                let settings = Settings { days, ..self.settings.clone() };
                let Ok(mut other) = store.lock_within(&settings, Duration::ZERO) else { continue };
                other.drop_lapsed();
                let is_expired = idle > other.age_limit();
                if other.ledger.calls.is_empty() && (is_expired || excess > 0 && idle > 60 * 60) {
                    other.index.all().keys().for_each(|folder| other.index.set(folder, None));
                }
                // One that is in use gives no more than its share.
                let part =
                    if idle > 60 * 60 { excess } else { excess.min(ledger.size.saturating_sub(size / 2)) };
                let room = if with_steps { ledger.size.saturating_sub(part) } else { u64::MAX };
                other.shrink(|present| room.saturating_sub(present), ledger.used)?;
                self.ledger.others = (self.ledger.others + other.ledger.size).saturating_sub(ledger.size);
                if is_expired && other.store.record_numbers().is_empty() {
                    private::clear(&store.folder);
                }
            }
        }
        // Steps always get some room, or a large project would keep none.
        let (max, others) = (self.settings.max_bytes, self.ledger.others);
        let least = |present: u64| (max / 4).min(max.saturating_sub(present + others) / 2);
        self.shrink(|present| size.saturating_sub(present + others).max(least(present)), seconds())
    }

    fn age_limit(&self) -> i64 {
        i64::try_from(self.settings.days).unwrap_or(i64::MAX).saturating_mul(DAY)
    }

    /// Keeps the latest records that fit in `room`, which is given the size of the copies of present files.
    fn shrink(&mut self, room: impl Fn(u64) -> u64, used: i64) -> Result<Pruned> {
        let oldest = seconds().saturating_sub(self.age_limit());
        self.drop_lapsed();
        self.ledger.sessions.retain(|_, session| session.used >= oldest.min(seconds() - DAY));
        self.sweep_trails();

        let mut kept = HashSet::new();
        let mut present = 0;
        let tops = self.ledger.sessions.values().map(|session| &session.top).chain([&self.store.root]);
        let tops: HashSet<&PathBuf> = tops.filter(|top| top.is_dir() && !crate::is_too_wide(top)).collect();
        for (folder, listing) in self.index.all() {
            // What lies outside is looked at again before each call that names it.
            let is_needed = tops.iter().any(|top| folder.starts_with(top) || top.parent() == Some(&folder));
            if !is_needed && self.ledger.calls.is_empty() {
                self.index.set(&folder, None);
                continue;
            }
            for state in listing.entries().filter_map(|(_, entry)| entry.state).filter(is_stored) {
                // A link to a file that is still there takes no room.
                present += 100
                    + if kept.insert(state.id) && state.hold == Hold::Copied {
                        weight(state.size)
                    } else {
                        0
                    };
            }
        }

        let (room, mut size, mut is_full) = (room(present), 0, false);
        let (mut dropped, mut dropped_steps, mut has_step) = (Vec::new(), HashSet::new(), false);
        for number in self.store.record_numbers().into_iter().rev() {
            let Some(record) = self.store.record(number) else {
                dropped.push(number);
                continue;
            };
            let states = record.changes.iter().flat_map(|change| [change.before, change.after]).flatten();
            let new: HashMap<u128, State> =
                states.filter(|it| is_stored(it) && !kept.contains(&it.id)).map(|it| (it.id, it)).collect();
            let is_alone = |state: &&State| {
                let links =
                    || Meta::of(&self.store.objects.path(state)).ok().flatten().map(|meta| meta.links);
                state.hold == Hold::Copied || links() == Some(1)
            };
            let copies: u64 = new.values().filter(is_alone).map(|state| weight(state.size)).sum();
            let more = copies + weight(200 * record.changes.len() as u64);
            // The latest step stays whatever its size, and so does what may still become one.
            let is_safe = !has_step && record.header.time > seconds() - DAY;
            is_full |= record.header.time <= oldest || !is_safe && size + more > room;
            if is_full {
                dropped.push(number);
                dropped_steps.extend(record.header.step);
                continue;
            }
            has_step |= record.header.step.is_some() || size > room;
            // What is over the bound for that reason must not keep all else out.
            size += if size + more > room { more.min(self.settings.largest_copy()) } else { more };
            kept.extend(new.into_keys());
        }

        // First all that names a copy, and only then the copy.
        for number in dropped.into_iter().rev() {
            let path = self.store.record_path(number);
            private::clear(&name::suffixed(&path, ".new"));
            private::clear(&path);
        }
        let ledger = &mut self.ledger;
        (ledger.size, ledger.pruned_size, ledger.pruned) = (present + size, present + size, seconds());
        // On a full disk, room must be made before anything can be written.
        let saved = self.save_as_of(used);
        let copies = self.sweep(&kept);
        saved.or_else(|_| self.save_as_of(used))?;
        Ok(Pruned { steps: dropped_steps.len(), copies })
    }

    fn sweep(&self, kept: &HashSet<u128>) -> usize {
        let list = |folder: &Path| fs::read_dir(folder).into_iter().flatten().flatten();
        let mut count = 0;
        for file in list(&self.store.objects.0).flat_map(|folder| list(&folder.path())) {
            let id =
                file.file_name().to_str().and_then(|name| u128::from_str_radix(name.get(..32)?, 16).ok());
            if id.is_none_or(|id| !kept.contains(&id)) {
                private::clear(&file.path());
                count += 1;
            }
        }
        count
    }

    /// Drops every copy of `path` and of what lies below it, also under the names that it was moved from or to.
    pub fn forget(&mut self, path: &Path) -> Result<Pruned> {
        let mut records = self.store.records();
        let mut names = HashSet::from([path.to_owned()]);
        let is_meant =
            |names: &HashSet<PathBuf>, path: &Path| path.ancestors().any(|part| names.contains(part));
        let changes = || records.iter().flat_map(|record| &record.changes);
        for change in changes().chain(changes().rev()) {
            if let crate::Source::Moved(from) = &change.source
                && is_meant(&names, from) != is_meant(&names, &change.path)
            {
                names.extend([from.clone(), change.path.clone()]);
            }
        }
        let mut is_known = changes().any(|change| is_meant(&names, &change.path));
        for (folder, listing) in self.index.all() {
            let is_kept = |(last, _): &(&[u8], Entry)| !is_meant(&names, &folder.join(name::of(last)));
            if is_meant(&names, &folder) {
                self.index.set(&folder, None);
            } else if !listing.entries().all(|entry| is_kept(&entry)) {
                self.index.set(&folder, Some(Listing::new(0, false, listing.entries().filter(is_kept))));
            } else {
                continue;
            }
            is_known = true;
        }
        if !is_known {
            return Ok(Pruned::default());
        }
        let mut steps = 0;
        for record in &mut records {
            let count = record.changes.len();
            record.changes.retain(|change| !is_meant(&names, &change.path));
            if record.changes.len() < count {
                // A command can spell out what it writes.
                record.header.summary.clear();
                if !record.is_worth_a_step() {
                    steps += usize::from(record.header.step.take().is_some());
                }
                self.write_record(record)?;
            }
        }
        drop(records);
        self.settings.days = u64::MAX;
        let pruned = self.shrink(|_| u64::MAX, seconds())?;
        Ok(Pruned { steps: steps + pruned.steps, ..pruned })
    }
}
