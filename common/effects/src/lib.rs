//! What a tool call would **do**: the programs it runs, the paths it reads, writes and deletes,
//! and where the contents go.
//!
//! `Read`, `cat`, `python -c "open(…)"` and an MCP file tool are all one effect. What cannot be
//! known is an explicit [`Unknown`] or [`Location`], never a guess. Nothing is run and nothing on
//! disk is changed. The crate has no opinion on what is secret or dangerous: that is for the
//! policies built on it.
//!
//! ```
//! use std::path::Path;
//! use hookset_effects::{Action, Place, of_action};
//!
//! let place = Place::new(Path::new("/app"));
//! let effects = of_action(&Action::Read("src/../notes.md"), &place);
//! let read = &effects.reads[0];
//! assert!(read.target.path.ends_with("app/notes.md") && read.to.model);
//! ```

#![warn(missing_docs)]

mod action;
mod changes;
mod escapes;
mod finished;
mod inline;
mod machine;
mod mcp;
mod model;
mod patch;
mod paths;
mod pattern;
mod place;
mod programs;
mod replay;
mod shell;
mod syntax;
mod windows;

pub use action::Action;
pub use changes::Change;
pub use finished::of_finished_action;
pub use model::{
    Args, Delete, DeleteKind, Effects, Filter, Flag, Flow, Limit, Location, Read, Removal, Run, Script,
    ScriptKind, Target, Unknown, UnknownKind, Variable, Wildcard, Word, Write, WriteKind,
};
pub use patch::{FilePatch, PatchKind};
pub use paths::{expand_home, portable, real as resolve};
pub use pattern::{among, glob_matches, is_directive, matches_any};
pub use place::{Place, Shell};
pub use programs::kubernetes_kinds;

/// The words that `{a,b}` stands for in a shell. Past [`Limit::PATHS`] of them, it is `text` itself.
pub fn expand_braces(text: &str) -> Vec<String> {
    shell::braces::expand(text, Limit::PATHS).unwrap_or_else(|| vec![text.into()])
}

/// The effects of one call of a tool.
pub fn of_action(action: &Action, place: &Place) -> Effects {
    replay::play(action, place)
}

/// The effects of a shell command.
pub fn of_command(command: &str, place: &Place) -> Effects {
    of_action(&Action::Shell { command, own_shell: false }, place)
}

/// What the [unparsed](UnknownKind::Syntax) parts of a call would do without the quotes that never
/// close. `effects` itself already holds all that no such quote hides.
pub fn salvaged<'a>(effects: &'a Effects, place: &'a Place) -> impl Iterator<Item = Effects> + 'a {
    let unparsed = effects.unknowns.iter().filter(|unknown| unknown.kind == UnknownKind::Syntax);
    let texts: std::collections::BTreeSet<_> = unparsed.map(|unknown| &unknown.text).collect();
    texts.into_iter().filter_map(|text| syntax::mended(text)).map(|text| of_command(&text, place))
}
