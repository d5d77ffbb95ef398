use std::io::{BufRead, BufReader};
use std::sync::mpsc;
use std::thread;
use std::time::Duration;

use expect_test::expect;
use hookset_testkit::{Outcome, Sandbox, json, token};

use crate::{LOG, bash, column, log, parse};

/// Two sessions, in a rotated file that the Python hook began and the current one.
pub(crate) fn sample() -> Sandbox {
    let mut sandbox = Sandbox::new();
    sandbox.set_env("TZ", "CET-1");
    sandbox
        .write(format!("{LOG}.3"), format!("\u{feff}{}", include_str!("python.jsonl").replace('\n', "\r\n")));
    sandbox.write(LOG, include_str!("sample.jsonl"));
    sandbox
}

fn run(sandbox: &Sandbox, args: &str) -> Outcome {
    sandbox.run("hook-log").args(args.split(' ')).output()
}

#[test]
fn show_lists_old_and_new_lines_and_counts_the_damaged() {
    expect![[r#"
        exit 0
        --- stdout
        2026-03-01 17:00:00  aaaa1111  ok                 Bash      ls
        2026-03-01 17:00:09  aaaa1111  ok                 Write     /app/src/app.py
                             aaaa1111  ok                 Read      /app/README.md
        2026-03-02 10:00:00  bbbb2222  ok          22 ms  Edit      /app/src/cart.py
        2026-03-02 10:01:30  bbbb2222  failed     1m 15s  Bash      make test  → turn ended: API_KEY in the output ↵ Exit code 2 ↵ 1 failed
        2026-03-02 10:03:00  bbbb2222  denied             Bash      git push --force  → Not on main.
        2026-03-02 12:04:00  bbbb2222  ok          1.2 s  mcp__db__query  [agent a3bcb30a] select 1
        2026-03-02 12:05:00  bbbb2222                     Stop      Done.
        --- stderr
        hook-log: skipped 1 damaged line
    "#]].assert_eq(&run(&sample(), "show").snapshot());
}

#[test]
fn show_selects() {
    let sandbox = sample();
    for (flags, summaries) in [
        ("--session bb --tool edit", "/app/src/cart.py"),
        ("--session last --last 1", "Done."),
        ("--tool Read|mcp__*", "/app/README.md,select 1"),
        ("--outcome failed --outcome denied", "make test,git push --force"),
        ("--since 2026-03-02T10:02 --until 2026-03-02T09:03:30Z", "git push --force"),
        ("--until 2026-03-02", "ls,/app/src/app.py"),
        ("--since 2h", ""),
        ("--since 00:00", ""),
    ] {
        let shown = parse(&run(&sandbox, &format!("show --json {flags}")).stdout);
        assert_eq!(column(&shown, "summary").join(","), summaries, "{flags}");
    }
    log(&sandbox, &[], bash("just now").succeeded(""));
    assert_eq!(column(&parse(&run(&sandbox, "show --json --since 1d").stdout), "summary"), ["just now"]);
}

#[test]
fn stats_add_up() {
    let sandbox = sample();
    expect![[r#"
        exit 0
        --- stdout
        7 calls in 2 sessions, from 2026-03-01 17:00 to 2026-03-02 12:05, and 1 other event

        TOOL            CALLS  FAILED  DENIED    TIME    MEAN  LONGEST
        Bash                3       1       1  1m 15s  1m 15s   1m 15s
        mcp__db__query      1       0       0   1.2 s   1.2 s    1.2 s
        Edit                1       0       0   22 ms   22 ms    22 ms
        Read                1       0       0       -       -        -
        Write               1       0       0       -       -        -
        all                 7       1       1  1m 16s  25.5 s   1m 15s
        --- stderr
        hook-log: skipped 1 damaged line
    "#]]
    .assert_eq(&run(&sandbox, "stats").snapshot());
    expect![[r#"
        {"calls":3,"clients":{"claude":3},"damaged_lines":1,"denied":1,"failed":1,"finished":0,"first":"2026-03-01T16:00:00Z","last":"2026-03-02T09:03:00Z","longest_ms":75400,"other_events":0,"rules":[],"sessions":2,"succeeded":1,"tools":{"Bash":{"calls":3,"denied":1,"failed":1,"finished":0,"longest_ms":75400,"succeeded":1,"total_ms":75400}},"total_ms":75400}
    "#]].assert_eq(&run(&sandbox, "stats --json --tool Bash").stdout);
    let named_twice = run(&sandbox, &format!("stats {LOG} {LOG}.3"));
    assert_eq!(named_twice.stdout, run(&sandbox, "stats").stdout);
}

#[test]
fn mistakes_are_named() {
    let outcomes =
        [run(&Sandbox::new(), "stats"), run(&sample(), "show --since soon"), run(&sample(), "report gone")];
    expect![[r#"
        exit 1
        --- stderr
        hook-log: there is no log at [PROJECT]/.claude/logs/agent-actions.jsonl
        exit 1
        --- stderr
        hook-log: --since: expected a time such as 2h, 14:30 or 2026-03-01
        exit 1
        --- stderr
        hook-log: there is no log at [PROJECT]/gone
    "#]]
    .assert_eq(&outcomes.map(|outcome| outcome.snapshot()).concat());
}

#[test]
fn logged_text_cannot_steer_the_terminal() {
    let (sandbox, text) = (Sandbox::new(), "a\x1b[2Jb\u{9b}c\rd\u{202e}e\x07");
    log(&sandbox, &[], bash(text).with("tool_name", text).failed(text).session(text).agent(text));
    for command in ["show", "show --json", "stats", "stats --json", "report"] {
        let printed = run(&sandbox, command).stdout;
        assert!(printed.contains("[2Jb"), "{command}");
        assert!(!printed.contains(['\x1b', '\u{9b}', '\r', '\u{202e}', '\x07']), "{command}");
    }
    assert_eq!(parse(&run(&sandbox, "show --json").stdout)[0]["summary"], text);
}

#[test]
fn a_secret_that_another_logger_wrote_is_not_shown() {
    let sandbox = Sandbox::new();
    let raw = json!({"session_id": "s", "tool_name": "Bash", "tool_input": {"command": token::github()}});
    sandbox.write("old.jsonl", raw.to_string());
    for command in ["show", "show --json", "report"] {
        let printed = run(&sandbox, &format!("{command} old.jsonl")).stdout;
        assert!(printed.contains("[redacted") && !printed.contains(&token::github()), "{printed}");
    }
}

#[test]
fn any_damage_costs_only_its_own_line() {
    let (sandbox, mut rng) = (Sandbox::new(), fastrand::Rng::with_seed(3));
    let good = include_str!("sample.jsonl").lines().next().unwrap();
    let mut bytes = Vec::new();
    for _ in 0..2000 {
        let mut line = good.replace("bbbb", "cccc").into_bytes();
        line.truncate(rng.usize(1..line.len() * 2));
        let at = rng.usize(..line.len());
        line[at] = *rng.choice(b"\0\xff\"{}[]09-e\\").unwrap();
        bytes.extend([&line[..], b"\n", good.as_bytes(), b"\n"].concat());
    }
    sandbox.write(LOG, bytes);
    assert_eq!(run(&sandbox, "stats --json --session bbbb").json()["calls"], 2000);
    assert!(["show", "report"].iter().all(|command| run(&sandbox, command).code == 0));
}

#[test]
fn follow_waits_for_the_log_and_goes_on_through_rotations() {
    let sandbox = Sandbox::new();
    let mut follower =
        sandbox.run("hook-log").args(["show", "--follow", "--json"]).into_command().spawn().unwrap();
    let (stdout, (sender, shown)) = (follower.stdout.take().unwrap(), mpsc::channel());
    thread::spawn(move || BufReader::new(stdout).lines().try_for_each(|line| sender.send(line.unwrap())));

    let mut seen = String::new();
    for burst in [0..1, 1..2, 2..9, 9..10] {
        for n in burst.clone() {
            log(&sandbox, &["--max-lines", "2"], bash(&n.to_string()).succeeded(""));
        }
        seen.extend(
            burst.map_while(|_| shown.recv_timeout(Duration::from_secs(60)).ok()).map(|line| line + "\n"),
        );
    }
    follower.kill().and_then(|()| follower.wait()).unwrap();
    assert_eq!(column(&parse(&seen), "summary").concat(), "0123456789");
}
