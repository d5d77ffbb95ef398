use hookset_testkit::{Sandbox, token, turn};

#[test]
#[ignore = "needs the client, rustfmt, ruff and prettier"]
fn two_edits_in_a_row_both_land_and_are_formatted() {
    let mut sandbox = Sandbox::awkward();
    sandbox.use_rust_toolchain();
    for (tool, sign) in [("ruff", "ruff.toml"), ("prettier", ".prettierrc")] {
        sandbox.install_tool(tool);
        sandbox.write(sign, "");
    }
    sandbox.write("Cargo.toml", "");
    sandbox.write("a.py", "x = 1\n");
    sandbox.register("hook-format");

    let session = sandbox.client().run([
        turn::read("a.py"),
        turn::edit("a.py", "x = 1", "import  os\nx=1"),
        turn::edit("a.py", "x = 1", "x=os.sep"),
        turn::write("a.rs", "fn a(){1;}"),
        turn::edit("a.rs", "1;", "2 ;").and(turn::edit("a.rs", "fn a()", "fn  b()")),
        turn::bash("mkdir web && cd web && echo 'let a=1' > a.js"),
        turn::edit("web/a.js", "let a = 1;", "let b=2"),
        turn::write("b.py", "def f(:"),
    ]);
    assert!(session.results().iter().all(|result| !result.is_error), "{session}");
    assert_eq!(sandbox.read("a.py"), "import os\n\nx = os.sep\n");
    assert_eq!(sandbox.read("a.rs"), "fn b() {\n    2;\n}\n");
    assert_eq!(sandbox.read("web/a.js"), "let b = 2;\n");
    assert!(
        session.sent("ruff reformatted a.py") && session.sent("ruff could not parse or format b.py"),
        "{session}"
    );
}

#[test]
#[ignore = "needs the client and ruff"]
fn formatting_brings_no_secret_before_the_model() {
    let sandbox = Sandbox::new();
    sandbox.install_tool("ruff");
    sandbox.write("ruff.toml", "");
    // The client itself shows the first lines, and those around an edit.
    let filler = "# Filler\n".repeat(100);
    sandbox.write("a.py", format!("{filler}key='{}'\n{filler}x = 1\n", token::github()));
    let edits = [turn::edit("a.py", "x = 1", "x=2"), turn::bash("true")];
    let session = sandbox.register("hook-format").client().run(edits);
    assert!(!session.sent(&token::github()) && sandbox.read("a.py").ends_with("x=2\n"), "{session}");
}

#[test]
#[ignore = "needs the client and ruff"]
fn only_what_was_formatted_is_formatted_again_by_any_route() {
    let sandbox = Sandbox::new();
    sandbox.install_tool("ruff");
    sandbox.write("ruff.toml", "");
    let filler = "# Filler\n".repeat(30_000);
    let (large, large_after) = (format!("x = 1\n{filler}"), format!("x = 2\n{filler}"));
    let cases = [
        ("edit.py", "x = 1\ny=1\n", "x=2\ny=1\n"),
        ("write.py", "x=1\n", "x=2\n"),
        ("shell.py", "x = 1\ny=1\n", "x=2\ny=1\n"),
        ("tidy_shell.py", "x = 1\n", "x = 2\n"),
        ("tidy_write.py", "x = 1\n", "x = 2\n"),
        ("crlf.py", "x = 1\r\ny = 1\r\n", "x = 2\r\ny = 1\r\n"),
        ("large.py", &large, &large_after),
    ];
    cases.iter().for_each(|(name, before, _)| drop(sandbox.write(name, before)));
    let edits = ["edit.py", "crlf.py", "large.py"].map(|name| turn::edit(name, "x = 1", "x=2"));
    let writes = ["write.py", "tidy_write.py"].map(|name| turn::write(name, "x=2\n"));
    let shell = turn::bash("sed -i.bak 's/x = 1/x=2/' shell.py tidy_shell.py");
    let session =
        sandbox.register("hook-format").client().run(edits.into_iter().chain(writes).chain([shell]));
    assert!(session.results().iter().all(|result| !result.is_error), "{session}");
    for (name, _, after) in cases {
        assert!(sandbox.read(name) == after, "{name}");
    }
}
