//! A guard as a program.

use std::env;
use std::io::Write;
use std::process::ExitCode;

use hookset::effects::{self, Effects, Place, Run, among};
use hookset::events::{PreSkillShellCommand, PreToolUse, UserPromptSubmit};
use hookset::tools::Outline;
use hookset::{Ability, Answer, Call, Event, Hook, Invocation, Reply, Result, can, client, options};

use hookset_secrets::{Redactor, is_secret_name};

use crate::levels::Level;
use crate::policy::Guard;
use crate::refusals::{self, Outcome};
use crate::scene::Scene;
use crate::verdict::Verdict;
use crate::words;

/// The programs that listen for `allow CODE`, and the flags with which they read no payload.
const GUARDS: &str = "hook-destructive hook-secrets";
const INQUIRIES: &str = "-h --help -V --version --manifest --describe";

const SELF_GRANT: &str =
    "this call could say `allow` in the user's place. Ask them, and wait for their answer.";

/// Makes `hook` the guard `G`: it judges tool calls and the shell commands of skills, fails closed,
/// and has the `check` command.
pub fn as_guard<G: Guard>(hook: Hook) -> Hook<G> {
    hook.options::<G>()
        .protects()
        .takes_patches()
        .on_with(|call: PreToolUse<Outline>, guard| {
            let ask: Ask<_> = |question, advice| Reply::ask(question).context(advice);
            Ok(judge(guard, &call, &call.effects(), call.can(Ability::Ask).then_some(ask)))
        })
        .tools(G::tools())
        .on_with(|call: PreSkillShellCommand, guard| -> Answer<PreSkillShellCommand> {
            Ok(judge(guard, &call, &call.effects(), None))
        })
        .on(|prompt: UserPromptSubmit| {
            refusals::hear(&prompt);
            Ok(Reply::pass())
        })
        .command("check COMMAND", "Show what a shell command would do, and the verdict; run nothing", check)
}

/// Makes a reply of a question for the user and advice for the agent.
type Ask<E> = fn(String, String) -> Reply<E>;

fn judge<G: Guard, E: Event + can::Block>(
    guard: &G,
    call: &Call,
    effects: &Effects,
    ask: Option<Ask<E>>,
) -> Reply<E> {
    let place = Place::new(&call.cwd);
    let scene = Scene::new(effects, call.project(), &place).during(call);
    let feeds_guard =
        |run: &Run| among(&run.program, GUARDS) && run.operands().is_empty() && !run.has(INQUIRIES);
    let command = call.raw_field("tool_input").filter(|_| !effects.runs.is_empty()).unwrap_or_default();
    if refusals::may_speak_for_user(call, command, effects.runs.iter().any(feeds_guard)) {
        return Reply::block(format!("{}: {SELF_GRANT}", G::NAME));
    }
    let verdict = Verdict::on(guard, &scene);
    let (findings, denies) = (&verdict.findings, verdict.level == Level::Deny);
    if findings.first().is_none_or(|first| first.is_final) {
        return verdict.reply(&scene, call);
    }
    let reply = match (refusals::note(G::NAME, call, denies, ask.is_some()), ask) {
        (Outcome::Allowed, _) => Reply::pass(),
        (Outcome::Offered(code), _) => Reply::block(scene.hide(&words::offer::<G>(&scene, findings, &code))),
        (Outcome::Asked, Some(ask)) => {
            let question = match denies {
                true => words::second_question::<G>(&scene, call, findings),
                false => scene.hide(&words::question::<G>(findings)),
            };
            ask(question, scene.hide(&words::if_not_allowed::<G>(findings)))
        }
        _ => return verdict.reply(&scene, call),
    };
    verdict.complete(reply, call)
}

impl<G: Guard> Verdict<G> {
    /// The reply to a `call` that nobody can be asked about.
    pub fn reply<E: Event + can::Block>(&self, scene: &Scene, call: &Call) -> Reply<E> {
        self.complete(
            if self.level == Level::Off { Reply::pass() } else { Reply::block(self.reason(scene)) },
            call,
        )
    }

    /// Adds what hook-log and the user must learn beside the decision.
    fn complete<E: Event>(&self, mut reply: Reply<E>, call: &Call) -> Reply<E> {
        if self.level != Level::Off {
            let redactor = Redactor::read_only(call.project());
            reply = reply.citing(call, self.rules(), |text| redactor.text(text).into_owned());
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
    let effects = effects::of_command(&run.operands[0], &place.clone().with_shell(client::running().shell()));
    let scene = Scene::new(&effects, &run.project, &place);
    let verdict = Verdict::on(&run.options, &scene);
    write!(out, "{}", scene.hide(&effects.to_string()))?;
    if verdict.level == Level::Off {
        writeln!(out, "verdict  allow")?;
        return Ok(ExitCode::SUCCESS);
    }
    writeln!(out, "verdict  {}\n\n{}", verdict.level.word(), verdict.reason(&scene))?;
    Ok(ExitCode::from(2))
}
