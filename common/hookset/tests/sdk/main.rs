//! The SDK, through a hook that is built on it.

use std::path::PathBuf;
use std::sync::LazyLock;

use hookset_testkit::{Run, Sandbox, example};

mod arguments;
mod boundary;
#[cfg(unix)]
mod clients;
#[cfg(unix)]
mod entries;
mod examples;
mod failures;
mod globs;
mod options;
mod payloads;
#[cfg(unix)]
mod programs;
mod project;
mod published_types;
mod real_client;
mod replies;
mod state;

static SCRIPTED: LazyLock<PathBuf> = LazyLock::new(|| example("scripted"));

fn scripted<'a>(sandbox: &'a Sandbox, reply: &str) -> Run<'a> {
    sandbox.program(&*SCRIPTED).args(["--reply", reply])
}
