//! The text that a call puts into files.

use serde_json::Value;

use crate::machine::Machine;
use crate::model::{Location, PartKind, Target, Word};
use crate::{Place, paths, tools};

/// Each file that a command writes known text to, with that text: from a heredoc, `echo`, `printf`
/// or `tee`. A part that is only known at run time stays as it was spelt.
///
/// ```
/// use hookset_effects::{Place, texts_written};
///
/// let input = serde_json::json!({"command": "echo one > a; printf '%s\\n' two | tee -a a; date > b"});
/// let texts = texts_written("Bash", &input, &Place::new("/app".as_ref()));
/// assert!(matches!(&texts[..], [(file, text)] if file.path.ends_with("a") && text == "one\ntwo\n"));
/// ```
pub fn texts_written(tool_name: &str, input: &Value, place: &Place) -> Vec<(Target, String)> {
    let mut texts = Vec::new();
    Machine::play(place, |m| {
        tools::play(m, tool_name, input);
        let mut files: Vec<Target> = m.effects.writes.iter().map(|write| write.target.clone()).collect();
        files.sort_by(|a, b| a.path.cmp(&b.path));
        files.dedup_by(|a, b| a.path == b.path);
        texts.extend(files.into_iter().filter_map(|file| text_in(m, &file).map(|text| (file, text))));
    });
    texts
}

fn text_in(m: &mut Machine, file: &Target) -> Option<String> {
    let name = paths::portable(&file.path);
    let name = match file.location {
        Location::Exact | Location::Within(_) => Word::from(name),
        Location::Unknown | Location::Remote => Word::unknown(name, PartKind::Computed, None),
    };
    // Text that begins with an unknown part counts only if more follows.
    let has_more = |text: &Word| text.trim_end().contains(char::is_whitespace);
    m.written(&name).or_else(|| Some(m.read(&name)).filter(has_more)).map(|text| text.to_string())
}
