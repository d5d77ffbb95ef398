//! When a turn's calls were running. Looks pass output by, so only its time tells who made it.

use serde::{Deserialize, Serialize};

use crate::disk::TICK;

/// Every call reads and writes them.
const MOST: usize = 32;

/// Each one's start and end in nanoseconds since 1970, in the order of their starts.
#[derive(Default, Deserialize, Serialize)]
pub(crate) struct Spans(Vec<(i64, i64)>);

impl Spans {
    pub(crate) fn add(&mut self, began: i64, ended: i64) {
        let spans = &mut self.0;
        spans.insert(spans.partition_point(|span| span.0 <= began), (began, ended));
        // The shortest pause is the least likely to hold somebody's save.
        let shortest = (1..spans.len()).min_by_key(|&at| spans[at].0 - spans[at - 1].1);
        if let Some(at) = shortest.filter(|_| spans.len() > MOST) {
            spans[at - 1].1 = spans.remove(at).1.max(spans[at - 1].1);
        }
    }

    /// Whether a file with this date was written in one of them.
    pub(crate) fn hold(&self, time: i64) -> bool {
        self.0.iter().any(|(began, ended)| (began - TICK..=*ended).contains(&time))
    }
}
