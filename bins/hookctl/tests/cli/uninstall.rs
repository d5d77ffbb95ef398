//! `uninstall`.

use std::fs;

use expect_test::expect;
use hookset_testkit::{Outcome, Sandbox, Value, json};

use crate::clients::ALL;
use crate::setup::with_installed;
use crate::{LOCAL, PROJECT, USER, command, hookctl, prepare, settings, succeed};

pub(crate) const HISTORY: &str = "~/.local/share/hookset/history/a/copy";

fn run_in(sandbox: &Sandbox, folder: &str, line: &str) -> Outcome {
    let folder = sandbox.mkdir(folder);
    prepare(sandbox, line).env("CLAUDE_PROJECT_DIR", &folder).cwd(folder).output()
}

#[test]
fn from_any_folder_every_file_is_as_it_was_and_the_history_stays() {
    let sandbox = with_installed(&["hook-secrets", "hook-redact", "hook-tests"]);
    let theirs = format!("{:#}\n", settings("Stop", "", [command("date")]));
    let kept = [sandbox.write(USER, &theirs), sandbox.write(HISTORY, "work")];
    succeed(&sandbox, &format!("init --yes --scope user {ALL}"));
    succeed(&sandbox, &format!("init --yes --scope project {ALL}"));
    for line in ["init --yes --shell-prefix", "trust", "record"] {
        assert_eq!(run_in(&sandbox, "~/other", line).code, 0);
    }
    fs::remove_dir_all(sandbox.path("~/other/.hookassert")).unwrap();
    fs::remove_dir_all(sandbox.bin()).unwrap();
    assert_eq!(hookctl(&sandbox, "uninstall").code, 4);
    assert!(
        succeed(&sandbox, "uninstall --dry-run").stdout.contains("+++") && sandbox.path(PROJECT).exists()
    );

    let outcome = run_in(&sandbox, "../../tmp", "uninstall --yes");
    assert_eq!((outcome.code, sandbox.files("~"), sandbox.read(USER)), (0, kept.into(), theirs), "{outcome}");
    succeed(&sandbox, "uninstall --yes --delete-history");
    assert!(!sandbox.path("~/.local/share/hookset").exists());
}

#[test]
fn a_bad_file_keeps_the_notes_and_a_teams_file_is_not_ours() {
    let sandbox = with_installed(&["hook-log"]);
    sandbox.register("hook-log").write(HISTORY, "work");
    sandbox.write("~/.codex/hooks.json", "not ours, and not JSON");
    succeed(&sandbox, "add log --scope user");
    succeed(&sandbox, "add log");
    let (local, shared) = (sandbox.read(LOCAL), sandbox.read(PROJECT));
    sandbox.write(LOCAL, format!("[{local}]"));
    let mut told = hookctl(&sandbox, "uninstall --yes").snapshot();
    sandbox.write(LOCAL, local);
    told += &hookctl(&sandbox, "uninstall --yes").snapshot();
    expect![[r#"
        exit 5
        --- stdout
        Removed hook-log from ~/.claude/settings.json
        Unset HOOKSET_TRUST in ~/.claude/settings.json
        --- stderr
        hookctl: ERR_SETTINGS_PARSE: .claude/settings.local.json:1: settings must be an object; the file was left alone
        note: .claude/settings.json has hooks that you did not add with hookctl; `hookctl remove --all --scope project` takes them out
        note: state and history are kept; mend that, and run `hookctl uninstall` again
        exit 0
        --- stdout
        Removed hook-log from .claude/settings.local.json
        Deleted the state in ~/.local/state/hookset
        Kept the history in ~/.local/share/hookset/history
        It may hold the only copy of files that were changed or deleted.
        Delete that folder when you are sure, or add --delete-history.
        --- stderr
        note: .claude/settings.json has hooks that you did not add with hookctl; `hookctl remove --all --scope project` takes them out
    "#]].assert_eq(&told);
    assert_eq!(sandbox.read(PROJECT), shared);
}

#[test]
fn files_are_found_whose_notes_do_not_name_them() {
    let sandbox = with_installed(&["hook-secrets"]);
    let roots = ["~/work/deep/app", "../../opened", "../../unknown"];
    for root in roots {
        assert_eq!(run_in(&sandbox, root, "add secrets --scope project").code, 0);
    }
    // As version 0.1.0 wrote them.
    for file in sandbox.files("~/.local").iter().filter(|file| file.extension().is_some()) {
        let mut note: Value = sandbox.read(file).parse().unwrap();
        note.as_object_mut().unwrap().remove("whereabouts").unwrap();
        sandbox.write(file, note.to_string());
    }
    sandbox.write(
        "~/.claude.json",
        json!({"projects": {sandbox.root().join("opened").to_str().unwrap(): {}}}).to_string(),
    );
    let left = || roots.map(|root| sandbox.path(root).join(PROJECT).exists());
    expect![[r#"
        exit 0
        --- stdout
        Removed hook-secrets from ~/work/deep/app/.claude/settings.json
        Removed hook-secrets from [ROOT]/opened/.claude/settings.json
        Kept the state in ~/.local/state/hookset
        --- stderr
        note: an earlier hookctl changed 1 file that cannot be found; if such a project still exists, run `hookctl uninstall` in it
    "#]].assert_eq(&hookctl(&sandbox, "uninstall --yes").snapshot());
    assert_eq!(left(), [false, false, true]);
    run_in(&sandbox, roots[2], "uninstall --yes");
    assert!(left() == [false; 3] && sandbox.files("~/.local").is_empty());
}

#[test]
fn a_project_that_was_renamed_is_not_left_with_guards_that_block_every_call() {
    let sandbox = with_installed(&["hook-secrets"]);
    sandbox.git_init();
    succeed(&sandbox, "init --yes --client claude,codex");
    std::fs::rename(sandbox.project(), sandbox.mkdir("~/archive").join("old shop")).unwrap();
    assert_eq!(run_in(&sandbox, "~", "uninstall --yes").code, 0);
    for file in [".claude/settings.local.json", ".codex/hooks.json"] {
        assert!(!sandbox.read(format!("~/archive/old shop/{file}")).contains("hook-secrets"), "{file}");
    }
}

#[test]
fn history_inside_the_state_folder_stays() {
    let mut sandbox = with_installed(&["hook-log"]);
    sandbox.set_env("XDG_STATE_HOME", sandbox.path("~/.local/share"));
    let copy = sandbox.write(HISTORY, "work");
    succeed(&sandbox, "add log");
    succeed(&sandbox, "uninstall --yes");
    assert_eq!(sandbox.files("~"), [copy]);
}

#[test]
#[cfg(unix)]
fn history_stays_if_the_state_folder_is_a_link_to_its_folder() {
    let sandbox = with_installed(&["hook-log"]);
    let copy = sandbox.write(HISTORY, "work");
    std::os::unix::fs::symlink("share", sandbox.path("~/.local/state")).unwrap();
    succeed(&sandbox, "add log");
    succeed(&sandbox, "uninstall --yes");
    assert!(copy.exists());
}

#[test]
fn from_the_root_folder_files_are_named_from_the_home() {
    let sandbox = with_installed(&["hook-log"]);
    let told = succeed(&sandbox, "init --yes --scope project --client codex --client claude");
    assert!(told.stderr.contains("start Claude Code in"), "{told}");
    let outcome = run_in(&sandbox, "/", "uninstall --yes");
    assert!(outcome.stdout.contains("Removed hook-log from ~"), "{outcome}");
}
