//! The few fields that may hold a secret in an agent's state, which is megabytes of history and often rewritten.

use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom};
use std::path::Path;

use hookset::text;
use memchr::memmem::Finder;
use serde::de::IgnoredAny;

/// What the names of those fields end in.
const MARKS: [&str; 4] = ["\"mcpServers\":", "\"env\":", "Key\":", "Token\":"];
const CHUNK: usize = 32 << 10;
/// More than the length of a field's name.
const OVERLAP: usize = 128;

/// Parts of a file, one after the other.
#[derive(Default)]
pub(crate) struct Excerpt {
    pub(crate) bytes: Vec<u8>,
    /// Where each part starts, here and in the file.
    starts: Vec<(usize, usize)>,
}

impl Excerpt {
    /// `None` for a file that is to be read whole.
    pub(crate) fn of(path: &Path, length: u64) -> Option<Self> {
        let is_state = length > CHUNK as u64 && path.file_name()? == ".claude.json";
        let mut file = is_state.then(|| text::open(path).ok())??;
        let mut excerpt = Self::default();
        for value in values(&mut file)? {
            let (start, field) = field(&mut file, value).ok()?;
            excerpt.starts.push((excerpt.bytes.len(), start));
            excerpt.bytes.extend(field.into_iter().chain(*b",\n"));
        }
        Some(excerpt)
    }

    /// The offset in the file of one in the excerpt.
    pub(crate) fn in_file(&self, offset: usize) -> usize {
        let (own, original) = self.starts[self.starts.partition_point(|(own, _)| *own <= offset) - 1];
        original + offset - own
    }
}

/// Where the values of the marked fields start. One small buffer is far cheaper than the memory for all of it.
fn values(file: &mut File) -> Option<Vec<usize>> {
    let finders = MARKS.map(Finder::new);
    let (mut buffer, mut found) = (vec![0; CHUNK], Vec::new());
    let (mut offset, mut kept) = (0, 0);
    while let length @ 1.. = file.read(&mut buffer[kept..]).ok()? {
        let chunk = &buffer[..kept + length];
        // UTF-16
        if offset == 0 && chunk.iter().take(4).any(|&byte| byte == 0) {
            return None;
        }
        let ends = finders.iter().flat_map(|mark| mark.find_iter(chunk).map(|at| at + mark.needle().len()));
        let is_wanted = |end: &usize| *end > kept && !chunk[*end..].trim_ascii_start().starts_with(b"{}");
        found.extend(ends.filter(is_wanted).map(|end| offset + end));
        let dropped = chunk.len().saturating_sub(OVERLAP);
        (offset, kept) = (offset + dropped, chunk.len() - dropped);
        buffer.copy_within(dropped..dropped + kept, 0);
    }
    found.sort_unstable();
    Some(found)
}

/// The field whose value starts at `value`, from the quote before its name, and the offset of that.
fn field(file: &mut File, value: usize) -> io::Result<(usize, Vec<u8>)> {
    let from = value.saturating_sub(OVERLAP);
    let (mut bytes, value) = (Vec::new(), value - from);
    file.seek(SeekFrom::Start(from as u64))?;
    let end = loop {
        let more = file.take(bytes.len().max(2048) as u64).read_to_end(&mut bytes)?;
        let rest = bytes.get(value..).ok_or(io::ErrorKind::UnexpectedEof)?;
        let mut values = serde_json::Deserializer::from_slice(rest).into_iter::<IgnoredAny>();
        match values.next() {
            Some(Ok(_)) => break value + values.byte_offset(),
            Some(Err(error)) if error.is_eof() && more > 0 => {}
            // Of a damaged file, what is read must do.
            _ => break bytes.len(),
        }
    };
    let start = memchr::memrchr(b'"', &bytes[..value - 2]).unwrap_or(0);
    Ok((from + start, bytes[start..end].to_vec()))
}
