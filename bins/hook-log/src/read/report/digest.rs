//! What the page shows, gathered line by line. Totals cover every line, and lists the newest.

use std::collections::{HashMap, VecDeque};

use jiff::Timestamp;

use super::steps::StepRow;
use crate::read::tally::{Totals, entry};
use crate::read::words::{problem, verdict};
use crate::record::{CallEnd, MAIN_AGENT, Record};

const ROWS_OF_A_SESSION: usize = 500;
const ROWS_OF_TROUBLE: usize = 100;

#[derive(Default)]
pub(super) struct Digest {
    pub totals: Totals,
    pub session_count: usize,
    /// Newest first.
    pub sessions: Vec<Session>,
    /// How many calls changed each file.
    pub files: HashMap<String, usize>,
    pub failures: VecDeque<Row>,
    pub denials: VecDeque<Row>,
    positions: HashMap<String, usize>,
}

#[derive(Default)]
pub(super) struct Session {
    pub id: String,
    pub name: Name,
    pub steps: Vec<StepRow>,
    pub totals: Totals,
    /// Every call that has a time, for each tool.
    pub marks: HashMap<String, Vec<Mark>>,
    pub rows: VecDeque<Row>,
}

/// What a person knows a session by. Each part is the first that was logged.
#[derive(Default)]
pub(super) struct Name {
    pub prompt: String,
    pub branch: String,
    pub client: String,
}

impl Name {
    pub(super) fn add(&mut self, record: &Record) {
        let is_prompt = record.event == "UserPromptSubmit" && record.agent == MAIN_AGENT;
        let prompt = if is_prompt { &record.summary } else { "" };
        for (part, text) in [
            (&mut self.prompt, prompt),
            (&mut self.branch, &record.branch),
            (&mut self.client, &record.client),
        ] {
            if part.is_empty() {
                part.push_str(text);
            }
        }
    }
}

/// A call on a timeline, in milliseconds since the epoch.
pub(super) struct Mark {
    pub start: i64,
    pub end: i64,
    pub outcome: CallEnd,
    /// Its number among the session's lines.
    pub number: usize,
}

pub(super) struct Row {
    pub ts: Option<Timestamp>,
    pub session: String,
    pub subject: String,
    pub summary: String,
    pub problem: String,
    pub verdict: String,
    pub outcome: Option<CallEnd>,
    pub duration_ms: Option<u64>,
    pub is_subagent: bool,
}

impl Digest {
    pub(super) fn new(session_count: usize, drawn: impl Iterator<Item = String>) -> Self {
        let sessions: Vec<_> = drawn.map(|id| Session { id, ..Session::default() }).collect();
        let positions = sessions.iter().map(|session| session.id.clone()).zip(0..).collect();
        Self { session_count, sessions, positions, ..Self::default() }
    }

    /// The session with this id, if it is drawn.
    pub(super) fn session(&mut self, id: &str) -> Option<&mut Session> {
        self.positions.get(id).map(|&position| &mut self.sessions[position])
    }

    pub(super) fn add(&mut self, record: &Record) {
        self.totals.add(record);
        for file in &record.files {
            *entry(&mut self.files, file) += 1;
        }
        match record.outcome {
            Some(CallEnd::Failed) => keep_newest(&mut self.failures, ROWS_OF_TROUBLE, record),
            Some(CallEnd::Denied) => keep_newest(&mut self.denials, ROWS_OF_TROUBLE, record),
            _ => {}
        }
        if let Some(session) = self.session(&record.session) {
            session.add(record);
        }
    }
}

impl Session {
    pub(super) fn lines(&self) -> usize {
        self.totals.all.calls + self.totals.other_events
    }

    /// The row behind a mark, if it is among the newest.
    pub(super) fn row(&self, mark: &Mark) -> Option<&Row> {
        self.rows.get(mark.number.checked_sub(self.lines() - self.rows.len())?)
    }

    fn add(&mut self, record: &Record) {
        if let Some((ts, outcome)) = record.ts.zip(record.outcome) {
            // A line is written when its call ends.
            let end = ts.as_millisecond();
            let start = end - i64::from(u32::try_from(record.duration_ms.unwrap_or(0)).unwrap_or(u32::MAX));
            let mark = Mark { start, end, outcome, number: self.lines() };
            entry(&mut self.marks, &record.tool_name).push(mark);
        }
        self.totals.add(record);
        keep_newest(&mut self.rows, ROWS_OF_A_SESSION, record);
    }
}

fn keep_newest(rows: &mut VecDeque<Row>, most: usize, record: &Record) {
    if rows.len() == most {
        rows.pop_front();
    }
    rows.push_back(Row {
        ts: record.ts,
        session: record.session.to_string(),
        subject: record.subject().into(),
        summary: record.summary.to_string(),
        problem: problem(record),
        verdict: verdict(record),
        outcome: record.outcome,
        duration_ms: record.duration_ms.filter(|_| record.outcome != Some(CallEnd::Denied)),
        is_subagent: record.agent != MAIN_AGENT,
    });
}
