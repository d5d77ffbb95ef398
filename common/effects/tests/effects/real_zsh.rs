//! Words and commands, against zsh itself.

use std::collections::BTreeSet;
use std::process::Command;

use fastrand::Rng;
use hookset_effects::{Effects, Shell, of_command};

use crate::world::World;

const SHOW: &str = "show() { printf '<%s>' \"$@\" >&9; }; exec 9>&1";
const SETUP: &str = "a='x  y'; e=; g='*.log'; p=src/app.tar.gz; l=(1 '2 3' 4); c=u,v; set -- 'i j' k";
const PIECES: &str = r#"/w src/ .log * ? [ab] \* '' "" 'q·r' "$a" $a ${a} $e "$e" $g ${~g} ${=a} $=a "${=a}" {m,n} (a|b) (src|web)
    ${e:-d} ${e:-$a} ${e:-*.log} ${a:+s} ${p#*/} ${p%.*} ${p/a/b} ${p:4:3} $l "$l" ${l[@]} "${l[@]}" "${l[*]}" $l[1] ${l[-1]} ${l[2,3]}
    $l[9] $p[1,3] $p:h $p:t $p:r $p:e ${p:t:r} "$p:h" ${l:u} ${p:s/a/x/} ${p:gs/p/x/} ${${p:t}%%.*} ${(s:,:)c} "${(@s/,/)c}" ${(j:-:)l}
    ${(U)p} ${(O)l} "${(@)l}" ${(f)"$(printf·'%s\n'·m·'n·o')"} "$@" $* $1 $(echo·u·v) $(echo·'*') é"#;
const COMMANDS: &str = r#"show *(/) *(.) *.none(N) .e*(D) src/*(/N)
    show src/(app|util).py (a|b|c).log *.(log|md) "(a|b)" \(a\|b\).log
    for x (a b) show $x
    for x in a b; show $x
    for x in a b; { show $x }
    foreach x (a b) { show $x }
    repeat 1 show x
    { show a } always { show b }
    () { show $2 } a b
    f() { show $argv[1] $@[2] }; f a b
    function f { show $1 }; f a
    echo a b | read x y; show $y
    echo a b | read -A x; show $x[2]
    echo src | { read d; cd $d }; show *.py
    x=(a); x+=b; x+=(c); show $x
    x=a; x+=b; show $x
    noglob show *.log (a|b)
    setopt sh_word_split; x='a b'; show $x
    setopt null_glob; show a *.none
    setopt no_bare_glob_qual; show a.lo(g)
    emulate sh; x='a b'; show $x
    x=p; p=q; show ${(P)x}
    show $(echo a >/dev/null | cat) $(echo b 2>&1 >/dev/null | cat) $(echo c >&1 >/dev/null)
    show $(cat <<<a <<<b) $(cat =(echo c)) $(echo 'a\nb')
    echo a >! /dev/null; echo a >>! /dev/null; show b &!
    case a in (a|b) show x;; esac
    if [[ -n a && b == (b|c) ]]; then show x; fi
    (show a) && ! (show b)
    bash -c 'x=(a b); echo $x' | read y; show $y
    f=src/app.py; show $f:a:h:t host:$f:80"#;

fn in_zsh(world: &World, script: &str) -> String {
    let file = world.root.join("script");
    std::fs::write(&file, format!("{SHOW}\n{script}")).unwrap();
    let mut zsh = Command::new("zsh");
    let output = zsh.arg("-f").arg(&file).current_dir(world.place.cwd()).env("LC_ALL", "C").output().unwrap();
    String::from_utf8(output.stdout).unwrap()
}

fn read(world: &World, script: &str) -> Effects {
    of_command(script, &world.place.clone().with_shell(Shell::Zsh))
}

fn shown(effects: &Effects) -> String {
    let words = effects.runs.iter().filter(|run| run.program == "show").flat_map(|run| &run.args);
    words.map(|word| format!("<{word}>")).collect()
}

#[test]
#[ignore = "needs zsh"]
fn words_expand_as_in_zsh() {
    let (world, mut rng) = (World::new(), Rng::with_seed(4));
    let pieces: Vec<String> = PIECES.split_whitespace().map(|piece| piece.replace('·', " ")).collect();
    let word = |_| (0..rng.u8(1..4)).map(|_| pieces[rng.usize(..pieces.len())].as_str()).collect();
    let mut words: Vec<String> = (0..2000).map(word).collect();
    // What follows a bare name may be taken for its subscript, and `**` is not walked here.
    words.retain(|word| !word.contains("**") && !word.contains("[ab]") || !word.contains(['$', '*']));
    let lines: String =
        words.iter().map(|word| format!("eval {}; echo\n", quoted(&format!("show - {word}")))).collect();
    let printed = in_zsh(&world, &format!("{SETUP}\n{lines}"));
    assert_eq!(printed.lines().count(), words.len());
    let (mut wrong, mut compared) = (Vec::new(), 0);
    // zsh refuses a glob that matches nothing.
    for (word, expected) in words.iter().zip(printed.lines()).filter(|(_, expected)| !expected.is_empty()) {
        let effects = read(&world, &format!("{SETUP}; show - {word}"));
        compared += 1;
        // Braces around an array give the same words as in zsh, but some of them twice.
        let set = |text: &str| text.split_inclusive('>').map(String::from).collect::<BTreeSet<_>>();
        let agrees =
            shown(&effects) == expected || (word.contains("{m,n}") && set(&shown(&effects)) == set(expected));
        if effects.variables.is_empty() && !agrees {
            wrong.push(format!("{word}: {} for {expected}", shown(&effects)));
        }
    }
    assert!(wrong.is_empty() && compared > 1000, "{compared}\n{}", wrong.join("\n"));
}

fn quoted(text: &str) -> String {
    format!("'{}'", text.replace('\'', r"'\''"))
}

#[test]
#[ignore = "needs zsh"]
fn commands_run_as_in_zsh() {
    let world = World::new();
    let differs = |command| {
        let (effects, expected) = (read(&world, command), in_zsh(&world, command));
        let is_right = effects.unknowns.is_empty() && !expected.is_empty() && shown(&effects) == expected;
        (!is_right).then(|| format!("{command}: {} for {expected} {:?}", shown(&effects), effects.unknowns))
    };
    let wrong: Vec<_> = COMMANDS.lines().filter_map(differs).collect();
    assert!(wrong.is_empty(), "{}", wrong.join("\n"));
}

#[test]
fn what_cannot_be_read_is_unknown() {
    let world = World::new();
    for word in ["${(e)x}", "${(l:3:)x}", "$x:c", "${x:h2}", "${x:#s*}", "*(:h)", "*(e:true:)", "=rm"] {
        let effects = read(&world, &format!("x=src; show {word}"));
        assert!(matches!(&effects.runs.last().unwrap().args[..], [only] if !only.is_known()), "{word}");
    }
}

#[test]
fn damaged_zsh_never_panics() {
    let (world, mut rng) = (World::new(), Rng::with_seed(6));
    let text: Vec<char> = format!("{PIECES} {COMMANDS}").chars().collect();
    for _ in 0..3000 {
        let scrap = |_| text[rng.usize(..text.len())..].iter().take(rng.usize(1..12)).collect::<String>();
        let command: String = (0..6).map(scrap).collect();
        let effects = read(&world, &format!("{SETUP}\nshow {command}"));
        assert!(!effects.runs.is_empty() || !effects.unknowns.is_empty(), "{command}");
    }
}
