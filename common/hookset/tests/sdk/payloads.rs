use std::fs;

use hookset::client::EventFacts;
use hookset::events::*;
use hookset::{Call, Event, Tool, Value, json, tools};
use hookset_testkit::Sandbox;

use crate::scripted;

fn real_payloads() -> Vec<(String, AnyEvent)> {
    let files = fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/tests/payloads")).unwrap().flatten();
    let read =
        |file: fs::DirEntry| (format!("{:?}", file.file_name()), fs::read_to_string(file.path()).unwrap());
    files.map(read).map(|(name, json)| (name, AnyEvent::from_json(json).unwrap())).collect()
}

macro_rules! count_of {
    ($check:ident, $event:ident: $($type:ty),*) => { [$($check::<$type>($event)),*].iter().filter(|fits| **fits).count() };
}

#[test]
fn every_real_payload_parses_as_exactly_one_event() {
    fn parses<E: Event>(event: &AnyEvent) -> bool {
        event.typed::<E>().unwrap().is_some()
    }
    let payloads = real_payloads();
    assert!(payloads.len() > 50);
    for (name, event) in &payloads {
        let fitting = count_of!(parses, event:
            PreToolUse, PostToolUse, PostToolUseFailure, PostToolBatch, PermissionRequest, PreSkillShellCommand,
            UserPromptSubmit, UserPromptExpansion, Stop, SubagentStart, SubagentStop, SessionStart, SessionEnd,
            PreCompact, PostCompact, Notification, InstructionsLoaded, CwdChanged);
        assert_eq!(fitting, 1, "{name}");
        assert_eq!(event.facts().map(|facts| facts.name), Some(&*event.hook_event_name));
    }
}

#[test]
fn a_typed_input_or_response_goes_back_as_it_came() {
    fn survives<T: Tool>(event: &AnyEvent) -> bool {
        let Some(call) = event.typed::<PostToolUse<T>>().unwrap() else { return false };
        assert_eq!(Some(json!(call.input)), call.field("tool_input").unwrap());
        assert_eq!(Some(json!(call.response)), call.field("tool_response").unwrap());
        true
    }
    use tools::{Agent, Bash, Edit, Glob, Grep, NotebookEdit, Read, Write};
    for (name, event) in real_payloads().iter().filter(|(name, _)| name.contains("PostToolUse-")) {
        let fitting = count_of!(survives, event: Agent, Bash, Edit, Glob, Grep, NotebookEdit, Read, Write);
        assert_eq!(fitting, usize::from(!name.contains("mcp")), "{name}");
    }
}

#[test]
fn fields_reach_their_types() {
    let stop = Stop::from_json(include_str!("../payloads/Stop-background.json")).unwrap();
    assert_eq!(
        (&*stop.background_tasks[0].kind, &*stop.effort.as_ref().unwrap().level),
        ("subagent", "medium")
    );
    let request = <PermissionRequest>::from_json(include_str!("../payloads/PermissionRequest.json")).unwrap();
    assert!(matches!(request.permission_suggestions[1], hookset::permission::Update::SetMode { .. }));
    assert!(MessageDisplay::from_json(json!({"final": true})).unwrap().r#final);
    assert!(EventFacts::named("MessageDisplay").unwrap().fields().any(|field| field == "final"));
}

#[test]
fn a_payload_needs_no_event_name_and_may_have_a_bom_or_half_an_emoji() {
    let payload =
        "\u{feff}{\"tool_name\": \"Bash\", \"tool_input\": {\"command\": \"a\\ud83d b\\ud83d\\ude00\"}}\r\n";
    assert_eq!(scripted(&Sandbox::new(), "echo").stdin(payload).output().stderr, "a\u{fffd} b😀\n");
}

#[test]
fn any_utf16_string_reads_as_its_lossy_text() {
    let mut random = fastrand::Rng::with_seed(1);
    let units = [0xD83D, 0xDE00, 0xDBFF, 0x5C, 0x75, 0x64, 0x38, 0x30, 0xE9];
    for _ in 0..5000 {
        let text: Vec<u16> = (0..random.usize(..12)).map(|_| units[random.usize(..units.len())]).collect();
        let escape = |&unit: &u16| match unit {
            0x5C => r"\\".into(),
            ..0x80 => char::from(unit as u8).to_string(),
            _ => format!("\\u{unit:04x}"),
        };
        let json = format!(r#"{{"prompt": "{}"}}"#, text.iter().map(escape).collect::<String>());
        assert_eq!(
            UserPromptSubmit::from_json(&json).unwrap().prompt,
            String::from_utf16_lossy(&text),
            "{json}"
        );
    }
}

#[test]
fn a_damaged_payload_is_read_only_if_it_is_still_json() {
    let mut random = fastrand::Rng::with_seed(2);
    let whole = include_str!("../payloads/PostToolUse-Edit.json");
    for _ in 0..3000 {
        let mut damaged = whole.to_owned();
        let at = random.usize(..whole.len());
        damaged.replace_range(
            at..(at + random.usize(..4)).min(whole.len()),
            ["", "\"", "\\", "}", ",", "é"][random.usize(..6)],
        );
        if Call::parse(damaged.clone(), "").is_ok() {
            assert!(serde_json::from_str::<Value>(&damaged).is_ok(), "{damaged}");
        }
    }
}

#[test]
fn a_large_payload_reads_as_serde_reads_it() {
    let mut random = fastrand::Rng::with_seed(3);
    for _ in 0..200 {
        let mut text = |length: usize| -> String {
            (0..random.usize(..length))
                .map(|_| random.choice(['"', '\\', '\\', ',', '}', 'é', 'x']).unwrap())
                .collect()
        };
        let value = json!({"a": text(99), "b": {"large": "x".repeat(70_000) + &text(999), "c": [text(99)]}, "d": text(99)});
        for json in [format!("{value}"), format!(" {value:#}\r\n").replace(r#""d":"#, r#""\u0064" :"#)] {
            let call = Call::parse(json, "").unwrap();
            assert!(["a", "b", "d"].iter().all(|key| call.field(key).unwrap().as_ref() == Some(&value[key])));
        }
    }
}

#[test]
fn a_large_payload_arrives_whole_and_its_damage_is_named() {
    let command = "echo \"état\" \\\n".repeat(200_000);
    let payload = json!({"tool_name": "Bash", "tool_input": {"command": command}}).to_string();
    let sandbox = Sandbox::new();
    let said = |payload: &str| scripted(&sandbox, "echo").stdin(payload).output().stderr;
    assert!(said(&payload).trim_end() == command.trim_end());
    assert!(said(&payload[..payload.len() - 1]).contains("not JSON: EOF while parsing an object"));
    assert!(said(&format!("{payload}{{}}")).contains("not JSON: trailing characters"));
    assert!(said(&payload.replacen("echo", r"\q", 1)).contains("`tool_input`: invalid escape"));
}

#[test]
fn beside_a_large_field_every_key_and_small_field_is_checked() {
    let parse = |member: &str| Call::parse(format!(r#"{{"large": "{}", {member}}}"#, "x".repeat(70_000)), "");
    assert!(parse(r#""a": 1"#).is_ok());
    for member in [r#""t\ool_input": {}"#, r#""tool_name": "Ba\sh""#, r#""a": 1 "b": 2"#, r#""a":"#] {
        assert!(parse(member).err().is_some_and(|error| error.to_string().contains("not JSON")), "{member}");
    }
}

#[test]
fn a_name_is_known_however_it_is_spelt() {
    let sandbox = Sandbox::new();
    let plain = sandbox.captured("gemini/BeforeTool-run_shell_command", &[]).to_string();
    let escaped = plain.replace("run_shell", r"run\u005fshell");
    let [plain, escaped] = [plain, escaped].map(|json| scripted(&sandbox, "echo").stdin(json).output());
    assert!(!plain.silent() && plain.snapshot() == escaped.snapshot(), "{plain}{escaped}");
}
