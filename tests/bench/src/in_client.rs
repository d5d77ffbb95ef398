//! What hooks add to a shell call in the real clients.
//!
//! The mock answers at once, so the time from one request to the next is the call with its hooks.

use std::io::{self, Write};
use std::time::{Duration, Instant};

use hookset_testkit::client::{Client, Kind};
use hookset_testkit::{EXAMPLE_HOOKS, Layer, Sandbox, Session, json, turn};

use crate::build::Build;
use crate::peers::{GUARDS, Peer, SAFETY_NET};
use crate::race::median_millis;
use crate::repository::Stock;
use crate::table;

const CALLS: usize = 24;
/// The first calls of a session start its shell and warm the client up.
const WARM_UP: usize = 4;

struct Setup {
    name: &'static str,
    register: fn(&Sandbox),
    /// It may add at most one part in so many of what the peer adds.
    target: Option<f64>,
}

/// The first is the floor and the last is the peer.
const SETUPS: [Setup; 5] = [
    Setup { name: "No hooks", register: |_| (), target: None },
    Setup { name: "The two guards", register: guards, target: Some(8.0) },
    Setup { name: "hookctl init", register: |sandbox| init(sandbox, Kind::Claude), target: Some(3.0) },
    Setup { name: "settings.json.example", register: example, target: Some(3.0) },
    Setup { name: SAFETY_NET.name, register: peer, target: None },
];

fn guards(sandbox: &Sandbox) {
    Build::Default.install(sandbox, GUARDS);
    for guard in GUARDS {
        sandbox.settings(Layer::Project, sandbox.program(guard).arg("--manifest").output().json());
    }
}

fn init(sandbox: &Sandbox, kind: Kind) {
    Build::Default.install(sandbox, EXAMPLE_HOOKS.into_iter().chain(["hookctl"]));
    let outcome = sandbox.program("hookctl").args(["init", "--yes", "--client", kind.name()]).output();
    assert!(outcome.code == 0, "{outcome}");
}

fn example(sandbox: &Sandbox) {
    Build::Default.install(sandbox, EXAMPLE_HOOKS);
    sandbox.copy_example();
}

fn peer(sandbox: &Sandbox) {
    let Peer { name, args, .. } = SAFETY_NET;
    sandbox.install_tool(name);
    sandbox.hook("PreToolUse", "Bash", json!({"type": "command", "command": name, "args": args}));
}

pub(crate) fn run(out: &mut impl Write, budget: Duration) -> io::Result<()> {
    let mut stock = Stock::default();
    in_claude_code(out, &mut stock, budget)?;
    let columns = ["Client", "ms per call:", "With the hooks:", "Added:"];
    table::header(out, "A shell call in the other clients, after `hookctl init`", &columns)?;
    for kind in [Kind::CodexDirect, Kind::Gemini, Kind::Copilot, Kind::OpenCode, Kind::OpenCode2] {
        let sandboxes = [stock.take(200)?.sandbox, stock.take(200)?.sandbox];
        init(&sandboxes[1], kind);
        let medians = time_calls(&sandboxes, kind, budget * 10);
        let log = sandboxes[1].read(".claude/logs/agent-actions.jsonl");
        assert!(log.lines().count() >= CALLS, "{kind:?} has not run the hooks");
        let times = [medians[0], medians[1], medians[1] - medians[0]].map(table::number);
        table::row(out, &[&[format!("{kind:?}")], &times[..]].concat())?;
    }
    Ok(())
}

/// The median of a call in each of the sandboxes, which take turns.
fn time_calls(sandboxes: &[Sandbox], kind: Kind, budget: Duration) -> Vec<f64> {
    let mut gaps = vec![Vec::new(); sandboxes.len()];
    let start = Instant::now();
    while start.elapsed() < budget {
        for (sandbox, gaps) in sandboxes.iter().zip(&mut gaps) {
            let client = sandbox.client().unreported();
            let session = calls(if kind == Kind::Claude { client } else { client.kind(kind) });
            gaps.extend(
                session.main()[WARM_UP..=CALLS].windows(2).map(|pair| pair[1].arrived - pair[0].arrived),
            );
        }
    }
    gaps.into_iter().map(median_millis).collect()
}

fn in_claude_code(out: &mut impl Write, stock: &mut Stock, budget: Duration) -> io::Result<()> {
    let mut sandboxes = Vec::new();
    for setup in &SETUPS {
        let sandbox = stock.take(200)?.sandbox;
        (setup.register)(&sandbox);
        sandboxes.push(sandbox);
    }
    let entries: Vec<_> = sandboxes.iter().map(entries_per_call).collect();

    let medians = time_calls(&sandboxes, Kind::Claude, budget * 40);
    let added: Vec<_> = medians.iter().map(|median| median - medians[0]).collect();

    let columns =
        ["Hooks", "Entries that fire:", "ms per call:", "Added:", "Share of the peer's:", "Target", "Met"];
    table::header(out, "A Bash call in Claude Code", &columns)?;
    for (index, setup) in SETUPS.iter().enumerate() {
        let share = added[index] / added[SETUPS.len() - 1];
        let (target, met) = setup
            .target
            .map(|parts| (format!("1/{parts}"), table::verdict(share <= 1.0 / parts)))
            .unwrap_or_default();
        let [total, added] = [medians[index], added[index]].map(|millis| format!("{millis:.1}"));
        let share = format!("{:.1}%", share * 100.0);
        table::row(out, &[setup.name.into(), entries[index].to_string(), total, added, share, target, met])?;
    }
    Ok(())
}

fn calls(client: Client) -> Session {
    let session = client.run((0..CALLS).map(|n| turn::bash(&format!("echo call {n}"))));
    let results = session.results();
    assert!(results.len() == CALLS && results.iter().all(|result| !result.is_error), "{session}");
    session
}

fn entries_per_call(sandbox: &Sandbox) -> usize {
    let session = calls(sandbox.client());
    let runs: Vec<_> = ["PreToolUse", "PostToolUse", "PostToolBatch"]
        .iter()
        .flat_map(|event| session.fired(event))
        .collect();
    assert!(runs.iter().all(|run| run.code == 0), "{session}");
    runs.len().div_ceil(CALLS)
}
