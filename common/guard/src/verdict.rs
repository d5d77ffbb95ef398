use std::cmp::Reverse;

use hookset::effects::UnknownKind;
use hookset::options::OptionValue;
use hookset::text;

use crate::finding::Finding;
use crate::levels::Level;
use crate::policy::Guard;
use crate::scene::Scene;
use crate::unreadable;

/// The most findings that one reason spells out.
const MOST_SHOWN: usize = 3;

/// What a guard makes of a call.
#[derive(Clone, Debug)]
#[must_use]
pub struct Verdict {
    /// The strictest level among the findings. [`Level::Off`] lets the call pass.
    pub level: Level,
    /// For the agent or the user to read. It holds no secret.
    pub reason: String,
    /// The names of the rules that are broken at that level.
    pub rules: Vec<String>,
    /// Whether a project that is not trusted tried to weaken a rule that the call breaks.
    pub distrusted: bool,
}

impl Verdict {
    /// The verdict on a tool call.
    pub fn on<G: Guard>(guard: &G, scene: &Scene) -> Self {
        let mut findings = crate::scripts::judge(guard, scene);
        let mut doubts = unreadable::in_pieces(guard, scene);
        doubts
            .retain(|doubt| !findings.iter().any(|sure| sure.rule == doubt.rule && sure.path == doubt.path));
        // What a command does is never certain if it does not parse.
        if scene
            .effects
            .unknowns
            .iter()
            .any(|unknown| unknown.kind == UnknownKind::Syntax && unknown.by.is_none())
        {
            findings.iter_mut().for_each(|finding| finding.level = Level::Ask);
        }
        findings.extend(doubts.into_iter().chain(unreadable::limit::<G>(scene)));
        Self::weigh(guard, scene, findings)
    }

    /// What is left of `findings` under the user's levels and exemptions.
    pub fn weigh<G: Guard>(guard: &G, scene: &Scene, mut findings: Vec<Finding<G::Rule>>) -> Self {
        let mut distrusted = false;
        findings.retain_mut(|finding| {
            let now = guard.levels().in_force(&finding.rule, finding.level);
            let exempt = finding.path.as_ref().is_some_and(|path| guard.exempts(scene, path));
            distrusted |= now.distrusted;
            finding.level = now.level;
            now.firm || (now.level != Level::Off && !exempt)
        });
        findings.sort_by_key(|finding| Reverse(finding.level));
        findings.dedup_by(|later, earlier| later.harm == earlier.harm);
        match findings.first() {
            Some(first) => {
                let mut rules = Vec::new();
                for finding in findings.iter().filter(|finding| finding.level == first.level) {
                    let rule = finding.rule.to_json().as_str().unwrap_or_default().to_owned();
                    if !rules.contains(&rule) {
                        rules.push(rule);
                    }
                }
                Self { level: first.level, reason: hide(scene, &reason::<G>(&findings)), rules, distrusted }
            }
            None => Self { level: Level::Off, reason: String::new(), rules: Vec::new(), distrusted },
        }
    }
}

fn reason<G: Guard>(findings: &[Finding<G::Rule>]) -> String {
    let (shown, others) = findings.split_at(findings.len().min(MOST_SHOWN));
    let mut lines = Vec::new();
    for alike in shown.chunk_by(|a, b| a.rule == b.rule && a.advice == b.advice) {
        lines.extend(alike.iter().map(|finding| format!("{}: {}.", G::NAME, finding.harm)));
        let rule = alike[0].rule.to_json();
        lines.push(format!("{} (rule: {})", alike[0].advice, rule.as_str().unwrap_or_default()));
    }
    if !others.is_empty() {
        lines.push(format!("There is more of this in the same call ({} not shown).", others.len()));
    }
    lines.iter().map(|line| text::one_line(line)).collect::<Vec<_>>().join("\n")
}

/// A reason quotes the command, and that may hold a password.
pub(crate) fn hide(scene: &Scene, text: &str) -> String {
    hookset_secrets::Redactor::read_only(scene.project).text(text).into_owned()
}
