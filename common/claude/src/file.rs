//! One settings file as the client loads it: all of it, all but some entries, or nothing.

use std::sync::Arc;

use hookset::client::{EVENTS, EventFacts};
use hookset::text::among;
use hookset::text::closest;

use super::shape::{self, Shape};
use super::{Layer, Plugin, SettingsEntry, Version, schema};
use crate::json::{self, Node, quoted};
use crate::json::{Finding, Fix, Flaw, SourceFile};

pub struct SettingsFile {
    pub source: Arc<SourceFile>,
    pub layer: Layer,
    pub plugin: Option<Arc<Plugin>>,
    /// `None` if the text is nothing like JSON.
    pub root: Option<Node>,
    /// Why the client loads nothing of it.
    pub fatal: Vec<Finding>,
    /// What the client skips or overlooks.
    pub minor: Vec<Finding>,
    pub entries: Vec<SettingsEntry>,
    version: Version,
}

impl SettingsFile {
    pub fn new(source: Arc<SourceFile>, layer: Layer, plugin: Option<Arc<Plugin>>, version: Version) -> Self {
        let (root, flaws) = json::parse(&source.text);
        let (fatal, minor, entries) = Default::default();
        let mut file = Self { source, layer, plugin, root: None, fatal, minor, entries, version };
        file.report(flaws, true);
        root.iter().for_each(|root| file.read(root));
        if let Some(first) = file.fatal.first() {
            let reason = format!("the client drops the whole file for line {}", first.line());
            file.entries.iter_mut().for_each(|entry| entry.off = Some(reason.clone()));
        }
        Self { root, ..file }
    }

    /// The settings, if the client loads them.
    pub fn loaded(&self) -> Option<&Node> {
        self.root.as_ref().filter(|_| self.fatal.is_empty())
    }

    fn report(&mut self, flaws: impl IntoIterator<Item = Flaw>, is_fatal: bool) {
        for mut flaw in flaws {
            if is_fatal {
                flaw.message += ", so the client drops the whole file";
            }
            if is_fatal { &mut self.fatal } else { &mut self.minor }.push(flaw.within(&self.source));
        }
    }

    /// Reports flaws in the entries of `event`, and returns why the client skips those entries.
    fn reject(&mut self, mut flaws: Vec<Flaw>, event: &EventFacts) -> Option<String> {
        let reason = flaws.first().map(|flaw| flaw.message.clone());
        if !event.is_strict() {
            flaws.iter_mut().for_each(|flaw| flaw.message += ", so the client skips this entry");
        }
        self.report(flaws, event.is_strict());
        reason
    }

    fn read(&mut self, root: &Node) {
        if !root.is_object() {
            let fix = Fix::advice(r#"write {"hooks": {…}}"#);
            return self.report([Flaw::at(root, "setting-type", "settings must be an object", fix)], true);
        }
        if self.plugin.is_none() {
            self.report(schema::SETTINGS.check(root, "setting-type"), true);
        }
        self.report(
            overridden(root, root.children().iter().filter(|member| member.name() == "hooks")),
            false,
        );
        for member in root.members().filter(|member| !among(member.name(), schema::FREE_FORM)) {
            let is_event = EventFacts::named(member.name()).is_some();
            let is_fatal = is_guard(member) || holds_guards(member, 3, !is_event);
            match member.name() {
                "hooks" => self.read_events(member),
                name if is_fatal || is_event || closest(name, ["hooks"]).is_some() => {
                    self.report([misplaced(member)], is_fatal);
                }
                _ => {}
            }
        }
    }

    fn read_events(&mut self, hooks: &Node) {
        if !hooks.is_object() && !hooks.is_null() {
            let fix = Fix::advice(r#"write "hooks": {"PreToolUse": [{"matcher": "…", "hooks": […]}]}"#);
            let flaw = Flaw::at(
                hooks,
                "malformed-entry",
                "`hooks` must be an object with a list for each event",
                fix,
            );
            return self.report([flaw], holds_guards(hooks, 3, true));
        }
        self.report(overridden(hooks, hooks.children()), false);
        for groups in hooks.members() {
            match EventFacts::named(groups.name()) {
                Some(_) if groups.is_null() => {}
                Some(event) if groups.is_array() => {
                    groups.items().iter().for_each(|group| self.read_group(event, group))
                }
                Some(event) => {
                    _ = self
                        .reject(Shape::List(&Shape::Map(&Shape::Any)).check(groups, "malformed-entry"), event)
                }
                None if holds_guards(groups, 3, !groups.is_array()) => self.report([misplaced(groups)], true),
                None if is_remark(groups) => {}
                None => self.report([unknown_event(groups)], false),
            }
        }
    }

    fn read_group(&mut self, event: &'static EventFacts, group: &Node) {
        if let Some(guard) = group.members().find(|member| is_guard(member)) {
            return self.report([misplaced(guard)], true);
        }
        let skipped = self.reject(group_flaws(event, group), event);
        self.report(overridden(group, group.children()), false);
        if group.get("hooks").is_some() {
            self.report(
                stray_keys(group, shape::keys(schema::GROUP), &["if", "timeout", "async", "onFailure"]),
                false,
            );
        }
        let written = group.get("matcher").cloned();
        let matcher = Arc::default();
        let nodes = group.get("hooks").map(Node::items).unwrap_or_default();
        for node in nodes {
            if !node.is_object() {
                let entry =
                    Node::object([Node::scalar("command").named("type"), node.clone().named("command")]);
                let flaw =
                    Flaw::at(node, "malformed-entry", "an entry must be an object", Fix::value(node, entry));
                self.reject(vec![flaw], event);
                continue;
            }
            let (fields, needed) = schema::entry(node.text("type").unwrap_or_default());
            let shapes = [Shape::Object(schema::EVERY_ENTRY, "type"), Shape::Object(fields, needed)];
            let flaws = shapes.iter().flat_map(|shape| shape.check(node, "malformed-entry")).collect();
            let malformed = self.reject(flaws, event);
            if malformed.is_none() {
                let known = shape::keys(schema::EVERY_ENTRY).chain(shape::keys(fields));
                self.report(stray_keys(node, known, &["matcher"]), false);
                self.report(overridden(node, node.children()), false);
            }
            let fault = skipped.clone().or(malformed);
            self.entries.push(SettingsEntry {
                source: self.source.clone(),
                layer: self.layer,
                plugin: self.plugin.clone(),
                event,
                matcher: Arc::clone(&matcher),
                version: self.version,
                matcher_node: written.clone(),
                node: node.clone(),
                off: fault.clone(),
                fault,
            });
        }
    }
}

fn group_flaws(event: &EventFacts, group: &Node) -> Vec<Flaw> {
    if group.get("hooks").is_none() && (group.get("command").is_some() || group.as_str().is_some()) {
        let (outer, inner): (Vec<_>, Vec<_>) =
            group.members().cloned().partition(|member| member.name() == "matcher");
        let mut entry = Node::object([Node::scalar("command").named("type")]);
        inner.into_iter().for_each(|member| entry.set(member.name(), member.clone()));
        group.as_str().into_iter().for_each(|command| entry.set("command", Node::scalar(command)));
        let wrapped = Node::object(outer.into_iter().chain([Node::array([entry]).named("hooks")]));
        let message = "an entry must stand in the `hooks` list of a group";
        return vec![Flaw::at(group, "malformed-entry", message, Fix::value(group, wrapped))];
    }
    let mut flaws =
        Shape::Object(schema::GROUP, "hooks").check(&group.clone().named(event.name), "malformed-entry");
    let matcher = group.get("matcher");
    for flaw in flaws.iter_mut().filter(|flaw| matcher.is_some_and(|matcher| matcher.span == flaw.span)) {
        let Some(matcher) = matcher.filter(|matcher| matcher.is_array() || matcher.is_null()) else {
            continue;
        };
        flaw.rule = if matcher.is_array() { "matcher-is-array" } else { flaw.rule };
        flaw.fix = Fix::value(matcher, quoted(&group.strings("matcher").unwrap_or_default().join("|")));
    }
    flaws
}

/// Whether `member` lists hooks for an event whose loss the client does not put up with.
fn is_guard(member: &Node) -> bool {
    let is_empty = member.is_null() || (member.is_array() && member.items().is_empty());
    !is_empty && EventFacts::named(member.name()).is_some_and(EventFacts::is_strict)
}

fn holds_guards(node: &Node, depth: u8, groups_count: bool) -> bool {
    let is_group = node.get("hooks").is_some_and(|hooks| !hooks.items().is_empty());
    let holds = |child: &Node| {
        holds_guards(child, depth - 1, groups_count && EventFacts::named(child.name()).is_none())
    };
    node.members().any(is_guard)
        || (groups_count && is_group)
        || (depth > 0 && node.children().iter().any(holds))
}

fn misplaced(member: &Node) -> Flaw {
    let fix = match member.name() {
        name if name != "hooks" && closest(name, ["hooks"]).is_some() => {
            Fix::Replace(member.key_span(), quoted("hooks"))
        }
        name => {
            let event = EventFacts::named(name).map_or("EVENT", |event| event.name);
            Fix::advice(format!(r#"move the hooks to the top of the file, as "hooks": {{"{event}": […]}}"#))
        }
    };
    Flaw::new(
        "misplaced-hooks",
        member.key_span(),
        format!("the client expects no hooks under `{}` here", member.name()),
        fix,
    )
}

/// JSON has no comments, so people write them as members.
fn is_remark(member: &Node) -> bool {
    let name = member.name();
    let is_text = member.as_str().is_some() || member.items().first().is_some_and(|it| it.as_str().is_some());
    is_text && (name.starts_with(['_', '/', '#', '$']) || among(name, "comment description note notes"))
}

fn unknown_event(groups: &Node) -> Flaw {
    let fix = match closest(&groups.name().replace(['_', '-'], ""), EVENTS.iter().map(|event| event.name)) {
        Some(meant) => Fix::Replace(groups.key_span(), quoted(meant)),
        None => Fix::advice("use one of the events in `hookctl explain --help`, such as \"PreToolUse\""),
    };
    Flaw::new(
        "unknown-event",
        groups.key_span(),
        format!("there is no event `{}`, so these hooks never run", groups.name()),
        fix,
    )
}

/// Those of `members` that a later member of `object` with the same key hides.
fn overridden<'a>(object: &Node, members: impl IntoIterator<Item = &'a Node>) -> Vec<Flaw> {
    let is_hidden = |member: &&Node| object.get(member.name()).is_some_and(|last| last.start != member.start);
    let flaw = |member: &Node| {
        let message = format!("`{}` comes again below, and the client reads only the last", member.name());
        let fix = Fix::advice(format!("write {} once, with the contents of both", quoted(member.name())));
        Flaw::new("duplicate-key", member.key_span(), message, fix)
    };
    members.into_iter().filter(is_hidden).map(flaw).collect()
}

/// Keys that look like a setting and are none here. Others may be the author's notes.
fn stray_keys(
    object: &Node,
    known: impl Iterator<Item = &'static str> + Clone,
    one_level_off: &[&str],
) -> Vec<Flaw> {
    let flaw = |member: &Node| {
        let name = member.name();
        let fix = match closest(name, known.clone()) {
            _ if one_level_off.contains(&name) => {
                let place =
                    if name == "matcher" { "up, beside \"hooks\"" } else { "down, beside \"command\"" };
                Fix::advice(format!("move {}: {member} {place}", quoted(name)))
            }
            Some(meant) => Fix::Replace(member.key_span(), quoted(meant)),
            None => return None,
        };
        Some(Flaw::new("unknown-key", member.key_span(), format!("the client ignores `{name}` here"), fix))
    };
    object.members().filter(|member| known.clone().all(|key| key != member.name())).filter_map(flaw).collect()
}
