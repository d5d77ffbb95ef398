use std::fs;

use hookset::effects::{Place, of_finished_tool};

#[test]
fn a_finished_command_is_read_from_the_folder_that_it_began_in() {
    let folder = tempfile::tempdir().unwrap();
    let root = folder.path();
    fs::create_dir_all(root.join("a/b")).unwrap();
    fs::create_dir_all(root.join("c/c")).unwrap();
    for (command, ends_in, written) in [
        ("echo > f", "a", "a/f"),
        ("cd a && echo > f", "a", "a/f"),
        ("cd a/b; echo > f", "a/b", "a/b/f"),
        ("echo > f; cd a", "a", "f"),
        ("mkdir -p b && cd b && echo > f", "a/b", "a/b/f"),
        ("cd ../c && echo > f", "c", "c/f"),
        ("make && cd c && echo > f", "c", "c/f"),
        ("cd a && cat > f <<END\nx\nEND", "a", "a/f"),
        ("cd ../.. && echo > f", "", "f"),
        ("(cd b && echo > f)", "a", "a/b/f"),
        ("cd b && echo > f && cd ..", "a", "a/b/f"),
        // The client may put the shell back where it was.
        ("cd b && echo > f", "a", "a/b/f"),
    ] {
        let input = serde_json::json!({"command": command});
        let effects = of_finished_tool("Bash", &input, &Place::new(&root.join(ends_in)));
        assert_eq!(effects.writes.last().unwrap().target.path, root.join(written), "{command}");
    }
}
