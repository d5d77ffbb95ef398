//! Comments, which some settings files may hold.

use jsonc_parser::Scanner;
use jsonc_parser::tokens::Token;

/// `text` with spaces in the place of its comments, so that all else keeps its offset and line.
pub fn without_comments(text: &str) -> String {
    let (mut scanner, mut bare) = (Scanner::new(text, &Default::default()), String::new());
    while let Ok(Some(token)) = scanner.scan() {
        if let Token::CommentLine(_) | Token::CommentBlock(_) = token {
            bare += &text[bare.len()..scanner.token_start()];
            let comment = text[scanner.token_start()..scanner.token_end()].bytes();
            bare.extend(comment.map(|byte| if matches!(byte, b'\r' | b'\n') { byte.into() } else { ' ' }));
        }
    }
    let rest = &text[bare.len()..];
    bare + rest
}
