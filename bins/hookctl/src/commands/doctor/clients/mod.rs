//! What is particular to each client: which entries it loads, what keeps it from running them, and how it starts one.

use hookset::client::Client;

use super::exam::Exam;
use super::programs;

pub(super) mod claude;
mod codex;
mod copilot;
mod cursor;
mod doubles;
mod entry;
mod gemini;
mod opencode;

/// Examines a client other than Claude Code.
pub(super) fn examine(exam: &mut Exam) {
    let before = exam.sheet.problem_count();
    match exam.client {
        Client::Claude => unreachable!("it has a model of its own"),
        Client::Codex => codex::examine(exam),
        Client::Gemini => gemini::examine(exam),
        Client::Copilot => copilot::examine(exam),
        Client::OpenCode => opencode::examine(exam),
        Client::Cursor => cursor::examine(exam),
    }
    let (entries, is_armed) = (std::mem::take(&mut exam.entries), exam.sheet.problem_count() == before);
    if is_armed {
        exam.loads(entries.len(), entries.chunk_by(|a, b| a.file == b.file).count());
    }
    if !entries.is_empty() {
        let hooks = entry::hooks(exam, &entries);
        doubles::check(exam, &hooks);
        programs::check(exam, &hooks, is_armed);
    }
}
