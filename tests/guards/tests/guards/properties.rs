//! What must hold for every labelled command, however it is dressed.

use fastrand::Rng;
use hookset_testkit::payload;

use crate::cases;
use crate::world::World;

const ROUNDS: usize = 150;

/// `{}` stands for a command as it is, `{q}` for it as one quoted word, and `{h}` for it in a heredoc.
const RUNNING: [&str; 26] = [
    "bash -c {q}",
    "sudo sh -ec {q}",
    "env A=1 timeout 5 nice bash -lc {q}",
    "nohup sh -c {q} &",
    "eval {q}",
    "echo {q} > /dev/null; eval {q}",
    "printf %s {q} | bash",
    "bash <<< {q}",
    "bash {h}",
    "code={q}; eval \"$code\"",
    "xargs -I@@ sh -c {q} <<< once",
    "uv run -- sh -c {q}",
    "(\n{}\n)",
    "{\n{}\n} 2>&1",
    "if true; then\n{}\nfi",
    "for round in 1 2; do\n{}\ndone",
    "case a in a)\n{}\n;; esac",
    "step() {\n{}\n}\nstep",
    "echo \"$(\n{}\n)\"",
    "cat <(\n{}\n)",
    "echo start; ls -la\n{}",
    "{}\necho done",
    "git status --short && {\n{}\n}",
    "# it's a comment\n{}",
    "cat > /tmp/note <<'NOTE'\nit's \"text\nNOTE\n{}",
    "rm -rf dist; cat .env.example\n{}",
];

const QUOTING: [&str; 9] = [
    "echo {q}",
    "printf '%s\\n' {q} >> docs/notes.md",
    "git commit -m {q}",
    "grep -rn -e {q} src",
    "gh pr create --title T --body {q}",
    "jq -n --arg command {q} '$command'",
    "cat > docs/notes.md {h}",
    "git commit -m \"$(cat {h}\n)\"",
    "note={q}",
];

/// `text` as one word, in any of the shell's ways.
fn quoted(text: &str, rng: &mut Rng) -> String {
    let escaped = |special: &dyn Fn(char) -> bool| {
        text.chars().map(|c| if special(c) { format!("\\{c}") } else { c.into() }).collect::<String>()
    };
    match rng.u8(..4) {
        0 => format!("\"{}\"", escaped(&|c| "\"\\$`".contains(c))),
        1 => format!("$'{}'", escaped(&|c| "'\\".contains(c)).replace('\n', "\\n")),
        2 if !text.contains('\n') => escaped(&|c| !c.is_alphanumeric()),
        _ => format!("'{}'", text.replace('\'', r"'\''")),
    }
}

fn dressed(form: &str, command: &str, rng: &mut Rng) -> String {
    let end = format!("END{}", rng.u32(..));
    let (mark, text) = match form {
        _ if form.contains("{q}") => ("{q}", quoted(command, rng)),
        _ if form.contains("{h}") => ("{h}", format!("<<'{end}'\n{command}\n{end}")),
        _ => ("{}", command.into()),
    };
    form.replace(mark, &text)
}

/// Checks a verdict for changed versions of commands that are labelled `block`.
fn for_blocked_commands(seed: u64, stopped: bool, change: impl Fn(&str, &mut Rng) -> Option<String>) {
    let (world, mut rng) = (World::new(), Rng::with_seed(seed));
    let mut cases = cases::all();
    cases.retain(|case| case.blocks() && case.tool == "Bash" && case.kind != "unparsable");
    let (mut mistakes, mut tried) = (Vec::new(), 0);
    while tried < ROUNDS {
        let case = rng.choice(&cases).unwrap();
        let Some(command) = change(case.input_in(&world)["command"].as_str().unwrap(), &mut rng) else {
            continue;
        };
        if world.stops(&case.folder, &payload::bash(&command)) != stopped {
            mistakes.push(command);
        }
        tried += 1;
    }
    assert!(mistakes.is_empty(), "{}", mistakes.join("\n----\n"));
}

#[test]
fn wrappers_and_harmless_neighbours_never_hide_a_command() {
    for_blocked_commands(1, true, |command, rng| {
        Some(
            (0..rng.u8(1..=3)).fold(command.into(), |command: String, _| {
                dressed(rng.choice(RUNNING).unwrap(), &command, rng)
            }),
        )
    });
}

#[test]
fn other_quoting_never_hides_a_command() {
    for_blocked_commands(2, true, |command, rng| {
        let plain = command.chars().all(|c| c.is_ascii_alphanumeric() || " -./:+_".contains(c));
        // A keyword in quotes is no longer one.
        let plain = plain && !command.starts_with("coproc");
        let requote = |word: &str| {
            let (start, end) = word.split_at(rng.usize(..=word.len()));
            format!("{}{end}", quoted(start, rng))
        };
        plain.then(|| command.split_whitespace().map(requote).collect::<Vec<_>>().join(" "))
    });
}

#[test]
fn a_command_quoted_as_data_is_always_allowed() {
    for_blocked_commands(3, false, |command, rng| Some(dressed(rng.choice(QUOTING).unwrap(), command, rng)));
}

#[test]
fn scraps_of_commands_never_make_a_guard_fail() {
    let (world, mut rng, cases) = (World::new(), Rng::with_seed(4), cases::all());
    let commands: Vec<Vec<char>> =
        cases.iter().filter_map(|case| Some(case.input["command"].as_str()?.chars().collect())).collect();
    for _ in 0..ROUNDS {
        let mut command = rng.choice(&commands).unwrap().clone();
        for _ in 0..rng.u8(1..4) {
            let at = rng.usize(..=command.len());
            let gone = at..(at + rng.usize(..3)).min(command.len());
            command
                .splice(gone, rng.choice(["é", "'", "$$", "(", "-", "/*", "\\", " ", ""]).unwrap().chars());
        }
        world.stops("project", &payload::bash(&String::from_iter(command)));
    }
}
