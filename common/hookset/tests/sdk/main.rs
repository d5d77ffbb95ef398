//! The SDK, through a hook that is built on it.

use std::path::PathBuf;
use std::sync::LazyLock;

use hookset_testkit::{Run, Sandbox, cargo_build};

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

fn example(name: &str) -> PathBuf {
    let exe = std::env::current_exe().unwrap();
    let built = exe
        .ancestors()
        .nth(2)
        .unwrap()
        .join("examples")
        .join(name)
        .with_extension(std::env::consts::EXE_EXTENSION);
    // `cargo test` builds the examples, unless it is told to build one test only.
    if built.exists() { built } else { cargo_build(&["--example", name]) }
}

fn scripted<'a>(sandbox: &'a Sandbox, reply: &str) -> Run<'a> {
    sandbox.program(&*SCRIPTED).args(["--reply", reply])
}
