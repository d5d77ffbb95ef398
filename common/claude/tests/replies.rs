//! What is checked against the real client is in hookctl's tests.

use hookset::client::EventFacts;
use hookset_claude::Stdout;
use serde_json::json;

fn warnings(reply: serde_json::Value) -> String {
    let mut warnings = Vec::new();
    Stdout::read(&reply.to_string(), EventFacts::named("PostToolUse").unwrap(), &mut warnings);
    warnings.concat()
}

#[test]
fn the_context_limit_counts_utf16_units() {
    for (letter, count, is_long) in
        [("é", 10_000, false), ("a", 10_001, true), ("🦀", 5_000, false), ("🦀", 6_000, true)]
    {
        let specific = json!({"hookEventName": "PostToolUse", "additionalContext": letter.repeat(count)});
        assert_eq!(
            warnings(json!({"hookSpecificOutput": specific})).contains("too long"),
            is_long,
            "{count}"
        );
    }
}

#[test]
fn only_a_null_is_to_be_left_out() {
    assert!(warnings(json!({"reason": null})).ends_with("leave it out instead"));
    assert!(warnings(json!({"reason": 1})).ends_with("not 1"));
}
