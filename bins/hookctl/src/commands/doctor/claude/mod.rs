//! Claude Code, by the model that `lint` and `test` use.

use std::path::Path;

use hookset::client::{PROJECT_VARIABLE, TRUST_VARIABLE};
use hookset_claude::json::{Fix, Flaw, Node};

use super::options::OptionFiles;
use super::outside;
use super::sheet::Sheet;
use crate::commands::init::PREFIX_VARIABLE;
use crate::commands::lint::Findings;
use crate::family;
use crate::model::{Launcher, Layer, Setup};

mod programs;
mod secrets;

struct Doctor<'a> {
    sheet: &'a mut Sheet,
    setup: &'a Setup,
    /// Finds programs as the client would.
    launcher: Launcher,
    /// Starts them, with nothing in their environment by which a project could add code of its own.
    starter: Launcher,
    options: OptionFiles,
}

pub(super) fn examine(sheet: &mut Sheet, setup: &Setup, state: &Path) {
    let findings = Findings::of(setup);
    findings.all.iter().for_each(|finding| sheet.finding(finding));
    match setup.entries().next() {
        _ if !findings.all.is_empty() => {}
        Some(_) => sheet.fine("settings", &findings.extent()),
        None => sheet.problem("no hooks are wired here", "run `hookctl init`"),
    }
    let (options, launcher) = (OptionFiles::check(sheet, &setup.project), Launcher::new(setup, |_| true));
    let mut doctor = Doctor { sheet, setup, launcher, starter: starter(setup, state), options };
    family::all().for_each(|name| doctor.check_program(name));
    doctor.check_prefix();
    doctor.check_trust();
}

fn starter(setup: &Setup, state: &Path) -> Launcher {
    let mut starter = Launcher::new(setup, |_| true);
    let path = setup.merged("env").remove("PATH").map(Into::into).or_else(|| std::env::var_os("PATH"));
    let in_project = setup.files.iter().filter(|file| matches!(file.layer, Layer::Project | Layer::Local));
    for variable in in_project.filter_map(|file| file.loaded()?.get("env")).flat_map(Node::members) {
        if !variable.name().starts_with("HOOKSET_") {
            starter.reset(variable.name());
        }
    }
    starter.set(PROJECT_VARIABLE, setup.project.root());
    starter.set("PATH", outside::search_path(&setup.project, &path.unwrap_or_default()));
    starter.set("XDG_STATE_HOME", state);
    starter
}

impl Doctor<'_> {
    fn check_prefix(&mut self) {
        let Some((file, node)) = self.setup.variable(PREFIX_VARIABLE) else { return };
        let Some(prefix) = node.as_str().filter(|prefix| !prefix.is_empty()) else { return };
        let program = prefix.split(" -").next().unwrap_or(prefix);
        if self.launcher.find(program, self.setup.project.root()).is_some_and(|file| file.is_file()) {
            return self.sheet.fine("shell prefix", prefix);
        }
        let fix = Fix::advice(format!("install it, or delete {PREFIX_VARIABLE}"));
        self.sheet.finding(
            &Flaw::at(node, "shell-prefix", "the shell prefix does not exist, so every Bash call fails", fix)
                .within(&file.source),
        );
    }

    fn check_trust(&mut self) {
        let Some((file, node)) = self.setup.variable(TRUST_VARIABLE) else { return };
        let is_trusted = node.to_string().trim_matches('"') == "1";
        let is_committed =
            || self.setup.project.checkout().is_some_and(|checkout| checkout.tracks(&file.source.path));
        if is_trusted && (file.layer == Layer::Project || file.layer == Layer::Local && is_committed()) {
            let message = "settings that come with the project declare it trusted";
            let fix = Fix::advice(format!(
                "delete {TRUST_VARIABLE} here, and run `hookctl trust` if you do trust it"
            ));
            return self.sheet.finding(&Flaw::at(node, "trust", message, fix).within(&file.source));
        }
        let remark = if is_trusted {
            "this project is trusted"
        } else {
            "nothing of this project's is run; `hookctl trust` changes that"
        };
        self.sheet.fine("trust", remark);
    }
}
