//! Packs, from repositories made here.
#![cfg(unix)]

use std::fs;
use std::os::unix::fs::symlink;

use expect_test::expect;
use hookset_testkit::{Sandbox, json};

use crate::{bash, cli, says, yaml};

const PACKS: &str = "~/.config/hooksmith/packs";

/// A repository whose pack, in `inner`, denies every call with `one`.
fn publisher(inner: &str) -> Sandbox {
    let repo = Sandbox::named("guards");
    repo.write(
        format!("{inner}/guard.yaml"),
        yaml(&["name: guard\non: PreToolUse\nrun: scripts/guard.sh\ndeny: true"]),
    );
    repo.write(format!("{inner}/scripts/guard.sh"), "echo one # \u{1b}[2J\n");
    repo.git_init().commit("One");
    repo
}

fn path(repo: &Sandbox) -> &str {
    repo.project().to_str().unwrap()
}

#[test]
fn a_pack_is_shown_installed_updated_and_removed() {
    let (repo, sandbox) = (publisher("."), Sandbox::new());
    let head = repo.git(&["rev-parse", "--short=12", "HEAD"]);
    assert!(cli(&sandbox, &["pack", "install", path(&repo), "--dry-run"]).stdout.contains("echo one"));
    assert!(sandbox.files(PACKS).is_empty());
    expect![[r#"
        exit 0
        --- stdout
        guard: on PreToolUse, run and deny
          $ scripts/guard.sh
          | echo one # \u{1b}[2J
        Installed `guards` at COMMIT, with 1 rule.
        Not all rules are registered: run `hookctl add hook-rules`, unless you use the plugin.
    "#]]
    .assert_eq(&cli(&sandbox, &["pack", "install", path(&repo)]).snapshot().replace(head.trim(), "COMMIT"));
    says(bash(&sandbox, "ls").reason(), "one");
    expect![[r#"
        exit 1
        --- stderr
        hook-rules: the pack `guards` is installed: update or remove it, or give --name
    "#]]
    .assert_eq(&cli(&sandbox, &["pack", "install", path(&repo)]).snapshot());
    let listed = cli(&sandbox, &["pack", "list"]).stdout;
    assert!(listed.contains("guards  1      1      /") && listed.ends_with("Z\n"), "{listed}");

    repo.write("scripts/guard.sh", "echo two");
    repo.commit("Two");
    assert_eq!(cli(&sandbox, &["pack", "update"]).code, 0);
    says(bash(&sandbox, "ls").reason(), "two");
    assert_eq!(cli(&sandbox, &["pack", "remove", "guards"]).stdout, "Removed `guards`.\n");
    assert_eq!(fs::read_dir(sandbox.path(PACKS)).unwrap().count(), 0);
}

#[test]
fn a_pin_holds_through_updates() {
    let repo = publisher("packs/strict");
    repo.git(&["tag", "v1"]);
    let first = repo.git(&["rev-parse", "--short", "HEAD"]);
    repo.write("packs/strict/scripts/guard.sh", "echo two");
    repo.commit("Two");
    let url = format!("file://{}", path(&repo));
    for args in [
        &[&format!("{url}/.git/packs/strict#v1"), "--yes"][..],
        &[&url, "--ref", first.trim(), "--path", "packs/strict"],
    ] {
        let sandbox = Sandbox::new();
        let installed = cli(&sandbox, &[&["pack", "install"], args].concat());
        assert_eq!(cli(&sandbox, &["pack", "update", "strict"]).code, 0, "{installed}");
        says(bash(&sandbox, "ls").reason(), "one");
        cli(&sandbox, &["pack", "update", "strict", "--ref", "HEAD"]);
        says(bash(&sandbox, "ls").reason(), "two");
    }
}

#[test]
fn hooksmiths_sources_and_packinfo_work() {
    let (repo, mut sandbox) = (publisher("packs/strict"), Sandbox::new());
    // Git is told to take this name from the local repository, and may use nothing but files.
    let config = format!(
        "[url \"file://{0}\"]\n insteadOf = https://github.com/team/rules.git\n insteadOf = https://github.com/team/rules\n",
        path(&repo)
    );
    sandbox.write("~/.gitconfig", config);
    sandbox.set_env("GIT_ALLOW_PROTOCOL", "file");
    for (source, name) in
        [("team/rules/packs/strict", "a"), ("https://github.com/team/rules/packs/strict", "b")]
    {
        let outcome = cli(&sandbox, &["pack", "install", source, "--name", name]);
        assert_eq!(outcome.code, 0, "{outcome}");
    }
    let info = "source=team/rules/packs/strict\nrepo=https://github.com/team/rules.git\nsubpath=packs/strict\ninstalled=2026-01-01T00:00:00Z\n";
    sandbox.write(format!("{PACKS}/old/.packinfo"), info);
    assert_eq!(cli(&sandbox, &["pack", "update", "old"]).code, 0);
    assert!(sandbox.path(format!("{PACKS}/old/guard.yaml")).exists());
}

#[test]
fn a_failed_or_killed_update_keeps_the_old_pack() {
    let (repo, sandbox) = (publisher("."), Sandbox::new());
    cli(&sandbox, &["pack", "install", path(&repo)]);
    let fails = |cause: &str| {
        let outcome = cli(&sandbox, &["pack", "update"]);
        assert!(
            outcome.code == 1 && outcome.stderr.contains("stays as it was") && outcome.stderr.contains(cause),
            "{outcome}"
        );
        says(bash(&sandbox, "ls").reason(), "one");
    };
    repo.git(&["rm", "-q", "scripts/guard.sh"]);
    repo.commit("Lose the script");
    fails("more problems");
    repo.write("guard.yaml", "rules: [");
    repo.commit("Break it");
    fails("no rules");
    fs::remove_dir_all(repo.project()).unwrap();
    fails("git: ");

    fs::rename(sandbox.path(format!("{PACKS}/guards")), sandbox.path(format!("{PACKS}/.guards.replaced")))
        .unwrap();
    says(bash(&sandbox, "ls").reason(), "one");
    fails("git: ");
    assert_eq!(fs::read_dir(sandbox.path(PACKS)).unwrap().count(), 1);
}

#[test]
fn nothing_leaves_the_packs_folder() {
    let (repo, sandbox) = (publisher("."), Sandbox::new());
    let outside =
        sandbox.write("outside/secret.yaml", yaml(&["{name: s, on: Stop, prompt: x, context: true}"]));
    symlink(&outside, repo.path("link.yaml")).unwrap();
    symlink(outside.parent().unwrap(), repo.path("folder")).unwrap();
    repo.commit("Links");
    for args in [
        ["--name", "../up"],
        ["--name", ".."],
        ["--path", "../.."],
        ["--path", "folder"],
        ["--ref", "--help"],
        ["--ref", "v9"],
    ] {
        let outcome = cli(&sandbox, &[&["pack", "install", path(&repo)], &args[..]].concat());
        assert!(outcome.failed(), "{args:?}: {outcome}");
    }
    assert!(
        cli(&sandbox, &["pack", "remove", ".."]).failed()
            && cli(&sandbox, &["pack", "install", "./gone"]).failed()
    );
    assert!(cli(&sandbox, &["pack", "install", path(&repo)]).stdout.contains("Left out link.yaml"));
    assert_eq!(sandbox.files("~/.config").len(), 3);
}

#[test]
fn a_plain_folder_is_a_pack_too() {
    let sandbox = Sandbox::new();
    sandbox.write("mine/a.yml", yaml(&["{name: a, on: PreToolUse, match: command =~ x, deny: No.}"]));
    sandbox.write("mine/compose.yaml", "services: {}\n");
    assert_eq!(cli(&sandbox, &["pack", "install", "mine/"]).code, 0);
    assert_eq!(cli(&sandbox, &["list", "--json"]).json()[0]["scope"], json!("pack"));
    assert!(bash(&sandbox, "ls").silent());
}
