//! What one look found, and whose doing it was.

use std::collections::BTreeMap;
use std::fmt::Write;
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use crate::{Change, LostRef, Source, State, name, repository};

/// Who made the changes of a record.
#[derive(Clone, Copy, Debug, Default, Deserialize, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum By {
    /// The user or another program, between calls. So is what a call seems to have done until it is known to have run.
    #[default]
    Outside,
    /// A call, while the agent waited for it.
    Call,
    /// A command that went on in the background, or else somebody meanwhile.
    Background,
    /// A call that never told of its end, or else somebody afterwards.
    Unfinished,
    /// A revert or a restore.
    Undo,
}

/// All of a record but its changes.
#[derive(Clone, Debug, Default, Deserialize, Serialize)]
#[serde(default)]
pub struct Header {
    /// The number of its step. There is none for the outside, nor for git's work in its own folder.
    pub step: Option<u64>,
    /// When it was seen, in seconds since 1970.
    pub time: i64,
    /// The same in nanoseconds.
    pub seen: i64,
    /// Who did it.
    pub by: By,
    /// Another session's call was running too, or the look before the call was not complete.
    pub is_shared: bool,
    /// The session.
    pub session: String,
    /// The subagent, or nothing for the main agent.
    pub agent: String,
    /// The turn. Each prompt of a user, in any session, takes the next number.
    pub turn: u64,
    /// The call's id.
    pub call: String,
    /// The tool's name.
    pub tool: String,
    /// Its command or path, with any secrets in it.
    pub summary: String,
    /// The project's root.
    #[serde(with = "name::one")]
    pub project: PathBuf,
    /// The top of the work tree around that.
    #[serde(with = "name::one")]
    pub top: PathBuf,
    /// Repositories that were made, deleted or replaced whole, by their git folders.
    #[serde(with = "name::many")]
    pub repositories: Vec<PathBuf>,
    /// Branches, tags and stashes that went away.
    pub lost_refs: Vec<LostRef>,
    /// The steps that this one took back in full.
    pub reverts: Vec<u64>,
}

/// The changes that one look gave to one owner.
#[derive(Clone, Debug)]
pub struct Record {
    /// Its place in the order of time.
    pub number: u64,
    /// Whose they are.
    pub header: Header,
    /// In the order of their paths.
    pub changes: Vec<Change>,
}

impl Record {
    /// Whether a branch got other commits, or another branch was checked out.
    pub fn moves_branch(&self) -> bool {
        self.changes.iter().filter(|it| it.before.is_some() && it.after.is_some()).any(|change| {
            repository::around(&change.path).is_some_and(|(_, inside)| {
                let is_head =
                    inside.ends_with("HEAD") && !inside.iter().any(|it| it == "logs" || it == "refs");
                // A packed branch has no file to change, but it has a log.
                is_head || inside.starts_with("refs/heads") || inside.starts_with("logs/refs/heads")
            })
        })
    }

    /// The changes that a person would call changes: not those to git's refs, index and objects, unless the whole
    /// repository came or went.
    pub fn visible(&self) -> impl Iterator<Item = &Change> {
        let is_whole = |path: &Path| self.header.repositories.iter().any(|whole| path.starts_with(whole));
        self.changes
            .iter()
            .filter(move |change| !repository::is_internal(&change.path) || is_whole(&change.path))
    }

    /// The change to `path`.
    pub fn change(&self, path: &Path) -> Option<&Change> {
        self.below(path).first().filter(|change| change.path == path)
    }

    /// The changes to `path` and below it.
    pub fn below(&self, path: &Path) -> &[Change] {
        let from = &self.changes[self.changes.partition_point(|change| *change.path < *path)..];
        &from[..from.partition_point(|change| change.path.starts_with(path))]
    }

    pub(crate) fn is_worth_a_step(&self) -> bool {
        self.header.by != By::Outside
            && (self.visible().next().is_some() || !self.header.lost_refs.is_empty())
    }

    pub(crate) fn encode(&self) -> Vec<u8> {
        let mut text = serde_json::to_string(&self.header).unwrap_or_default();
        for change in &self.changes {
            text.push('\n');
            for state in [change.before, change.after] {
                _ = match state.map(|state| (state, state.codes().map(char::from))) {
                    Some((it, [kind, hold])) => {
                        write!(text, "{kind},{:o},{},{:x},{hold}\t", it.mode, it.size, it.id)
                    }
                    None => write!(text, "-\t"),
                };
            }
            match &change.source {
                Source::Here => text.push('-'),
                Source::Elsewhere => text.push('?'),
                Source::Moved(path) => text += &name::escape(path),
            }
            text.push('\t');
            text += &name::escape(&change.path);
        }
        text.into()
    }

    pub(crate) fn decode(number: u64, bytes: &[u8]) -> Option<Self> {
        let state = |text: &str| {
            if text == "-" {
                return Some(None);
            }
            let mut fields = text.split(',');
            let [kind, mode, size, id, hold] = std::array::from_fn(|_| fields.next().unwrap_or_default());
            let codes = [kind.bytes().next()?, hold.bytes().next()?];
            let (mode, id) = (u16::from_str_radix(mode, 8).ok()?, u128::from_str_radix(id, 16).ok()?);
            State::from_codes(codes, mode, size.parse().ok()?, id).map(Some)
        };
        let change = |line: &str| {
            let mut fields = line.split('\t');
            let (before, after) = (state(fields.next()?)?, state(fields.next()?)?);
            let source = match fields.next()? {
                "-" => Source::Here,
                "?" => Source::Elsewhere,
                path => Source::Moved(name::unescape(path)?),
            };
            Some(Change { path: name::unescape(fields.next()?)?, before, after, source })
        };
        let mut lines = std::str::from_utf8(bytes).ok()?.split('\n');
        let header = serde_json::from_str(lines.next()?).ok()?;
        Some(Self { number, header, changes: lines.map(change).collect::<Option<_>>()? })
    }
}

/// One call that changed files. It has several records if other looks fell into its time.
#[derive(Clone, Debug)]
pub struct Step<'a> {
    /// The number by which people name it.
    pub number: u64,
    /// Its records, oldest first. There is at least one.
    pub records: Vec<&'a Record>,
    /// Whether a revert has taken it back.
    pub is_reverted: bool,
}

impl<'a> Step<'a> {
    /// The steps among `records`, by number.
    pub fn all(records: &'a [Record]) -> Vec<Self> {
        let mut steps: BTreeMap<u64, Self> = BTreeMap::new();
        for (record, number) in records.iter().filter_map(|record| Some((record, record.header.step?))) {
            let blank = Self { number, records: Vec::new(), is_reverted: false };
            steps.entry(number).or_insert(blank).records.push(record);
        }
        // Latest first, since a revert that was itself taken back does not count.
        for record in records.iter().rev() {
            if record.header.step.is_none_or(|own| !steps[&own].is_reverted) {
                for reverted in &record.header.reverts {
                    let is_before = |step: &&mut Self| step.latest().number < record.number;
                    steps
                        .get_mut(reverted)
                        .filter(is_before)
                        .into_iter()
                        .for_each(|step| step.is_reverted = true);
                }
            }
        }
        steps.into_values().collect()
    }

    /// Its last record.
    pub fn latest(&self) -> &'a Record {
        self.records[self.records.len() - 1]
    }

    /// Each [visible](Record::visible) path, from before the step to after it.
    pub fn changes(&self) -> Vec<(&'a Path, Option<State>, Option<State>)> {
        let mut all: Vec<_> = (self.records.iter().flat_map(|record| record.visible()))
            .map(|change| (&*change.path, change.before, change.after))
            .collect();
        all.sort_by_key(|(path, ..)| *path);
        all.dedup_by(|later, first| {
            let is_same = later.0 == first.0;
            if is_same {
                first.2 = later.2;
            }
            is_same
        });
        all.retain(|(_, before, after)| before != after);
        all
    }

    /// The branches, tags and stashes that it deleted.
    pub fn lost_refs(&self) -> impl Iterator<Item = &'a LostRef> {
        self.records.iter().flat_map(|record| &record.header.lost_refs)
    }

    /// The repositories that it made, deleted or replaced, by their git folders.
    pub fn repositories(&self) -> impl Iterator<Item = &'a PathBuf> {
        self.records.iter().flat_map(|record| &record.header.repositories)
    }
}
