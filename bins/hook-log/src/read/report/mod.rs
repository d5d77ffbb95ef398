//! `hook-log report`: one HTML page that needs nothing else, and runs no script.

mod digest;
mod page;
mod steps;
mod timeline;

use std::collections::HashMap;
use std::io::Write;
use std::process::ExitCode;

use hookset::{Invocation, Result};
use hookset_secrets::Redactor;

use super::filter::{Filter, Selection};
use super::lines::Snapshot;
use super::tally::entry;
use crate::Options;
use crate::record::CallEnd;
use digest::Digest;

hookset::options! {
    pub(crate) struct Flags {
        /// How many of the newest sessions get a timeline
        sessions: usize = 20,
        ..selection: Selection,
    }
}

pub(crate) fn run(run: Invocation<Options, Flags>, out: &mut dyn Write) -> Result<ExitCode> {
    let mut log = Snapshot::take(&run)?.existing()?;
    let filter = Filter::new(&run.flags.selection, &mut log)?;

    // Two readings, so that details are kept only for the sessions that are drawn.
    let (mut ends, mut position) = (HashMap::new(), 0_usize);
    log.read(|line| {
        if filter.takes(&line.record) {
            position += 1;
            *entry(&mut ends, &line.record.session) = (line.record.ts, position);
        }
        Ok(())
    })?;
    let mut sessions: Vec<_> = ends.into_iter().collect();
    sessions.sort_unstable_by_key(|(_, end)| std::cmp::Reverse(*end));
    let mut digest =
        Digest::new(sessions.len(), sessions.into_iter().take(run.flags.sessions).map(|(id, _)| id));

    let redactor = Redactor::new(&run.project);
    let mut steps = steps::by_session(&run.project, &filter, &redactor);
    // The log has the files that a call names, and history also those that its scripts changed.
    let known = steps.values().flatten().filter(|step| !step.call.is_empty());
    let seen_files: HashMap<_, _> = known.map(|step| (step.call.as_str(), &step.files)).collect();
    log.read(|line| {
        let is_taken = filter.takes(&line.record);
        if is_taken || digest.session(&line.record.session).is_some() {
            let mut record = line.redacted(&redactor).record;
            // A call that failed may not have got as far as the files that it names.
            if record.outcome == Some(CallEnd::Failed) && steps.contains_key(&*record.session) {
                record.files.clear();
            }
            if let Some(files) = seen_files.get(&*record.tool_use_id).filter(|_| record.outcome.is_some()) {
                record.files.extend_from_slice(files);
                record.files.sort();
                record.files.dedup();
            }
            // A session keeps its name whatever is left out of it.
            digest.session(&record.session).into_iter().for_each(|session| session.name.add(&record));
            if is_taken {
                digest.add(&record);
            }
        }
        Ok(())
    })?;
    for session in &mut digest.sessions {
        session.steps = steps.remove(&session.id).unwrap_or_default();
    }

    let project = log.root().file_name().unwrap_or_default().to_string_lossy();
    page::write(&digest, &project, log.damaged, out)?;
    out.flush()?;
    log.warn_of_damage();
    Ok(ExitCode::SUCCESS)
}
