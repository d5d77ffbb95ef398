//! Following calls, turns and sessions, and giving each change to its owner.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use hookset::effects::Place;
use hookset::{Result, paths};

use crate::disk::{self, Meta, SECOND};
use crate::ledger::{OpenCall, Phase, Session};
use crate::look::{Difference, Found, Manner, traced};
use crate::spans::Spans;
use crate::store::seconds;
use crate::{By, Change, Gap, Header, History, Reach, Record, name, output, refs, repository};

/// What SQLite keeps beside a database. They mean something only together.
pub(crate) const COMPANIONS: [&str; 3] = ["-wal", "-journal", "-shm"];

/// A call, as a hook sees it.
#[derive(Clone, Debug)]
pub struct NewCall {
    /// Its session, agent, id, tool, summary and folders.
    pub header: Header,
    /// The id of the prompt that is being answered, if the client tells.
    pub prompt: Option<String>,
    /// What it may change.
    pub reach: Reach,
}

/// What a look found.
#[derive(Debug, Default)]
pub struct Seen {
    /// The records that have become part of a step.
    pub records: Vec<Record>,
    /// For each kind of gap, the first path and how many there are.
    pub gaps: BTreeMap<Gap, (PathBuf, usize)>,
    is_cut: bool,
}

impl OpenCall {
    fn is(&self, header: &Header) -> bool {
        self.header.call == header.call && self.header.session == header.session
    }

    fn is_waited_for(&self) -> bool {
        matches!(self.phase, Phase::Running | Phase::Overtaken)
    }

    /// A client that is killed tells of no end.
    fn has_lapsed(&self, now: i64) -> bool {
        let minutes = match self.phase {
            Phase::Detached => 10,
            Phase::Running | Phase::Overtaken => 2 * 60,
            Phase::Background => 12 * 60,
        };
        now - self.began > minutes * 60 * SECOND
    }
}

impl History {
    pub(crate) fn session(&mut self, id: &str) -> &mut Session {
        self.ledger.bounds = Some((self.settings.days, self.settings.max_bytes));
        let (after, turns) = (self.ledger.record, &mut self.ledger.turn);
        let session = self.ledger.sessions.entry(id.into()).or_insert_with(|| {
            *turns += 1;
            Session { turn: *turns, turn_after: after, turn_began: disk::now(), ..Session::default() }
        });
        session.used = seconds();
        session
    }

    fn next_turn(&mut self, id: &str) {
        self.ledger.turn += 1;
        let (turn, after) = (self.ledger.turn, self.ledger.record);
        let session = self.session(id);
        (session.turn, session.turn_after, session.turn_began) = (turn, after, disk::now());
        session.made.clear();
        session.spans = Spans::default();
    }

    /// A session starts: takes a look at `reach`, with more time than a call allows.
    pub fn open_session(&mut self, session: &str, top: &Path, reach: Reach) -> Result<Seen> {
        self.session(session).top = top.into();
        self.count_others();
        self.observe(top, &reach.sorted(), Manner::Opening, None)
    }

    /// A call is about to run.
    pub fn begin(&mut self, call: NewCall) -> Result<Seen> {
        let mut open = self.opened(call);
        self.ledger.calls.retain(|other| !other.is(&open.header) || !other.is_waited_for());
        for other in self.ledger.calls.iter_mut().filter(|other| other.phase == Phase::Running) {
            if (&other.header.session, &other.header.agent) == (&open.header.session, &open.header.agent) {
                other.phase = Phase::Overtaken;
            }
        }
        let seen = self.observe(&open.header.top, &open.reach, Manner::Quick, None)?;
        (open.began, open.header.is_shared) = (disk::now(), seen.is_cut);
        self.ledger.calls.push(open);
        Ok(seen)
    }

    fn opened(&mut self, NewCall { mut header, prompt, mut reach }: NewCall) -> OpenCall {
        let session = self.session(&header.session);
        session.top.clone_from(&header.top);
        if let Some(prompt) = prompt.filter(|_| header.agent.is_empty()) {
            let is_new = session.is_new_prompt(&prompt);
            session.prompt = prompt;
            if is_new {
                self.next_turn(&header.session);
            }
        }
        let session = self.session(&header.session);
        header.turn = session.turn;
        // A call that may change anything may well go on with what the turn has begun elsewhere.
        if !reach.trees.is_empty() {
            reach.trees.extend_from_slice(&session.made);
        }

        let is_missing = |path: &&Path| matches!(Meta::of(path), Ok(None));
        let mut more = Vec::new();
        for path in &reach.named {
            // The folders on the way to a new file are made with it.
            more.extend(path.ancestors().skip(1).take_while(is_missing).last().map(PathBuf::from));
            if reach.named.len() < 100 {
                if is_database(path) {
                    more.extend(COMPANIONS.map(|end| name::suffixed(path, end)));
                }
                more.extend(output::small_in(path, &header.top, &|path| self.settings.skips(path)));
            }
        }
        reach.named.extend(more);
        OpenCall {
            header,
            reach: reach.sorted(),
            began: disk::now(),
            phase: Phase::Running,
            pending: Vec::new(),
        }
    }

    fn position(&self, header: &Header) -> Option<usize> {
        self.ledger.calls.iter().rposition(|call| call.is(header) && call.is_waited_for())
    }

    /// A call has run, well or not. If it `goes_on`, later changes in its reach are its own too: until the client
    /// tells of its end if that is `Some(true)`, and for some minutes otherwise.
    ///
    /// `unannounced` is only asked for a call that never [began](Self::begin).
    pub fn end(
        &mut self,
        header: &Header,
        goes_on: Option<bool>,
        unannounced: impl FnOnce() -> NewCall,
    ) -> Result<Seen> {
        let at = self.position(header).unwrap_or_else(|| {
            let mut open = self.opened(unannounced());
            // What changed since the last look may be anybody's.
            (open.began, open.header.is_shared) = (0, true);
            self.ledger.calls.push(open);
            self.ledger.calls.len() - 1
        });
        self.note_span(at);
        let mut records = self.confirm(at, By::Call)?;
        let call = &self.ledger.calls[at];
        let (top, reach) = (call.header.top.clone(), call.reach.clone());
        let mut seen = self.observe(&top, &reach, Manner::Quick, Some(at))?;
        records.append(&mut seen.records);
        records.iter().for_each(|record| self.note_made(record));
        match goes_on {
            None => drop(self.ledger.calls.remove(at)),
            Some(is_followed) => {
                let call = &mut self.ledger.calls[at];
                call.phase = if is_followed { Phase::Background } else { Phase::Detached };
                call.header.by = By::Background;
            }
        }
        Ok(Seen { records, ..seen })
    }

    /// Notes that a call has run until now.
    fn note_span(&mut self, at: usize) {
        let OpenCall { header, began, .. } = &self.ledger.calls[at];
        let session = self.ledger.sessions.get_mut(&header.session);
        if let Some(session) = session.filter(|session| session.turn == header.turn) {
            session.spans.add(session.turn_began.max(*began), disk::now());
        }
    }

    /// Whatever lies in a temp folder may be deleted anyway.
    fn note_made(&mut self, Record { header, changes, .. }: &Record) {
        const MOST_MADE: usize = 8;
        let is_made =
            |change: &&Change| change.before.is_none() && change.after.is_some_and(|it| it.is_folder());
        let is_outside =
            |path: &&PathBuf| !path.starts_with(&header.top) && repository::around(path).is_none();
        let made = &mut self.session(&header.session).made;
        for path in changes.iter().filter(is_made).map(|change| &change.path).filter(is_outside) {
            if made.len() < MOST_MADE && !made.iter().any(|outer| path.starts_with(outer)) {
                if paths::is_in_temp(path, &Place::new(&header.top), &header.top) {
                    return;
                }
                made.push(path.clone());
            }
        }
    }

    /// A prompt arrives. One that is not `from_user` tells of the calls whose ids are in `text`.
    pub fn prompt(&mut self, session: &str, id: Option<&str>, text: &str, from_user: bool) -> Result<Seen> {
        let is_over = |call: &OpenCall| match call.phase {
            Phase::Background => {
                !from_user && !call.header.call.is_empty() && text.contains(&call.header.call)
            }
            Phase::Detached => from_user,
            // The user has interrupted it.
            Phase::Running | Phase::Overtaken => from_user && call.header.agent.is_empty(),
        };
        let seen = self.settle(Some(session), is_over)?;
        if from_user {
            self.next_turn(session);
        }
        self.session(session).prompt = id.unwrap_or_default().into();
        Ok(seen)
    }

    /// The agent has answered, so those of its calls that have not ended were refused.
    pub fn stop(&mut self, session: &str, has_tasks: bool) -> Result<Seen> {
        let was_refused =
            |call: &OpenCall| call.is_waited_for() && (call.header.agent.is_empty() || !has_tasks);
        self.ledger.calls.retain(|call| call.header.session != session || !was_refused(call));
        self.settle(Some(session), |call| call.phase == Phase::Background && !has_tasks)
    }

    /// A session ends, and with it all that its client had started.
    pub fn close_session(&mut self, session: &str) -> Result<Seen> {
        let seen = self.settle(Some(session), |call| call.phase != Phase::Detached);
        self.ledger.sessions.entry(session.into()).and_modify(|it| it.spans = Spans::default());
        seen
    }

    /// Records what the calls that have not ended have done so far.
    pub fn catch_up(&mut self) -> Result<Seen> {
        self.settle(None, |_| false)
    }

    /// Records what has become of `paths` since the last look, with all below them and any database's companions.
    pub fn refresh(&mut self, paths: &[PathBuf]) -> Result<()> {
        let companions = paths.iter().flat_map(|path| COMPANIONS.map(|end| name::suffixed(path, end)));
        let named = paths.iter().cloned().chain(companions).collect();
        let reach = Reach { named, trees: Vec::new() }.sorted();
        self.observe(&self.store.root.clone(), &reach, Manner::Quick, None)?;
        self.save()
    }

    /// Looks at the reach of a session's calls, or of everyone's, and forgets those that are over.
    fn settle(&mut self, session: Option<&str>, is_over: impl Fn(&OpenCall) -> bool) -> Result<Seen> {
        self.drop_lapsed();
        let is_ours = |call: &OpenCall| session.is_none_or(|session| call.header.session == session);
        let (mut reach, mut top) = (Reach::default(), self.store.root.clone());
        for call in self.ledger.calls.iter().filter(|call| is_ours(call)) {
            reach.add(&call.reach);
            top.clone_from(&call.header.top);
        }
        let mut seen = self.observe(&top, &reach.sorted(), Manner::Quick, None)?;
        for at in 0..self.ledger.calls.len() {
            let call = &self.ledger.calls[at];
            if call.phase == Phase::Running && is_ours(call) && (session.is_none() || is_over(call)) {
                seen.records.extend(self.confirm(at, By::Unfinished)?);
            } else if !call.is_waited_for() && is_ours(call) && is_over(call) {
                self.note_span(at);
            }
        }
        self.ledger.calls.retain(|call| !(is_ours(call) && is_over(call)));
        Ok(seen)
    }

    pub(crate) fn drop_lapsed(&mut self) {
        let now = disk::now();
        self.ledger.calls.retain(|call| !call.has_lapsed(now));
    }

    /// Gives a call the records that were waiting for it.
    fn confirm(&mut self, at: usize, by: By) -> Result<Vec<Record>> {
        let mut confirmed = Vec::new();
        let call = &mut self.ledger.calls[at];
        // What is only supposed now may still be made sure.
        let numbers = if by == By::Call { std::mem::take(&mut call.pending) } else { call.pending.clone() };
        for number in numbers {
            let Some(mut record) = self.store.record(number).filter(|record| record.header.by != by) else {
                continue;
            };
            record.header.by = by;
            confirmed.extend(self.file(record, Some(at))?);
        }
        Ok(confirmed)
    }

    /// Writes a record, and returns it if it is part of a step.
    pub(crate) fn file(&mut self, mut record: Record, call: Option<usize>) -> Result<Option<Record>> {
        if record.is_worth_a_step() {
            let mut own = None;
            let step = call.map_or(&mut own, |at| &mut self.ledger.calls[at].header.step);
            record.header.step = Some(*step.get_or_insert_with(|| {
                self.ledger.step += 1;
                self.ledger.step
            }));
        }
        self.write_record(&record)?;
        if record.header.by != By::Outside {
            // Without it the work only counts as somebody else's.
            _ = self.add_to_trail(&record);
        }
        Ok(record.header.step.map(|_| record))
    }

    pub(crate) fn new_record(&mut self, header: Header, differences: Vec<Difference>, began: i64) -> Record {
        self.ledger.record += 1;
        let header = Header { step: None, time: seconds(), seen: disk::now(), ..header };
        let mut record = Record { number: self.ledger.record, header, changes: traced(differences, began) };
        if !record.header.call.is_empty() || record.header.by != By::Outside {
            refs::explain(&mut record, &self.store.objects);
        }
        record
    }

    /// Looks, and records what differs. `ending` is the call that is known to have just run.
    fn observe(&mut self, top: &Path, reach: &Reach, manner: Manner, ending: Option<usize>) -> Result<Seen> {
        if ending.is_none() {
            self.drop_lapsed();
        }
        let found = self.look(top, reach, manner);
        self.share_out(found, ending)
    }

    pub(crate) fn share_out(&mut self, found: Found, ending: Option<usize>) -> Result<Seen> {
        let mut shares: BTreeMap<Option<(usize, bool)>, Vec<Difference>> = BTreeMap::new();
        for difference in found.differences {
            shares.entry(self.owner(&difference.path, ending)).or_default().push(difference);
        }
        let mut records = Vec::new();
        for (owner, differences) in shares {
            let Some((at, is_shared)) = owner else {
                let record = self.new_record(Header::default(), differences, 0);
                self.file(record, None)?;
                continue;
            };
            let call = &self.ledger.calls[at];
            let by = if Some(at) == ending { By::Call } else { call.header.by };
            let header = Header { by, is_shared: is_shared || call.header.is_shared, ..call.header.clone() };
            let record = self.new_record(header, differences, call.began);
            if by == By::Outside {
                self.ledger.calls[at].pending.push(record.number);
            }
            records.extend(self.file(record, Some(at))?);
        }
        Ok(Seen { records, gaps: found.gaps, is_cut: found.is_cut })
    }

    /// The call that most likely changed `path`, and whether another session's might have.
    fn owner(&self, path: &Path, ending: Option<usize>) -> Option<(usize, bool)> {
        let calls = &self.ledger.calls;
        let covering = || calls.iter().enumerate().filter(|(_, call)| call.reach.covers(path));
        let (at, owner) = covering().max_by_key(|&(at, call)| {
            let names = call.reach.names(path);
            // One that began earlier and has not ended may have been refused.
            let is_later = ending.is_some_and(|ending| at > ending && !calls[ending].reach.names(path));
            (is_later && names && call.is_waited_for(), Some(at) == ending, call.phase, names, at)
        })?;
        // Another session's server runs for hours, and a call that was refused never tells of its end.
        let is_named = Some(at) == ending && owner.reach.names(path);
        let is_rival = |call: &OpenCall| !is_named || call.phase == Phase::Running || call.reach.names(path);
        Some((at, covering().any(|(_, call)| call.header.session != owner.header.session && is_rival(call))))
    }
}

pub(crate) fn is_database(path: &Path) -> bool {
    use std::io::Read;
    let mut start = [0; 16];
    hookset::text::open(path).and_then(|mut file| file.read_exact(&mut start)).is_ok()
        && start == *b"SQLite format 3\0"
}
