//! The same calls from the other clients, which may cost a tenth more than Claude Code's.

use hookset_testkit::{Payload, Value, json, payload};

use crate::inputs::{EVERYDAY, code, size};
use crate::scenario::Scenario;

const CLIENTS: [&str; 4] = ["codex", "gemini", "copilot", "cursor"];
/// A payload of this size is copied once more, and Gemini CLI sends an output twice.
const LARGE: usize = 1_000_000;

pub(super) fn scenarios() -> Vec<Scenario> {
    let large = code(LARGE);
    let mut scenarios = Vec::new();
    for client in CLIENTS {
        let mut compare = |binary, name: &str, theirs: Payload, ours: Payload| {
            let baseline = Scenario::new(binary, format!("{name}, claude beside {client}")).payload(ours);
            let scenario = Scenario::new(binary, format!("{name}, {client}")).args(["--client", client]);
            scenarios.push(scenario.payload(theirs).times(1.1, baseline));
        };
        compare("hook-destructive", "Bash", command(client, "PreToolUse"), payload::bash(EVERYDAY));
        let name = format!("Write, {}", size(LARGE));
        compare("hook-secrets", &name, write(client, &large), payload::write("src/new.py", &large));
        for (name, printed) in [("output".into(), "done\n"), (format!("output, {}", size(LARGE)), &large)] {
            compare(
                "hook-redact",
                &name,
                output(client, printed),
                payload::bash(EVERYDAY).succeeded(printed),
            );
        }
    }
    let user_wide = Scenario::new("hook-destructive", "Bash, user-wide").args(["--user-wide"]);
    scenarios.push(user_wide.payload(payload::bash(EVERYDAY)).ordinary(1.3));
    scenarios
}

fn call(client: &str, event: &str, tool: &str, input: Value) -> Payload {
    let event = match (client, event) {
        ("gemini", "PreToolUse") => "BeforeTool",
        ("gemini", _) => "AfterTool",
        ("cursor", "PreToolUse") => "preToolUse",
        ("cursor", _) => "postToolUse",
        _ => event,
    };
    let call = payload::event(event).with("tool_name", tool).with("tool_input", input);
    match client {
        "codex" | "cursor" => call.with("tool_use_id", "call_1"),
        _ => call.with("timestamp", "2027-01-02T12:00:00.000Z"),
    }
}

fn command(client: &str, event: &str) -> Payload {
    let tool = match client {
        "gemini" => "run_shell_command",
        "cursor" => "Shell",
        _ => "Bash",
    };
    call(client, event, tool, json!({"command": EVERYDAY}))
}

fn write(client: &str, text: &str) -> Payload {
    let (tool, input) = match client {
        "codex" => {
            let added = text.trim_end().replace('\n', "\n+");
            let patch = format!("*** Begin Patch\n*** Add File: src/new.py\n+{added}\n*** End Patch");
            ("apply_patch", json!({"command": patch}))
        }
        "gemini" => ("write_file", json!({"file_path": "src/new.py", "content": text})),
        "copilot" => ("Write", json!({"path": "src/new.py", "file_text": text})),
        _ => ("Write", json!({"file_path": "src/new.py", "content": text})),
    };
    call(client, "PreToolUse", tool, input)
}

fn output(client: &str, text: &str) -> Payload {
    let call = command(client, "PostToolUse");
    match client {
        "codex" => call.with("tool_response", text),
        "gemini" => {
            let said =
                format!("<untrusted_context>\nOutput: {text}\nProcess Group PGID: 1\n</untrusted_context>");
            call.with("tool_response", json!({"llmContent": said, "returnDisplay": text}))
        }
        "copilot" => {
            let said = format!("{text}\n<shellId: 0 completed with exit code 0>");
            call.with("tool_result", json!({"result_type": "success", "text_result_for_llm": said}))
        }
        _ => call.with("tool_output", json!({"exitCode": 0, "stdout": text}).to_string()),
    }
}
