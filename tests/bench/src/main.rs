//! Times hookset's binaries as whole processes, and prints Markdown tables.
//!
//! To add a scenario, see [`scenarios`].

mod build;
mod in_client;
mod inputs;
mod order;
mod peers;
mod race;
mod repository;
mod scenario;
mod scenarios;
mod shell_filter;
mod suite;
mod table;
mod undo_peers;

use std::error::Error;
use std::io::{self, Write};
use std::time::Duration;

use build::Build;
use lexopt::prelude::*;

const HELP: &str = "\
Usage: cargo run -p hookset-bench --example bench -- [OPTIONS] [WORD...]

Runs the scenarios whose binary and name contain every WORD.

  --static     Also time the static build
  --peers      Also compare the guards and hook-undo with other tools (needs tests/real/setup.sh peers)
  --client     Also measure inside the real clients (needs tests/real/setup.sh real peers)
  --seconds N  Time to spend on each scenario (default 2)
  --check      Only check that each scenario works, on a debug build
  --list       Only name the scenarios
  --order      Only write the order of functions for the linker (see `make link-order`)
";

fn main() -> Result<(), Box<dyn Error>> {
    let mut out = io::stdout();
    let (mut words, mut builds, mut budget) = (Vec::new(), vec![Build::Default], Duration::from_secs(2));
    let (mut peers, mut client, mut check, mut list) = (false, false, false, false);
    let mut parser = lexopt::Parser::from_env();
    while let Some(arg) = parser.next()? {
        match arg {
            Long("static") => builds.push(Build::Static),
            Long("peers") => peers = true,
            Long("client") => client = true,
            Long("seconds") => budget = Duration::try_from_secs_f64(parser.value()?.parse()?)?,
            Long("check") => check = true,
            Long("list") => list = true,
            Long("order") => return Ok(order::write()?),
            Long("help") | Short('h') => return Ok(out.write_all(HELP.as_bytes())?),
            Value(word) => words.push(word.string()?),
            _ => return Err(arg.unexpected().into()),
        }
    }

    let mut chosen = scenarios::all();
    chosen.retain(|scenario| words.iter().all(|word| scenario.title().contains(word.as_str())));
    if list {
        return Ok(chosen.iter().try_for_each(|scenario| writeln!(out, "{}", scenario.title()))?);
    }
    if check {
        return Ok(suite::check(&mut out, &chosen)?);
    }
    suite::run(&mut out, &chosen, &builds, budget)?;
    if chosen.iter().any(|scenario| scenario.title() == "hook-redact shell prefix") {
        shell_filter::run(&mut out, &builds, budget)?;
    }
    let is_undo = |word: &String| word.contains("undo");
    if peers && !words.iter().any(is_undo) {
        peers::run(&mut out, budget)?;
    }
    if peers && words.iter().all(is_undo) {
        undo_peers::run(&mut out, budget)?;
    }
    if client {
        in_client::run(&mut out, budget)?;
    }
    Ok(())
}

#[test]
#[ignore = "needs repositories of 100,000 files, and some of the real tools"]
fn every_scenario_does_what_it_declares() {
    suite::check(&mut io::stdout(), &scenarios::all()).unwrap();
}
