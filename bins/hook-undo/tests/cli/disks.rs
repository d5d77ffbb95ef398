//! Other disks than the test's own. A machine that refuses a mount skips these.
#![cfg(target_os = "linux")]

use std::io::{Write, stderr};
use std::path::PathBuf;
use std::process::Command;

use hookset_testkit::{json, payload};

use crate::world::{World, unforeseen};

struct Mounted(PathBuf);

impl Drop for Mounted {
    fn drop(&mut self) {
        _ = Command::new("umount").arg(&self.0).status();
    }
}

/// `how` is a command that mounts something at `$1`.
fn mount(world: &World, folder: &str, how: &str) -> Option<Mounted> {
    let folder = world.mkdir(folder);
    let outcome = world.program("sh").args(["-ec", how, "sh"]).arg(&folder).cwd(world.temp()).output();
    if outcome.code != 0 {
        _ = writeln!(stderr(), "SKIPPED, as this machine refuses `{how}`: {}", outcome.stderr.trim());
    }
    (outcome.code == 0).then(|| Mounted(folder))
}

#[test]
#[ignore = "needs the right to mount"]
fn a_store_on_another_disk_works_until_that_is_full_and_again_afterwards() {
    let world = World::new(
        "git init -q; head -c 9000000 /dev/urandom >big; git add big; git commit -qm One; git gc -q",
    );
    let Some(_disk) = mount(&world, "~/.local/share", "mount -t tmpfs -o size=30m none \"$1\"") else {
        return;
    };
    world.options(json!({"undo": {"keep_free": 0}}));
    let first = crate::world::tree(world.project());
    world.hidden("rm -rf big .git");
    world.undo("revert --yes");
    assert_eq!(crate::world::tree(world.project()), first);

    world.sh("cat /dev/zero >~/.local/share/filler || true; echo work >a");
    let told = world.tell(unforeseen());
    assert!(told.message().unwrap().contains("covered"), "{told}");
    world.hidden("echo more >>a");
    assert_eq!(world.read("a"), "work\nmore\n");
    world.sh("rm ~/.local/share/filler");
    world.hidden("rm a");
    world.undo("revert --yes");
    assert_eq!(world.read("a"), "work\nmore\n");
}

#[test]
#[ignore = "needs the right to mount"]
fn a_revert_on_a_full_disk_leaves_what_is_there() {
    let world = World::new("");
    let Some(_disk) = mount(&world, "data", "mount -t tmpfs -o size=2m none \"$1\"") else { return };
    world.sh("head -c 1000000 /dev/urandom >data/a");
    let first = world.tree();
    world.hidden("echo short >data/a");
    world.sh("cat /dev/zero >data/filler || true");
    let full = world.tree();
    assert_eq!((world.command("revert --yes").output().code, world.tree()), (1, full));
    world.sh("rm data/filler");
    world.undo("revert --yes");
    assert_eq!(world.tree(), first);
}

#[test]
#[ignore = "needs the right to mount, and mkfs.xfs"]
fn a_clone_takes_no_room_and_survives_a_change_in_place() {
    let mut world = World::new("");
    let how = "truncate -s 400M image; mkfs.xfs -q -m reflink=1 image; mount -o loop image \"$1\"";
    let Some(disk) = mount(&world, "~/disk", how) else { return };
    world.0.set_env("XDG_DATA_HOME", disk.0.join("data"));
    world.0.set_env("CLAUDE_PROJECT_DIR", world.mkdir("~/disk/project"));
    world.write("~/disk/project/.claude/hookset.json", r#"{"undo": {"keep_free": 0}}"#);
    let used =
        || world.sh("sync -f ~/disk; df -k --output=used ~/disk | tail -1").trim().parse::<u64>().unwrap();
    let sum = world.sh("cd ~/disk/project; head -c 50000000 /dev/urandom >big; cksum big");
    let before = used();
    world.tell(payload::session_start("startup"));
    assert!(used() < before + 10_000);
    world.hidden("printf xy | dd of=../disk/project/big bs=1 seek=50001 conv=notrunc 2>&1");
    world.undo("revert --yes");
    assert_eq!(world.sh("cd ~/disk/project; cksum big"), sum);
}
