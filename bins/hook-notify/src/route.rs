//! Choosing between the desktop and the terminal.

use std::env;
use std::path::PathBuf;

use hookset::{Result, turn};

use crate::notice::Notice;
use crate::options::Via;
use crate::terminal::Terminal;
use crate::{desktop, osascript};

/// All that the choice depends on, as values, so that a Mac's choice can be tested on any system.
pub(crate) struct Surroundings {
    /// Only on macOS.
    osascript: Option<PathBuf>,
    is_remote: bool,
    has_terminal: bool,
    pub(crate) terminal: Terminal,
}

#[derive(Debug)]
pub(crate) enum Route {
    /// The notification service has taken it.
    Desktop,
    Osascript,
    /// It is still to be written to the terminal, for this reason.
    Terminal(String),
}

impl Surroundings {
    pub(crate) fn here() -> Self {
        Self {
            osascript: cfg!(target_os = "macos").then(|| "osascript".into()),
            is_remote: ["SSH_CONNECTION", "SSH_CLIENT", "SSH_TTY"]
                .iter()
                .any(|name| env::var_os(name).is_some()),
            has_terminal: turn::has_terminal(),
            terminal: Terminal::described_by(|name| env::var(name).ok()),
        }
    }

    /// Shows `notice` on the desktop, unless the terminal is the better way. It fails only if `via`
    /// rules the terminal out.
    pub(crate) fn send(&self, notice: &Notice, via: Via) -> Result<Route> {
        let terminal = |why: &str| Ok(Route::Terminal(why.into()));
        let shown = match (via, &self.osascript) {
            (Via::Terminal, _) => return terminal("`via` is terminal"),
            // This machine's desktop is not the one that the user sits at.
            (Via::Auto, _) if self.is_remote => return terminal("this is an SSH session"),
            // macOS asks the user to allow a terminal's notifications, but drops a script's unasked.
            (Via::Auto, Some(_)) if self.has_terminal && self.terminal.notifies => {
                return terminal("it has notifications of its own");
            }
            (_, Some(program)) => osascript::show(program, notice).map(|()| Route::Osascript),
            (_, None) => desktop::show(notice).map(|()| Route::Desktop),
        };
        match shown {
            Err(error) if via == Via::Auto => terminal(&format!("{error:#}")),
            shown => shown,
        }
    }
}

#[cfg(all(test, unix))]
mod tests {
    use hookset_testkit::Sandbox;

    use super::*;

    /// A Mac with these variables, whose `osascript` is a shell script.
    fn mac(sandbox: &Sandbox, variables: &str, osascript: &str) -> Surroundings {
        let variable = |name: &str| {
            variables.split(' ').find_map(|one| Some(one.strip_prefix(name)?.strip_prefix('=')?.to_owned()))
        };
        Surroundings {
            osascript: Some(sandbox.script("osascript", osascript)),
            is_remote: false,
            has_terminal: true,
            terminal: Terminal::described_by(variable),
        }
    }

    fn route(mac: &Surroundings, via: Via) -> String {
        let notice = Notice { title: "-e".into(), body: r#"a" & (b) \ é"#.into() };
        match mac.send(&notice, via) {
            Ok(Route::Terminal(why)) => format!("terminal: {why}"),
            Ok(route) => format!("{route:?}"),
            Err(error) => format!("error: {error}"),
        }
    }

    // One test, because a script cannot be run while another thread's child holds it open for writing.
    #[test]
    fn a_mac_takes_the_terminal_or_osascript_and_falls_back() {
        let sandbox = Sandbox::new();
        let own = "terminal: it has notifications of its own";
        for (variables, expected) in [
            ("TERM_PROGRAM=iTerm.app", own),
            ("TERM_PROGRAM=ghostty", own),
            ("TERM_PROGRAM=WezTerm", own),
            ("TERM=xterm-kitty", own),
            ("TERM_PROGRAM=Apple_Terminal", "Osascript"),
            ("TERM_PROGRAM=vscode", "Osascript"),
            ("TERM_PROGRAM=iTerm.app TMUX=1", "Osascript"),
            ("", "Osascript"),
        ] {
            assert_eq!(route(&mac(&sandbox, variables, "true"), Via::Auto), expected, "{variables}");
        }
        let iterm = || mac(&sandbox, "TERM_PROGRAM=iTerm.app", r#"printf '%s\n' "$@" >"$0.args""#);
        assert_eq!(route(&Surroundings { has_terminal: false, ..iterm() }, Via::Auto), "Osascript");
        assert_eq!(route(&iterm(), Via::Desktop), "Osascript");
        assert!(sandbox.read("osascript.args").ends_with("-e\nend run\n--\n-e\na\" & (b) \\ é\n"));

        let failing = mac(&sandbox, "", "echo Not allowed >&2; exit 1");
        assert_eq!(route(&failing, Via::Auto), "terminal: osascript failed: Not allowed");
        assert_eq!(route(&failing, Via::Desktop), "error: osascript failed: Not allowed");
        let missing = Surroundings { osascript: Some(sandbox.path("gone")), ..failing };
        assert!(route(&missing, Via::Auto).starts_with("terminal: cannot start osascript"));
        assert_eq!(route(&mac(&sandbox, "", "sleep 60"), Via::Auto), "terminal: osascript does not answer");
    }
}
