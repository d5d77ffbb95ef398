//! The other clients' payloads in our terms, and our replies in theirs.

use std::fmt::Write;

use expect_test::expect_file;
use hookset::events::PreToolUse;
use hookset::tools::Edit;
use hookset::{Ability, Event, Hook, Reply, Tool, Value, json};
use hookset_testkit::captured::CLIENTS;
use hookset_testkit::{Outcome, Sandbox};

use crate::scripted;

fn send(sandbox: &Sandbox, reply: &str, name: &str, changes: &[(&str, Value)]) -> Outcome {
    scripted(sandbox, reply).stdin(sandbox.captured(name, changes)).output()
}

/// With no flag, so each is also known by its looks.
#[test]
fn each_payload_reaches_a_handler_in_our_terms() {
    const SHOWN: &str = "tool_name tool_input tool_response error outcome_unknown source stop_hook_active \
                         last_assistant_message notification_type agent_type";
    let (sandbox, mut all) = (Sandbox::new(), String::new());
    for client in CLIENTS {
        for (name, payload) in sandbox.all_captured(client) {
            let outcome = scripted(&sandbox, "show").stdin(payload.to_string()).output();
            assert!(outcome.code == 0 && outcome.stdout.is_empty(), "{client}/{name}: {outcome}");
            writeln!(all, "{client}/{name}").unwrap();
            for line in outcome.stderr.lines() {
                let seen: Value = serde_json::from_str(line.strip_prefix(client).expect(line)).unwrap();
                assert!(seen["session_id"].is_string() && seen["cwd"].is_string(), "{line}");
                write!(all, "    {} in {}", seen["hook_event_name"], seen["cwd"]).unwrap();
                for field in SHOWN.split_whitespace().filter(|field| !seen[field].is_null()) {
                    write!(all, " {field}={}", seen[field]).unwrap();
                }
                all.push('\n');
            }
        }
    }
    expect_file!["../clients/translated.txt"]
        .assert_eq(&all.replace(&*sandbox.project().to_string_lossy(), "/app"));
}

#[test]
fn each_reply_takes_a_form_that_the_client_obeys() {
    let before = "block ask allow postpone context update-input tell block-and-tell end-turn error panic";
    let cases = [
        (
            before,
            "codex/PreToolUse-Bash gemini/BeforeTool-run_shell_command-dir copilot/PreToolUse-Bash cursor/preToolUse-Shell",
        ),
        ("block ask", "copilot/native-preToolUse-bash cursor/beforeShellExecution cursor/beforeReadFile"),
        (
            "update-output",
            "codex/PostToolUse-Bash gemini/AfterTool-run_shell_command copilot/PostToolUse-Bash cursor/postToolUse-Shell",
        ),
        (
            "block-unseen context title end-turn",
            "codex/UserPromptSubmit gemini/BeforeAgent copilot/UserPromptSubmit cursor/beforeSubmitPrompt",
        ),
        ("block context tell ask", "codex/Stop gemini/AfterAgent copilot/Stop cursor/stop"),
        (
            "feedback defer",
            "codex/PostToolUse-view_image gemini/AfterTool-read_file copilot/PostToolUse-Read",
        ),
        ("feedback", "cursor/postToolUseFailure"),
        ("context", "codex/SessionStart gemini/SessionStart copilot/SessionStart cursor/sessionStart"),
        ("grant refuse grant-input", "codex/PermissionRequest-Bash copilot/PermissionRequest-bash"),
    ];
    let mut all = String::new();
    for (replies, names) in cases {
        for name in names.split(' ') {
            let sandbox = Sandbox::new();
            writeln!(all, "{name}").unwrap();
            for reply in replies.split(' ') {
                let outcome = send(&sandbox, reply, name, &[]);
                let said = format!("{}{}", outcome.stdout, outcome.stderr).replace('\n', " ");
                // The place of a panic is no part of the form.
                let said = said.split(" at common").next().unwrap().trim();
                writeln!(all, "{}", format!("    {reply}: exit {} {said}", outcome.code).trim_end()).unwrap();
            }
        }
    }
    expect_file!["../clients/replies.txt"].assert_eq(&all);
}

#[test]
fn each_client_gets_its_own_hooks_file_and_hears_what_is_lost() {
    let (sandbox, mut all) = (Sandbox::new(), String::new());
    for client in CLIENTS.into_iter().chain(["claude"]) {
        let ask = |flag| {
            scripted(&sandbox, "")
                .env("PROTECTS", "1")
                .args([flag, "--client", client, "--user-wide"])
                .output()
        };
        let (manifest, about) = (ask("--manifest").json(), ask("--describe").json());
        writeln!(all, "{manifest}\n{} {}\n", about["losses"], about["missing_events"]).unwrap();
    }
    all += &scripted(&sandbox, "").args(["--client", "vim"]).output().stderr;
    expect_file!["../clients/manifests.txt"].assert_eq(&all);
}

#[test]
fn a_hook_that_protects_never_passes_what_it_cannot_place() {
    let sandbox = Sandbox::new();
    let protecting = |payload: String| scripted(&sandbox, "").env("PROTECTS", "1").stdin(payload).output();
    for (name, pointer, value) in [
        ("codex/PreToolUse-Bash", "/tool_input/command", json!(["ls"])),
        ("codex/PreToolUse-apply_patch", "/tool_input/command", json!("--- a\n+++ b")),
        ("gemini/BeforeTool-read_file", "/tool_input", json!({"absolute_path": "a"})),
        ("copilot/PreToolUse-Read", "/tool_input", json!({"path": "a", "file_path": "b"})),
        ("copilot/native-preToolUse-bash", "/toolArgs", json!("ls")),
        ("cursor/preToolUse-Read", "/tool_input", json!({"uri": "a"})),
        ("cursor/preToolUse-Delete", "/tool_input", json!({"uri": "a"})),
    ] {
        let outcome = protecting(sandbox.captured(name, &[(pointer, value)]));
        let objects = outcome.stdout.contains(r#""deny""#) || outcome.stdout.contains(r#""ask""#);
        assert!(objects && outcome.stdout.contains("could not be checked"), "{name}: {outcome}");
    }
    for unknown in [
        json!({"hook_event_name": "before_tool", "tool_name": "sh", "tool_input": {"cmd": "ls"}}),
        json!({"tool_name": "Read", "tool_input": {"path": "a"}}),
    ] {
        assert!(protecting(unknown.to_string()).failed(), "{unknown}");
        assert!(scripted(&sandbox, "").stdin(unknown.to_string()).output().silent());
    }
}

#[test]
fn a_blocked_stop_is_remembered_and_its_echo_is_no_prompt() {
    for (stop, prompt) in
        [("gemini/AfterAgent", "gemini/BeforeAgent"), ("copilot/Stop", "copilot/UserPromptSubmit")]
    {
        let sandbox = Sandbox::new();
        let session = ("/session_id", json!("s"));
        let is_prompt = |text: &str| {
            !send(&sandbox, "show", prompt, &[session.clone(), ("/prompt", text.into())]).silent()
        };
        let blocks = |time: &str| {
            !send(&sandbox, "block", stop, &[session.clone(), ("/timestamp", time.into())]).silent()
        };
        assert!(is_prompt("REASON") && blocks("1"));
        assert!(!is_prompt("Another hook's.\nREASON"));
        assert!(is_prompt("Go on.") && is_prompt("REASON"));
        // Gemini CLI says that no hook has blocked, once the agent has called a tool.
        assert!(blocks("2"));
        assert_eq!([blocks("3"), blocks("4")], [stop.starts_with("copilot"), true]);
    }
}

#[test]
fn context_that_cannot_go_with_a_call_follows_it() {
    let sandbox = Sandbox::new();
    assert!(send(&sandbox, "context", "gemini/BeforeTool-run_shell_command", &[]).silent());
    let after = |name| send(&sandbox, "", name, &[]).context();
    assert_eq!(after("gemini/AfterTool-run_shell_command-dir"), None);
    assert_eq!(after("gemini/AfterTool-run_shell_command").as_deref(), Some("CONTEXT"));
    assert_eq!(after("gemini/AfterTool-run_shell_command"), None);
}

#[test]
fn a_handler_for_edits_gets_each_file_of_a_patch() {
    let hook = Hook::new("test").on(|call: PreToolUse<Edit>| {
        let name = call.project().name_of(&call.input.file_path);
        Ok(Reply::block(format!("{name} {:?} {}", call.input.new_string, call.effects().deletes.len())))
    });
    let payload = json!({
        "turn_id": "t", "model": "m", "cwd": std::env::current_dir().unwrap(), "tool_name": "apply_patch",
        "tool_input": {"command": "*** Add File: /a\n+x\n*** Update File: /b\n@@\n-y\n+z\n*** Delete File: /c\n"},
    });
    let reply: Value = serde_json::from_str(&hook.respond(payload).stdout).unwrap();
    assert_eq!(reply["hookSpecificOutput"]["permissionDecisionReason"], "/b \"z\\n\" 0\n/c \"\" 1");
}

#[test]
fn an_mcp_tool_keeps_its_type_and_a_call_tells_what_the_client_can_do() {
    #[derive(serde::Deserialize, serde::Serialize)]
    struct ReadNote {
        path: String,
    }
    impl Tool for ReadNote {
        const NAME: &str = "mcp__my-notes__read_note";
        type Response = Value;
    }
    let sandbox = Sandbox::new();
    let copilot = [("/tool_name", json!("my-notes-read_note")), ("/tool_input", json!({"path": "todo"}))];
    for (name, changes) in [
        ("codex/PreToolUse-mcp", &[][..]),
        ("gemini/BeforeTool-mcp", &[]),
        ("copilot/PreToolUse-demo-echo", &copilot),
        ("cursor/preToolUse-mcp", &[]),
    ] {
        let call = hookset::events::AnyEvent::from_json(sandbox.captured(name, changes)).unwrap();
        assert_eq!(call.typed::<PreToolUse<ReadNote>>().unwrap().expect(name).input.path, "todo");
        assert_eq!(call.can(Ability::Ask), name.starts_with("copilot"));
        assert!(call.attempt().is_some());
    }
}
