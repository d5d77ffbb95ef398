//! Each version of each formatter, against its own run in place.

use hookset_testkit::{Sandbox, payload, tool};

use crate::{formatted, write};

const PRETTIERS: [&str; 2] = ["prettier", "prettier-old"];
const BIOMES: [&str; 3] = ["biome", "biome-2.3", "biome-old"];
const RUFFS: [&str; 2] = ["ruff", "ruff-old"];
const BLACKS: [&str; 2] = ["black", "black-old"];
const GOFMTS: [&str; 2] = ["gofmt-new", "gofmt"];
const RUSTFMTS: [&str; 2] = ["rustfmt", "rustfmt-old"];

const TEXT: &str = "✔ ⚠ नमस्ते สวัสดี 👨\u{200d}👩\u{200d}👧 e\u{301} a\u{200b}b";

fn with(version: &str, files: &[(&str, &str)]) -> Sandbox {
    let mut sandbox = Sandbox::awkward();
    match version {
        "rustfmt" => sandbox.use_rust_toolchain(),
        "gofmt" => {}
        _ => drop(sandbox.put_on_path(&tool(version), version.split('-').next().unwrap())),
    }
    sandbox.git_init();
    files.iter().for_each(|(name, contents)| drop(sandbox.write(name, contents)));
    sandbox
}

/// Writes `code` to the files, in one project with the hook and in another before the command `own`. That
/// command must change those in `changed`, and no others.
#[track_caller]
fn agrees(
    versions: &[&str],
    settings: &[(&str, &str)],
    own: &str,
    code: &str,
    changed: &[&str],
    left: &[&str],
) {
    for version in versions {
        let (ours, theirs) = (with(version, settings), with(version, settings));
        let saved = |name: &str| {
            let code =
                code.replace("TEXT", TEXT).replace('\n', if name.contains("crlf") { "\r\n" } else { "\n" });
            if name.contains("bom") { format!("\u{feff}{code}") } else { code }
        };
        let names = || changed.iter().chain(left);
        names().for_each(|name| drop(theirs.write(name, saved(name))));
        let outcome = theirs.program("sh").args(["-c", own]).output();
        assert_eq!(outcome.code, 0, "{version}: {outcome}");
        for name in names() {
            assert_eq!(
                theirs.read(name) != saved(name),
                changed.contains(name),
                "{version} on {name}: {outcome}"
            );
            assert_eq!(formatted(&ours, name, &saved(name)), theirs.read(name), "{version} on {name}");
        }
    }
}

fn refusal(sandbox: &Sandbox, path: &str, contents: &str) -> String {
    let context = write(sandbox, path, contents).context().expect("the agent is told");
    assert_eq!(sandbox.read(path), contents);
    sandbox.normalize(&context)
}

const JS: &str = "if(a){b('TEXT',\"c\")}\nlet  d=1\n";
const PY: &str = "import os\nx=['TEXT',\"a\"]\ny=call(argument_one, argument_two, argument_three)\n";

#[test]
#[ignore = "needs prettier"]
fn prettier_with_its_settings_and_what_they_print() {
    let config = "console.log('noise', Math.random()); process.on('exit', () => console.log('more'));
        module.exports = {...require('./config/base.js'), overrides: [{files: 'src/a.js', options: {semi: false}}]}";
    let settings = [
        ("prettier.config.js", config),
        ("config/base.js", "module.exports = {singleQuote: true}"),
        (".editorconfig", "[src/*]\nindent_style = tab"),
        (".prettierignore", "/src/gen.js\n"),
    ];
    agrees(
        &PRETTIERS,
        &settings,
        "prettier --write src",
        JS,
        &["src/a.js", "src/[id]/bom-crlf.ts"],
        &["src/gen.js"],
    );
}

#[test]
#[ignore = "needs prettier"]
fn prettier_with_the_flags_of_a_script() {
    let own = "prettier --write --no-semi --config config/p.json --ignore-path skip 'src/**/*.{js,ts}'";
    let package = format!(r#"{{"scripts": {{"format": "{own}"}}}}"#);
    let settings =
        [("package.json", &*package), ("config/p.json", r#"{"tabWidth": 8}"#), ("skip", "src/gen.js")];
    agrees(&PRETTIERS, &settings, own, JS, &["src/a.js"], &["a.js", "src/gen.js"]);
}

#[test]
#[ignore = "needs prettier"]
fn prettier_gets_a_template_only_with_a_parser_for_it() {
    let django = "<ul>{% for order in customer.orders.all|dictsort:'created_at' reversed and then some more %}<li>a</li>{% endfor %}</ul>";
    let plugin = "module.exports = {
        parsers: {jinja: {astFormat: 'text', parse: text => ({text}), locStart: () => 0, locEnd: () => 0}},
        printers: {text: {print: () => 'by the plugin'}}}";
    let config = r#"{"plugins": ["./plugin.js"], "overrides": [{"files": "jinja/*", "options": {"parser": "jinja"}}]}"#;
    for version in PRETTIERS {
        let sandbox = with(version, &[(".prettierrc", config), ("plugin.js", plugin)]);
        assert_eq!(formatted(&sandbox, "shop/a.html", django), django, "{version}");
        assert_eq!(formatted(&sandbox, "jinja/a.html", django), "by the plugin", "{version}");
        assert_eq!(
            formatted(&sandbox, "a.component.html", "<p>{{a|b}}</p>"),
            "<p>{{ a | b }}</p>\n",
            "{version}"
        );
        assert_eq!(formatted(&sandbox, "a.liquid", django), django, "{version}");
    }
}

#[test]
#[ignore = "needs biome"]
fn biome_with_its_settings() {
    let base = ("config/base.json", r#"{"formatter": {"indentStyle": "space"}}"#);
    let vcs = r#""vcs": {"enabled": true, "clientKind": "git", "useIgnoreFile": true}, "extends": ["./config/base.json"]"#;
    for (versions, files) in [
        (&BIOMES[..2], r#""includes": ["**", "!src/gen.js"]"#),
        (&BIOMES[2..], r#""ignore": ["src/gen.js"]"#),
    ] {
        let config = format!(r#"{{{vcs}, "files": {{{files}}}}} // comment"#);
        let settings = [("biome.jsonc", &*config), base, (".gitignore", "dist\n")];
        agrees(
            versions,
            &settings,
            "biome format --write src",
            JS,
            &["src/a.ts", "src/bom-crlf.js"],
            &["src/gen.js"],
        );
    }
    agrees(&BIOMES[..1], &[(".biome.json", base.1)], "biome format --write a.js", JS, &["a.js"], &[]);
}

#[test]
#[ignore = "needs biome"]
fn biome_with_nested_and_shared_settings_and_the_flags_of_a_script() {
    let settings = [
        ("biome.json", r#"{"extends": ["shared/biome.json"]}"#),
        (
            "node_modules/shared/package.json",
            r#"{"name": "shared", "exports": {"./biome.json": "./biome.json"}}"#,
        ),
        (
            "node_modules/shared/biome.json",
            r#"{"root": false, "formatter": {"indentStyle": "space", "indentWidth": 7}}"#,
        ),
        (
            "web/biome.json",
            r#"{"root": false, "extends": "//", "javascript": {"formatter": {"quoteStyle": "single"}}}"#,
        ),
    ];
    agrees(&BIOMES[..2], &settings, "biome format --write .", JS, &["a.js", "web/a.js"], &[]);
    let package =
        r#"{"scripts": {"lint": "biome check --unsafe --linter-enabled false --indent-style space src"}}"#;
    let own = "biome format --write --indent-style space src";
    agrees(&BIOMES, &[("package.json", package)], own, JS, &["src/a.js"], &["a.js"]);
}

#[test]
#[ignore = "needs ruff"]
fn ruff_with_its_settings() {
    let pyproject = "[tool.ruff]\nfix = true\nextend = '../config/base.toml'\ninclude = ['src/**/*.py']
        extend-exclude = ['src/gen']\n[tool.ruff.format]\nexclude = ['*_pb2.py']";
    let settings = [("api/pyproject.toml", pyproject), ("config/base.toml", "line-length = 40")];
    let changed = ["api/src/a.py", "api/src/bom-crlf.py"];
    let left = ["api/a.py", "api/src/gen/a.py", "api/src/a_pb2.py", "api/src/venv/a.py"];
    agrees(&RUFFS, &settings, "cd api && ruff format", PY, &changed, &left);

    let hooks = "repos:\n- hooks:\n  - {id: ruff-format, args: [--config, config/base.toml]}";
    let settings = [(".pre-commit-config.yaml", hooks), settings[1]];
    agrees(&RUFFS, &settings, "ruff format --config config/base.toml src/a.py", PY, &["src/a.py"], &[]);
}

#[test]
#[ignore = "needs black"]
fn black_with_its_settings() {
    let pyproject = "[tool.black]\ninclude = 'src/.*py$'\nextend-exclude = '''\n^/src/gen/ # made\n'''\nforce-exclude = '_pb2'";
    let left = ["a.py", "src/gen/a.py", "src/a_pb2.py", "src/build/a.py"];
    agrees(
        &BLACKS,
        &[("pyproject.toml", pyproject)],
        "black -W 1 .",
        PY,
        &["src/a.py", "src/bom-crlf.py"],
        &left,
    );

    let hooks = "repos:\n- hooks:\n  - id: black\n    args: [-l, 40, --skip-string-normalization]";
    agrees(&BLACKS, &[(".pre-commit-config.yaml", hooks)], "black -l 40 -S src/a.py", PY, &["src/a.py"], &[]);
}

#[test]
#[ignore = "needs black"]
fn black_takes_a_build_folder_when_it_is_given_names() {
    let hooks = (".pre-commit-config.yaml", "repos:\n- hooks:\n  - id: black");
    agrees(&BLACKS, &[hooks], "black pkg/build/a.py", PY, &["pkg/build/a.py"], &[]);
    for key in ["exclude", "extend-exclude", "force-exclude"] {
        let sandbox = with("black", &[hooks, ("pyproject.toml", &format!("[tool.black]\n{key} = '/gen/'"))]);
        assert_eq!(formatted(&sandbox, "gen/a.py", "x=1"), "x=1", "{key}");
        assert_eq!(formatted(&sandbox, "build/a.py", "x=1"), "x = 1\n", "{key}");
    }
}

#[test]
#[ignore = "needs gofmt"]
fn gofmt_with_the_flags_of_a_recipe() {
    let code = "package a\nvar  x=[][]string{[]string{\"TEXT\"}}\n";
    let settings = [("go.mod", "module a"), ("Makefile", "fmt:\n\tgofmt -s -w .")];
    agrees(&GOFMTS, &settings, "gofmt -s -w .", code, &["a.go", "b/bom-crlf.go"], &[]);
}

#[test]
#[ignore = "needs rustfmt"]
fn rustfmt_with_its_settings() {
    let settings = [("Cargo.toml", "[package]\nedition = '2021'"), (".rustfmt.toml", "tab_spaces = 2")];
    let code = "async fn f(){\ng(\"TEXT\").await}\n";
    agrees(
        &RUSTFMTS,
        &settings,
        "rustfmt --edition 2021 src/*.rs",
        code,
        &["src/a.rs", "src/bom-crlf.rs"],
        &[],
    );
}

#[test]
#[ignore = "needs rustfmt"]
fn rustfmt_with_the_flags_of_a_recipe() {
    let settings = [("Cargo.toml", ""), ("Makefile", "fmt:\n\tcargo fmt -- --config hard_tabs=true")];
    agrees(&RUSTFMTS, &settings, "rustfmt --config hard_tabs=true a.rs", "fn f(){g();}", &["a.rs"], &[]);
}

#[test]
#[ignore = "needs rustfmt"]
fn rustfmt_keeps_to_its_file_and_its_edition() {
    for version in RUSTFMTS {
        let sandbox = with(
            version,
            &[
                ("Cargo.toml", "[workspace.package]\nedition = \"2021\""),
                ("rustfmt.toml", "tab_spaces = 2\nignore = [\"generated\"]"),
                ("new/Cargo.toml", "[package]\nedition.workspace = true"),
                ("old/Cargo.toml", "[package]\nname = \"old\""),
                ("new/src/other.rs", "fn  ugly(){}"),
            ],
        );
        let code = formatted(&sandbox, "new/src/lib.rs", "mod other;mod missing;async fn f(){g().await}");
        assert_eq!(code, "mod missing;\nmod other;\nasync fn f() {\n  g().await\n}\n");
        assert_eq!(sandbox.read("new/src/other.rs"), "fn  ugly(){}");
        assert_eq!(formatted(&sandbox, "old/src/lib.rs", "fn  async(){}"), "fn async() {}\n");
        let skipped = "#![rustfmt::skip]\nfn  a(){}";
        assert_eq!(formatted(&sandbox, "new/src/a.rs", skipped), skipped);
        let refusal = refusal(&sandbox, "new/src/lib.rs", "fn f( {");
        assert!(refusal.contains("unclosed delimiter") && !refusal.contains("Warning"), "{refusal}");
    }
}

#[test]
#[ignore = "needs every formatter"]
fn only_a_file_that_was_formatted_is_kept_so_and_an_error_names_it() {
    let go = "package a\n\nvar x = 1\n";
    for (versions, sign, name, tidy) in [
        (&PRETTIERS[..], (".prettierrc", ""), "src/a.js", "let x = 1;\n"),
        (&BIOMES, ("biome.json", "{}"), "src/a.js", "let x = 1;\n"),
        (&RUFFS, ("ruff.toml", ""), "src/a.py", "x = 1\n"),
        (&BLACKS, ("pyproject.toml", "[tool.black]"), "src/a.py", "x = 1\n"),
        (&GOFMTS, ("go.mod", ""), "src/a.go", go),
        (&RUSTFMTS, ("Cargo.toml", ""), "src/a.rs", "const X: u8 = 1;\n"),
    ] {
        for version in versions {
            let sandbox = with(version, &[sign]);
            let untidy = tidy.replace("= 1", "=  1");
            for (before, expected) in [(tidy, tidy.replace('1', "2")), (&untidy, untidy.replace('1', " 2"))] {
                sandbox.write(name, before.replace('1', " 2"));
                sandbox.run("hook-format").send(payload::edit(name, "1", " 2").succeeded(before));
                assert_eq!(sandbox.read(name), expected, "{version}");
            }
            let refusal = refusal(&sandbox, name, &tidy.replace('1', "("));
            let said = refusal.split_once('\n').unwrap().1;
            assert!(said.contains(&name[4..]) && !said.contains("hookset-"), "{version}: {refusal}");
        }
    }
}
