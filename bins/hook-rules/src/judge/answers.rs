//! What all the rules say about one call, and the reply that the client accepts for it.

use std::cell::OnceCell;

use hookset::events::AnyEvent;
use hookset::{Ability, Reply, Value};
use hookset_secrets::Redactor;

use crate::rules::{Action, Problem, Rule};

pub(super) struct Answers<'a> {
    call: &'a AnyEvent,
    redactor: OnceCell<Redactor>,
    pub(super) denials: Vec<String>,
    questions: Vec<String>,
    /// The names of the rules that have acted, with what each did.
    acted: Vec<(String, Action)>,
    pub(super) contexts: Vec<String>,
    /// A script's explicit approval.
    pub(super) approval: Option<String>,
    /// A script's reason to end the turn.
    pub(super) end: Option<String>,
    /// What else the scripts' replies ask of the event.
    pub(super) relayed: Vec<(Ability, String, Value)>,
    /// For the user.
    pub(super) notices: Vec<String>,
    /// For stderr.
    pub(super) log: String,
}

impl<'a> Answers<'a> {
    pub(super) fn on(call: &'a AnyEvent) -> Self {
        Self {
            call,
            redactor: OnceCell::new(),
            denials: Vec::new(),
            questions: Vec::new(),
            acted: Vec::new(),
            contexts: Vec::new(),
            approval: None,
            end: None,
            relayed: Vec::new(),
            notices: Vec::new(),
            log: String::new(),
        }
    }

    pub(super) fn can(&self, ability: Ability) -> bool {
        self.call.facts().is_some_and(|facts| facts.can(ability))
    }

    /// For whatever may quote the call.
    pub(super) fn redact(&self, text: &str) -> String {
        if text.is_empty() {
            return String::new();
        }
        self.redactor.get_or_init(|| Redactor::new(self.call.project())).text(text).to_string()
    }

    /// Records that `rule` takes `action`. Without `text`, its own message stands in.
    pub(super) fn add(&mut self, rule: &Rule, action: Action, text: Option<&str>) {
        let name = &rule.name;
        let text = text.map(str::trim_end).filter(|text| !text.is_empty());
        let text = text.or(rule.message.as_deref().filter(|_| action == rule.action));
        let signed = |text: &str| format!("hook-rules: {text} (rule: {name})");
        self.acted.push((name.clone(), action));
        match action {
            Action::Deny => {
                self.denials
                    .push(text.map_or_else(|| format!("hook-rules: Blocked by rule: {name}"), signed));
            }
            Action::Ask => self.questions.push(signed(text.unwrap_or("This needs your approval."))),
            Action::Context => self.contexts.extend(text.map(|text| format!("[hook-rules:{name}] {text}"))),
        }
    }

    /// Tells the user that `rule` could not be judged.
    pub(super) fn report(&mut self, rule: &Rule, cause: &str) {
        let line = rule.run().map_or(rule.place.line, |run| run.line);
        self.notices.push(format!("hook-rules: {}", Problem::in_rule(rule, line, cause)));
    }

    pub(super) fn fail_closed(&mut self, rule: &Rule, cause: &str) {
        self.report(rule, cause);
        self.hold_back(rule, cause);
    }

    /// A rule that protects does not let the call pass: the user is asked, or where nobody can be
    /// asked, a `deny` rule denies.
    pub(super) fn hold_back(&mut self, rule: &Rule, cause: &str) {
        // The agent may have broken the script. If it does not mend that at once, it will not.
        let was_held_back = self.call.raw_field("stop_hook_active") == Some("true");
        let action = match rule.action {
            Action::Context => return,
            _ if self.can(Ability::Ask) || self.can(Ability::Grant) => Action::Ask,
            Action::Deny if self.can(Ability::Block) && !was_held_back => Action::Deny,
            _ => return,
        };
        self.add(rule, action, Some(&format!("This could not be checked: {cause}.")));
    }

    pub(super) fn into_reply(mut self) -> Reply<AnyEvent> {
        let denied = !self.denials.is_empty();
        let mut reply = self.decision();
        if reply.blocked().or(reply.asked()).is_some() {
            let decisive = if denied { Action::Deny } else { Action::Ask };
            let rules = self.acted.iter().filter(|(_, action)| *action == decisive);
            let rules = rules.map(|(name, _)| name.clone()).collect();
            reply = reply.citing(self.call, rules, |text| self.redact(text));
        }
        // At a stop, context would make the agent go on, which is what `deny` is for.
        let stopping = matches!(self.call.hook_event_name.as_str(), "Stop" | "SubagentStop");
        if self.can(Ability::Context) && (!stopping || denied) {
            reply = self.contexts.iter().fold(reply, Reply::context);
        } else {
            self.notices.append(&mut self.contexts);
        }
        let overruled = |ability| denied && matches!(ability, Ability::Grant | Ability::UpdateInput);
        for (ability, key, value) in self.relayed.into_iter().filter(|(ability, ..)| !overruled(*ability)) {
            reply = reply.relay(ability, &key, value);
        }
        if let Some(reason) = self.end {
            reply = reply.end_turn(reason);
        }
        self.notices.iter().fold(reply, Reply::tell_user)
    }

    /// What the event cannot do, the user is shown.
    fn decision(&mut self) -> Reply<AnyEvent> {
        if !self.denials.is_empty() {
            let reason = self.denials.join("\n");
            match () {
                () if self.can(Ability::Block) => return Reply::block(reason),
                () if self.can(Ability::Feedback) => return Reply::feedback(reason),
                () if self.can(Ability::Grant) => return Reply::refuse(reason, false),
                () => self.notices.push(reason),
            }
        }
        if !self.questions.is_empty() {
            let reason = self.questions.join("\n");
            if self.can(Ability::Ask) {
                return Reply::ask(reason);
            }
            self.notices.push(reason);
            self.relayed.retain(|(ability, ..)| *ability != Ability::Grant);
            return Reply::pass();
        }
        match self.approval.take() {
            Some(reason) if self.can(Ability::Allow) => Reply::allow(reason),
            _ => Reply::pass(),
        }
    }
}
