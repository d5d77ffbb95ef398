//! What a command in the background has made. The user works meanwhile, so its time alone says too little.

use std::collections::BTreeSet;
use std::fs;
use std::path::Path;
use std::rc::Rc;

use hookset::text;

use super::{NOW, Work};
use crate::ledger::OpenCall;
use crate::{By, Header, Record, disk};

const LARGEST_SCRIPT: u64 = 64 << 10;

impl Work {
    /// Whether `call` names `path` or a new folder around it, or has ended and made such a folder.
    pub(super) fn claims(&self, call: &Header, path: &Path) -> bool {
        let maker = |part: &Path| {
            let first = self.changing(part, NOW).into_iter().next()?;
            let change = first.change(part)?;
            (change.before.is_none() && change.after?.is_folder()).then_some(first)
        };
        let is_new = |part: &Path| {
            maker(part).is_some() || !self.has_touched(part) && is_born_since(part, self.session.turn_began)
        };
        let (names, has_ended) = (self.names_in(call), !self.open.iter().any(|it| is_same(&it.header, call)));
        let parts = path.ancestors().take_while(|part| !call.top.starts_with(part));
        parts.take_while(|part| *part == path || is_new(part)).any(|part| {
            part.file_name().is_some_and(|name| names.contains(&*name.to_string_lossy()))
                || has_ended && maker(part).is_some_and(|record| is_same(&record.header, call))
        })
    }

    /// Whether a command that goes on has made `path` since the last look. The look before a delete will copy it.
    pub(super) fn is_unseen_work(&self, path: &Path) -> bool {
        self.going_on().any(|call| self.claims(&call.header, path) && is_all_born_since(path, call.began))
    }

    /// Whether the command of `record` goes on, and may still be writing to `path`.
    pub(super) fn still_writes(&self, record: &Record, path: &Path) -> bool {
        self.going_on().any(|call| is_same(&call.header, &record.header) && self.claims(&call.header, path))
    }

    /// Whether a call of this turn was running when a file got the date `time`.
    pub(super) fn was_busy(&self, time: i64) -> bool {
        self.session.spans.hold(time) || self.going_on().any(|call| time >= call.began - disk::TICK)
    }

    fn going_on(&self) -> impl Iterator<Item = &OpenCall> {
        self.open.iter().filter(|call| call.header.by == By::Background && self.is_of_turn(&call.header))
    }

    /// The words of a command, and of the scripts that it names.
    fn names_in(&self, call: &Header) -> Rc<BTreeSet<String>> {
        let read = || {
            let words = call.summary.split(|c: char| c.is_whitespace() || "'\"=<>;&|".contains(c));
            let is_small = |meta: fs::Metadata| meta.is_file() && meta.len() <= LARGEST_SCRIPT;
            let files = words.map(|word| call.project.join(word));
            let files = files.filter(|file| file.metadata().is_ok_and(is_small));
            let texts = files.filter_map(|file| text::read(&file).ok()?).chain([call.summary.clone()]);
            let ends_name = |c: char| !c.is_alphanumeric() && !"._-+@".contains(c);
            Rc::new(texts.flat_map(|text| Vec::from_iter(text.split(ends_name).map(String::from))).collect())
        };
        self.names.borrow_mut().entry(call.summary.clone()).or_insert_with(read).clone()
    }
}

/// Some clients give a call no id.
fn is_same(one: &Header, other: &Header) -> bool {
    (&one.session, &one.call, &one.summary) == (&other.session, &other.call, &other.summary)
}

fn is_born_since(path: &Path, time: i64) -> bool {
    path.symlink_metadata().and_then(|meta| meta.created()).is_ok_and(|born| disk::nanoseconds(born) >= time)
}

/// A file that was moved in is older.
fn is_all_born_since(path: &Path, time: i64) -> bool {
    let is_new = |entry: fs::DirEntry| is_all_born_since(&entry.path(), time);
    is_born_since(path, time)
        && (path.is_symlink()
            || !path.is_dir()
            || fs::read_dir(path).is_ok_and(|mut entries| entries.all(|entry| entry.is_ok_and(is_new))))
}
