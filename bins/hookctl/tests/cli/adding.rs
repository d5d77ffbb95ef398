//! `add` and `remove`, with programs that answer only `--manifest`.

use std::fs;
use std::os::unix::fs::{PermissionsExt, symlink};
use std::time::{Duration, SystemTime};

use expect_test::expect;
use hookset_testkit::{Sandbox, Value, at_once, json, token};

use crate::{LOCAL, PROJECT, USER, command, hookctl, prepare, read_json, settings, succeed, with};

/// Writes a program that has this manifest.
fn program(sandbox: &Sandbox, path: &str, manifest: &Value) {
    sandbox.script(path, &format!("test \"$1\" = --manifest || exit 3\ncat <<'EOF'\n{manifest}\nEOF"));
}

fn exec(name: &str) -> Value {
    json!({"type": "command", "command": name, "args": []})
}

fn with_my_hook() -> Sandbox {
    let sandbox = Sandbox::awkward();
    let mut manifest = settings("PreToolUse", "Bash", [exec("my-hook")]);
    manifest["hooks"]["Stop"] = json!([{"hooks": [with(exec("my-hook"), json!({"timeout": 30}))]}]);
    program(&sandbox, "my-hook", &manifest);
    sandbox
}

#[test]
fn a_dry_run_shows_the_change_in_the_files_own_style_and_hides_keys() {
    let sandbox = with_my_hook();
    let before = format!("{{\n\t\"env\": {{\"GITHUB_TOKEN\": \"{}\"}}\n}}\n", token::github());
    sandbox.write(PROJECT, &before);
    expect![[r#"
        exit 0
        --- stdout
        --- .claude/settings.json
        +++ .claude/settings.json
        @@ -1,3 +1,29 @@
         {
        - "env": {"GITHUB_TOKEN": "****************************************"}
        + "env": {"GITHUB_TOKEN": "****************************************"},
        + "hooks": {
        +  "PreToolUse": [
        +   {
        +    "matcher": "Bash",
        +    "hooks": [
        +     {
        +      "args": [],
        +      "command": "${CLAUDE_PROJECT_DIR}/my-hook",
        +      "type": "command"
        +     }
        +    ]
        +   }
        +  ],
        +  "Stop": [
        +   {
        +    "hooks": [
        +     {
        +      "args": [],
        +      "command": "${CLAUDE_PROJECT_DIR}/my-hook",
        +      "timeout": 30,
        +      "type": "command"
        +     }
        +    ]
        +   }
        +  ]
        + }
         }
        --- stderr
        warning: start Claude Code in the project's root to load the hooks
    "#]]
    .assert_eq(&hookctl(&sandbox, "add ./my-hook --scope project --dry-run").snapshot());
    assert_eq!(sandbox.read(PROJECT), before);
    assert!(sandbox.files("~/.local").is_empty());
}

#[test]
fn adding_twice_changes_nothing_and_removing_leaves_no_trace() {
    let sandbox = with_my_hook();
    sandbox.git_init().commit("Start");
    let mut told = hookctl(&sandbox, "add ./my-hook").snapshot();
    let once = sandbox.read(LOCAL);
    assert_eq!(
        read_json(&sandbox, LOCAL)["hooks"]["Stop"][0]["hooks"][0]["command"],
        json!(sandbox.path("my-hook"))
    );
    assert_eq!(sandbox.git(&["status", "--porcelain"]), "");
    told += &hookctl(&sandbox, "add ./my-hook").snapshot();
    assert_eq!(sandbox.read(LOCAL), once);
    told += &hookctl(&sandbox, "remove my-hook --scope user").snapshot();
    told += &hookctl(&sandbox, "remove --all").snapshot();
    assert!(!sandbox.path(".claude").exists());
    expect![[r#"
        exit 0
        --- stdout
        Added my-hook to .claude/settings.local.json
        exit 0
        --- stdout
        Unchanged my-hook is up to date in .claude/settings.local.json
        exit 0
        --- stdout
        Unchanged my-hook is not in ~/.claude/settings.json
        --- stderr
        note: .claude/settings.local.json still has my-hook; that is --scope local
        exit 0
        --- stdout
        Removed my-hook from .claude/settings.local.json
    "#]]
    .assert_eq(&told);
}

fn random_json(rng: &mut fastrand::Rng, members: &[(&str, &[&str])]) -> String {
    let gap = ["", " ", "\n  ", "\r\n\t", "\n\n    "][rng.usize(..5)];
    let mut chosen = Vec::new();
    for (key, values) in members {
        if rng.bool() {
            chosen.push(format!(
                "{gap}\"{key}\"{}{}",
                [":", ": ", " : "][rng.usize(..3)],
                values[rng.usize(..values.len())]
            ));
        }
    }
    rng.shuffle(&mut chosen);
    format!("{{{}{gap}}}", chosen.join(","))
}

#[test]
fn add_then_remove_restores_any_file_exactly() {
    let sandbox = with_my_hook();
    program(&sandbox, "other", &settings("Stop", "", [exec("other")]));
    let mut rng = fastrand::Rng::with_seed(5);
    let lists: &[&str] = &[
        "[]",
        "[ ]",
        "[\n]",
        "null",
        r#"[{"hooks":[]}]"#,
        "[\n  {\"hooks\": [{\"type\": \"command\", \"command\": \"caf\\u00e9\"}]}\n]",
    ];
    let mut texts = vec![String::new(), "\n".into(), "{}".into()];
    texts.extend((0..40).map(|_| {
        let hooks = random_json(&mut rng, &[("PreToolUse", lists), ("Stop", lists), ("Setup", lists)]);
        let members: &[(&str, &[&str])] = &[
            ("hooks", &[&hooks, &hooks, "null"]),
            ("env", &["{}", r#"{"A":"é"}"#]),
            ("n", &["1.50", "1e3"]),
        ];
        format!(
            "{}{}{}",
            ["", "\u{feff}", "\n"][rng.usize(..3)],
            random_json(&mut rng, members),
            ["", "\n"][rng.usize(..2)]
        )
    }));
    let utf16 = "\u{feff}{\r\n  \"a\": \"é\"\r\n}".encode_utf16().flat_map(u16::to_le_bytes).collect();
    for bytes in texts.into_iter().map(Vec::from).chain([utf16]) {
        let path = sandbox.write(USER, &bytes);
        succeed(&sandbox, "add ./my-hook ./other --scope user");
        assert_eq!(
            succeed(&sandbox, "list --format json").json()["hooks"]
                .to_string()
                .matches("\"args\":[]")
                .count(),
            3
        );
        for line in [["remove ./my-hook", "remove other"], ["remove other", "remove --all"]][rng.usize(..2)] {
            succeed(&sandbox, &format!("{line} --scope user"));
        }
        assert_eq!(fs::read(path).unwrap().escape_ascii().to_string(), bytes.escape_ascii().to_string());
    }
}

#[test]
fn an_upgrade_updates_the_entries_and_keeps_what_the_user_added() {
    let sandbox = with_my_hook();
    succeed(&sandbox, "add ./my-hook --scope project");
    let mut edited = read_json(&sandbox, PROJECT);
    let group = &mut edited["hooks"]["PreToolUse"][0]["hooks"];
    *group = json!([
        with(group[0].clone(), json!({"args": ["--strict", "a b"], "statusMessage": "Checking"})),
        command("mine")
    ]);
    sandbox.write(PROJECT, format!("{edited:#}"));

    let mut manifest = settings("PreToolUse", "Bash|Monitor", [with(exec("my-hook"), json!({"timeout": 5}))]);
    manifest["hooks"]["SessionStart"] = json!([{"hooks": [exec("my-hook")]}]);
    program(&sandbox, "my-hook", &manifest);
    assert!(succeed(&sandbox, "add ./my-hook --scope project").stdout.starts_with("Updated"));
    let own =
        json!({"type": "command", "command": "${CLAUDE_PROJECT_DIR}/my-hook", "args": ["--strict", "a b"]});
    let expected = json!({
        "PreToolUse": [
            {"matcher": "Bash", "hooks": [command("mine")]},
            {"matcher": "Bash|Monitor", "hooks": [with(own.clone(), json!({"statusMessage": "Checking", "timeout": 5}))]},
        ],
        "SessionStart": [{"hooks": [own]}],
    });
    assert_eq!(read_json(&sandbox, PROJECT)["hooks"], expected);
    assert!(succeed(&sandbox, "add ./my-hook --scope project").stdout.starts_with("Unchanged"));
}

#[test]
fn a_manifest_may_use_a_shell_an_interpreter_or_prompts() {
    let sandbox = Sandbox::awkward();
    let prompt = |text| json!({"type": "prompt", "prompt": text});
    let entries = |rule| [command("sh judge.sh --quiet"), prompt(rule)];
    program(&sandbox, "my tools/judge.sh", &settings("Stop", "", entries("[judge.sh:old] Done?")));
    let before = settings("Stop", "", [prompt("[other:old] Done?")]).to_string();
    sandbox.write(PROJECT, &before);
    let add = || prepare(&sandbox, "add --scope project").arg("my tools/judge.sh").output();
    add();
    program(&sandbox, "my tools/judge.sh", &settings("Stop", "", entries("[judge.sh:new] Done?")));
    add();
    expect![[r#"
        Stop
          project  .claude/settings.json:1  prompt: [other:old] Done?
          project  .claude/settings.json:1  sh "$CLAUDE_PROJECT_DIR"'/my tools/judge.sh' --quiet
          project  .claude/settings.json:1  prompt: [judge.sh:new] Done?
    "#]]
    .assert_eq(&succeed(&sandbox, "list").stdout);
    succeed(&sandbox, "lint");
    succeed(&sandbox, "remove judge.sh --scope project");
    assert_eq!(sandbox.read(PROJECT), before);
}

#[test]
fn only_that_programs_entries_are_touched() {
    let sandbox = with_my_hook();
    let namesake = sandbox.script("elsewhere/my-hook", "");
    let others = [
        command("my-hook-2"),
        command("echo my-hook"),
        command("my-hook && date"),
        exec(namesake.to_str().unwrap()),
    ];
    let before = settings("Stop", "", others).to_string();
    sandbox.write(LOCAL, &before);
    succeed(&sandbox, "add ./my-hook");
    expect![[r#"
        Removed my-hook from .claude/settings.local.json
        Kept 4 other hooks, which `hookctl list` shows
    "#]]
    .assert_eq(&succeed(&sandbox, "remove --all").stdout);
    assert_eq!(sandbox.read(LOCAL), before);
}

#[test]
fn a_symlink_and_a_mode_stay() {
    let sandbox = with_my_hook();
    let real = sandbox.write("~/dotfiles/claude.json", "{}\n");
    fs::set_permissions(&real, fs::Permissions::from_mode(0o640)).unwrap();
    symlink(&real, sandbox.mkdir("~/.claude").join("settings.json")).unwrap();
    succeed(&sandbox, "add ./my-hook --scope user");
    assert!(sandbox.path(USER).is_symlink() && sandbox.read(&real).contains("my-hook"));
    assert_eq!(fs::metadata(&real).unwrap().permissions().mode() & 0o777, 0o640);
    assert_eq!(sandbox.files("~/dotfiles"), [real]);
}

#[test]
fn what_cannot_be_read_is_left_alone() {
    let sandbox = with_my_hook();
    let mut told = String::new();
    let texts: [&[u8]; 5] = [
        b"{\n  \"model\": \"opus\",\n}\n",
        b"{\n  \"a\": {\n",
        b"[]",
        b"{\n\"hooks\": []}",
        b"{\n\"a\": \"caf\xe9\"}",
    ];
    for text in texts {
        let path = sandbox.write(LOCAL, text);
        told += &hookctl(&sandbox, "add ./my-hook").snapshot();
        assert_eq!(fs::read(path).unwrap(), text);
    }
    expect![[r#"
        exit 5
        --- stderr
        hookctl: ERR_SETTINGS_PARSE: .claude/settings.local.json:2: JSON allows no trailing comma; the file was left alone
         --> .claude/settings.local.json:2:18
        2 | "model": "opus",
          |                ^
        fix: write "model": "opus"
        exit 5
        --- stderr
        hookctl: ERR_SETTINGS_PARSE: .claude/settings.local.json:2: this is not JSON: EOF while parsing an object; the file was left alone
         --> .claude/settings.local.json:2:9
        2 | "a": {
          |       ^
        fix: close the object with }
        exit 5
        --- stderr
        hookctl: ERR_SETTINGS_PARSE: .claude/settings.local.json:1: settings must be an object; the file was left alone
        exit 5
        --- stderr
        hookctl: ERR_SETTINGS_PARSE: .claude/settings.local.json:2: `hooks` must be an object; the file was left alone
        exit 5
        --- stderr
        hookctl: ERR_SETTINGS_PARSE: .claude/settings.local.json:2: this is not UTF-8; the file was left alone
    "#]].assert_eq(&told);
}

#[test]
fn a_program_that_cannot_be_added_stops_all() {
    let sandbox = with_my_hook();
    sandbox.script("mute", "");
    sandbox.script("angry", "echo 'no such flag' >&2; exit 1");
    sandbox.write("plain", "");
    program(&sandbox, "wrong", &settings("PreToolUse", "", [with(exec("wrong"), json!({"timeout": 0}))]));
    let told = ["hook-secrest", "mute", "./absent", "./plain", "./mute", "./angry", "./wrong"]
        .map(|hook| hookctl(&sandbox, &format!("add ./my-hook {hook}")).snapshot());
    expect![[r#"
        exit 4
        --- stderr
        hookctl: ERR_USAGE: `hook-secrest` is not on PATH; did you mean hook-secrets?
        exit 4
        --- stderr
        hookctl: ERR_USAGE: `mute` is not on PATH; did you mean ./mute?
        exit 4
        --- stderr
        hookctl: ERR_USAGE: there is no program ./absent
        exit 1
        --- stderr
        hookctl: ./plain is not executable; run chmod +x ./plain
        exit 1
        --- stderr
        hookctl: `mute --manifest` must print settings, such as {"hooks": {"Stop": [{"hooks": […]}]}}
        exit 1
        --- stderr
        hookctl: `angry --manifest` failed: no such flag
        exit 1
        --- stderr
        hookctl: `wrong --manifest` printed bad settings: line 1: `timeout` must be a number above 0, not 0, so the client drops the whole file
    "#]].assert_eq(&told.concat());
    assert!(!sandbox.path(LOCAL).exists());
}

#[test]
fn runs_at_once_lose_nothing() {
    let sandbox = Sandbox::new();
    let names: Vec<_> = (0..16).map(|number| format!("hook{number}")).collect();
    names.iter().for_each(|name| program(&sandbox, name, &settings("Stop", "", [exec(name)])));
    let outcomes = at_once(names.iter().map(|name| prepare(&sandbox, &format!("add ./{name}"))));
    assert!(outcomes.iter().all(|outcome| outcome.code == 0), "{outcomes:?}");
    assert_eq!(read_json(&sandbox, LOCAL)["hooks"]["Stop"].as_array().unwrap().len(), names.len());
}

#[test]
fn the_other_installers_entries_are_pointed_out_and_removed_on_request() {
    let sandbox = with_my_hook();
    let theirs = command(
        "npx ts-node ./.claude/hooks/hooks.ts __run_hook Stop # __managed_by_define_claude_code_hooks__",
    );
    sandbox.write(PROJECT, format!("{:#}", settings("Stop", "", [theirs, command("date")])));
    let told = ["add ./my-hook", "remove define-claude-code-hooks --scope project"]
        .map(|line| hookctl(&sandbox, line).snapshot());
    expect![[r#"
        exit 0
        --- stdout
        Added my-hook to .claude/settings.local.json
        --- stderr
        note: the hooks of define-claude-code-hooks still run too; `hookctl remove define-claude-code-hooks --scope project` takes them out
        exit 0
        --- stdout
        Removed define-claude-code-hooks from .claude/settings.json
    "#]].assert_eq(&told.concat());
    assert_eq!(read_json(&sandbox, PROJECT), settings("Stop", "", [command("date")]));
}

#[test]
fn what_add_started_from_is_still_known_a_year_later() {
    let sandbox = with_my_hook();
    succeed(&sandbox, "add ./my-hook --scope user");
    let then = SystemTime::now() - Duration::from_secs(365 * 24 * 60 * 60);
    for file in sandbox.files("~/.local") {
        fs::File::open(file).unwrap().set_modified(then).unwrap();
    }
    // New state has the old pruned.
    succeed(&sandbox, "trust");
    succeed(&sandbox, "remove --all --scope user");
    assert!(!sandbox.path(USER).exists());
}

#[test]
fn a_shell_line_keeps_its_meaning_in_new_entries_and_when_the_program_moves() {
    let sandbox = with_my_hook();
    let line = |program| format!(r#"A=1 {program} --notes "$HOME/a b" ~/c 2>>~/log"#);
    sandbox.write(PROJECT, settings("PreToolUse", "Bash", [command(&line("/gone/my-hook"))]).to_string());
    succeed(&sandbox, "add ./my-hook --scope project");
    let (hooks, moved) =
        (&read_json(&sandbox, PROJECT)["hooks"], command(&line(r#""$CLAUDE_PROJECT_DIR"/my-hook"#)));
    assert_eq!(hooks["PreToolUse"][0]["hooks"][0], moved);
    assert_eq!(hooks["Stop"][0]["hooks"][0], with(moved, json!({"timeout": 30})));
    assert!(succeed(&sandbox, "add ./my-hook --scope project").stdout.starts_with("Unchanged"));
}

#[test]
fn a_matcher_that_the_user_narrowed_stays_and_one_that_an_upgrade_drops_goes() {
    let sandbox = with_my_hook();
    succeed(&sandbox, "add ./my-hook");
    program(&sandbox, "my-hook", &json!({"hooks": {"PreToolUse": [{"hooks": [exec("my-hook")]}]}}));
    succeed(&sandbox, "add ./my-hook");
    let mut edited = read_json(&sandbox, LOCAL);
    let group = edited["hooks"]["PreToolUse"][0].clone();
    assert_eq!(group.get("matcher"), None);

    edited["hooks"]["PreToolUse"] =
        json!(["Bash", "Edit"].map(|tool| with(group.clone(), json!({"matcher": tool}))));
    sandbox.write(LOCAL, edited.to_string());
    succeed(&sandbox, "add ./my-hook");
    assert_eq!(read_json(&sandbox, LOCAL), edited);
}

#[test]
fn a_read_only_file_changes_only_for_one_who_may_write_it() {
    let sandbox = with_my_hook();
    let path = sandbox.write(LOCAL, "{}");
    fs::set_permissions(&path, fs::Permissions::from_mode(0o444)).unwrap();
    let is_root = fs::File::options().write(true).open(&path).is_ok();
    let outcome = hookctl(&sandbox, "add ./my-hook");
    assert_eq!((outcome.code == 0, sandbox.read(LOCAL) != "{}"), (is_root, is_root), "{outcome}");
}

#[test]
fn with_no_state_folder_runs_at_once_add_exactly_what_they_report() {
    let sandbox = Sandbox::new();
    sandbox.write("~/.local", "");
    let names: Vec<_> = (10..26).map(|number| format!("hook{number}")).collect();
    names.iter().for_each(|name| program(&sandbox, name, &settings("Stop", "", [exec(name)])));
    let outcomes = at_once(names.iter().map(|name| prepare(&sandbox, &format!("add ./{name}"))));
    for (name, outcome) in names.iter().zip(outcomes) {
        assert_eq!(sandbox.read(LOCAL).contains(name), outcome.code == 0, "{name}: {outcome}");
    }
}
