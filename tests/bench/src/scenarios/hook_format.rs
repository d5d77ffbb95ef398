use hookset_testkit::{Sandbox, payload};

use crate::inputs::{EVERYDAY, code, size};
use crate::scenario::Scenario;

pub(super) fn scenarios() -> Vec<Scenario> {
    let bash = payload::bash(EVERYDAY).succeeded(&code(2000));
    let edit = payload::edit("src/app.py", "a", "b").succeeded(&code(2000));
    let with_ruff = |sandbox: &Sandbox| drop((sandbox.install_tool("ruff"), sandbox.write("ruff.toml", "")));
    vec![
        Scenario::new("hook-format", "before Bash that writes nothing")
            .payload(payload::bash(EVERYDAY))
            .ordinary(1.3),
        Scenario::new("hook-format", "Bash that writes nothing").payload(bash).ordinary(1.3),
        Scenario::new("hook-format", "Edit, no formatter").payload(edit).ordinary(1.3),
        Scenario::new("hook-format", "before sed on 100 KB")
            .setup(with_ruff)
            .setup(|sandbox| drop(sandbox.write("src/app.py", code(100_000))))
            .payload(payload::bash("sed -i s/a/b/ src/app.py")),
        // Two runs: one on the new text, and one to learn that the old was formatted.
        Scenario::new("hook-format", "first Edit with ruff")
            .setup(with_ruff)
            .before_each(|sandbox| drop(sandbox.write("src/app.py", "x=2\n")))
            .payload(payload::edit("src/app.py", "x = 1", "x=2").succeeded("x = 1\n"))
            .prints("ruff reformatted"),
        Scenario::tenfold(1_000_000, |bytes| {
            let source = code(bytes);
            Scenario::new("hook-format", format!("Write with ruff, {}", size(bytes)))
                .setup(with_ruff)
                .before_each(move |sandbox| drop(sandbox.write("src/app.py", &source)))
                .payload(payload::write("src/app.py", "").succeeded(""))
                .prints("ruff reformatted")
        }),
    ]
}
