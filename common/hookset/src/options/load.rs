//! Reading the options files.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, anyhow, bail};
use serde_json::Value;
use serde_json::value::RawValue;

use super::values::NeedsTrust;
use super::{Layer, Options, Origin};
use crate::{Project, client, text};

/// Options, and what was left out of them. A mistake costs only the value that it is in.
#[derive(Debug, Default)]
pub struct Loaded<O> {
    /// The defaults, changed by all that could be read.
    pub options: O,
    /// The mistakes, each as `FILE:LINE: cause`.
    pub problems: Vec<String>,
    /// The keys that the project set and may not, because it is not trusted.
    pub untrusted: Vec<String>,
}

/// An option's key, and the value that a flag gave it.
pub(crate) type Flag = (&'static str, Value);

type Object<'a> = BTreeMap<String, &'a RawValue>;

/// The options files of `project`, weakest first. They need not exist.
pub fn files(project: &Project) -> Vec<(Layer, PathBuf)> {
    let user = client::config_folder().map(|folder| (Layer::User, folder.join(super::NAME)));
    // A session in the home folder has the user's file as its project's.
    let own = Some(project.file(super::FILE)).filter(|own| user.as_ref().is_none_or(|user| user.1 != *own));
    user.into_iter().chain(own.map(|own| (Layer::Project, own))).collect()
}

/// Reads `section` of the user's and the project's options file.
pub fn load<O: Options>(project: &Project, section: &str) -> Loaded<O> {
    read_files(project, section, true)
}

/// As [`load`], for options that are only a part of `section`: its other keys are no mistake.
pub fn load_part<O: Options>(project: &Project, section: &str) -> Loaded<O> {
    read_files(project, section, false)
}

fn read_files<O: Options>(project: &Project, section: &str, is_whole: bool) -> Loaded<O> {
    let mut loaded = Loaded::default();
    for (layer, path) in files(project) {
        if let Err(error) = loaded.read(&path, section, is_whole, Origin { layer, project }) {
            loaded.problems.push(format!("{error:#}"));
        }
    }
    loaded
}

pub(crate) fn apply_flags(options: &mut impl Options, flags: &[Flag], project: &Project) -> Result<()> {
    for (key, value) in flags {
        let set = options.set(key, value.clone(), Origin { layer: Layer::Flag, project });
        set.with_context(|| format!("--{}", key.replace('_', "-")))?;
    }
    Ok(())
}

impl<O: Options> Loaded<O> {
    fn read(&mut self, path: &Path, section: &str, is_whole: bool, origin: Origin) -> Result<()> {
        let Some(file) = text::read(path)?.filter(|file| !file.trim().is_empty()) else { return Ok(()) };
        let at = |value: &RawValue| format!("{}:{}", path.display(), text::line_of(&file, value.get()));
        let sections: Object = serde_json::from_str(&file).map_err(|error| match error.is_data() {
            true => anyhow!("{}:1: expected an object with a section for each hook", path.display()),
            false => anyhow!(text::json_error(path, &error)),
        })?;
        // Other sections may be other people's hooks, so only a near miss of this one is a mistake.
        for (name, value) in sections.iter().filter(|(name, _)| *name != section) {
            if text::closest(name.trim_start_matches("hook-"), [section]).is_some() {
                self.problems
                    .push(format!("{}: unknown section `{name}`; did you mean `{section}`?", at(value)));
            }
        }
        let Some(own) = sections.get(section) else { return Ok(()) };
        let Ok(keys) = serde_json::from_str::<Object>(own.get()) else {
            bail!("{}: `{section}` must be an object", at(own));
        };
        for (key, value) in keys {
            let parsed = serde_json::from_str(value.get()).map_err(|error| anyhow!(text::json_cause(&error)));
            match parsed.and_then(|parsed| self.options.set(&key, parsed, origin)) {
                Ok(is_known) if is_known || !is_whole => {}
                Ok(_) => self.problems.push(format!("{}: {}", at(value), unknown::<O>(section, &key))),
                Err(error) if error.is::<NeedsTrust>() => self.untrusted.push(key),
                Err(error) => self.problems.push(format!("{}: `{section}.{key}`: {error:#}", at(value))),
            }
        }
        Ok(())
    }
}

fn unknown<O: Options>(section: &str, key: &str) -> String {
    let known: Vec<_> = O::specs().iter().map(|spec| spec.key).collect();
    match text::closest(&key.replace('-', "_"), known.iter().copied()) {
        Some(meant) => format!("unknown key `{key}` in `{section}`; did you mean `{meant}`?"),
        None => format!("unknown key `{key}` in `{section}`; the keys are: {}", known.join(", ")),
    }
}
