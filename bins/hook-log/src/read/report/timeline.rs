//! Laying out a session's calls along its time, with long pauses cut short.

use std::collections::HashSet;

use super::digest::{Mark, Session};
use crate::record::CallEnd;

/// A longer wait between calls is drawn as a break, or a session resumed next day would be two dots.
const PAUSE_MS: i64 = 10 * 60 * 1000;
const MOST_LANES: usize = 8;
/// Calls that fall on the same of these columns are drawn as one.
const COLUMNS: f64 = 500.0;

pub(super) struct Timeline<'a> {
    pub lanes: Vec<Lane<'a>>,
    /// The stretches of work, in order.
    stretches: Vec<Stretch>,
    length: f64,
}

pub(super) struct Lane<'a> {
    pub name: &'a str,
    pub bars: Vec<Bar<'a>>,
}

/// `left` and `width` are in percent.
pub(super) struct Bar<'a> {
    pub left: f64,
    pub width: f64,
    pub mark: &'a Mark,
}

struct Stretch {
    start: i64,
    end: i64,
    /// Where it begins on the axis.
    offset: f64,
}

impl<'a> Timeline<'a> {
    /// `None` if no call has a time.
    pub(super) fn of(session: &'a Session) -> Option<Self> {
        let stretches = stretches(session);
        let length = stretches.last().map(|last| last.offset + (last.end - last.start) as f64)?.max(1.0);
        let mut timeline = Self { lanes: Vec::new(), stretches, length };

        let mut tools: Vec<_> = session.marks.iter().collect();
        tools.sort_by_key(|(name, marks)| (std::cmp::Reverse(marks.len()), *name));
        let rare = tools.split_off(if tools.len() > MOST_LANES { MOST_LANES - 1 } else { tools.len() });
        for (name, marks) in tools {
            timeline.lanes.push(Lane { name, bars: timeline.bars(marks) });
        }
        if !rare.is_empty() {
            let bars = timeline.bars(rare.into_iter().flat_map(|(_, marks)| marks));
            timeline.lanes.push(Lane { name: "Other tools", bars });
        }
        Some(timeline)
    }

    /// The place in percent and the length in milliseconds of each pause that was cut, if they are few.
    pub(super) fn pauses(&self) -> impl Iterator<Item = (f64, u64)> {
        let pairs = self.stretches.windows(2).filter(|_| self.stretches.len() <= 100);
        pairs.map(|pair| {
            let place = (self.place(pair[0].end) + self.place(pair[1].start)) / 2.0;
            (place, pair[1].start.abs_diff(pair[0].end))
        })
    }

    /// The time at `percent` of the axis.
    pub(super) fn time_at(&self, percent: f64) -> i64 {
        let offset = percent / 100.0 * self.length;
        let stretch =
            &self.stretches[self.stretches.partition_point(|stretch| stretch.offset <= offset).max(1) - 1];
        (stretch.start + (offset - stretch.offset).round() as i64).min(stretch.end)
    }

    fn place(&self, time: i64) -> f64 {
        let stretch = &self.stretches[self.stretches.partition_point(|stretch| stretch.start <= time) - 1];
        (stretch.offset + (time - stretch.start) as f64) / self.length * 100.0
    }

    /// Failures and denials come last, so that they lie on top.
    fn bars(&self, marks: impl IntoIterator<Item = &'a Mark>) -> Vec<Bar<'a>> {
        let column = |percent: f64| (percent / 100.0 * COLUMNS) as u32;
        let mut drawn = HashSet::<(u32, u32, CallEnd)>::new();
        let mut bars = Vec::new();
        for mark in marks {
            let (left, right) = (self.place(mark.start), self.place(mark.end));
            if drawn.insert((column(left), column(right), mark.outcome)) {
                bars.push(Bar { left, width: right - left, mark });
            }
        }
        bars.sort_by_key(|bar| bar.mark.outcome);
        bars
    }
}

fn stretches(session: &Session) -> Vec<Stretch> {
    let mut spans: Vec<_> = session.marks.values().flatten().map(|mark| (mark.start, mark.end)).collect();
    spans.sort_unstable();
    let mut stretches = Vec::<Stretch>::new();
    for (start, end) in spans {
        match stretches.last_mut() {
            Some(last) if start - last.end <= PAUSE_MS => last.end = last.end.max(end),
            _ => stretches.push(Stretch { start, end, offset: 0.0 }),
        }
    }
    let work: i64 = stretches.iter().map(|stretch| stretch.end - stretch.start).sum();
    let pause = (work as f64 / stretches.len().max(30) as f64).max(1.0);
    let mut offset = 0.0;
    for stretch in &mut stretches {
        stretch.offset = offset;
        offset += (stretch.end - stretch.start) as f64 + pause;
    }
    stretches
}
