//! The ways by which a shell may get to a command.

use super::{Folder, Machine};
use crate::model::{Effects, Worked};

/// Past this many folders that the shell may be in, the rest count as one unknown.
const MOST_FOLDERS: usize = 4;

/// A folder that the shell may be in, and what has worked if it is.
#[derive(Clone)]
pub(crate) struct Way {
    pub folder: Folder,
    pub worked: Worked,
}

/// The ways on from a command, by its status. With none for a status, it cannot end so.
#[derive(Clone, Default)]
pub(crate) struct Endings {
    pub passed: Vec<Way>,
    pub failed: Vec<Way>,
}

pub(crate) fn add_ways(ways: &mut Vec<Way>, more: Vec<Way>, effects: &Effects) {
    for Way { mut folder, worked } in more {
        if ways.len() >= MOST_FOLDERS && ways.iter().all(|way| way.folder != folder) {
            folder = None;
        }
        match ways.iter_mut().find(|way| way.folder == folder) {
            Some(way) => way.worked = effects.known_both_ways(way.worked, worked),
            None => ways.push(Way { folder, worked }),
        }
    }
}

impl Endings {
    pub(crate) fn either(ways: Vec<Way>) -> Endings {
        Endings { passed: ways.clone(), failed: ways }
    }

    pub(crate) fn add(&mut self, other: Endings, effects: &Effects) {
        add_ways(&mut self.passed, other.passed, effects);
        add_ways(&mut self.failed, other.failed, effects);
    }

    pub(crate) fn ways(mut self, effects: &Effects) -> Vec<Way> {
        add_ways(&mut self.passed, self.failed, effects);
        self.passed
    }
}

impl Machine<'_> {
    pub(crate) fn here(&self) -> Vec<Way> {
        vec![Way { folder: self.at.cwd.clone(), worked: self.at.worked }]
    }

    pub(crate) fn go(&mut self, way: &Way) {
        (self.at.cwd, self.at.worked) = (way.folder.clone(), way.worked);
    }

    /// How the process that was played last may have ended.
    pub(crate) fn after_process(&self) -> Endings {
        let passed = vec![Way { folder: self.at.cwd.clone(), worked: self.if_passed }];
        Endings { passed, failed: self.here() }
    }

    /// A process ends well by one of these ways.
    pub(crate) fn passes_by(&mut self, ways: &[Way]) {
        let known = ways.iter().map(|way| way.worked);
        self.if_passed =
            known.reduce(|one, other| self.effects.known_both_ways(one, other)).unwrap_or(self.at.worked);
    }

    /// Whether this run is sure to have worked by now. What the shell does itself always has.
    pub(crate) fn has_worked(&self, run: Option<usize>) -> bool {
        run.is_none_or(|run| self.effects.shows(self.at.worked, run))
    }
}
