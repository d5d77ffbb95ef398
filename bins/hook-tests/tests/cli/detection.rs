use hookset_testkit::{Sandbox, json, payload};

use crate::{HOOK, ran, repository, stop, write};

const SCRIPT: &str = r#"{"scripts": {"test": "jest"}}"#;

fn found(sandbox: &Sandbox) -> String {
    sandbox.run(HOOK).arg("--describe").output().json()["findings"][0].as_str().unwrap().into()
}

#[test]
fn the_project_s_own_command_is_found() {
    let cases: [(&[(&str, &str)], &str); 19] = [
        (&[("Makefile", "\u{feff}lint test: build\r\n"), ("Cargo.toml", "")], "make test"),
        (&[("GNUmakefile", "check:\n")], "make check"),
        (&[("Makefile", ".PHONY: test\ntest := 1\nunit-test:\n"), ("Cargo.toml", "")], "cargo test"),
        (&[("Cargo.toml", "[package]\n[workspace]\n")], "cargo test --workspace"),
        (&[("package.json", SCRIPT)], "npm test"),
        (&[("package.json", SCRIPT), ("pnpm-lock.yaml", "")], "pnpm test"),
        (&[("package.json", SCRIPT), ("yarn.lock", "")], "yarn test"),
        (&[("package.json", SCRIPT), ("bun.lock", "")], "bun run test"),
        (
            &[("package.json", "\u{feff}{\"packageManager\": \"pnpm@9\", \"scripts\": {\"test\": \"x\"}}")],
            "pnpm test",
        ),
        (
            &[("package.json", r#"{"scripts": {"test": "echo no test specified"}}"#), ("go.mod", "")],
            "go test ./...",
        ),
        (&[("pyproject.toml", "[tool.pytest]"), ("uv.lock", "")], "uv run python -m pytest -q"),
        (&[("tests/unit/test_a.py", ""), ("uv.lock", "")], "uv run python -m pytest -q"),
        (&[("pytest.ini", ""), ("poetry.lock", "")], "poetry run python -m pytest -q"),
        (&[("pytest.toml", ""), ("uv.lock", "")], "uv run python -m pytest -q"),
        (
            &[("setup.py", ""), ("src/shop/tests/test_a.py", ""), ("uv.lock", "")],
            "uv run python -m pytest -q",
        ),
        (
            &[("package.json", r#"{"scripts": {"test": "vitest"}, "devDependencies": {"vitest": "^2.1"}}"#)],
            "npm test -- --run",
        ),
        (
            &[("package.json", r#"{"scripts": {"test": "vitest"}, "devDependencies": {"vitest": "^3.1"}}"#)],
            "npm test",
        ),
        (&[("package.json", "{,}")], "npm test"),
        (&[("go.mod", "")], "go test ./..."),
    ];
    for (files, command) in cases {
        let sandbox = Sandbox::new();
        files.iter().for_each(|(name, text)| drop(sandbox.write(name, text)));
        assert_eq!(found(&sandbox), format!("test command: {command}"));
    }
    assert_eq!(found(&Sandbox::new()), "no test command was found");
}

#[test]
fn the_project_s_virtualenv_replaces_an_inherited_one() {
    let mut sandbox = Sandbox::awkward();
    sandbox.write("test_app.py", "");
    sandbox.script("venv/bin/python", r#"echo "$VIRTUAL_ENV $* $(command -v foreign)" >>~/runs"#);
    sandbox.script(sandbox.bin().join("foreign"), "");
    let foreign = sandbox.root().to_owned();
    sandbox.set_env("VIRTUAL_ENV", foreign);
    assert!(stop(&sandbox).silent());
    assert_eq!(sandbox.normalize(&ran(&sandbox)[0]), "[PROJECT]/venv -m pytest -q ");
}

#[test]
fn dir_is_where_the_command_is_found_and_run() {
    let sandbox = Sandbox::new();
    sandbox.write("web/package.json", SCRIPT);
    sandbox.script(sandbox.bin().join("npm"), r#"echo "$PWD $CI $*"; false"#);
    let reason = sandbox.run(HOOK).args(["--dir", "web"]).send(payload::stop()).snapshot();
    assert!(
        reason.contains("`npm test` in web failed") && reason.contains("[PROJECT]/web  test"),
        "{reason}"
    );
}

#[test]
fn ci_is_set_only_for_a_runner_that_would_watch() {
    for (script, ci) in [
        ("jest", ""),
        ("vitest", ""),
        ("vitest run && tsc", ""),
        ("vitest && tsc", "true"),
        ("npm run unit", "true"),
        ("react-scripts test", "false"),
    ] {
        let sandbox = Sandbox::new();
        sandbox.write("package.json", json!({"scripts": {"test": script, "unit": "vitest"}}).to_string());
        sandbox.write("node_modules/vitest/package.json", r#"{"version": "1.6.0"}"#);
        sandbox.script(sandbox.bin().join("npm"), r#"echo "$CI" >>~/runs"#);
        assert!(stop(&sandbox).silent());
        assert_eq!(ran(&sandbox), [ci], "{script}");
    }
}

#[test]
fn a_worktree_borrows_the_main_checkout_s_tools_and_tests_its_own_code() {
    let sandbox = repository(&[
        (".gitignore", ".venv\nnode_modules\n"),
        ("api/tests/test_a.py", ""),
        ("api/lib/a.py", ""),
        ("web/package.json", SCRIPT),
    ]);
    sandbox.script(sandbox.bin().join("npm"), "jest");
    write(
        &sandbox,
        &[
            ("api/.venv/bin/python", r#"#!echo "$PYTHONPATH" >>~/runs"#),
            ("api/.venv/lib/python3/site-packages/a.pth", &sandbox.path("api/lib").to_string_lossy()),
            ("web/node_modules/.bin/jest", r#"#!echo "$PWD" >>~/runs"#),
        ],
    );
    let worktree = sandbox.worktree("topic");
    let outcome = sandbox.run(HOOK).cwd(&worktree).send(payload::stop());
    assert!(outcome.silent(), "{outcome}");
    let seen = ran(&sandbox).join(" ").replace(&*worktree.to_string_lossy(), "");
    assert_eq!(seen, "/api/lib:/api /web");
}
