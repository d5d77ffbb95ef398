//! Naming clients on the command line.

use clap::builder::{PossibleValuesParser, TypedValueParser};
use hookset::client::Client;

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
}

fn client_parser() -> impl TypedValueParser<Value = Client> {
    PossibleValuesParser::new(Client::ALL.map(Client::name)).try_map(|name| name.parse::<Client>())
}
