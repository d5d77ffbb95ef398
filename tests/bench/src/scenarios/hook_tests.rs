use hookset_testkit::payload;

use crate::inputs::size;
use crate::scenario::Scenario;

pub(super) fn scenarios() -> Vec<Scenario> {
    let started = |name: String| Scenario::new("hook-tests", name).after(payload::session_start("startup"));
    vec![
        Scenario::new("hook-tests", "--manifest").args(["--manifest"]),
        Scenario::new("hook-tests", "--describe").args(["--describe"]).prints("test command"),
        Scenario::new("hook-tests", "prompt").payload(payload::prompt("Go on.")).before_each(|sandbox| {
            sandbox.program("hook-tests").send(payload::stop());
        }),
        started("stop, subagent at work".into()).payload(payload::stop().background("subagent")),
        // The command would block, had it to run.
        Scenario::tenfold(100_000, |files| {
            let stop = started(format!("stop, no change, {files} files")).payload(payload::stop());
            stop.files(files).args(["--command", "false"])
        }),
        Scenario::tenfold(100_000, |files| {
            Scenario::new("hook-tests", format!("--describe, {files} files"))
                .files(files)
                .args(["--describe"])
                .prints("test command")
        }),
        Scenario::tenfold(10_000_000, |bytes| {
            Scenario::new("hook-tests", format!("red, {} of output", size(bytes)))
                .setup(move |sandbox| {
                    let noise = (0..bytes / 20).map(|n| format!("order {n:8} sent\n")).collect::<String>();
                    sandbox.write("~/output", format!("E   assert 41 == 42\n{noise}"));
                })
                .args(["--command", "cat ~/output; false", "--max-blocks", "1000000"])
                .payload(payload::stop())
                .exits(2)
        }),
    ]
}
