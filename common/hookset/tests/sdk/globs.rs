//! The user's globs.

use globset::GlobBuilder;
use hookset::Glob;

/// A glob is built only for a path that may match, and that shortcut must change no answer.
#[test]
fn a_glob_picks_what_globset_matches_in_the_path_or_above_it() {
    let mut rng = fastrand::Rng::with_seed(5);
    let mut join = |parts: &[&str]| {
        (0..rng.usize(1..4)).map(|_| *rng.choice(parts).unwrap()).collect::<Vec<_>>().join("/")
    };
    for _ in 0..1_500 {
        let glob = format!(
            "{}/{}",
            join(&["a", "*", "**", "b*", "é*"]),
            join(&["a", "*.c", "?", "[ab]*", "{a,b.c}", "\\a"])
        );
        let matcher = GlobBuilder::new(&glob)
            .literal_separator(true)
            .backslash_escape(true)
            .build()
            .unwrap()
            .compile_matcher();
        let ours = Glob::new(&glob);
        for path in (0..10).map(|_| format!("{}/{}", join(&["a", "b", "éa"]), join(&["a", "b.c", "x.c"]))) {
            let expected = std::path::Path::new(&path).ancestors().any(|part| matcher.is_match(part));
            assert_eq!(ours.picks(&path), expected, "{glob} on {path}");
        }
    }
}

#[test]
fn a_mistake_is_found_and_picks_only_itself() {
    let glob = Glob::new("src/[a");
    assert!(glob.check().is_err() && glob.picks("src/[a/x") && !glob.picks("src/a"));
    assert!(!Glob::new("").picks("a"));
}

#[test]
fn a_glob_can_be_tried_in_one_call() {
    use hookset::glob::{covers, expand_braces, picks};

    assert!(picks("*.{c,h}", "src/io/file.h") && picks("src/**/file.h", "src/file.h"));
    assert!(picks("vendor/", "web/vendor/a.js") && !picks("/vendor", "web/vendor/a.js"));
    assert!(!picks("src/*.h", "src/io/file.h") && !picks("", "a"));
    assert!(covers("/srv/*/data", "/srv/app/data/rows.db") && !covers("data", "app/data"));
    assert_eq!(expand_braces("*.{c,h}"), ["*.c", "*.h"]);
}
