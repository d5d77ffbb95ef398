//! Making a record. All text from the payload passes through the redactor here, before it is cut.

use std::path::PathBuf;

use hookset::effects::Effects;
use hookset::events::AnyEvent;
use hookset::objections::Objection;
use hookset::redacting::leak_ends_turn;
use hookset::summary::{self, main_text};
use hookset::{Checkout, Project, Result, Value};
use hookset_secrets::{Redactor, SecretFiles, placeholder};
use jiff::Timestamp;

use super::call::ToolCall;
use crate::Options;
use crate::clip::clip;
use crate::record::{CallEnd, MAIN_AGENT, Record, Rule};

/// How many files of one call are looked at.
const MOST_FILES: usize = 100;

pub(super) fn of_event<'a>(event: &'a AnyEvent, options: &Options) -> Result<Record<'a>> {
    let maker = RecordMaker { event, options, redactor: Redactor::new(event.project()) };
    let payload = serde_json::from_str(event.payload())?;
    let begins_work = matches!(event.hook_event_name.as_str(), "SessionStart" | "UserPromptSubmit");
    let branch = event.project().checkout().filter(|_| begins_work).and_then(Checkout::branch);
    Ok(Record {
        branch: maker.redactor.output(&branch.unwrap_or_default()).into_owned().into(),
        summary: maker.brief(main_text(&payload).unwrap_or_default()).into(),
        payload: options.full.then(|| maker.whole(payload)),
        ..maker.blank()
    })
}

pub(super) fn of_call<'a>(event: &'a AnyEvent, call: ToolCall, options: &Options) -> Result<Record<'a>> {
    let maker = RecordMaker {
        event,
        options,
        redactor: Redactor::new(event.project()).including(opened(&call.effects)),
    };
    let mut record = Record {
        tool_name: call.tool.clone().into(),
        summary: maker.summary(&call.tool, &call.input).into(),
        tool_use_id: call.id.clone().into(),
        outcome: call.outcome,
        duration_ms: call.duration_ms,
        files: if call.has_acted { maker.changed_files(&call.effects) } else { Vec::new() },
        ..maker.blank()
    };
    if let Some(reason) = call.response.as_ref().filter(|_| call.outcome.is_some_and(CallEnd::is_trouble)) {
        record.error = maker.brief(reason.as_str().unwrap_or_default().trim()).into();
        record.secrets = maker.redactor.leaked_by(&call.input, reason);
        record.turn_ended = !record.secrets.is_empty() && leak_ends_turn(event);
    }
    if options.inputs || options.responses || options.full {
        maker.add_whole(&mut record, call)?;
    }
    Ok(record)
}

/// The line of a call that never ran, from the notes about it.
pub(super) fn of_notes<'a>(event: &'a AnyEvent, notes: &'a [Objection], options: &Options) -> Record<'a> {
    let maker = RecordMaker { event, options, redactor: Redactor::new(event.project()) };
    let telling = notes.iter().max_by_key(|note| (!note.summary.is_empty(), note.is_refusal));
    let note = telling.unwrap_or(&notes[0]);
    let mut record = Record {
        ts: Timestamp::from_millisecond(note.time).ok(),
        tool_name: note.tool_name.as_str().into(),
        summary: maker.brief(&note.summary).into(),
        event: note.event.as_str().into(),
        agent: note.agent_id.as_deref().unwrap_or(MAIN_AGENT).into(),
        agent_type: note.agent_type.as_deref().unwrap_or_default().into(),
        tool_use_id: note.call.id().into(),
        outcome: Some(CallEnd::Denied),
        duration_ms: Some(0),
        error: maker.brief(&note.reason).into(),
        ..maker.blank()
    };
    cite(&mut record, notes);
    record
}

/// Adds the rules that decided the call's fate. Nobody is asked about a call that a hook refuses.
pub(super) fn cite(record: &mut Record, notes: &[Objection]) {
    let is_refused = record.outcome == Some(CallEnd::Denied) && notes.iter().any(|note| note.is_refusal);
    for note in notes.iter().filter(|note| note.is_refusal == is_refused) {
        let names = note.rules.iter().cloned().chain(note.rules.is_empty().then(String::new));
        record.rules.extend(names.map(|rule| Rule { hook: note.hook.clone(), rule }));
        record.asked = !is_refused;
    }
    record.rules.sort();
    record.rules.dedup();
}

/// The files whose text can be in a call's input or response.
fn opened(effects: &Effects) -> impl Iterator<Item = PathBuf> {
    let shown = effects.reads.iter().filter(|read| read.to.model).map(|read| &read.target);
    let targets = shown.chain(effects.writes.iter().map(|write| &write.target));
    targets.take(MOST_FILES).map(|target| target.path.clone())
}

struct RecordMaker<'a, 'o> {
    event: &'a AnyEvent,
    options: &'o Options,
    redactor: Redactor,
}

impl<'a> RecordMaker<'a, '_> {
    fn blank(&self) -> Record<'a> {
        Record {
            ts: Some(Timestamp::now()),
            session: self.event.session_id.as_str().into(),
            cwd: self.redactor.output(&self.event.cwd.to_string_lossy()).into_owned().into(),
            event: self.event.hook_event_name.as_str().into(),
            client: self.event.client.name().into(),
            agent: self.event.agent_id.as_deref().unwrap_or(MAIN_AGENT).into(),
            agent_type: self.event.agent_type.as_deref().unwrap_or_default().into(),
            ..Record::default()
        }
    }

    fn summary(&self, tool: &str, input: &Value) -> String {
        match summary::of_call(self.event, tool, input) {
            Some(text) => self.brief(&text),
            None if input.as_object().is_none_or(|fields| fields.is_empty()) => String::new(),
            None => clip(&self.whole(input.clone()).to_string(), *self.options.max_chars),
        }
    }

    /// From the project's root where they lie inside it.
    fn changed_files(&self, effects: &Effects) -> Vec<String> {
        // What a filter picks now, after the call, is not what it picked then.
        let changes = effects.changes().filter(|change| !change.makes_folder());
        let project = self.event.project();
        let mut files = Vec::new();
        for path in changes.filter_map(|change| change.target().exact()).take(MOST_FILES) {
            let path =
                if path.starts_with(project.root()) { path.to_owned() } else { Project::resolve(path) };
            let name = self.redactor.output(&project.name_of(&path)).into_owned();
            if !name.is_empty() && !files.contains(&name) {
                files.push(name);
            }
        }
        files
    }

    fn add_whole(&self, record: &mut Record, call: ToolCall) -> Result<()> {
        // A value that an edit replaces, or that a refused write brings, is on no disk for the redactor to know.
        let secret_files = SecretFiles::load(self.event.project());
        let kind = opened(&call.effects).find_map(|file| secret_files.kind(&file));
        let hide =
            |value| kind.map_or_else(|| self.whole(value), |kind| placeholder(&kind.to_string()).into());

        if self.options.full {
            let mut payload: Value = serde_json::from_str(self.event.payload())?;
            if let Some(Value::Array(calls)) = payload.get_mut("tool_calls") {
                calls.retain(|other| other["tool_use_id"] == *call.id);
            }
            for pointer in ["/tool_input", "/tool_response", "/error", "/tool_calls/0/tool_input"] {
                if let Some(field) = payload.pointer_mut(pointer).filter(|_| kind.is_some()) {
                    *field = hide(Value::Null);
                }
            }
            record.payload = Some(self.whole(payload));
        }
        record.tool_input = self.options.inputs.then(|| hide(call.input));
        record.tool_response = call.response.filter(|_| self.options.responses).map(hide);
        Ok(())
    }

    fn brief(&self, text: &str) -> String {
        clip(&self.redactor.text(text), *self.options.max_chars)
    }

    fn whole(&self, mut value: Value) -> Value {
        self.redactor.json(&mut value);
        value
    }
}
