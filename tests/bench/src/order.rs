//! Finding the functions that ordinary calls run, for the linker to put together.

use std::collections::{BTreeMap, BTreeSet};
use std::path::PathBuf;
use std::{fs, io};

use hookset_testkit::{payload, workspace_root};
use serde_json::Value;

use crate::build::Build;
use crate::peers::GUARDS;
use crate::race::Contender;
use crate::scenario::{Scenario, Target};
use crate::{scenarios, suite};

/// A function joins the first group whose share of some hook's calls runs it.
const SHARES: [f64; 2] = [0.4, 0.03];

/// Writes the list that `hookset-link` embeds. The binaries must have their symbols.
pub(crate) fn write() -> io::Result<()> {
    let mut calls = scenarios::all();
    let is_ordinary = |target: &Target| matches!(target, Target::TimesEmpty(..=2.0));
    calls.retain(|call| call.files < 1000 && call.targets.iter().any(is_ordinary));
    calls.extend(everyday_commands()?);

    let mut runs: BTreeMap<&str, Vec<BTreeSet<String>>> = BTreeMap::new();
    suite::each(&calls, Build::Default, |scenario, contender| {
        // A case may be allowed only among other files than these.
        if let Ok(contender) = contender {
            runs.entry(scenario.binary).or_default().push(functions(&contender)?);
        }
        Ok(())
    })?;

    let all: BTreeSet<&String> = runs.values().flatten().flatten().collect();
    let mut groups = SHARES.map(|_| String::new());
    for name in all {
        let share = |runs: &Vec<BTreeSet<String>>| {
            runs.iter().filter(|run| run.contains(name)).count() as f64 / runs.len() as f64
        };
        let highest = runs.values().map(share).fold(0.0, f64::max);
        if let Some(group) = SHARES.iter().position(|least| highest >= *least) {
            groups[group] += &format!("{name}\n");
        }
    }
    fs::write(workspace_root().join("common/link/src/order.txt"), groups.join("\n"))
}

/// Some of the commands that the guards' cases allow, so that the list does not serve the timed ones alone.
fn everyday_commands() -> io::Result<Vec<Scenario>> {
    let cases = fs::read_to_string(workspace_root().join("tests/guards/cases.jsonl"))?;
    let cases = cases.lines().map(serde_json::from_str).collect::<Result<Vec<Value>, _>>()?;
    let allowed = cases.iter().filter(|case| case["tool"] == "Bash" && case["expect"] == "allow");
    let commands = allowed.filter_map(|case| case["input"]["command"].as_str()).step_by(4);
    let call = |(command, guard)| Scenario::new(guard, "everyday").payload(payload::bash(command));
    Ok(commands.zip(GUARDS.into_iter().cycle()).map(call).collect())
}

fn functions(contender: &Contender) -> io::Result<BTreeSet<String>> {
    let profile = contender.sandbox.root().join("profile");
    let mut args = ["--tool=callgrind", "--demangle=no", "--compress-strings=no"].map(String::from).to_vec();
    args.push(format!("--callgrind-out-file={}", profile.display()));
    args.push(contender.program.display().to_string());
    args.extend_from_slice(contender.args);
    Contender { program: PathBuf::from("valgrind"), args: &args, ..*contender }.run().output();
    let profile = fs::read_to_string(profile)?;
    Ok(profile.lines().filter_map(|line| pattern(line.strip_prefix("fn=")?)).collect())
}

/// A Rust symbol without the hash that each build changes.
fn pattern(symbol: &str) -> Option<String> {
    // callgrind numbers the levels of a recursion.
    let symbol = symbol.split('\'').next()?;
    match symbol.rsplit_once("17h") {
        Some((name, _)) if symbol.starts_with("_ZN") => Some(format!("{name}17h*")),
        _ => symbol.starts_with("_R").then(|| symbol.into()),
    }
}
