//! Plays a call again, this time with the scripts that it runs.

use std::path::Path;

use serde_json::Value;

use crate::machine::Machine;
use crate::model::{Effects, Replay};
use crate::{Action, Place, action};

pub(crate) fn play(action: &Action, place: &Place) -> Effects {
    let mut met = false;
    let mut effects = Machine::play(place, None, |m| {
        action::play(m, action);
        met = m.scripts.met;
    });
    let replay = |text: &str, is_powershell, mcp: Option<(&str, &Value)>| {
        let mcp = mcp.map(|(server, input)| (server.to_owned(), input.clone()));
        Some(Box::new(Replay { place: place.clone(), text: text.into(), is_powershell, mcp }))
    };
    effects.replay = match *action {
        Action::Shell { command, .. } if met => replay(command, false, None),
        Action::PowerShell(command) if met => replay(command, true, None),
        Action::Mcp { server, tool, input } if met => replay(tool, false, Some((server, input))),
        _ => None,
    };
    effects
}

impl Effects {
    /// The same call's effects, together with what its scripts are certain to do. `None` if it runs none.
    ///
    /// This reads the disk: the scripts of packages, and each script file that is `wanted`, given its
    /// real path and its size. A branch that may not run is left out, and so is what depends on an
    /// unknown value. So the result is for finding harm, and never shows that a script does nothing else.
    pub fn with_scripts(&self, wanted: &dyn Fn(&Path, usize) -> bool) -> Option<Effects> {
        let Replay { place, text, is_powershell, mcp } = self.replay.as_deref()?;
        let action = match mcp {
            Some((server, input)) => Action::Mcp { server, tool: text, input },
            None if *is_powershell => Action::PowerShell(text),
            None => Action::Shell { command: text, own_shell: false },
        };
        let mut played = false;
        let effects = Machine::play(place, Some(wanted), |m| {
            action::play(m, &action);
            played = m.scripts.played;
        });
        played.then_some(effects)
    }
}
