#[cfg(unix)]
mod before;
#[cfg(unix)]
mod custom;
#[cfg(unix)]
mod detection;
mod real_client;
#[cfg(unix)]
mod real_tools;
#[cfg(unix)]
mod usage;

#[cfg(unix)]
use hookset_testkit::{Outcome, Sandbox, payload};

/// Writes a new file as the agent would, and runs the hook.
#[cfg(unix)]
fn write(sandbox: &Sandbox, path: &str, contents: &str) -> Outcome {
    sandbox.write(path, contents);
    sandbox.run("hook-format").send(payload::write(path, contents).succeeded(""))
}

/// What the file holds after the hook.
#[cfg(unix)]
fn formatted(sandbox: &Sandbox, path: &str, contents: &str) -> String {
    let outcome = write(sandbox, path, contents);
    assert!(outcome.code == 0 && outcome.message().is_none(), "{outcome}");
    assert_eq!(outcome.silent(), sandbox.read(path) == contents, "{outcome}");
    sandbox.read(path)
}

/// A script in place of a formatter. It rewrites the file that it is given, or the sources in that folder, with
/// what `print` prints.
#[cfg(unix)]
fn stand_in(sandbox: &Sandbox, program: impl AsRef<std::path::Path>, print: &str) {
    let files = r#"for last; do :; done; file=$last; [ -f "$last" ] || file=$(find "$last" -name '*.py')"#;
    sandbox.script(program, &format!(r#"{files}; new=$({print}) && printf %s "$new" > "$file""#));
}

/// A repository with a stand-in for each formatter. Without one, a `.git` further up would set the top.
#[cfg(unix)]
fn with_formatters(print: &str) -> Sandbox {
    let sandbox = Sandbox::awkward();
    sandbox.git_init();
    for name in ["rustfmt", "gofmt", "ruff", "black", "prettier", "biome"] {
        stand_in(&sandbox, sandbox.bin().join(name), &print.replace("NAME", name));
    }
    sandbox
}
