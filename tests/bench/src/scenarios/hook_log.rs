use std::fmt::Write;

use hookset_testkit::{Payload, payload};

use crate::inputs::{EVERYDAY, code, heredoc, size};
use crate::scenario::Scenario;

const LOG: &str = ".claude/logs/agent-actions.jsonl";

pub(super) fn scenarios() -> Vec<Scenario> {
    let call = |name: &str, payload: Payload| Scenario::new("hook-log", name).payload(payload);
    let (bash, output) = (|| payload::bash(EVERYDAY), code(2000));
    let batch = || payload::batch([(bash(), output.as_str())]);
    vec![
        call("Bash", bash().succeeded(&output)).ordinary(2.0),
        call("Edit", payload::edit("src/app.py", "a", "b").succeeded(&output)).ordinary(2.0),
        call("failed Bash", bash().failed(&output)).ordinary(2.0),
        call("batch", batch()).after(bash().succeeded(&output)).ordinary(2.0),
        call("Bash, 100000 files", bash().succeeded(&output)).files(100_000).ordinary(2.0),
        call("prompt", payload::prompt("Mend the cart.")).ordinary(2.0),
        call("denial, full log", batch()).before_each(|sandbox| drop(sandbox.write(LOG, log(35_000)))),
        Scenario::tenfold(1_000_000, |bytes| {
            call(&format!("heredoc, {}", size(bytes)), payload::bash(&heredoc(bytes)).succeeded(""))
        }),
        Scenario::tenfold(1_000_000, |bytes| {
            let write = payload::write("src/new.py", &code(bytes)).succeeded("");
            call(&format!("--full Write, {}", size(bytes)), write).args(["--full"])
        }),
        reading(&["stats"], "LONGEST").millis(2000.0).megabytes(100.0),
        reading(&["show", "--outcome", "denied"], "denied"),
        reading(&["report"], "</html>"),
    ]
}

fn reading(args: &[&str], prints: &'static str) -> Scenario {
    Scenario::tenfold(1_000_000, |lines| {
        Scenario::new("hook-log", format!("{}, {lines} lines", args[0]))
            .args(args.iter().copied())
            .setup(move |sandbox| drop(sandbox.write(LOG, log(lines))))
            .prints(prints)
    })
}

/// Sessions of 300 calls, a second apart.
fn log(lines: usize) -> String {
    let (mut log, mut rng) = (String::new(), fastrand::Rng::with_seed(7));
    for n in 0..lines {
        let ts = format!(
            "2026-03-{:02}T{:02}:{:02}:{:02}.000Z",
            1 + n / 86_400,
            n / 3600 % 24,
            n / 60 % 60,
            n % 60
        );
        let file = format!("src/m{}.py", rng.u32(..5000));
        let (tool, summary, outcome, more) = match rng.u32(..100) {
            0 => ("Bash", format!("rm -r {file}"), "denied", r#","error":"Not that.""#.into()),
            1..6 => {
                ("Bash", format!("pytest {file}"), "failed", r#","error":"Exit code 1\n2 failed""#.into())
            }
            6..50 => ("Bash", format!(r#"grep -n \"def total\" {file} | head"#), "succeeded", String::new()),
            50..70 => ("Edit", format!("/srv/shop/{file}"), "succeeded", format!(r#","files":["{file}"]"#)),
            _ => ("Read", format!("/srv/shop/{file}"), "succeeded", String::new()),
        };
        let (session, id, duration) = (n / 300, rng.u64(..), rng.u32(..900));
        _ = writeln!(
            log,
            r#"{{"ts":"{ts}","session":"{session:08x}-2222-4333-8444-555555555555","tool_name":"{tool}","summary":"{summary}","cwd":"/srv/shop","event":"PostToolUse","agent":"main","tool_use_id":"toolu_{id:024x}","outcome":"{outcome}","duration_ms":{duration}{more}}}"#
        );
    }
    log
}
