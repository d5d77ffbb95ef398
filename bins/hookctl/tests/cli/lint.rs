use std::fmt::Write;

use expect_test::{expect, expect_file};
use hookset_testkit::{Sandbox, Value, json, token};

use crate::{PROJECT, USER, command, hookctl, prepare, settings, succeed, with};

fn with_scripts() -> Sandbox {
    let sandbox = Sandbox::awkward();
    sandbox.script("guard.sh", "if grep -q prod; then\n  exit 2\nfi");
    sandbox.script("weak.sh", "if grep -q prod; then\n  echo No >&2\n  exit 1\nfi");
    sandbox.script("log.sh", "cd /tmp || exit 1\n# exit 2 would block\ncat >> log");
    sandbox.script("worktree.sh", "git worktree add \"$1\" >&2\necho \"$1\"");
    sandbox
        .script("both.sh", "if true; then\n  echo '{\"permissionDecision\": \"allow\"}'\nelse\n  exit 2\nfi");
    sandbox.script(
        "expects.sh",
        "# Not $CLAUDE_TOOL_NAME.\npython3 -c 'os.environ.get(\"CLAUDE_FILE_PATHS\")' \"$TOOL\"",
    );
    sandbox.write("plain.py", "print()\n");
    for (name, text) in [("bare.sh", "echo\n"), ("crlf.sh", "#!/bin/sh\r\n")] {
        sandbox.script(name, "");
        sandbox.write(name, text);
    }
    sandbox
}

fn script(name: &str) -> Value {
    command(&format!("\"$CLAUDE_PROJECT_DIR\"/{name}"))
}

fn exec(program: &str, args: &[&str]) -> Value {
    json!({"type": "command", "command": program, "args": args})
}

/// Each finding in each of the settings, which must all have some.
fn findings(texts: impl IntoIterator<Item = String>, flags: &str) -> String {
    let (sandbox, mut told) = (with_scripts(), String::new());
    for text in texts {
        sandbox.write(PROJECT, &text);
        let outcome = hookctl(&sandbox, &format!("lint --format json {flags}"));
        assert_eq!(outcome.code, 1, "{text}: {outcome}");
        for finding in outcome.json()["findings"].as_array().unwrap() {
            let [rule, message, suggestion] =
                ["ruleId", "message", "suggestion"].map(|key| finding[key].as_str().unwrap());
            writeln!(told, "line {} [{rule}] {message}\n    {suggestion}", finding["line"]).unwrap();
        }
    }
    sandbox.normalize(&told)
}

fn pretty(settings: Value) -> String {
    format!("{settings:#}")
}

#[test]
fn what_drops_a_file_or_an_entry() {
    let texts = [
        "{\n  // mine\n  \"a\": [1,],\n  b: 'c'\n  \"d\": 1\n}",
        "[]",
        "{\"hooks\": {\n\"Stop\": [],\n\"Stop\": []}}",
    ]
    .map(String::from);
    let under = |event: &str, group: Value| json!({"hooks": {event: [group]}});
    let entry = |event, fields| settings(event, "", [with(command("date"), fields)]);
    let others = [
        json!({"model": 5, "verbose": "true", "permissions": {"allow": "Bash", "defaultMode": "acceptEdit"}, "statusLine": {"command": "date"}}),
        json!({"PreToolUse": [{"hooks": [command("date")]}]}),
        json!({"Hooks": {"Stop": []}}),
        json!({"hooks": [{"hooks": [command("date")]}]}),
        json!({"hooks": {"Stop": {"hooks": [command("date")]}}}),
        settings("pre_tool_use", "", [command("date")]),
        under("PreToolUse", json!({"matcher": ["Edit", "Write"], "hooks": []})),
        under("PermissionRequest", json!({"matcher": null, "hooks": []})),
        under("PreToolUse", json!({"matcher": "Bash", "command": "date"})),
        under("Stop", json!({"hooks": [{"command": "date"}]})),
        under(
            "PreToolUse",
            json!({"matchers": "Bash", "timeout": 5, "hooks": [with(command("date"), json!({"matcher": "Bash"}))]}),
        ),
        entry("PreToolUse", json!({"type": "comand"})),
        entry("PreSkillShellCommand", json!({"timeout": "5", "onFailure": "deny", "if": ["Bash"]})),
        entry("PostToolUse", json!({"timeout": 0})),
        with(entry("Stop", json!({})), json!({"disableAllHooks": true})),
    ];
    expect_file!["lint/loading.txt"].assert_eq(&findings(texts.into_iter().chain(others.map(pretty)), ""));
}

#[test]
fn matchers() {
    let on_tools = [
        "bash",
        "Edit|Wrte",
        "Bash Read",
        "MultiEdit",
        "mcp__github",
        "Bash|mcp__github",
        "Bash(git *)",
        "(?i)bash",
        "*.py",
        "Edit|*",
        "bash.*",
        "^(Edit|write)$",
        "Edit.*",
        "Read|mcp__.*",
        r".*\.py$",
        "(\\w+)+x",
        " ",
    ];
    let others = [("SessionStart", "start"), ("PreCompact", "Manual"), ("Stop", "Bash")];
    let text = |(event, matcher)| pretty(settings(event, matcher, [command("date")]));
    let now =
        findings(on_tools.map(|matcher| ("PreToolUse", matcher)).into_iter().chain(others).map(text), "");
    let earlier = findings(
        [("PreToolUse", "Edit, Write"), ("SubagentStop", "code-reviewer")].map(text),
        "--claude-version 2.1.190",
    );
    expect_file!["lint/matchers.txt"].assert_eq(&(now + &earlier));
}

#[test]
fn commands() {
    let entries = [
        command("absent --flag"),
        command("date | hook-tests"),
        script("gone.sh"),
        script("plain.py"),
        script("bare.sh"),
        script("crlf.sh"),
        command("./guard.sh"),
        command("sh -eu guard.sh"),
        exec("sh", &["./guard.sh"]),
        command("$CLAUDE_PROJECT_DIR/guard.sh >> ${HOME}/log"),
        exec("$CLAUDE_PROJECT_DIR/guard.sh", &["~/rules"]),
        exec("date -u", &[]),
        command("\"${CLAUDE_PLUGIN_ROOT}\"/guard.sh"),
        command("[[ -f it ]] && date"),
    ];
    expect_file!["lint/commands.txt"]
        .assert_eq(&findings(entries.map(|entry| pretty(settings("PostToolUse", "", [entry]))), ""));
}

#[test]
fn variables_that_the_client_does_not_set() {
    let entries = [
        command("date \"$CLAUDE_FILE_PATHS\" \"$CLAUDE_FILE_PATHS\""),
        command("date \"${CLAUDE_TOOL_INPUT_FILE_PATH:-}\" \"$TOOL_NAME\" \"$file\""),
        command("sh -c 'date \"$CLAUDE_SESSION_ID\"'"),
        command("date \"$CLAUDE_PROJECT_ROOT\" \"$CLAUDE_MOOD\""),
        command("date >> \"$CLAUDE_ENV_FILE\""),
        exec("date", &["${CLAUDE_TOOL_OUTPUT}"]),
        script("expects.sh"),
    ];
    expect_file!["lint/variables.txt"]
        .assert_eq(&findings(entries.map(|entry| pretty(settings("PostToolUse", "", [entry]))), ""));
}

#[test]
fn variables_that_have_a_value_and_do_not_split_are_no_finding() {
    let sandbox = with_scripts();
    for line in [
        "date; rc=$?; [ $rc -eq 0 ]",
        "date; rc=\"$?\"; code=$rc; echo $code $PPID",
        "n=$(date +%s); test 0 -lt $n",
        "flags='-u -R'; i=$((1 + 2)); date $flags $i",
        "FILE_PATH=$(cat); date -r \"$FILE_PATH\"",
        "cat | while read -r file; do date -r \"$file\"; done",
        "date \"$CLAUDE_CODE_SESSION_ID\" \"$CLAUDE_TEAM\" \"${CLAUDE_MOOD:-calm}\" \"$WEBHOOK_URL\"",
    ] {
        let mut settings = with(settings("Stop", "", [command(line)]), json!({"env": {"CLAUDE_TEAM": "a"}}));
        settings["hooks"]["_comment"] = "Mine.".into();
        sandbox.write(PROJECT, settings.to_string());
        let outcome = hookctl(&sandbox, "lint");
        assert_eq!(outcome.code, 0, "{line}: {outcome}");
    }
    for line in ["f=$(cat); date -r $f", "f=$HOME/a; date -r $f", "f=1; f=$(cat); [ -f $f ]"] {
        assert!(
            findings([pretty(settings("Stop", "", [command(line)]))], "").contains("unquoted-var"),
            "{line}"
        );
    }
}

#[test]
fn an_unknown_event_is_found_whatever_its_value() {
    for value in
        [json!({"command": "date"}), json!({}), json!("date"), json!(["date"]), json!(true), json!(null)]
    {
        let told = findings([pretty(json!({"hooks": {"beforeEdit": value}}))], "");
        assert!(told.contains("[unknown-event] there is no event `beforeEdit`"), "{told}");
    }
}

#[test]
fn entries_that_do_not_do_what_they_seem_to() {
    let field = |key: &str, value: Value| with(command("date"), json!({key: value}));
    let entries = [
        ("PreToolUse", "", script("weak.sh")),
        ("PreToolUse", "", command("grep -q prod && exit 1")),
        (
            "PreToolUse",
            "",
            command("date || (echo failed && exit 1) # __managed_by_define_claude_code_hooks__"),
        ),
        ("PreToolUse", "", command(r#"echo '{"permissionDecision": "allow"}'; exit 2"#)),
        ("PreToolUse", "", with(script("guard.sh"), json!({"async": true}))),
        ("PreToolUse", "", field("timeout", json!(5000))),
        ("PreToolUse", "", field("once", json!(true))),
        ("PreToolUse", "", field("if", json!("Bash(git *"))),
        ("PreToolUse", "", field("if", json!("Bash(git *)|Bash(gh *)"))),
        ("PreToolUse", "", field("if", json!("bash(git *)"))),
        ("PreToolUse", "Edit", field("if", json!("Bash(git *)"))),
        ("PreToolUse", "Edit|Write", field("if", json!("Edit(*.py)"))),
        ("Stop", "", field("if", json!("Bash"))),
        ("Stop", "", field("onFailure", json!("block"))),
        ("SessionStart", "", json!({"type": "prompt", "prompt": "Ready?"})),
        ("WorktreeCreate", "", script("log.sh")),
        ("WorktreeCreate", "", command("echo created >> /tmp/log")),
    ];
    let texts = entries.map(|(event, matcher, entry)| pretty(settings(event, matcher, [entry])));
    expect_file!["lint/entries.txt"].assert_eq(&findings(texts, ""));
}

#[test]
fn good_settings_give_no_finding() {
    let sandbox = with_scripts();
    let matchers = [
        "",
        "*",
        ".*",
        "Edit|Write|MultiEdit",
        "Edit, Write",
        "Task",
        "^(Edit|Write)$",
        "^Notebook",
        "Web.*",
        "mcp__.*",
        "mcp__a-b__query",
        "^(Bash|Read)$|^mcp__",
        "mcp__.*__(write|edit).*",
        ".*_delete$",
        "^(?!Read$).*",
        "Task(Create|Update)",
    ];
    let entries = [
        script("guard.sh"),
        script("both.sh"),
        with(script("log.sh"), json!({"async": true, "timeout": 3600, "description": "Mine"})),
        with(
            exec("${CLAUDE_PROJECT_DIR}/guard.sh", &["a b", "$1"]),
            json!({"onFailure": "block", "if": "Bash(git *)"}),
        ),
        exec("sh", &["-c", "cd \"$CLAUDE_PROJECT_DIR\""]),
        command("cd \"$CLAUDE_PROJECT_DIR\" && ./guard.sh"),
        command("sh \"${CLAUDE_PROJECT_DIR}/plain.py\" 2>/dev/null"),
        command("cd \"$CLAUDE_PROJECT_DIR\" && cat .claude/notes.md"),
        command("grep -c .claude/settings"),
        command("command -v absent >/dev/null && absent; exit 0"),
        command("f=$(cat); echo \"$f\" '$HOME' | sed 's/a/b/' >> ~/log # note"),
        command("cat | { read -r line; case $line in *.py) date;; esac; }"),
        json!({"type": "http", "url": "http://localhost:1/hook"}),
        json!({"type": "prompt", "prompt": "Safe?"}),
    ];
    matchers.iter().for_each(|matcher| _ = sandbox.hook("PostToolUse", matcher, command("date")));
    entries.into_iter().for_each(|entry| _ = sandbox.hook("PreToolUse", "Bash", entry));
    sandbox.hook("WorktreeCreate", "", script("worktree.sh")).hook(
        "SessionStart",
        "startup|compact",
        command("date"),
    );
    sandbox.hook("Notification", "idle_prompt", command("date")).hook(
        "FileChanged",
        ".envrc|.env",
        command("date"),
    );
    sandbox.write(
        USER,
        "\u{feff}{\"model\": \"opus\",\r\n\"env\": {\"A\": 1}, \"mine\": [null, \"\\ud83d\"], \"hooks\": {}}",
    );
    expect![[r#"
        exit 0
        --- stdout
        No problems (34 hooks in 2 files)
    "#]]
    .assert_eq(&hookctl(&sandbox, "lint --ci").snapshot());
}

#[test]
fn findings_point_into_the_file_and_show_no_key() {
    let sandbox = Sandbox::new();
    sandbox.write(USER, format!("{{\"env\": {{\"A\": \"{}\",}}}}", token::github()));
    sandbox.write(PROJECT, pretty(settings("PreToolUse", "Bash", [command("date")])));
    sandbox.write(
        "more.json",
        pretty(settings("PreToolUse", "Bash|Reed", [with(command("date"), json!({"async": true}))])),
    );
    let told = ["pretty", "github"]
        .map(|format| hookctl(&sandbox, &format!("lint --settings more.json --format {format}")).snapshot());
    expect![[r#"
        exit 1
        --- stdout
        error[json-syntax]: JSON allows no trailing comma, so the client drops the whole file
         --> ~/.claude/settings.json:1:57
        1 | {"env": {"A": "****************************************",}}
          |                                                         ^
        fix: write {"env": {"A": "****************************************"}}

        error[async-guard]: this async copy replaces the hook in .claude/settings.json:6, which then cannot block
         --> more.json:7:22
        7 | "async": true,
          |          ^^^^
        fix: delete "async": true

        error[matcher-dead]: no tool is called `Reed`
          --> more.json:12:20
        12 | "matcher": "Bash|Reed"
           |            ^^^^^^^^^^^
        fix: write "matcher": "Bash|Read"

        3 problems (2 hooks in 3 files)
        exit 1
        --- stdout
        ::error file=~/.claude/settings.json,line=1,title=json-syntax::JSON allows no trailing comma, so the client drops the whole file%0Afix: write {"env": {"A": "****************************************"}}
        ::error file=more.json,line=7,title=async-guard::this async copy replaces the hook in .claude/settings.json:6, which then cannot block%0Afix: delete "async": true
        ::error file=more.json,line=12,title=matcher-dead::no tool is called `Reed`%0Afix: write "matcher": "Bash|Read"
    "#]].assert_eq(&told.concat());
}

#[test]
fn a_subfolder_misses_the_shared_settings() {
    let sandbox = Sandbox::new();
    sandbox.git_init().hook("Stop", "", command("date")).mkdir("api");
    succeed(&sandbox, "lint");
    expect![[r#"
        exit 1
        --- stdout
        error[settings-not-loaded]: a client that starts in this subfolder does not load these hooks
         --> ~/project/.claude/settings.json:2:3
        2 | "hooks": {
          | ^^^^^^^
        fix: start it in ~/project, or move them to settings.local.json, which it loads from here too

        1 problem (0 hooks in 0 files)
    "#]]
    .assert_eq(&prepare(&sandbox, "lint").env_remove("CLAUDE_PROJECT_DIR").cwd("api").output().snapshot());
}

#[test]
fn no_text_makes_it_panic() {
    let sandbox = Sandbox::new();
    let mut rng = fastrand::Rng::with_seed(8);
    let pieces = [
        "$", "{", "}", "(", ")", "`", "\"", "'", "\\", "<<", "<", ">", "&", "|", ";", "\n", " ", "é", "A=",
        "$A", "~/", "./x", "#", "*", "+", "[", "]", "sh ", "exit 1", "if ", "Bash", "env ", ",", "2",
    ];
    let noise = |rng: &mut fastrand::Rng| {
        (0..rng.usize(..9)).map(|_| pieces[rng.usize(..pieces.len())]).collect::<String>()
    };
    let mut group = |_| {
        let rule = format!("Bash({})", noise(&mut rng));
        json!({"matcher": noise(&mut rng), "hooks": [with(command(&noise(&mut rng)), json!({"if": rule})), exec(&noise(&mut rng), &[&noise(&mut rng)])]})
    };
    let deep = json!({"hooks": [command(&"$(".repeat(100_000))]});
    sandbox.write(
        PROJECT,
        json!({"hooks": {"PreToolUse": (0..500).map(&mut group).chain([deep]).collect::<Value>()}})
            .to_string(),
    );
    assert_eq!(hookctl(&sandbox, "lint").code, 1);
    assert_eq!(prepare(&sandbox, "explain PreToolUse Bash").arg("A=é env x").output().code, 0);

    let good = pretty(settings("PreToolUse", "Bash", [command("café")]));
    for text in (0..60)
        .map(|_| {
            good.chars().map(|kept| if rng.u8(..60) == 0 { noise(&mut rng) } else { kept.into() }).collect()
        })
        .chain(["[".repeat(100_000)])
    {
        sandbox.write(PROJECT, &text);
        let outcome = hookctl(&sandbox, "lint");
        assert!(matches!(outcome.code, 0 | 1 | 5), "{text}: {outcome}");
    }
}

#[test]
fn an_exit_1_for_a_real_error_or_in_the_background_is_no_refusal() {
    let sandbox = with_scripts();
    sandbox.script("empty.sh", "if [ -z \"$1\" ]; then\n  echo No file >&2\n  exit 1\nfi");
    sandbox.script(
        "parse.py",
        "try:\n  a = read()\nexcept Bad:\n  one()\n  two()\n  three()\n  exit(1)\nif a: log(a)",
    );
    let entries = [script("empty.sh"), script("parse.py"), with(script("weak.sh"), json!({"async": true}))];
    sandbox.write(PROJECT, settings("Stop", "", entries).to_string());
    succeed(&sandbox, "lint");
}

#[test]
fn the_files_of_a_command_are_gone_after_a_cd_too() {
    let lines = ["cat .claude/notes.md", "date >> ./.claude/log"];
    expect![[r#"
        line 7 [relative-command] hooks start in the agent's folder, so `.claude/notes.md` is gone after a `cd`
            write "command": "cat \"$CLAUDE_PROJECT_DIR\"/.claude/notes.md",
        line 7 [relative-command] hooks start in the agent's folder, so `./.claude/log` is gone after a `cd`
            write "command": "date >> \"$CLAUDE_PROJECT_DIR\"/.claude/log",
    "#]]
        .assert_eq(&findings(lines.map(|line| pretty(settings("Stop", "", [command(line)]))), ""));
}
