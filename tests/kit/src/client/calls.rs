//! A scripted call, which is written for Claude Code, as the model of another client would make it.

use serde_json::{Value, json};

use super::Kind::{self, *};

/// The client's tool and its input. A tool that Claude Code lacks is taken to be the client's own.
pub(super) fn translate(kind: Kind, tool: &str, input: Value) -> (String, Value) {
    let (name, input) = own(kind, tool, &input).unwrap_or((tool.into(), input));
    match kind {
        Codex if name != "exec" => ("exec".into(), format!("text(await tools.{name}({input}))").into()),
        _ => (name, input),
    }
}

fn own(kind: Kind, tool: &str, input: &Value) -> Option<(String, Value)> {
    if let Some(name) = tool.strip_prefix("mcp__demo__") {
        let prefix = match kind {
            Claude | Codex | CodexDirect => "mcp__demo__",
            Gemini => "mcp_demo_",
            Copilot | CopilotPatch => "demo-",
            OpenCode | OpenCodePatch => "demo_",
            // Only from JavaScript, and not in the first turn, while the server is still connecting.
            OpenCode2 => {
                return Some((
                    "execute".into(),
                    json!({"code": format!("return await tools.demo.{name}({input})")}),
                ));
            }
        };
        return Some((format!("{prefix}{name}"), input.clone()));
    }
    let [command, path, content, old, new, pattern, within] =
        ["command", "file_path", "content", "old_string", "new_string", "pattern", "path"]
            .map(|key| input[key].as_str().unwrap_or_default());
    let patch = || {
        let marked =
            |mark, text: &str| text.lines().map(|line| format!("{mark}{line}\n")).collect::<String>();
        let change = match tool {
            "Write" => format!("Add File: {path}\n{}", marked('+', content)),
            _ => format!("Update File: {path}\n@@\n{}{}", marked('-', old), marked('+', new)),
        };
        format!("*** Begin Patch\n*** {change}*** End Patch\n")
    };
    // OpenCode 2 has renamed it.
    let file = if kind == OpenCode2 { "path" } else { "filePath" };
    let (name, input) = match (kind, tool) {
        (Claude, _) => return None,
        (Codex | CodexDirect | CopilotPatch, "Write" | "Edit") => ("apply_patch", patch().into()),
        (OpenCodePatch, "Write" | "Edit") => ("apply_patch", json!({"patchText": patch()})),

        (Codex | CodexDirect, "Bash") => ("exec_command", json!({"cmd": command, "yield_time_ms": 30_000})),
        // Codex reads and searches in its shell.
        (Codex | CodexDirect, "Read") => {
            return own(kind, "Bash", &json!({"command": format!("cat '{path}'")}));
        }
        (Codex | CodexDirect, "Grep") => {
            return own(kind, "Bash", &json!({"command": format!("grep -rn '{pattern}' '{within}'")}));
        }

        (Gemini, "Bash") => ("run_shell_command", json!({"command": command})),
        (Gemini, "Read") => ("read_file", json!({"file_path": path})),
        (Gemini, "Write") => ("write_file", json!({"file_path": path, "content": content})),
        (Gemini, "Edit") => (
            "replace",
            json!({"file_path": path, "old_string": old, "new_string": new, "instruction": "Edit."}),
        ),
        (Gemini, "Grep") => ("grep_search", json!({"pattern": pattern, "dir_path": within})),

        (Copilot | CopilotPatch, "Bash") => ("bash", json!({"command": command, "description": "Run"})),
        (Copilot | CopilotPatch, "Read") => ("view", json!({"path": path})),
        (Copilot, "Write") => ("create", json!({"path": path, "file_text": content})),
        (Copilot, "Edit") => ("edit", json!({"path": path, "old_str": old, "new_str": new})),
        (Copilot | CopilotPatch, "Grep") => {
            let name = if kind == Copilot { "grep" } else { "rg" };
            (name, json!({"pattern": pattern, "paths": [within], "output_mode": "content"}))
        }

        (OpenCode2, "Bash") => ("shell", json!({"command": command})),
        (_, "Bash") => ("bash", json!({"command": command})),
        (_, "Read") => ("read", json!({file: path})),
        (_, "Write") => ("write", json!({file: path, "content": content})),
        (_, "Edit") => ("edit", json!({file: path, "oldString": old, "newString": new})),
        (_, "Grep") => ("grep", json!({"pattern": pattern, "path": within})),
        (OpenCode | OpenCodePatch | OpenCode2, "Agent") => {
            let (name, key) =
                if kind == OpenCode2 { ("subagent", "agent") } else { ("task", "subagent_type") };
            (name, json!({"description": "Help", "prompt": input["prompt"], key: "general"}))
        }
        _ => return None,
    };
    Some((name.into(), input))
}
