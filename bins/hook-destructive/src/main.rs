//! Refuses commands that cannot be undone.

mod cleaning;
mod data;
mod delete;
mod dry_run;
mod git;
mod infrastructure;
mod kill;
mod moved;
mod opaque_code;
mod options;
mod output;
mod permissions;
mod system;
mod tracked;
mod undo;
mod worktree;
mod zones;

use std::path::Path;

use hookset::ToolClass::{Mcp, Shell, Worktrees};
use hookset::ToolClasses;
use hookset_guard::{Guard, Levels, Scene};

use options::{Finding, Options, Rule};
use zones::Zones;

fn main() -> std::process::ExitCode {
    let example = r#"{"tool_name":"Bash","tool_input":{"command":"rm -rf ~"}}"#;
    hookset_guard::as_guard::<Options>(hookset::hook!().example(example)).run()
}

impl Guard for Options {
    const NAME: &str = env!("CARGO_PKG_NAME");
    const UNREADABLE: Rule = Rule::Unreadable;

    type Rule = Rule;

    fn tools() -> ToolClasses {
        Shell | Worktrees | Mcp
    }

    fn judge(&self, scene: &Scene) -> Vec<Finding> {
        let zones = Zones::new(scene, self);
        let mut findings = Vec::from_iter(undo::judge(&zones));
        findings.extend(delete::judge(&zones));
        findings.extend(git::judge(&zones));
        findings.extend(worktree::judge(&zones, self).into_iter().flatten());
        findings.extend(system::judge_effects(&zones));
        findings.extend(data::judge_queries(&zones));
        findings.extend(infrastructure::judge_removal(&zones));
        findings.extend(opaque_code::judge(&zones));
        let families = [system::judge, permissions::judge, data::judge, infrastructure::judge, kill::judge];
        for run in scene.each(&scene.effects.runs) {
            let found = families.iter().find_map(|judge| judge(&zones, run));
            findings.extend(found.filter(|_| !run.asks_for_help()));
        }
        findings
    }

    fn loses_files(rule: Rule) -> bool {
        matches!(rule, Rule::RecursiveDelete | Rule::WildcardDelete | Rule::GitDiscard)
    }

    fn levels(&self) -> &Levels<Rule> {
        &self.rules
    }

    fn exempts(&self, scene: &Scene, path: &Path) -> bool {
        Zones::new(scene, self).is_exempt(path)
    }
}
