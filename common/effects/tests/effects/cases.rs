//! Each file of `cases/` lists calls, with the effects of each indented below it. A call is a Bash
//! command, or `@TOOL` and its input; `⏎` stands for a newline. To add one, write its line, run the
//! tests with `UPDATE_EXPECT=1`, and check what appears.

use std::fmt::Write;
use std::fs;
use std::path::Path;

use expect_test::expect_file;
use hookset::effects::of_tool;
use serde_json::json;

use crate::world::World;

fn check(name: &str) {
    let world = World::new();
    let path = Path::new(env!("CARGO_MANIFEST_DIR")).join(format!("tests/effects/cases/{name}.txt"));
    let mut actual = String::new();
    for line in fs::read_to_string(&path).unwrap().lines().filter(|line| !line.starts_with("    ")) {
        writeln!(actual, "{line}").unwrap();
        if line.is_empty() || line.starts_with('#') {
            continue;
        }
        let call = line.replace('⏎', "\n");
        let effects = match call.strip_prefix('@').and_then(|call| call.split_once(' ')) {
            Some(("PowerShell", command)) => {
                of_tool("PowerShell", &json!({ "command": command }), &world.place)
            }
            Some((tool, input)) => of_tool(tool, &serde_json::from_str(input).unwrap(), &world.place),
            None => world.effects(&call),
        };
        for effect in
            world.describe(&effects).lines().filter(|effect| name == "runs" || !effect.starts_with("runs"))
        {
            writeln!(actual, "    {effect}").unwrap();
        }
    }
    expect_file![path].assert_eq(&actual);
}

#[test]
fn shell() {
    check("shell");
}

#[test]
fn flows() {
    check("flows");
}

#[test]
fn programs() {
    check("programs");
}

#[test]
fn runs() {
    check("runs");
}

#[test]
fn inline_code() {
    check("inline");
}

#[test]
fn tools() {
    check("tools");
}

#[test]
fn windows() {
    check("windows");
}
