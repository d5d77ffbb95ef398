//! hook-undo beside doover and a shadow git repository: all that each runs around one call.

use std::io::{self, Write};
use std::process::Stdio;
use std::time::{Duration, Instant};

use hookset_testkit::{Payload, Run, Sandbox, payload, tool};

use crate::build::{Build, installed};
use crate::race::median_millis;
use crate::repository::Stock;
use crate::table;

const FILES: usize = 10_000;
const MIN_ROUNDS: usize = 5;
/// How many times faster than the faster peer hook-undo should be.
const TARGET: f64 = 2.0;

/// What a tool runs for an event, given whether the call is over.
type Side<'a> = &'a dyn Fn(bool) -> Vec<Run<'a>>;

pub(crate) fn run(out: &mut impl Write, budget: Duration) -> io::Result<()> {
    let sandbox = &Stock::default().take(FILES)?.sandbox;
    let (ours, doover) = (Build::Default.binary("hook-undo"), installed(&tool("doover")));
    let shadow = |args: &[&str]| {
        let git = sandbox.program("git").env("GIT_DIR", sandbox.path("~/shadow.git"));
        git.env("GIT_WORK_TREE", sandbox.project()).args(args)
    };
    shadow(&["init", "--quiet"]).output();
    sandbox.program(&ours).send(payload::session_start("startup"));
    let sides: [Side; 3] = [
        &|_| vec![sandbox.program(&ours)],
        &|is_over| vec![sandbox.program(&doover).args(["hook", if is_over { "post" } else { "pre" }])],
        &|_| vec![shadow(&["add", "--all"]), shadow(&["write-tree"])],
    ];

    let columns = ["Call", "hook-undo ms:", "doover ms:", "Shadow git ms:", "× faster:", "Target", "Met"];
    table::header(out, &format!("Undo, around one call in {FILES} files"), &columns)?;
    let calls = [
        ("A read", "grep -n LIMIT src/app.py", false),
        ("A known write", "sed -i s/cents/euros/ docs/ledger.md", true),
        ("A script", "python3 scripts/seed.py", true),
    ];
    let mut count = 0;
    for (name, command, writes) in calls {
        let (mut samples, start) = ([const { Vec::new() }; 3], Instant::now());
        // The first round only fills each tool's store.
        while samples[0].len() <= MIN_ROUNDS || start.elapsed() < budget * 3 {
            for (side, samples) in sides.iter().zip(&mut samples) {
                count += 1;
                let call = payload::bash(command).with("tool_use_id", format!("toolu_{count}"));
                samples.push(around(sandbox, *side, call, writes));
            }
        }
        let [ours, doover, shadow] = samples.map(|samples| median_millis(samples[1..].into()));
        let ratio = doover.min(shadow) / ours;
        let mut cells = vec![name.to_owned()];
        cells.extend([ours, doover, shadow, ratio].map(table::number));
        cells.extend([format!("at least {TARGET}×"), table::verdict(ratio >= TARGET)]);
        table::row(out, &cells)?;
    }
    Ok(())
}

fn around(sandbox: &Sandbox, side: Side, call: Payload, writes: bool) -> Duration {
    let time = |run: Run, event: &Payload| {
        let mut command = run.stdout(Stdio::null()).stderr(Stdio::null()).into_command();
        let (reader, mut writer) = io::pipe().unwrap();
        writer.write_all(event.to_json(sandbox, sandbox.project()).to_string().as_bytes()).unwrap();
        drop(writer);
        let start = Instant::now();
        assert!(command.stdin(reader).status().unwrap().success(), "{command:?}");
        start.elapsed()
    };
    let before: Duration = side(false).into_iter().map(|run| time(run, &call)).sum();
    if writes {
        sandbox.write("docs/ledger.md", sandbox.read("docs/ledger.md") + "One more line.\n");
    }
    let end = call.succeeded("");
    before + side(true).into_iter().map(|run| time(run, &end)).sum::<Duration>()
}
