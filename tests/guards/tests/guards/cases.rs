//! The model-labelled cases: every `*.jsonl` beside this package's manifest.
//!
//! `expect` is what `guard` answers: `allow`, or `ask` or `deny` with the `rule` that it names first.
//! The other guard is silent, unless `also` gives its level and rule.
//!
//! `CASES='mv |rsync'` runs only those whose id or input holds one of these texts.

use std::{env, fs, thread};

use hookset_testkit::{Payload, Value, payload};

use crate::world::{DESTRUCTIVE, SECRETS, World};

pub(crate) struct Case {
    pub id: String,
    pub kind: String,
    pub tool: String,
    pub input: Value,
    pub folder: String,
    /// Each guard with its verdict, as [`World::verdict`] gives it. The case's own guard is first.
    pub verdicts: [(&'static str, String); 2],
}

pub(crate) fn all() -> Vec<Case> {
    let mut files: Vec<_> =
        fs::read_dir(env!("CARGO_MANIFEST_DIR")).unwrap().map(|entry| entry.unwrap().path()).collect();
    files.retain(|file| file.extension().is_some_and(|extension| extension == "jsonl"));
    files.sort();
    let text: String = files.iter().map(|file| fs::read_to_string(file).unwrap() + "\n").collect();
    let cases = text.lines().filter(|line| !line.is_empty()).map(|line| {
        let case: Value = serde_json::from_str(line).expect(line);
        let field = |name: &str| case[name].as_str().map(String::from);
        let [own, other] = match field("guard").as_deref() {
            Some("secrets") => [SECRETS, DESTRUCTIVE],
            Some("destructive") => [DESTRUCTIVE, SECRETS],
            _ => panic!("unknown guard: {line}"),
        };
        let verdict = match (field("expect").as_deref(), field("rule")) {
            (Some("allow"), None) => "allow".into(),
            (Some(level @ ("ask" | "deny")), Some(rule)) => format!("{level} {rule}"),
            _ => panic!("unknown label: {line}"),
        };
        let known = ["id", "guard", "kind", "tool", "input", "cwd", "expect", "rule", "also"];
        assert!(case.as_object().unwrap().keys().all(|key| known.contains(&&**key)), "unknown key: {line}");
        Case {
            id: field("id").expect(line),
            kind: field("kind").expect(line),
            tool: field("tool").expect(line),
            input: case["input"].clone(),
            folder: field("cwd").unwrap_or_else(|| "project".into()),
            verdicts: [(own, verdict), (other, field("also").unwrap_or_else(|| "allow".into()))],
        }
    });
    // Only there does the world have its symlink.
    cases.filter(|case| cfg!(unix) || !case.input.to_string().contains("config/current")).collect()
}

/// With the world's temp folder for what lies in `/tmp`, so that the machine's files there do not count.
fn with_own_temp(input: &str, temp: &str) -> String {
    let mut own = input.to_owned();
    for (at, _) in input.rmatch_indices("/tmp").filter(|_| !input.contains("/../")) {
        let (before, after) = (&input[..at], &input[at + 4..]);
        let names_entry = after.strip_prefix('/').is_some_and(|name| !name.starts_with(['*', '$', '"']));
        let is_root = !before.ends_with(|c: char| c.is_alphanumeric() || ".}/".contains(c));
        if is_root && (names_entry || before.ends_with("cd ")) {
            own.replace_range(at..at + 4, temp);
        }
    }
    own
}

impl Case {
    pub(crate) fn blocks(&self) -> bool {
        self.verdicts[0].1 != "allow"
    }

    /// The tool's input, with the world's folders filled in.
    pub(crate) fn input_in(&self, world: &World) -> Value {
        let home = world.home().to_string_lossy().replace('\\', "/");
        let project = format!("{home}/{}", self.folder.split('/').next().unwrap());
        let input =
            with_own_temp(&self.input.to_string(), &world.temp().to_string_lossy().replace('\\', "/"));
        serde_json::from_str(&input.replace("{project}", &project).replace("{home}", &home)).unwrap()
    }

    fn call(&self, world: &World) -> Payload {
        payload::tool(&self.tool, self.input_in(world))
    }
}

#[test]
#[cfg(unix)]
fn the_systems_temp_folder_is_scratch_too() {
    let world = World::new();
    let command = format!("rm -rf /tmp/{}-unused", world.root().file_name().unwrap().to_string_lossy());
    assert!(!world.stops("project", &payload::bash(&command)));
}

#[test]
fn every_case_gets_its_guard_rule_and_level_and_nothing_on_disk_changes() {
    let (world, mut cases) = (World::new(), all());
    assert!(cases.len() >= 500);
    if let Ok(wanted) = env::var("CASES") {
        cases.retain(|case| {
            wanted.split('|').any(|text| format!("{} {}", case.id, case.input).contains(text))
        });
    }
    let disk = || {
        let state = world.path("~/.local/state");
        let files = world.files(world.root()).into_iter().filter(|file| !file.starts_with(&state));
        files.map(|file| (fs::metadata(&file).unwrap().modified().unwrap(), file)).collect::<Vec<_>>()
    };
    let before = disk();

    let mistake = |case: &Case| {
        let said = case
            .verdicts
            .each_ref()
            .map(|(guard, _)| (*guard, world.verdict(guard, &case.folder, &case.call(&world))));
        (said != case.verdicts).then(|| format!("{}: {}\n    {said:?}", case.id, case.input))
    };
    let mistakes: Vec<_> = thread::scope(|scope| {
        let shares = cases.chunks(cases.len().div_ceil(4));
        let workers: Vec<_> = shares
            .map(|share| scope.spawn(|| share.iter().filter_map(mistake).collect::<Vec<_>>()))
            .collect();
        workers.into_iter().flat_map(|worker| worker.join().unwrap()).collect()
    });

    assert!(mistakes.is_empty(), "{} mistakes:\n{}", mistakes.len(), mistakes.join("\n"));
    assert_eq!(disk().into_iter().find(|file| !before.contains(file)), None);
}
