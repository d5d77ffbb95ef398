use std::fmt::Write;
use std::path::PathBuf;
use std::process::ExitCode;

use hookset::client::TRUST_VARIABLE;
use hookset::{Context, Result, options, text};
use hookset_claude::json::{self, Node};
use hookset_claude::json::{Fix, Flaw, SourceFile};

use super::init::PREFIX_VARIABLE;
use super::lint::Findings;
use crate::family;
use crate::model::{Launcher, Layer, Setup, Start};
use crate::pretty::pretty;
use crate::ui::{self, Paint};

mod programs;
mod secrets;

#[derive(clap::Args)]
#[command(after_help = "\
Starts only hookset's own hooks, and none of them runs your tests or sends anything. Exits 1 on any problem.

Examples:
  hookctl doctor")]
pub(crate) struct Args {
    #[command(flatten)]
    start: Start,
}

struct Doctor<'a> {
    setup: &'a Setup,
    launcher: Launcher,
    /// A line for each thing that works.
    healthy: Vec<[String; 3]>,
    /// Each problem with its fix, as it is shown.
    problems: Vec<String>,
    /// The options files that are no JSON. Every hook would say so again.
    broken_options: Vec<PathBuf>,
}

pub(crate) fn run(args: &Args) -> Result<ExitCode> {
    let setup = args.start.load()?;
    let state = tempfile::tempdir().context("cannot make a folder for the hooks' state")?;
    let mut doctor = Doctor {
        setup: &setup,
        launcher: Launcher::new(&setup, |_| true),
        healthy: Vec::new(),
        problems: Vec::new(),
        broken_options: Vec::new(),
    };
    doctor.launcher.set("XDG_STATE_HOME", state.path());
    let findings = Findings::of(&setup);
    if findings.all.is_empty() && setup.entries().next().is_some() {
        doctor.fine("settings", &findings.extent());
    }
    doctor.check_options();
    family::all().for_each(|name| doctor.check_program(name));
    doctor.check_prefix();
    doctor.check_trust();
    if setup.entries().next().is_none() && findings.all.is_empty() {
        doctor.problem("no hooks are wired here", "run `hookctl init`");
    }

    let count = findings.all.len() + doctor.problems.len();
    let mut report: String =
        ui::table(&doctor.healthy).map(|line| line.trim_start().to_owned() + "\n").collect();
    report.extend((!report.is_empty()).then_some("\n"));
    report += &findings.details();
    doctor.problems.iter().for_each(|problem| _ = writeln!(report, "{problem}"));
    ui::say(report + &if count == 0 { "No problems".good() } else { ui::count(count, "problem").bad() })?;
    Ok(u8::from(count > 0).into())
}

impl Doctor<'_> {
    fn fine(&mut self, subject: &str, remark: &str) {
        self.healthy.push(["ok".good(), subject.into(), ui::printable(remark)]);
    }

    fn problem(&mut self, message: &str, fix: &str) {
        self.report(format!(
            "{}: {}\n{}: {}\n",
            "error".bad(),
            ui::printable(message).strong(),
            "fix".good(),
            ui::printable(fix)
        ));
    }

    fn report(&mut self, problem: String) {
        if !self.problems.contains(&problem) {
            self.problems.push(problem);
        }
    }

    /// Each hook checks its own section. This is what none of them can.
    fn check_options(&mut self) {
        for (_, path) in options::files(&self.setup.project) {
            let Ok(Some(text)) = text::read(&path) else { continue };
            let ((root, flaws), source) = (json::parse(&text), SourceFile::new(path.clone(), text));
            self.broken_options.extend((!flaws.is_empty()).then_some(path));
            flaws.into_iter().for_each(|flaw| self.report(pretty(&flaw.within(&source))));
            for stray in root
                .iter()
                .flat_map(Node::members)
                .filter(|member| member.name() != "$schema" && !member.is_object())
            {
                let fix = Fix::advice(format!(
                    r#"put it in its hook's section, as in {{"tests": {{"{}": {stray}}}}}"#,
                    stray.name()
                ));
                self.report(pretty(
                    &Flaw::new("options", stray.key_span(), "an option must stand in a section", fix)
                        .within(&source),
                ));
            }
        }
    }

    fn check_prefix(&mut self) {
        let Some((file, node)) = self.setup.variable(PREFIX_VARIABLE) else { return };
        let Some(prefix) = node.as_str().filter(|prefix| !prefix.is_empty()) else { return };
        let program = prefix.split(" -").next().unwrap_or(prefix);
        if self.launcher.find(program, self.setup.project.root()).is_some_and(|file| file.is_file()) {
            return self.fine("shell prefix", prefix);
        }
        let fix = Fix::advice(format!("install it, or delete {PREFIX_VARIABLE}"));
        self.report(pretty(
            &Flaw::at(node, "shell-prefix", "the shell prefix does not exist, so every Bash call fails", fix)
                .within(&file.source),
        ));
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
            return self.report(pretty(&Flaw::at(node, "trust", message, fix).within(&file.source)));
        }
        let remark = if is_trusted {
            "this project is trusted"
        } else {
            "nothing of this project's is run; `hookctl trust` changes that"
        };
        self.fine("trust", remark);
    }
}
