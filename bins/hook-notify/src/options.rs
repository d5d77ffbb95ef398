hookset::options! {
    pub(crate) struct Options {
        /// The first words of each notification
        title: String = "Claude Code".into(),
        /// The most characters of the agent's answer to show; 0 shows none
        message_chars: usize = 120,
        /// Ring the terminal's bell too
        bell: bool = true,
        /// Where to show it; auto is the desktop, or the terminal where that works better
        via: Via = Via::Auto,
        /// The most seconds to wait for hooks that may block the stop
        wait: u64 = 880,
    }
}

hookset::choice! {
    pub(crate) enum Via {
        Auto = "auto",
        Desktop = "desktop",
        Terminal = "terminal",
    }
}
