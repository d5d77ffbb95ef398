//! JSON that remembers its order and where each value stands.

use std::ops::Range;

use serde_json::Value;

mod comments;
mod finding;
mod parse;
pub mod splice;

pub use comments::without_comments;
pub use finding::{Finding, Fix, Flaw, SourceFile, short_path};
pub use parse::parse;

/// A value in a file, or one that is about to be written.
#[derive(Clone, Debug)]
pub struct Node {
    /// Its key, if it is a member of an object.
    pub key: Option<String>,
    /// Where the key starts, or else the value.
    pub start: usize,
    /// The bytes of the value.
    pub span: Range<usize>,
    pub data: Data,
}

#[derive(Clone, Debug)]
pub enum Data {
    Scalar(Value),
    Array(Vec<Node>),
    Object(Vec<Node>),
}

impl Node {
    fn new(data: Data) -> Self {
        Self { key: None, start: 0, span: 0..0, data }
    }

    pub fn scalar(value: impl Into<Value>) -> Self {
        Self::new(Data::Scalar(value.into()))
    }

    pub fn array(items: impl IntoIterator<Item = Self>) -> Self {
        Self::new(Data::Array(items.into_iter().map(|item| Self { key: None, ..item }).collect()))
    }

    pub fn texts(texts: impl IntoIterator<Item: Into<Value>>) -> Self {
        Self::array(texts.into_iter().map(Self::scalar))
    }

    /// An object of members that have been [named](Self::named).
    pub fn object(members: impl IntoIterator<Item = Self>) -> Self {
        Self::new(Data::Object(members.into_iter().collect()))
    }

    pub fn named(self, key: &str) -> Self {
        Self { key: Some(key.into()), ..self }
    }

    pub fn name(&self) -> &str {
        self.key.as_deref().unwrap_or_default()
    }

    /// The bytes of the key with its quotes.
    pub fn key_span(&self) -> Range<usize> {
        self.start..self.start + self.name().len() + 2
    }

    pub fn children(&self) -> &[Self] {
        match &self.data {
            Data::Scalar(_) => &[],
            Data::Array(children) | Data::Object(children) => children,
        }
    }

    /// The items of an array. Any other value has none.
    pub fn items(&self) -> &[Self] {
        if self.is_array() { self.children() } else { &[] }
    }

    /// The members of an object that count: of two with one key, the last.
    pub fn members(&self) -> impl Iterator<Item = &Self> {
        let mut seen = std::collections::HashSet::new();
        let counts = move |child: &&Self| child.key.clone().is_some_and(|key| seen.insert(key));
        self.children().iter().rev().filter(counts).collect::<Vec<_>>().into_iter().rev()
    }

    pub fn get(&self, key: &str) -> Option<&Self> {
        self.children().iter().rfind(|child| child.key.as_deref() == Some(key))
    }

    pub fn at(&self, path: &[&str]) -> Option<&Self> {
        path.iter().try_fold(self, |node, key| node.get(key))
    }

    /// Sets a member of an object, in its place if it has one.
    pub fn set(&mut self, key: &str, value: Self) {
        let Data::Object(members) = &mut self.data else { return };
        match members.iter_mut().rfind(|member| member.name() == key) {
            Some(member) => *member = value.named(key),
            None => members.push(value.named(key)),
        }
    }

    /// A new object with the other members of this one.
    pub fn without(&self, key: &str) -> Self {
        Self::object(self.members().filter(|member| member.name() != key).cloned())
    }

    pub fn is_array(&self) -> bool {
        matches!(self.data, Data::Array(_))
    }

    pub fn is_object(&self) -> bool {
        matches!(self.data, Data::Object(_))
    }

    pub fn is_null(&self) -> bool {
        matches!(self.data, Data::Scalar(Value::Null))
    }

    pub fn as_scalar(&self) -> Option<&Value> {
        if let Data::Scalar(value) = &self.data { Some(value) } else { None }
    }

    pub fn as_str(&self) -> Option<&str> {
        self.as_scalar()?.as_str()
    }

    pub fn text(&self, key: &str) -> Option<&str> {
        self.get(key)?.as_str()
    }

    pub fn flag(&self, key: &str) -> Option<bool> {
        self.get(key)?.as_scalar()?.as_bool()
    }

    pub fn number(&self, key: &str) -> Option<f64> {
        self.get(key)?.as_scalar()?.as_f64()
    }

    /// The strings in the array at `key`.
    pub fn strings(&self, key: &str) -> Option<Vec<&str>> {
        Some(self.get(key)?.items().iter().filter_map(Self::as_str).collect())
    }

    pub fn to_value(&self) -> Value {
        match &self.data {
            Data::Scalar(value) => value.clone(),
            Data::Array(items) => items.iter().map(Self::to_value).collect(),
            Data::Object(members) => {
                members.iter().map(|member| (member.name(), member.to_value())).collect()
            }
        }
    }
}

/// The value on one line, without its key.
impl std::fmt::Display for Node {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        f.write_str(&splice::render(self, None))
    }
}

/// `text` as a JSON string.
pub fn quoted(text: &str) -> String {
    Value::from(text).to_string()
}
