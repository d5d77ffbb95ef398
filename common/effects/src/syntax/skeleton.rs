//! Reduces a script to its bare structure: each quoted string, expansion and heredoc becomes `'N'`.

use std::fmt::Write;

use super::expansions::push_literal;
use super::{Expansion, HEAVIEST, Part, Reader, Script, Text, grammar};
use crate::model::{Limit, Word};

#[derive(Default)]
pub(super) struct Skeleton {
    pub text: String,
    /// What each `'N'` stands for.
    pub pieces: Vec<Text>,
    /// How deep it nests, counted from the outermost script.
    pub deepest: usize,
    /// Where each token begins, here and in the script.
    pub places: Vec<(usize, usize)>,
    heredocs: Vec<Heredoc>,
    parentheses: usize,
    braces: usize,
    /// Open `if`s and loops.
    blocks: usize,
    /// The open parentheses at each open `case`, whose patterns end in a lone `)`.
    cases: Vec<usize>,
    /// Inside `[[ ]]`, operators are plain words.
    testing: bool,
}

struct Heredoc {
    piece: usize,
    delimiter: String,
    literal: bool,
    indented: bool,
}

impl Skeleton {
    fn stand_in(&mut self, piece: Text) {
        let _ = write!(self.text, "'{}'", self.pieces.len());
        self.pieces.push(piece);
    }

    fn bare(&mut self, text: &str) {
        self.stand_in(vec![Part::Bare(text.to_owned())]);
    }

    /// Of the places that blanks and comments give one token, only the first and the last are kept.
    fn note_place(&mut self, at: usize) {
        if matches!(self.places[..], [.., (first, _), _] if first == self.text.len()) {
            self.places.pop();
        }
        self.places.push((self.text.len(), at));
    }

    fn depth(&self) -> usize {
        self.parentheses + self.braces + self.blocks + self.cases.len()
    }

    fn at_word_start(&self) -> bool {
        self.text.bytes().last().is_none_or(ends_word)
    }

    fn last_word(&self) -> &str {
        let text = self.text.trim_end_matches(' ');
        let length = text.bytes().rev().take(6).take_while(u8::is_ascii_alphabetic).count();
        let (before, word) = text.split_at(text.len() - length);
        if before.bytes().last().is_none_or(ends_word) { word } else { "" }
    }

    /// Whether, in zsh, a bracket here is part of a word.
    fn takes_glob_group(&self) -> bool {
        let end = &self.text[self.text.floor_char_boundary(self.text.len().saturating_sub(80))..];
        let mut words = end.rsplit([' ', '\n', ';', '&', '|', '(']).take(4).filter(|word| !word.is_empty());
        let begins_pattern = !self.cases.is_empty() && self.last_word() == "in";
        let begins_loop =
            self.last_word() == "for" || words.nth(1).is_some_and(|word| word == "for" || word == "foreach");
        let is_list = self.at_command_start() || begins_pattern || (self.at_word_start() && begins_loop);
        !is_list && !self.text.ends_with('=')
    }

    fn at_command_start(&self) -> bool {
        let last = self.text.trim_end_matches(' ').bytes().last();
        self.at_word_start()
            && (last.is_none_or(|byte| b"\n;&|(){!".contains(&byte))
                || matches!(self.last_word(), "if" | "then" | "else" | "elif" | "while" | "until" | "do"))
    }
}

/// The word that `source`, a word of a skeleton, stands for. It takes its pieces.
pub(super) fn fill(source: &str, pieces: &mut [Text]) -> Text {
    let mut text = Text::new();
    for (index, chunk) in source.split('\'').enumerate().filter(|(_, chunk)| !chunk.is_empty()) {
        let piece = match chunk.parse().ok().filter(|_| index % 2 == 1) {
            Some(number) => pieces.get_mut::<usize>(number).map(std::mem::take).unwrap_or_default(),
            None => vec![Part::Bare(chunk.to_owned())],
        };
        for part in piece {
            match (text.last_mut(), part) {
                (Some(Part::Bare(last)), Part::Bare(more)) => last.push_str(&more),
                (_, part) => text.push(part),
            }
        }
    }
    text
}

fn ends_word(byte: u8) -> bool {
    matches!(byte, b' ' | b'\t' | b'\r' | b'\n' | b';' | b'&' | b'|' | b'(' | b')' | b'<' | b'>')
}

fn starts_piece(byte: u8) -> bool {
    matches!(byte, b'\'' | b'"' | b'\\' | b'$' | b'`')
}

impl Reader<'_> {
    /// Read to the end of the text or, if `nested`, past the `)` that closes a substitution.
    pub(super) fn script(&mut self, nested: bool) -> Script {
        let mut skeleton = Skeleton::default();
        let mut closed = !nested;
        while let Some(&byte) = self.rest().as_bytes().first() {
            skeleton.note_place(self.at);
            skeleton.deepest = skeleton.deepest.max(self.depth + skeleton.depth());
            if self.weight + skeleton.text.len() > HEAVIEST {
                self.give_up(Limit::Work);
            } else if skeleton.deepest > Limit::DEPTH {
                self.give_up(Limit::Nesting);
            } else if nested
                && byte == b')'
                && skeleton.parentheses == 0
                && skeleton.cases.is_empty()
                && !skeleton.testing
            {
                closed = self.eat(")");
                break;
            } else if ends_word(byte) {
                self.operator(byte, nested, &mut skeleton);
            } else if self.eat("\\\n") || self.eat("\\\r\n") {
            } else if starts_piece(byte) {
                let mut piece = Vec::new();
                self.piece(&mut piece, false);
                skeleton.stand_in(piece);
            } else if byte == b'#' && skeleton.at_word_start() {
                self.take_until(|byte| byte == b'\n');
            } else {
                self.plain(&mut skeleton);
            }
        }
        skeleton.note_place(self.at);
        self.broken |= !closed;
        self.weight += skeleton.text.len();
        if self.limit.is_some() { Script::new() } else { grammar::parse(skeleton, self) }
    }

    fn plain(&mut self, skeleton: &mut Skeleton) {
        let ahead = self.rest();
        let text = self.take_until(|byte| ends_word(byte) || starts_piece(byte));
        let alone = skeleton.at_word_start() && self.rest().bytes().next().is_none_or(ends_word);
        let word = self.code.part(text);
        if !word.is_known() {
            // The `name=` of an assignment is the grammar's to see.
            let known = &word[..word.unknown_from().unwrap_or(0)];
            let is_name =
                |name: &str| name.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"_+".contains(&byte));
            let value =
                known.split_once('=').filter(|(name, _)| is_name(name)).map_or(0, |(name, _)| name.len() + 1);
            let mut piece = Text::new();
            push_literal(&mut piece, word.tail(value), false);
            skeleton.text.push_str(&text[..value]);
            return skeleton.stand_in(piece);
        }
        match text {
            // These change nothing, and the grammar would nest them without bound.
            "time" | "coproc" if alone && skeleton.at_command_start() => {
                if !self.eat(" -p ") && self.rest().starts_with(" -") {
                    skeleton.bare(text);
                }
                return;
            }
            "if" | "for" | "while" | "until" | "select" if alone && skeleton.at_command_start() => {
                skeleton.blocks += 1
            }
            "fi" | "done" if alone => skeleton.blocks = skeleton.blocks.saturating_sub(1),
            "case" if alone && skeleton.at_command_start() => skeleton.cases.push(skeleton.parentheses),
            "esac" if alone => _ = skeleton.cases.pop(),
            "{" if alone => skeleton.braces += 1,
            "}" if alone && skeleton.braces > 0 => skeleton.braces -= 1,
            "[[" | "]]" if alone => {
                skeleton.testing = text == "[[" && (skeleton.testing || skeleton.at_command_start());
                skeleton.bare(text);
                return self.end_before_keyword(skeleton);
            }
            // The grammar would split `]~` in two.
            _ if text.starts_with(']') && skeleton.at_word_start() => return skeleton.bare(text),
            // The grammar takes a brace inside a word for the end of a group, and is slow on long
            // subscripts. Only the `name=` or `name[0]=` of an assignment is left to it.
            _ if text.len() > 64 || text.contains(['{', '}', '[']) || text.contains(char::is_control) => {
                let start = ahead.bytes().take(64).position(|byte| b"= \n;{}".contains(&byte));
                let assigns = start.filter(|&at| skeleton.at_word_start() && ahead[at..].starts_with('='));
                let value = assigns.map_or(0, |at| text.len().min(at + 1));
                skeleton.text.push_str(&text[..value]);
                if value < text.len() {
                    skeleton.bare(&text[value..]);
                }
                return;
            }
            _ => {}
        }
        skeleton.text.push_str(text);
    }

    fn operator(&mut self, byte: u8, nested: bool, skeleton: &mut Skeleton) {
        if matches!(byte, b' ' | b'\t' | b'\r') || (byte == b'\n' && skeleton.testing) {
            self.at += 1;
            if !skeleton.text.ends_with(' ') {
                skeleton.text.push(' ');
            }
        } else if self.eat("<(") || self.eat(">(") || (self.is_zsh && self.eat_file_substitution(skeleton)) {
            let script = self.deeper(|reader| reader.script(true));
            let expansion =
                if byte != b'>' { Expansion::ReadFrom(script) } else { Expansion::WriteTo(script.into()) };
            skeleton.stand_in(vec![Part::Expansion { expansion, quoted: true }]);
        } else if skeleton.testing {
            skeleton.bare(self.take(1));
        } else if self.is_zsh && byte == b'(' && !self.rest().starts_with("()") && skeleton.takes_glob_group()
        {
            let group = self.zsh_group();
            skeleton.stand_in(group);
        } else if self.is_zsh && (self.eat(">!") || self.eat(">|")) {
            skeleton.text.push('>');
        } else if self.eat("<<<") {
            skeleton.text.push_str("<<<");
        } else if self.eat("<<") {
            self.heredoc_start(skeleton);
        } else if byte != b'(' || !self.arithmetic_command(skeleton) {
            skeleton.text.push_str(self.take(1));
            match byte {
                b'(' => skeleton.parentheses += 1,
                b')' if skeleton.cases.last() != Some(&skeleton.parentheses) => {
                    skeleton.parentheses = skeleton.parentheses.saturating_sub(1);
                }
                b'\n' => {
                    for heredoc in std::mem::take(&mut skeleton.heredocs) {
                        skeleton.pieces[heredoc.piece] = self.heredoc_body(&heredoc, nested);
                    }
                }
                _ => {}
            }
        }
    }

    /// The bracket of zsh's `=(…)`.
    fn eat_file_substitution(&mut self, skeleton: &mut Skeleton) -> bool {
        skeleton.text.ends_with(" =") && self.eat("(") && skeleton.text.pop().is_some()
    }

    /// `((…))` becomes an argument of `let`, or the one unknown value of a `for` loop.
    fn arithmetic_command(&mut self, skeleton: &mut Skeleton) -> bool {
        let looping = skeleton.last_word() == "for";
        let Some(expansion) = (looping || skeleton.at_command_start()).then(|| self.arithmetic()).flatten()
        else {
            return false;
        };
        skeleton.text.push_str(if looping { " _ in " } else { " let " });
        skeleton.stand_in(vec![Part::Expansion { expansion, quoted: true }]);
        self.end_before_keyword(skeleton);
        true
    }

    /// After `]]` and `))` a keyword needs no `;` before it. After what stands for them, it does.
    fn end_before_keyword(&self, skeleton: &mut Skeleton) {
        let next = self.rest().trim_start_matches(' ');
        if !skeleton.testing
            && ["do", "then"]
                .iter()
                .any(|keyword| next.strip_prefix(keyword).is_some_and(|rest| rest.starts_with([' ', '\n'])))
        {
            skeleton.text.push(';');
        }
    }

    /// A heredoc becomes a here-string, whose text follows at the end of the line.
    fn heredoc_start(&mut self, skeleton: &mut Skeleton) {
        let indented = self.eat("-");
        self.take_until(|byte| !matches!(byte, b' ' | b'\t'));
        let (mut delimiter, mut literal) = (String::new(), false);
        loop {
            delimiter.push_str(self.take_until(|byte| ends_word(byte) || b"'\"\\".contains(&byte)));
            match self.rest().bytes().next() {
                Some(b'\\') => {
                    self.at += 1;
                    delimiter.push_str(self.take_char());
                }
                Some(quote @ (b'\'' | b'"')) => {
                    self.at += 1;
                    delimiter.push_str(self.take_until(|byte| byte == quote));
                    self.broken |= self.take_char().is_empty();
                }
                _ => break,
            }
            literal = true;
        }
        skeleton.heredocs.push(Heredoc { piece: skeleton.pieces.len(), delimiter, literal, indented });
        skeleton.text.push_str("<<<");
        skeleton.stand_in(Vec::new());
    }

    fn heredoc_body(&mut self, heredoc: &Heredoc, nested: bool) -> Text {
        let rest = self.rest();
        let (mut end, mut resume) = (rest.len(), rest.len());
        // Only a line that holds the delimiter can end it.
        let (mut from, finder) = (0, memchr::memmem::Finder::new(&heredoc.delimiter));
        while let Some(at) = rest.as_bytes().get(from..).and_then(|left| finder.find(left)) {
            let (before, after) = rest.as_bytes().split_at(from + at);
            let start = memchr::memrchr(b'\n', before).map_or(0, |at| at + 1);
            let stop = memchr::memchr(b'\n', after).map_or(rest.len(), |at| before.len() + at);
            let line = if heredoc.indented {
                rest[start..stop].trim_start_matches('\t')
            } else {
                &rest[start..stop]
            };
            match line.strip_prefix(&heredoc.delimiter) {
                Some("" | "\r") => (end, resume) = (start, rest.len().min(stop + 1)),
                Some(after) if nested && after.starts_with(')') => {
                    (end, resume) = (start, stop - after.len())
                }
                _ => {
                    from = stop + 1;
                    continue;
                }
            }
            break;
        }
        self.at += resume;
        let body = rest[..end].strip_suffix('\n').unwrap_or(&rest[..end]);
        let body = if heredoc.indented {
            let mut flush = Word::default();
            body.split_inclusive('\n')
                .for_each(|line| flush.push(&self.code.part(line.trim_start_matches('\t'))));
            flush
        } else {
            self.code.part(body)
        };
        if !heredoc.literal {
            return self.aside(&body, |reader| reader.interpolated(false));
        }
        let mut text = Text::new();
        push_literal(&mut text, body, true);
        text
    }
}
