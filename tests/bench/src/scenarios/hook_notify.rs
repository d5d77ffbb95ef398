use hookset_testkit::payload;

use crate::inputs::{code, size};
use crate::scenario::Scenario;

pub(super) fn scenarios() -> Vec<Scenario> {
    // To the terminal, so that a benchmark does not flood the desktop.
    let notify = |name: &str| Scenario::new("hook-notify", name).args(["--via", "terminal"]);
    vec![
        notify("finished").payload(payload::stop()).prints("finished"),
        notify("waiting").payload(payload::notification("permission_prompt", "Your turn")).prints("waiting"),
        notify("subagent at work").payload(payload::stop().background("subagent")),
        notify("--try").args(["--try"]).prints("terminal"),
        Scenario::tenfold(1_000_000, |bytes| {
            let stop = payload::stop().with("last_assistant_message", code(bytes));
            notify(&format!("answer of {}", size(bytes))).payload(stop).prints("finished")
        }),
    ]
}
