//! Files that cannot give their values.

use std::fs;
use std::os::unix::fs::{PermissionsExt, symlink};

use expect_test::expect;
use hookset_testkit::{Sandbox, payload};

use crate::{HOOK, planted, secret, shown};

fn fifo(sandbox: &Sandbox, path: impl AsRef<std::path::Path>) {
    _ = fs::remove_file(sandbox.path(&path));
    assert_eq!(sandbox.program("mkfifo").arg(sandbox.path(path)).output().code, 0);
}

#[test]
fn they_are_named_with_the_reason_and_told_once() {
    let sandbox = planted();
    sandbox.write("compose.yml", "services: {}\n");
    sandbox.write("~/.zshrc", "export EDITOR=vi\n");
    sandbox.write("store.p12", b"0\x82\x04\x02\x01\x03");
    fifo(&sandbox, ".env.local");
    symlink("/dev/null", sandbox.path(".env.masked")).unwrap();
    symlink("missing", sandbox.path(".env.dangling")).unwrap();
    symlink(".env.loop", sandbox.path(".env.loop")).unwrap();
    fs::File::create(sandbox.path("big.tfstate")).unwrap().set_len(65 << 20).unwrap();
    expect![[r#"
        exit 0
        --- stdout
        .env
        compose.yml
        ~/.zshrc
        --- stderr
        hook-redact: .env.local is not covered: it is a FIFO (named pipe), which is never opened
        hook-redact: .env.loop is not covered: it is unreadable
        hook-redact: big.tfstate is not covered: it is too large (over 64 MiB)
        hook-redact: store.p12 is not covered: it is not text
    "#]]
    .assert_eq(&sandbox.run(HOOK).arg("files").output().snapshot());

    let told = sandbox.run(HOOK).send(payload::session_start("startup")).message().unwrap();
    assert_eq!(
        [".env.local", "big.tfstate", "store.p12"].map(|file| told.contains(file)),
        [true, true, false]
    );
    let later = sandbox.run(HOOK).send(payload::bash("cat .env.local").succeeded(&secret()));
    assert!(later.stdout.contains("[redacted: API_KEY]") && later.message().is_none(), "{later}");
}

#[test]
fn an_unreadable_file_is_not_listed_as_covered() {
    let sandbox = planted();
    fs::set_permissions(sandbox.path(".env"), fs::Permissions::from_mode(0o000)).unwrap();
    // Root reads it all the same.
    let is_readable = fs::read(sandbox.path(".env")).is_ok();
    let listed = sandbox.run(HOOK).arg("files").output();
    assert_eq!(
        (listed.stdout == ".env\n", listed.stderr.contains("unreadable")),
        (is_readable, !is_readable)
    );
}

#[test]
fn a_fifo_in_place_of_state_options_or_settings_holds_nothing_up() {
    let sandbox = planted();
    sandbox.run(HOOK).send(payload::session_start("startup"));
    sandbox.mkdir(".claude");
    sandbox.files("~/.local/state").iter().for_each(|file| fifo(&sandbox, file));
    [".claude/hookset.json", "package.json", ".env.example", "~/.claude.json"]
        .iter()
        .for_each(|file| fifo(&sandbox, file));
    assert_eq!(shown(&sandbox, &secret()), "[redacted: API_KEY]");
    assert_eq!(sandbox.run(HOOK).send(payload::session_start("startup")).code, 0);
}
