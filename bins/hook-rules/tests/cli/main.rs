mod broken;
mod check;
mod client;
mod convert;
mod effects;
mod events;
mod packs;
mod patterns;
mod rules;
mod scripts;
mod starter;
mod trust;

use hookset_testkit::{Outcome, Payload, Sandbox, payload};

const PROJECT: &str = ".hooksmith/hooksmith.yaml";
const USER: &str = "~/.config/hooksmith/hooksmith.yaml";

/// A rule file with one item for each of `rules`, whose keys stand on lines of their own.
fn yaml(rules: &[&str]) -> String {
    let items: String = rules.iter().map(|rule| format!("  - {}\n", rule.replace('\n', "\n    "))).collect();
    format!("rules:\n{items}")
}

/// A project with these rules.
fn with(rules: &[&str]) -> Sandbox {
    let sandbox = Sandbox::awkward();
    sandbox.write(PROJECT, yaml(rules));
    sandbox
}

fn send(sandbox: &Sandbox, payload: Payload) -> Outcome {
    sandbox.run("hook-rules").send(payload)
}

fn bash(sandbox: &Sandbox, command: &str) -> Outcome {
    send(sandbox, payload::bash(command))
}

fn cli(sandbox: &Sandbox, args: &[&str]) -> Outcome {
    sandbox.run("hook-rules").args(args).output()
}

#[track_caller]
fn says(text: Option<String>, part: &str) {
    assert!(text.as_ref().is_some_and(|text| text.contains(part)), "{part:?} is not in {text:?}");
}
