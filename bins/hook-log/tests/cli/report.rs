use expect_test::expect_file;
use hookset_testkit::{Sandbox, json, payload, token};

use crate::reading::sample;
use crate::{LOG, bash, log};

fn report(sandbox: &Sandbox, args: &[&str]) -> String {
    let outcome = sandbox.run("hook-log").arg("report").args(args).output();
    assert!(outcome.code == 0, "{outcome}");
    outcome.stdout
}

#[test]
fn the_page_has_timelines_tools_files_failures_and_denials() {
    let page = report(&sample(), &[]);
    let (head, body) = page.split_once("</head>").unwrap();
    assert!(["url(", "@import", "<link", "<script"].iter().all(|loads| !head.contains(loads)));
    expect_file!["report.html"].assert_eq(body);
}

#[test]
fn logged_text_stays_text() {
    let (sandbox, text) = (Sandbox::new(), r#""'><img src=x onerror=a()>"#);
    log(&sandbox, &[], bash(text).with("tool_name", text).failed(text).session(text).agent(text));
    log(&sandbox, &[], payload::write(text, "").succeeded(""));
    log(&sandbox, &[], payload::batch([(bash("other"), text)]).session("<img"));
    log(&sandbox, &[], payload::event(text));
    let page = report(&sandbox, &[]);
    assert!(page.contains("&lt;img src=x") && !page.contains("<img") && !page.contains("\"'"), "{page}");
}

#[test]
fn a_long_log_makes_a_bounded_page_with_whole_totals() {
    let sandbox = Sandbox::new();
    let line = |n: i64| {
        let (ts, session) = (jiff::Timestamp::from_second(n * 7).unwrap(), (n / 5000).to_string());
        let line =
            json!({"ts": ts, "session": session, "event": "E", "tool_name": "Bash", "outcome": "failed"});
        format!("{line}\n")
    };
    sandbox.write(LOG, (0..15_000).map(line).collect::<String>());
    let page = report(&sandbox, &["--sessions", "2"]);
    assert!(page.len() < 500_000, "{}", page.len());
    for note in ["the newest 2 of 3", "the newest 100 of 15000", "the newest 500 of 5000"] {
        assert!(page.contains(note), "{note}");
    }
}

#[test]
fn a_session_has_a_name_and_the_command_that_undoes_each_step() {
    let (sandbox, secret) = (Sandbox::new(), token::github());
    sandbox.write("a.txt", "first");
    sandbox.git_init().commit("Start");
    sandbox.git(&["checkout", "-qb", "fix/cart"]);
    log(&sandbox, &[], payload::prompt(&format!("Mend the <cart>\nwith {secret}. {}", "Go on. ".repeat(30))));
    log(&sandbox, &[], payload::prompt("And more."));
    let call = payload::bash(&format!("echo {secret} > a.txt"));
    sandbox.run("hook-undo").send(call.clone());
    sandbox.write("a.txt", "second");
    sandbox.run("hook-undo").send(call.clone().succeeded(""));
    log(&sandbox, &[], call.succeeded(""));

    let page = report(&sandbox, &["--tool", "Bash"]);
    let title = page.split_once("<h3>").unwrap().1.split_once("</h3>").unwrap().0;
    assert!(title.starts_with("Mend the &lt;cart&gt; with [redacted") && title.len() < 140, "{title}");
    assert!(page.contains("Claude Code · on <code>fix/cart</code>") && !page.contains(&secret), "{page}");
    let command = page.split_once(r#"class="command">hook-undo "#).unwrap().1.split_once('<').unwrap().0;
    let reverted = sandbox.run("hook-undo").args(command.split(' ')).arg("--yes").output();
    assert_eq!(sandbox.read("a.txt"), "first", "{reverted}");
    assert!(report(&sandbox, &[]).contains(">reverted"));
}

#[test]
fn the_files_that_a_script_changed_count_and_those_that_a_failed_call_only_named_do_not() {
    let sandbox = Sandbox::new();
    sandbox.write("a.txt", "first");
    sandbox.write("data/orders.csv", "1");
    sandbox.git_init().commit("Start");
    let call = bash("make reset > a.txt");
    sandbox.run("hook-undo").send(call.clone());
    sandbox.write("a.txt", "second");
    std::fs::remove_dir_all(sandbox.path("data")).unwrap();
    sandbox.run("hook-undo").send(call.clone().succeeded(""));
    log(&sandbox, &[], call.succeeded(""));
    log(&sandbox, &[], bash("cp a.txt nowhere/b.txt").with("tool_use_id", "next").failed("Exit code 1"));

    let page = report(&sandbox, &[]);
    assert!(page.contains(r#"Files changed</dt><dd class="">2<"#), "{page}");
    for file in ["a.txt", "data/orders.csv"] {
        assert!(page.contains(&format!(r#"<code>{file}</code><td class="n soft">1 change"#)), "{page}");
    }
    assert!(report(&sandbox, &["--outcome", "failed"]).contains(r#"Files changed</dt><dd class="">0<"#));
}

#[test]
fn a_refusal_begins_with_its_reason() {
    let sandbox = Sandbox::new();
    let line = |error: &str| {
        let rules = json!([{"hook": "hook-secrets", "rule": "secret-read"}]);
        let line = json!({
            "ts": "2026-03-01T17:00:00Z", "session": "s", "event": "PostToolBatch", "tool_name": "Bash",
            "outcome": "denied", "error": error, "rules": rules,
        });
        format!("{line}\n")
    };
    let said = "hook-secrets: it would show .env. (rule: secret-read)";
    let preambles = [
        "",
        "PreToolUse:Bash hook error: [hook-secrets]: ",
        "PreToolUse:Bash hook error: [/a b/hook-secrets]: ",
    ];
    sandbox.write(LOG, preambles.map(|preamble| line(&format!("{preamble}{said}"))).concat());
    let page = report(&sandbox, &[]);
    assert!(page.contains(">it would show .env.</p>") && !page.contains("hook error"), "{page}");
    let shown = sandbox.run("hook-log").arg("show").output().stdout;
    assert_eq!(shown.matches("[refused: secret-read]  → it would show .env.\n").count(), 3, "{shown}");
}
