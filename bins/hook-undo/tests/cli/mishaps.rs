//! Kills, damage, failing writes and many calls at once.

use std::fs;
use std::time::Duration;

use hookset_testkit::{Outcome, Run, at_once, binary, payload};

use crate::world::{HOOK, STORE, Tree, World, fresh, unforeseen};

const LOSS: &str = "rm -r d; echo replaced >a; echo made >new";

fn small() -> World {
    World::new(
        "mkdir -p d/e; echo 1 >a; echo 2 >d/b; echo 3 >d/e/c; ln -s b d/link; head -c 300000 /dev/urandom >d/large",
    )
}

#[track_caller]
fn next_call_works(world: &World) {
    let before = world.tree();
    world.hidden("rm -rf ./*; echo 1 >other");
    world.undo("revert --yes");
    assert_eq!(world.tree(), before);
}

/// Every file is whole, as it was at one of the two times.
#[track_caller]
fn is_between(world: &World, first: &Tree, second: &Tree) {
    for (path, state) in world.tree().iter().filter(|(path, _)| !path.ends_with(".hookset-partial")) {
        assert!([first, second].iter().any(|tree| tree.get(path) == Some(state)), "{path:?}");
    }
}

type Kill<'a> = &'a dyn Fn(&World, &[&str], Vec<u8>) -> bool;

/// Runs one of the four things that write under `kill`, and returns whether that cut it short.
fn killed_in(part: usize, kill: Kill) -> bool {
    let world = small();
    let (first, call) = (world.tree(), unforeseen());
    let json =
        |call: hookset_testkit::Payload| call.to_json(&world, world.project()).to_string().into_bytes();
    if part == 0 {
        let was_killed = kill(&world, &[], json(call));
        assert_eq!(world.tree(), first);
        next_call_works(&world);
        return was_killed;
    }
    world.tell(call.clone());
    world.sh(LOSS);
    let (second, end) = (world.tree(), call.succeeded(""));
    let was_killed = if part == 1 {
        kill(&world, &[], json(end))
    } else {
        world.tell(end);
        kill(&world, if part == 2 { &["revert", "--yes"] } else { &["prune", "--days=0"] }, Vec::new())
    };
    is_between(&world, &first, &second);
    if part < 3 || !world.steps().is_empty() {
        world.undo("revert 1 --yes");
        assert_eq!(world.tree(), first);
    }
    next_call_works(&world);
    was_killed
}

#[test]
fn a_kill_at_some_moment_loses_nothing() {
    for round in 0..40 {
        killed_in(round % 4, &|world, args, input| {
            let running = world.run(HOOK).args(args).stdin(input).spawn();
            std::thread::sleep(Duration::from_micros(round as u64 * 200));
            running.kill().code == -1
        });
    }
}

#[test]
#[ignore = "needs strace"]
#[cfg(target_os = "linux")]
fn a_kill_before_any_write_of_a_save_a_revert_or_a_prune_loses_nothing() {
    for part in 0..4 {
        let mut kills = 0;
        // A file is made, and then written, renamed or given a mode.
        for call in ["write", "/^rename", "/^unlink", "/^mkdir", "/^rmdir", "/chmod", "/^symlink"] {
            let kill = |count: usize| {
                killed_in(part, &|world, args, input| {
                    let inject = format!("--inject={call}:signal=KILL:when={count}");
                    let strace = world.program("strace").args(["-f", "-o", "/dev/null", &inject]);
                    strace.arg(binary(HOOK)).args(args).stdin(input).output().code == -1
                })
            };
            kills += (1..).take_while(|count| kill(*count)).count();
        }
        assert!(kills > 5, "{kills} kills in part {part}");
    }
}

#[test]
fn damage_to_any_file_of_the_store_restores_nothing_wrong() {
    let prepared = || {
        let world = small();
        let first = world.tree();
        world.hidden(LOSS);
        (world, first)
    };
    let damages: [fn(&std::path::Path); 4] = [
        |file| fs::remove_file(file).unwrap(),
        |file| fs::write(file, "").unwrap(),
        |file| {
            fs::write(file, fs::read(file).unwrap().iter().map(|byte| byte ^ 1).collect::<Vec<_>>()).unwrap()
        },
        |file| fs::remove_file(file).and_then(|()| fs::create_dir(file)).unwrap(),
    ];
    for part in ["objects", "index", "records", "ledger", "lock", "v1"] {
        for damage in damages {
            let (world, first) = prepared();
            let second = world.tree();
            world
                .files(STORE)
                .iter()
                .filter(|file| file.iter().any(|it| it == part))
                .for_each(|file| damage(file));
            let outcome = world.command("revert --yes").output();
            assert!(matches!(outcome.code, 0 | 1), "{part}: {outcome}");
            is_between(&world, &first, &second);
            assert!(
                world.path("a").exists() && (outcome.code == 1 || world.tree() == first),
                "{part}: {outcome}"
            );
            next_call_works(&world);
        }
    }
}

#[test]
fn a_store_that_is_lost_during_a_call_makes_no_file_the_agents() {
    for part in ["", "/v1/*/index", "/v1/*/ledger"] {
        let world = small();
        world.hidden(&format!("rm -r {STORE}{part}"));
        assert!(world.steps().is_empty());
        next_call_works(&world);
    }
}

#[test]
fn a_copy_that_was_damaged_unnoticed_is_made_anew_when_a_call_names_the_file() {
    let world = World::new("echo work >a; sleep 0.05");
    world.hidden("true");
    world.sh(&format!("for copy in {STORE}/v1/*/objects/*/*; do echo junk >\"$copy\"; done"));
    world.bash("rm a");
    world.undo("revert --yes");
    assert_eq!(world.read("a"), "work\n");
}

fn with_file_limit<'a>(world: &'a World, blocks: u32) -> Run<'a> {
    world
        .program("sh")
        .arg("-c")
        .arg(format!("trap '' XFSZ; ulimit -f {blocks}; exec \"$0\" \"$@\""))
        .arg(binary(HOOK))
}

#[test]
fn a_failure_to_save_is_told_and_never_blocks() {
    for blocks in [0, 20] {
        let world = small();
        let outcome = with_file_limit(&world, blocks).send(unforeseen());
        assert!(outcome.code == 0 && outcome.message().unwrap().contains("covered"), "{outcome}");
        next_call_works(&world);
    }
}

#[test]
fn a_revert_that_cannot_write_or_save_leaves_files_whole() {
    let world = small();
    let first = world.tree();
    world.hidden("echo short >d/large; echo 2 >a");
    world.sh("head -c 300000 /dev/urandom >a");
    let second = world.tree();
    let outcome = with_file_limit(&world, 20).args(["revert", "--yes", "--force"]).output();
    assert_eq!((outcome.code, world.tree()), (1, second), "{outcome}");
    world.undo("revert --yes --force");
    assert_eq!(world.tree(), first);
}

#[test]
fn two_sessions_with_64_calls_at_once_lose_nothing() {
    let world = World::new("for n in $(seq 0 63); do echo $n >file$n; done");
    let first = world.tree();
    let call = |number: usize| {
        let call = if number.is_multiple_of(4) {
            unforeseen()
        } else {
            fresh(payload::bash(&format!("rm file{number}")))
        };
        call.session(if number.is_multiple_of(3) { "one" } else { "two" })
    };
    let calls: Vec<_> = (0..64).map(call).collect();
    assert!(
        at_once(calls.iter().map(|call| world.run(HOOK).payload(call.clone()))).iter().all(Outcome::silent)
    );
    world.sh("rm file*");
    let ends = at_once(calls.into_iter().map(|call| world.run(HOOK).payload(call.succeeded(""))));
    assert!(ends.iter().all(|end| end.code == 0 && !end.stdout.contains("covered")), "{ends:?}");

    let steps = world.steps();
    assert_eq!(steps.iter().map(|step| step["deleted"].as_array().unwrap().len()).sum::<usize>(), 64);
    let numbers: Vec<_> = steps.iter().map(|step| step["step"].to_string()).collect();
    world.undo(&format!("revert --yes {}", numbers.join(" ")));
    assert_eq!(world.tree(), first);
}
