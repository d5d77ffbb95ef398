use std::fs::File;
use std::time::{Duration, SystemTime};

use hookset_testkit::{Payload, Sandbox, at_once, payload};

use crate::scripted;

const FOLDER: &str = "~/.local/state/hookset";

fn count(sandbox: &Sandbox, payload: Payload) -> String {
    scripted(sandbox, "count").send(payload).context().unwrap()
}

#[test]
fn parallel_changes_are_all_kept_and_each_agent_has_its_own() {
    let sandbox = Sandbox::new();
    at_once((0..64).map(|_| scripted(&sandbox, "count").payload(payload::stop())));
    assert_eq!(count(&sandbox, payload::stop()), "65");
    assert_eq!(count(&sandbox, payload::stop().agent("helper")), "1");
    assert_eq!(count(&sandbox, payload::stop().session("other")), "1");
}

#[test]
fn damaged_state_starts_afresh() {
    let sandbox = Sandbox::new();
    count(&sandbox, payload::stop());
    for file in sandbox.files(FOLDER) {
        sandbox.write(file, b"\x00\xff a long stretch of rubbish");
    }
    assert_eq!([(); 2].map(|()| count(&sandbox, payload::stop())), ["1", "2"]);
}

#[test]
fn old_state_is_pruned_unless_it_is_locked() {
    let sandbox = Sandbox::new();
    let [old, held, recent] = [("old", 31), ("held", 31), ("recent", 29)].map(|(name, days)| {
        let path = sandbox.write(format!("{FOLDER}/{name}.json"), "1");
        let modified = SystemTime::now() - Duration::from_secs(days * 24 * 60 * 60);
        File::options().write(true).open(&path).unwrap().set_modified(modified).unwrap();
        path
    });
    let lock = File::open(&held).unwrap();
    lock.lock().unwrap();
    count(&sandbox, payload::stop());
    assert_eq!([old, held, recent].map(|path| path.exists()), [false, true, true]);
}

#[cfg(unix)]
#[test]
fn state_is_private() {
    use std::os::unix::fs::MetadataExt;
    let sandbox = Sandbox::new();
    count(&sandbox, payload::stop());
    let mode = |path: &std::path::PathBuf| path.metadata().unwrap().mode() & 0o777;
    assert_eq!(mode(&sandbox.path(FOLDER)), 0o700);
    assert_eq!(sandbox.files(FOLDER).iter().map(mode).collect::<Vec<_>>(), [0o600; 2]);
}

#[cfg(unix)]
#[test]
fn a_fifo_in_the_state_folder_is_never_opened() {
    let sandbox = Sandbox::new();
    count(&sandbox, payload::stop());
    for file in sandbox.files(FOLDER).into_iter().chain([sandbox.path(FOLDER).join("stray.json")]) {
        _ = std::fs::remove_file(&file);
        assert_eq!(sandbox.program("mkfifo").arg(&file).output().code, 0);
        assert_eq!(sandbox.program("touch").args(["-t", "200001010000"]).arg(&file).output().code, 0);
    }
    assert_eq!([(); 2].map(|()| count(&sandbox, payload::stop())), ["1", "2"]);
}
