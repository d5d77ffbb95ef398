//! The reader of the `*** Begin Patch` format.

use hookset_effects::{Action, FilePatch, PatchKind, Place, of_action, of_command};

const PATHS: [&str; 5] = ["a.txt", "src/my file.py", "/etc/hosts", "é/ü: x.md", "../up"];
const LINES: [&str; 7] =
    ["", "text", "+more", "-less", "*** Delete File: decoy", "*** End Patch", "  *** Move to: decoy"];

#[test]
fn a_patch_is_read_as_it_was_made() {
    let mut random = fastrand::Rng::with_seed(16);
    for _ in 0..2000 {
        let end = random.choice(["\n", "\r\n"]).unwrap();
        let (mut patch, mut expected) = (format!("*** Begin Patch{end}"), Vec::new());
        for _ in 0..random.usize(..5) {
            let [path, to] = [(); 2].map(|()| random.choice(PATHS).unwrap());
            let (kind, head, marks) = match random.u8(..4) {
                0 => (PatchKind::Add, format!("Add File: {path}"), "+"),
                1 => (PatchKind::Delete, format!("Delete File: {path}"), ""),
                2 => (PatchKind::Update, format!("Update File: {path}{end}@@ fn a()"), "+- "),
                _ => {
                    (PatchKind::Move(to), format!("Update File: {path}{end}*** Move to: {to}{end}@@"), "+- ")
                }
            };
            patch += &format!("*** {head}{end}");
            let (mut added, mut removed) = (String::new(), String::new());
            for _ in 0..random.usize(..6) {
                let Some(mark) = random.choice(marks.as_bytes()).map(|mark| char::from(*mark)) else { break };
                let line = random.choice(LINES).unwrap();
                patch += &format!("{mark}{line}{end}");
                match mark {
                    '+' => added += &format!("{line}\n"),
                    '-' => removed += &format!("{line}\n"),
                    _ => {}
                }
            }
            expected.push((path, kind, added, removed));
        }
        patch += "*** End Patch";
        let files = FilePatch::all_in(&patch);
        let read: Vec<_> =
            files.iter().map(|file| (file.path, file.kind, file.added(), file.removed())).collect();
        assert_eq!(read, expected, "{patch}");
        assert!(files.iter().all(|file| FilePatch::all_in(file.section) == [file.clone()]), "{patch}");

        // Whatever is left of a patch names no file that the whole did not.
        let cut = patch.floor_char_boundary(random.usize(..=patch.len()));
        let before = FilePatch::all_in(&patch[..cut]);
        assert!(before.iter().zip(&files).all(|(part, whole)| whole.path.starts_with(part.path)), "{patch}");
    }
}

#[test]
fn the_added_text_is_known_from_the_tool_and_from_a_shell() {
    let patch =
        "*** Begin Patch\n  *** Add File: a\n+one\n*** Update File: b\n@@\n same\n-old\n+new\n*** End Patch";
    let place = Place::new("/app".as_ref());
    let commands = [format!("apply_patch <<'EOF'\n{patch}\nEOF"), format!("applypatch '{patch}'")];
    let by_shell = commands.map(|command| of_command(&command, &place));
    for effects in by_shell.into_iter().chain([of_action(&Action::Patch(patch), &place)]) {
        let texts: Vec<_> = effects.writes.iter().map(|write| write.text.as_deref()).collect();
        assert_eq!(texts, [Some("one\n"), Some("new\n")]);
    }
}
