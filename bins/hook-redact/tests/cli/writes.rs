//! Placeholders in what the agent writes.

use expect_test::expect;
use hookset_testkit::{json, payload};

use crate::{HOOK, planted, secret};

const LINE: &str = "KEY = '[redacted: API_KEY]'";

#[test]
fn a_placeholder_never_replaces_a_value() {
    let sandbox = planted();
    let config = sandbox.write("config.py", format!("KEY = '{}'\n", secret()));
    expect![[r#"
        exit 2
        --- stderr
        hook-redact: this would write the placeholder [redacted: API_KEY] into config.py, which holds the real value of API_KEY. A placeholder only hides a value from you, and writing it would lose that value. Copy or move the file with `cp` or `mv`, edit the other lines without quoting it, or ask the user to make the change.
    "#]].assert_eq(&sandbox.run(HOOK).send(payload::write("config.py", LINE)).snapshot());
    for call in [
        payload::write(".env", LINE),
        payload::write(".env.production", LINE),
        payload::edit("config.py", "KEY = ", LINE),
        payload::tool("NotebookEdit", json!({"notebook_path": config, "new_source": LINE})),
        payload::tool("mcp__files__write_file", json!({"path": config, "content": LINE})),
        payload::bash(&format!("cat > config.py <<'EOF'\n{LINE}\nEOF")),
        payload::bash(&format!("echo \"{LINE}\" > new && mv new config.py")),
        payload::bash(&format!("sed -i \"s/KEY.*/{LINE}/\" config.py")),
        payload::bash(&format!("python3 - <<'EOF'\nopen('config.py', 'w').write(\"{LINE}\")\nEOF")),
    ] {
        let outcome = sandbox.run(HOOK).send(call.clone());
        assert!(outcome.blocked(), "{call:?}\n{outcome}");
    }
}

#[test]
fn a_placeholder_may_be_written_about() {
    let sandbox = planted();
    sandbox.write("README.md", "# app\n");
    sandbox.write("both.py", format!("# Shown as [redacted: API_KEY].\nKEY = '{}'\n", secret()));
    for call in [
        payload::write("README.md", LINE),
        payload::write("new.md", LINE),
        payload::write(".env", "PORT=3001\n"),
        payload::edit("both.py", "Shown as [redacted: API_KEY]", "Seen as [redacted: API_KEY]"),
        payload::bash("grep -F '[redacted: API_KEY]' both.py > found.txt"),
    ] {
        let outcome = sandbox.run(HOOK).send(call.clone());
        assert!(outcome.silent(), "{call:?}\n{outcome}");
    }
}

#[test]
fn a_placeholder_that_was_shown_is_saved_only_in_prose() {
    let rewritten = payload::read("config.js").succeeded(&secret());
    let filtered = payload::batch([(payload::bash("make"), LINE)]);
    let in_background = payload::batch([(payload::read("/tmp/tasks/b1.output"), LINE)]);
    let watched = payload::prompt(&format!("<task-notification><event>{LINE}</event></task-notification>"));
    for showing in [rewritten, filtered, in_background, watched] {
        let sandbox = planted();
        let is_refused = |call| sandbox.run(HOOK).send(call).blocked();
        assert!(!is_refused(payload::write("config.ts", LINE)));
        assert!(sandbox.run(HOOK).send(showing).stdout.contains("stands for a secret"));
        for file in ["config.ts", "Dockerfile", "requirements-dev.txt", "~/elsewhere/a.json"] {
            assert!(is_refused(payload::write(sandbox.path(file), LINE)), "{file}");
        }
        assert!(is_refused(payload::bash(&format!("cat > config.ts <<'EOF'\n{LINE}\nEOF")).agent("a1")));
        for call in [
            payload::write("notes.md", LINE),
            payload::write("notes.txt", LINE),
            payload::write("config.ts", "[redacted: OTHER]"),
            payload::write("config.ts", LINE).session("another"),
            payload::bash(&format!("git commit -m \"{LINE}\"")),
        ] {
            assert!(!is_refused(call.clone()), "{call:?}");
        }
    }
}

#[test]
fn the_same_words_in_a_file_of_the_project_are_only_text() {
    let sandbox = planted();
    assert!(
        sandbox.run(HOOK).send(payload::batch([(payload::read(sandbox.path("test_log.py")), LINE)])).silent()
    );
    assert!(sandbox.run(HOOK).send(payload::write("test_more.py", LINE)).silent());
}
