//! What a notification says.

use hookset::{Project, text};
use hookset_secrets::Redactor;

use crate::options::Options;

const LONGEST_TITLE: usize = 200;

#[derive(Clone, Copy)]
pub(crate) enum Status {
    Finished,
    Failed,
    Waiting,
}

/// Two lines of plain text, free of secrets and control characters.
#[derive(Clone)]
pub(crate) struct Notice {
    pub title: String,
    pub body: String,
}

impl Notice {
    pub(crate) fn new(status: Status, message: Option<&str>, project: &Project, options: &Options) -> Self {
        let (verb, otherwise) = match status {
            Status::Finished => ("finished", "Finished."),
            Status::Failed => ("failed", "Failed."),
            Status::Waiting => ("is waiting for you", "Waiting for you."),
        };
        let redactor = Redactor::new(project);
        // Redacted before it is cut, because half a secret would not be recognised.
        let line = |text: &str, limit| text::clip(&text::one_line(&redactor.text(text)), limit).into_owned();
        let branch = branch(project).map(|branch| format!(" ({branch})")).unwrap_or_default();
        let body = line(message.unwrap_or_default(), options.message_chars);
        Self {
            title: line(&format!("{} {verb}: {}{branch}", options.title, name(project)), LONGEST_TITLE),
            body: if body.is_empty() { otherwise.into() } else { body },
        }
    }
}

/// A worktree's folder is usually named after its branch, so the main checkout names the project.
fn name(project: &Project) -> String {
    let root = project.main_root().unwrap_or_else(|| project.root().into());
    root.file_name().unwrap_or(root.as_os_str()).to_string_lossy().into_owned()
}

fn branch(project: &Project) -> Option<String> {
    let checkout = project.checkout()?;
    checkout.branch().or_else(|| {
        let commit = text::read(&checkout.git_dir.join("HEAD")).ok()??;
        (!commit.starts_with("ref:")).then(|| format!("detached at {}", text::head(&commit, 7)))
    })
}
