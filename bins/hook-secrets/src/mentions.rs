//! `@.env` in a prompt, for which the client sends the file with no tool call.

use std::collections::BTreeSet;
use std::path::Path;

use hookset::Answer;
use hookset::effects::{Effects, Place};
use hookset::events::UserPromptSubmit;
use hookset_guard::{Scene, Verdict};
use hookset_secrets::SecretFiles;

use crate::options::{Finding, Options, Rule};

pub(crate) fn on_prompt(call: UserPromptSubmit, options: &Options) -> Answer<UserPromptSubmit> {
    let (effects, place) = (Effects::default(), Place::new(&call.cwd));
    let scene = Scene::new(&effects, call.project(), &place);
    let files = SecretFiles::new(call.project(), &options.files);
    let judge = |mention: &str| {
        let path = hookset::paths::absolute(mention, &call.cwd);
        let kind = files.classify(&path).filter(|_| path.exists() || !may_be_code(mention))?.kind;
        let harm = format!("@{mention} would send the model {kind}, so the prompt was not sent");
        let advice = "Name the file without the @. The agent can list its names with `hook-secrets keys`.";
        Some(Finding::deny(Rule::SecretMention, harm, advice).at(path))
    };
    let findings = mentions(&call.prompt).into_iter().filter_map(judge).collect();
    Ok(Verdict::weigh(options, &scene, findings).reply(&scene, &call))
}

/// As `@user.key` or `@app.env` may be, in a pasted program.
fn may_be_code(mention: &str) -> bool {
    !mention.starts_with('.')
        && Path::new(mention).extension().is_some_and(|end| end == "key" || end == "env")
}

/// The paths that the client expands: after an `@` that begins a word, without a range of lines.
fn mentions(prompt: &str) -> BTreeSet<&str> {
    let begins_word = |&at: &usize| {
        prompt[..at].chars().next_back().is_none_or(|c| c.is_whitespace() || "。、？！".contains(c))
    };
    let path = |at: usize| {
        let rest = &prompt[at + 1..];
        let quoted = rest.strip_prefix('"').and_then(|rest| rest.split_once('"')).map(|parts| parts.0);
        let bare = || {
            rest.split(char::is_whitespace)
                .next()
                .unwrap_or_default()
                .trim_end_matches(|c: char| !c.is_ascii_alphanumeric() && c != '_')
        };
        quoted.unwrap_or_else(bare).split('#').next().unwrap_or_default()
    };
    prompt
        .match_indices('@')
        .map(|(at, _)| at)
        .filter(begins_word)
        .map(path)
        .filter(|path| !path.is_empty())
        .collect()
}
