//! Paths, sizes and reasons as people read them.

use std::path::Path;

use hookset::{Project, paths, text};
use hookset_history::{Gap, Obstacle};

/// A path from the project's root or from `~`, harmless to a terminal.
pub(crate) fn name(project: &Project, path: &Path, is_folder: bool) -> String {
    let inside = path.strip_prefix(project.root()).ok().filter(|inside| inside.file_name().is_some());
    let path = inside.map(Into::into).or_else(|| paths::from_home(path)).unwrap_or_else(|| path.into());
    text::printable(&text::portable(&path)) + if is_folder { "/" } else { "" }
}

/// `a, b and 3 more`.
pub(crate) fn some(names: &[String], most: usize) -> String {
    let shown: Vec<_> = names.iter().take(most).map(|name| text::clip(name, 100)).collect();
    match shown.split_last() {
        _ if names.len() > most => format!("{} and {} more", shown.join(", "), names.len() - most),
        Some((last, rest)) if !rest.is_empty() => format!("{} and {last}", rest.join(", ")),
        _ => shown.concat(),
    }
}

pub(crate) fn size(bytes: u64) -> String {
    let units = [(1e9, "GB"), (1e6, "MB"), (1e3, "kB")];
    match units.into_iter().find(|(unit, _)| bytes as f64 >= *unit) {
        Some((unit, name)) => {
            format!("{} {name}", format!("{:.1}", bytes as f64 / unit).trim_end_matches(".0"))
        }
        None => text::count(bytes as usize, "byte"),
    }
}

pub(crate) fn gap(project: &Project, gap: &Gap, path: &Path, count: usize) -> String {
    let what = match name(project, path, path.is_dir()) {
        name if count > 1 => format!("{name} and {} more are", count - 1),
        name => format!("{name} is"),
    };
    match gap {
        Gap::Failed(error) => {
            format!("{what} not covered, because saving failed: {}.", text::one_line(error))
        }
        Gap::NoRoom => format!("{what} not covered: there is no room within max_bytes and keep_free."),
        Gap::NoTime => {
            format!("{what} not covered yet: the look was cut short, and goes on at the next call.")
        }
        Gap::Unreadable => format!("{what} not covered: there is no permission to read."),
        Gap::TooWide => {
            format!("{what} covered only where a call names a file: the home folder is never walked.")
        }
        Gap::Linked => format!(
            "{what} not copied, for lack of room or time, and so safe from deletion but not from a change in place."
        ),
    }
}

pub(crate) fn obstacle(project: &Project, obstacle: &Obstacle) -> String {
    match obstacle {
        Obstacle::Changed => "it has changed since (--force replaces it)".into(),
        Obstacle::TiedTo(path) => format!("it belongs with {}", name(project, path, false)),
        Obstacle::MovedIn => "it was moved in from a place that is not covered (--force removes it)".into(),
        Obstacle::NotHeld => "the copy of what was there is missing or damaged".into(),
        Obstacle::NotSaved => "what is there now cannot be saved first".into(),
        Obstacle::NotEmpty => "there is something else in it".into(),
        Obstacle::NoFolder => "a file or link has taken the place of a folder above it".into(),
        Obstacle::Failed(error) => text::one_line(error),
    }
}
