//! What the client accepts as a value, and the nearest value that it would.

use hookset::text::among;
use hookset::text::closest;
use serde_json::Value;

use crate::json::{Fix, Flaw};
use crate::json::{Node, quoted};

/// Keys with spaces between them, and the shape that each has.
pub(crate) type Fields = [(&'static str, Shape)];

#[derive(Clone, Copy)]
pub(crate) enum Shape {
    Any,
    Text,
    Url,
    Flag,
    Number,
    Positive,
    /// One of these words, which have spaces between them.
    Choice(&'static str),
    List(&'static Shape),
    Map(&'static Shape),
    /// An object with these optional fields, and the names of those that are needed.
    Object(&'static Fields, &'static str),
    OrNull(&'static Shape),
    Either(&'static Shape, &'static Shape),
}

pub(crate) fn keys(fields: &Fields) -> impl Iterator<Item = &'static str> + Clone {
    fields.iter().flat_map(|(keys, _)| keys.split_whitespace())
}

impl Shape {
    /// Every part of `node` that the client rejects.
    pub(crate) fn check(self, node: &Node, rule: &'static str) -> Vec<Flaw> {
        self.check_named(node, node.name(), rule)
    }

    fn check_named(self, node: &Node, name: &str, rule: &'static str) -> Vec<Flaw> {
        if !self.admits(node) {
            let message = format!("`{name}` must be {}, not {}", self.wanted(), found(node));
            let advice = || Fix::advice(format!("write {}: {}, or delete it", quoted(name), self.example()));
            return vec![Flaw::at(
                node,
                rule,
                message,
                self.nearest(node).map_or_else(advice, |new| Fix::value(node, new)),
            )];
        }
        match self {
            Self::List(item) => node
                .items()
                .iter()
                .flat_map(|child| item.check_named(child, &format!("{name}[]"), rule))
                .collect(),
            Self::Map(item) => node.members().flat_map(|member| item.check(member, rule)).collect(),
            Self::Object(fields, needed) => {
                let shape_of = |key: &str| fields.iter().find(|(keys, _)| among(key, keys));
                let wrong =
                    node.members().filter_map(|member| Some(shape_of(member.name())?.1.check(member, rule)));
                let missing = needed.split_whitespace().filter(|key| node.get(key).is_none());
                let missing = missing
                    .map(|key| lack(node, key, shape_of(key).map_or(Self::Any, |field| field.1), rule));
                wrong.flatten().chain(missing).collect()
            }
            Self::OrNull(inner) if !node.is_null() => inner.check_named(node, name, rule),
            _ => Vec::new(),
        }
    }

    fn admits(self, node: &Node) -> bool {
        let number = node.as_scalar().and_then(Value::as_f64);
        match self {
            Self::Any => true,
            Self::Text => node.as_str().is_some(),
            Self::Url => node.as_str().is_some_and(|url| url.contains(':')),
            Self::Flag => node.as_scalar().is_some_and(Value::is_boolean),
            Self::Number => number.is_some(),
            Self::Positive => number.is_some_and(|number| number > 0.0),
            Self::Choice(words) => node.as_str().is_some_and(|word| among(word, words)),
            Self::List(_) => node.is_array(),
            Self::Map(_) | Self::Object(..) => node.is_object(),
            Self::OrNull(inner) => node.is_null() || inner.admits(node),
            Self::Either(first, second) => first.admits(node) || second.admits(node),
        }
    }

    fn wanted(self) -> String {
        match self {
            Self::Any | Self::Text => "a string".into(),
            Self::Url => "a URL".into(),
            Self::Flag => "true or false".into(),
            Self::Number => "a number".into(),
            Self::Positive => "a number above 0".into(),
            Self::Choice(words) => words.split(' ').map(quoted).collect::<Vec<_>>().join(" or "),
            Self::List(_) => "a list".into(),
            Self::Map(_) | Self::Object(..) => "an object".into(),
            Self::OrNull(inner) => inner.wanted(),
            Self::Either(first, second) => format!("{}, or {}", first.wanted(), second.wanted()),
        }
    }

    fn example(self) -> String {
        match self {
            Self::Any | Self::Text => quoted("…"),
            Self::Url => quoted("http://localhost:8080/…"),
            Self::Flag => "true".into(),
            Self::Number | Self::Positive => "30".into(),
            Self::Choice(words) => quoted(words.split(' ').next().unwrap_or_default()),
            Self::List(_) => "[…]".into(),
            Self::Map(_) | Self::Object(..) => "{…}".into(),
            Self::OrNull(inner) | Self::Either(inner, _) => inner.example(),
        }
    }

    /// What the author most likely meant.
    fn nearest(self, node: &Node) -> Option<Node> {
        let text = node.as_str();
        let meant = match self {
            Self::Text if node.is_array() => {
                node.items().first().filter(|_| node.items().len() == 1)?.clone()
            }
            Self::Text => Node::scalar(node.as_scalar().filter(|value| !value.is_null())?.to_string()),
            Self::Url => Node::scalar(format!("http://{}", text?)),
            Self::Flag | Self::Number | Self::Positive => {
                Node::scalar(text?.trim_end_matches('s').to_lowercase().parse::<Value>().ok()?)
            }
            Self::Choice(words) if !words.contains(' ') => Node::scalar(words),
            Self::Choice(words) => Node::scalar(closest(text?, words.split(' '))?),
            Self::List(item) if item.admits(node) && !node.is_null() => Node::array([node.clone()]),
            Self::OrNull(inner) | Self::Either(inner, _) => inner.nearest(node)?,
            _ => return None,
        };
        self.admits(&meant).then_some(meant)
    }
}

fn lack(object: &Node, key: &str, shape: Shape, rule: &'static str) -> Flaw {
    let member = format!("{}: {}", quoted(key), shape.example());
    let misspelt = object.members().find(|other| closest(other.name(), [key]).is_some());
    let fix = match (misspelt, object.children().first(), shape) {
        (Some(other), ..) => Fix::Replace(other.key_span(), quoted(key)),
        (None, Some(first), Shape::Choice(_)) => {
            Fix::Replace(first.start..first.start, format!("{member}, "))
        }
        _ => Fix::advice(format!("add {member}")),
    };
    Flaw::at(object, rule, format!("`{key}` is missing"), fix)
}

fn found(node: &Node) -> String {
    match node.as_scalar() {
        Some(value) => hookset::text::clip(&value.to_string(), 40).into(),
        None => if node.is_array() { "a list" } else { "an object" }.into(),
    }
}
