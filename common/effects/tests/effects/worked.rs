//! Which commands are sure to have worked when another starts.

use std::process::Command;

use fastrand::Rng;

use crate::world::World;

fn a_has_worked_at_z(world: &World, command: &str) -> bool {
    let effects = world.effects(command);
    let mut later = effects.runs.iter().filter(|run| run.program == "z").peekable();
    assert!(later.peek().is_some(), "{command}");
    later
        .all(|z| effects.runs.iter().enumerate().any(|(at, a)| a.program == "a" && effects.has_worked(at, z)))
}

#[test]
fn success_is_known_only_where_failure_would_stop_the_command() {
    let world = World::new();
    let sure = "a && z
        a && b && { c; z; }
        a || exit; z
        a || { echo no; exit 1; }; z
        die() { exit 1; }; a || die; z
        f() { a || return 1; b; }; f && z
        if a; then z; fi
        if ! a; then exit 1; fi; z
        if ! a; then b; else z; fi
        set -e; a; b; z
        set -e; b && c; a; z
        set -e; for x in 1 2; do a; done; z
        set -eo pipefail; a | b; z
        b | a && z
        (cd src && a) && z
        (a || exit 1; b) && z
        out=$(a) && z
        sudo env X=1 timeout 5 a && z
        bash -c 'a && b' && z
        bash -ec 'a; z'
        cd nowhere; a && z
        for x in 1 2; do a || continue; z; done
        pwsh -c 'a && z'";
    let unsure = "a; z
        a || z
        a & z
        a | z
        a | b && z
        a && b; z
        a || true && z
        a && b || z
        ! a && z
        if a; then b; fi; z
        if a; then b; else z; fi
        (a || exit); z
        (a || exit 0) && z
        f() { a || return; b; }; f; z
        for x in 1 2; do a || continue; b; done; z
        echo $(a) && z
        export X=$(a) && z
        bash -c 'a; b' && z
        find . -exec a \\; && z
        trap z EXIT; a && b
        set -e; a && b; z
        set -e; a || true; z
        set -e; a | b; z
        set -e; set +e; a; z
        set -e; f() { a; z; }; f || b
        set -e; if { a; z; }; then b; fi
        set -e; x=$(a; z)
        set -e; bash -c 'a; z'
        set -e; while b; do a; done; z
        (set -e; a); z
        pwsh -c 'a; z'";
    for (commands, expected) in [(sure, true), (unsure, false)] {
        for command in commands.lines() {
            assert_eq!(a_has_worked_at_z(&world, command), expected, "{command}");
        }
    }
}

/// Lists and branches of programs that are called `step1`, `step2` and so on.
fn script(rng: &mut Rng, depth: usize, steps: &mut usize) -> String {
    if depth == 0 || rng.u8(..5) == 0 {
        *steps += 1;
        let others = ["exit", "exit 0", "exit 1", "set -e", "set +e", "true"];
        return others.get(rng.usize(..24)).map_or(format!("step{steps}"), |other| other.to_string());
    }
    let forms = "A; B,{ A; } && { B; },{ A; } || { B; },! { A; },( A; B ),if A; then B; fi,if A; then :; else B; fi,\
        x=$( A ) && { B; },f() { A; }; f,for i in 1; do { A; } || break; B; done,{ A; } | step0";
    let form =
        rng.choice(forms.split(',').collect::<Vec<_>>()).unwrap().replace("f()", &format!("f{depth}()"));
    let form = if form.ends_with("; f") { format!("{form}{depth}") } else { form };
    form.replace('A', &script(rng, depth - 1, steps)).replace('B', &script(rng, depth - 1, steps))
}

#[test]
#[ignore = "needs bash"]
fn what_is_said_to_have_worked_has_in_bash() {
    let (world, mut rng, mut claims) = (World::new(), Rng::with_seed(1), 0);
    for _ in 0..400 {
        let mut steps = 0;
        let script =
            format!("{}{}", if rng.bool() { "set -e; " } else { "" }, script(&mut rng, 3, &mut steps));
        let statuses: Vec<u8> = (0..=steps).map(|_| u8::from(rng.u8(..3) == 0)).collect();
        let define = |(n, status)| format!("step{n}() {{ echo step{n} >&2; return {status}; }}\n");
        let functions: String = statuses.iter().enumerate().map(define).collect();
        let output = Command::new("bash").args(["-c", &(functions + &script)]).output().unwrap();
        let ran = String::from_utf8(output.stderr).unwrap();
        let has_run = |step: &str| step != "step0" && ran.lines().any(|line| line == step);
        let effects = world.effects(&script);
        for later in effects.runs.iter().filter(|run| has_run(&run.program)) {
            for (at, earlier) in effects.runs.iter().enumerate() {
                let Some(Ok(n @ 1..)) = earlier.program.strip_prefix("step").map(str::parse::<usize>) else {
                    continue;
                };
                if effects.has_worked(at, later) {
                    claims += 1;
                    assert!(
                        has_run(&earlier.program) && statuses[n] == 0,
                        "step{n}, {}: {script}",
                        later.program
                    );
                }
            }
        }
    }
    assert!(claims > 100, "{claims}");
}
