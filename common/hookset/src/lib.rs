//! Write a typed [Claude Code](https://code.claude.com/docs/en/hooks) hook in ten lines. It also runs in the other
//! [clients](client::Client).
//!
//! ```no_run
//! use hookset::{Reply, events::PreToolUse, tools::Edit};
//!
//! fn main() -> std::process::ExitCode {
//!     hookset::hook!()
//!         .on(|call: PreToolUse<Edit>| {
//!             if call.project().relative(&call.input.file_path).is_some_and(|path| path.starts_with("gen")) {
//!                 return Ok(Reply::block("gen/ is generated: edit schema/ instead"));
//!             }
//!             Ok(Reply::pass())
//!         })
//!         .run()
//! }
//! ```
//!
//! A [`Hook`] is a list of handlers. Each takes one of the [`events`] and returns a [`Reply`] that
//! the client accepts for that event; any other reply does not compile. [`Hook::run`] owns stdin,
//! stdout and the exit code, and answers `--help` and `--manifest`.
//!
//! | To | See |
//! |---|---|
//! | take one tool's calls, or type an MCP tool | [`tools`] |
//! | take all tools of a kind | [`Hook::tools`], [`ToolClass`] |
//! | know what a call runs, reads, writes or deletes | [`PreToolUse::effects`](events::PreToolUse::effects) |
//! | have flags and a section in `hookset.json` | [`options!`] |
//! | remember something between calls | [`State`] |
//! | find the project's files, in a worktree too | [`Project`] |
//! | block a stop, or learn whether another hook does | [`turn`] |
//! | test a handler without a process | [`Event::from_json`], [`Hook::respond`] |
//! | add a subcommand for people | [`Hook::command`] |
#![warn(missing_docs)]

mod atomic;
mod call;
mod carried;
mod checkout;
mod cli;
pub mod client;
mod command;
mod dialects;
pub mod effects;
pub mod events;
pub mod formatted;
pub mod git;
mod git_index;
pub mod glob;
mod hook;
pub mod manifest;
mod object;
pub mod objections;
pub mod options;
mod parts;
pub mod paths;
mod payload;
mod planted;
pub mod process;
mod project;
pub mod redacting;
mod reply;
mod run;
mod state;
mod stdin;
pub mod summary;
pub mod text;
mod tool_class;
pub mod tools;
pub mod trust;
pub mod turn;
mod twice;

pub use anyhow::{Context, Error, Result, anyhow, bail, ensure};
pub use atomic::write_atomically;
pub use call::Call;
pub use checkout::{Checkout, TrackedFiles};
#[doc(inline)]
pub use client::transcript;
pub use command::Invocation;
pub use events::Event;
pub use glob::Glob;
pub use hook::Hook;
pub use parts::{Ability, Late, Output, permission};
pub use payload::PAYLOAD_LIMIT;
pub use project::Project;
pub use reply::{Answer, Reply};
pub use serde_json::{Value, json};
pub use state::{Locked, Scope, State, fingerprint};
pub use tool_class::{ToolClass, ToolClasses};
pub use tools::Tool;

/// What a reply can do on which event. Each trait's implementors are the events that take it.
pub mod can {
    pub use crate::events::abilities::*;
}

/// A [`Hook`] with the name, version and description of the package that is being compiled.
#[macro_export]
macro_rules! hook {
    () => {
        $crate::Hook::new(env!("CARGO_PKG_NAME"))
            .version(env!("CARGO_PKG_VERSION"))
            .about(env!("CARGO_PKG_DESCRIPTION"))
    };
}

// Links the unwinder in, as `-static-libgcc` does. Loading it as a shared library costs a tenth of a hook's life.
#[cfg(all(target_os = "linux", target_env = "gnu", not(target_feature = "crt-static")))]
#[expect(unsafe_code, reason = "the block declares nothing")]
#[link(name = "gcc_eh")]
unsafe extern "C" {}
