//! How far the search goes from where the agent starts.

use hookset_testkit::{Sandbox, token};

use super::{password, shown_each_time};
use crate::{HOOK, shown};

/// Writes a password into each file, and says of which files it is hidden in a session that starts in `start`.
fn reached(sandbox: &mut Sandbox, start: &str, files: &[&'static str]) -> Vec<&'static str> {
    let mut printed = String::new();
    for (number, file) in files.iter().enumerate() {
        sandbox.write(file, format!("A_KEY={}\n", password(number)));
        printed += &format!("{}\n", password(number));
    }
    sandbox.set_env("CLAUDE_PROJECT_DIR", sandbox.mkdir(start));
    let shown = shown_each_time(sandbox, &printed);
    files.iter().zip(shown.lines()).filter(|(_, line)| line.starts_with('[')).map(|(file, _)| *file).collect()
}

#[test]
fn a_subfolder_gets_the_whole_checkout_and_no_neighbour() {
    let mut sandbox = Sandbox::awkward();
    sandbox.git_init();
    let files = [".env", "web/.env", "vendor/api/.env", "~/neighbour/.env"];
    assert_eq!(reached(&mut sandbox, "vendor/api", &files), files[..3]);
    let listed = sandbox.run(HOOK).arg("files").output().stdout;
    assert_eq!(listed, ".env\n../../.env\n../../web/.env\n");
}

#[test]
fn a_nested_repository_gets_the_one_around_it_but_not_the_home() {
    let mut sandbox = Sandbox::new();
    sandbox.git_init();
    sandbox.git_in(sandbox.mkdir("libs/inner"), &["init"]);
    sandbox.git_in(sandbox.home(), &["init"]);
    let files = ["web/.env", "libs/inner/.env", "~/neighbour/.env"];
    assert_eq!(reached(&mut sandbox, "libs/inner/src", &files), files[..2]);
    assert_eq!(reached(&mut sandbox, "~", &files), [""; 0]);
}

#[test]
fn a_subfolder_of_a_worktree_gets_both_checkouts() {
    let mut sandbox = Sandbox::new();
    sandbox.write("api/main.py", "");
    sandbox.git_init().commit("Start");
    sandbox.git(&["worktree", "add", "../side"]);
    let files = ["web/.env", "~/side/web/.env"];
    assert_eq!(reached(&mut sandbox, "~/side/api", &files), files);
}

#[test]
fn without_git_the_env_files_above_count() {
    let files = [".env", "~/.env", "web/.env"];
    assert_eq!(reached(&mut Sandbox::new(), "api/src", &files), files[..2]);
}

#[test]
#[cfg(unix)]
fn links_are_followed_once() {
    use std::os::unix::fs::symlink;
    let mut sandbox = Sandbox::new();
    sandbox.mkdir("~/shared/deep");
    let links = [
        ("config", "../shared"),
        ("~/shared/deep/back", "../../project"),
        ("~/shared/again", "."),
        ("itself", "itself"),
        ("home", ".."),
        (".env", "../vault/values"),
        ("current", "../vault/prod.env"),
    ];
    links.iter().for_each(|(link, target)| symlink(target, sandbox.path(link)).unwrap());
    let files = ["~/shared/deep/.env", "~/vault/values", "~/vault/prod.env", "~/neighbour/.env"];
    assert_eq!(reached(&mut sandbox, ".", &files), files[..3]);

    std::fs::remove_file(sandbox.path("config")).unwrap();
    symlink("../neighbour", sandbox.path("config")).unwrap();
    assert_eq!(shown(&sandbox, &password(3)), "[redacted: A_KEY]");
}

#[test]
fn a_generated_word_has_every_folder_checked() {
    let sandbox = Sandbox::new();
    (0..100).for_each(|number| _ = sandbox.mkdir(format!("packages/p{number}/src")));
    for (seed, file) in (1..).zip([".env", "packages/p99/src/.env", "packages/p98/src/new/.env"]) {
        let key = token::random(seed, 32);
        assert_eq!(shown_each_time(&sandbox, &key), key);
        sandbox.write(file, format!("A_KEY={key}\n"));
        assert_eq!(shown(&sandbox, &key), "[redacted: A_KEY]", "{file}");
    }
}

#[test]
fn a_new_file_beside_known_settings_is_noticed_at_once() {
    let sandbox = Sandbox::new();
    (0..100).for_each(|number| _ = sandbox.mkdir(format!("packages/p{number}")));
    sandbox.write("packages/p99/.env.example", "A_KEY=\n");
    assert_eq!(shown_each_time(&sandbox, &password(1)), password(1));
    sandbox.write("packages/p99/.env", format!("A_KEY={}\n", password(1)));
    assert_eq!(shown(&sandbox, &password(1)), "[redacted: A_KEY]");
}
