use std::ops::Range;

use hookset_testkit::{Sandbox, json, payload};

use crate::inputs::{EVERYDAY, code, size};
use crate::scenario::Scenario;

const FILE: &str = ".hooksmith/hooksmith.yaml";

/// Rules as people write them. `#` stands for a number that makes each one differ.
const SHAPES: [(&str, &str); 10] = [
    ("Bash", r"command =~ rm[[:space:]]+-rf[[:space:]]+(/|~|\$HOME|build#)"),
    ("Bash", r"command =~ git[[:space:]]+push.*(--force|-f)[[:space:]]+remote#"),
    ("Bash", r"command =~ (curl|wget).*host#.*\|[[:space:]]*(ba)?sh"),
    ("Bash", r"command =~ ^sudo[[:space:]]+tool#"),
    ("Bash", r"command =~ [Dd][Rr][Oo][Pp][[:space:]]+(TABLE|DATABASE) db#"),
    ("Bash", r"command =~ \bkubectl\b.*delete.*prod-#[0-9]+"),
    ("Bash|PowerShell", r"command =~ chmod[[:space:]]+(-R[[:space:]]+)?777 dir#"),
    ("Write|Edit", r"file_path =~ (^|/)generated#/.*\.(py|ts)$"),
    ("Write|Edit", r"content =~ (TODO|FIXME)\(team#\)"),
    ("Write|Edit", r"content =~ def [a-z]+_#\(.*password="),
];

fn rules(numbers: Range<usize>) -> String {
    let rule = |number: usize| {
        let (tools, condition) = SHAPES[number % SHAPES.len()];
        let condition = condition.replace('#', &number.to_string());
        format!(
            "  - name: rule-{number}\n    on: PreToolUse {tools}\n    match: {condition}\n    deny: This is done by hand.\n"
        )
    };
    format!("rules:\n{}", numbers.map(rule).collect::<String>())
}

fn with_rules(count: usize, name: &str) -> Scenario {
    Scenario::new("hook-rules", format!("{name}, {count} rules"))
        .setup(move |sandbox| drop(sandbox.write(FILE, rules(0..count))))
}

fn with_files(count: usize) -> Scenario {
    Scenario::new("hook-rules", format!("Bash, {count} files of one rule")).setup(move |sandbox| {
        for number in 0..count {
            sandbox.write(format!(".hooksmith/hooks/{number}.yaml"), rules(number..number + 1));
        }
    })
}

fn with_rule(name: &str, keys: &'static str) -> Scenario {
    let file = format!("rules:\n  - {{name: one, on: PreToolUse, {keys}}}\n");
    Scenario::new("hook-rules", name).setup(move |sandbox| drop(sandbox.write(FILE, &file)))
}

fn install_starter(sandbox: &Sandbox) {
    assert_eq!(sandbox.program("hook-rules").args(["pack", "install", "starter"]).output().code, 0);
}

pub(super) fn scenarios() -> Vec<Scenario> {
    let everyday = || payload::bash(EVERYDAY);
    let command = |name: &str| Scenario::new("hook-rules", name).args(name.split(' '));
    vec![
        with_rules(20, "Bash").payload(everyday()).ordinary(2.0),
        with_rules(20, "refusal").payload(payload::bash("sudo tool3")).exits(2).ordinary(2.0),
        Scenario::tenfold(1000, |count| with_rules(count, "Bash").payload(everyday())).times_empty(15.0),
        with_files(20).payload(everyday()).times_empty(2.0),
        with_files(1000).payload(everyday()).times_empty(15.0),
        Scenario::tenfold(1_000_000, |bytes| {
            with_rules(20, &format!("Write of {}", size(bytes)))
                .payload(payload::write("src/new.py", &code(bytes)))
        }),
        with_rule("effect rule", "match: runs =~ ^git push, deny: No.").payload(everyday()).ordinary(2.0),
        with_rule("flags rule", "match: flags =~ ^--force$, deny: No.").payload(everyday()).ordinary(2.0),
        with_rule("branch rule", "match: branch =~ ^release/, deny: No.").payload(everyday()).ordinary(2.0),
        Scenario::tenfold(1_000_000, |bytes| {
            with_rule(&format!("heredoc of {}", size(bytes)), "match: content =~ FIXME, deny: No.")
                .payload(payload::bash(&format!("cat > new.py <<'END'\n{}\nEND", code(bytes))))
        }),
        with_rule("script", "run: get_field command, context: true").payload(everyday()).prints("grep"),
        Scenario::new("hook-rules", "Bash, starter pack").setup(install_starter).payload(everyday()),
        with_rules(20, "session start").payload(payload::session_start("startup")),
        with_rules(20, "--manifest").args(["--manifest"]),
        Scenario::tenfold(1000, |count| with_rules(count, "list").args(["list"]).prints("rule-9")),
        Scenario::tenfold(1000, |count| with_rules(count, "check").args(["check"]).prints("0 problems")),
        command("convert --scope project").prints("1 hook converted").setup(|sandbox| {
            sandbox.hook("Stop", "", json!({"type": "command", "command": "make check"}));
        }),
        command("pack update").setup(install_starter).prints("Updated"),
        command("pack list").setup(install_starter).prints("starter"),
    ]
}
