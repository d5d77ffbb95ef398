//! Choosing lines by session, client, tool, outcome, rule and time.

use hookset::client::Client;
use hookset::{Context, Result};
use jiff::tz::TimeZone;
use jiff::{Span, Timestamp, ZonedDateTime, civil};

use super::lines::Snapshot;
use crate::record::{CallEnd, Record, Rule};
use crate::tool_list::names_tool;

hookset::options! {
    pub(crate) struct Selection {
        /// Only this session: the start of its id, or `last`
        session: Option<String>,
        /// Only calls made in these clients, such as codex
        from: Vec<String>,
        /// Only these tools, as names or globs
        tool: Vec<String>,
        /// Only calls that ended so
        outcome: Vec<CallEnd>,
        /// Only calls that these rules or hooks refused or asked about
        rule: Vec<String>,
        /// Only from then on: 2h, 3d, 14:30, 2026-03-01 or 2026-03-01T14:30
        since: Option<String>,
        /// Only before then
        until: Option<String>,
    }
}

pub(super) struct Filter<'a> {
    selection: &'a Selection,
    session: String,
    since: Option<Timestamp>,
    until: Option<Timestamp>,
}

impl<'a> Filter<'a> {
    pub(super) fn new(selection: &'a Selection, log: &mut Snapshot) -> Result<Self> {
        let time = |flag: &str, text: &Option<String>| {
            let expected = || format!("--{flag}: expected a time such as 2h, 14:30 or 2026-03-01");
            text.as_deref().map(|text| moment(text).with_context(expected)).transpose()
        };
        let (since, until) = (time("since", &selection.since)?, time("until", &selection.until)?);
        for name in &selection.from {
            name.parse::<Client>().context("--from")?;
        }
        let mut session = selection.session.clone().unwrap_or_default();
        if session == "last" {
            log.read(|line| {
                session.clear();
                session.push_str(&line.record.session);
                Ok(())
            })?;
        }
        Ok(Self { selection, session, since, until })
    }

    pub(super) fn takes(&self, record: &Record) -> bool {
        let Selection { outcome, rule, from, .. } = self.selection;
        let is_named = |own: &Rule| rule.contains(&own.rule) || rule.contains(&own.hook);
        self.takes_call(&record.session, &record.tool_name, record.ts)
            && (outcome.is_empty() || record.outcome.is_some_and(|own| outcome.contains(&own)))
            && (from.is_empty() || from.iter().any(|client| *client == record.client))
            && (rule.is_empty() || record.rules.iter().any(is_named))
    }

    /// Whether it takes such a call, however that ended.
    pub(super) fn takes_call(&self, session: &str, tool: &str, ts: Option<Timestamp>) -> bool {
        session.starts_with(&self.session)
            && (self.selection.tool.is_empty() || names_tool(&self.selection.tool, tool))
            && self.since.is_none_or(|since| ts.is_some_and(|ts| ts >= since))
            && self.until.is_none_or(|until| ts.is_some_and(|ts| ts < until))
    }
}

/// A time with no offset is local, and a span reaches back from now.
fn moment(text: &str) -> Option<Timestamp> {
    let now = ZonedDateTime::now();
    let local = |time: civil::DateTime| time.to_zoned_datetime(TimeZone::system()).ok();
    let day = || text.parse().ok().and_then(local);
    let today = || local(now.date().to_datetime(text.parse().ok().filter(|_| text.contains(':'))?));
    let ago = || now.checked_sub(text.parse::<Span>().ok()?.abs()).ok();
    text.parse().ok().or_else(|| day().or_else(today).or_else(ago).map(|time| time.timestamp()))
}
