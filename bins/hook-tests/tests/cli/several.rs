//! Repositories in which more than one suite can be found.

use hookset_testkit::{Sandbox, json};

use crate::{HOOK, assert_blocked, prompt, ran, repository, stop, write};

type Files<'a> = &'a [(&'a str, &'a str)];

const JEST: &str = r#"{"scripts": {"test": "jest"}}"#;
const BACKEND: (&str, &str) = ("backend/tests/test_a.py", "");

/// A repository whose runners only note their name and folder.
fn noting(files: Files) -> Sandbox {
    let sandbox = repository(files);
    for name in ["cargo", "go", "make", "npm", "pytest"] {
        let note = format!(r#"echo "{name}${{PWD#"$CLAUDE_PROJECT_DIR"}}" >>~/runs; test ! -e red"#);
        sandbox.script(sandbox.bin().join(name), &note);
    }
    sandbox
}

fn tested_after(sandbox: &Sandbox, file: &str) -> String {
    let text = std::fs::read_to_string(sandbox.path(file)).unwrap_or_default();
    sandbox.write(file, text + "\n");
    let outcome = stop(sandbox);
    assert!(outcome.silent(), "{outcome}");
    ran(sandbox).join(" ")
}

#[test]
fn each_suite_is_found_unless_another_runs_it() {
    let cases: &[(Files, &str)] = &[
        (&[("package.json", JEST), BACKEND], "node backend:pytest"),
        (&[("package.json", JEST), ("pytest.toml", "")], "node pytest"),
        (&[("Makefile", "check:\n\truff check backend\n"), BACKEND], "make backend:pytest"),
        (
            &[("Makefile", "check: env\n\truff .\nenv:\n\tpip install pytest\n"), ("test_a.py", "")],
            "make pytest",
        ),
        (&[("Makefile", "check:\n\tyarn eslint src test\n"), ("package.json", JEST)], "make node"),
        (&[("Makefile", "test:\n\t$(CARGO) test\n"), ("Cargo.toml", ""), ("test_a.py", "")], "make pytest"),
        (&[("Makefile", "test:\n\t./all.sh\n"), ("Cargo.toml", ""), ("test_a.py", "")], "make"),
        (&[("Makefile", "check: py\r\npy:\r\n\tcd backend && pytest\r\n"), BACKEND], "make"),
        (
            &[("Makefile", "test:\n\t$(MAKE) -C backend test\n"), ("backend/Makefile", "test:\n"), BACKEND],
            "make",
        ),
        (
            &[("package.json", r#"{"scripts": {"test": "npm run py", "py": "pytest backend"}}"#), BACKEND],
            "node",
        ),
        (&[("package.json", r#"{"scripts": {"test": "pnpm -r test"}}"#), ("a/package.json", JEST)], "node"),
        (
            &[("package.json", r#"{"scripts": {"test": "turbo run test:ci"}}"#), ("a/package.json", JEST)],
            "node",
        ),
        (
            &[
                ("package.json", r#"{"scripts": {"test": "pnpm -r build && mocha --recursive test"}}"#),
                ("a/package.json", JEST),
            ],
            "node a:node",
        ),
        (
            &[
                ("package.json", r#"{"workspaces": ["apps/*"], "scripts": {"test": "npm test -ws"}}"#),
                ("apps/a/package.json", JEST),
                ("site/package.json", JEST),
            ],
            "node site:node",
        ),
        (&[("backend/Makefile", "check:\n\tpytest\n"), BACKEND], "backend:pytest"),
        (&[("Makefile", "test:\n\t$(MAKE) unit\n"), ("a/Makefile", "test:\n")], "make a:make"),
        (
            &[("Makefile", "test:\n\tfor d in *; do $(MAKE) -C $$d test; done\n"), ("a/Makefile", "test:\n")],
            "make",
        ),
        (
            &[("package.json", "{}"), ("apps/a/package.json", JEST), ("apps/b/package.json", JEST)],
            "apps/a:node apps/b:node",
        ),
        (
            &[
                ("Cargo.toml", "[workspace]\nexclude = [\n\"b\"]"),
                ("a/Cargo.toml", ""),
                ("b/Cargo.toml", ""),
                ("c/Cargo.toml", "[workspace]"),
            ],
            "cargo b:cargo c:cargo",
        ),
        (
            &[("go.work", "use (\n./a\n./b\n)"), ("a/go.mod", ""), ("b/go.mod", ""), ("c/go.mod", "")],
            "a:go b:go",
        ),
        (&[("go.work", "use .\nuse ./a"), ("go.mod", ""), ("a/go.mod", "")], "go a:go"),
        (&[("shop/__init__.py", ""), ("shop/tests/test_a.py", ""), ("shop/tests/conftest.py", "")], "pytest"),
        (
            &[
                ("go.mod", ""),
                ("site/manage.py", ""),
                ("site/app/tests/test_a.py", ""),
                ("scripts/test_db.py", ""),
            ],
            "go",
        ),
        (
            &[
                ("go.mod", ""),
                (".gitignore", "cache/"),
                ("cache/package.json", JEST),
                ("examples/a/package.json", JEST),
                ("tests/case/Cargo.toml", ""),
                ("vendor/a/go.mod", ""),
            ],
            "go",
        ),
    ];
    for (files, names) in cases {
        let described = repository(files).run(HOOK).arg("--describe").output().json();
        let commands = described["commands"].as_array().unwrap().iter();
        let found: Vec<_> = commands.map(|command| command["option"][1].as_str().unwrap()).collect();
        assert_eq!(found.join(" "), *names, "{files:?}");
    }
}

#[test]
fn a_suite_runs_when_its_files_change() {
    let sandbox = noting(&[("package.json", JEST), BACKEND]);
    assert_eq!(tested_after(&sandbox, "backend/app.py"), "pytest/backend");
    assert_eq!(tested_after(&sandbox, "src/app.js"), "npm");
    assert_eq!(tested_after(&sandbox, "package.json"), "npm");
    assert_eq!(tested_after(&sandbox, "backend/static/a.js"), "npm pytest/backend");
    assert_eq!(tested_after(&sandbox, "shared/money.py"), "npm pytest/backend");
    sandbox.write("backend/red", "");
    assert_blocked(&stop(&sandbox), "`pytest -q` in backend failed");
}

#[test]
fn a_module_is_tested_with_those_that_depend_on_it() {
    let sandbox = noting(&[
        ("go.work", "use (\n./a\n./b\n./c\n./d\n)"),
        ("a/go.mod", "module example.com/a"),
        ("b/go.mod", "module example.com/b"),
        ("b/b.go", "import \"example.com/a/money\""),
        ("c/go.mod", "module example.com/c\nreplace x => ../b"),
        ("d/go.mod", "module example.com/ab"),
    ]);
    assert_eq!(tested_after(&sandbox, "a/a.go"), "go/a go/b go/c");
    assert_eq!(tested_after(&sandbox, "c/c.go"), "go/c");
    assert_eq!(tested_after(&sandbox, "go.work"), "go/a go/b go/c go/d");
    assert_eq!(tested_after(&sandbox, "README.md"), "");

    let sandbox = noting(&[
        ("a/package.json", r#"{"name": "@shop/a", "scripts": {"test": "jest"}}"#),
        ("b/package.json", r#"{"dependencies": {"@shop/a": "*"}, "scripts": {"test": "jest"}}"#),
    ]);
    assert_eq!(tested_after(&sandbox, "a/a.js"), "npm/a npm/b");
    assert_eq!(tested_after(&sandbox, "b/b.js"), "npm/b");
}

#[test]
fn a_found_suite_can_be_given_another_command_or_none() {
    let sandbox = noting(&[("package.json", JEST), BACKEND]);
    sandbox.options(json!({"tests": {"suites": {"node": "", "backend:pytest": "go", "web": ""}}}));
    prompt(&sandbox);
    assert_eq!(tested_after(&sandbox, "app.js"), "");
    assert_eq!(tested_after(&sandbox, "backend/app.py"), "go/backend");
    let described = sandbox.run(HOOK).arg("--describe").output().json();
    assert_eq!(
        described["findings"],
        json!(["test command for node: none", "test command for backend:pytest: go"])
    );
    let problem = "`tests.suites`: no suite that was found is called `web`; there are: node, backend:pytest";
    assert_eq!(described["problems"], json!([problem]));
}

#[test]
fn a_suite_that_cannot_start_does_not_use_up_the_blocks_of_another() {
    let sandbox = noting(&[("package.json", JEST), BACKEND]);
    sandbox.script(sandbox.bin().join("pytest"), "echo 'python: No module named pytest'; false");
    for round in 0..5 {
        write(&sandbox, &[("red", ""), ("shared.py", &round.to_string())]);
        assert_blocked(&stop(&sandbox), "`npm test` failed");
        std::fs::remove_file(sandbox.path("red")).unwrap();
        assert!(!stop(&sandbox).blocked());
    }
}

#[test]
fn giving_up_on_one_suite_does_not_let_another_break() {
    let sandbox = noting(&[("package.json", JEST), BACKEND]);
    for file in ["red", "backend/red"] {
        prompt(&sandbox);
        sandbox.write(file, "");
        assert_eq!([(); 4].map(|()| stop(&sandbox).code), [2, 2, 2, 0], "{file}");
    }
}

#[test]
fn any_manifest_is_read_without_an_error() {
    let pieces = "test|check|:|=|:=|\n|\r\n|\t|#| |é|../|./|$(MAKE)|exclude|[workspace]|module|use|{|\"|\0|a";
    let pieces: Vec<_> = pieces.split('|').collect();
    let (sandbox, mut random) = (Sandbox::new(), fastrand::Rng::with_seed(5));
    for _ in 0..40 {
        for name in ["Makefile", "Cargo.toml", "package.json", "go.mod", "go.work", "pytest.ini"] {
            for folder in [".", "a"] {
                let text: String =
                    (0..random.usize(..30)).map(|_| pieces[random.usize(..pieces.len())]).collect();
                sandbox.write(format!("{folder}/{name}"), text);
            }
        }
        assert_eq!(sandbox.run(HOOK).arg("--describe").output().json()["problems"], json!([]));
    }
}
