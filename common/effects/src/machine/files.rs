//! Reads, writes and deletes, and what they would have made of the disk so far.

use std::collections::BTreeMap;
use std::ops::Bound;
use std::path::{Path, PathBuf};
use std::rc::Rc;
use std::sync::Arc;

use super::{Folder, Machine, NodeKind, Sink};
use crate::model::{
    Delete, DeleteKind, Filter, Flow, Limit, Location, PartKind, Read, Target, Word, Write, WriteKind,
};
use crate::paths;

#[derive(Default)]
pub(super) struct Disk {
    written: BTreeMap<PathBuf, Written>,
    /// What was moved, by where it went, and the run that moves it on from there.
    moved: BTreeMap<PathBuf, (Target, Option<usize>)>,
    /// What each new symlink points at.
    links: BTreeMap<PathBuf, PathBuf>,
    temporaries: usize,
    /// The pieces of text that each write gets, in order.
    pieces: Vec<(usize, Rc<Word>)>,
}

enum Written {
    /// With the text that it was given.
    File(Rc<Word>),
    Folder,
}

impl Disk {
    fn text(&self, path: &Path) -> Option<&Word> {
        if let Written::File(text) = self.written.get(path)? { Some(text) } else { None }
    }

    /// Give the writes their texts. That comes last so that a large one is moved, and not copied.
    pub(super) fn hand_over(self, writes: &mut [Write]) {
        drop(self.written);
        for (write, piece) in self.pieces {
            match &mut writes[write].text {
                Some(text) => text.push_str(&piece),
                none => *none = Some(Rc::unwrap_or_clone(piece).text),
            }
        }
    }
}

#[derive(Clone, Default)]
pub(crate) struct Reading {
    pub recursive: bool,
    pub search: bool,
    pub revision: Option<String>,
}

impl Reading {
    pub(crate) fn tree(recursive: bool) -> Reading {
        Reading { recursive, ..Reading::default() }
    }
}

/// The entries from `path` on, of which those inside it come first.
fn inside<'a, T>(map: &'a BTreeMap<PathBuf, T>, path: &'a Path) -> impl Iterator<Item = &'a T> {
    let from = map.range::<Path, _>((Bound::Included(path), Bound::Unbounded));
    from.take_while(move |(key, _)| key.starts_with(path)).map(|(_, value)| value)
}

impl Machine<'_> {
    pub(crate) fn target(&mut self, word: &Word) -> Target {
        let mut mounts = self.at.mounts.iter().flat_map(|mounts| mounts.iter());
        let mounted = mounts.find_map(|(inside, outside)| {
            let rest =
                word.strip_prefix(inside.as_str()).filter(|rest| rest.is_empty() || rest.starts_with('/'))?;
            Some(Word { glob: word.glob.clone(), ..word.part(rest).between(outside, "") })
        });
        // In a container, the only folders that are known are those of this computer.
        let remote = self.at.remote && mounted.is_none() && (self.at.cwd.is_none() || paths::is_rooted(word));
        let target = Target::of(mounted.as_ref().unwrap_or(word), self.at.cwd.as_deref(), remote);
        self.spend_on_record(4 * target.path.as_os_str().len());
        target
    }

    pub(crate) fn folder(&mut self, word: &Word) -> Folder {
        self.target(word).exact().map(Into::into)
    }

    /// Whether `word` is a folder now, or will be one by this point of the command.
    pub(crate) fn is_folder(&mut self, word: &Word) -> bool {
        let made = |disk: &Disk, path: &Path| {
            inside(&disk.written, path).any(|made| matches!(made, Written::Folder))
        };
        word.ends_with('/')
            || self.target(word).exact().is_some_and(|path| made(&self.disk, path) || path.is_dir())
    }

    /// Whether a test for this file is sure to find it. A missing one may yet be made by some program.
    pub(crate) fn finds_file(&mut self, word: &Word) -> bool {
        let path = self
            .effects
            .deletes
            .is_empty()
            .then(|| self.folder(word))
            .flatten()
            .filter(|path| path.is_file());
        self.shell.tested.extend(path.as_deref().map(Path::to_owned));
        path.is_some()
    }

    /// Whether the command has so far made `path`, something in it or a folder around it.
    pub(crate) fn has_made(&self, path: &Path) -> bool {
        let missing = |path: &Path| path.symlink_metadata().is_err();
        !self.disk.written.is_empty()
            && (path.ancestors().any(|above| self.disk.written.contains_key(above) && missing(above))
                || (inside(&self.disk.written, path).next().is_some() && missing(path)))
    }

    pub(super) fn has_written(&self, path: &Path) -> bool {
        self.disk.written.contains_key(path)
    }

    /// Whether it [has](Self::has_made), and by `mkdir` or something that is known to have worked.
    pub(crate) fn has_surely_made(&mut self, path: &Path) -> bool {
        let makes = |write: &Write| {
            (path.starts_with(&write.target.path) || write.target.path.starts_with(path))
                && (write.kind == WriteKind::Folder || self.has_worked(write.by))
        };
        let looked_at = self.has_made(path).then(|| self.effects.writes.iter().rev().position(makes));
        self.spend(64 * looked_at.map_or(0, |found| found.unwrap_or(self.effects.writes.len())));
        looked_at.flatten().is_some()
    }

    pub(crate) fn read(&mut self, word: &Word) -> Word {
        self.read_as(word, Reading::default())
    }

    /// Note a read, and give the contents.
    pub(crate) fn read_as(&mut self, word: &Word, how: Reading) -> Word {
        match word.as_str() {
            "-" | "/dev/stdin" | "/dev/fd/0" => return self.input(),
            "" | "/dev/null" => return Word::default(),
            _ if !self.spend(0) => return Word::default(),
            _ => {}
        }
        let target = self.target(word);
        let written = self.disk.text(&target.path).cloned();
        self.spend(written.as_ref().map_or(0, Word::size));
        if word.starts_with("/dev/fd/") {
            return written.unwrap_or_default();
        }
        let Reading { recursive, search, revision } = how;
        self.effects.reads.push(Read {
            target,
            recursive,
            search,
            revision,
            to: Flow::default(),
            by: self.at.by,
        });
        let earlier = written.as_ref().and_then(|text| text.origin);
        let origin = self.graph.add(NodeKind::Read(self.effects.reads.len() - 1), [earlier, None]);
        match written {
            Some(text) if !text.is_empty() => Word { origin, ..text },
            _ => self.opaque(origin),
        }
    }

    /// Note a write, and give the way into the file.
    pub(crate) fn open(&mut self, word: &Word, mut kind: WriteKind) -> Sink {
        let descriptor = word.strip_prefix("/dev/fd/").or_else(|| word.strip_prefix("/proc/self/fd/"));
        match (word.as_str(), descriptor.and_then(|number| number.parse::<usize>().ok())) {
            ("/dev/stdout", _) => return self.at.outputs[1],
            ("/dev/stderr", _) => return self.at.outputs[2],
            ("/dev/tty", _) => return Sink::Model,
            ("" | "/dev/null" | "NUL" | "nul", _) => return Sink::Nowhere,
            (_, Some(number)) => {
                return self.at.outputs.get(number).copied().unwrap_or_else(|| self.shell.pipe(number));
            }
            _ if word.starts_with("/dev/tcp/") || word.starts_with("/dev/udp/") => return Sink::Network,
            _ if self.at.doubtful || !self.spend(0) => return Sink::Nowhere,
            _ => {}
        }
        let target = self.target(word);
        if self.shell.knows_missing(&target.path) {
            kind = WriteKind::Create;
        }
        if target.filter.is_none() {
            let made = self.disk.written.entry(target.path.clone()).or_insert(Written::File(Rc::default()));
            match kind {
                WriteKind::Replace => *made = Written::File(Rc::default()),
                WriteKind::Folder | WriteKind::Tree => *made = Written::Folder,
                WriteKind::Append | WriteKind::Edit | WriteKind::Create => {}
            }
        }
        self.effects.writes.push(Write { target, kind, text: None, by: self.at.by });
        Sink::File(self.effects.writes.len() - 1)
    }

    pub(crate) fn write(&mut self, word: &Word, kind: WriteKind, text: Word) {
        let sink = self.open(word, kind);
        self.send(sink, text);
    }

    pub(super) fn fill(&mut self, write: usize, text: Word) {
        self.arrive_in_file(text.origin, write);
        let text = Rc::new(text);
        // Text that begins with an unknown part counts only if more follows.
        if !text.is_empty() && (!text.starts_unknown() || text.trim_end().contains(char::is_whitespace)) {
            self.spend(text.len());
            self.disk.pieces.push((write, Rc::clone(&text)));
        }
        let path = self.effects.writes[write].target.path.clone();
        if let Some(Written::File(held)) = self.disk.written.get_mut(&path) {
            let mut held = std::mem::take(held);
            if held.is_empty() && held.origin.is_none() {
                held = text;
            } else {
                self.append(Rc::make_mut(&mut held), &text);
            }
            self.disk.written.insert(path, Written::File(held));
        }
    }

    /// The text that the command has put in a file, if it is known.
    pub(crate) fn written(&mut self, word: &Word) -> Option<Word> {
        let path = self.target(word).path;
        self.disk.text(&path).filter(|text| !text.is_empty() && !text.starts_unknown()).cloned()
    }

    /// A new name in `folder`, as `mktemp` makes them.
    pub(crate) fn temporary(&mut self, folder: &Word, stem: &str) -> Word {
        let name = match self.disk.temporaries {
            0 => format!("{stem}.XXXXXXXXXX"),
            earlier => format!("{stem}.XXXXXXXXXX.{earlier}"),
        };
        self.disk.temporaries += 1;
        self.within(folder, &name.into())
    }

    /// Make `text` readable under `name`, as `<(…)` does.
    pub(crate) fn offer(&mut self, name: &Word, text: Word) {
        let path = self.target(name).path;
        self.disk.written.insert(path, Written::File(text.into()));
    }

    pub(crate) fn delete(&mut self, word: &Word, recursive: bool, kind: DeleteKind) {
        if word.is_empty() || word.has_part(&PartKind::NeverPassed) || !self.spend(0) {
            return;
        }
        let mut target = self.target(word);
        if self.at.doubtful || (self.at.script.is_some() && target.location != Location::Exact) {
            return;
        }
        let mut through = target.path.ancestors().skip(usize::from(!target.slash)).take(Limit::DEPTH);
        if let Some((link, behind)) = through.find_map(|link| self.disk.links.get_key_value(link)) {
            target.path =
                behind.components().chain(target.path.components().skip(link.components().count())).collect();
        }
        target.fresh = match &target.location {
            Location::Exact => self.has_made(&target.path),
            Location::Within(folder) => self.has_made(folder),
            Location::Unknown | Location::Remote => false,
        };
        // What was moved there goes with it.
        let emptied =
            target.wildcard.as_ref().filter(|wildcard| wildcard.everything).and(target.path.parent());
        let lost = inside(&self.disk.moved, emptied.unwrap_or(&target.path));
        let lost = lost.filter(|(_, onward)| {
            kind == DeleteKind::Remove && recursive && !(onward.is_some() && self.has_worked(*onward))
        });
        let lost: Vec<Target> = lost.map(|(first, _)| first.clone()).collect();
        self.spend_on_record(lost.len() * size_of::<Delete>());
        let (by, script) = (self.at.by, &self.at.script);
        self.effects.deletes.extend([target].into_iter().chain(lost).map(|target| Delete {
            target,
            recursive,
            kind,
            script: script.clone(),
            by,
        }));
    }

    pub(crate) fn note_link(&mut self, link: &Word, behind: &Word) {
        if let (Some(link), Some(behind)) = (self.folder(link), self.folder(behind)) {
            self.disk.links.insert(link.to_path_buf(), behind.to_path_buf());
        }
    }

    pub(crate) fn note_move(&mut self, from: &Word, to: &Word) {
        let (from, to) = (self.target(from), self.target(to));
        let earlier = self.disk.moved.get_mut(&from.path).map(|(first, onward)| {
            *onward = self.at.by;
            first.clone()
        });
        let left = from.path.clone();
        let first = if self.has_made(&left) { earlier } else { Some(from) };
        match first {
            // The way back is open.
            Some(first) if to.path.starts_with(&first.path) => _ = self.disk.moved.remove(&left),
            Some(first) => _ = self.disk.moved.insert(to.path, (first, None)),
            None => {}
        }
    }

    /// A word that stands for all that `filter` picks below `root`.
    pub(crate) fn listing(&mut self, root: &Word, mut filter: Filter) -> Word {
        self.spend(2 * (filter.test.size() + filter.prune.size() + root.size()));
        (filter.root, filter.root_glob) = (root.text.clone(), root.glob.clone());
        let spelling = match filter.names()[..] {
            [name] if !name.contains(char::is_whitespace) => format!("…/{name}"),
            _ => "…/*".into(),
        };
        let mut word = root.part(root.trim_end_matches('/')).between("", "/");
        word.push(&Word::unknown(spelling, PartKind::Listing(Arc::new(filter)), None));
        Word { glob: root.glob.clone(), origin: None, ..word }
    }

    /// `name` inside `folder`.
    pub(crate) fn within(&mut self, folder: &Word, name: &Word) -> Word {
        if paths::is_rooted(name) || folder.is_empty() {
            return name.clone();
        }
        let mut path = self.joined([folder, name], if folder.ends_with('/') { "" } else { "/" });
        if let Some(filter) = name.listing() {
            let root = self.within(folder, &name.listed_folder(filter));
            path = self.listing(&root, Filter::clone(filter));
        }
        path
    }
}
