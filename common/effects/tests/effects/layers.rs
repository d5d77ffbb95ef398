//! The lower modules know nothing of those above them.

use std::fs;
use std::path::Path;

#[test]
fn a_layer_imports_only_what_lies_below_it() {
    let source = Path::new(env!("CARGO_MANIFEST_DIR")).join("src");
    for (layer, below) in [
        ("model", "paths pattern"),
        ("syntax", "escapes model pattern"),
        ("machine", "Place model paths pattern syntax"),
    ] {
        for file in fs::read_dir(source.join(layer)).unwrap().map(|entry| entry.unwrap().path()) {
            for import in fs::read_to_string(&file).unwrap().split("use crate::").skip(1) {
                let module = import.split([':', ';']).next().unwrap().trim_matches(['{', '}']);
                let is_below = |module| below.split(' ').any(|allowed| allowed == module);
                assert!(module.split(", ").all(is_below), "{} imports {module}", file.display());
            }
        }
    }
}
