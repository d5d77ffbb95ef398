//! OpenCode drops a plugin that it cannot load without a word.

use hookset::client::Client;

use crate::commands::doctor::exam::{Exam, is_set_to};
use crate::edit::{Target, registered};
use crate::{plugin, ui};

pub(super) fn examine(exam: &mut Exam) {
    for target in Target::all_in(Client::OpenCode, exam.project) {
        let Some(text) = exam.text(&target.path) else { continue };
        let name = ui::path(&target.path);
        let fix =
            format!("delete it, and run `hookctl init --client opencode --scope {}`", target.scope.name());
        match plugin::read(&name, &text).and_then(|entries| plugin::write(&entries)) {
            Ok(written) if written.split_whitespace().eq(text.split_whitespace()) => {}
            Ok(_) => {
                let message = format!(
                    "{name} is not as this hookctl writes it, and OpenCode drops a plugin with a mistake in silence"
                );
                exam.sheet.problem(&message, &fix);
            }
            Err(_) => exam.sheet.problem(&format!("{name} has no list of entries that can be read"), &fix),
        }
    }
    exam.entries = registered::entries(Client::OpenCode, exam.project).unwrap_or_default();
    if ["1", "true"].iter().any(|value| is_set_to("OPENCODE_PURE", value)) {
        exam.sheet
            .problem("OPENCODE_PURE switches off all plugins in OpenCode, and so all hooks", "unset it");
    }
}
