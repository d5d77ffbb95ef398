//! What a file held before the call.

use std::collections::BTreeMap;
use std::fs;
use std::path::Path;
use std::time::Duration;

use hookset::client::{self, Client};
use hookset::effects::{DeleteKind, Effects, WriteKind};
use hookset::git::Git;
use hookset::manifest::Entry;
use hookset::{Call, Project, State, Value, text};
use serde::{Deserialize, Serialize};

use crate::job::{self, Job};
use crate::settings::{folder_of, name_of};
use crate::{Options, written};

/// How much is kept for one call. For further files, git is asked.
const MOST_BYTES: u64 = 32 << 20;
const BOM: &str = "\u{feff}";

#[derive(Clone, Deserialize, Serialize)]
pub(crate) enum Before {
    New,
    Text(String),
    Bytes(Vec<u8>),
    Unknown,
}

/// By real path.
type Kept = BTreeMap<String, Before>;

fn state(call: &Call) -> State<Kept> {
    State::new("format-before", &[&call.session_id, call.raw_field("tool_use_id").unwrap_or_default()])
}

impl Before {
    fn of(contents: Vec<u8>) -> Self {
        String::from_utf8(contents).map_or_else(|error| Self::Bytes(error.into_bytes()), Self::Text)
    }

    pub(crate) fn contents(&self) -> Option<&[u8]> {
        match self {
            Self::New => Some(&[]),
            Self::Text(text) => Some(text.as_bytes()),
            Self::Bytes(bytes) => Some(bytes),
            Self::Unknown => None,
        }
    }
}

/// Other clients do not report what an edit replaced, so there each call is seen beforehand.
#[expect(clippy::ptr_arg, reason = "the SDK lets a hook add entries")]
pub(crate) fn watch_edits(_: &Project, _: &Options, entries: &mut Vec<Entry>) -> hookset::Result<()> {
    let after =
        entries.iter().find(|entry| entry.event == "PostToolUse").and_then(|entry| entry.matcher.clone());
    let before = entries.iter_mut().find(|entry| entry.event == "PreToolUse");
    if let Some(before) = before.filter(|_| client::running() != Client::Claude) {
        before.matcher = after;
    }
    Ok(())
}

/// Before a call, keeps the files that it may write and that have a formatter.
pub(crate) fn keep(call: &Call, effects: &Effects, options: &Options) {
    let files = if options.always { Vec::new() } else { written::named(effects) };
    let (mut kept, mut room, redactor) = (Kept::new(), MOST_BYTES, job::redactor(call.project(), &files));
    for job in files.iter().filter_map(|file| Job::plan(call.project(), file, options)) {
        if !job.is_allowed() {
            continue;
        }
        let Some(left) = room.checked_sub(fs::metadata(&job.file).map_or(0, |file| file.len())) else {
            continue;
        };
        room = left;
        let before = match text::read_bytes(&job.file) {
            Ok(None) => Before::New,
            Ok(Some(contents)) if !redactor.holds_secret(&job.file, &contents) => Before::of(contents),
            _ => Before::Unknown,
        };
        kept.insert(job.file.to_string_lossy().into(), before);
    }
    if !kept.is_empty() {
        // Without it, git is asked.
        _ = state(call).update(|old| *old = kept);
    }
}

/// All that can tell, once the call is over.
pub(crate) struct Records<'a> {
    effects: &'a Effects,
    duration: Duration,
    kept: Kept,
    input: Value,
    /// A file tool's.
    response: Value,
}

impl<'a> Records<'a> {
    pub(crate) fn take(call: &Call, effects: &'a Effects, duration_ms: Option<u64>) -> Self {
        let state = state(call);
        let kept = state.load();
        _ = fs::remove_file(state.path());
        let is_file_tool = effects.runs.is_empty() && call.raw_field("mcp_server").is_none();
        let field =
            |name| is_file_tool.then(|| call.field(name).ok().flatten()).flatten().unwrap_or_default();
        let duration = Duration::from_millis(duration_ms.unwrap_or(0));
        Self { effects, duration, kept, input: field("tool_input"), response: field("tool_response") }
    }

    /// What was seen before the call, or is reported by it. `now` is what the file holds.
    pub(crate) fn exact(&self, job: &Job, now: &[u8]) -> Option<Before> {
        if self.is_renamed(job) {
            return Some(Before::Unknown);
        }
        if self.response["type"] == "create" {
            return Some(Before::New);
        }
        let original = self.response["originalFile"].as_str().or(self.response["original_file"].as_str());
        // A file in which text was replaced was not empty, whatever is reported.
        let had_text = self.edit().is_some_and(|(old, _)| !old.is_empty());
        if let Some(original) = original.filter(|original| !(original.is_empty() && had_text)) {
            return Some(saved_like(original, now));
        }
        if let Some(kept) = self.kept.get(&*job.file.to_string_lossy()) {
            return Some(kept.clone());
        }
        // A large file is not reported, but an edit can be undone if its new text is there just once.
        if self.edit()?.0.is_empty() { Some(Before::New) } else { self.undone(now, 1) }
    }

    /// An edit's old and new text.
    fn edit(&self) -> Option<(&str, &str)> {
        self.input["old_string"].as_str().zip(self.input["new_string"].as_str())
    }

    /// `now` with an edit's old text wherever its new text is, if that is in `most` places or fewer.
    fn undone(&self, now: &[u8], most: usize) -> Option<Before> {
        let (old, new) = self.edit().filter(|(_, new)| !new.is_empty())?;
        let text = text::decode(now).replace("\r\n", "\n");
        let places = text.matches(new).count();
        let fits = (1..=most).contains(&places) && places as u64 * old.len() as u64 <= MOST_BYTES;
        fits.then(|| saved_like(&text.replace(new, old), now))
    }

    /// The best guess without an [`exact`](Self::exact) record: what git has, or what the kind of write implies.
    pub(crate) fn likely(&self, job: &Job, now: &[u8]) -> Before {
        let staged = job.project.checkout().and_then(|_| {
            Git::at(folder_of(&job.file))
                .run(["cat-file", "blob", &format!(":./{}", name_of(&job.file))])
                .ok()
        });
        if let Some(staged) = staged.filter(|git| git.succeeded()) {
            return match Before::of(staged.stdout) {
                Before::Text(text) => saved_like(&text, now),
                other => other,
            };
        }
        // The new text may have been in some places before. If this is formatted, only those can be restyled.
        if let Some(undone) = self.undone(now, usize::MAX) {
            return undone;
        }
        let is_it = |path: &Path| Project::resolve(path) == job.file;
        let is_young = || {
            let made = fs::metadata(&job.file).and_then(|file| file.created());
            made.is_ok_and(|time| {
                time.elapsed().unwrap_or_default() <= self.duration + Duration::from_secs(1)
            })
        };
        let first = self.effects.writes.iter().find(|write| is_it(&write.target.path));
        let is_new = match first.map(|write| write.kind) {
            _ if self.response["type"] == "update" => false,
            Some(WriteKind::Append | WriteKind::Create) => is_young(),
            Some(WriteKind::Replace | WriteKind::Tree) => {
                // `sed … a > b; mv b a` is an edit, and `cat > a; python a` is not.
                let written_by = first.and_then(|write| write.by).unwrap_or(usize::MAX);
                !self
                    .effects
                    .reads
                    .iter()
                    .any(|read| read.by.unwrap_or(0) <= written_by && is_it(&read.target.path))
            }
            _ => false,
        };
        if is_new { Before::New } else { Before::Unknown }
    }

    /// A file of the project under another name is no new file.
    fn is_renamed(&self, job: &Job) -> bool {
        let effects = self.effects;
        let moves = effects.deletes.iter().filter(|delete| delete.kind == DeleteKind::Move);
        let mut own = moves.filter(|moved| {
            job.project.relative(&moved.target.path).is_some()
                && !effects.writes.iter().any(|write| write.target.path == moved.target.path)
        });
        own.any(|moved| {
            let mut reads = effects.reads.iter().filter(|read| read.target.path == moved.target.path);
            reads.any(|read| read.to.files.iter().any(|to| Project::resolve(&to.path) == job.file))
        })
    }
}

/// Claude Code and git hand out text with plain line ends, whatever the file has.
fn saved_like(text: &str, now: &[u8]) -> Before {
    let has_crlf = now.iter().position(|byte| *byte == b'\n').is_some_and(|end| now[..end].ends_with(b"\r"));
    let bom = if now.starts_with(BOM.as_bytes()) && !text.starts_with(BOM) { BOM } else { "" };
    let line_end = if has_crlf && !text.contains('\r') { "\r\n" } else { "\n" };
    Before::Text(bom.to_owned() + &text.replace('\n', line_end))
}
