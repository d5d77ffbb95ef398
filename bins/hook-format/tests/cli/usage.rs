//! Which files a formatter gets, and with which flags.

use hookset_testkit::json;

use crate::{formatted, with_formatters, write};

const PRINT_FLAGS: &str = r#"for arg; do case $arg in
    --write|-w|--quiet|--ignore-unknown|--no-cache|--color*|--no-errors*|*skip_children*|--exclude=^?) ;; -*) printf '%s ' "$arg";;
    esac; done; printf formatted"#;

/// For each file, the flags that it is formatted with, or `-` if it is left alone.
#[track_caller]
fn check(settings: &[(&str, &str)], cases: &[(&str, &str)]) {
    let sandbox = with_formatters(PRINT_FLAGS);
    settings.iter().for_each(|(name, contents)| drop(sandbox.write(name, contents)));
    for (path, flags) in cases {
        assert_eq!(formatted(&sandbox, path, "-").trim_end_matches("formatted").trim(), *flags, "{path}");
    }
}

#[test]
fn pre_commit_gives_arguments_and_files() {
    let config = r"
exclude: twice
exclude: ^vendor/
x-args: &args [--check, -l, 100, -S]
repos:
  - repo: black
    hooks:
      - id: black
        args: *args
        files: ^(?!old/).*\.py\Z
        exclude: |
          (?x)^(
            .*/migrations/\d+.*| # made
            setup\.py
          )$
      - {id: black, args: [--line-length=79], files: ^old/}
  - repo: local
    hooks:
      - id: web
        entry: npx prettier --write --tab-width 4
        args: [--no-semi]
        types_or: [javascript, css]
";
    let cases = [
        ("src/a.py", "-l100 -S"),
        ("old/a.py", "--line-length=79"),
        ("vendor/a.py", "-"),
        ("app/migrations/0001.py", "-"),
        ("setup.py", "-"),
        ("a.mjs", "--tab-width=4 --no-semi"),
        ("a.md", "-"),
    ];
    for config in [config.to_owned(), format!("\u{feff}{}", config.replace('\n', "\r\n"))] {
        check(&[(".pre-commit-config.yaml", &config)], &cases);
    }
    let prek = "[[repos]]\nhooks = [{id = 'ruff-format', args = ['--preview'], exclude = {glob = 'gen/**'}}]";
    check(&[("prek.toml", prek)], &[("a.py", "--preview"), ("gen/a.py", "-")]);
}

#[test]
fn package_scripts_give_flags_and_files() {
    let package = json!({
        "scripts": {
            "format": "prettier --cache --log-level warn -w --single-quote 'src/**/*.+(js|ts)' '!src/gen' && eslint .",
            "format:css": "cd styles && prettier --check --print-width=120 .",
            "codegen": "prettier --write --use-tabs .",
        },
        "lint-staged": {"*.{md,mdx}": ["prettier --write --prose-wrap always"]},
    });
    check(
        &[("web/package.json", &package.to_string())],
        &[
            ("web/src/a.ts", "--single-quote"),
            ("web/src/gen/a.ts", "-"),
            ("web/styles/a.css", "--print-width=120"),
            ("web/docs/a.md", "--prose-wrap=always"),
            ("web/a.js", "-"),
        ],
    );
    check(&[(".lintstagedrc", "'*.js': prettier -w --no-semi")], &[("src/a.js", "--no-semi")]);
    for script in [
        "pnpm exec prettier --no-semi -w .",
        "yarn prettier --no-semi ./",
        "prettier --no-semi $(git ls-files)",
    ] {
        let package = json!({"scripts": {"fmt": script}}).to_string();
        check(&[("package.json", &package)], &[("src/a.js", "--no-semi")]);
    }
}

#[test]
fn recipes_give_flags_and_files() {
    let makefile = "format: deps\r\n\t@uv run black \\\r\n\t  -l 79 src $(MORE)\r\n\tcargo fmt --all -- --check --config hard_tabs=true\r\n";
    check(
        &[("Makefile", makefile), ("Cargo.toml", "")],
        &[("a.py", "-l79"), ("a.rs", "--config=hard_tabs=true")],
    );
    check(&[("justfile", "fmt:\n    python -m black -S src\n")], &[("src/a.py", "-S"), ("a.py", "-")]);
    let variables = "WIDTH ?= 99 # wide\nBLACK := black\nBLACK += -l $(WIDTH)\nlint:\n\t$(BLACK) --check ${DIRS}\nDIRS = src";
    check(&[("Makefile", variables)], &[("src/a.py", "-l99"), ("a.py", "-")]);
    for runner in ["$(PYTHON) -m black", "$(VENV)/bin/black", "poetry run black"] {
        check(&[("Makefile", &format!("fmt:\n\t{runner} -S ."))], &[("a.py", "-S")]);
    }
}

#[test]
fn a_recipe_reaches_files_that_it_does_not_spell_out() {
    for (recipe, inside, outside) in [
        ("fmt: $(DIRS) | tools ## tools\n\tgofmt -s -w $^\nDIRS = cmd pkg", "-s", "-"),
        ("fmt: pkg tools\n\tgofmt -s -w $<", "-s", "-"),
        ("fmt: $(shell find . -name '*.go')\n\tgofmt -s -w $?", "-s", "-s"),
        ("%.fmt: %.go\n\tgofmt -s -w $<", "-s", "-s"),
        ("fmt:\n\tgofmt -s -w $$(git ls-files)", "-s", "-s"),
        ("fmt:\n\tfor d in pkg; do gofmt -s -w $$d; done", "-s", "-"),
        ("fmt:\n\tgofmt -s -w ./...", "-s", "-s"),
        ("fmt:\n\tgofmt -s -w ./pkg/...", "-s", "-"),
        ("fmt:\n\tgo fmt ./...\n\tgofmt -s -w pkg", "-s", ""),
    ] {
        check(&[("go.mod", ""), ("Makefile", recipe)], &[("pkg/a/a.go", inside), ("tools/a.go", outside)]);
    }
    check(
        &[("Cargo.toml", ""), ("Makefile", "fmt:\n\trustfmt src/main.rs lib/a.rs")],
        &[("src/a.rs", ""), ("src/a/b.rs", ""), ("lib/a/b.rs", ""), ("lib/b.rs", "-"), ("build.rs", "-")],
    );
}

#[test]
fn what_the_projects_own_run_does_not_reach_is_left_alone() {
    check(&[(".prettierrc", "")], &[("web/a.js", ""), ("web/node_modules/a/a.js", "-")]);
    check(
        &[("go.mod", ""), ("testdata/m/go.mod", ""), ("_examples/go.mod", "")],
        &[
            ("a/a.go", ""),
            ("a/testdata/a.go", "-"),
            ("testdata/m/a.go", "-"),
            ("vendor/a/a.go", "-"),
            ("_old/a.go", "-"),
            ("_examples/a.go", ""),
        ],
    );
    let settings = [
        ("Cargo.toml", ""),
        ("rustfmt.toml", "ignore = ['src/gen', '!src/other.rs']"),
        ("src/lib.rs", "#[rustfmt::skip]\n#[allow(unused)]\npub mod table;\nmod other;"),
        ("tests/cli/main.rs", ""),
        ("vendor/a/.cargo-checksum.json", ""),
    ];
    check(
        &settings,
        &[
            ("src/other.rs", ""),
            ("src/gen/a.rs", "-"),
            ("src/table.rs", "-"),
            ("src/table/rows.rs", "-"),
            ("tests/cli/a.rs", ""),
            ("tests/ui/a.rs", "-"),
            ("vendor/a/src/lib.rs", "-"),
        ],
    );
}

#[test]
fn ignore_files_are_read_as_git_reads_them() {
    let patterns = [
        "*",
        "*/",
        "a",
        "/a",
        "a/",
        "a/b",
        "a/*",
        "a/**",
        "**/b",
        "a/**/x.js",
        "*.js",
        "/x.js",
        "b/x.js",
        "# a",
    ];
    let sandbox = with_formatters("printf formatted");
    sandbox.write(".prettierrc", "");
    let mut random = fastrand::Rng::with_seed(1);
    for _ in 0..40 {
        let lines =
            ["", "!", ""].map(|sign| format!("{sign}{}\r\n", patterns[random.usize(..patterns.len())]));
        let list = sandbox.write(".prettierignore", lines[..random.usize(1..=3)].concat());
        let path = ["x.js", "a/x.js", "a/b/x.js", "b/a/x.js"][random.usize(..4)];
        let is_left = formatted(&sandbox, path, "x") == "x";
        let listed = sandbox.git(&["ls-files", "--others", "--exclude-from", list.to_str().unwrap(), path]);
        assert_eq!(is_left, listed.is_empty(), "{path} in {}", sandbox.read(list));
    }
}

#[test]
fn a_template_is_left_alone() {
    let sandbox = with_formatters(r#"[ -s "$file" ] && cat "$file" && printf formatted"#);
    sandbox.write(".prettierrc", "");
    sandbox.write("ruff.toml", "");
    for (path, text, is_template) in [
        ("a.html", "<p>{% if a %}b{% endif %}</p>", true),
        ("a.html", "<p>{{ user.name }}</p>", true),
        ("a.html", "{# note #}", true),
        ("a.html", "<p><%= a %></p>", true),
        ("a.html", "<p><?php echo 1;", true),
        ("a.html", "<style>@media print{#a{top:0}}</style>", false),
        ("a.md", "{% include a.html %}", true),
        ("a.md", "Set it to ${{ secrets.A }}.", false),
        ("a.md", "${{ a }} for {{ b }}", true),
        ("a.md", "`a` {{< figure >}}", true),
        ("a.md", "Write `{{ a }}`:\n```\n{% b %}\n```\n## C {#c}", false),
        ("a.yaml", "{{- if .Values.a }}\na: 1\n{{- end }}", true),
        ("a.yaml", "name: app-{{ include \"name\" . }}", true),
        ("chart/templates/a.yaml", "a: \"{{ .Values.a }}\"", true),
        ("a.yml", "a: \"{{ item }}\"\nb: ${{ github.sha }}\n# {{ c }}", false),
        ("a.scss", "a { color: {{ site.color }}; }", true),
        ("a.json", "{\"a\": {{ b }}}", true),
        ("a.json", "{\"a\": \"{{b}}\"}", false),
        ("a.js", "{{ script }}\nrun()", true),
        ("a.js", "a = <b style={{c: 1}}/>; d = `\n{{ e }}`", false),
        ("templates/a.js", "a = '{% url 1 %}'", true),
        (".github/workflows/a.yml", "tags: |\n  pattern={{version}}", false),
        ("a.vue", "<template>{{ a }}</template>", false),
        ("{{cookiecutter.name}}/a.py", "a", true),
        ("a.py", "a = f'{{b}}'", false),
    ] {
        assert_eq!(formatted(&sandbox, path, text) == text, is_template, "{path}: {text}");
    }
}

#[test]
fn no_text_in_a_template_or_a_script_ends_the_hook() {
    let pieces = [
        "{{", "}}", "{%", "`", "é", "\n", "'", "-é", "-l", "--config", "=", "!", "../", "(?!", ")", "|", " ",
    ];
    let sandbox = with_formatters("printf formatted");
    let mut random = fastrand::Rng::with_seed(2);
    for _ in 0..30 {
        let text: String = (0..8).map(|_| pieces[random.usize(..pieces.len())]).collect();
        let hook = json!({"id": "prettier", "args": text.split(' ').collect::<Vec<_>>(), "exclude": text});
        sandbox.write(".pre-commit-config.yaml", json!({"repos": [{"hooks": [hook]}]}).to_string());
        sandbox.write("Makefile", format!("fmt:\n\tblack {text}"));
        for path in ["é.md", "a.py"] {
            assert_eq!(write(&sandbox, path, &text).code, 0, "{text}");
        }
    }
}
