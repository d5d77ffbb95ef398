//! What the agent and the user read.

use hookset::options::OptionValue;
use hookset::{Call, Value, summary, text};

use crate::{Finding, Guard, Scene};

/// The most findings that one message spells out.
const MOST_SHOWN: usize = 3;

/// The most characters of a command that a question shows.
const LONGEST_COMMAND: usize = 4000;

pub(crate) fn name_of<R: OptionValue>(rule: &R) -> String {
    rule.to_json().as_str().unwrap_or_default().into()
}

/// The findings that are spelt out, and a line about the others.
fn shown<R>(findings: &[Finding<R>]) -> (&[Finding<R>], Option<String>) {
    let (shown, others) = findings.split_at(findings.len().min(MOST_SHOWN));
    let more = || format!("There is more of this in the same call ({} not shown).", others.len());
    (shown, (!others.is_empty()).then(more))
}

fn joined(lines: impl IntoIterator<Item = String>) -> String {
    lines.into_iter().map(|line| text::one_line(&line)).collect::<Vec<_>>().join("\n")
}

/// For the agent: what is wrong, and what to do instead.
pub(crate) fn reason<G: Guard>(findings: &[Finding<G::Rule>]) -> String {
    let ((shown, more), mut lines) = (shown(findings), Vec::new());
    for alike in shown.chunk_by(|a, b| a.rule == b.rule && a.advice == b.advice) {
        lines.extend(alike.iter().map(|finding| format!("{}: {}.", G::NAME, finding.harm)));
        lines.push(format!("{} (rule: {})", alike[0].advice, name_of(&alike[0].rule)));
    }
    joined(lines.into_iter().chain(more))
}

/// For the user, about a call that they may well want.
pub(crate) fn question<G: Guard>(findings: &[Finding<G::Rule>]) -> String {
    let (shown, more) = shown(findings);
    let harms = shown.iter().map(|finding| format!("{}: {}.", G::NAME, finding.harm));
    joined(harms.chain(more).chain([closing(findings)]))
}

/// For the user, about a call that was denied before.
pub(crate) fn second_question<G: Guard>(scene: &Scene, call: &Call, findings: &[Finding<G::Rule>]) -> String {
    let input: Value = call.field("tool_input").ok().flatten().unwrap_or_default();
    let tool: String = call.field("tool_name").ok().flatten().unwrap_or_default();
    let about = || format!("{tool} {}", summary::of_call(call, &tool, &input).unwrap_or_default());
    let command = input["command"].as_str().map_or_else(about, String::from);
    // Cut with room to spare, so that a secret in the part that is kept is whole when it is hidden.
    let hidden = scene.hide(text::head(command.trim(), 2 * LONGEST_COMMAND));
    let lines = text::clip(&hidden, LONGEST_COMMAND).into_owned();
    let lines: String = lines.lines().map(|line| format!("  {}\n", text::printable(line))).collect();

    let (shown, more) = shown(findings);
    let whole = format!("`{}` ", command.trim());
    let harms = shown.iter().map(|finding| {
        let rest = finding.harm.strip_prefix(&whole).or_else(|| finding.harm.strip_prefix("this call "));
        rest.map_or_else(|| format!("{}.", finding.harm), |rest| format!("It {rest}."))
    });
    let rest = joined(harms.chain(more).chain([way_back::<G>(scene, findings), closing(findings)]));
    format!("{}: the agent was refused this, and asks for it again:\n{lines}{}", G::NAME, scene.hide(&rest))
}

fn closing<R: OptionValue>(findings: &[Finding<R>]) -> String {
    format!("Do you want to allow it? (rule: {})", name_of(&findings[0].rule))
}

/// Whether hook-undo could take the call back.
fn way_back<G: Guard>(scene: &Scene, findings: &[Finding<G::Rule>]) -> String {
    let on_disk = findings.iter().filter(|finding| G::loses_files(finding.rule)).count();
    if on_disk == 0 {
        return "hook-undo could not take that back.".into();
    }
    let Some(work) = scene.work() else {
        return "hook-undo is not running in this session, so it could not bring that back.".into();
    };
    let paths = findings.iter().filter_map(|finding| finding.path.as_deref());
    match scene.each(paths).find_map(|path| work.without_copy(path)) {
        Some(path) => {
            format!("hook-undo could not bring all of that back: it has no copy of {}.", scene.show(&path))
        }
        None if on_disk < findings.len() => "hook-undo could bring back the files, but not the rest.".into(),
        None => "hook-undo keeps a copy: `hook-undo revert` could bring that back.".into(),
    }
}

/// For the agent, beside a question, which it may never get an answer to.
pub(crate) fn if_not_allowed<G: Guard>(findings: &[Finding<G::Rule>]) -> String {
    let mut advice: Vec<&str> = shown(findings).0.iter().map(|finding| &*finding.advice).collect();
    advice.dedup();
    let start =
        "this call needs the user's approval. If it did not run, do not try it again or in another way.";
    joined([format!("{}: {start} {}", G::NAME, advice.join(" "))])
}

/// For the agent, where the client cannot put a question.
pub(crate) fn offer<G: Guard>(scene: &Scene, findings: &[Finding<G::Rule>], code: &str) -> String {
    format!(
        "{}\n{}\nOnly the user can allow it. Show them the command and the lines above. If their next message begins \
         with `allow {code}`, the same call passes once.",
        reason::<G>(findings),
        way_back::<G>(scene, findings)
    )
}
