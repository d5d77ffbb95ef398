//! `settings.json.example` is what hookctl writes into shared settings, from the hooks' manifests.
//! `make example` writes it.

use std::collections::BTreeMap;

use expect_test::expect_file;
use hookset_testkit::{EXAMPLE_HOOKS, Sandbox, workspace_root};
use serde_json::value::RawValue;

/// For the reader, events are listed as a session meets them. Any others follow.
const EVENTS: [&str; 8] = [
    "SessionStart",
    "UserPromptSubmit",
    "PreToolUse",
    "PreSkillShellCommand",
    "PostToolUse",
    "PostToolUseFailure",
    "PostToolBatch",
    "Stop",
];

/// Groups stay raw text, which keeps the order of their keys.
type Raw = BTreeMap<String, Box<RawValue>>;

#[test]
fn example_is_the_manifests() {
    let sandbox = Sandbox::new();
    EXAMPLE_HOOKS.iter().for_each(|hook| _ = sandbox.install(hook));
    let added = sandbox.run("hookctl").args(["add", "--scope", "project"]).args(EXAMPLE_HOOKS).output();
    assert_eq!(added.code, 0, "{added}");
    let settings: Raw = serde_json::from_str(&sandbox.read(".claude/settings.json")).unwrap();
    assert!(settings.keys().eq(["env", "hooks"]));

    let mut events = BTreeMap::new();
    for (event, groups) in serde_json::from_str::<Raw>(settings["hooks"].get()).unwrap() {
        let rank = EVENTS.iter().position(|known| *known == event).unwrap_or(EVENTS.len());
        let groups: Vec<&RawValue> = serde_json::from_str(groups.get()).unwrap();
        events.insert((rank, event), groups.into_iter().map(one_line).collect::<Vec<_>>());
    }

    let list = |((_, event), groups): ((usize, String), Vec<String>)| {
        format!("    \"{event}\": [\n      {}\n    ]", groups.join(",\n      "))
    };
    let lists: Vec<_> = events.into_iter().map(list).collect();
    let (env, lists) = (one_line(&settings["env"]), lists.join(",\n"));
    let example = format!("{{\n  \"env\": {env},\n  \"hooks\": {{\n{lists}\n  }}\n}}\n");
    expect_file![workspace_root().join("settings.json.example")].assert_eq(&example);

    // With that, a binary that is not installed would block every call.
    assert!(!example.contains("onFailure"));
}

/// One line for each entry, so that taking a hook out is deleting its lines.
fn one_line(group: &RawValue) -> String {
    group.get().lines().map(str::trim).collect::<Vec<_>>().join(" ")
}

#[test]
fn hookctl_finds_no_fault_in_the_example() {
    let sandbox = Sandbox::new();
    for hook in EXAMPLE_HOOKS {
        sandbox.install(hook);
    }
    let lint = sandbox.copy_example().run("hookctl").arg("lint").output();
    assert!(lint.code == 0 && !lint.snapshot().contains("warning"), "{lint}");
}

#[test]
fn the_matchers_of_version_0_1_0_are_still_complete() {
    let released = [
        (
            "hook-redact",
            "PreToolUse",
            "^(Bash|PowerShell|Monitor|Write|Edit|NotebookEdit|SendMessage)$|^mcp__",
        ),
        ("hook-deps", "PreToolUse", "^(Edit|MultiEdit|Write|NotebookEdit|Bash|PowerShell|Monitor|mcp__.*)$"),
        ("hook-deps", "PostToolUse", "^(Read|Edit|MultiEdit|Write|NotebookEdit|Bash|PowerShell|mcp__.*)$"),
        ("hook-deps", "PostToolUseFailure", "Bash|PowerShell"),
    ];
    let sandbox = Sandbox::new();
    let example = std::fs::read_to_string(workspace_root().join("settings.json.example")).unwrap();
    let mut settings: serde_json::Value = serde_json::from_str(&example).unwrap();
    for (hook, event, matcher) in released {
        let mut groups = settings["hooks"][event].as_array_mut().unwrap().iter_mut();
        groups.find(|group| group["hooks"][0]["command"] == hook).unwrap()["matcher"] = matcher.into();
    }
    for hook in EXAMPLE_HOOKS {
        sandbox.install(hook);
    }
    let told = |settings: String| {
        sandbox.write(".claude/settings.json", settings);
        sandbox.run("hookctl").arg("doctor").output().stdout
    };
    let now = told(example);
    assert!(now.contains("ok  hook-redact") && now.contains(" hook-deps,"), "{now}");
    assert_eq!(told(settings.to_string()), now);
}
