//! Naming clients on the command line.

use clap::builder::{PossibleValuesParser, TypedValueParser};
use hookset::client::Client;
use hookset::{Project, text};

use crate::edit::Scope;
use crate::family;
use crate::model::Setup;

/// The `--client` of every command that takes one.
#[derive(clap::Args, Clone, Default)]
pub(crate) struct Clients {
    /// The agent; give it more than once for several [default: claude]
    #[arg(long = "client", value_name = "NAME", value_delimiter = ',', value_parser = client_parser())]
    pub named: Vec<Client>,
}

impl Clients {
    /// Each one once, and Claude Code if none is named.
    pub(crate) fn chosen(&self) -> Vec<Client> {
        let named: Vec<_> = Client::ALL.into_iter().filter(|client| self.named.contains(client)).collect();
        if named.is_empty() { vec![Client::Claude] } else { named }
    }

    /// The same for a look at the hooks: where Claude Code's `setup` has none, those that have hookset's.
    pub(crate) fn to_look_at(&self, setup: &Setup, project: &Project) -> Vec<Client> {
        let is_blank = setup.entries().next().is_none() && setup.notices().is_empty();
        let others = if self.named.is_empty() && is_blank { with_our_hooks(project) } else { Vec::new() };
        if others.is_empty() { self.chosen() } else { others }
    }
}

/// The clients whose files name one of hookset's programs, even if they cannot be parsed.
pub(crate) fn with_our_hooks(project: &Project) -> Vec<Client> {
    let has_ours = |client: &Client| {
        let mut files = Scope::ALL.into_iter().filter_map(|scope| scope.file(*client, project));
        files.any(|file| family::is_named_in(&text::read_or_empty(&file)))
    };
    Client::ALL.into_iter().filter(has_ours).collect()
}

fn client_parser() -> impl TypedValueParser<Value = Client> {
    PossibleValuesParser::new(Client::ALL.map(Client::name)).try_map(|name| name.parse::<Client>())
}
