//! The hooks on the payloads of Codex, Gemini CLI and Copilot CLI, and on those that Cursor documents.

use hookset_testkit::captured::CLIENTS;
use hookset_testkit::{EXAMPLE_HOOKS, Outcome, Sandbox, Value, json, payload};

/// Each form of a command, with the place of its text.
const COMMANDS: [(&str, &str); 6] = [
    ("codex/PreToolUse-Bash", "/tool_input/command"),
    ("gemini/BeforeTool-run_shell_command", "/tool_input/command"),
    ("copilot/PreToolUse-Bash", "/tool_input/command"),
    ("copilot/native-preToolUse-bash", "/toolArgs/command"),
    ("cursor/preToolUse-Shell", "/tool_input/command"),
    ("cursor/beforeShellExecution", "/command"),
];

/// Each form of a patch, before and after it is applied.
const PATCHES: [(&str, &str, &str); 2] = [
    ("codex/PreToolUse-apply_patch", "codex/PostToolUse-apply_patch", "/tool_input/command"),
    ("copilot/PreToolUse-Edit-apply_patch", "copilot/PostToolUse-Edit-apply_patch", "/tool_input"),
];

fn send(sandbox: &Sandbox, hook: &str, name: &str, pointer: &str, value: impl Into<Value>) -> Outcome {
    sandbox.run(hook).stdin(sandbox.captured(name, &[(pointer, value.into())])).output()
}

#[track_caller]
fn assert_objects(outcome: &Outcome, about: &str) {
    let objects = outcome.stdout.contains(r#""deny""#) || outcome.stdout.contains(r#""ask""#);
    let is_judged = outcome.stdout.contains(about) && !outcome.stdout.contains("could not be checked");
    assert!(outcome.code == 0 && objects && is_judged, "{about}: {outcome}");
}

#[test]
fn ordinary_work_passes_every_hook() {
    let sandbox = Sandbox::new();
    sandbox.git_init();
    for client in CLIENTS {
        for (name, payload) in
            sandbox.all_captured(client).iter().filter(|(_, call)| !call.to_string().contains("@.env"))
        {
            for hook in
                EXAMPLE_HOOKS.iter().filter(|hook| !["hook-notify", "hook-say", "hook-tests"].contains(hook))
            {
                let outcome =
                    sandbox.run(hook).args(["--client", client]).stdin(payload.to_string()).output();
                let objects = ["deny", "\"block\"", "could not be", "cannot"]
                    .iter()
                    .any(|word| outcome.stdout.contains(word));
                assert!(outcome.code == 0 && !objects, "{hook} on {client}/{name}: {outcome}");
            }
        }
    }
}

#[test]
fn the_guards_refuse_commands_and_secret_files() {
    let sandbox = Sandbox::new();
    sandbox.git_init().write(".env", "DB_PASSWORD=correct-horse-battery\n");
    sandbox.write("src/a.txt", "");
    for (name, pointer) in COMMANDS {
        assert_objects(&send(&sandbox, "hook-destructive", name, pointer, "rm -rf ~"), "rm -rf");
        assert_objects(&send(&sandbox, "hook-secrets", name, pointer, "cat .env"), ".env");
    }
    for (name, pointer, value) in [
        ("codex/PreToolUse-view_image", "/tool_input/path", json!(".env")),
        ("codex/PreToolUse-mcp", "/tool_input/path", json!(".env")),
        ("codex/PreToolUse-apply_patch", "/tool_input/command", json!("*** Update File: .env\n@@\n+A=1\n")),
        ("gemini/BeforeTool-read_file", "/tool_input/file_path", json!("src/../.env")),
        ("gemini/BeforeTool-grep_search", "/tool_input", json!({"pattern": "DB", "include_pattern": ".env"})),
        ("gemini/BeforeTool-run_shell_command-dir", "/tool_input/command", json!("cat ../.env")),
        ("gemini/BeforeTool-mcp", "/tool_input/path", json!(".env")),
        ("copilot/PreToolUse-Read", "/tool_input/path", json!(".env")),
        ("copilot/native-preToolUse-view", "/toolArgs/path", json!(".env")),
        (
            "copilot/PreToolUse-Grep",
            "/tool_input",
            json!({"pattern": "DB", "paths": [".env", "src"], "output_mode": "content"}),
        ),
        ("cursor/preToolUse-Read", "/tool_input/path", json!(".env")),
        ("cursor/preToolUse-mcp", "/tool_input/path", json!(".env")),
        ("cursor/beforeReadFile", "/file_path", json!(sandbox.path(".env"))),
    ] {
        assert_objects(&send(&sandbox, "hook-secrets", name, pointer, value), ".env");
    }
}

#[test]
fn a_commands_own_folder_does_not_become_the_project() {
    let sandbox = Sandbox::new();
    sandbox.git_init().write("~/Documents/notes/a.txt", "mine");
    let (folder, command) =
        (json!(sandbox.path("~/Documents")), ("/tool_input/command", json!("rm -rf notes")));
    for (name, pointer) in [
        ("codex/PreToolUse-Bash-workdir", "/cwd"),
        ("gemini/BeforeTool-run_shell_command-dir", "/tool_input/dir_path"),
        ("cursor/preToolUse-Shell-folder", "/tool_input/working_directory"),
    ] {
        let call = sandbox.captured(name, &[(pointer, folder.clone()), command.clone()]);
        assert_objects(
            &sandbox.run("hook-destructive").env_remove("CLAUDE_PROJECT_DIR").stdin(call).output(),
            "notes",
        );
    }
    assert_objects(
        &send(&sandbox, "hook-destructive", "cursor/preToolUse-Delete", "/tool_input/path", folder),
        "Documents",
    );
}

#[test]
fn every_clients_hook_files_are_guarded() {
    let sandbox = Sandbox::new();
    let asks = |command: String| sandbox.run("hook-secrets").send(payload::bash(&command)).asked();
    let guarded = ".codex/hooks.json .codex/config.toml .gemini/settings.json .github/hooks/hookset.json .cursor \
                   .opencode/plugins/hookset.js ~/.copilot/hooks ~/.cursor/hooks.json ~/.config/hookset/trusted.json";
    for file in guarded.split(' ') {
        assert!(asks(format!("rm -r {file}")), "{file}");
    }
    for file in [".github/workflows/ci.yml", ".cursor/rules/style.mdc", "src/hooks.json", ".config"] {
        assert!(!asks(format!("echo x > {file}")), "{file}");
    }
}

#[test]
fn a_printed_secret_is_hidden_also_when_the_command_fails() {
    const SECRET: &str = "correct-horse-battery";
    let sandbox = Sandbox::new();
    sandbox.git_init().write(".env", format!("DB_PASSWORD={SECRET}\n"));
    let gemini =
        "<untrusted_context>\nOutput: is \"$\"\nExit Code: 3\nProcess Group PGID: 1\n</untrusted_context>";
    for (name, pointer, text, reply) in [
        ("codex/PostToolUse-Bash-failed", "/tool_response", "is $\n", "/reason"),
        ("codex/PostToolUse-mcp", "/tool_response/content/0/text", "is $", "/reason"),
        ("gemini/AfterTool-run_shell_command-failed", "/tool_response/llmContent", gemini, "/reason"),
        (
            "gemini/AfterTool-run_shell_command",
            "/tool_response/llmContent",
            "Output: a\nSignal: $",
            "/reason",
        ),
        ("gemini/AfterTool-read_file", "/tool_response/llmContent", "is $\n", "/reason"),
        ("gemini/AfterTool-mcp-error", "/tool_response/error/message", "is $", "/reason"),
        (
            "copilot/PostToolUse-Bash-exit3",
            "/tool_result/text_result_for_llm",
            "is $\n<shellId: 1 completed with exit code 3>",
            "/modifiedResult/textResultForLlm",
        ),
        (
            "copilot/native-postToolUse-view",
            "/toolResult/textResultForLlm",
            "is $",
            "/modifiedResult/textResultForLlm",
        ),
        ("cursor/postToolUse-mcp", "/tool_output", "is $", "/updated_mcp_tool_output/content/0/text"),
    ] {
        let outcome = send(&sandbox, "hook-redact", name, pointer, text.replace('$', SECRET));
        let shown =
            outcome.json().pointer(reply).and_then(Value::as_str).map(String::from).unwrap_or_default();
        assert!(shown.starts_with(&text.replace('$', "[redacted: DB_PASSWORD]")), "{name}: {outcome}");
        assert!(!outcome.stdout.contains(SECRET), "{name}: {outcome}");
    }
}

#[test]
fn a_patch_of_several_files_meets_rules_dependencies_the_formatter_and_undo() {
    let patch = "*** Begin Patch\n*** Add File: new.txt\n+fresh\n*** Update File: billing/a.txt\n@@\n-ONE\n+two\n\
                 *** Delete File: old.txt\n*** End Patch";
    for (before, after, pointer) in PATCHES {
        let sandbox = Sandbox::new();
        sandbox.git_init().write("billing/a.txt", "ONE\n");
        sandbox.write("old.txt", "untracked\n");
        sandbox.write("ledger.md", "Read me.\n");
        let send = |hook, name| send(&sandbox, hook, name, pointer, patch);

        let rule = "rules:\n- name: no-two\n  on: PreToolUse\n  matcher: Edit\n  match: 'new_string =~ two'\n  deny: Not two.\n";
        sandbox.write(".hooksmith/hooksmith.yaml", rule);
        assert_objects(&send("hook-rules", before), "Not two.");
        sandbox.write(".claude/hooks/dependencies.json", r#"{"globs": {"billing/*": ["ledger.md"]}}"#);
        assert_objects(&send("hook-deps", before), "ledger.md");

        let formatter = sandbox.script("upper", r#"tr a-z A-Z < "$1" > "$1.new" && mv "$1.new" "$1""#);
        sandbox
            .options(json!({"format": {"commands": {"*.txt": format!("{} {{file}}", formatter.display())}}}));
        assert_eq!(["hook-undo", "hook-format"].map(|hook| send(hook, before).code), [0, 0]);
        sandbox.write("new.txt", "fresh\n");
        sandbox.write("billing/a.txt", "two\n");
        std::fs::remove_file(sandbox.path("old.txt")).unwrap();
        assert_eq!(["hook-format", "hook-undo"].map(|hook| send(hook, after).code), [0, 0]);
        assert_eq!([sandbox.read("new.txt"), sandbox.read("billing/a.txt")], ["FRESH\n", "TWO\n"]);

        let reverted = sandbox.run("hook-undo").args(["revert", "--yes"]).output();
        assert!(!sandbox.path("new.txt").exists(), "{reverted}");
        assert_eq!([sandbox.read("billing/a.txt"), sandbox.read("old.txt")], ["ONE\n", "untracked\n"]);
    }
}
