use hookset_testkit::{Sandbox, payload, token};

use crate::{HOOK, stop};

/// What runners print, shortened. A line that starts with `~` stands for a thousand of its kind, and
/// one that starts with `!` must be shown.
const OUTPUTS: [&str; 7] = [
    "~warning: unused variable: `x#`\n!error[E0308]: mismatched types\n!  --> src/lib.rs:26:25\n\
     ~warning: unused import: `y#`\n!error: could not compile `shop` (lib) due to 1 previous error",
    "!______ test_total ______\n~        setup(#)\n!>       assert total == 42\n!E       assert 41 == 42\n\n\
     !test_shop.py:7: AssertionError\n~step # error count 0\n______ test_key ______\n!E       KeyError: 'price'\n\
     ~  UserWarning: old api #\n!2 failed, 200 passed in 0.15s",
    "~    step #\n! FAIL  ./a.test.js\n!  ● total\n\n    - Expected  - 1\n!    -   \"total\": 42,\n\
     !      at Object.toEqual (a.test.js:1:82)\n~ file#.js | 100 | 100\n!Tests:       1 failed, 120 passed",
    "~ ✓ a.test.js > adds #\n⎯⎯⎯ Failed Tests 1 ⎯⎯⎯\n! FAIL  a.test.js > total\n\
     !AssertionError: expected 41 to be 42\n! ❯ a.test.js:1:90\n~step #\n!      Tests  1 failed | 120 passed",
    "~ok # - adds\n!not ok 1 - total\n  ---\n!  location: 'a.test.js:2:1'\n!  expected: 42\n  ...\n~# step #\n!# fail 1",
    "!--- FAIL: TestTotal (0.00s)\n~    a_test.go:3: step #\n!    a_test.go:4: total = 41, want 42\n~item #\n\
     !FAIL\tshop/a\t0.019s\n~ok  \tshop/p#\t0.01s\nFAIL",
    "~building part #\n!check 7 failed: total is 41\n~cleaning #\n!make: *** [Makefile:4: test] Error 1",
];

fn excerpt(sandbox: &Sandbox, output: impl AsRef<[u8]>, limit: usize) -> String {
    sandbox.write("~/output", output);
    let args =
        ["--command", "cat ~/output; false", "--max-blocks", "999", "--max-output", &limit.to_string()];
    let outcome = sandbox.run(HOOK).args(args).send(payload::stop());
    assert!(outcome.blocked(), "{outcome}");
    let (_, rest) = outcome.stderr.split_once("\n\n").unwrap();
    rest.rsplit_once("\n\n").unwrap_or_default().0.into()
}

#[test]
fn the_explanation_is_found_in_each_runner_s_noise() {
    for output in OUTPUTS {
        let expand = |line: &str| match line.strip_prefix('~') {
            Some(line) => (0..1000).map(|n| line.replace('#', &n.to_string()) + "\n").collect(),
            None => format!("\x1b[31m{}\x1b[0m\r\n", line.trim_start_matches('!')),
        };
        let shown = excerpt(&Sandbox::new(), output.lines().map(expand).collect::<String>(), 3000);
        for line in output.lines().filter_map(|line| line.strip_prefix('!')) {
            assert!(shown.lines().any(|shown| shown == line), "{line:?} is not in:\n{shown}");
        }
    }
}

#[test]
fn nothing_is_laid_out_for_the_width_of_the_terminal() {
    let mut sandbox = Sandbox::new();
    sandbox.set_env("COLUMNS", "200");
    assert!(crate::stop_with(&sandbox, "! env | grep ^COLUMNS=").silent());
    let diff = format!("- {} -", "x".repeat(80));
    let output =
        format!("{:73}[100%]\n{:=^80}\n{:_^80}\n{}\n{diff}", ".F", " FAILURES ", " _a_ ", "_ ".repeat(40));
    let shown = format!(".F [100%]\n=== FAILURES ===\n___ _a_ ___\n___\n{diff}");
    assert_eq!(excerpt(&Sandbox::new(), output, 3000), shown);
}

#[test]
fn cargo_s_own_failure_is_shown() {
    let mut sandbox = Sandbox::awkward();
    sandbox.use_rust_toolchain();
    sandbox.set_env("CARGO_TERM_COLOR", "always");
    sandbox.write("Cargo.toml", "[package]\nname = 'shop'\nedition = '2021'\n[workspace]\n");
    let test = r#"#[test] fn total() { for n in 0..999 { println!("step {n}") } assert_eq!(41, 42) }"#;
    sandbox.write("src/lib.rs", test);
    let reason = stop(&sandbox).reason().unwrap();
    assert!(
        reason.contains("src/lib.rs:1") && reason.contains("left: 41") && !reason.contains('\x1b'),
        "{reason}"
    );
}

#[test]
fn secrets_are_hidden_even_in_colour_or_at_a_cut() {
    let sandbox = Sandbox::new();
    let value = token::random(1, 24);
    sandbox.write(".env", format!("DB_PASSWORD={value}\n"));
    let (start, end) = value.split_at(12);
    let output = format!("{start}\x1b[1m{end}\n{} {value}\n{}\n", "-".repeat(385), token::github());
    for limit in [3000, 480] {
        let shown = excerpt(&sandbox, &output, limit);
        assert!(shown.contains("[redacted") && !shown.contains(start) && !shown.contains("ghp_"), "{shown}");
    }
}

#[test]
fn any_output_gives_plain_text_within_the_limit() {
    let pieces: [&[u8]; 12] = [
        b"\n",
        b"\n  ",
        b"\r",
        b"\x1b[",
        b"\x1b]8;;",
        b"\xff",
        b"\0",
        "é\u{9b}".as_bytes(),
        b"E  ",
        b"ok ",
        b"FAIL ",
        &[b'x'; 500],
    ];
    let (sandbox, mut random) = (Sandbox::new(), fastrand::Rng::with_seed(3));
    for _ in 0..40 {
        let output: Vec<_> = (0..random.usize(..200)).map(|_| pieces[random.usize(..pieces.len())]).collect();
        let limit = [0, 1, 7, 100, 3000][random.usize(..5)];
        let shown = excerpt(&sandbox, output.concat(), limit);
        assert!(
            shown.chars().count() <= limit && shown.chars().all(|c| !c.is_control() || c == '\n'),
            "{shown:?}"
        );
    }
}
