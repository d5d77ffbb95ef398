//! The notes files.

use std::path::PathBuf;

use hookset::manifest::Description;
use hookset::options::{ProjectPath, beside_options};
use hookset::{Project, Result, bail, text};
use hookset_secrets::{Redactor, SecretFiles};

use crate::Options;

pub(crate) struct Note {
    pub name: String,
    pub text: String,
}

/// The notes that say something, and what is wrong with those that cannot be used.
pub(crate) fn read(project: &Project, options: &Options, redactor: &Redactor) -> (Vec<Note>, Vec<String>) {
    let usual = || vec![ProjectPath::new("NOTES.md"), beside_options("context/current.md")];
    let paths = options.notes.clone().unwrap_or_else(usual);
    let (mut notes, mut problems) = (Vec::<Note>::new(), Vec::new());
    for path in &paths {
        match read_one(project, path, redactor) {
            Ok(Some(note)) if notes.iter().all(|known| known.text != note.text) => notes.push(note),
            Ok(_) => {}
            Err(error) => problems.push(text::one_line(&format!("{error:#}"))),
        }
    }
    (notes, problems)
}

pub(crate) fn describe(project: &Project, options: &Options, description: &mut Description) -> Result<()> {
    let (notes, problems) = read(project, options, &Redactor::new(project));
    description.findings.extend(notes.iter().map(|note| format!("notes: {}", note.name)));
    description.problems.extend(problems);
    Ok(())
}

fn read_one(project: &Project, path: &ProjectPath, redactor: &Redactor) -> Result<Option<Note>> {
    let file = locate(project, path)?;
    let Some(contents) = text::read(&file)? else { return Ok(None) };
    let name = path.written().display().to_string();
    if let Some(kind) = SecretFiles::load(project).kind(&file) {
        bail!("{name} is {kind}, and was left out of the notes");
    }
    let text = redactor.text(&contents).trim().replace("\r\n", "\n");
    Ok((!text.is_empty()).then_some(Note { name, text }))
}

/// Notes are often untracked, so a linked worktree takes those that it lacks from the main checkout.
fn locate(project: &Project, path: &ProjectPath) -> Result<PathBuf> {
    let own = path.resolve(project)?;
    match project.main_root() {
        Some(main) if !own.exists() => path.resolve(&Project::at(&main)),
        _ => Ok(own),
    }
}
