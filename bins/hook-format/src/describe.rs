//! `--describe`

use hookset::manifest::Description;
use hookset::{Project, Result};

use crate::Options;
use crate::detect::setup_for;
use crate::detected::Detected;

/// Tells what would format a file at the project's root.
pub(crate) fn describe(project: &Project, options: &Options, description: &mut Description) -> Result<()> {
    for extension in ["rs", "go", "py", "ts"] {
        let file = project.root().join("file").with_extension(extension);
        let Some(setup) = setup_for(project, &file) else { continue };
        let (name, sign) = (setup.formatter.name(), project.name_of(&setup.sign));
        description.findings.push(format!("formatter: {name} (from {sign})"));
        if setup.formatter.locate(project, &file).is_none() {
            description.problems.push(format!("{sign}: the project uses {name}, which is not installed"));
        }
        description
            .problems
            .extend(Detected::new(&setup, project, &file).err().map(|error| format!("{error:#}")));
    }
    let commands = options.commands.iter().map(|(glob, command)| format!("formatter for {glob}: {command}"));
    description.findings.extend(commands);
    Ok(())
}
