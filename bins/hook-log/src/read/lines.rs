//! Reading a log's files, oldest first, while hooks write and rotate them.

use std::io::{self, BufRead, BufReader, Read, Seek, SeekFrom, Write};
use std::path::Path;

use hookset::client::Client;
use hookset::summary::main_text;
use hookset::{Context, Invocation, Project, Result, ToolClass, ensure, text};
use hookset_secrets::Redactor;
use same_file::Handle;

use crate::Options;
use crate::clip::clip;
use crate::files::Log;
use crate::record::{CallEnd, MAIN_AGENT, Record};

/// A raw payload was never clipped.
const LONGEST_FOREIGN: usize = 1000;

/// The files of some logs as they were at one moment. They can be read more than once.
pub(super) struct Snapshot {
    logs: Vec<Log>,
    parts: Vec<Part>,
    /// How many lines the last reading skipped.
    pub damaged: usize,
}

struct Part {
    file: Handle,
    start: u64,
    end: u64,
}

/// A line that could be read.
pub(super) struct Line<'a> {
    pub record: Record<'a>,
    /// The line as it stands, unless another logger wrote it.
    pub own: Option<&'a str>,
}

impl Line<'_> {
    /// Ours were redacted when they were written. Another logger's may hold anything.
    pub(super) fn redacted(mut self, redactor: &Redactor) -> Self {
        if self.own.is_none() {
            for text in [&mut self.record.summary, &mut self.record.error] {
                *text = clip(&redactor.text(text), LONGEST_FOREIGN).into();
            }
            self.record.tool_input.iter_mut().for_each(|input| redactor.json(input));
        }
        self
    }
}

impl Snapshot {
    /// Of the logs that the operands name, or else of the project's.
    pub(super) fn take<F>(run: &Invocation<Options, F>) -> Result<Self> {
        let named =
            |file: &String| Log { path: Project::resolve(Path::new(file)), root: run.project.root().into() };
        let logs = match run.operands.as_slice() {
            [] => vec![Log::of(&run.project, &run.options)?],
            files => files.iter().map(named).collect(),
        };
        Ok(Self { parts: open_all(&logs)?, logs, damaged: 0 })
    }

    /// For a command that will not wait for a log to appear.
    pub(super) fn existing(self) -> Result<Self> {
        for log in &self.logs {
            ensure!(!log.numbers().is_empty(), "there is no log at {}", log.path.display());
        }
        Ok(self)
    }

    /// Moves on to what was written since. An open file stays readable if it is rotated away meanwhile.
    pub(super) fn advance(&mut self) -> Result<()> {
        let (mut now, mut gone) = (open_all(&self.logs)?, Vec::new());
        for mut old in self.parts.drain(..) {
            match now.iter_mut().find(|part| part.file == old.file) {
                Some(part) if part.end >= old.end => part.start = old.end,
                Some(_emptied) => {}
                None => {
                    (old.start, old.end) = (old.end, old.file.as_file().metadata()?.len());
                    gone.extend((old.start < old.end).then_some(old));
                }
            }
        }
        gone.append(&mut now);
        self.parts = gone;
        Ok(())
    }

    pub(super) fn read(&mut self, mut each: impl FnMut(Line) -> Result<()>) -> Result<()> {
        self.damaged = 0;
        let mut bytes = Vec::new();
        for part in self.parts.iter().filter(|part| part.start < part.end) {
            let mut file = part.file.as_file();
            file.seek(SeekFrom::Start(part.start))?;
            let mut reader = BufReader::with_capacity(256 << 10, file.take(part.end - part.start));
            while reader.read_until(b'\n', &mut bytes).context("cannot read the log")? > 0 {
                let text = text::decode(&bytes);
                match parse(text.trim()) {
                    Some(line) => each(line)?,
                    None => self.damaged += usize::from(!text.trim().is_empty()),
                }
                bytes.clear();
            }
        }
        Ok(())
    }

    pub(super) fn root(&self) -> &Path {
        &self.logs[0].root
    }

    pub(super) fn warn_of_damage(&self) {
        if self.damaged > 0 {
            _ = writeln!(io::stderr(), "hook-log: skipped {}", text::count(self.damaged, "damaged line"));
        }
    }
}

/// A file that is named twice, as by `log.jsonl*`, is read once.
fn open_all(logs: &[Log]) -> Result<Vec<Part>> {
    let mut parts = Vec::<Part>::new();
    for log in logs {
        let mut open = || {
            let _paused = log.pause_writers()?;
            for number in log.numbers().into_iter().rev() {
                let file = Handle::from_file(text::open(&log.numbered(number))?)?;
                if parts.iter().all(|part| part.file != file) {
                    parts.push(Part { start: 0, end: file.as_file().metadata()?.len(), file });
                }
            }
            io::Result::Ok(())
        };
        open().with_context(|| format!("cannot read {}", log.path.display()))?;
    }
    Ok(parts)
}

fn parse(text: &str) -> Option<Line<'_>> {
    let mut record: Record = serde_json::from_str(text).ok().filter(|_| text.starts_with('{'))?;
    // Lines that name none are from before there was another.
    if record.client.is_empty() {
        record.client = Client::default().name().into();
    }
    if record.ts.is_some() && !record.event.is_empty() {
        return Some(Line { record, own: Some(text) });
    }
    // Another logger's line: a summary without an event, or a raw payload without a time.
    if record.event.is_empty() {
        record.event = (!record.tool_name.is_empty()).then_some("PostToolUse")?.into();
    }
    record.outcome = match &*record.event {
        "PostToolUse" => Some(CallEnd::Succeeded),
        "PostToolUseFailure" => Some(CallEnd::Failed),
        _ => None,
    };
    if record.agent.is_empty() {
        record.agent = MAIN_AGENT.into();
    }
    if let Some(summary) = record.tool_input.as_ref().and_then(main_text) {
        record.summary = summary.to_owned().into();
    }
    if ToolClass::of(&record.tool_name) == Some(ToolClass::Edits) && !record.summary.is_empty() {
        let path = Path::new(&*record.summary);
        record.files = vec![path.strip_prefix(&*record.cwd).unwrap_or(path).to_string_lossy().into_owned()];
    }
    Some(Line { record, own: None })
}
