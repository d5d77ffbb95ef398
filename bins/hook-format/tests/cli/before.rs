//! A file that was not formatted before the call is left as it is. Formatted here means free of capitals.

use hookset_testkit::{Payload, Sandbox, json, payload, token};

use crate::{stand_in, write};

const LOWER: &str = r#"! grep -q '!' "$file" && tr A-Z a-z < "$file""#;

fn project() -> Sandbox {
    let sandbox = crate::with_formatters(LOWER);
    sandbox.write("ruff.toml", "");
    sandbox
}

/// The hook's two runs around a call that leaves `after` in `a.py`.
fn around(sandbox: &Sandbox, call: &Payload, after: &str) -> String {
    assert!(sandbox.run("hook-format").send(call.clone()).silent());
    after_only(sandbox, call.clone().succeeded(""), after)
}

fn after_only(sandbox: &Sandbox, call: Payload, after: &str) -> String {
    sandbox.write("a.py", after);
    let outcome = sandbox.run("hook-format").send(call);
    assert!(outcome.code == 0 && outcome.message().is_none(), "{outcome}");
    sandbox.read("a.py")
}

#[test]
fn a_file_tool_reports_what_was_there() {
    let unreported = |call: Payload, kind: &str| call.responded(json!({"type": kind, "originalFile": null}));
    for (call, expected) in [
        (payload::edit("a.py", "x", "NEW").succeeded("old x"), "old new"),
        (payload::edit("a.py", "x", "NEW").succeeded("OLD x"), "old NEW"),
        (payload::write("a.py", "").succeeded("old"), "old new"),
        (payload::write("a.py", "").succeeded("OLD"), "old NEW"),
        (payload::write("a.py", "").succeeded("does not parse!"), "old NEW"),
        (unreported(payload::write("a.py", ""), "update"), "old NEW"),
        (unreported(payload::edit("a.py", "x", "NEW"), ""), "old new"),
        (unreported(payload::edit("a.py", "X", "NEW"), ""), "old NEW"),
    ] {
        assert_eq!(after_only(&project(), call, "old NEW"), expected);
    }
}

#[test]
fn an_edit_is_undone_where_the_old_file_is_not_reported() {
    for original in [json!(null), json!("")] {
        for (after, expected) in [
            ("old NEW", "old new"),
            ("OLD NEW", "OLD NEW"),
            ("NEW old NEW", "new old new"),
            ("NEW OLD NEW", "NEW OLD NEW"),
        ] {
            let input =
                json!({"file_path": "a.py", "old_string": "x", "new_string": "NEW", "replace_all": true});
            let call = payload::tool("Edit", input).responded(json!({"originalFile": original}));
            assert_eq!(after_only(&project(), call, after), expected, "{original}");
        }
    }
    assert_eq!(after_only(&project(), payload::edit("a.py", "", "NEW").succeeded(""), "NEW"), "new");
}

#[test]
fn commands_and_mcp_tools_are_looked_at_before_they_run() {
    for call in [
        payload::bash("sed -i s/x/NEW/ a.py"),
        payload::bash("cat > a.py <<EOF\nNEW\nEOF"),
        payload::bash("echo NEW >> a.py"),
        payload::tool("mcp__files__write_file", json!({"path": "a.py", "content": "NEW"})),
        payload::tool("mcp__files__edit_file", json!({"path": "a.py"})),
    ] {
        for (before, expected) in [(None, "new"), (Some("old"), "new"), (Some("OLD"), "NEW")] {
            let sandbox = project();
            // What git has does not count.
            sandbox.write("a.py", if expected == "new" { "OLD" } else { "old" });
            sandbox.commit("Start");
            match before {
                Some(before) => drop(sandbox.write("a.py", before)),
                None => std::fs::remove_file(sandbox.path("a.py")).unwrap(),
            }
            assert_eq!(around(&sandbox, &call, "NEW"), expected);
            assert!(sandbox.files("~/.local").iter().all(|file| !file.to_string_lossy().contains("before")));
        }
    }
}

#[test]
fn without_the_entry_that_looks_before_git_and_the_kind_of_write_decide() {
    for (committed, command, expected) in [
        (Some("old"), "sed -i s/x/y/ a.py", "new"),
        (Some("OLD"), "sed -i s/x/y/ a.py", "NEW"),
        (Some("OLD"), "echo NEW > a.py", "NEW"),
        (None, "echo NEW > a.py && cat a.py", "new"),
        (None, "sed -i s/x/y/ a.py", "NEW"),
        (None, "sed s/x/y/ a.py > b; mv b a.py", "NEW"),
    ] {
        let sandbox = project();
        committed.iter().for_each(|text| drop(sandbox.write("a.py", text)));
        sandbox.commit("Start");
        assert_eq!(after_only(&sandbox, payload::bash(command).succeeded(""), "NEW"), expected, "{command}");
    }
    let sandbox = project();
    write(&sandbox, "a.py", "made in this session");
    assert_eq!(after_only(&sandbox, payload::bash("sed -i s/x/y/ a.py").succeeded(""), "NEW"), "new");
}

#[test]
fn a_renamed_file_is_not_new() {
    let sandbox = project();
    sandbox.write("old.py", "OLD");
    assert_eq!(around(&sandbox, &payload::bash("mv old.py a.py"), "OLD"), "OLD");
}

#[test]
fn an_edit_that_could_not_be_formatted_is_made_up_for() {
    let sandbox = project();
    let edit =
        |before: &str, after| after_only(&sandbox, payload::edit("a.py", "x", "y").succeeded(before), after);
    assert_eq!(edit("old", "BROKEN!"), "BROKEN!");
    assert_eq!(edit("BROKEN!", "MENDED"), "mended");

    stand_in(&sandbox, ".venv/bin/ruff", &format!(r#"printf SECOND > "$CLAUDE_PROJECT_DIR/a.py"; {LOWER}"#));
    assert_eq!(edit("mended", "FIRST"), "SECOND");
    stand_in(&sandbox, ".venv/bin/ruff", LOWER);
    assert_eq!(edit("FIRST", "SECOND"), "second");
    assert_eq!(edit("BY HAND", "THIRD"), "THIRD");
}

#[test]
fn line_ends_count_as_the_file_has_them() {
    let sandbox = project();
    stand_in(&sandbox, ".venv/bin/ruff", r#"tr -d '\r' < "$file""#);
    assert_eq!(after_only(&sandbox, payload::edit("a.py", "b", "c").succeeded("a\nb"), "a\r\nc"), "a\r\nc");
}

#[test]
fn an_option_formats_it_anyway_and_your_own_commands_follow_the_same_rule() {
    let edit = || payload::edit("a.py", "x", "y").succeeded("b\na\n");
    for (always, expected) in [(false, "c\na\n"), (true, "a\nc\n")] {
        let sandbox = project();
        sandbox.options(json!({"format": {"always": always, "commands": {"*.py": "sort -o {file} {file}"}}}));
        assert_eq!(after_only(&sandbox, edit(), "c\na\n"), expected);
    }
}

#[test]
fn no_copy_of_a_secret_is_kept() {
    let sandbox = project();
    sandbox.write("a.py", token::github());
    assert!(sandbox.run("hook-format").send(payload::bash("sed -i 1d a.py")).silent());
    let kept = sandbox.files("~/.local");
    assert!(!kept.is_empty() && kept.iter().all(|file| !sandbox.read(file).contains(&token::github())));
}

#[test]
fn a_secret_counts_in_a_folder_that_the_search_passes_over() {
    let sandbox = project();
    let secret = format!("PASSWORD = \"{}-horse{}\"", "hunter", 77);
    assert_eq!(crate::formatted(&sandbox, "vendor/a/settings.py", &secret), secret);
    assert_eq!(crate::formatted(&sandbox, "vendor/b/settings.py", "DEBUG = 1"), "debug = 1");
}
