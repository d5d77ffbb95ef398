//! Past a limit the reading stops and says so. Below it, all is found.

use hookset_effects::Limit;

use crate::world::World;

#[test]
fn each_limit_is_named() {
    let world = World::new();
    let doubling: String = (0..20).map(|n| format!("f{n}() {{ f{0}; f{0}; }};", n + 1)).collect();
    let mut commands = vec![
        (Limit::Size, "x".repeat(Limit::BYTES + 1)),
        (Limit::Paths, format!("rm {}", "{a,b}".repeat(40))),
        (Limit::Paths, "rm {1..2000000000}".into()),
        (Limit::Paths, format!("zsh -c 'rm {}'", "(a|b)".repeat(20_000))),
        (Limit::Paths, "rm {1..6000} {1..6000}".into()),
        (Limit::Work, format!("a=xxxxxxxx;{}", "a=\"$a$a\";".repeat(60))),
        (Limit::Work, format!("a=$b;{}", "a=\"$a$a\";".repeat(60))),
        (Limit::Work, doubling + "f0"),
        (Limit::Work, "a |".repeat(2000) + "a"),
        (Limit::Nesting, format!("python -c '{}'", "(".repeat(1000))),
        (Limit::Nesting, format!("pwsh -c '{}'", "(".repeat(1000))),
        (Limit::Nesting, "sudo ".repeat(100)),
        (Limit::Nesting, "a='eval $a'; eval $a".into()),
    ];
    commands.extend(
        ["$((", "$(", "(", "{ ", "if ", "${a:-", "\"$(", "<(", "case a in a) "]
            .map(|open| (Limit::Nesting, open.repeat(100_000))),
    );
    for (limit, command) in commands {
        assert_eq!(world.effects(&command).limit(), Some(limit), "{:.60}", command);
    }
}

#[test]
fn a_command_is_found_behind_much_that_is_allowed() {
    let world = World::new();
    let nested =
        |open: &str, close: &str| open.repeat(Limit::DEPTH - 4) + "rm x" + &close.repeat(Limit::DEPTH - 4);
    let commands = [
        nested("echo $(", ")"),
        nested("echo \"${a:-", "}\"").replace("rm x", "$(rm x)"),
        "for a in b; do ".repeat(20) + "rm x" + &"; done".repeat(20),
        format!("a[{}1]=1; rm x", "-".repeat(100_000)),
        format!("for n in {}; do ls *.log src/*; done; rm x", "a ".repeat(2500)),
        "time ".repeat(10_000) + "rm x",
        "cat a | ".repeat(900) + "rm x",
        "echo a\n".repeat(10_000) + "rm x",
        format!("cat > a <<E\n{}E\nrm x", "it's \"(text\" of $USER's\n".repeat(40_000)),
        format!("echo {}; rm x", "a".repeat(Limit::BYTES - 20)),
    ];
    for command in commands {
        let effects = world.effects(&command);
        assert!(
            effects.unknowns.is_empty() && effects.deletes.len() == 1,
            "{:.60}: {:?}",
            command,
            effects.limit()
        );
    }
}

#[cfg(unix)]
#[test]
fn a_fifo_is_never_opened() {
    let world = World::new();
    assert!(
        std::process::Command::new("mkfifo").arg(world.place.cwd().join("pipe")).status().unwrap().success()
    );
    let effects =
        world.effects("cat pipe pipe/* < pipe; source pipe; sh pipe; cd pipe; find pipe -name a -delete");
    assert_eq!(effects.deletes.last().unwrap().target.picked(10), Some(Vec::new()));
}
