//! The guards beside other tools of their kind, in one race.

use std::io::{self, Write};
use std::path::PathBuf;
use std::time::Duration;

use hookset_testkit::{payload, tool};

use crate::build::{Build, EMPTY, installed};
use crate::race::{Contender, race};
use crate::repository::Stock;
use crate::{inputs, table};

pub(crate) const GUARDS: [&str; 2] = ["hook-secrets", "hook-destructive"];

pub(crate) struct Peer {
    pub(crate) name: &'static str,
    pub(crate) args: &'static [&'static str],
    /// How many times faster each static guard should be.
    target: Option<f64>,
}

pub(crate) const SAFETY_NET: Peer =
    Peer { name: "cc-safety-net", args: &["hook", "--coding-cli"], target: Some(50.0) };
const PEERS: [Peer; 3] = [
    Peer { name: "cc-toolgate", args: &[], target: None },
    Peer { name: "longline", args: &[], target: None },
    SAFETY_NET,
];

impl Peer {
    fn program(&self) -> PathBuf {
        // A script must stay among its modules.
        if self.name == SAFETY_NET.name { tool(self.name) } else { installed(&tool(self.name)) }
    }
}

pub(crate) fn run(out: &mut impl Write, budget: Duration) -> io::Result<()> {
    let sandbox = &Stock::default().take(200)?.sandbox;
    let ours: Vec<_> = [(Build::Default, ""), (Build::Static, ", static")]
        .into_iter()
        .flat_map(|(build, note)| {
            [EMPTY, GUARDS[0], GUARDS[1]].map(|name| (format!("{name}{note}"), build.binary(name)))
        })
        .collect();
    let args = PEERS.map(|peer| peer.args.iter().map(ToString::to_string).collect::<Vec<_>>());

    for command in ["git status", inputs::EVERYDAY] {
        let input = payload::bash(command).to_json(sandbox, sandbox.project()).to_string().into_bytes();
        let contender = |program| Contender { input: &input, ..Contender::new(sandbox, program) };
        let peers =
            PEERS.iter().zip(&args).map(|(peer, args)| Contender { args, ..contender(peer.program()) });
        let contenders: Vec<_> =
            ours.iter().map(|(_, program)| contender(program.clone())).chain(peers).collect();
        for contender in &contenders {
            let outcome = contender.run().output();
            assert!(outcome.code == 0 && !outcome.blocked(), "{}: {outcome}", contender.program.display());
        }

        // One peer takes a hundred times as long as the rest, so a round is long.
        let figures = race(&contenders, budget * 10)?;
        let (own, theirs) = figures.split_at(ours.len());
        let static_guard = own.iter().rev().take(GUARDS.len()).map(|guard| guard.millis).fold(0.0, f64::max);

        let columns = ["Program", "ms:", "MB:", "× the slower static guard:", "Target", "Met"];
        table::header(out, &format!("Peers, on `{command}`"), &columns)?;
        let names = ours
            .iter()
            .map(|(name, _)| (name.as_str(), None))
            .chain(PEERS.map(|peer| (peer.name, peer.target)));
        for ((name, target), figures) in names.zip(own.iter().chain(theirs)) {
            let ratio = figures.millis / static_guard;
            let (target, met) = target
                .map(|least| (format!("at least {least}×"), table::verdict(ratio >= least)))
                .unwrap_or_default();
            let memory = table::megabytes(figures.megabytes);
            table::row(
                out,
                &[name.to_owned(), table::number(figures.millis), memory, table::number(ratio), target, met],
            )?;
        }
    }
    Ok(())
}
