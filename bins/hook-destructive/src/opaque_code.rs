//! Code that runs without anyone having seen it.

use hookset::effects::{Effects, Run, UnknownKind};
use hookset_guard::{Scene, among};

use crate::options::{Finding, Rule};
use crate::zones::Zones;

const DECODERS: &str = "base64 base32 basenc xxd openssl uudecode rev";

pub(crate) fn judge(zones: &Zones) -> Vec<Finding> {
    let effects = zones.effects;
    let mut findings = Vec::new();
    let unknown_code = effects.unknowns.iter().any(|unknown| unknown.kind == UnknownKind::Code);
    for run in effects.runs.iter().filter(|run| run.output.executed || is_decoded_and_run(effects, run)) {
        if run.download {
            let harm = format!("what {} downloads would be run unseen", Scene::quote(run));
            findings.push(Finding::ask(
                Rule::DownloadRun,
                harm,
                "Save it to a file, read it, and then run that.",
            ));
        } else if (unknown_code || !run.output.executed) && among(run.canonical(), DECODERS) {
            let harm = format!("what {} decodes would be run unseen", Scene::quote(run));
            findings.push(Finding::ask(Rule::Unreadable, harm, "Write the command out in plain text."));
        }
    }
    let unnamed = effects.unknowns.iter().filter(|unknown| unknown.kind == UnknownKind::Program);
    for run in unnamed.filter_map(|unknown| effects.run(unknown.by)) {
        let like_rm = run.flags().next().is_some_and(|first| first.is("-rf -fr -Rf -fR"));
        let is_scratch = |word| zones.is_disposable(&run.target(word));
        if like_rm && !run.operands().iter().all(is_scratch) {
            let harm =
                format!("{} looks like a recursive delete by a program that is not named", Scene::quote(run));
            findings.push(Finding::ask(Rule::Unreadable, harm, "Write the program's name out."));
        }
    }
    findings
}

/// Whether it decodes into a file that the same call runs.
fn is_decoded_and_run(effects: &Effects, run: &Run) -> bool {
    among(run.canonical(), DECODERS)
        && run.has("-d -D --decode -r")
        && effects.reads.iter().any(|read| read.to.executed && run.output.files.contains(&read.target))
}
