//! Before a call: has the agent read what the files that it changes depend on?

use std::path::PathBuf;

use hookset::client::CONTEXT_LIMIT;
use hookset::effects::Effects;
use hookset::events::PreToolUse;
use hookset::{Answer, Call, Context, Project, Reply, Result, bail, text};
use hookset_secrets::{Redactor, SecretFiles};

use crate::dependencies::{Dependencies, DependenciesFile, place_of};
use crate::{Mode, Options, after, seen};

const MOST_NAMED: usize = 3;

/// A file that the agent should read, and has not.
struct Unread {
    name: String,
    real: PathBuf,
    fingerprint: u64,
    /// The agent read it, and then someone else changed it.
    is_stale: bool,
    /// The changed files that need it.
    needed_by: Vec<String>,
}

pub(crate) fn require_reads(call: PreToolUse, options: &Options) -> Answer<PreToolUse> {
    let Some(source) = DependenciesFile::find(call.project(), &options.file)? else {
        return Ok(Reply::pass());
    };
    let effects = call.effects();
    if let Some(limit) = effects.limit() {
        bail!("this command was not checked, as it passes the limit of {limit}");
    }
    let changed = after::changed_files(&effects);
    if changed.is_empty() {
        // The client always names the event. A person who types a read by hand means one that took place.
        if call.raw_field("hook_event_name").is_none() {
            after::remember(&call, &source, &after::shown_files(&effects), &[])?;
        }
        return Ok(Reply::pass());
    }
    let dependencies = source.parse()?;
    note_stale(&call, &dependencies, &changed)?;
    let unread = unread(&call, &dependencies, &changed);
    Ok(match options.mode {
        _ if unread.is_empty() => Reply::pass(),
        Mode::Block => {
            // Where no read can be remembered, a refusal would never end.
            seen::state(&call).update(|_| ()).context("this change was not checked")?;
            Reply::block(refusal(&call, &unread, &effects))
        }
        Mode::Context => Reply::pass().context(hand_over(&call, &unread, options.max_chars)?),
    })
}

/// The agent's own edit keeps a file known. That must not cover up what someone else changed before.
fn note_stale(call: &Call, dependencies: &Dependencies, changed: &[PathBuf]) -> Result<()> {
    let state = seen::state(call);
    for real in changed.iter().filter_map(|file| dependencies.tracked(call.project(), file)) {
        let both = state.load().get(&real).copied().zip(seen::fingerprint(&real));
        if both.is_some_and(|(known, now)| !seen::is_current(call, known, now)) {
            state.update(|seen| seen.remove(&real))?;
        }
    }
    Ok(())
}

fn unread(call: &Call, dependencies: &Dependencies, changed: &[PathBuf]) -> Vec<Unread> {
    let project = call.project();
    let mut needs = Vec::<(PathBuf, Vec<String>)>::new();
    for (tree, place) in changed.iter().map(|file| place_of(project, file)) {
        let name = project.name_of(&tree.root().join(&place));
        for need in dependencies.needed_for(&text::portable(&place)).map(|need| tree.root().join(need)) {
            match needs.iter_mut().find(|(known, _)| *known == need) {
                Some((_, needed_by)) => needed_by.push(name.clone()),
                None => needs.push((need, vec![name.clone()])),
            }
        }
    }
    if needs.is_empty() {
        return Vec::new();
    }
    let seen = seen::state(call).load();
    let unread = |(need, mut needed_by): (PathBuf, Vec<String>)| {
        let real = project.locate(&need).map(|(tree, place)| tree.root().join(place))?;
        let (name, own_name) = (project.name_of(&need), project.name_of(&real));
        needed_by.retain(|changed| *changed != own_name);
        let fingerprint = seen::fingerprint(&real).filter(|_| !needed_by.is_empty())?;
        let known = seen.get(&real);
        if known.is_some_and(|&known| seen::is_current(call, known, fingerprint)) {
            return None;
        }
        // A guard would refuse the read, and the agent could never go on.
        let is_secret = SecretFiles::load(project).kind(&need).is_some();
        (!is_secret).then_some(Unread { name, real, fingerprint, is_stale: known.is_some(), needed_by })
    };
    needs.into_iter().filter_map(unread).collect()
}

fn refusal(call: &Call, unread: &[Unread], effects: &Effects) -> String {
    let which = if unread.len() == 1 { "this file" } else { "these files" };
    let mut reason = format!("hook-deps: before you change {}, read {which}:\n", changed_names(unread));
    for file in unread {
        let note = if file.is_stale { " (it has changed since you read it)" } else { "" };
        reason += &format!("  {}{note}\n", file.name);
    }
    if call.cwd != call.project().root() && Project::resolve(&call.cwd) != call.project().root() {
        reason += &format!("Paths start at {}.\n", call.project().root().display());
    }
    let reads_one =
        effects.reads.iter().any(|read| unread.iter().any(|file| file.real == read.target.real()));
    reason += match reads_one {
        true => "Read in a call of its own, so that you see the text before you make the change.",
        false => "Then make the change again.",
    };
    Redactor::new(call.project()).text(&reason).into_owned()
}

/// The text of the unread files. Those that the client has no room for are named, and stay unread.
fn hand_over(call: &Call, unread: &[Unread], max_chars: usize) -> Result<String> {
    const CUT: &str = "\n[truncated: read the file for the rest]";
    let redactor = Redactor::new(call.project());
    let heading = format!("hook-deps: check your change of {} against these files.", changed_names(unread));
    let mut context = redactor.text(&heading).into_owned();
    let pointer = |file: &Unread| format!("\n\n--- {} ---\n[no room: read the file]", file.name);
    let mut reserved: usize = unread.iter().map(|file| text::units(&pointer(file))).sum();
    let mut handed = Vec::new();
    for file in unread {
        reserved -= text::units(&pointer(file));
        let title = format!("\n\n--- {} ---\n", file.name);
        let room = CONTEXT_LIMIT.saturating_sub(text::units(&context) + text::units(&title) + reserved);
        let contents = text::read(&file.real)?.unwrap_or_default().replace("\r\n", "\n");
        let contents = redactor.output(contents.trim_end());
        let shown = text::fit_units(&contents, max_chars, CUT);
        if text::units(&shown) <= room || (handed.is_empty() && room > CUT.len()) {
            context += &title;
            context += &text::fit_units(&shown, room, CUT);
            handed.push((file.real.clone(), file.fingerprint));
        } else {
            context += &pointer(file);
        }
    }
    // If this is not remembered, the files only come once more.
    _ = seen::state(call).update(|seen| seen.extend(handed));
    Ok(text::fit_units(&context, CONTEXT_LIMIT, "\n[truncated]").into_owned())
}

fn changed_names(unread: &[Unread]) -> String {
    let mut names: Vec<_> = unread.iter().flat_map(|file| &file.needed_by).collect();
    names.sort_unstable();
    names.dedup();
    let named: Vec<_> = names.iter().take(MOST_NAMED).map(|name| text::one_line(name)).collect();
    match names.len() - named.len() {
        0 => named.join(", "),
        more => format!("{} and {more} more", named.join(", ")),
    }
}
