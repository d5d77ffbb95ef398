//! What hook-redact's filter adds to a shell command.

use std::io::{self, Write};
use std::time::Duration;

use hookset_testkit::payload;

use crate::build::Build;
use crate::race::{Contender, race};
use crate::repository::Stock;
use crate::scenarios::plant_secrets;
use crate::table;

const TARGET_MILLIS: f64 = 2.0;

pub(crate) fn run(out: &mut impl Write, builds: &[Build], budget: Duration) -> io::Result<()> {
    let sandbox = &Stock::default().take(200)?.sandbox;
    plant_secrets(sandbox);
    let columns =
        ["Shell", "Functions of the user's:", "Build", "ms:", "Filtered:", "Added:", "Target", "Met"];
    table::header(out, "The filter around `echo hello`", &columns)?;
    for (&build, name) in builds.iter().zip(["default", "static"]) {
        let file = sandbox.write(sandbox.temp().join("session.sh"), "");
        let hook = sandbox.program(build.binary("hook-redact")).env("CLAUDE_ENV_FILE", &file);
        assert_eq!(hook.send(payload::session_start("startup")).code, 0);
        for (shell, functions) in [("bash", 10), ("zsh", 10), ("bash", 500), ("zsh", 500)] {
            // Claude Code begins each command by loading the functions and aliases of the user's shell.
            let define =
                |number| format!("f{number}() {{\n  local a=$1\n  [ -n \"$a\" ] && echo \"$a\"\n}}\n");
            let snapshot = sandbox
                .write(sandbox.temp().join("snapshot.sh"), (0..functions).map(define).collect::<String>());
            let lines = [String::new(), sandbox.read(&file)].map(|script| {
                ["-c".into(), format!("source '{}' && {script}: && eval 'echo hello'", snapshot.display())]
            });
            let contenders = lines
                .each_ref()
                .map(|args| Contender { args, ..Contender::new(sandbox, format!("/bin/{shell}").into()) });
            assert!(contenders.iter().all(|contender| contender.run().output().stdout == "hello\n"));
            let figures = race(&contenders, budget)?;
            let (plain, filtered) = (figures[0].millis, figures[1].millis);
            let times = [plain, filtered, filtered - plain].map(table::number);
            let verdict = [format!("{TARGET_MILLIS} ms"), table::verdict(filtered - plain <= TARGET_MILLIS)];
            table::row(
                out,
                &[&[shell.into(), functions.to_string(), name.into()][..], &times, &verdict].concat(),
            )?;
        }
    }
    Ok(())
}
