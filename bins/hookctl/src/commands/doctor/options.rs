//! The options files, and what the hooks say of them.

use std::path::{MAIN_SEPARATOR, PathBuf};

use hookset::{Project, options, text};
use hookset_claude::json::{self, Fix, Flaw, Node, SourceFile};

use super::sheet::Sheet;

pub(super) struct OptionFiles {
    root: PathBuf,
    /// Those that are no JSON. Every hook would say so again.
    broken: Vec<PathBuf>,
}

impl OptionFiles {
    /// Each hook checks its own section. This is what none of them can.
    pub(super) fn check(sheet: &mut Sheet, project: &Project) -> Self {
        let mut broken = Vec::new();
        for (_, path) in options::files(project) {
            let Ok(Some(text)) = text::read(&path) else { continue };
            let ((root, flaws), source) = (json::parse(&text), SourceFile::new(path.clone(), text));
            broken.extend((!flaws.is_empty()).then_some(path));
            flaws.into_iter().for_each(|flaw| sheet.finding(&flaw.within(&source)));
            let members = root.iter().flat_map(Node::members);
            for stray in members.filter(|member| member.name() != "$schema" && !member.is_object()) {
                let fix = Fix::advice(format!(
                    r#"put it in its hook's section, as in {{"tests": {{"{}": {stray}}}}}"#,
                    stray.name()
                ));
                let flaw = Flaw::new("options", stray.key_span(), "an option must stand in a section", fix);
                sheet.finding(&flaw.within(&source));
            }
        }
        Self { root: project.root().into(), broken }
    }

    /// Passes on the problems that the hook `name` reports, each as `FILE:LINE: cause`.
    pub(super) fn relay(&self, sheet: &mut Sheet, name: &str, problems: &[String]) {
        let is_told = |problem: &str| {
            self.broken.iter().any(|path| problem.starts_with(&format!("{}:", path.display())))
        };
        for problem in problems.iter().filter(|problem| !is_told(problem)) {
            let shown = problem.replace(&format!("{}{MAIN_SEPARATOR}", self.root.display()), "");
            sheet.problem(
                &shown,
                &format!("put that right (see `{name} --help`), or run `hookctl remove {name}`"),
            );
        }
    }
}
