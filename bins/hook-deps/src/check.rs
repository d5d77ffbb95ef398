//! Checking the dependencies file, for a person or a set-up tool.

use std::io::Write;
use std::path::Path;
use std::process::ExitCode;

use hookset::manifest::Description;
use hookset::{Context, Invocation, Project, Result, text};
use hookset_secrets::SecretFiles;

use crate::Options;
use crate::dependencies::{Dependencies, DependenciesFile, place_of};

pub(crate) fn run(run: Invocation<Options>, out: &mut dyn Write) -> Result<ExitCode> {
    let Invocation { project, options, operands, .. } = &run;
    let source = DependenciesFile::find(project, &options.file)?
        .with_context(|| format!("{} is missing or empty", options.file.written().display()))?;
    let dependencies = source.parse()?;
    let problems = problems(project, &source, &dependencies);
    for problem in &problems {
        writeln!(out, "{problem}")?;
    }
    writeln!(out, "{}", finding(project, &source, &dependencies))?;
    for file in operands {
        let name = text::portable(&place_of(project, &std::path::absolute(file)?).1);
        let mut needs = Vec::new();
        for need in dependencies.needed_for(&name).filter(|need| *need != name) {
            if !needs.contains(&need) {
                needs.push(need);
            }
        }
        let needs = if needs.is_empty() { "nothing".into() } else { needs.join(", ") };
        writeln!(out, "{}", text::one_line(&format!("{name} needs {needs}")))?;
    }
    Ok(if problems.is_empty() { ExitCode::SUCCESS } else { ExitCode::FAILURE })
}

pub(crate) fn describe(project: &Project, options: &Options, description: &mut Description) -> Result<()> {
    if let Some(source) = DependenciesFile::find(project, &options.file)? {
        let dependencies = source.parse()?;
        description.findings.push(finding(project, &source, &dependencies));
        description.problems.extend(problems(project, &source, &dependencies));
    }
    Ok(())
}

fn finding(project: &Project, source: &DependenciesFile, dependencies: &Dependencies) -> String {
    format!("{} in {}", text::count(dependencies.rules.len(), "rule"), project.name_of(&source.path))
}

/// All that the hook passes over in silence.
fn problems(project: &Project, source: &DependenciesFile, dependencies: &Dependencies) -> Vec<String> {
    let secret_files = SecretFiles::load(project);
    let skipped = dependencies.skipped.iter();
    let mut problems: Vec<_> = skipped
        .map(|(line, glob)| (*line, format!("`{glob}` needs a list of paths, so it is skipped")))
        .collect();
    for rule in &dependencies.rules {
        for need in &rule.needs {
            let fault = match secret_files.kind(Path::new(need)) {
                _ if project.relative(need).is_none() => "lies outside the project".into(),
                _ if !project.root().join(need).is_file() => "is not a file".into(),
                Some(kind) => format!("is {kind}"),
                None => continue,
            };
            problems.push((rule.line, format!("{need} {fault}, so it is not required")));
        }
    }
    problems.sort_by_key(|(line, _)| *line);
    let located = |(line, problem)| text::one_line(&format!("{}:{line}: {problem}", source.path.display()));
    problems.into_iter().map(located).collect()
}
