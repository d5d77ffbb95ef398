//! What was found for one client.

use hookset_claude::json::Finding;

use crate::pretty::pretty;
use crate::ui::{self, Paint};

#[derive(Default)]
pub(super) struct Sheet {
    /// A line for each thing that works, or was not tried.
    rows: Vec<[String; 3]>,
    /// Each problem with its fix, as it is shown.
    problems: Vec<String>,
}

impl Sheet {
    pub(super) fn fine(&mut self, subject: &str, remark: &str) {
        self.rows.push(["ok".good(), subject.into(), ui::printable(remark)]);
    }

    /// For what is not known to work, and is no problem either.
    pub(super) fn untried(&mut self, subject: &str, remark: &str) {
        self.rows.push(["--".wary(), subject.into(), ui::printable(remark)]);
    }

    pub(super) fn problem(&mut self, message: &str, fix: &str) {
        let (message, fix) = (ui::printable(message).strong(), ui::printable(fix));
        self.add(format!("{}: {message}\n{}: {fix}\n", "error".bad(), "fix".good()));
    }

    pub(super) fn finding(&mut self, finding: &Finding) {
        self.add(pretty(finding));
    }

    fn add(&mut self, problem: String) {
        if !self.problems.contains(&problem) {
            self.problems.push(problem);
        }
    }

    pub(super) fn problem_count(&self) -> usize {
        self.problems.len()
    }

    pub(super) fn text(&self) -> String {
        let rows: String = ui::table(&self.rows).map(|line| line.trim_start().to_owned() + "\n").collect();
        let blocks = [&rows].into_iter().chain(&self.problems).filter(|block| !block.is_empty());
        blocks.map(|block| format!("{block}\n")).collect()
    }
}
