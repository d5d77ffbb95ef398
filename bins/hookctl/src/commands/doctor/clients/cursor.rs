//! Cursor, from its documentation alone. It keeps which folders it trusts where we cannot read it.

use hookset::client::Client;
use hookset_claude::json::Node;

use crate::commands::doctor::exam::{Exam, unless};
use crate::edit::Target;

pub(super) fn examine(exam: &mut Exam) {
    for target in [Client::Cursor, Client::Claude].into_iter().flat_map(|of| Target::all_in(of, exam.project))
    {
        let Some(file) = exam.lenient(&target.path) else { continue };
        let is_own = target.client == Client::Cursor;
        let has_version = |root: &Node| !is_own || root.number("version").is_some();
        if exam.accepts(
            &file,
            unless(Some(&file.root), has_version, "the file", r#"an object with "version": 1"#),
        ) {
            exam.load(target.scope, &file);
        }
    }
    if !exam.entries.is_empty() {
        exam.sheet.untried(
            "trust",
            "Cursor runs a project's hooks only in a trusted workspace; see its Hooks settings",
        );
    }
}
