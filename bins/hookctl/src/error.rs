//! Errors with a code that scripts can rely on. No exit code is 2, which the client takes for a block.

use std::fmt;
use std::process::ExitCode;

use hookset_claude::json::Finding;

use crate::ui::{self, Paint};

/// Some cases could not be judged, under `--ci`.
pub(crate) const UNKNOWN_CASES: u8 = 3;

#[derive(Clone, Copy, Debug)]
pub(crate) enum Code {
    Usage,
    SettingsParse,
    SettingsNotFound,
    FixtureSchema,
    FixtureNotFound,
    UnblockableDecision,
    FiresFalseConflict,
    ConsentRequired,
}

#[derive(Debug)]
struct Coded {
    code: Code,
    message: String,
    excerpt: String,
}

impl Code {
    fn name_and_exit(self) -> (&'static str, u8) {
        match self {
            Self::Usage => ("ERR_USAGE", 4),
            Self::SettingsParse => ("ERR_SETTINGS_PARSE", 5),
            Self::SettingsNotFound => ("ERR_SETTINGS_NOT_FOUND", 5),
            Self::FixtureSchema => ("ERR_FIXTURE_SCHEMA", 5),
            Self::FixtureNotFound => ("ERR_FIXTURE_NOT_FOUND", 5),
            Self::UnblockableDecision => ("ERR_FIXTURE_UNBLOCKABLE_DECISION", 5),
            Self::FiresFalseConflict => ("ERR_FIXTURE_FIRES_FALSE_CONFLICT", 5),
            Self::ConsentRequired => ("ERR_CONSENT_REQUIRED", 6),
        }
    }

    pub(crate) fn error(self, message: impl Into<String>) -> hookset::Error {
        self.showing(message, String::new())
    }

    /// An error with further lines, which are already fit for a terminal.
    pub(crate) fn showing(self, message: impl Into<String>, excerpt: String) -> hookset::Error {
        Coded { code: self, message: message.into(), excerpt }.into()
    }

    /// An error that points into a file.
    pub(crate) fn pointing(self, finding: &Finding) -> hookset::Error {
        self.showing(finding.brief(), crate::pretty::with_fix(finding))
    }
}

impl fmt::Display for Coded {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{}: {}", self.code.name_and_exit().0, self.message)
    }
}

impl std::error::Error for Coded {}

/// Tells the user, and returns the exit code.
pub(crate) fn report(error: &hookset::Error) -> ExitCode {
    ui::aside(format_args!("{}: {}", "hookctl".bad(), ui::printable(&format!("{error:#}"))));
    let Some(coded) = error.downcast_ref::<Coded>() else { return ExitCode::FAILURE };
    if !coded.excerpt.is_empty() {
        ui::aside(&coded.excerpt);
    }
    coded.code.name_and_exit().1.into()
}
