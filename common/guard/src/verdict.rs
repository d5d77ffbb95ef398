use std::cmp::Reverse;

use hookset::effects::UnknownKind;

use crate::finding::Finding;
use crate::levels::Level;
use crate::policy::Guard;
use crate::scene::Scene;
use crate::{unreadable, words};

/// What the guard `G` makes of a call.
#[must_use]
pub struct Verdict<G: Guard> {
    /// The strictest level among the findings. [`Level::Off`] lets the call pass.
    pub level: Level,
    /// The strictest first.
    pub(crate) findings: Vec<Finding<G::Rule>>,
    /// Whether a project that is not trusted tried to weaken a rule that the call breaks.
    pub(crate) distrusted: bool,
}

impl<G: Guard> Verdict<G> {
    /// The verdict on a tool call.
    pub fn on(guard: &G, scene: &Scene) -> Self {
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
    pub fn weigh(guard: &G, scene: &Scene, mut findings: Vec<Finding<G::Rule>>) -> Self {
        let mut distrusted = false;
        findings.retain_mut(|finding| {
            let now = guard.levels().in_force(&finding.rule, finding.level);
            let exempt = finding.path.as_ref().is_some_and(|path| guard.exempts(scene, path));
            distrusted |= now.distrusted;
            finding.level = now.level;
            finding.is_final = now.level == Level::Deny && (finding.is_final || now.is_set);
            now.firm || (now.level != Level::Off && !exempt)
        });
        findings.sort_by_key(|finding| Reverse((finding.level, finding.is_final)));
        findings.dedup_by(|later, earlier| later.harm == earlier.harm);
        Self { level: findings.first().map_or(Level::Off, |first| first.level), findings, distrusted }
    }

    /// For the agent to read. It holds no secret.
    pub(crate) fn reason(&self, scene: &Scene) -> String {
        scene.hide(&words::reason::<G>(&self.findings))
    }

    /// The names of the rules that are broken at its level.
    pub(crate) fn rules(&self) -> Vec<String> {
        let mut rules = Vec::new();
        for finding in self.findings.iter().filter(|finding| finding.level == self.level) {
            if !rules.contains(&finding.rule) {
                rules.push(finding.rule);
            }
        }
        rules.iter().map(words::name_of).collect()
    }
}
