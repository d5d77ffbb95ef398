use std::collections::BTreeMap;
use std::time::Duration;

use hookset::options::{ProjectPath, Trusted};

const DEFAULT_TIMEOUT: u64 = 300;

hookset::options! {
    pub(crate) struct Options {
        /// The test command, for a shell, instead of those that are found
        command: Trusted<Option<String>>,
        /// GLOB=COMMAND: run that command when a matching path has changed
        paths: Trusted<BTreeMap<String, String>>,
        /// NAME=COMMAND: run that command for a suite that is found, or nothing if it is empty
        suites: Trusted<BTreeMap<String, String>>,
        /// The folder in which commands are found and run, instead of the project's root
        dir: Trusted<Option<ProjectPath>>,
        /// Seconds for all the tests of one stop, after which they are ended and count as red
        timeout: u64 = DEFAULT_TIMEOUT,
        /// How often a red command is run again, for flaky tests
        reruns: u32,
        /// How many stops are blocked before giving up
        max_blocks: u32 = 3,
        /// Never block, only tell the user
        warn_only: bool,
        /// The most characters of output that the agent is shown for a command
        max_output: usize = 3000,
    }
}

impl Options {
    /// How long to wait for another session's run in this checkout.
    pub(crate) fn queue_time(&self) -> Duration {
        Duration::from_secs(self.timeout.max(DEFAULT_TIMEOUT).saturating_add(10))
    }

    /// The client lets a stop pass if it has to end the hook, so it must allow for all that can happen.
    pub(crate) fn entry_timeout(&self) -> u64 {
        self.queue_time().as_secs().saturating_add(self.timeout).saturating_add(50)
    }
}
