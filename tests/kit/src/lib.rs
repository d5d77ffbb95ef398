//! Test a hook as its users meet it: the real binary, in a scratch home and project.
//!
//! ```no_run
//! use hookset_testkit::{Sandbox, payload};
//!
//! let sandbox = Sandbox::new();
//! sandbox.write(".env", "PORT=3000\n");
//!
//! let outcome = sandbox.run("hook-secrets").send(payload::read(".env"));
//! assert!(outcome.blocked(), "{outcome}");
//! // With expect-test: expect![[""]].assert_eq(&outcome.snapshot());
//! ```
//!
//! | To | Use |
//! |---|---|
//! | make a home and a project, write files, use git | [`Sandbox`] |
//! | start a binary with arguments, variables and input | [`Sandbox::run`], [`Run`], [`at_once`] |
//! | build what the client would send | [`payload`] |
//! | judge or snapshot the result | [`Outcome`] |
//! | get a value that looks like a credential | [`token`] |
//! | find a binary of the workspace, or ruff or prettier | [`binary`], [`tool`] |
//! | type into a program in a terminal | [`Terminal`] |
//! | drive the real client against a scripted model | [`client`] |
//!
//! Everything here panics when it cannot do its job, which fails the test.

mod binaries;
pub mod captured;
pub mod client;
mod git;
mod outcome;
pub mod payload;
mod run;
mod sandbox;
mod settings;
mod terminal;
pub mod token;
mod tools;

pub use binaries::{binary, cargo_build, example, workspace_root};
pub use client::{Kind, Session, Turn, turn};
pub use outcome::Outcome;
pub use payload::Payload;
pub use run::{Run, Running, at_once, eventually};
pub use sandbox::Sandbox;
pub use serde_json::{Value, json};
pub use settings::{EXAMPLE_HOOKS, Layer};
pub use terminal::Terminal;
pub use tools::{tool, tools_folder};
