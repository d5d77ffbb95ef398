//! A small home folder with a project in it.

use std::fs;
use std::path::PathBuf;

use hookset_effects::{Effects, Place, of_command};
use tempfile::TempDir;

const FILES: &str = ".env .env.example .git/HEAD README.md a.log b.log data/rows.db dist/out.js key.pem \
    src/app.py src/util.py src/cache/x.pyc web/.env web/dist/out.js ../.ssh/id ../notes/todo.md a…b/.env";

pub(crate) struct World {
    _folder: TempDir,
    pub(crate) root: PathBuf,
    pub(crate) place: Place,
}

impl World {
    pub(crate) fn new() -> World {
        let folder = tempfile::tempdir().unwrap();
        let root = dunce::canonicalize(folder.path()).unwrap();
        let project = root.join("home/app");
        fs::create_dir_all(root.join("tmp")).unwrap();
        for file in FILES.split(' ') {
            let path = project.join(file);
            fs::create_dir_all(path.parent().unwrap()).unwrap();
            fs::write(path, "text\n").unwrap();
        }
        let place =
            Place::new(&project).isolated().with_home(&root.join("home")).with_temp(&root.join("tmp"));
        World { _folder: folder, root, place }
    }

    pub(crate) fn effects(&self, command: &str) -> Effects {
        of_command(command, &self.place)
    }

    /// `effects` as text, with `.` for the project, `~` for the home folder and `TMP` for the temp folder.
    pub(crate) fn describe(&self, effects: &Effects) -> String {
        let native = |text: String| if cfg!(windows) { text.replace('\\', "/") } else { text };
        let root = native(self.root.display().to_string());
        let names = [("/home/app/", ""), ("/home/app", "."), ("/home", "~"), ("/tmp", "TMP")];
        names.iter().fold(native(effects.to_string()), |text, (path, name)| {
            text.replace(&format!("{root}{path}"), name)
        })
    }
}
