//! The scripts in a package's manifest.

mod manifest;
mod request;

use std::sync::Arc;

use manifest::Manifest;
use request::Request;

use crate::machine::Machine;
use crate::model::{Script, ScriptKind, Word};
use crate::{paths, shell};

/// Play the scripts that `program` runs, if it is a package manager.
pub(super) fn follow(m: &mut Machine, program: &str, words: &[Word]) {
    // `yarn workspace web build` is played as `yarn build` too, for the programs that it may start.
    let parent = m.effects.run(m.at.by).and_then(|run| m.effects.run(run.parent));
    let is_repeat = parent.is_some_and(|parent| {
        parent.is("yarn workspace")
            && parent.script.as_ref().map(Arc::as_ptr) == m.at.script.as_ref().map(Arc::as_ptr)
    });
    let Some(request) = Request::read(program, words).filter(|_| !is_repeat && m.meets_script()) else {
        return;
    };
    let known = m.if_passed;
    m.child(|m| {
        if let Some(folder) = &request.folder {
            m.at.cwd = m.folder(folder);
        }
        for manifest in Manifest::chosen(m, &request) {
            m.at.cwd = manifest.path.parent().map(Into::into);
            for name in request.names.iter().flat_map(|name| manifest.names(name)) {
                let around = request.runs_hooks && manifest.has_hooks(program);
                for (prefix, arguments) in [("pre", &[][..]), ("", &request.arguments), ("post", &[])] {
                    if around || prefix.is_empty() {
                        play(m, &manifest, &format!("{prefix}{name}"), arguments);
                    }
                }
            }
        }
    });
    m.if_passed = known;
}

fn play(m: &mut Machine, manifest: &Manifest, name: &str, arguments: &[Word]) {
    let Some(code) = manifest.code(name) else { return };
    let code = Word::from(code).between("", if arguments.is_empty() { "" } else { " \"$@\"" });
    let shown = paths::portable(manifest.path.strip_prefix(m.place.cwd()).unwrap_or(&manifest.path));
    let script = Script { kind: ScriptKind::Package, name: name.into(), manifest: Some(shown) };
    m.in_script(manifest.path.clone(), script, |m| shell::play(m, &code, arguments));
}
