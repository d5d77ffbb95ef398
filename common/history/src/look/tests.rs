use std::fs;
use std::time::Duration;

use hookset::Project;

use super::{Gap, Manner};
use crate::{Reach, Settings, Store};

#[test]
fn a_look_that_is_cut_short_says_so_invents_nothing_and_goes_on_at_the_next() {
    let scratch = tempfile::tempdir().unwrap();
    let root = Project::resolve(scratch.path()).join("project");
    let file = root.join("data").join("results");
    fs::create_dir_all(root.join("data")).unwrap();
    fs::write(&file, "work").unwrap();
    let store = Store::within(scratch.path().join("store"), root.clone());
    let look = |seconds| {
        let settings = Settings {
            days: 7,
            max_bytes: 1 << 30,
            keep_free: 0,
            patience: Duration::from_secs(seconds),
            skip: Vec::new(),
            skip_prefixes: Vec::new(),
        };
        let mut history = store.lock(&settings).unwrap();
        let found =
            history.look(&root, &Reach { named: Vec::new(), trees: vec![root.clone()] }, Manner::Quick);
        history.save().unwrap();
        found
    };
    assert!(look(0).gaps.contains_key(&Gap::NoTime));
    let rest = look(60);
    assert!(rest.gaps.is_empty() && rest.differences.is_empty(), "what was there is not new");

    fs::remove_file(&file).unwrap();
    let cut = look(0);
    assert!(cut.is_cut && cut.differences.is_empty());
    let [deleted] = &look(60).differences[..] else { panic!("one file has gone") };
    assert_eq!((&deleted.path, deleted.after), (&file, None));
    assert_eq!(store.contents(&deleted.before.unwrap()).unwrap(), b"work");
}
