//! What is timed: one file for each binary, with a list of [`Scenario`]s.
//!
//! ```text
//! Scenario::new("hook-deps", "Edit")
//!     .setup(|sandbox| drop(sandbox.write(".claude/hooks/dependencies.json", RULES)))
//!     .after(payload::read("docs/ledger.md").succeeded(""))
//!     .payload(payload::edit("src/app.py", "a", "b"))
//!     .ordinary(1.3)
//!
//! Scenario::tenfold(1_000_000, |bytes| Scenario::new("hook-log", size(bytes)).payload(…))
//! ```
//!
//! `cargo run -p hookset-bench --example bench -- --check hook-deps` tries them on a debug build, and the same
//! without `--check` times them. [`inputs`](crate::inputs) makes large inputs.

mod clients;
mod guards;
mod hook_context;
mod hook_deps;
mod hook_format;
mod hook_log;
mod hook_notify;
mod hook_redact;
mod hook_rules;
mod hook_say;
mod hook_tests;
mod hook_undo;
mod hookctl;

pub(crate) use hook_redact::plant_secrets;

use crate::scenario::Scenario;

pub(crate) fn all() -> Vec<Scenario> {
    let lists = [
        guards::scenarios,
        hook_redact::scenarios,
        hook_deps::scenarios,
        hook_log::scenarios,
        hook_context::scenarios,
        hook_tests::scenarios,
        hook_notify::scenarios,
        hook_say::scenarios,
        hook_format::scenarios,
        hook_rules::scenarios,
        hook_undo::scenarios,
        hookctl::scenarios,
        clients::scenarios,
    ];
    lists.into_iter().flat_map(|list| list()).collect()
}
