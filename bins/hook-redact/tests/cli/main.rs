//! `hook-redact` as its users meet it.

use base64::Engine;
use base64::engine::general_purpose::URL_SAFE_NO_PAD;
use hookset_testkit::{Sandbox, payload, token};

#[cfg(unix)]
mod client;
mod edited;
mod filter;
mod leaks;
mod ordinary;
mod output;
#[cfg(unix)]
mod shell;
mod sources;
mod unknown;
mod writes;

const HOOK: &str = "hook-redact";

/// The value of `API_KEY` in the project of [`planted`].
fn secret() -> String {
    token::random(1, 28)
}

fn jwt() -> String {
    let [header, claims] =
        [r#"{"alg":"HS256"}"#, r#"{"sub":"dev","role":"admin"}"#].map(|part| URL_SAFE_NO_PAD.encode(part));
    format!("{header}.{claims}.{}", token::random(2, 43))
}

fn planted() -> Sandbox {
    let sandbox = Sandbox::awkward();
    sandbox.write(".env", format!("PORT=3000\nAPI_KEY={}\n", secret()));
    sandbox
}

/// What the model is shown of a command's output.
fn shown(sandbox: &Sandbox, printed: &str) -> String {
    let outcome = sandbox.run(HOOK).send(payload::bash("make").succeeded(printed));
    if outcome.silent() {
        return printed.into();
    }
    outcome.json()["hookSpecificOutput"]["updatedToolOutput"]["stdout"].as_str().expect("new output").into()
}

fn assert_not_stored(sandbox: &Sandbox, value: &str) {
    let stored = sandbox.files("~/.local/state");
    assert!(!stored.is_empty());
    for file in stored {
        assert!(!sandbox.read(&file).contains(value), "{}", file.display());
    }
}
