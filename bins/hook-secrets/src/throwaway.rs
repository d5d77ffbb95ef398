//! Env files that are made for a test and hold no secret.

use std::path::Path;

use hookset::effects::{Write, WriteKind};
use hookset::{Project, Value, paths, text};
use hookset_guard::Scene;
use hookset_secrets::{Redactor, holds_secret, is_secret_name, is_template, key_names};

const LARGEST: u64 = 256 << 10;

/// Whether the env file `path` lies in a temp folder or in one of the agent's own, and holds no secret before or
/// after this call. Of one that `is_read`, all that it will hold must be known.
pub(crate) fn is_throwaway(scene: &Scene, path: &Path, is_read: bool) -> bool {
    let path = &Project::resolve(path);
    if !path.is_absolute() || !(is_in_temp(scene, path) || is_in_own_folder(scene, path)) {
        return false;
    }
    let is_clean =
        |text: &str| !holds_secret(path, text) && Redactor::read_only(scene.project).text(text) == text;
    let reaches = |write: &&Write| {
        let target = write.target.real();
        target == *path || write.kind == WriteKind::Tree && path.starts_with(target)
    };
    let writes: Vec<_> = scene.effects.writes.iter().filter(reaches).collect();
    let is_harmless = |write: &&Write| {
        let sources: Vec<_> =
            scene.effects.sources(write).filter(|read| read.target.real() != *path).collect();
        let mut variables =
            scene.effects.variables.iter().filter(|it| it.name.as_deref().is_none_or(is_secret_name));
        sources.iter().all(|read| is_template(&read.target.path))
            && !variables.any(|it| it.to.files.iter().any(|file| file.path == write.target.path))
            && match write.text.clone().or_else(|| text_of_tool(scene)) {
                Some(text) => is_clean(&text) && !(is_read && text.contains(['$', '`'])),
                None => !is_read || !sources.is_empty() || write.kind == WriteKind::Create,
            }
    };
    let is_clean_now = match path.metadata() {
        Ok(meta) => (meta.len() <= LARGEST).then(|| text::read(path).ok()?).flatten().is_some_and(|text| {
            // A weak password is not known by its looks, and only the agent's own are made up.
            is_clean(&text)
                && (!key_names(path, &text).iter().any(|name| is_secret_name(name)) || scene.is_own(path))
        }),
        Err(_) => !is_read || !writes.is_empty(),
    };
    is_clean_now && writes.iter().all(is_harmless)
}

/// What a file tool is about to write.
fn text_of_tool(scene: &Scene) -> Option<String> {
    let input: Value = scene.call.filter(|_| scene.effects.runs.is_empty())?.field("tool_input").ok()??;
    ["content", "new_string"].into_iter().find_map(|key| Some(input[key].as_str()?.into()))
}

fn is_in_temp(scene: &Scene, path: &Path) -> bool {
    scene.project.extent().iter().all(|folder| paths::is_in_temp(path, scene.place, folder))
}

/// The folder may be one that this call makes.
fn is_in_own_folder(scene: &Scene, path: &Path) -> bool {
    let folder = path.parent().filter(|folder| !scene.project.root().starts_with(folder));
    folder.zip(folder.and_then(|_| scene.work())).is_some_and(|(folder, work)| {
        !folder.exists() || work.made_folder(folder) && (!path.exists() || work.is_own(path))
    })
}
