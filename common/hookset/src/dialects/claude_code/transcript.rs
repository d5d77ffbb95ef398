//! The end of a conversation, as Claude Code's transcript has it. The file is written with a delay.

use std::collections::BTreeSet;
use std::fs::{self, File};
use std::io::{Read, Seek, SeekFrom};
use std::path::Path;

use memchr::memmem;
use serde::Deserialize;

/// How many bytes at a transcript's end are worth reading on every call.
pub const NEAR: u64 = 32 << 10;
/// How many are read when there is reason to expect something.
pub const FAR: u64 = 4 << 20;

/// One answer of the model.
#[derive(Clone, Debug)]
pub struct Answer {
    /// When it came, in RFC 3339.
    pub time: String,
    /// The size of the conversation with it.
    pub tokens: u64,
}

/// A hook's [end of a turn](crate::Reply::end_turn).
#[derive(Clone, Debug)]
pub struct Stop {
    /// The answer before it.
    pub after: Option<Answer>,
    /// The time of the newest entry, if the model has answered since or the user has rewound to before it.
    pub left_at: Option<String>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Entry {
    r#type: String,
    uuid: String,
    parent_uuid: Option<String>,
    timestamp: String,
    message: Option<Message>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Message {
    model: String,
    usage: serde_json::Value,
}

/// The last stop whose reason begins with `reason`, within `reach` bytes of the end.
pub fn last_stop(transcript: &Path, reason: &str, reach: u64) -> Option<Stop> {
    let tail = tail(transcript, reach)?;
    let at = memmem::rfind(&tail, format!(r#""hook_stopped_continuation","message":"{reason}"#).as_bytes())?;
    let (before, from) = tail.split_at(memchr::memrchr(b'\n', &tail[..at]).unwrap_or(0));
    let mut later = entries(from);
    let mut unanswered = BTreeSet::from([later.next()?.uuid]);
    // A resumed session may go on from the results, and leave out the stop.
    let after = entries(before).rev().find_map(|entry| {
        unanswered.insert(entry.uuid.clone());
        entry.answer()
    });
    let mut left_at = None;
    for entry in later {
        let follows =
            entry.answer().is_none() && entry.parent_uuid.is_some_and(|id| unanswered.contains(&id));
        left_at = (!follows).then_some(entry.timestamp);
        unanswered.extend(follows.then_some(entry.uuid));
    }
    Some(Stop { after, left_at })
}

/// The last answer of each conversation that was started in the same folder as `transcript`'s.
pub fn last_answers_beside(transcript: &Path) -> impl Iterator<Item = Answer> {
    let files =
        transcript.parent().and_then(|folder| fs::read_dir(folder).ok()).into_iter().flatten().flatten();
    files.filter_map(|file| entries(&tail(&file.path(), 8 * NEAR)?).rev().find_map(|entry| entry.answer()))
}

impl Entry {
    fn answer(&self) -> Option<Answer> {
        // Claude Code makes up answers for errors, and to close a turn that it resumes.
        let message = self
            .message
            .as_ref()
            .filter(|message| self.r#type == "assistant" && message.model != "<synthetic>")?;
        let kinds =
            ["input_tokens", "cache_read_input_tokens", "cache_creation_input_tokens", "output_tokens"];
        let tokens = kinds.iter().filter_map(|kind| message.usage[kind].as_u64()).sum();
        Some(Answer { time: self.timestamp.clone(), tokens })
    }
}

/// The lines that are part of the conversation.
fn entries(lines: &[u8]) -> impl DoubleEndedIterator<Item = Entry> {
    lines.split(|&byte| byte == b'\n').filter_map(|line| serde_json::from_slice(line).ok())
}

fn tail(path: &Path, reach: u64) -> Option<Vec<u8>> {
    let length = path.metadata().ok().filter(fs::Metadata::is_file)?.len();
    let (mut file, mut tail) = (File::open(path).ok()?, Vec::with_capacity(length.min(reach) as usize));
    file.seek(SeekFrom::Start(length.saturating_sub(reach)))
        .and_then(|_| file.read_to_end(&mut tail))
        .ok()?;
    Some(tail)
}
