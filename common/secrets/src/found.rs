//! Where secrets stand in a text, and the text without them.

use std::ops::Range;
use std::path::PathBuf;
use std::sync::{Arc, OnceLock};

use hookset::Checkout;

use crate::placeholder::placeholder;

/// One secret in a text.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Found {
    /// Its bytes in the text.
    pub range: Range<usize>,
    /// What its placeholder calls it: `API_KEY`, `GitHub token`.
    pub name: String,
    pub(crate) sure: bool,
    /// Where it is a password that a person chose for the project's settings.
    pub(crate) chosen_in: Option<Arc<SettingsFile>>,
}

/// A development password is meant to be shared, and a real one is kept out of git. Git is asked only once
/// something would be stopped.
#[derive(Debug, Default, PartialEq, Eq)]
pub(crate) struct SettingsFile {
    path: PathBuf,
    ignored: OnceLock<bool>,
    tracked: OnceLock<bool>,
}

impl SettingsFile {
    pub(crate) fn at(path: PathBuf) -> Arc<Self> {
        Arc::new(Self { path, ..Self::default() })
    }

    fn is_ignored(&self) -> bool {
        *self.ignored.get_or_init(|| Checkout::around(&self.path).is_some_and(|git| git.ignores(&self.path)))
    }

    fn is_tracked(&self) -> bool {
        *self.tracked.get_or_init(|| Checkout::around(&self.path).is_some_and(|git| git.tracks(&self.path)))
    }
}

impl Found {
    pub(crate) fn new(range: Range<usize>, name: &str, sure: bool) -> Self {
        Self { range, name: name.to_owned(), sure, chosen_in: None }
    }

    /// Whether it is beyond doubt a secret, and so a reason to refuse a prompt or a commit.
    pub fn is_sure(&self) -> bool {
        self.sure || self.chosen_in.as_ref().is_some_and(|file| file.is_ignored())
    }

    /// Whether it is that, or at least a password that has not been shared yet.
    pub(crate) fn is_private(&self) -> bool {
        self.sure || self.chosen_in.as_ref().is_some_and(|file| !file.is_tracked())
    }

    /// The names of the finds, each once and in their order.
    pub fn names<'a>(found: impl IntoIterator<Item = &'a Self>) -> Vec<String> {
        let mut seen = std::collections::BTreeSet::new();
        found.into_iter().filter(|find| seen.insert(&find.name)).map(|find| find.name.clone()).collect()
    }
}

/// Sorts the finds and joins those that overlap. Of two that start together, the one found first names both.
pub(crate) fn merge(found: &mut Vec<Found>) {
    found.sort_by_key(|find| find.range.start);
    found.dedup_by(|next, kept| {
        let overlaps = next.range.start < kept.range.end;
        if overlaps {
            kept.range.end = kept.range.end.max(next.range.end);
            kept.sure |= next.sure;
            kept.chosen_in = kept.chosen_in.take().or(next.chosen_in.take());
        }
        overlaps
    });
}

/// Appends `text[part]` to `out` with placeholders for the merged finds. Line numbers stay as they were.
pub(crate) fn replace(text: &[u8], part: Range<usize>, found: &[Found], out: &mut Vec<u8>) {
    let mut at = part.start;
    for find in found.iter().filter(|find| find.range.end > part.start && find.range.start < part.end) {
        let hidden = find.range.start.max(at)..find.range.end.min(part.end);
        out.extend_from_slice(&text[at..hidden.start]);
        at = hidden.end;
        let placeholder = placeholder(&find.name);
        for line in text[hidden].split_inclusive(|&byte| byte == b'\n') {
            let content = line.trim_ascii_end().len();
            if content > 0 {
                out.extend_from_slice(placeholder.as_bytes());
            }
            out.extend_from_slice(&line[content..]);
        }
    }
    out.extend_from_slice(&text[at..part.end]);
}
