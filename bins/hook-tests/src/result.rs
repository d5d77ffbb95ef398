//! How a suite's run ended.

use std::process::ExitStatus;

use crate::idle::Idle;

pub(crate) enum SuiteResult {
    Green {
        on_rerun: bool,
    },
    Red(Failure),
    /// No test ran, and that is the user's to fix.
    Excused(Idle),
}

pub(crate) struct Failure {
    pub end: End,
    /// Without colours, but still with any secrets.
    pub output: String,
}

pub(crate) enum End {
    Status(ExitStatus),
    Timeout {
        seconds: u64,
    },
    /// No test ran, although some should have.
    Broken(Idle, Blame),
    /// It can no longer be found, or its script does nothing, since this file changed.
    Lost(Option<String>),
}

/// Why a suite that ran no test is red all the same.
pub(crate) enum Blame {
    RanBefore,
    Changed(String),
}
