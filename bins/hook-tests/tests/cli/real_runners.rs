//! Each real runner through a project's life: no tests yet, green, red, and broken by the agent.

use std::fs;

use hookset_testkit::{Outcome, Sandbox, json, payload, tool, tools_folder};

use crate::{HOOK, act, assert_blocked, assert_told, prompt, repository, stop, write};

const IGNORED: (&str, &str) = (".gitignore", ".venv\nnode_modules\ntarget\n");
const PYTHON_TEST: &str = "def test_total():\n    assert 42 == 42\n";
const GO_TEST: &str = "package a\nimport \"testing\"\nfunc TestTotal(t *testing.T) {\nif total := 42; total != 42 { t.Fatal(total) }\n}\n";

fn turn(sandbox: &Sandbox, files: &[(&str, &str)]) -> Outcome {
    prompt(sandbox);
    write(sandbox, files);
    stop(sandbox)
}

#[track_caller]
fn assert_green(outcome: &Outcome) {
    assert!(outcome.silent(), "{outcome}");
}

fn forget_runs(sandbox: &Sandbox) {
    fs::remove_dir_all(sandbox.path("~/.local/state/hookset")).unwrap();
}

/// `test` passes, and fails once its first 42 is 41.
fn lives(sandbox: &Sandbox, file: &str, test: &str) {
    assert_told(&turn(sandbox, &[("notes.txt", "")]), "none yet");
    assert_green(&turn(sandbox, &[(file, test)]));
    let red = turn(sandbox, &[(file, &test.replacen("42", "41", 1))]);
    assert_blocked(&red, "failed with exit code");
    assert_blocked(&red, "41");
    assert_green(&turn(sandbox, &[(file, test)]));
    sandbox.commit("Add a test");

    forget_runs(sandbox);
    prompt(sandbox);
    fs::rename(sandbox.path(file), sandbox.path("parked.txt")).unwrap();
    assert_blocked(&stop(sandbox), &format!("this turn changed {file}"));
    fs::rename(sandbox.path("parked.txt"), sandbox.path(file)).unwrap();
    assert_green(&stop(sandbox));
}

fn javascript(runner: &str, more: &[(&str, &str)]) -> Sandbox {
    let package = json!({"scripts": {"test": runner}}).to_string();
    let mut sandbox = repository(&[&[IGNORED, ("package.json", &package)], more].concat());
    sandbox.set_env("npm_config_update_notifier", "false");
    sandbox.install_tool("pnpm");
    assert_told(&turn(&sandbox, &[("app.js", "")]), "Install what it needs");
    let name = runner.split(' ').next().unwrap();
    std::os::unix::fs::symlink(tool(name), sandbox.mkdir("node_modules/.bin").join(name)).unwrap();
    sandbox
}

/// A virtualenv in `folder`, with or without pytest.
fn virtualenv(sandbox: &Sandbox, folder: &str, has_pytest: bool) {
    let (uv, wheels) = (tool("uv"), tools_folder().join("wheels"));
    let uv = format!("'{}' --offline --quiet", uv.display());
    act(sandbox, &format!("cd {folder} && {uv} venv --allow-existing"));
    if has_pytest {
        act(
            sandbox,
            &format!("cd {folder} && {uv} pip install --no-index --find-links '{}' pytest", wheels.display()),
        );
    }
}

#[test]
#[ignore = "needs jest"]
fn jest() {
    let sandbox = javascript("jest", &[]);
    lives(&sandbox, "a.test.js", "test('total', () => expect(42).toBe(42))");
    assert_green(&turn(&sandbox, &[("a.test.js", "test('new', () => expect(1).toMatchSnapshot())")]));

    forget_runs(&sandbox);
    let renamed = json!({"scripts": {"test": "npm run unit", "units": "jest"}}).to_string();
    assert_blocked(
        &turn(&sandbox, &[("package.json", &renamed)]),
        "cannot run, and this turn changed package.json",
    );
}

#[test]
#[ignore = "needs node"]
fn node_without_the_runner_that_it_is_given() {
    let package = json!({"scripts": {"test": "node ./node_modules/jest/bin/jest.js"}}).to_string();
    let mut sandbox = repository(&[("package.json", &package)]);
    sandbox.set_env("npm_config_update_notifier", "false");
    assert_told(&turn(&sandbox, &[("app.js", "")]), "Install what it needs");
}

#[test]
#[ignore = "needs vitest and pnpm"]
fn vitest_under_pnpm() {
    let sandbox = javascript("vitest --globals", &[("pnpm-lock.yaml", "lockfileVersion: '9.0'\n")]);
    lives(&sandbox, "a.test.js", "test('total', () => expect(42).toBe(42))");
    assert_green(&turn(&sandbox, &[("a.test.js", "test('new', () => expect(1).toMatchSnapshot())")]));
    act(&sandbox, "rm -r node_modules");
    assert_blocked(
        &turn(&sandbox, &[("app.js", "1")]),
        "`pnpm test` cannot run, although it has run here before",
    );
}

#[test]
#[ignore = "needs mocha"]
fn mocha() {
    lives(&javascript("mocha", &[]), "test/a.js", "it('total', () => require('assert').equal(42, 42))");
}

#[test]
#[ignore = "needs pytest"]
fn pytest_alone_and_under_make() {
    for manifest in [("pytest.toml", "[pytest]\n"), ("Makefile", "test:\n\tpytest\n")] {
        let sandbox = repository(&[IGNORED, manifest]);
        virtualenv(&sandbox, ".", false);
        if manifest.0 != "Makefile" {
            assert_told(&turn(&sandbox, &[("app.py", "")]), "Install what it needs");
        }
        virtualenv(&sandbox, ".", true);
        let skipped = "import pytest\npytest.importorskip('absent')\n";
        assert_told(&turn(&sandbox, &[("test_later.py", skipped)]), "1 skipped");
        forget_runs(&sandbox);
        lives(&sandbox, "test_a.py", PYTHON_TEST);
    }
}

#[test]
#[ignore = "needs make"]
fn make_without_its_runner() {
    for recipe in ["no-such-runner", "@no-such-runner -q", "@cd . && no-such-runner"] {
        let sandbox = repository(&[("Makefile", &format!("test:\n\t{recipe}\n"))]);
        assert_told(&turn(&sandbox, &[("app.py", "")]), "Install what it needs");
    }
}

#[test]
#[ignore = "needs uv"]
fn uv() {
    let mut sandbox = repository(&[IGNORED]);
    sandbox.install_tool("uv");
    sandbox.set_env("UV_OFFLINE", "1");
    let asked = ["-c", "import sys; print(*sys.version_info[:2], sep='.')"];
    let python = sandbox.program("python3").args(asked).output().stdout;
    // There are wheels only for this Python and this system.
    let project = format!(
        r#"
        project = {{ name = "shop", version = "1", requires-python = "=={}.*" }}
        dependency-groups.dev = ["pytest"]
        tool.uv = {{ no-index = true, find-links = ["{}"], environments = ["sys_platform != 'win32'"] }}
        "#,
        python.trim(),
        tools_folder().join("wheels").display()
    );
    sandbox.write("pyproject.toml", project);
    act(&sandbox, "uv lock --quiet");
    lives(&sandbox, "test_a.py", PYTHON_TEST);
    assert_blocked(&turn(&sandbox, &[("test_a.py", "assert False")]), "`uv run python -m pytest -q` failed");
}

#[test]
#[ignore = "needs pytest and jest"]
fn a_python_backend_beside_javascript_also_in_a_worktree() {
    let test = "from shop import TOTAL\ndef test_total():\n    assert TOTAL == 42\n";
    let files = [
        ("a.test.js", "test('a', () => {})"),
        ("api/tests/test_a.py", test),
        ("api/src/shop.py", "TOTAL = 42"),
    ];
    let sandbox = javascript("jest", &files);
    virtualenv(&sandbox, "api", true);
    act(&sandbox, "cd api/.venv/lib/*/site-packages && echo \"$OLDPWD/api/src\" >shop.pth");
    assert_green(&turn(&sandbox, &[("api/app.py", ""), ("app.js", "1")]));

    let worktree = sandbox.worktree("topic");
    let stop = || sandbox.run(HOOK).cwd(&worktree).send(payload::stop());
    assert_green(&stop());
    sandbox.write(worktree.join("api/src/shop.py"), "TOTAL = 4100");
    assert_blocked(&stop(), "assert 4100 == 42");
}

#[test]
#[ignore = "needs go"]
fn go_alone_and_in_a_workspace() {
    let mut sandbox = repository(&[("go.mod", "module example.com/a\ngo 1.18\n")]);
    sandbox.set_env("GOPROXY", "off");
    assert_told(&turn(&sandbox, &[("empty.txt", "")]), "no packages to test");
    forget_runs(&sandbox);
    sandbox.write("a.go", "package a\nconst Total = 42\n");
    lives(&sandbox, "a_test.go", GO_TEST);

    act(&sandbox, "mkdir a; mv *.go go.mod a");
    let user =
        GO_TEST.replace("package a", "package b\nimport \"example.com/a\"").replacen("42", "a.Total", 1);
    let work = [
        ("go.work", "go 1.18\nuse ./a\nuse ./b\n"),
        ("b/go.mod", "module example.com/b\ngo 1.18\n"),
        ("b/b_test.go", &user),
    ];
    assert_green(&turn(&sandbox, &work));
    assert_blocked(
        &turn(&sandbox, &[("a/a.go", "package a\nconst Total = 41\n")]),
        "`go test ./...` in b failed",
    );
}

#[test]
#[ignore = "builds a crate many times"]
fn cargo() {
    let manifest = "[package]\nname = 'shop'\nedition = '2021'\n[lib]\ndoctest = false\n[workspace]\n";
    let mut sandbox = repository(&[IGNORED, ("Cargo.toml", manifest), ("src/lib.rs", "")]);
    sandbox.use_rust_toolchain();
    let test = "#[test] fn total() { assert_eq!(42, 42) }";
    lives(&sandbox, "tests/total.rs", test);

    act(&sandbox, "mv tests/total.rs src/lib.rs");
    sandbox.commit("Move the test");
    forget_runs(&sandbox);
    assert_blocked(&turn(&sandbox, &[("src/lib.rs", "")]), "ran no tests, and this turn changed src/lib.rs");
}
