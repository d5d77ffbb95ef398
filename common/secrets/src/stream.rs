//! Hides secrets in output that comes in pieces, in constant memory.

use std::time::{Duration, Instant};

use memchr::memrchr;

use crate::decoded::ends_wrapped_line;
use crate::found::replace;
use crate::redactor::Redactor;
use crate::{by_context, pem, tokens};

/// More than any one secret takes, however it is encoded.
const REACH: usize = 12 << 10;
/// What is kept of written text, because a name or a heading before a value decides what that is.
const CONTEXT: usize = 1024;
/// Less of a value than this is not held back through a pause.
const TELLING: usize = 4;
/// A program that runs for long may print a secret that is younger than itself.
const RENEW_AFTER: Duration = Duration::from_secs(2);
const FULL_SEARCH_AFTER: usize = 256 << 10;

/// A [`Redactor::output`] for a pipe.
///
/// Whole lines pass at once. The rest waits for more input, or for a [`pause`](Self::pause).
#[derive(Debug)]
pub struct Stream {
    redactor: Redactor,
    renewed: Instant,
    buffer: Vec<u8>,
    /// How much of the buffer is already written.
    written: usize,
    total: usize,
}

impl Stream {
    /// A stream with nothing in it.
    pub fn new(redactor: Redactor) -> Self {
        Self { redactor, renewed: Instant::now(), buffer: Vec::new(), written: 0, total: 0 }
    }

    /// Takes in `bytes`, and appends to `out` what no later bytes can make part of a secret.
    pub fn push(&mut self, bytes: &[u8], out: &mut Vec<u8>) {
        if self.renewed.elapsed() > RENEW_AFTER {
            (self.redactor, self.renewed, self.total) = (self.redactor.renewed(), Instant::now(), 0);
        }
        self.total += bytes.len();
        if self.total > FULL_SEARCH_AFTER {
            self.redactor.full_scanner();
        }
        self.buffer.extend_from_slice(bytes);
        let settled = self.write_up_to(self.open_from(), out);
        let dropped = settled.saturating_sub(CONTEXT);
        self.buffer.drain(..dropped);
        self.written -= dropped;
    }

    /// Whether anything is held back.
    pub fn is_holding(&self) -> bool {
        self.written < self.buffer.len()
    }

    /// Appends what is held back, such as a prompt with no newline, but not the beginning of a secret.
    pub fn pause(&mut self, out: &mut Vec<u8>) {
        let (buffer, line) = (&self.buffer, self.line_start());
        let scanner = self.redactor.scanner(buffer);
        let begun =
            (line..(buffer.len() + 1).saturating_sub(TELLING)).find(|&at| scanner.may_begin(&buffer[at..]));
        let in_key = pem::unfinished(buffer).map(|block| block.end.min(line));
        let held = [begun, in_key, tokens::unfinished(buffer), by_context::unfinished(buffer)];
        self.write_up_to(held.into_iter().flatten().min().unwrap_or(buffer.len()).max(self.written), out);
    }

    /// Appends all that is held back.
    pub fn finish(&mut self, out: &mut Vec<u8>) {
        self.write_up_to(self.buffer.len(), out);
    }

    fn line_start(&self) -> usize {
        let from = self.buffer.len().saturating_sub(REACH);
        memrchr(b'\n', &self.buffer[from..]).map_or(from, |end| from + end + 1)
    }

    /// The first byte that could belong to one secret together with bytes that are still to come.
    fn open_from(&self) -> usize {
        let limit = self.buffer.len().saturating_sub(REACH);
        let mut start = self.line_start();
        while start > limit && ends_wrapped_line(self.buffer[..start].trim_ascii_end()) {
            start = memrchr(b'\n', &self.buffer[limit..start - 1]).map_or(limit, |end| limit + end + 1);
        }
        pem::unfinished(&self.buffer).map_or(start, |block| block.start.min(start))
    }

    /// Writes up to `end`, or to the start of a secret that lies across it. Returns what is no longer needed.
    fn write_up_to(&mut self, end: usize, out: &mut Vec<u8>) -> usize {
        if end == 0 || end < self.written {
            return 0;
        }
        let found = self.redactor.find(&self.buffer);
        let across = found.iter().find(|find| find.range.start < end && end < find.range.end);
        let needed = across.map_or(end, |find| find.range.start.max(end.saturating_sub(REACH)));
        let end = if across.is_some_and(|find| find.range.start == needed) {
            needed.max(self.written)
        } else {
            end
        };
        replace(&self.buffer, self.written..end, &found, out);
        self.written = end;
        needed
    }
}
