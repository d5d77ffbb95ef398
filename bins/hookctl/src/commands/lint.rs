use std::process::ExitCode;

use hookset::Result;
use hookset_claude::json::Finding;
use serde_json::{Value, json};

use crate::model::Setup;
use crate::report::{Report, Reporting, annotation};
use crate::ui::{self, Paint};

#[derive(clap::Args)]
#[command(after_help = "\
Starts no hook. Exits 1 if it finds anything.

Examples:
  hookctl lint
  hookctl lint --settings ci/settings.json --format github")]
pub(crate) struct Args {
    /// Changes nothing; a script can pass it to `lint` and `test` alike
    #[arg(long)]
    ci: bool,

    #[command(flatten)]
    reporting: Reporting,
}

struct Findings<'a> {
    all: Vec<Finding>,
    setup: &'a Setup,
}

pub(crate) fn run(args: &Args) -> Result<ExitCode> {
    let setup = args.reporting.start.load()?;
    let findings = Findings::of(&setup);
    args.reporting.print(&findings, &setup, &[])?;
    crate::model::ensure_readable(&setup)?;
    Ok(u8::from(!findings.all.is_empty()).into())
}

impl<'a> Findings<'a> {
    fn of(setup: &'a Setup) -> Self {
        Self { all: crate::lint::findings(setup), setup }
    }

    fn details(&self) -> String {
        self.all.iter().map(|finding| crate::pretty::pretty(finding) + "\n").collect()
    }

    fn extent(&self) -> String {
        format!(
            "{} in {}",
            ui::count(self.setup.entries().count(), "hook"),
            ui::count(self.setup.files.len(), "file")
        )
    }
}

impl Report for Findings<'_> {
    const KIND: &'static str = "lint";

    fn pretty(&self) -> String {
        let total = if self.all.is_empty() {
            "No problems".good()
        } else {
            ui::count(self.all.len(), "problem").bad()
        };
        format!("{}{total} ({})\n", self.details(), self.extent())
    }

    fn json(&self) -> Value {
        let finding = |finding: &Finding| {
            let (message, suggestion) = (&finding.flaw.message, finding.suggestion());
            let file = finding.source.path.to_string_lossy();
            json!({"file": file, "line": finding.line(), "ruleId": finding.flaw.rule, "message": message, "suggestion": suggestion})
        };
        json!({"findings": self.all.iter().map(finding).collect::<Value>()})
    }

    fn github(&self) -> String {
        let line = |finding: &Finding| {
            annotation(
                "error",
                &finding.source.path,
                finding.line(),
                finding.flaw.rule,
                &format!("{}\nfix: {}", finding.flaw.message, finding.suggestion()),
            )
        };
        self.all.iter().map(line).collect()
    }
}
