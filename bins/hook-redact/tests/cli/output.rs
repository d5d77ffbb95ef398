//! What becomes of a tool's output.

use base64::Engine;
use base64::engine::general_purpose::{STANDARD, URL_SAFE_NO_PAD};
use expect_test::expect;
use hookset_testkit::{Sandbox, Value, json, payload, token};

use crate::{HOOK, jwt, planted, secret, shown};

#[test]
fn a_value_becomes_a_placeholder() {
    let outcome = planted().run(HOOK).send(payload::bash("make").succeeded(&format!("key: {}.", secret())));
    expect![[r#"
        exit 0
        --- stdout
        {"hookSpecificOutput":{"additionalContext":"hook-redact: a placeholder such as [redacted: API_KEY] stands for a secret that is hidden from you. The real value is unchanged, and programs still get it. Never write a placeholder into a file or a command, and do not try to reveal the value: refer to it by its variable, and edit around it.","hookEventName":"PostToolUse","updatedToolOutput":{"interrupted":false,"isImage":false,"stderr":"","stdout":"key: [redacted: API_KEY]."}}}
    "#]].assert_eq(&outcome.snapshot());
}

#[test]
fn the_shape_of_any_response_stays() {
    let sandbox = planted();
    let response =
        |text: &str| json!([{"type": "text", "text": text, "n": 1, "no": null, "by": {text: [text]}}]);
    let call = payload::tool("mcp__demo__get", json!({})).responded(response(&secret())).agent("a1");
    let reply = sandbox.run(HOOK).send(call).json();
    assert_eq!(reply["hookSpecificOutput"]["updatedToolOutput"], response("[redacted: API_KEY]"));
}

#[test]
fn escaped_values_are_found() {
    let (sandbox, value) = (Sandbox::new(), "p@ss/w\"ord\\ é+9&Zq😀$x");
    sandbox.write(".env", format!("DB_PASSWORD='{value}'\n"));
    let once = Value::from(value).to_string();
    let twice = Value::from(once.as_str()).to_string();
    let percent: String = value.bytes().map(|byte| format!("%{byte:02x}")).collect();
    for spelling in [
        value,
        &once[1..once.len() - 1],
        &twice[3..twice.len() - 3],
        r#"p@ss\/w\"ord\\ \u00e9+9\u0026Zq\ud83d\ude00$x"#,
        "p%40ss/w%22ord%5C%20%C3%A9%2B9%26Zq%F0%9F%98%80%24x",
        "p%40ss%2Fw%22ord%5C+%C3%A9%2B9%26Zq%F0%9F%98%80%24x",
        &percent,
    ] {
        let printed = format!("a\\n 5%20\nsent <{spelling}>\nb\\t");
        assert_eq!(
            shown(&sandbox, &printed),
            "a\\n 5%20\nsent <[redacted: DB_PASSWORD]>\nb\\t",
            "{spelling}"
        );
    }
}

#[test]
fn base64_is_found_at_every_offset_and_across_lines() {
    let sandbox = planted();
    let (mut printed, mut expected) = (String::new(), String::new());
    for offset in 0..60 {
        let plain = format!("{}{}\n", "?".repeat(offset), secret());
        let encoded = STANDARD.encode(&plain);
        for width in [60, 64, 76] {
            for line in encoded.as_bytes().chunks(width) {
                printed += &format!("{}\r\n", str::from_utf8(line).unwrap());
                expected += "[redacted: API_KEY]\r\n";
            }
            printed += "$ next\n";
            expected += "$ next\n";
        }
        printed += &format!("<{}>\n", URL_SAFE_NO_PAD.encode(&plain));
        expected += "<[redacted: API_KEY]>\n";
    }
    assert_eq!(shown(&sandbox, &printed), expected);
}

#[test]
fn a_value_that_was_cut_short_is_found() {
    assert_eq!(shown(&planted(), &format!("'{}...'", &secret()[..20])), "'[redacted: API_KEY]...'");
    for start in 1..8 {
        assert_eq!(shown(&planted(), &format!("...{}", &secret()[start..])), "...[redacted: API_KEY]");
    }
}

#[test]
fn base64_is_found_inside_other_framing() {
    let sandbox = planted();
    let encoded = STANDARD.encode(format!("{}{}", "#".repeat(42), secret()));
    let (first, second) = encoded.split_at(64);
    assert!(shown(&sandbox, &format!("1:{first}\n2:{second}")).ends_with("2:[redacted: API_KEY]"));
    for newline in [r"\n", r"\r\n", r"\\n", r"\\r\\n"] {
        let printed = format!(r#"\"{first}{newline}{second}\""#);
        assert_eq!(shown(&sandbox, &printed), r#"\"[redacted: API_KEY]\""#, "{newline}");
    }
    sandbox.write(".env", "DB_PASSWORD=sunshine\n");
    assert_eq!(shown(&sandbox, &STANDARD.encode(sandbox.read(".env"))), "[redacted: DB_PASSWORD]");
}

#[test]
fn tokens_are_known_by_their_format() {
    let sandbox = Sandbox::new();
    for (token, name) in [
        (token::github(), "GitHub token"),
        (token::aws_key_id(), "AWS access key"),
        (token::anthropic(), "Anthropic key"),
        (token::stripe(), "Stripe key"),
        (token::slack(), "Slack token"),
        (jwt(), "JSON web token"),
    ] {
        let around = |it: &str| format!("is {it}. \\n{it} \x1b[32m{it}\x1b[0m a%3D{it}");
        assert_eq!(shown(&sandbox, &around(&token)), around(&format!("[redacted: {name}]")));
    }
}

#[test]
fn an_unknown_private_key_is_hidden_however_its_lines_are_framed() {
    let (sandbox, key) = (Sandbox::new(), token::private_key().replace("\n-----END", "\nbGFzdA==\n-----END"));
    let framed = |before: &str, after: &str| {
        key.lines().map(|line| format!("{before}{line}{after}")).collect::<String>()
    };
    let cut = key[..200].to_owned();
    for printed in [
        framed("", "\n"),
        framed("", "\\n"),
        framed("", " "),
        framed("certs/a.txt:12:", "\r\n"),
        framed("  \"", "\\n\" +\n"),
        cut,
    ] {
        let shown = shown(&sandbox, &printed);
        assert!(
            key.lines().filter(|line| !line.starts_with('-')).all(|line| !shown.contains(&line[..6])),
            "{shown}"
        );
        assert_eq!(shown.lines().count(), printed.lines().count());
    }
}

#[test]
fn a_plain_word_is_hidden_only_as_the_password() {
    let sandbox = Sandbox::new();
    sandbox.write(".env", "DB_PASSWORD=sunshine\n");
    assert_eq!(
        shown(&sandbox, "sunshine DB_PASSWORD: \"sunshine\" pg://app:sunshine@db"),
        "sunshine DB_PASSWORD: \"[redacted: DB_PASSWORD]\" pg://app:[redacted: DB_PASSWORD]@db"
    );
}

#[test]
fn output_that_cannot_be_checked_is_withheld() {
    let sandbox = planted();
    let deep = format!("{}\"{}\"{}", "[".repeat(200), secret(), "]".repeat(200));
    let send = |tool: &str| {
        let call = format!(r#"{{"tool_name":"{tool}","tool_input":{{}},"tool_response":{deep}}}"#);
        sandbox.run(HOOK).stdin(call).output().snapshot()
    };
    expect![[r#"
        exit 0
        --- stdout
        {"hookSpecificOutput":{"hookEventName":"PostToolUse","updatedToolOutput":{"interrupted":false,"stderr":"","stdout":"hook-redact: this output was withheld, because it could not be checked: `tool_response` is nested deeper than the limit of 128, or has a number out of range."}},"systemMessage":"hook-redact: this output was withheld, because it could not be checked: `tool_response` is nested deeper than the limit of 128, or has a number out of range."}
        exit 0
        --- stdout
        {"hookSpecificOutput":{"hookEventName":"PostToolUse","updatedToolOutput":{"file":{"content":"hook-redact: this output was withheld, because it could not be checked: `tool_response` is nested deeper than the limit of 128, or has a number out of range.","filePath":"","numLines":1,"startLine":1,"totalLines":1},"type":"text"}},"systemMessage":"hook-redact: this output was withheld, because it could not be checked: `tool_response` is nested deeper than the limit of 128, or has a number out of range."}
        exit 0
        --- stdout
        {"hookSpecificOutput":{"hookEventName":"PostToolUse","updatedToolOutput":"hook-redact: this output was withheld, because it could not be checked: `tool_response` is nested deeper than the limit of 128, or has a number out of range."},"systemMessage":"hook-redact: this output was withheld, because it could not be checked: `tool_response` is nested deeper than the limit of 128, or has a number out of range."}
    "#]].assert_eq(&["Bash", "Read", "mcp__demo__get"].map(send).concat());
}

#[test]
fn bad_input_is_one_line() {
    let sandbox = Sandbox::new();
    for input in ["", "nonsense", "[]", r#"{"tool_name": 5}"#] {
        let outcome = sandbox.run(HOOK).stdin(input).output();
        assert!(outcome.failed(), "{outcome}");
    }
}

#[test]
fn the_manifest_has_one_entry_for_each_event() {
    let manifest = Sandbox::new().manifest(HOOK);
    let events = manifest["hooks"].as_object().unwrap();
    assert!(events.values().all(|groups| groups.as_array().unwrap().len() == 1));
    let mut names: Vec<_> = events.keys().map(String::as_str).collect();
    names.sort_unstable();
    assert_eq!(
        names.join(" "),
        "PostToolBatch PostToolUse PreCompact PreToolUse SessionStart UserPromptSubmit"
    );
}
