//! What holds for every binary, and for the binaries together.

#[cfg(unix)]
mod alike;
mod boundary;
mod client;
#[cfg(target_os = "linux")]
mod clients;
#[cfg(target_os = "linux")]
mod disk;
mod example;
mod input;
mod jobs;
mod manual;
mod modules;
#[cfg(unix)]
mod other_clients;
mod places;
#[cfg(unix)]
mod undo;
#[cfg(target_os = "linux")]
mod wheel;

use hookset_testkit::Outcome;

/// An answer that the client understands, or one line that says why there is none.
#[track_caller]
fn assert_orderly(outcome: &Outcome, case: &str) {
    let orderly = match outcome.code {
        0 => outcome.stderr.is_empty() && (outcome.stdout.is_empty() || outcome.json().is_object()),
        1 => outcome.failed(),
        2 => !outcome.stderr.is_empty(),
        _ => false,
    };
    // The SDK turns a panic into an orderly answer with these words.
    assert!(orderly && !outcome.snapshot().contains("internal error"), "{case}: {outcome}");
}
