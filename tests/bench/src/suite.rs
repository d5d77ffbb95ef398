//! Running the declared scenarios.

use std::io::{self, Write};
use std::time::Duration;

use crate::build::{Build, EMPTY};
use crate::race::{Contender, Figures, race};
use crate::repository::{Repository, Stock};
use crate::scenario::{Input, Scenario, Target};
use crate::table;

/// Times each scenario in each build. Targets are for the first build.
pub(crate) fn run(
    out: &mut impl Write,
    scenarios: &[Scenario],
    builds: &[Build],
    budget: Duration,
) -> io::Result<()> {
    if scenarios.is_empty() {
        return Ok(());
    }
    let mut columns = vec!["Binary", "Scenario", "ms:", "× empty:", "MB:", "Target", "Met"];
    if builds.contains(&Build::Static) {
        columns.extend(["Static ms:", "× empty:"]);
    }
    table::header(out, "Whole processes", &columns)?;

    let mut stock = Stock::default();
    for scenario in scenarios {
        let stages = Stage::all(scenario, builds[0], &mut stock)?;
        let mut contenders: Vec<_> = builds
            .iter()
            .map(|build| Contender::new(&stages[0].repository.sandbox, build.binary(EMPTY)))
            .collect();
        for stage in &stages {
            for &build in builds {
                contenders.push(stage.checked(build)?);
            }
        }
        let figures = race(&contenders, budget)?;
        let (empty, timed) = figures.split_at(builds.len());
        for (stage, own) in stages.iter().zip(timed.chunks(builds.len())) {
            table::row(out, &cells(stage.scenario, own, empty, timed[0]))?;
        }
        stages.into_iter().for_each(|stage| stock.give_back(stage.repository));
    }
    Ok(())
}

/// Runs each scenario once, and fails if any does not do what it declares.
pub(crate) fn check(out: &mut impl Write, scenarios: &[Scenario]) -> io::Result<()> {
    let mut faults = 0;
    each(scenarios, Build::Debug, |scenario, checked| match checked {
        Ok(_) => writeln!(out, "ok      {}", scenario.title()),
        Err(fault) => {
            faults += 1;
            writeln!(out, "FAILED  {fault}")
        }
    })?;
    if faults == 0 { Ok(()) } else { Err(io::Error::other(format!("{faults} scenarios failed"))) }
}

/// Sets each scenario up and checks it.
pub(crate) fn each(
    scenarios: &[Scenario],
    build: Build,
    mut visit: impl FnMut(&Scenario, io::Result<Contender>) -> io::Result<()>,
) -> io::Result<()> {
    let mut stock = Stock::default();
    for scenario in scenarios {
        for stage in Stage::all(scenario, build, &mut stock)? {
            visit(stage.scenario, stage.checked(build))?;
            stock.give_back(stage.repository);
        }
    }
    Ok(())
}

/// A scenario that has been set up.
struct Stage<'a> {
    scenario: &'a Scenario,
    repository: Repository,
    input: Vec<u8>,
}

impl<'a> Stage<'a> {
    /// The baseline, if there is one, and then the scenario.
    fn all(scenario: &'a Scenario, build: Build, stock: &mut Stock) -> io::Result<Vec<Self>> {
        scenario
            .baseline
            .as_deref()
            .into_iter()
            .chain([scenario])
            .map(|each| Self::new(each, build, stock))
            .collect()
    }

    fn new(scenario: &'a Scenario, build: Build, stock: &mut Stock) -> io::Result<Self> {
        let repository = stock.take(scenario.files)?;
        let sandbox = &repository.sandbox;
        build.install(sandbox, scenario.needs.iter().copied().chain([scenario.binary]));
        scenario.setup.iter().for_each(|step| step(sandbox));
        let input = match &scenario.input {
            Input::Payload(payload) => payload.to_json(sandbox, sandbox.project()).to_string().into_bytes(),
            Input::Bytes(make) => make(),
        };
        Ok(Self { scenario, repository, input })
    }

    /// The contender, after one run has shown that it does its work: an error is often quick.
    fn checked(&self, build: Build) -> io::Result<Contender<'_>> {
        let Scenario { binary, args, before_each, code, prints, .. } = self.scenario;
        let plain = Contender::new(&self.repository.sandbox, build.binary(binary));
        let contender =
            Contender { args, input: &self.input, before_each: before_each.as_deref(), code: *code, ..plain };

        let outcome = contender.run().output();
        let as_declared = match prints.is_empty() {
            true => *code != 0 || outcome.stderr.is_empty() && !outcome.asked() && !outcome.blocked(),
            false => outcome.stdout.contains(prints) || outcome.stderr.contains(prints),
        };
        match as_declared && outcome.code == *code {
            true => Ok(contender),
            false => {
                Err(io::Error::other(format!("{}: {:.1000}", self.scenario.title(), outcome.snapshot())))
            }
        }
    }
}

fn cells(scenario: &Scenario, own: &[Figures], empty: &[Figures], baseline: Figures) -> Vec<String> {
    let time = |build: usize| {
        [table::number(own[build].millis), table::number(own[build].millis / empty[build].millis)]
    };
    let (targets, met): (Vec<_>, Vec<_>) =
        scenario.targets.iter().map(|target| judge(*target, own[0], empty[0], baseline)).unzip();

    let mut cells = vec![scenario.binary.to_owned(), scenario.name.clone()];
    cells.extend(time(0));
    cells.push(table::megabytes(own[0].megabytes));
    cells.push(targets.join(", "));
    cells.push(if met.is_empty() { String::new() } else { table::verdict(!met.contains(&false)) });
    cells.extend((1..own.len()).flat_map(time));
    cells
}

/// A target in words, and whether it is met.
fn judge(target: Target, own: Figures, empty: Figures, baseline: Figures) -> (String, bool) {
    let growth = own.millis / baseline.millis;
    let relative = |limit| format!("{limit}× the row above (is {})", table::number(growth));
    match target {
        Target::TimesEmpty(limit) => (format!("{limit}×"), own.millis <= limit * empty.millis),
        Target::Millis(limit) => (format!("{limit} ms"), own.millis <= limit),
        Target::Megabytes(limit) => (format!("{limit} MB"), own.megabytes.is_some_and(|peak| peak <= limit)),
        Target::TimesBaseline(limit) => (relative(limit), growth <= limit),
        Target::Growth(limit) => {
            let memory =
                own.megabytes.zip(baseline.megabytes).is_some_and(|(large, small)| large <= limit * small);
            (relative(limit), growth <= limit && memory)
        }
    }
}
