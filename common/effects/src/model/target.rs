//! The paths that an effect touches.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::{Filter, PartKind, Word};
use crate::paths;

/// A path, or a set of paths, that an effect touches. It need not exist.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub struct Target {
    /// The path, free of `.` and `..`, with symlinks left as they are (see [`real`](Self::real)).
    /// It is absolute unless the location is unknown or remote. Unknown parts stay as they were
    /// spelt, so the name in `$DIR/.env` can be judged all the same.
    pub path: PathBuf,
    /// How much of the path is known.
    pub location: Location,
    /// The glob that the path is a match of. Each match is a target of its own; a glob that matches
    /// nothing is one target, whose path is the pattern.
    pub wildcard: Option<Wildcard>,
    /// The target is not the folder `path`, but what this picks below it.
    pub filter: Option<Arc<Filter>>,
    /// It is, or lies in, something that does not exist yet and that the same command makes first:
    /// `mktemp`, `mkdir`, `git clone`, a copy. Only worked out for deletes.
    pub fresh: bool,
    /// It was spelt with a final `/`, so a symlink stands for the folder behind it.
    pub(crate) slash: bool,
    known_start: String,
    one_variable: bool,
}

/// How much of a [`Target`]'s path is known.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Location {
    /// All of it. What `mktemp` makes is known, with `XXXXXXXXXX` in its name.
    Exact,
    /// It begins in this folder and has an unknown part: `/tmp/build-$ID`. Mind that the unknown
    /// part of `dist/$NAME` may be empty.
    Within(PathBuf),
    /// It may be anywhere: `$DIR/x`, or `x` after `cd "$DIR"`.
    Unknown,
    /// It is on another computer or in a container.
    Remote,
}

/// A glob that the shell expanded.
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub struct Wildcard {
    /// The pattern as it was given: `logs/*.txt`.
    pub pattern: Arc<str>,
    /// Its last part picks all of a folder (`*`, `.*`, `*.*`), not just some names.
    pub everything: bool,
}

impl Target {
    /// What `word` names, for a program working in `cwd`.
    pub(crate) fn of(word: &Word, cwd: Option<&Path>, remote: bool) -> Target {
        let filter = word.listing().cloned();
        let text = filter.as_ref().map_or(word.as_str(), |filter| &filter.root);
        let anchored = |text: &str| match cwd {
            _ if paths::is_rooted(text) => Some(paths::tidy(&paths::native(text))),
            Some(cwd) => Some(paths::tidy(&cwd.join(text))),
            None => None,
        };
        let unknown_from = word.unknown_from().filter(|&at| at < text.len());
        let (path, location) = match (anchored(text), unknown_from) {
            _ if remote => (text.into(), Location::Remote),
            (None, _) | (_, Some(0)) => (text.into(), Location::Unknown),
            (Some(path), None) => (path, Location::Exact),
            (Some(path), Some(at)) => {
                match anchored(&text[..text[..at].rfind('/').map_or(0, |slash| slash + 1)]) {
                    Some(folder) if path.starts_with(&folder) && path != folder => {
                        (path, Location::Within(folder))
                    }
                    _ => (text.into(), Location::Unknown),
                }
            }
        };
        let wildcard = word.glob.clone().or_else(|| filter.as_ref()?.root_glob.clone()).map(|pattern| {
            let last = pattern.trim_end_matches('/').rsplit('/').next().unwrap_or_default();
            let everything = last.contains('*') && last.chars().all(|c| "*?.[]!^".contains(c));
            Wildcard { pattern, everything }
        });
        let slash = text.ends_with('/') || text.ends_with("/.");
        let known = &text[..unknown_from.unwrap_or(0)];
        let known_start = known.rsplit('/').next().unwrap_or_default().to_owned();
        let only_wildcards =
            |from: usize| text.get(from..).is_some_and(|rest| rest.trim_matches(['/', '*']).is_empty());
        let one_variable = known_start.is_empty()
            && word
                .unknown_parts
                .first()
                .is_some_and(|part| part.kind == PartKind::Variable && only_wildcards(part.range.end));
        Target { path, location, wildcard, filter, fresh: false, slash, known_start, one_variable }
    }

    /// What is known of the first name that has an unknown part: `build-`, in `/tmp/build-$ID/x`.
    pub fn known_start(&self) -> &str {
        &self.known_start
    }

    /// Whether nothing but a variable follows the known folder, so that it is all of that folder if
    /// the variable is empty: `dist/$NAME`, `$DIR/*`.
    pub fn may_be_whole_folder(&self) -> bool {
        self.one_variable
    }

    /// The path, if it is exactly one known path on this computer.
    pub fn exact(&self) -> Option<&Path> {
        (self.location == Location::Exact && self.filter.is_none()).then_some(&self.path)
    }

    /// The path with all symlinks resolved, as far as it exists: what a read or write reaches.
    /// This asks the disk.
    pub fn real(&self) -> PathBuf {
        match self.location {
            Location::Exact | Location::Within(_) => paths::real(&self.path),
            Location::Unknown | Location::Remote => self.path.clone(),
        }
    }

    /// Like [`real`](Self::real), but a final symlink stays itself unless it was spelt `link/`: what
    /// a delete reaches.
    pub fn entry(&self) -> PathBuf {
        match (&self.location, self.path.parent(), self.path.file_name()) {
            (Location::Exact, Some(parent), Some(name)) if !self.slash => paths::real(parent).join(name),
            _ => self.real(),
        }
    }

    /// The existing paths that the [`filter`](Self::filter) may pick, or the path alone if there is
    /// none. A picked folder is listed without its contents, and symlinks are not followed.
    ///
    /// This walks the disk. `None` if the location is not exact, or more than `most` entries would
    /// have to be looked at.
    pub fn picked(&self, most: usize) -> Option<Vec<PathBuf>> {
        match (&self.location, &self.filter) {
            (Location::Exact, Some(filter)) => filter.walk(&self.path, most),
            (Location::Exact, None) => Some(vec![self.path.clone()]),
            _ => None,
        }
    }
}
