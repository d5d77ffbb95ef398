//! What the SDK knows of Claude Code, so that a hook need not.

use hookset::ToolClass::{self, Edits, Mcp, Shell};
use hookset::client::{self, Refusal};
use hookset::events::{AnyEvent, BatchCall, PermissionRequest, PostToolUse, UserPromptSubmit};
use hookset::{Ability, Event, Hook, Reply, Value, json};

fn captured<E: Event>(name: &str) -> E {
    let file = format!("{}/tests/payloads/{name}.json", env!("CARGO_MANIFEST_DIR"));
    E::from_json(std::fs::read_to_string(file).unwrap()).unwrap()
}

#[test]
fn every_tool_with_an_action_has_a_class() {
    for tool in client::tool_names().filter(|tool| client::action(tool, &Value::Null).is_some()) {
        assert!(ToolClass::of(tool).is_some(), "{tool}");
    }
    let classes = ["Monitor", "MultiEdit", "mcp__files__Read", "TodoWrite", ""].map(ToolClass::of);
    assert_eq!(classes, [Some(Shell), Some(Edits), Some(Mcp), None, None]);
    assert_eq!(captured::<AnyEvent>("PreToolUse-NotebookEdit").tool_class(), Some(Edits));
    assert_eq!(captured::<AnyEvent>("Stop").tool_class(), None);
}

#[test]
fn the_signs_in_real_payloads_are_known() {
    let notices = ["UserPromptSubmit-task-notification", "UserPromptSubmit"];
    assert_eq!(notices.map(|name| captured::<UserPromptSubmit>(name).is_task_notice()), [true, false]);
    let commands = ["PostToolUse-Bash-background", "PostToolUse-Bash", "PostToolUse-mcp"];
    assert_eq!(commands.map(|name| captured::<PostToolUse>(name).is_background()), [true, false, false]);
    let is_compaction = |name| captured::<AnyEvent>(name).is_compaction();
    assert!(["SubagentStop-compaction", "SessionStart-compact", "PreCompact"].into_iter().all(is_compaction));
    assert!(!["SubagentStop", "SessionStart-resume", "Stop"].into_iter().any(is_compaction));

    let nested = json!({"tool_name": "mcp__a__b", "tool_response": {"job": {"backgroundTaskId": "1"}}});
    assert!(!PostToolUse::<Value>::from_json(nested).unwrap().is_background());
    let refusal = |said: &str| BatchCall { tool_response: said.into(), ..BatchCall::default() }.refusal();
    assert_eq!(refusal("<tool_use_error>No file.</tool_use_error>"), Refusal::Invalid("No file.".into()));
    assert_eq!(refusal("No."), Refusal::Denied("No.".into()));
}

#[test]
fn any_event_knows_that_a_finished_command_has_moved() {
    let sandbox = hookset_testkit::Sandbox::new();
    let written = |event: &str, cwd: &str| {
        let input = json!({"command": "cd gen && echo x > a.txt"});
        let call = json!({"hook_event_name": event, "cwd": sandbox.mkdir(cwd), "tool_name": "Bash", "tool_input": input});
        let effects = AnyEvent::from_json(call).unwrap().effects().unwrap();
        effects.changes().flat_map(|change| change.files()).collect::<Vec<_>>()
    };
    for (event, cwd) in [("PreToolUse", ""), ("PostToolUse", "gen"), ("PostToolUseFailure", "gen")] {
        assert_eq!(written(event, cwd), [sandbox.path("gen/a.txt")], "{event}");
    }
}

#[test]
fn a_question_that_cannot_be_put_is_a_block_only_where_that_is_safe() {
    let hook = Hook::new("test").on(|_: AnyEvent| Ok(Reply::ask("Sure?")));
    let code = |event| hook.respond(json!({"hook_event_name": event})).code;
    assert_eq!(["PreToolUse", "UserPromptSubmit", "PreSkillShellCommand", "Stop"].map(code), [0, 2, 2, 1]);
}

#[test]
fn a_relayed_refusal_beats_a_later_grant() {
    let refusal = json!({"behavior": "deny", "message": "No."});
    let relayed = refusal.clone();
    let hook = Hook::new("test")
        .on(move |_: AnyEvent| Ok(Reply::pass().relay(Ability::Grant, "decision", relayed.clone())))
        .on(|_: PermissionRequest| Ok(Reply::grant(&[])));
    let output = hook.respond(json!({"hook_event_name": "PermissionRequest", "tool_name": "Bash"}));
    let reply: Value = serde_json::from_str(&output.stdout).unwrap();
    assert_eq!(reply["hookSpecificOutput"]["decision"], refusal);
}
