//! Refuses to show or commit credentials.

mod commit;
mod environment;
mod files;
mod keys;
mod mentions;
mod options;
mod settings;
mod throwaway;
mod tokens;
mod undo;

use std::path::Path;

use hookset::ToolClass::{Edits, Fetches, Mcp, Reads, Searches, Shell};
use hookset::ToolClasses;
use hookset_guard::{Guard, Levels, Scene};
use hookset_secrets::SecretFiles;

use options::{Finding, Options, Rule};

fn main() -> std::process::ExitCode {
    let example = r#"{"tool_name":"Read","tool_input":{"file_path":".env"}}"#;
    hookset_guard::as_guard::<Options>(hookset::hook!().example(example))
        .on_with(mentions::on_prompt)
        .command("keys FILE", "List the names in a secret file, without their values", keys::list)
        .run()
}

impl Guard for Options {
    const NAME: &str = env!("CARGO_PKG_NAME");
    const UNREADABLE: Rule = Rule::Unreadable;

    type Rule = Rule;

    fn tools() -> ToolClasses {
        Shell | Reads | Edits | Searches | Fetches | Mcp
    }

    fn judge(&self, scene: &Scene) -> Vec<Finding> {
        let secret_files = SecretFiles::new(scene.project, &self.files);
        let mut findings = files::judge(scene, &secret_files);
        findings.extend(commit::judge(scene, &secret_files));
        findings.extend(environment::judge(scene));
        findings.extend(scene.each(&scene.effects.runs).filter_map(tokens::judge));
        findings.extend(settings::judge(scene));
        findings.extend(undo::judge(scene));
        findings
    }

    fn loses_files(rule: Rule) -> bool {
        rule == Rule::SecretWrite
    }

    fn levels(&self) -> &Levels<Rule> {
        &self.rules
    }

    fn exempts(&self, scene: &Scene, path: &Path) -> bool {
        SecretFiles::new(scene.project, &self.files)
            .classify(path)
            .is_some_and(|file| file.exempt_by.is_some())
    }
}
