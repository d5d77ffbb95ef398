//! The types that options can have.

use std::collections::BTreeMap;
use std::fmt;
use std::ops::Deref;
use std::path::{Component, Path, PathBuf};

use anyhow::{Context, Result, ensure};
use serde_json::Value;

use super::{Layer, OptionValue, Origin, Shape};
use crate::{Glob, Project, paths};

macro_rules! plain {
    ($($type:ty: $shape:ident),*) => {$(
        impl OptionValue for $type {
            fn shape() -> Shape {
                Shape::$shape
            }

            fn parse(value: Value, _: Origin) -> Result<Self> {
                serde_json::from_value(value).map_err(|_| Self::shape().mismatch())
            }

            fn to_json(&self) -> Value {
                serde_json::json!(self)
            }
        }
    )*};
}

plain!(bool: Switch, u32: Number, u64: Number, usize: Number, String: Text, PathBuf: Path);

impl<T: OptionValue> OptionValue for Option<T> {
    fn shape() -> Shape {
        T::shape()
    }

    fn parse(value: Value, origin: Origin) -> Result<Self> {
        (!value.is_null()).then(|| T::parse(value, origin)).transpose()
    }

    fn merge(&mut self, later: Self) {
        match (self, later) {
            (Some(earlier), Some(later)) => earlier.merge(later),
            (earlier, later) => *earlier = later,
        }
    }

    fn to_json(&self) -> Value {
        self.as_ref().map_or(Value::Null, T::to_json)
    }
}

impl<T: OptionValue> OptionValue for Vec<T> {
    fn shape() -> Shape {
        Shape::List(T::shape().into())
    }

    fn parse(value: Value, origin: Origin) -> Result<Self> {
        let Value::Array(items) = value else { return Err(Self::shape().mismatch()) };
        items.into_iter().map(|item| T::parse(item, origin)).collect()
    }

    fn merge(&mut self, later: Self) {
        self.extend(later);
    }

    fn to_json(&self) -> Value {
        self.iter().map(T::to_json).collect()
    }
}

impl<T: OptionValue> OptionValue for BTreeMap<String, T> {
    fn shape() -> Shape {
        Shape::Map(T::shape().into())
    }

    fn parse(value: Value, origin: Origin) -> Result<Self> {
        let Value::Object(fields) = value else { return Err(Self::shape().mismatch()) };
        let mut parsed = Self::new();
        for (key, value) in fields {
            let value = T::parse(value, origin).with_context(|| format!("`{key}`"))?;
            parsed.insert(key, value);
        }
        Ok(parsed)
    }

    fn merge(&mut self, later: Self) {
        self.extend(later);
    }

    fn to_json(&self) -> Value {
        self.iter().map(|(key, value)| (key.clone(), value.to_json())).collect()
    }
}

/// A value that is run, or that loosens a rule. An untrusted project cannot set it.
#[derive(Clone, Debug, Default)]
pub struct Trusted<T>(pub T);

/// Why a [`Trusted`] value was left out.
#[derive(Debug)]
pub(super) struct NeedsTrust;

impl fmt::Display for NeedsTrust {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("the project is not trusted")
    }
}

impl<T> Deref for Trusted<T> {
    type Target = T;

    fn deref(&self) -> &T {
        &self.0
    }
}

impl<T: OptionValue> OptionValue for Trusted<T> {
    fn shape() -> Shape {
        T::shape()
    }

    fn parse(value: Value, origin: Origin) -> Result<Self> {
        ensure!(origin.is_trusted(), NeedsTrust);
        T::parse(value, origin).map(Self)
    }

    fn merge(&mut self, later: Self) {
        self.0.merge(later.0);
    }

    fn to_json(&self) -> Value {
        self.0.to_json()
    }
}

/// Each layer's value on its own, weakest first, for options where it matters who set what.
#[derive(Clone, Debug)]
pub struct Layered<T>(pub Vec<(Layer, T)>);

impl<T> Default for Layered<T> {
    fn default() -> Self {
        Self(Vec::new())
    }
}

impl<T: OptionValue> OptionValue for Layered<T> {
    fn shape() -> Shape {
        T::shape()
    }

    fn parse(value: Value, origin: Origin) -> Result<Self> {
        Ok(Self(vec![(origin.layer, T::parse(value, origin)?)]))
    }

    fn merge(&mut self, later: Self) {
        self.0.extend(later.0);
    }

    fn to_json(&self) -> Value {
        Value::Null
    }
}

/// A path that starts at the project's root, unless it is absolute or starts with `~`.
///
/// The project's own options can name only what lies inside it. The user can name any place, but a
/// path that reads as inside the project is not followed out of it by a symlink.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ProjectPath {
    written: PathBuf,
    confined: bool,
}

impl ProjectPath {
    /// A path inside the project, as a default value.
    pub fn new(relative: &str) -> Self {
        Self { written: relative.into(), confined: true }
    }

    /// The path as it was written.
    pub fn written(&self) -> &Path {
        &self.written
    }

    /// The absolute path, with symlinks resolved.
    ///
    /// # Errors
    /// If it must lie inside the project and does not.
    pub fn resolve(&self, project: &Project) -> Result<PathBuf> {
        let path = Project::resolve(&paths::absolute(&self.written, project.root()));
        ensure!(
            !self.confined || path.starts_with(project.root()),
            "{} leads outside the project",
            self.written.display()
        );
        Ok(path)
    }

    /// The path as a glob for absolute paths, unless it cannot be [resolved](Self::resolve).
    pub fn glob(&self, project: &Project) -> Option<Glob> {
        self.resolve(project).ok().map(|path| Glob::of_path(&path))
    }
}

impl OptionValue for ProjectPath {
    fn shape() -> Shape {
        Shape::Path
    }

    fn parse(value: Value, origin: Origin) -> Result<Self> {
        let written = PathBuf::parse(value, origin)?;
        let stays = |part: Component| matches!(part, Component::Normal(_) | Component::CurDir);
        let reads_as_inside = !written.starts_with("~") && written.components().all(stays);
        let path = Self { written, confined: reads_as_inside || origin.layer == Layer::Project };
        if origin.layer == Layer::Project {
            path.resolve(origin.project)?;
        }
        Ok(path)
    }

    fn to_json(&self) -> Value {
        self.written.to_json()
    }
}

impl OptionValue for Glob {
    fn shape() -> Shape {
        String::shape()
    }

    fn parse(value: Value, origin: Origin) -> Result<Self> {
        String::parse(value, origin).map(|written| Self::new(&written))
    }

    fn to_json(&self) -> Value {
        self.as_str().into()
    }
}
