//! What is covered, and what is not.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use hookset::Result;

use crate::look::Manner;
use crate::{Gap, History, Reach, name, repository};

/// The state of one project's history.
#[derive(Debug, Default)]
pub struct Status {
    /// Its bytes.
    pub size: u64,
    /// The bytes of all projects' history.
    pub total: u64,
    /// How many present files it holds, without git's own.
    pub files: usize,
    /// What is left out as build output, or at the user's wish.
    pub left_out: Vec<PathBuf>,
    /// For each kind of gap, the first path and how many there are.
    pub gaps: BTreeMap<Gap, (PathBuf, usize)>,
}

impl History {
    /// Takes a look at `top`, and tells how that went.
    pub fn status(&mut self, top: &Path) -> Result<Status> {
        self.count_others();
        let found = self.look(top, &Reach { named: Vec::new(), trees: vec![top.into()] }, Manner::Quick);
        let mut status = Status { gaps: self.share_out(found, None)?.gaps, ..Status::default() };
        self.save()?;
        (status.size, status.total) = (self.ledger.size, self.ledger.size + self.ledger.others);
        for (folder, listing) in self.index.all().into_iter().filter(|(folder, _)| folder.starts_with(top)) {
            for (last, entry) in listing.entries() {
                let path = folder.join(name::of(last));
                let is_held = entry.state.is_some_and(|it| !it.is_folder() && it.hold != crate::Hold::Missed);
                if entry.is_output {
                    status.left_out.push(path);
                } else if is_held && repository::around(&path).is_none() {
                    status.files += 1;
                }
            }
        }
        Ok(status)
    }
}
