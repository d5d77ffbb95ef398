//! Manifests, and the packages of a workspace.

use std::path::{Path, PathBuf};

use serde_json::Value;

use super::request::Request;
use crate::machine::Machine;
use crate::paths;
use crate::pattern::glob_matches;

pub(super) struct Manifest {
    pub path: PathBuf,
    json: Value,
    field: &'static str,
}

impl Manifest {
    /// Those whose scripts `request` is for.
    pub(super) fn chosen(m: &mut Machine, request: &Request) -> Vec<Manifest> {
        let Some(start) = m.at.cwd.clone() else { return Vec::new() };
        if request.packages.is_empty() && !request.at_top {
            let nearest = start.ancestors().find(|folder| folder.join(request.manifest.0).exists());
            return Vec::from_iter(nearest.and_then(|folder| Manifest::read(m, folder, request)));
        }
        let workspace = start.ancestors().find_map(|folder| {
            let top = Manifest::read(m, folder, request)?;
            Some((folder, top.members(m, folder)?, top))
        });
        let Some((folder, members, top)) = workspace else { return Vec::new() };
        if request.at_top {
            return vec![top];
        }
        m.at.cwd = Some(folder.into());
        let (excluded, globs): (Vec<_>, Vec<_>) = members.iter().partition(|glob| glob.starts_with('!'));
        let mut found: Vec<_> =
            globs.iter().flat_map(|glob| m.globbed(&glob.replace("**", "*").into())).collect();
        found.retain(|member| !excluded.iter().any(|glob| glob_matches(&glob[1..], member)));
        let read = |member| m.folder(member).and_then(|folder| Manifest::read(m, &folder, request));
        found.iter().filter_map(read).filter(|member| member.is_picked(&request.packages, &start)).collect()
    }

    fn read(m: &mut Machine, folder: &Path, request: &Request) -> Option<Manifest> {
        let (file, field) = request.manifest;
        let path = folder.join(file);
        Some(Manifest { json: serde_json::from_str(&m.text_on_disk(&path)?).ok()?, path, field })
    }

    /// Globs for the folders of the packages, if this is the top of a workspace.
    fn members(&self, m: &mut Machine, folder: &Path) -> Option<Vec<String>> {
        if let Some(yaml) = m.text_on_disk(&folder.join("pnpm-workspace.yaml")) {
            let lines = yaml.lines().skip_while(|line| !line.starts_with("packages:")).skip(1);
            let lines = lines.take_while(|line| !line.starts_with(char::is_alphabetic));
            let items = lines.filter_map(|line| line.trim().strip_prefix('-')?.split(" #").next());
            return Some(items.map(|item| item.trim().trim_matches(['"', '\'']).into()).collect());
        }
        let listed = &self.json["workspaces"];
        let globs = listed.as_array().or(listed["packages"].as_array())?;
        Some(globs.iter().filter_map(|glob| Some(glob.as_str()?.into())).collect())
    }

    fn is_picked(&self, filters: &[String], start: &Path) -> bool {
        let (name, folder) = (self.json["name"].as_str().unwrap_or_default(), self.path.with_file_name(""));
        let picks = |filter: &str| {
            let filter = filter.trim_start_matches("...").trim_end_matches("...").trim_matches(['{', '}']);
            let path = paths::portable(&paths::tidy(&start.join(filter)));
            [name, name.rsplit('/').next().unwrap_or(name)].iter().any(|name| glob_matches(filter, name))
                || paths::tidy(&folder)
                    .ancestors()
                    .take(2)
                    .any(|own| own != start && glob_matches(&path, &paths::portable(own)))
        };
        let (unwanted, wanted): (Vec<_>, Vec<_>) = filters.iter().partition(|filter| filter.starts_with('!'));
        (wanted.is_empty() || wanted.iter().any(|filter| picks(filter)))
            && !unwanted.iter().any(|filter| picks(&filter[1..]))
    }

    /// The scripts that a name or a glob stands for. A single `*` stops at a colon.
    pub(super) fn names(&self, wanted: &str) -> Vec<String> {
        if !wanted.contains('*') {
            let exists = self.json[self.field].get(wanted).is_some() || wanted == "install";
            return Vec::from_iter(exists.then(|| wanted.into()));
        }
        let fits = |name: &&String| {
            glob_matches(wanted, name)
                && (wanted.contains("**") || name.matches(':').count() == wanted.matches(':').count())
        };
        self.json[self.field]
            .as_object()
            .into_iter()
            .flat_map(|all| all.keys())
            .filter(fits)
            .cloned()
            .collect()
    }

    /// Since its second version, Yarn runs nothing before or after a script.
    pub(super) fn has_hooks(&self, program: &str) -> bool {
        let pinned = self.json["packageManager"].as_str().and_then(|manager| manager.strip_prefix("yarn@"));
        program != "yarn" || pinned.is_none_or(|version| version.starts_with("1."))
    }

    /// A script as shell code.
    pub(super) fn code(&self, name: &str) -> Option<String> {
        // Composer's `@name` is another script.
        let line = |line: &str| match line.strip_prefix('@') {
            Some(own) if own.starts_with("php ") || own.starts_with("composer ") => own.into(),
            Some(other) => format!("composer run {other}"),
            None => line.to_owned(),
        };
        match self.json[self.field].get(name)? {
            Value::Array(lines) => {
                Some(lines.iter().filter_map(Value::as_str).map(line).collect::<Vec<_>>().join(" && "))
            }
            script => script.as_str().or(script["command"].as_str()).map(|code| line(code.trim_end())),
        }
    }
}
