use expect_test::expect;
use hookset_testkit::{Sandbox, json};

use crate::SCRIPTED;

fn run(args: &[&str]) -> hookset_testkit::Outcome {
    Sandbox::new().program(&*SCRIPTED).args(args).output()
}

#[test]
fn help_comes_from_the_declarations() {
    expect![[r#"
        hook-scripted: Gives a scripted reply

        Usage: hook-scripted [OPTIONS] < PAYLOAD
               hook-scripted COMMAND [--help]

        Commands:
          say twice WORD [MORE...]  Print words

        Options (also keys of "scripted" in .claude/hookset.json, with _ for -):
          --reply TEXT       The reply to give
          --wait-seconds N   Seconds to wait [default: 5]
          --[no-]bell        Whether to ring [default: on]
          --mode block|warn  How strict to be [default: block]
          --command TEXT     What to run
          --notes PATH       Files to read (repeatable) [default: NOTES.md]
          --suites KEY=TEXT  A command for each glob (repeatable)

        General:
          --client NAME  The client: claude, codex, gemini, copilot, opencode or cursor
          --user-wide    Trust only the projects that `hookctl trust` has listed
          --manifest     Print this hook's entries for the client's settings
          --describe     Print what it finds in this project, and its options' schema
          -h, --help     Print this help
          -V, --version  Print the version

        Try it (exit 0 allows, 2 blocks, 1 is the hook's own error):
          echo '{"hook_event_name":"PreToolUse","tool_name":"Bash","tool_input":{}}' | hook-scripted
    "#]]
    .assert_eq(&run(&["--help"]).stdout);
    expect![[r#"
        Print words

        Usage: hook-scripted say twice WORD [MORE...]

        Options:
          --times N  How often [default: 1]
    "#]]
    .assert_eq(&run(&["say", "twice", "-h"]).stdout);
    assert_eq!(run(&["-V"]).stdout, "hook-scripted 1.2.3\n");
}

#[test]
fn the_manifest_has_one_entry_for_each_event() {
    let hooks = json!([{"type": "command", "command": "hook-scripted", "args": []}]);
    let patient = json!([{"type": "command", "command": "hook-scripted", "args": [], "timeout": 9}]);
    let expected = json!({"hooks": {
        "PreToolUse": [{"matcher": "Bash", "hooks": patient}],
        "PostToolUse": [{"matcher": "Bash|Read", "hooks": hooks}],
        "PermissionRequest": [{"matcher": "Bash", "hooks": hooks}],
        "Stop": [{"matcher": "Read", "hooks": hooks}],
    }});
    assert_eq!(run(&["--manifest"]).json(), expected);
}

#[test]
fn the_description_has_the_schema_and_the_problems() {
    let sandbox = Sandbox::new();
    sandbox.options(json!({"scripted": {"bell": 1}}));
    let description = sandbox.program(&*SCRIPTED).arg("--describe").output().json();
    let expected = json!({"type": "integer", "minimum": 0, "default": 5, "description": "Seconds to wait"});
    assert_eq!(description["schema"]["properties"]["wait_seconds"], expected);
    assert_eq!(description["section"], "scripted");
    assert!(
        description["problems"][0].as_str().unwrap().ends_with("`scripted.bell`: expected true or false")
    );
}

#[test]
fn a_command_gets_its_flags_and_operands() {
    assert_eq!(
        run(&["--no-bell", "say", "twice", "a", "--times=2", "--", "-b"]).stdout,
        "a -b a -b\na -b a -b\n"
    );
}

#[test]
fn a_command_ends_quietly_when_its_reader_leaves() {
    let (reader, writer) = std::io::pipe().unwrap();
    drop(reader);
    let sandbox = Sandbox::new();
    let outcome =
        sandbox.program(&*SCRIPTED).args(["say", "twice", "a", "--times=99999"]).stdout(writer).output();
    assert!(outcome.silent(), "{outcome}");
}

#[test]
fn wrong_usage_is_one_line_and_never_a_block() {
    let wrong: [&[&str]; 8] = [
        &["--wait-second", "1"],
        &["--wait-seconds", "soon"],
        &["--wait-seconds"],
        &["--mode", "loud"],
        &["--suites", "web"],
        &["-x"],
        &["say"],
        &["say", "twice"],
    ];
    let outcomes = wrong.map(run);
    assert!(outcomes.iter().all(|outcome| outcome.failed()));
    expect![[r#"
        hook-scripted: unknown flag --wait-second; did you mean --wait-seconds? (see `hook-scripted --help`)
        hook-scripted: --wait-seconds: expected a whole number (see `hook-scripted --help`)
        hook-scripted: missing argument for option '--wait-seconds' (see `hook-scripted --help`)
        hook-scripted: --mode: expected one of: block, warn (see `hook-scripted --help`)
        hook-scripted: --suites: expected KEY=TEXT (see `hook-scripted --help`)
        hook-scripted: invalid option '-x' (see `hook-scripted --help`)
        hook-scripted: unknown command `say` (see `hook-scripted --help`)
        hook-scripted: usage: hook-scripted say twice WORD [MORE...] (see `hook-scripted --help`)
    "#]]
    .assert_eq(&outcomes.map(|outcome| outcome.stderr).concat());
}
