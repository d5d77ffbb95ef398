use hookset_guard::Levels;

pub(crate) type Finding = hookset_guard::Finding<Rule>;

hookset::choice! {
    pub(crate) enum Rule {
        SecretRead = "secret-read",
        SecretCopy = "secret-copy",
        SecretWrite = "secret-write",
        SecretCommit = "secret-commit",
        SecretMention = "secret-mention",
        PrintEnvironment = "print-environment",
        PrintVariable = "print-variable",
        PrintToken = "print-token",
        HookSettings = "hook-settings",
        Unreadable = "unreadable",
    }
}

hookset::options! {
    pub(crate) struct Options {
        /// A rule's level. The rules: secret-read, secret-copy, secret-write, secret-commit,
        /// secret-mention, print-environment, print-variable, print-token, hook-settings, unreadable
        rules: Levels<Rule>,
        ..files: hookset_secrets::Options,
    }
}
