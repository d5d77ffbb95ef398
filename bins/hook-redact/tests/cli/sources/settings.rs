//! Files that mix settings and secrets.

use hookset_testkit::{Sandbox, json, payload, token};

use super::{password, shown_each_time};
use crate::{HOOK, assert_not_stored, shown};

/// Each file as `--- PATH` and its text. Every `<PW>` is another password, and every `<KEY>` another key.
const SECRETS: &str = include_str!("settings_with_secrets.txt");
const ORDINARY: &str = include_str!("settings_without.txt");

fn files(table: &str) -> impl Iterator<Item = (&str, &str)> {
    table
        .split("\n--- ")
        .skip(1)
        .filter_map(|file| file.split_once('\n'))
        .map(|(path, text)| (path.trim_end(), text))
}

fn check_every_value(saved_as: fn(&str) -> Vec<u8>) {
    let (sandbox, mut values) = (Sandbox::awkward(), Vec::new());
    for (path, text) in files(SECRETS) {
        let mut text = text.to_owned();
        while let Some((at, mark)) = ["<PW>", "<KEY>"].iter().find_map(|mark| Some((text.find(mark)?, *mark)))
        {
            let number = values.len();
            let value = if mark == "<PW>" {
                password(number)
            } else {
                format!("a1B2c3D4{}", token::random(number as u64, 16))
            };
            text.replace_range(at..at + mark.len(), &value);
            values.push((path, value));
        }
        sandbox.write(path, saved_as(&text));
    }
    // Apart, so that no key makes the hook look harder for the passwords.
    for are_passwords in [true, false] {
        let values = values.iter().filter(|(_, value)| value.starts_with("Tr0ub") == are_passwords);
        let printed: String =
            values.map(|(path, value)| format!("{value} from {}\n", path.replace('/', " "))).collect();
        let shown = shown_each_time(&sandbox, &printed);
        let leaked: Vec<_> = shown
            .lines()
            .filter(|line| !line.starts_with("[redacted: ") || !line.contains("] from "))
            .collect();
        assert!(leaked.is_empty(), "{leaked:#?}");
    }
    assert_not_stored(&sandbox, "Tr0ub");
    assert_not_stored(&sandbox, "a1B2c3D4");
}

#[test]
fn every_value_is_hidden_when_printed_bare() {
    check_every_value(|text| text.into());
}

#[test]
fn also_when_saved_on_windows_or_pasted() {
    check_every_value(|text| format!("\u{feff}{}", text.replace('\n', "\r\n")).into());
    check_every_value(|text| text.replace(" = ", "\u{a0}= ").into());
    check_every_value(|text| format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect());
}

#[test]
fn settings_references_and_code_are_no_values() {
    let sandbox = Sandbox::new();
    files(ORDINARY).for_each(|(path, text)| _ = sandbox.write(path, text));
    for (path, text) in files(ORDINARY) {
        assert_eq!(shown(&sandbox, text), text, "{path}");
    }
}

#[test]
fn a_large_state_file_gives_its_values_as_it_changes() {
    let sandbox = Sandbox::new();
    let history = vec![json!({"display": "fix the \"mcpServers\" test", "cost": 0.5}); 30_000];
    for round in 0..2 {
        let filler = "x".repeat(round * 9000);
        let [env, key] = [password(round), password(round + 10)];
        let server = json!({"db": {"command": filler, "env": {"DB_PASSWORD": env}}});
        let state =
            json!({"primaryApiKey": key, "projects": {"/a": {"history": history, "mcpServers": server}}});
        sandbox.write("~/.claude.json", format!("{state:#}"));
        assert_eq!(
            shown_each_time(&sandbox, &format!("{env} {key}")),
            "[redacted: DB_PASSWORD] [redacted: primaryApiKey]"
        );
    }
}

#[test]
fn a_file_that_held_no_secret_gives_one_at_once() {
    let sandbox = Sandbox::new();
    (0..100)
        .for_each(|number| _ = sandbox.write(format!("services/s{number}/application.yml"), "port: 80\n"));
    assert_eq!(shown_each_time(&sandbox, &password(1)), password(1));
    sandbox.write("services/s99/application.yml", format!("password: {}\n", password(1)));
    assert_eq!(shown(&sandbox, &password(1)), "[redacted: password]");
}

#[test]
fn settings_that_a_call_names_count_wherever_they_lie() {
    let sandbox = Sandbox::new();
    let text = format!("db_password = \"{}\"", password(1));
    let outcome = sandbox
        .run(HOOK)
        .send(payload::read(sandbox.write("~/other/prod.tfvars", &text)).succeeded(&password(1)));
    assert!(outcome.stdout.contains("[redacted: db_password]"), "{outcome}");
}

#[test]
fn variables_move_settings() {
    for (variable, file, text) in [
        ("XDG_CONFIG_HOME", "fish/config.fish", "set -x DB_PASSWORD <PW>"),
        ("APPDATA", "Code/User/mcp.json", r#"{"DB_PASSWORD": "<PW>"}"#),
        ("CLAUDE_CONFIG_DIR", ".claude.json", r#"{"DB_PASSWORD": "<PW>"}"#),
        ("ZDOTDIR", ".zshrc", "DB_PASSWORD=<PW>"),
    ] {
        let mut sandbox = Sandbox::new();
        sandbox.write(format!("~/moved/{file}"), text.replace("<PW>", &password(1)));
        sandbox.set_env(variable, sandbox.path("~/moved"));
        assert_eq!(shown(&sandbox, &password(1)), "[redacted: DB_PASSWORD]", "{variable}");
    }
}

#[test]
fn a_header_may_hold_letters_alone() {
    let (sandbox, key) = (Sandbox::new(), token::from_alphabet("abcdefghijklmnopqrstuvwxyz", 1, 24));
    sandbox.write(".mcp.json", json!({"headers": {"Authorization": format!("Bearer {key}")}}).to_string());
    assert_eq!(shown(&sandbox, &key), "[redacted: Authorization]");
}

#[test]
fn a_key_may_hold_any_sign() {
    let signs = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789!@#$%^&*()-_[]{}<>~`+=,.;:/?|";
    let keys: Vec<_> = (0..300).map(|seed| token::from_alphabet(signs, seed, 64)).collect();
    let sandbox = Sandbox::new();
    sandbox.write(
        "wp-config.php",
        keys.iter().map(|key| format!("define('AUTH_KEY', '{key}');\n")).collect::<String>(),
    );
    let shown = shown_each_time(&sandbox, &keys.join("\n"));
    assert!(shown.lines().filter(|line| *line == "[redacted: AUTH_KEY]").count() >= 299, "{shown}");
}
