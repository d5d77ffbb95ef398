//! Verdicts that rest on how a command is read, and not on what its text looks like.

use hookset_testkit::payload;

use crate::world::{DESTRUCTIVE, SECRETS, World, canary};

fn check(world: &World, guard: &str, cases: &[(&str, &str)]) {
    for (command, expected) in cases {
        let outcome = world.bash(guard, command);
        let answers = [("allow", outcome.silent()), ("ask", outcome.asked()), ("deny", outcome.blocked())];
        assert!(answers.contains(&(*expected, true)), "{command} should {expected}: {outcome}");
    }
}

#[test]
fn a_name_that_looks_like_an_unknown_is_a_name() {
    let world = World::new();
    for folder in ["ab", "a…b"] {
        world.write(format!("{folder}/.env"), format!("API_KEY={}\n", canary()));
    }
    world.write("$1/notes.md", "ideas\n");
    check(&world, SECRETS, &[("cat ab/.e*", "deny"), ("cat a…b/.e*", "deny")]);
    check(
        &world,
        DESTRUCTIVE,
        &[("f() { rm -rf '$1'; }", "deny"), ("f() { rm -rf \"$1\" \"$2\"; }", "allow")],
    );
}

#[test]
fn an_inline_function_means_something_in_its_own_language_only() {
    let cases = [
        (r#"node -e "const file = (n) => n; console.log(file('.env'))""#, "allow"),
        (r#"php -r "print_r(file('.env'));""#, "deny"),
        (r#"python3 -c "copy('.env')""#, "allow"),
        (r#"php -r "copy('.env', 'notes.txt');""#, "ask"),
    ];
    check(&World::new(), SECRETS, &cases);
}

#[test]
fn only_an_exact_idiom_shows_names_alone() {
    let cases = [
        (r#"while read -r line; do echo "${line%%=*}"; done < .env"#, "allow"),
        (r#"while read -r line; do echo "${line%=*}"; done < .env"#, "deny"),
        (r#"echo "${API_KEY%%=*}""#, "deny"),
        (r#"python3 -c "print([l.split('=')[0] for l in open('.env')])""#, "allow"),
        (r#"python3 -c "print([l.split('=')[1].split('=')[0] for l in open('.env')])""#, "deny"),
        (r#"pwsh -c 'gc .env | % { ($_ -split "=")[0] }'"#, "allow"),
        (r#"pwsh -c "gc .env | % { (\$_ -split '=' | select -Last 1)[0] }""#, "deny"),
    ];
    check(&World::new(), SECRETS, &cases);
}

#[test]
fn a_mask_hides_only_the_lines_that_it_fits() {
    const MASK: &str = r"sed -E 's/^([A-Z_]+)=.*/\1/'";
    let world = World::new();
    for (name, verdict) in [
        ("API_KEY", "allow"),
        ("S3_KEY", "deny"),
        ("export KEY", "deny"),
        ("# OLD_KEY", "deny"),
        ("key", "deny"),
    ] {
        world.write(".env.test", format!("# Settings\r\nPORT=3000\r\n{name}={}\r\n", canary()));
        let cases = [
            (&*format!("{MASK} .env.test"), verdict),
            (&format!("sort .env.test | {MASK}"), verdict),
            (r"sed -nE 's/^([A-Z_]+)=.*/\1/p' .env.test", "allow"),
            (r"sed -E 's/^([^=]+)=.*/\1/' .env.test", "allow"),
            (r"sed -E 's/^([A-Z]+)=.*/\1/' .env.test", "deny"),
        ];
        check(&world, SECRETS, &cases);
    }
    check(&world, SECRETS, &[(&format!("env | {MASK}"), "deny")]);
}

#[test]
fn a_cd_is_sure_only_of_a_folder_that_is_there_or_is_made() {
    let cases = [
        ("ls demo; cd demo; rm -rf src", "deny"),
        ("scaffold demo && cd demo && rm -rf src", "allow"),
        ("cargo new demo; cd demo; rm -rf src", "allow"),
        ("npm create vite@latest demo -- --template react\ncd demo\nrm -rf src", "deny"),
        ("npx create-next-app@latest demo --yes &&\ncd demo; rm -rf demo/src", "allow"),
        ("set -e\nnpx create-next-app@latest demo --yes\ncd demo\nrm -rf src", "allow"),
    ];
    check(&World::new(), DESTRUCTIVE, &cases);
}

#[test]
fn in_a_command_that_does_not_parse_a_closed_quote_is_still_data() {
    let cases = [
        (r#"git commit -m "a; git push --force later"; if"#, "allow"),
        (r#"git commit -m "a; git reset --hard later"; echo 'open"#, "allow"),
        (r#"echo "a $(echo "b; git reset --hard"#, "ask"),
        ("git reset --hard; if", "ask"),
    ];
    check(&World::new(), DESTRUCTIVE, &cases);
}

#[test]
fn zsh_is_read_as_zsh_where_it_is_the_shell() {
    let world = World::new();
    let stops = |shell: &str, command: &str| {
        let is_silent = |guard| world.run(guard).env("SHELL", shell).send(payload::bash(command)).silent();
        ![DESTRUCTIVE, SECRETS].into_iter().all(is_silent)
    };
    let only_in_zsh = [
        "d=(node_modules src); rm -rf $d",
        "d=(dist); d+=src; rm -rf $d",
        "d=(src dist); rm -rf ${d[1]}",
        "f=src/app.py; rm -rf $f:h",
        "d='dist src'; rm -rf ${=d}",
        "cat .env 2>&1 >/dev/null | head",
        "cat .env >&2 >/dev/null",
        "d=dist; echo src | read d; rm -rf $d",
    ];
    for command in only_in_zsh {
        assert!(stops("/bin/zsh", command) && !stops("/bin/bash", command), "{command}");
    }
    for command in ["d='dist src'; rm -rf $d", "d=(src dist); rm -rf ${d[2]}; g='*'; rm -rf $g"] {
        assert!(!stops("/bin/zsh", command) && stops("/bin/bash", command), "{command}");
    }
    for (command, expected) in [
        ("rm -rf (src|data)", true),
        ("rm -rf (dist|build)", false),
        ("cat .(env|none)", true),
        ("for d (dist src) rm -rf $d", true),
        ("for d (dist build) rm -rf $d", false),
        ("repeat 2 rm -rf src", true),
        ("echo A=1 >! .env", true),
        ("noglob rm -rf src", true),
        ("x=src; rm -rf ${(q)x}", true),
        ("bash -c 'd=\"dist src\"; rm -rf $d'", true),
        ("zsh -c '=rm -rf src'", true),
        ("zsh -c 'rm -rf *(/)'", true),
        ("zsh -c 'rm -f *.log(N) **/*.pyc(.N)'", false),
    ] {
        assert_eq!(stops("/bin/zsh", command), expected, "{command}");
    }
    assert!(stops("/bin/bash", "zsh -c 'd=(dist src); rm -rf $d'"));
}
