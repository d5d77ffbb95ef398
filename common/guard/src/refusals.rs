//! The calls of a session that were refused, and those that the user has allowed by their code since.

use std::hash::{BuildHasher, RandomState};
use std::time::{Duration, SystemTime};

use hookset::events::UserPromptSubmit;
use hookset::{Call, State, Value, fingerprint};
use serde::{Deserialize, Serialize};

const MOST_KEPT: usize = 200;

/// After this, the user may no longer mean what they allowed.
const LEAVE_LASTS: Duration = Duration::from_secs(60 * 60);

/// No two of them look alike, and they make no word.
const CODE_SIGNS: &[u8] = b"34679CDFHJKMNPRTWX";
const CODE_LENGTH: usize = 5;

/// Both guards share it, so that one code does for a call that both refuse.
#[derive(Default, Deserialize, Serialize)]
#[serde(default)]
struct Refusal {
    /// A hash of what the call does, and where.
    deed: u64,
    /// The attempt that was refused first.
    first: Option<String>,
    /// What the user must say, once it has been offered.
    code: String,
    leave: Option<Leave>,
}

#[derive(Deserialize, Serialize)]
struct Leave {
    given: SystemTime,
    /// Each guard that has let the call through, with the attempt.
    used: Vec<(String, Option<String>)>,
}

/// What becomes of a call that the user may allow.
pub(crate) enum Outcome {
    Denied,
    Asked,
    /// It is denied until the user says this code.
    Offered(String),
    Allowed,
}

fn refusals(call: &Call) -> State<Vec<Refusal>> {
    State::new("refusals", &[&call.session_id])
}

/// The agent words its description of a command anew each time.
fn deed(call: &Call) -> u64 {
    let input: Value = call.field("tool_input").ok().flatten().unwrap_or_default();
    let (tool, what) = match input["command"].as_str() {
        Some(command) => ("", command.trim().into()),
        None => (call.raw_field("tool_name").unwrap_or_default(), input.to_string()),
    };
    fingerprint(format!("{}\0{tool}\0{what}", call.cwd.display()).as_bytes())
}

fn new_code() -> String {
    let signs = (0..CODE_LENGTH).map(|at| RandomState::new().hash_one(at) as usize % CODE_SIGNS.len());
    signs.map(|sign| char::from(CODE_SIGNS[sign])).collect()
}

/// Notes that `guard` objects to `call`. One that it `denies` goes to the user only when it is tried again.
pub(crate) fn note(guard: &str, call: &Call, denies: bool, can_ask: bool) -> Outcome {
    let unremembered = if can_ask && !denies { Outcome::Asked } else { Outcome::Denied };
    if call.session_id.is_empty() || matches!(unremembered, Outcome::Asked) {
        return unremembered;
    }
    let (deed, attempt) = (deed(call), call.attempt());
    let outcome = refusals(call).update(|all| {
        let at = all.iter().position(|refusal| refusal.deed == deed).unwrap_or_else(|| {
            all.drain(..all.len().saturating_sub(MOST_KEPT - 1));
            all.push(Refusal { deed, first: attempt.clone(), ..Refusal::default() });
            all.len() - 1
        });
        let refusal = &mut all[at];
        if refusal.leave.as_mut().is_some_and(|leave| leave.take(guard, &attempt)) {
            return Outcome::Allowed;
        }
        refusal.leave = None;
        if denies && refusal.first == attempt {
            return Outcome::Denied;
        } else if can_ask {
            return Outcome::Asked;
        } else if refusal.code.is_empty() {
            refusal.code = new_code();
        }
        Outcome::Offered(refusal.code.clone())
    });
    outcome.unwrap_or(unremembered)
}

impl Leave {
    /// Whether it holds for this attempt. It then holds for no other.
    fn take(&mut self, guard: &str, attempt: &Option<String>) -> bool {
        let is_spent = |(by, on): &(String, Option<String>)| on != attempt || on.is_none() && by == guard;
        let holds =
            self.given.elapsed().is_ok_and(|age| age < LEAVE_LASTS) && !self.used.iter().any(is_spent);
        self.used.push((guard.into(), attempt.clone()));
        holds
    }
}

/// The code, if `text` begins with `allow CODE`.
fn code_at_start(text: &str) -> Option<String> {
    let (verb, rest) = text.split_at_checked("allow".len())?;
    let code =
        rest.strip_prefix([' ', '\t'])?.trim_start().split(|c: char| !c.is_ascii_alphanumeric()).next()?;
    (verb.eq_ignore_ascii_case("allow") && code.len() == CODE_LENGTH).then(|| code.to_ascii_uppercase())
}

/// Takes note of a prompt in which the user allows a call.
pub(crate) fn hear(prompt: &UserPromptSubmit) {
    let code = code_at_start(prompt.prompt.trim_start().trim_start_matches('`'));
    let Some(code) = code.filter(|_| prompt.is_typed()) else { return };
    _ = refusals(prompt).update(|all| {
        for refusal in all.iter_mut().filter(|refusal| refusal.code == code) {
            refusal.code.clear();
            refusal.leave = Some(Leave { given: SystemTime::now(), used: Vec::new() });
        }
    });
}

/// Whether `call` could say a code that is on offer in the user's place: it spells one out, or it `feeds_guard`
/// a payload of its own.
pub(crate) fn may_speak_for_user(call: &Call, command: &str, feeds_guard: bool) -> bool {
    let verbs = ["allow", "Allow", "ALLOW"].into_iter();
    let starts = verbs.flat_map(|verb| memchr::memmem::find_iter(command.as_bytes(), verb));
    let is_code = |code: &String| code.bytes().all(|sign| CODE_SIGNS.contains(&sign));
    let spelt: Vec<_> = starts.filter_map(|at| code_at_start(&command[at..])).filter(is_code).collect();
    let is_said =
        |refusal: &Refusal| !refusal.code.is_empty() && (feeds_guard || spelt.contains(&refusal.code));
    (feeds_guard || !spelt.is_empty()) && refusals(call).load().iter().any(is_said)
}
