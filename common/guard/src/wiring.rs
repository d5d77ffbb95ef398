//! A guard as a program.

use std::env;
use std::io::Write;
use std::process::ExitCode;

use hookset::effects::{self, Effects, Place};
use hookset::events::{PreSkillShellCommand, PreToolUse};
use hookset::{Call, Event, Hook, Invocation, Reply, Result, can, options};

use hookset_secrets::{Redactor, is_secret_name};

use crate::levels::Level;
use crate::policy::Guard;
use crate::scene::Scene;
use crate::verdict::{Verdict, hide};

/// Makes `hook` the guard `G`: it judges tool calls and the shell commands of skills, fails closed,
/// and has the `check` command.
pub fn wire<G: Guard>(hook: Hook) -> Hook<G> {
    hook.options::<G>()
        .protects()
        .takes_patches()
        .on_with(|call: PreToolUse, guard| Ok(judge(guard, &call, &call.effects(), Reply::ask)))
        .tools(G::tools())
        .on_with(|call: PreSkillShellCommand, guard| Ok(judge(guard, &call, &call.effects(), Reply::block)))
        .command("check COMMAND", "Show what a shell command would do, and the verdict; run nothing", check)
}

fn judge<G: Guard, E: Event + can::Block>(
    guard: &G,
    call: &Call,
    effects: &Effects,
    ask: fn(String) -> Reply<E>,
) -> Reply<E> {
    Verdict::on(guard, &Scene::new(effects, call.project(), &Place::new(&call.cwd)).during(call))
        .reply::<G, E>(call, ask)
}

impl Verdict {
    /// The reply to `call`. On an event that cannot ask, give [`Reply::block`] as `ask`.
    pub fn reply<G: Guard, E: Event + can::Block>(
        self,
        call: &Call,
        ask: fn(String) -> Reply<E>,
    ) -> Reply<E> {
        let mut reply = match self.level {
            Level::Off => Reply::pass(),
            Level::Ask => ask(self.reason),
            Level::Deny => Reply::block(self.reason),
        };
        if !self.rules.is_empty() {
            let redactor = Redactor::read_only(call.project());
            reply = reply.citing(call, self.rules, |text| redactor.text(text).into_owned());
        }
        let notice =
            || call.untrusted_notice(G::NAME, &format!("a weaker level in the `rules` of {}", options::FILE));
        match self.distrusted.then(notice).flatten() {
            Some(notice) => reply.tell_user(notice),
            None => reply,
        }
    }
}

fn check<G: Guard>(run: Invocation<G>, out: &mut dyn Write) -> Result<ExitCode> {
    // The agent may run this too, and a short password is not known by its looks.
    let names =
        env::vars_os().filter_map(|(name, _)| name.into_string().ok()).filter(|name| is_secret_name(name));
    let place =
        names.fold(Place::new(&env::current_dir()?), |place, name| place.with_variable(&name, "[hidden]"));
    let effects = effects::of_command(&run.operands[0], &place);
    let scene = Scene::new(&effects, &run.project, &place);
    let verdict = Verdict::on(&run.options, &scene);
    write!(out, "{}", hide(&scene, &effects.to_string()))?;
    if verdict.level == Level::Off {
        writeln!(out, "verdict  allow")?;
        return Ok(ExitCode::SUCCESS);
    }
    writeln!(out, "verdict  {}\n\n{}", verdict.level.word(), verdict.reason)?;
    Ok(ExitCode::from(2))
}
