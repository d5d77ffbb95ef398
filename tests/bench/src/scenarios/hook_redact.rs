use hookset_testkit::{Payload, Sandbox, payload, token};

use crate::inputs::{EVERYDAY, code, size};
use crate::scenario::Scenario;

const HOOK: &str = "hook-redact";

/// A developer's usual secrets: two env files, settings, a profile, a cloud login and an SSH key.
pub(crate) fn plant_secrets(sandbox: &Sandbox) {
    let keys: String =
        (0..8).map(|number| format!("SERVICE{number}_KEY={}\n", token::random(number, 32))).collect();
    let settings = "PORT=3000\nLOG_LEVEL=debug\nPUBLIC_URL=http://localhost:3000\n";
    sandbox.write(
        ".env",
        format!("{settings}{keys}DATABASE_URL=postgres://app:{}@db/app\n", token::random(8, 16)),
    );
    sandbox.write(".env.example", settings);
    sandbox.write("packages/web/.env.local", format!("STRIPE_SECRET_KEY={}\n", token::stripe()));
    sandbox
        .write("~/.aws/credentials", format!("[default]\naws_secret_access_key={}\n", token::random(9, 40)));
    let server = format!(r#"{{"mcpServers":{{"db":{{"env":{{"DB_TOKEN":"{}"}}}}}}}}"#, token::random(10, 24));
    sandbox.write(".mcp.json", server);
    sandbox.write("compose.yml", "services:\n  db:\n    environment:\n      POSTGRES_PASSWORD: postgres\n");
    sandbox.write(
        "~/.zshrc",
        format!("{}export MAPS_KEY={}\n", "alias l=ls\n".repeat(100), token::random(11, 24)),
    );
    sandbox.write("~/.ssh/id_ed25519", token::private_key());
}

fn in_session(name: impl Into<String>) -> Scenario {
    Scenario::new(HOOK, name).setup(plant_secrets).after(payload::session_start("startup"))
}

fn printed(text: &str) -> Payload {
    payload::bash(EVERYDAY).succeeded(text)
}

pub(super) fn scenarios() -> Vec<Scenario> {
    let leak = format!("{}key: {}\n", code(2_000), token::random(0, 32));
    let filter =
        |bytes| in_session(format!("filter, {}", size(bytes))).args(["filter"]).stdin(move || code(bytes));
    vec![
        in_session("Bash output").payload(printed(&code(2_000))).ordinary(2.0),
        in_session("Bash output, 100,000 files").files(100_000).payload(printed(&code(2_000))).ordinary(2.0),
        in_session("before Bash").payload(payload::bash(EVERYDAY)).ordinary(1.3),
        in_session("batch").payload(payload::batch([(payload::bash(EVERYDAY), &*code(2_000))])).ordinary(2.0),
        in_session("prompt").payload(payload::prompt("Fix the failing test.")).ordinary(2.0),
        in_session("a secret in the output").payload(printed(&leak)).prints("[redacted: SERVICE0_KEY]"),
        in_session("a secret in the output, 100,000 files")
            .files(100_000)
            .payload(printed(&leak))
            .prints("[redacted: "),
        Scenario::new(HOOK, "session start, 100,000 files")
            .files(100_000)
            .payload(payload::session_start("startup")),
        Scenario::tenfold(1_000_000, |bytes| {
            in_session(format!("Read, {}", size(bytes)))
                .payload(payload::read("src/app.py").succeeded(&code(bytes)))
        }),
        // 200 MB/s
        Scenario::tenfold(50_000_000, filter).millis(250.0).megabytes(8.0),
        in_session("shell prefix").args(["echo hello"]).prints("hello"),
        in_session("files").args(["files"]).prints(".env.local"),
        in_session("log").args(["log"]),
    ]
}
