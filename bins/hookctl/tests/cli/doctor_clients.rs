//! What `doctor` says of the clients beside Claude Code. `doctor_real` holds that to the clients themselves.

use expect_test::{expect, expect_file};
use hookset_testkit::{Sandbox, Value, json, token};

use crate::setup::with_installed;
use crate::{PROJECT, command, hookctl, prepare, read_json, settings, succeed, with};

const CODEX: &str = ".codex/hooks.json";
const GEMINI: &str = ".gemini/settings.json";
const COPILOT: &str = ".github/hooks/hookset.json";

/// A project that every client trusts, with a guard and the log in `client`.
fn guarded(client: &str) -> Sandbox {
    let sandbox = with_installed(&["hook-secrets", "hook-log"]);
    sandbox.git_init();
    succeed(&sandbox, &format!("add hook-secrets hook-log --scope project --client {client}"));
    let project = json!(sandbox.project());
    sandbox.write("~/.codex/config.toml", format!("[projects.{project}]\ntrust_level = 'trusted'\n"));
    sandbox.write("~/.gemini/trustedFolders.json", format!("{{{project}: \"TRUST_FOLDER\"}}"));
    sandbox.write("~/.copilot/config.json", format!("// Managed.\n{{\"trustedFolders\": [{project}]}}"));
    sandbox
}

/// What is said with each of these files in place, one at a time. An empty one is missing.
fn faults<'a>(sandbox: &Sandbox, client: &str, files: impl IntoIterator<Item = (&'a str, String)>) -> String {
    let with_file = |(path, text): (&str, String)| {
        let before = std::fs::read(sandbox.path(path));
        let put = |bytes: &[u8]| match bytes {
            [] => std::fs::remove_file(sandbox.path(path)).unwrap(),
            _ => drop(sandbox.write(path, bytes)),
        };
        put(text.as_bytes());
        let told = hookctl(sandbox, &format!("doctor --client {client}"));
        put(&before.unwrap_or_default());
        assert_eq!(told.code, 1, "{path}: {text}: {told}");
        let problems =
            told.stdout.lines().filter(|line| line.starts_with("error") || line.starts_with("fix"));
        problems.map(|line| format!("{line}\n")).collect::<String>() + "\n"
    };
    sandbox.normalize(&files.into_iter().map(with_file).collect::<String>())
}

fn changed(sandbox: &Sandbox, path: &'static str, change: impl FnOnce(&mut Value)) -> (&'static str, String) {
    let mut file = read_json(sandbox, path);
    change(&mut file);
    (path, format!("{file:#}"))
}

#[test]
fn hooks_as_hookctl_adds_them_are_healthy_and_nothing_is_written() {
    let clients = "gemini,copilot,opencode,cursor,claude";
    let sandbox = guarded(clients);
    sandbox.script(sandbox.bin().join("gemini"), "echo 0.60.1");
    sandbox.script(sandbox.bin().join("copilot"), "echo 'GitHub Copilot CLI 1.0.102.'");
    let files = sandbox.files("~");
    expect_file!["doctor/healthy.txt"]
        .assert_eq(&succeed(&sandbox, &format!("doctor --client {clients}")).stdout);
    assert_eq!(sandbox.files("~"), files);

    // The user's guard is meant to run beside the project's, and their log steps back for one that they have added.
    succeed(&sandbox, "add hook-secrets hook-log --scope user --client gemini");
    succeed(&sandbox, "doctor --client gemini");
    // A teammate's it takes for a stranger's, until the project is trusted.
    let committed = sandbox.read(GEMINI);
    succeed(&sandbox, "remove --all --scope project --client gemini");
    sandbox.write(GEMINI, committed);
    let told = hookctl(&sandbox, "doctor --client gemini").stdout;
    assert!(told.contains("hook-log runs twice") && told.contains("\n1 problem"), "{told}");
    succeed(&sandbox, "trust");
    succeed(&sandbox, "doctor --client gemini");
}

#[test]
fn hook_redact_is_tried_in_each_client_and_what_one_lacks_is_named() {
    let clients = "gemini,copilot,opencode,cursor";
    let sandbox = guarded(clients);
    sandbox.install("hook-redact");
    succeed(&sandbox, &format!("add hook-redact --scope project --client {clients},codex"));
    let told = succeed(&sandbox, &format!("doctor --client {clients}")).stdout;
    let is_news = |line: &&str| line.ends_with(':') || line.contains("redact") || line.contains("missing");
    expect![[r#"
        Gemini CLI:
        ok  hook-redact   hides a secret in a command's output
        --  missing       Gemini CLI cannot ask you about a call, so a question becomes a refusal
        Copilot CLI:
        ok  hook-redact   hides a secret in a command's output
        --  missing       Copilot CLI lets no hook hide a secret in the error of an MCP tool
        OpenCode:
        ok  hook-redact   hides a secret in a command's output
        --  missing       OpenCode cannot ask you about a call, so a question becomes a refusal
        Cursor:
        ok  started       hook-redact, hook-log
        --  missing       Cursor cannot ask you about a call, so a question becomes a refusal
        --  missing       Cursor lets no hook change the output of a command, a read or a search
        --  missing       Cursor lets no hook hide a secret in the error of an MCP tool
    "#]]
    .assert_eq(&told.lines().filter(is_news).map(|line| format!("{line}\n")).collect::<String>());

    succeed(&sandbox, "add log");
    let told = hookctl(&sandbox, "doctor").stdout;
    assert!(told.contains(&format!("`hookctl doctor --client codex,{clients}` checks them")), "{told}");

    // Of two copies, only one answers.
    succeed(&sandbox, "add hook-redact --scope user --client copilot,opencode");
    sandbox.write(".gitignore", "live.cfg\n");
    sandbox.write("live.cfg", format!("api_key = {}\n", token::random(3, 24)));
    for client in ["codex", "gemini", "copilot", "opencode"] {
        let told = hookctl(&sandbox, &format!("doctor --client {client}")).stdout;
        assert!(told.contains("api_key in live.cfg would not be hidden"), "{told}");
    }
}

#[test]
fn a_missing_event_is_named_only_if_the_user_chose_it() {
    let sandbox = with_installed(&["hook-rules", "hook-notify"]);
    sandbox.git_init();
    sandbox.write(
        ".hooksmith/hooksmith.yaml",
        "rules:\n  - {name: mark, on: PermissionDenied, run: 'true', context: Noted}\n",
    );
    let added = succeed(&sandbox, "add rules notify --scope project --client cursor").stderr;
    for told in [added, succeed(&sandbox, "doctor --client cursor").stdout] {
        assert!(told.contains("Cursor has no event for PermissionDenied\n"), "{told}");
        assert!(
            told.contains("Cursor cannot notify you when it waits") && !told.contains("Notification"),
            "{told}"
        );
    }
}

#[test]
fn what_disarms_codex() {
    let sandbox = guarded("codex");
    let config = sandbox.read("~/.codex/config.toml");
    let key = json!(format!("{}:pre_tool_use:0:0", sandbox.path(CODEX).display()));
    let state = |line: &str| ("~/.codex/config.toml", format!("{config}[hooks.state.{key}]\n{line}"));
    let files = [
        ("~/.codex/config.toml", String::new()),
        state("trusted_hash = 'sha256:0'"),
        state("enabled = false"),
        ("~/.codex/config.toml", "\nmodel = \n".into()),
        (".codex/config.toml", "[features]\nhooks = false".into()),
        changed(&sandbox, CODEX, |file| file["version"] = 1.into()),
        changed(&sandbox, CODEX, |file| file["hooks"]["Stop"][0]["hooks"][0]["timeout"] = "5".into()),
        (CODEX, format!("\u{feff}{}", sandbox.read(CODEX))),
        (CODEX, String::new()),
    ];
    expect_file!["doctor/codex.txt"].assert_eq(&faults(&sandbox, "codex", files));
    assert_eq!(sandbox.read("~/.codex/config.toml"), config);
}

#[test]
fn what_disarms_gemini() {
    let sandbox = guarded("gemini");
    let guard = read_json(&sandbox, GEMINI)["hooks"]["BeforeTool"][0]["hooks"][0]["command"].clone();
    let distrust = json!({sandbox.root().to_str().unwrap(): "TRUST_FOLDER", sandbox.project().to_str().unwrap(): "DO_NOT_TRUST"});
    let files = [
        ("~/.gemini/trustedFolders.json", distrust.to_string()),
        ("~/.gemini/settings.json", "// Mine.\n{\"hooksConfig\": {\"enabled\": false}}".into()),
        ("~/.gemini/settings.json", settings("AfterAgent", "", [command("hook-log --loud")]).to_string()),
        ("~/.gemini/settings.json", settings("AfterAgent", "", [command("absent now")]).to_string()),
        (GEMINI, "{\"hooks\": ".into()),
        changed(&sandbox, GEMINI, |file| file["hooksConfig"] = json!({"disabled": [guard]})),
        changed(&sandbox, GEMINI, |file| file["hooks"]["BeforeTool"][0]["hooks"][0]["timeout"] = 10.into()),
        changed(&sandbox, GEMINI, |file| file["hooks"]["BeforeTool"][0]["matcher"] = "read_file".into()),
        (".claude/hookset.json", json!({"secrets": {"exempt": [".env"]}}).to_string()),
    ];
    sandbox.mkdir("src");
    let in_subfolder = prepare(&sandbox, "doctor --client gemini").cwd("src").output().stdout;
    expect_file!["doctor/gemini.txt"]
        .assert_eq(&(faults(&sandbox, "gemini", files) + &sandbox.normalize(&in_subfolder)));
}

#[test]
fn what_disarms_copilot() {
    let sandbox = guarded("copilot");
    let prompt = settings("Stop", "", [json!({"type": "prompt", "prompt": "Done?"})]);
    let files = [
        ("~/.copilot/config.json", String::new()),
        ("~/.copilot/settings.json", json!({"disableAllHooks": true}).to_string()),
        (PROJECT, json!({"disableAllHooks": true}).to_string()),
        (".github/copilot/settings.json", prompt.to_string()),
        (".github/hooks/copy.json", sandbox.read(COPILOT)),
        (COPILOT, format!("// Ours.\n{}", sandbox.read(COPILOT))),
        (COPILOT, with(read_json(&sandbox, COPILOT), json!({"disableAllHooks": true})).to_string()),
        changed(&sandbox, COPILOT, |file| file["hooks"]["PreToolUse"][0]["timeoutSec"] = "5".into()),
    ];
    expect_file!["doctor/copilot.txt"].assert_eq(&faults(&sandbox, "copilot", files));
}

#[test]
fn what_disarms_opencode_and_cursor() {
    let (sandbox, plugin) = (guarded("opencode,cursor"), ".opencode/plugins/hookset.js");
    let mut told =
        faults(&sandbox, "opencode", [(plugin, sandbox.read(plugin) + "export const mine = 1;\n")]);
    told += &faults(
        &sandbox,
        "cursor",
        [changed(&sandbox, ".cursor/hooks.json", |file| file["version"] = Value::Null)],
    );
    sandbox.write(plugin, format!("\u{feff}{}", sandbox.read(plugin).replace('\n', "\r\n")));
    succeed(&sandbox, "doctor --client opencode");
    std::fs::remove_file(sandbox.bin().join("hook-log")).unwrap();
    told += &prepare(&sandbox, "doctor --client opencode").env("OPENCODE_PURE", "1").output().stdout;
    expect_file!["doctor/opencode.txt"].assert_eq(&told);
}

#[test]
fn no_text_makes_it_panic() {
    let (sandbox, mut random) = (guarded("codex,gemini,copilot,cursor"), fastrand::Rng::with_seed(16));
    let paths = [CODEX, GEMINI, COPILOT, ".cursor/hooks.json", "~/.codex/config.toml"];
    let texts = paths.map(|path| sandbox.read(path));
    std::fs::remove_file(sandbox.bin().join("hook-log")).unwrap();
    for _ in 0..12 {
        for (path, text) in paths.iter().zip(&texts) {
            let mut pieces: Vec<_> = text.split_inclusive([':', ',', '=', '[']).collect();
            let at = random.usize(..pieces.len());
            pieces[at] = ["", "null,", "[],", "\"é\":", "{", "7,"][random.usize(..6)];
            sandbox.write(path, pieces.concat());
        }
        let told = hookctl(&sandbox, "doctor --client codex,gemini,copilot,cursor");
        assert!(told.code == 1 && told.stderr.is_empty(), "{told}");
    }
}

#[test]
fn a_guard_that_is_matched_for_claude_code_alone_is_no_guard_where_it_is_imported() {
    for (client, gap) in [("cursor", "Shell"), ("copilot", "any-MCP-tool")] {
        let sandbox = guarded("claude");
        succeed(&sandbox, &format!("doctor --client {client}"));
        let narrow =
            |file: &mut Value| file["hooks"]["PreToolUse"][0]["matcher"] = "^(Bash|Read|mcp__.*)$".into();
        assert_eq!(
            faults(&sandbox, client, [changed(&sandbox, PROJECT, narrow)]),
            format!(
                "error: hook-secrets is not registered to run before a tool call ({gap})\n\
                 fix: run `hookctl add hook-secrets --client claude --scope project`\n\n"
            )
        );
    }
}
