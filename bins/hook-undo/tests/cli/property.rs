//! After any changes, reverting all steps gives the first tree.

use std::fs;
use std::os::unix::fs::{PermissionsExt, symlink};
use std::path::{Path, PathBuf};

use fastrand::Rng;
use hookset_testkit::payload;

use crate::world::{World, fresh, unforeseen};

/// Few names, so that changes often meet.
fn any_path(random: &mut Rng, top: &Path) -> PathBuf {
    let mut path = top.to_owned();
    for _ in 0..random.usize(1..4) {
        if path.is_symlink() {
            break;
        }
        path.push(random.choice(["a", "b", "c d", "é", "a-wal"]).unwrap());
    }
    path
}

/// One that is not possible just now is no change.
fn change(random: &mut Rng, path: &Path, other: &Path) {
    _ = match random.u8(..9) {
        _ if path.is_symlink() && random.bool() => fs::remove_file(path),
        0..=2 if !path.is_symlink() => fs::create_dir_all(path.parent().unwrap())
            .and_then(|()| fs::write(path, random.choice(["", "one", "two", "three\n"]).unwrap())),
        3 => fs::create_dir_all(path),
        4 => fs::remove_file(path).or_else(|_| fs::remove_dir_all(path)),
        5 | 6 => fs::rename(path, other),
        7 => symlink(random.choice(["a", "../b", "nowhere"]).unwrap(), path),
        _ if path.is_symlink() => Ok(()),
        _ => fs::set_permissions(
            path,
            fs::Permissions::from_mode(random.choice([0o700, 0o755, 0o770]).unwrap()),
        ),
    };
}

#[test]
fn reverting_all_steps_gives_the_first_tree() {
    for seed in 0..std::env::var("SEEDS").map_or(30, |count| count.parse().unwrap()) {
        let (world, random) = (World::new(""), &mut Rng::with_seed(seed));
        let top = world.project();
        let some_changes = |random: &mut Rng, count| {
            for _ in 0..count {
                let (path, other) = (any_path(random, top), any_path(random, top));
                change(random, &path, &other);
            }
        };
        some_changes(random, 25);
        let mut trees = vec![world.tree()];
        for _ in 0..8 {
            let (path, other) = (any_path(random, top), any_path(random, top));
            let is_named = random.bool();
            let named = format!("rm -r '{0}' '{1}'; touch '{0}'", path.display(), other.display());
            let call = if is_named { fresh(payload::bash(&named)) } else { unforeseen() };
            world.tell(call.clone());
            if is_named {
                change(random, &path, &other)
            } else {
                some_changes(random, 4)
            }
            world.tell(call.succeeded(""));
            trees.push(world.tree());
        }
        trees.dedup();
        assert_eq!(world.steps().len(), trees.len() - 1, "seed {seed}: {}", world.undo("list"));
        if seed % 2 == 0 && trees.len() > 1 {
            world.undo("revert --turn --yes");
            assert_eq!(world.tree(), trees[0], "seed {seed}");
            if trees.first() != trees.last() {
                world.undo(&format!("revert {} --yes", trees.len()));
                assert_eq!(Some(&world.tree()), trees.last(), "seed {seed}");
            }
            continue;
        }
        for tree in trees.iter().rev().skip(1) {
            world.undo("revert --yes");
            assert_eq!(&world.tree(), tree, "seed {seed}");
        }
    }
}
