//! The git state, in words.

use std::path::Path;
use std::thread;

use hookset::git::{Change, Git};
use hookset::{Checkout, Project, text};
use hookset_secrets::Redactor;

use crate::Options;

const LONGEST_LINE: usize = 200;

/// What git leaves in its folder while an operation is unfinished. A rebase can stop in a merge, so
/// it comes first.
const OPERATIONS: [(&str, &str); 8] = [
    ("rebase-apply/applying", "`git am`"),
    ("rebase-apply", "rebase"),
    ("rebase-merge", "rebase"),
    ("MERGE_HEAD", "merge"),
    ("CHERRY_PICK_HEAD", "cherry-pick"),
    ("REVERT_HEAD", "revert"),
    ("sequencer/todo", "cherry-pick or revert"),
    ("BISECT_LOG", "bisect"),
];

/// `None` outside a repository, and where git is not installed.
pub(crate) fn describe(project: &Project, options: &Options, redactor: &Redactor) -> Option<String> {
    let checkout = project.checkout()?;
    let git = Git::at(project.root());
    let count = format!("--max-count={}", options.commits);
    let (status, commits) = thread::scope(|scope| {
        let commits = scope.spawn(|| git.text(["log", &count, "--format=%h %s", "--encoding=UTF-8"]));
        (git.status(&["--branch", "--ahead-behind"]), commits.join())
    });

    let mut lines = Vec::new();
    match status.as_deref() {
        Ok([header, changes @ ..]) => {
            lines.push(branch(&header.path));
            lines.extend(place(project, checkout));
            lines.extend(operation(&checkout.git_dir));
            lines.extend(uncommitted(changes, options.max_files));
        }
        Err(error) if !error.is::<std::io::Error>() => {
            lines.push(format!("The branch and the uncommitted files are unknown ({error})."));
            lines.extend(operation(&checkout.git_dir));
        }
        _ => return None,
    }
    // Before the first commit, `git log` fails.
    if let Ok(Ok(commits)) = commits
        && !commits.is_empty()
    {
        lines.push("Recent commits:".into());
        lines.extend(commits.lines().map(|commit| format!("  {commit}")));
    }
    // A file's name can hold a line break, and must not pass for a line of ours.
    let lines = lines.iter().map(|line| line.replace(text::is_directive, " ")).collect::<Vec<_>>().join("\n");
    let lines = redactor.text(&lines);
    Some(lines.lines().map(|line| text::clip(line, LONGEST_LINE)).collect::<Vec<_>>().join("\n"))
}

/// From the first line of `git status --branch`, such as `main...origin/main [ahead 1, behind 2]`.
fn branch(header: &str) -> String {
    if header == "HEAD (no branch)" {
        return "Branch: none (detached HEAD)".into();
    }
    let unborn = header.strip_prefix("No commits yet on ");
    let header = unborn.unwrap_or(header);
    let (names, distance) = header.split_once(" [").unwrap_or((header, ""));
    let (name, upstream) = names.split_once("...").unwrap_or((names, ""));
    match distance.trim_end_matches(']') {
        _ if unborn.is_some() => format!("Branch: {name} (no commits yet)"),
        _ if upstream.is_empty() => format!("Branch: {name} (no upstream)"),
        "" => format!("Branch: {name} (up to date with {upstream})"),
        "gone" => format!("Branch: {name} (its upstream {upstream} is gone)"),
        distance => format!("Branch: {name} ({distance}, compared with {upstream})"),
    }
}

fn place(project: &Project, checkout: &Checkout) -> impl Iterator<Item = String> {
    let linked = checkout.is_linked().then(|| format!("Linked worktree: {}", checkout.top.display()));
    let above = (checkout.top != project.root())
        .then(|| format!("Paths start at the top of the repository: {}", checkout.top.display()));
    linked.into_iter().chain(above)
}

fn operation(git_dir: &Path) -> Option<String> {
    let (marker, name) = OPERATIONS.iter().find(|(marker, _)| git_dir.join(marker).exists())?;
    let detail = |file: &str| Some(text::read(&git_dir.join(marker).join(file)).ok()??.trim().to_owned());
    let mut line = format!("In progress: {name}");
    if let Some(branch) = detail("head-name").as_ref().and_then(|head| head.strip_prefix("refs/heads/")) {
        line += &format!(" of {branch}");
    }
    if let Some((step, steps)) = detail("msgnum").zip(detail("end")).or(detail("next").zip(detail("last"))) {
        line += &format!(", at step {step} of {steps}");
    }
    Some(line)
}

fn uncommitted(changes: &[Change], most: usize) -> Vec<String> {
    if changes.is_empty() {
        return vec!["Uncommitted files: none, the working tree is clean".into()];
    }
    let (conflicts, others): (Vec<_>, Vec<_>) = changes.iter().partition(|change| is_conflict(change));
    let mut lines = vec![match conflicts.len() {
        0 => format!("Uncommitted files ({}):", changes.len()),
        count => format!("Uncommitted files ({}, {count} in conflict):", changes.len()),
    }];
    let named = conflicts.iter().chain(&others).take(most);
    lines.extend(named.map(|change| format!("  {}{} {}", change.index, change.work_tree, change.path)));
    if changes.len() > most {
        lines.push(format!("  and {} more", changes.len() - most));
    }
    lines
}

fn is_conflict(change: &Change) -> bool {
    matches!((change.index, change.work_tree), ('U', _) | (_, 'U') | ('A', 'A') | ('D', 'D'))
}
