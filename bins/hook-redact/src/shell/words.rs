//! Undoes the client's quoting of an MCP server's command and arguments.

/// The words of `line`, or `None` if it takes a shell to run it.
pub(super) fn split(line: &str) -> Option<Vec<String>> {
    let (mut words, mut word, mut quote) = (Vec::new(), None::<String>, None);
    let mut characters = line.chars();
    while let Some(character) = characters.next() {
        match (quote, character) {
            (Some(open), _) if character == open => quote = None,
            (Some('"'), '$' | '`' | '\\') => return None,
            (Some(_), _) => word.get_or_insert_default().push(character),
            (None, '\'' | '"') => (quote, _) = (Some(character), word.get_or_insert_default()),
            (None, '\\') => word.get_or_insert_default().push(characters.next()?),
            (None, ' ') => words.extend(word.take()),
            (None, _) if "\t\n$`;&|<>()*?[~#".contains(character) => return None,
            (None, _) => word.get_or_insert_default().push(character),
        }
    }
    words.extend(word);
    quote.is_none().then_some(words)
}

#[cfg(test)]
mod tests {
    use super::split;

    #[test]
    fn quoting_is_undone_and_anything_more_is_left_to_a_shell() {
        assert_eq!(split(r#"npx -y '' 'a b'"'"'$c' d\ e"#).unwrap(), ["npx", "-y", "", "a b'$c", "d e"]);
        for line in ["a; b", "a > b", "a \"$b\"", "a 'b", "~/a"] {
            assert_eq!(split(line), None, "{line}");
        }
    }
}
