//! Keeping one file, as well as time and room allow.

use std::path::Path;
use std::sync::atomic::Ordering::Relaxed;
use std::thread;

use super::visit::Role;
use super::{Gap, Look, Manner};
use crate::disk::{self, Meta};
use crate::index::Entry;
use crate::objects::{self, DATED};
use crate::{Hold, State, repository};

/// From this size on, a file is worth a hard link where it cannot be copied.
const LARGE: u64 = 8 << 20;

impl Look<'_> {
    /// The file's new entry, and whether it is as it was although it is held in another way now.
    pub(super) fn keep(&self, path: &Path, meta: Meta, before: Option<Entry>, role: Role) -> (Entry, bool) {
        let entry = |state, stamp| Entry { state: Some(state), stamp, node: meta.node, is_output: false };
        let old = before.and_then(|before| before.state);
        let is_unchanged = before.is_some_and(|before| before.stamp == meta.stamp());
        // Checking the copy of one small file costs next to nothing, and makes up for damage to the store.
        let is_checked = self.manner == Manner::Exact || role == Role::Named && meta.size < 1 << 20;
        if let Some(old) = old.filter(|_| is_unchanged)
            && (!is_checked || self.history.store.objects.holds(&old))
        {
            if old.hold == Hold::Linked && old.id & DATED != 0 {
                self.gap(Gap::Linked, path);
            }
            return (entry(old, meta.stamp()), true);
        }
        if meta.size >= LARGE && role != Role::Named && !self.takes_large.load(Relaxed) {
            self.found().waiting.push((meta.size, path.into()));
            // The old entry stays until then. With none, this one stands for nothing known.
            return (before.unwrap_or(entry(State::missed(&meta), 0)), true);
        }
        // Those two take little time to tell, and a copy tells by its id.
        let is_as_was = |old: State| old.hold != Hold::Copied && old.has_contents_of(path, &meta);
        let unchanged = old.filter(|old| is_as_was(*old));
        let (state, stamp) = self.store(path, meta, role).unwrap_or_else(|gap| {
            self.gap(gap, path);
            // A copy that is there already needs no room.
            let is_still_held = |old: &State| {
                old.hold == Hold::Copied
                    && !is_unchanged
                    && meta.size < LARGE
                    && old.has_contents_of(path, &meta)
            };
            match unchanged.or(old.filter(is_still_held)) {
                Some(old) => (State { mode: meta.mode, ..old }, 0),
                None => (State::missed(&meta), 0),
            }
        });
        (entry(state, stamp), unchanged.is_some_and(|old| old.mode == state.mode))
    }

    /// The state, and the stamp for which it holds.
    fn store(&self, path: &Path, meta: Meta, role: Role) -> Result<(State, u64), Gap> {
        let objects = &self.history.store.objects;
        let is_large = meta.size >= LARGE;
        // To wait a moment costs less than to read it all again.
        if let Some(wait) = meta.unsettled_for(disk::now()).filter(|wait| is_large && wait.as_millis() < 50) {
            thread::sleep(wait);
        }
        let is_settled = meta.unsettled_for(disk::now()).is_none();
        let link = |like| {
            let state = objects.link(path, &meta, like).ok()?;
            // Linking counts as a change of the file.
            let linked = Meta::of(path).ok()?.filter(|linked| linked.mark() == meta.mark());
            Some((state, linked.map_or(0, |linked| linked.stamp())))
        };
        let is_object = is_large && path.parent().is_some_and(repository::is_object_folder);
        if let Some(linked) = is_object.then(|| link(0)).flatten() {
            return Ok(linked);
        }
        let gap = match self.hindrance(meta.size, role) {
            Some(gap) => gap,
            None => match objects.copy(path, &meta).map_err(|_| Gap::Unreadable)? {
                Ok((state, added)) => {
                    self.added.fetch_add(added, Relaxed);
                    return Ok((state, if is_settled && state.size == meta.size { meta.stamp() } else { 0 }));
                }
                Err(error) if is_large => Gap::Failed(error.to_string()),
                Err(error) => Gap::Failed(self.failure.get_or_init(|| error.to_string()).clone()),
            },
        };
        let (state, stamp) = is_large.then(|| link(DATED)).flatten().ok_or(gap)?;
        self.gap(Gap::Linked, path);
        // One that may be copied is tried again at each look.
        Ok((state, if meta.size > self.history.settings.largest_copy() { stamp } else { 0 }))
    }

    fn hindrance(&self, size: u64, role: Role) -> Option<Gap> {
        let (settings, ledger) = (&self.history.settings, &self.history.ledger);
        let is_large = size >= LARGE;
        if is_large && size > settings.largest_copy() {
            return Some(Gap::NoRoom);
        }
        if self.manner == Manner::Exact {
            return None;
        }
        if let Some(failure) = self.failure.get() {
            return Some(Gap::Failed(failure.clone()));
        }
        if role != Role::Named && self.is_past(0) {
            return Some(Gap::NoTime);
        }
        let needed = self.added.load(Relaxed) + objects::weight(size);
        let free =
            self.free.get_or_init(|| fs2::available_space(&self.history.store.folder).unwrap_or(u64::MAX));
        // Large files leave the last tenth to small ones.
        let most = if is_large { settings.max_bytes / 10 * 9 } else { settings.max_bytes };
        let fits = ledger.size + ledger.others + needed <= most
            && needed.saturating_add(settings.keep_free) <= *free;
        (!fits).then_some(Gap::NoRoom)
    }
}
