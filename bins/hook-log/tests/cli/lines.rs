use expect_test::expect;
use hookset_testkit::{Sandbox, json, payload, token};

use crate::{LOG, bash, column, lines, log};

/// The log without its times, which must be the present.
fn timeless(sandbox: &Sandbox) -> String {
    let line = |line: &str| {
        let (time, rest) = line.strip_prefix(r#"{"ts":""#).unwrap().split_once("\",").unwrap();
        assert_eq!(time.len(), "2026-03-02T09:01:30.000Z".len());
        assert!(
            time.parse::<jiff::Timestamp>().unwrap().duration_until(jiff::Timestamp::now()).as_hours() == 0
        );
        format!("{}\n", rest.replace(payload::SESSION, "S"))
    };
    sandbox.normalize(&sandbox.read(LOG).lines().map(line).collect::<String>())
}

#[test]
fn each_call_has_one_line_with_its_outcome() {
    let sandbox = Sandbox::new();
    let (edit, test) = (payload::edit("src/a.py", "1", "2"), bash("make test"));
    log(&sandbox, &[], edit.clone().succeeded("1"));
    log(&sandbox, &[], test.clone().failed("Exit code 2\nred"));
    let batch = payload::batch([
        (edit, "Updated."),
        (test, "Exit code 2\nred"),
        (bash("rm -rf /"), "PreToolUse:Bash hook error: no\n"),
        (bash("bad input"), "<tool_use_error>InputValidationError</tool_use_error>"),
        (bash("by rule"), "<tool_use_error>File is denied by your permission settings.</tool_use_error>"),
    ]);
    log(&sandbox, &[], batch.clone().agent("a1"));
    log(&sandbox, &[], batch);
    expect![[r#"
        "session":"S","tool_name":"Edit","summary":"[PROJECT]/src/a.py","cwd":"[PROJECT]","event":"PostToolUse","client":"claude","agent":"main","tool_use_id":"toolu_01","outcome":"succeeded","duration_ms":12,"files":["src/a.py"]}
        "session":"S","tool_name":"Bash","summary":"make test","cwd":"[PROJECT]","event":"PostToolUseFailure","client":"claude","agent":"main","tool_use_id":"id of make test","outcome":"failed","duration_ms":12,"error":"Exit code 2\nred"}
        "session":"S","tool_name":"Bash","summary":"rm -rf /","cwd":"[PROJECT]","event":"PostToolBatch","client":"claude","agent":"a1","agent_type":"general-purpose","tool_use_id":"id of rm -rf /","outcome":"denied","duration_ms":0,"error":"PreToolUse:Bash hook error: no"}
        "session":"S","tool_name":"Bash","summary":"bad input","cwd":"[PROJECT]","event":"PostToolBatch","client":"claude","agent":"a1","agent_type":"general-purpose","tool_use_id":"id of bad input","outcome":"failed","duration_ms":0,"error":"InputValidationError"}
        "session":"S","tool_name":"Bash","summary":"by rule","cwd":"[PROJECT]","event":"PostToolBatch","client":"claude","agent":"a1","agent_type":"general-purpose","tool_use_id":"id of by rule","outcome":"denied","duration_ms":0,"error":"File is denied by your permission settings."}
    "#]].assert_eq(&timeless(&sandbox));
}

#[test]
fn a_batch_knows_its_calls_however_much_was_logged_since() {
    let (sandbox, args) = (Sandbox::new(), ["--max-bytes", "30000", "--max-chars", "0"]);
    log(&sandbox, &args, bash("first").succeeded(""));
    for n in 0..9 {
        log(&sandbox, &args, bash(&format!("echo {n} {}", "word ".repeat(1500))).succeeded("").agent("a1"));
    }
    log(&sandbox, &args, payload::batch([(bash("first"), "")]));
    assert!(sandbox.path(format!("{LOG}.2")).exists());
    assert_eq!(column(&lines(&sandbox), "outcome"), ["succeeded"; 10]);
}

#[test]
fn any_other_event_is_logged_and_is_no_outcome() {
    let sandbox = Sandbox::new();
    for event in [
        payload::session_start("startup"),
        payload::prompt("Fix it."),
        bash("ls"),
        payload::batch([(bash("ls"), "Refused.")]),
        bash("push").with("hook_event_name", "PermissionDenied").with("reason", "Too risky."),
        payload::batch([(bash("push"), "Too risky.")]),
        payload::notification("idle_prompt", "Waiting."),
        payload::subagent_stop("a1"),
        payload::event("NotInventedYet"),
    ] {
        log(&sandbox, &[], event);
    }
    expect![[r#"
        "session":"S","tool_name":"","summary":"startup","cwd":"[PROJECT]","event":"SessionStart","client":"claude","agent":"main"}
        "session":"S","tool_name":"","summary":"Fix it.","cwd":"[PROJECT]","event":"UserPromptSubmit","client":"claude","agent":"main"}
        "session":"S","tool_name":"Bash","summary":"ls","cwd":"[PROJECT]","event":"PreToolUse","client":"claude","agent":"main","tool_use_id":"id of ls"}
        "session":"S","tool_name":"Bash","summary":"ls","cwd":"[PROJECT]","event":"PostToolBatch","client":"claude","agent":"main","tool_use_id":"id of ls","outcome":"denied","duration_ms":0,"error":"Refused."}
        "session":"S","tool_name":"Bash","summary":"push","cwd":"[PROJECT]","event":"PermissionDenied","client":"claude","agent":"main","tool_use_id":"id of push","outcome":"denied","duration_ms":0,"error":"Too risky."}
        "session":"S","tool_name":"","summary":"Waiting.","cwd":"[PROJECT]","event":"Notification","client":"claude","agent":"main"}
        "session":"S","tool_name":"","summary":"Done.","cwd":"[PROJECT]","event":"SubagentStop","client":"claude","agent":"a1","agent_type":"general-purpose"}
        "session":"S","tool_name":"","summary":"","cwd":"[PROJECT]","event":"NotInventedYet","client":"claude","agent":"main"}
    "#]].assert_eq(&timeless(&sandbox));
}

#[test]
fn the_summary_is_the_most_telling_field_clipped() {
    let sandbox = Sandbox::new();
    for (tool, input) in [
        ("Grep", json!({"path": "src", "pattern": "todo"})),
        ("WebFetch", json!({"prompt": "Sum up", "url": "https://a.test"})),
        ("mcp__db__count", json!({"table": "users"})),
        ("Bash", json!({"command": "é".repeat(25)})),
        ("ExitPlanMode", json!({})),
    ] {
        log(&sandbox, &["--max-chars", "20"], payload::tool(tool, input).succeeded(""));
    }
    expect![[r#"
        todo
        https://a.test
        {"table":"users"}
        éééééééééééééééééééé... [+5 chars]
    "#]]
    .assert_eq(&column(&lines(&sandbox), "summary").join("\n"));
}

#[test]
fn whole_inputs_responses_and_payloads_come_on_request() {
    let sandbox = Sandbox::new();
    for flag in ["--inputs", "--responses", "--full"] {
        log(&sandbox, &[flag], bash("ls").succeeded("a.py"));
    }
    log(&sandbox, &["--full"], payload::batch([(bash("ls"), "a.py"), (bash("rm"), "No.")]));
    let lines = lines(&sandbox);
    assert_eq!((&lines[0]["tool_input"], lines[0].get("tool_response")), (&json!({"command": "ls"}), None));
    assert_eq!((lines[1].get("tool_input"), &lines[1]["tool_response"]["stdout"]), (None, &json!("a.py")));
    assert!(lines[2]["payload"]["transcript_path"].is_string());
    assert_eq!(lines[3]["payload"]["tool_calls"].as_array().unwrap().len(), 1);
}

#[test]
fn tools_can_be_left_out_and_are_then_not_taken_for_denied() {
    let sandbox = Sandbox::new();
    sandbox.options(json!({"log": {"only": ["Bash|Edit", "mcp__*"], "skip": ["mcp__noisy__*"]}}));
    for tool in ["Read", "Bash", "mcp__db__query", "mcp__noisy__ping"] {
        let call = payload::tool(tool, json!({})).with("tool_use_id", tool);
        log(&sandbox, &[], call.clone().succeeded(""));
        log(&sandbox, &[], payload::batch([(call, "")]));
    }
    assert_eq!(column(&lines(&sandbox), "tool_name"), ["Bash", "mcp__db__query"]);
}

#[test]
fn no_secret_is_logged_nor_the_start_of_one() {
    let (sandbox, known, github) = (Sandbox::new(), token::random(1, 24), token::github());
    sandbox.write(".env", format!("DB_PASSWORD={known}\n"));
    let text = format!("{} {known} {github}", "x".repeat(285));
    let call = || payload::bash(&format!("echo {} > {known}", &text[5..]));
    for event in [
        call().succeeded(&text),
        call().failed(&text),
        payload::batch([(call().with("tool_use_id", "other"), text.as_str())]),
        payload::prompt(&text),
        payload::write("notes.md", &text).succeeded(&text),
        payload::tool("mcp__db__connect", json!({"password": token::random(2, 12)})).succeeded(""),
    ] {
        log(&sandbox, &["--inputs", "--responses", "--full"], event);
    }
    let logged = sandbox.read(LOG);
    for secret in [known, github, token::random(2, 12)] {
        assert!(!logged.contains(&secret[..8]), "{logged}");
    }
}

#[test]
fn what_a_call_on_a_secret_file_holds_is_withheld_whole() {
    let (sandbox, old) = (Sandbox::new(), token::random(3, 20));
    sandbox.write(".env", "DB_PASSWORD=\n");
    sandbox.write("~/other/.env", format!("API_KEY={old}\n"));
    for event in [
        payload::edit(".env", &old, "").succeeded(&old),
        payload::batch([(payload::write(".env", &old).with("tool_use_id", "other"), "No.")]),
        bash("cut -d= -f2 ../other/.env; false").failed(&old),
    ] {
        log(&sandbox, &["--inputs", "--responses", "--full"], event);
    }
    assert!(!sandbox.read(LOG).contains(&old), "{}", sandbox.read(LOG));
    assert_eq!(column(&lines(&sandbox), "tool_input"), ["[redacted: an env file]"; 3]);
}

#[test]
fn a_turn_that_hook_redact_ends_is_logged() {
    let sandbox = Sandbox::new();
    log(&sandbox, &[], bash("first").failed(&token::github()));
    sandbox.run("hook-redact").send(payload::session_start("startup"));
    log(&sandbox, &[], bash("second").failed(&token::github()));
    let lines = lines(&sandbox);
    assert_eq!(lines[0]["secrets"], json!(["GitHub token"]));
    assert_eq!((lines[0].get("turn_ended"), &lines[1]["turn_ended"]), (None, &json!(true)));
}

#[test]
fn a_command_names_the_files_that_it_changed() {
    let sandbox = Sandbox::new();
    sandbox.mkdir("src");
    let command = bash("cd src && sed -i s/a/b/ a.py && rm ../old.txt && cat b.py > /dev/null");
    sandbox.run("hook-log").cwd("src").send(command.succeeded(""));
    assert_eq!(lines(&sandbox)[0]["files"], json!(["src/a.py", "old.txt"]));
}

#[test]
fn bad_input_is_one_line_and_logs_nothing() {
    let sandbox = Sandbox::new();
    for input in ["", "nonsense", "{}", r#"{"tool_name": 5}"#, r#"{"tool_name": "Bash", "tool_input": "ls"}"#]
    {
        let outcome = sandbox.run("hook-log").stdin(input).output();
        assert!(outcome.failed(), "{input}: {outcome}");
    }
    assert!(sandbox.files(".").is_empty());
}

#[test]
fn of_a_sessions_prompts_only_the_first_is_logged_unless_all_are_asked_for() {
    let sandbox = Sandbox::new();
    log(&sandbox, &[], payload::prompt("First."));
    log(&sandbox, &[], payload::prompt("Second."));
    log(&sandbox, &[], payload::prompt("Elsewhere.").with("session_id", "other"));
    log(&sandbox, &["--prompts"], payload::prompt("Third."));
    assert_eq!(column(&lines(&sandbox), "summary"), ["First.", "Elsewhere.", "Third."]);
}
