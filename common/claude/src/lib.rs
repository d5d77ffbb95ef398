//! Claude Code's settings and hooks' replies, read as Claude Code reads them.
//!
//! [`Setup`] has the entries that it loads, and [`Stdout`] what it makes of a hook's output. hookctl's
//! tests run the same settings and replies through this and through the real client.

mod entry;
mod file;
pub mod invocation;
pub mod json;
mod matcher;
mod plugin;
mod reply;
mod schema;
mod setup;
mod shape;
pub mod shell;
mod version;

pub use entry::{Layer, SettingsEntry};
pub use file::SettingsFile;
pub use invocation::Invocation;
pub use matcher::{Matcher, Pattern};
pub use plugin::Plugin;
pub use reply::{Decision, HookReply, SHELL_FUNCTIONS, Stdout};
pub use setup::Setup;
pub use version::Version;
