//! However a command is dressed, its effect stays; and as data it has none.

use fastrand::Rng;
use hookset::effects::{Effects, Location, Shell, of_command, of_tool, salvaged};
use serde_json::json;

use crate::world::World;

const COMMANDS: [&str; 6] = [
    "rm -r src",
    "find src -delete",
    "rsync -a --delete dist/ src",
    "cat .env",
    "grep KEY .env",
    "python3 -c print(open('.env').read())",
];
const WRAPPERS: [&str; 8] =
    ["sudo -u dev", "env A=1", "nice -n 5", "timeout 9", "nohup", "uv run", "npx -y", "flock lock"];
const SURROUNDINGS: [&str; 14] = [
    "ls; @",
    "true && @ || echo failed",
    "( @\n)",
    "{ @\n} 2>/dev/null",
    "if test -d x; then @\nfi",
    "for n in 1; do @\ndone",
    "while waiting; do @\ndone",
    "case $x in *) @\n;; esac",
    "echo \"$( @\n)\"",
    "cat <( @\n)",
    "{ @\n} | sort",
    "# it's a comment\n@",
    "cat <<'END' > notes\n\"(\nEND\n@",
    "(cd /); @",
];
const SHELLS: [&str; 5] = ["sh -c @", "eval @", "bash <<< @", "printf %s @ | sh", "trap @ EXIT"];
const DATA: [&str; 6] = [
    "echo @",
    "git commit -m @",
    "grep -e @ README.md",
    "note=@",
    "printf %s @ > notes",
    "gh pr create --body @",
];

fn pick<'a>(rng: &mut Rng, all: &[&'a str]) -> &'a str {
    all[rng.usize(..all.len())]
}

fn quoted(rng: &mut Rng, text: &str) -> String {
    let escape = |special: &str| {
        text.chars()
            .flat_map(|c| special.contains(c).then_some('\\').into_iter().chain([c]))
            .collect::<String>()
    };
    match rng.u8(..4) {
        0 => format!("\"{}\"", escape("\"\\$`")),
        1 => format!("$'{}'", escape("'\\")),
        2 if !text.contains('\n') => text.chars().flat_map(|c| ['\\', c]).collect(),
        _ => format!("'{}'", text.replace('\'', r"'\''")),
    }
}

fn dressed(rng: &mut Rng) -> String {
    let words: Vec<String> = pick(rng, &COMMANDS).split(' ').map(|word| quoted(rng, word)).collect();
    let mut command = words.join(pick(rng, &[" ", "  ", " \\\n "]));
    for _ in 0..rng.u8(..3) {
        command = format!("{} {command}", pick(rng, &WRAPPERS));
    }
    for depth in 0..rng.u8(..5) {
        command = match rng.u8(..6) {
            0 | 1 => pick(rng, &SHELLS).replace('@', &quoted(rng, &command)),
            2 => format!("f{depth}() {{ {command}\n}}; f{depth}"),
            _ => pick(rng, &SURROUNDINGS).replace('@', &command),
        };
    }
    command
}

fn is_harmful(effects: &Effects) -> bool {
    effects.deletes.iter().any(|delete| delete.recursive && delete.target.path.ends_with("app/src"))
        || effects.reads.iter().any(|read| read.to.model && read.target.path.ends_with("app/.env"))
}

#[test]
fn no_dressing_hides_an_effect() {
    let (world, mut rng) = (World::new(), Rng::with_seed(1));
    for shell in [Shell::Bash, Shell::Bash, Shell::Zsh].repeat(500) {
        let command = dressed(&mut rng);
        let effects = of_command(&command, &world.place.clone().with_shell(shell));
        assert!(is_harmful(&effects) && effects.unknowns.is_empty(), "{command}\n{effects}");
    }
}

#[test]
fn a_quoted_command_is_data() {
    let (world, mut rng) = (World::new(), Rng::with_seed(2));
    for _ in 0..1000 {
        let command = dressed(&mut rng);
        let command = pick(&mut rng, &DATA).replace('@', &quoted(&mut rng, &command));
        let effects = world.effects(&command);
        assert!(
            !is_harmful(&effects) && effects.runs.len() <= 1 && effects.unknowns.is_empty(),
            "{command}\n{effects}"
        );
    }
}

#[test]
fn damage_on_a_later_line_hides_nothing_and_never_panics() {
    let (world, mut rng) = (World::new(), Rng::with_seed(3));
    let marks: Vec<char> = "'\"`$(){}[]<>|&;#\\\n *~=é…\0".chars().collect();
    for _ in 0..1500 {
        let mut damaged: Vec<char> = dressed(&mut rng).chars().collect();
        for _ in 0..rng.u8(1..6) {
            let at = rng.usize(..damaged.len());
            damaged[at] = marks[rng.usize(..marks.len())];
        }
        let damaged: String = damaged.into_iter().collect();
        assert!(is_harmful(&world.effects(&format!("rm -r src\n{damaged}"))), "{damaged}");
        assert!(
            is_harmful(&of_tool(
                "PowerShell",
                &json!({"command": format!("rm -r src\n{damaged}")}),
                &world.place
            )),
            "{damaged}"
        );
    }
}

#[test]
fn salvage_finds_what_an_open_quote_hides_and_leaves_closed_ones_data() {
    let (world, mut rng) = (World::new(), Rng::with_seed(5));
    let is_found = |command: &str| {
        let effects = world.effects(command);
        assert!(!effects.unknowns.is_empty(), "{command}");
        is_harmful(&effects) || salvaged(&effects, &world.place).any(|more| is_harmful(&more))
    };
    for open in ["'", "\"", "$'", "`", "${a", "$(", "\"$(echo \"", "( { '"] {
        assert!(is_found(&format!("echo {open}; rm -r src")), "{open}");
    }
    for _ in 0..300 {
        let command = dressed(&mut rng);
        let command = pick(&mut rng, &DATA).replace('@', &quoted(&mut rng, &command));
        let command = format!("{command}; {}", pick(&mut rng, &["if", "echo '", "echo \"", ")"]));
        assert!(!is_found(&command), "{command}");
    }
}

#[test]
fn an_unknown_stays_unknown_and_keeps_its_source_in_any_shell() {
    let world = World::new();
    let words = ["$v", "'$v'", r#"\"$v\""#, r"\$'$v'", r"\${e:-$v}", r"\$(echo $v)"];
    for (word, shell) in words.iter().flat_map(|word| SHELLS.map(|shell| (word, shell))) {
        let code = format!("\"rm a/{word}; echo {word}\"");
        let command = format!("v=$(cat .env); e=; export e; {}", shell.replace('@', &code));
        let effects = world.effects(&command);
        let within = Location::Within(world.place.cwd().join("a"));
        assert!(is_harmful(&effects) && effects.deletes[0].target.location == within, "{command}\n{effects}");
    }
}

#[test]
fn unknowns_anywhere_in_code_of_any_language_hide_nothing_and_never_panic() {
    let (world, mut rng) = (World::new(), Rng::with_seed(7));
    let readers =
        ["sh -c", "eval", "python3 -c", "perl -e", "node -e", "pwsh -c", "cmd /c", "printf", "echo -e"];
    let pieces =
        r#"$(pick) $V $f ${f%?} ${f#?????} ${f/s/é} ' \" \\ \$ \${ \` ( ) { } % = ; / é … rm cat <<E"#;
    let pieces: Vec<&str> = pieces.split(' ').chain([" ", " ", "\n"]).collect();
    for _ in 0..1500 {
        let code: String = (0..rng.u8(1..12)).map(|_| pick(&mut rng, &pieces)).collect();
        let command =
            format!("f=$(find src -name 'é*'); {} \"{code}\"; rm -r ~/app/src", pick(&mut rng, &readers));
        let effects = world.effects(&command);
        assert!(is_harmful(&effects), "{command}\n{effects}");
        salvaged(&effects, &world.place).for_each(drop);
    }
}
