//! With scripts in place of the formatters, each of which writes its own name.

use std::fs::{self, File, Permissions};
use std::os::unix::fs::{PermissionsExt, symlink};
use std::time::SystemTime;

use expect_test::expect;
use hookset_testkit::{Sandbox, json, payload, token};

use crate::{formatted, stand_in, write};

fn with_formatters() -> Sandbox {
    crate::with_formatters("printf NAME")
}

fn python() -> Sandbox {
    let sandbox = with_formatters();
    sandbox.write("ruff.toml", "");
    sandbox
}

#[test]
fn only_the_formatter_that_is_set_up_runs() {
    let pre_commit = "repos:\r\n- repo: x\r\n  hooks:\r\n  - id: ruff\r\n  - id: 'black' # pinned\r\n";
    let needs_prettier = r#"{"devDependencies": {"prettier": "3"}}"#;
    for (files, path, formatter) in [
        (&[][..], "a.py", "none"),
        (&[("pyproject.toml", "[project]\n# [tool.black]"), ("package.json", "{}")], "a.py", "none"),
        (&[("package.json", r#"{"description": "prettier"}"#)], "a.ts", "none"),
        (&[("../.prettierrc", "")], "a.ts", "none"),
        (&[("Cargo.toml", ""), ("ruff.toml", "")], "README.md", "none"),
        (&[("Cargo.toml", "")], "src/a.rs", "rustfmt"),
        (&[("api/go.mod", "")], "api/a.go", "gofmt"),
        (&[("pyproject.toml", "\u{feff}[tool.ruff.lint]\r\n")], "a.py", "ruff"),
        (&[("pyproject.toml", "[tool.ruff]\n[tool.black]")], "a.py", "black"),
        (&[("pyproject.toml", "[tool.ruff.format]\n[tool.black]")], "a.py", "ruff"),
        (&[("ruff.toml", ""), (".pre-commit-config.yaml", pre_commit)], "a.py", "black"),
        (&[("ruff.toml", ""), ("old/pyproject.toml", "[tool.black]")], "old/x/a.py", "black"),
        (&[("package.json", needs_prettier)], "a.md", "prettier"),
        (&[("biome.json", "{}"), ("prettier.config.mjs", "")], "a.ts", "prettier"),
        (&[("biome.jsonc", "{}")], "a.ts", "biome"),
        (&[(".biome.json", "{}")], "a.ts", "biome"),
        (&[(".biome.jsonc", "{}")], "a.vue", "biome"),
        (&[("package.yaml", "prettier:\n  semi: false")], "a.ts", "prettier"),
        (&[("go.work", "")], "a.go", "gofmt"),
        (
            &[("biome.json", r#"{"formatter": {"enabled": false}}"#), ("package.json", needs_prettier)],
            "a.ts",
            "prettier",
        ),
        (&[("dprint.json", "{}"), ("package.json", needs_prettier)], "a.ts", "none"),
        (&[("pyproject.toml", "[tool.ruff]\n[tool.yapf]")], "a.py", "none"),
        (&[("api/ruff.toml", ""), (".pre-commit-config.yaml", pre_commit)], "api/a.py", "black"),
        (&[("ruff.toml", ""), ("Makefile", "lint:\n\truff check .\n\tblack --check .")], "a.py", "black"),
    ] {
        let sandbox = with_formatters();
        files.iter().for_each(|(name, contents)| drop(sandbox.write(name, contents)));
        assert_eq!(formatted(&sandbox, path, "none"), formatter, "{files:?}");
    }
}

#[test]
fn the_projects_own_copy_comes_first_also_in_a_worktree() {
    let sandbox = python();
    let worktree = sandbox.commit("Start").worktree("side");
    stand_in(&sandbox, ".venv/bin/ruff", "printf own");
    assert_eq!(formatted(&sandbox, "src/a.py", "x"), "own");
    let file = sandbox.write(worktree.join("a.py"), "x");
    sandbox.run("hook-format").cwd(&worktree).send(payload::write(&file, "x").succeeded(""));
    assert_eq!(sandbox.read(file), "own");
}

#[test]
fn what_is_ignored_secret_or_not_the_projects_is_left_alone() {
    let sandbox = python();
    sandbox.options(json!({"format": {"skip": ["vendor/"]}}));
    sandbox.write(".gitignore", "build/\n");
    sandbox.write(".prettierrc", "");
    symlink(sandbox.write("~/elsewhere.py", ""), sandbox.path("link.py")).unwrap();
    for path in ["build/a.py", "src/vendor/a.py", "../outside.py", "link.py", "credentials.json"] {
        assert_eq!(formatted(&sandbox, path, "x"), "x", "{path}");
    }
    assert_eq!(formatted(&sandbox, "a.py", &token::github()), token::github());
}

#[test]
fn a_file_keeps_its_mode_and_its_links() {
    let sandbox = python();
    fs::set_permissions(sandbox.write("run.py", ""), Permissions::from_mode(0o750)).unwrap();
    symlink("run.py", sandbox.path("link.py")).unwrap();
    fs::hard_link(sandbox.path("run.py"), sandbox.path("same.py")).unwrap();
    assert_eq!(formatted(&sandbox, "link.py", "x"), "ruff");
    assert_eq!(formatted(&sandbox, "link.py", "longer than that"), "ruff");
    assert_eq!(sandbox.read("same.py"), "ruff");
    assert!(sandbox.path("link.py").is_symlink());
    assert_eq!(fs::metadata(sandbox.path("run.py")).unwrap().permissions().mode() & 0o777, 0o750);
    assert_eq!(sandbox.git(&["status", "--porcelain"]).lines().count(), 4);
    assert_eq!(fs::read_dir(sandbox.temp()).unwrap().count(), 0);
}

#[test]
fn a_command_formats_what_it_wrote_and_nothing_else() {
    for (command, is_formatted) in [
        ("sed -i s/x/y/ a.py", true),
        ("cat > a.py <<EOF\nx\nEOF\nmake test", true),
        ("cat a.py", false),
        ("touch a.py", false),
        ("git checkout -- a.py", false),
        ("git show HEAD:a.py > a.py", false),
        ("grep -q y old.py && sed -i s/y/z/ old.py", false),
    ] {
        let sandbox = python();
        let old = File::options().write(true).open(sandbox.write("old.py", "x")).unwrap();
        old.set_modified(SystemTime::UNIX_EPOCH).unwrap();
        for call in [payload::bash(command).succeeded(""), payload::bash(command).failed("Exit code 1")] {
            sandbox.write("a.py", "x");
            sandbox.run("hook-format").arg("--always").send(call);
            assert_eq!(sandbox.read("a.py") == "ruff", is_formatted, "{command}");
        }
        assert_eq!(sandbox.read("old.py"), "x");
    }
}

#[test]
fn a_command_past_a_limit_is_reported() {
    let outcome = python().run("hook-format").send(payload::bash("touch {1..200}{1..200}.py").succeeded(""));
    assert!(outcome.failed() && outcome.stderr.contains("limit of 10000 paths"), "{outcome}");
}

#[test]
fn a_failed_edit_formats_nothing() {
    let sandbox = python();
    sandbox.write("a.py", "x");
    assert!(sandbox.run("hook-format").send(payload::edit("a.py", "y", "z").failed("Not found.")).silent());
}

#[test]
fn an_edit_made_meanwhile_and_an_empty_answer_cost_nothing() {
    let sandbox = python();
    stand_in(&sandbox, ".venv/bin/ruff", r#"printf newer > "$CLAUDE_PROJECT_DIR/a.py"; printf stale"#);
    assert!(write(&sandbox, "a.py", "x").silent());
    assert_eq!(sandbox.read("a.py"), "newer");
    stand_in(&sandbox, ".venv/bin/ruff", "true");
    assert_eq!(formatted(&sandbox, "a.py", "x"), "x");
}

#[test]
fn the_user_is_told_once_of_a_missing_formatter() {
    let mut sandbox = Sandbox::new();
    sandbox.set_env("PATH", sandbox.bin());
    sandbox.write("biome.json", "{}");
    expect![[r#"
        exit 0
        --- stdout
        {"systemMessage":"hook-format: this project formats with biome, which is not installed."}
    "#]]
    .assert_eq(&write(&sandbox, "a.ts", "x").snapshot());
    assert!(write(&sandbox, "a.ts", "x").silent());
    let described = sandbox.run("hook-format").arg("--describe").output().json();
    expect![[r#"["formatter: biome (from biome.json)"] ["biome.json: the project uses biome, which is not installed"]"#]].assert_eq(&format!("{} {}", described["findings"], described["problems"]));
}

#[test]
fn an_untrusted_project_runs_nothing_of_its_own() {
    let mut sandbox = python();
    sandbox.set_env("HOOKSET_TRUST", "0");
    expect![[r#"
        exit 0
        --- stdout
        {"systemMessage":"hook-format: this project is not trusted, so its formatter was not used. To allow that, run `hookctl trust` in it."}
    "#]].assert_eq(&write(&sandbox, "a.py", "x").snapshot());
    sandbox.options(json!({"format": {"commands": {"*.py": "echo project >"}}}));
    assert_eq!(formatted(&sandbox, "a.py", "x"), "x");
    sandbox.write(
        "~/.claude/hookset.json",
        json!({"format": {"commands": {"*.py": "printf user >"}}}).to_string(),
    );
    assert_eq!(formatted(&sandbox, "a.py", "x"), "user");
}

#[test]
fn broken_settings_are_reported_with_their_line_if_they_seem_to_name_a_formatter() {
    let mut told = String::new();
    for (settings, contents, path) in [
        ("pyproject.toml", "[tool.black]\nline-length = \n", "a.py"),
        ("package.json", "{\n\"prettier\": {},\n}", "a.ts"),
        ("Cargo.toml", "[package]\nedition = 2024\"\n", "src/a.rs"),
        (".pre-commit-config.yaml", "repos:\n- hooks: [{id: black]\n", "a.py"),
        (".pre-commit-config.yaml", "repos:\n- hooks: [{id: black, exclude: '(?<=a)b'}]", "a.py"),
        ("package.json", "{\"name\": ", "a.ts"),
    ] {
        let sandbox = with_formatters();
        sandbox.write(settings, contents);
        told += &sandbox.normalize(&write(&sandbox, path, "x").context().unwrap_or_default());
        told += "\n";
        assert_eq!(sandbox.read(path), "x");
    }
    expect![[r#"
        hook-format: black could not parse or format a.py, and left it as it is:
        [PROJECT]/pyproject.toml:2: string values must be quoted, expected literal string
        hook-format: prettier could not parse or format a.ts, and left it as it is:
        [PROJECT]/package.json:3: trailing comma
        hook-format: rustfmt could not parse or format src/a.rs, and left it as it is:
        [PROJECT]/Cargo.toml:2: missing opening quote, expected `"`
        hook-format: black could not parse or format a.py, and left it as it is:
        [PROJECT]/.pre-commit-config.yaml:2: mismatched bracket '{' closed by ']' at line 2, column 11
        hook-format: black could not parse or format a.py, and left it as it is:
        [PROJECT]/.pre-commit-config.yaml: the pattern `(?<=a)b` is not supported

    "#]]
    .assert_eq(&told);
}

#[test]
fn what_a_formatter_would_damage_is_left_alone() {
    let sandbox = with_formatters();
    sandbox.write(".prettierrc", "");
    assert_eq!(formatted(&sandbox, "a.md", "```yaml\na: {{ x }}\n```"), "```yaml\na: {{ x }}\n```");
    for bytes in [&b"caf\xe9"[..], b"\xff\xfea\0", b"a\0b\0"] {
        let file = sandbox.write("a.md", bytes);
        assert!(
            sandbox
                .run("hook-format")
                .arg("--always")
                .send(payload::bash("sed -i 1d a.md").succeeded(""))
                .silent()
        );
        assert_eq!(fs::read(file).unwrap(), bytes);
    }
}

#[test]
fn a_file_in_another_work_tree_is_formatted_as_from_there() {
    let sandbox = python();
    sandbox.options(json!({"format": {"skip": ["/gen"]}}));
    sandbox.commit("Start").git(&["worktree", "add", "--quiet", "inside"]);
    assert_eq!(formatted(&sandbox, "inside/gen/a.py", "x"), "x");
    assert_eq!(formatted(&sandbox, sandbox.worktree("side").join("a.py").to_str().unwrap(), "x"), "ruff");
}
