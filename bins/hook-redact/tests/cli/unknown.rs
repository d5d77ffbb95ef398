//! Secrets that are in none of the user's files.

use hookset_testkit::{Sandbox, json, payload, token};

use crate::{HOOK, jwt, shown};

fn hex(length: usize) -> String {
    token::from_alphabet("0123456789abcdef", 1, length)
}

#[test]
fn a_bare_token_is_hidden_whole() {
    let (sandbox, random) = (Sandbox::new(), |length| token::random(length as u64, length));
    for (token, name) in [
        (format!("{}8Q~{}", random(3), random(34)), "Azure client secret"),
        (format!("{}JQQJ99{}", random(52), random(26)), "Azure key"),
        (format!("ATATT3xFfGF0{}={}", random(171), hex(8).to_uppercase()), "Atlassian token"),
        (format!("ntn_{}", random(46)), "Notion token"),
        (format!("sntrys_eyJ{}==_{}", random(120), random(43)), "Sentry token"),
        (format!("7204918356:AA{}", random(33)), "Telegram token"),
        (format!("MT{}.G{}.{}", random(24), random(5), random(38)), "Discord token"),
        (format!("{}.atlasv1.{}", random(14), random(67)), "Terraform Cloud token"),
        (format!("dapi{}-2", hex(32)), "Databricks token"),
        (format!("re_{}_{}", random(8), random(24)), "Resend key"),
        (format!("ghs_48213_{}", jwt()), "GitHub token"),
        (format!("AQ.Ab8RN6{}", random(44)), "Gemini key"),
        (format!("{}-us14", hex(32)), "Mailchimp key"),
    ] {
        assert_eq!(shown(&sandbox, &format!("Got {token}.")), format!("Got [redacted: {name}]."));
    }
}

#[test]
fn the_hook_and_the_filter_hide_a_value_beside_its_name() {
    let (sandbox, value) = (Sandbox::new(), token::random(1, 24));
    for (printed, name) in [
        ("\"Env\": [\n  \"BILLING_API_KEY=§\",\n  \"PORT=80\"\n]\n", "BILLING_API_KEY"),
        ("    environment:\n      POSTGRES_PASSWORD: §\n", "POSTGRES_PASSWORD"),
        ("> Authorization: Bearer §\r\n> Accept: */*\r\n", "Authorization"),
        ("app  41  0.0  0.1 ?  S  worker --password=§ -v\n", "password"),
        ("origin\thttps://dev:§@a.test/x.git (fetch)\n", "password"),
        ("{\"SecretAccessKey\": \"§\"}\n", "SecretAccessKey"),
        ("GET /feed?auth_key=§ 200\n", "auth_key"),
    ] {
        let (given, expected) =
            (printed.replace('§', &value), printed.replace('§', &format!("[redacted: {name}]")));
        assert_eq!(shown(&sandbox, &given), expected);
        assert_eq!(sandbox.run(HOOK).arg("filter").stdin(given).output().stdout, expected);
    }
}

#[test]
fn a_field_of_a_tools_answer_is_a_name() {
    let response = |value: &str| json!({"id": token::random(2, 24), "client_secret": value});
    let call = payload::tool("mcp__demo__get", json!({})).responded(response(&token::random(1, 24)));
    let reply = Sandbox::new().run(HOOK).send(call).json();
    assert_eq!(reply["hookSpecificOutput"]["updatedToolOutput"], response("[redacted: client_secret]"));
}

#[test]
fn a_guess_stops_no_prompt() {
    let prompt = format!("Why is API_KEY={} refused?", token::random(1, 24));
    assert!(Sandbox::new().run(HOOK).send(payload::prompt(&prompt)).silent());
}
