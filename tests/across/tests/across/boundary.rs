//! Only the SDK's `client` and `dialects`, `common/claude` and hookctl know what a client calls things.

use std::fs;
use std::path::{Path, PathBuf};

use hookset_testkit::workspace_root;

/// Its paths, variables and private signs, and the ways to name a tool.
const NAMES: &str = r#".claude/ ".claude" CLAUDE_ managed-settings task-notification backgroundTaskId tool_use_error
    hook_stopped_continuation hookSpecificOutput "mcp__ "Bash" "PowerShell" "Monitor" "Read" "Write" "Edit"
    "MultiEdit" "NotebookEdit" "Grep" "Agent" "SendMessage" "WebFetch" Bash| |Bash "Edit| |Edit"#;

/// Where they may stand.
const EXCEPTIONS: [&str; 12] = [
    "common/hookset/src/client/",
    "common/hookset/src/dialects/",
    "common/claude/",
    "bins/hookctl/",
    "bins/hook-redact/src/shell/",
    // The SDK's own vocabulary, and the place of its options.
    "common/hookset/src/tools/",
    "common/hookset/src/cli/help.rs",
    "common/hookset/src/options/mod.rs",
    // These read Claude Code's settings, or the replies of scripts that were written for it.
    "bins/hook-rules/src/audit.rs",
    // Tables of the files in which every agent keeps secrets.
    "common/secrets/src/table.rs",
    "common/secrets/src/home.rs",
    "common/secrets/src/settings/mod.rs",
];

fn sources(folder: &Path) -> Vec<PathBuf> {
    let paths = fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path());
    let all = paths.flat_map(|path| if path.is_dir() { sources(&path) } else { vec![path] });
    all.filter(|path| path.extension().is_some_and(|extension| extension == "rs")).collect()
}

/// The other clients' paths, variables, events and tools.
const OTHERS: &str = r#".codex .gemini .copilot .opencode .cursor/ ".cursor" .github/hooks .github/copilot opencode/
    CODEX_ GEMINI_CLI GEMINI_PROJECT COPILOT_ CURSOR_ "BeforeTool" "AfterTool" "preToolUse" run_shell_command
    "apply_patch" cursor_version toolArgs llmContent"#;

#[test]
fn claude_codes_names_stay_behind_the_boundary() {
    assert_only_in(NAMES, &EXCEPTIONS);
}

#[test]
fn so_do_those_of_the_other_clients() {
    // The last two know programs and secret files, among them every agent's.
    assert_only_in(
        OTHERS,
        &[
            "common/hookset/src/client/",
            "common/hookset/src/dialects/",
            "bins/hookctl/",
            "common/effects/",
            "common/secrets/",
        ],
    );
}

fn assert_only_in(names: &str, places: &[&str]) {
    let root = workspace_root();
    let packages = ["bins", "common"].into_iter().flat_map(|folder| fs::read_dir(root.join(folder)).unwrap());
    let files: Vec<_> = packages.flat_map(|package| sources(&package.unwrap().path().join("src"))).collect();
    assert!(files.len() > 100);
    let mut found = Vec::new();
    for file in files {
        let name = file.strip_prefix(root).unwrap().to_string_lossy().replace('\\', "/");
        if places.iter().any(|place| name.starts_with(place)) {
            continue;
        }
        let text = fs::read_to_string(&file).unwrap();
        for (at, line) in text.lines().map(str::trim).take_while(|line| *line != "mod tests {").enumerate() {
            // An example payload is written in the SDK's vocabulary.
            let is_code = !line.starts_with("//") && !line.contains(r#""tool_name":""#);
            if is_code && names.split_whitespace().any(|name| line.contains(name)) {
                found.push(format!("{name}:{}: {line}", at + 1));
            }
        }
    }
    assert!(found.is_empty(), "ask `hookset::client` in place of these:\n{}", found.join("\n"));
}
