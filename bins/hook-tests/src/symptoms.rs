//! How to know a failure again, so that a red suite does not excuse all that is broken later.

use hookset::fingerprint;
use serde::{Deserialize, Serialize};

use crate::excerpt;
use crate::result::{End, Failure};

const MOST: usize = 500;

/// A sorted hash for the way a run ended, and for each line that tells of a failure.
#[derive(Clone, Default, Deserialize, Serialize)]
pub(crate) struct Symptoms(Vec<u64>);

impl Symptoms {
    pub(crate) fn of(failure: &Failure) -> Self {
        let end = match failure.end {
            End::Status(_) => "failed",
            End::Timeout { .. } => "timed out",
            End::Broken(..) | End::Lost(_) => "ran no tests",
        };
        let lines = excerpt::symptoms(&failure.output).chain([end.into()]);
        let mut hashes: Vec<_> = lines.map(|line| fingerprint(line.as_bytes())).collect();
        hashes.sort_unstable();
        hashes.truncate(MOST);
        Self(hashes)
    }

    /// Whether `earlier` has each of them, and as often.
    pub(crate) fn are_among(&self, earlier: &Self) -> bool {
        let mut earlier = earlier.0.iter();
        self.0.iter().all(|hash| earlier.any(|it| it == hash))
    }
}
