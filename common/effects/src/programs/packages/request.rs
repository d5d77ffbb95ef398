//! Which scripts a package manager is asked to run.

use crate::model::{Args, Word};
use crate::pattern::among;

const FOLDER_OPTIONS: &str = "--prefix -C --dir --cwd -d --working-dir";
const FILTER_OPTIONS: &str = "--workspace -F --filter --scope --include";
const OTHER_VALUED: &str = "--loglevel --registry --userconfig --reporter --script-shell --env-file --concurrency \
    --workspace-concurrency --exclude --ignore -j --jobs --from --max-parallel";
const RUN_VERBS: &str = "run run-script rum urn task";
const INSTALL_VERBS: &str = "install i ci";
/// Where the name of a script can stand for `run NAME`, these are not taken for one.
const OWN_VERBS: &str = "add remove rm update upgrade exec dlx x create init link unlink publish pack list ls why \
    info outdated audit config cache store patch version set node require show";

#[derive(Default)]
pub(super) struct Request {
    /// The manifest's file, and its field for scripts.
    pub manifest: (&'static str, &'static str),
    pub folder: Option<Word>,
    /// Globs for the names or folders of the workspace's packages. With none, the nearest package.
    pub packages: Vec<String>,
    /// It is for the top of the workspace.
    pub at_top: bool,
    /// Each may be a glob.
    pub names: Vec<String>,
    pub arguments: Vec<Word>,
    /// Whether `preNAME` and `postNAME` run too.
    pub runs_hooks: bool,
    /// `--include` and `--filter`, after `-r` or `--workspaces`, narrow the packages down.
    all_packages: bool,
}

impl Request {
    pub(super) fn read(program: &str, words: &[Word]) -> Option<Request> {
        if let ("node", [option, words @ ..]) = (program, words)
            && option == "--run"
        {
            return Some(Request { runs_hooks: false, ..Request::read("nr", words)? });
        }
        let manifest = match program {
            "npm" | "pnpm" | "yarn" | "bun" | "nr" | "run-s" | "run-p" | "npm-run-all" | "lerna"
            | "turbo" => ("package.json", "scripts"),
            "composer" => ("composer.json", "scripts"),
            "deno" => ("deno.json", "tasks"),
            _ => return None,
        };
        let runs_hooks = manifest.0 == "package.json";
        let mut request = Request { manifest, runs_hooks, ..Request::default() };
        let short = if program == "npm" { "-w" } else { "" };
        let valued = [FOLDER_OPTIONS, FILTER_OPTIONS, OTHER_VALUED, short].join(" ");
        let mut rest: Vec<Word> = Vec::new();
        if among(program, "pnpm yarn bun nr deno") {
            // What follows the script's name is the script's.
            let mut left = words;
            while let Some((word, after)) =
                request.take(program, &Args::leading(left, &valued))?.split_first()
            {
                rest.push(word.clone());
                left = after;
                let is_workspace = rest.len() == 2 && rest[0] == "workspace";
                if !is_workspace
                    && !among(word, RUN_VERBS)
                    && !among(word, "workspace workspaces foreach recursive")
                {
                    break;
                }
            }
            if rest.last().is_some_and(|verb| among(verb, INSTALL_VERBS)) {
                left = request.take(program, &Args::leading(left, &valued))?;
            }
            rest.extend(left.iter().skip_while(|word| *word == "--").cloned());
        } else {
            let args = Args::read(words, &valued);
            request.take(program, &args)?;
            rest.extend(args.operands().iter().copied().cloned());
        }
        request.name(program, &rest)?;
        if request.all_packages && request.packages.is_empty() {
            request.packages.push("*".into());
        }
        Some(request)
    }

    /// Take the options, and give what follows them. `None` if they say that nothing runs.
    fn take<'a>(&mut self, program: &str, args: &Args<'a>) -> Option<&'a [Word]> {
        self.folder = args.value(FOLDER_OPTIONS).cloned().or(self.folder.take());
        let filters = args.values(FILTER_OPTIONS).chain(args.values("-w")).filter(|_| !args.has("-ws"));
        self.packages.extend(filters.map(|filter| filter.text.clone()));
        self.all_packages |= args.has("--workspaces -ws --ws -r --recursive");
        self.at_top |= program == "pnpm" && args.has("-w --workspace-root");
        self.runs_hooks &= !args.has("--ignore-scripts");
        (!args.has("-h --help --dry-run --dry -g --global")).then(|| args.rest())
    }

    fn name(&mut self, program: &str, mut words: &[Word]) -> Option<()> {
        let text = |word: &Word| word.text.clone();
        match words {
            _ if among(program, "run-s run-p npm-run-all") => {
                self.names = words.iter().filter_map(|task| Some(task.split(' ').next()?.into())).collect();
                return Some(());
            }
            [verb, package, rest @ ..] if verb == "workspace" => {
                (self.packages, words) = (vec![text(package)], rest)
            }
            [verb, rest @ ..] if among(verb, "workspaces recursive") => {
                self.all_packages = true;
                words = &rest[usize::from(rest.first()? == "foreach")..];
            }
            _ => self.all_packages |= among(program, "lerna turbo"),
        }
        let (name, arguments) = match words {
            [] if program == "yarn" => ("install", &[][..]),
            [verb, name, arguments @ ..] if among(verb, RUN_VERBS) => (name.as_str(), arguments),
            [verb] if among(verb, INSTALL_VERBS) => ("install", &[][..]),
            [verb, ..] if among(verb, OWN_VERBS) || among(verb, RUN_VERBS) || among(verb, INSTALL_VERBS) => {
                return None;
            }
            [verb, ..] if program == "bun" && (among(verb, "test build") || verb.contains(['/', '.'])) => {
                return None;
            }
            [verb, arguments @ ..] if among(verb, "t tst") => ("test", arguments),
            [verb, arguments @ ..]
                if among(verb, "test start stop restart") || !among(program, "npm deno lerna") =>
            {
                (verb.as_str(), arguments)
            }
            _ => return None,
        };
        (self.names, self.arguments) = (vec![name.into()], arguments.to_vec());
        if name == "install" && words.len() < 2 {
            self.names.push("prepare".into());
            return self.runs_hooks.then_some(());
        }
        Some(())
    }
}
