//! Notifications as escape sequences, which reach the user's terminal through SSH and out of containers.

use crate::notice::Notice;

pub(crate) const BELL: &str = "\x07";

/// The user's terminal, as its variables describe it.
pub(crate) struct Terminal {
    sequence: Sequence,
    /// It is known to show its sequence, and no multiplexer stands in between to swallow that.
    pub(crate) notifies: bool,
}

/// Only one is sent, because some terminals show each kind that they get.
#[derive(PartialEq)]
enum Sequence {
    Osc9,
    Osc99,
    Osc777,
}

impl Terminal {
    pub(crate) fn described_by(variable: impl Fn(&str) -> Option<String>) -> Self {
        let [name, program] = ["TERM", "TERM_PROGRAM"].map(|name| variable(name).unwrap_or_default());
        let sequence = if name.contains("kitty") {
            Sequence::Osc99
        } else if name.starts_with("foot") || name.starts_with("rxvt") || variable("VTE_VERSION").is_some() {
            Sequence::Osc777
        } else {
            Sequence::Osc9
        };
        let is_known = sequence == Sequence::Osc99
            || ["iTerm.app", "ghostty", "WezTerm", "WarpTerminal"].contains(&program.as_str());
        let is_nested = ["TMUX", "STY", "ZELLIJ", "NVIM"].iter().any(|name| variable(name).is_some());
        Self { sequence, notifies: is_known && !is_nested }
    }

    pub(crate) fn sequence(&self, Notice { title, body }: &Notice) -> String {
        // A semicolon would end the title, or make `9;4;…` a progress bar.
        let title = title.replace(';', ",");
        match self.sequence {
            Sequence::Osc9 => format!("\x1b]9;{title}: {body}\x07"),
            Sequence::Osc99 => format!("\x1b]99;;{title}: {body}\x07"),
            Sequence::Osc777 => format!("\x1b]777;notify;{title};{}\x07", body.replace(';', ",")),
        }
    }
}
