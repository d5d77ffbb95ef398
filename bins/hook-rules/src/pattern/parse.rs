//! From a pattern's text to its tree.

use hookset::{Context, Result, bail, ensure};

use super::{Anchor, Expr, Member, Pattern, Set};

const DEEPEST: usize = 64;
const MOST_REPEATS: u32 = 32_767;

pub(super) fn pattern(source: &str) -> Result<Pattern> {
    let mut parser = Parser { rest: source, plain_escape: None };
    let root = parser.choice(0)?;
    Ok(Pattern { root, plain_escape: parser.plain_escape })
}

struct Parser<'a> {
    rest: &'a str,
    plain_escape: Option<char>,
}

impl Parser<'_> {
    fn next(&mut self) -> Option<char> {
        let mut chars = self.rest.chars();
        let next = chars.next();
        self.rest = chars.as_str();
        next
    }

    fn eat(&mut self, prefix: char) -> bool {
        self.rest.strip_prefix(prefix).map(|rest| self.rest = rest).is_some()
    }

    fn choice(&mut self, depth: usize) -> Result<Expr> {
        ensure!(depth <= DEEPEST, "groups are nested deeper than the limit of {DEEPEST}");
        let first = self.sequence(depth)?;
        if !self.rest.starts_with('|') {
            return Ok(first);
        }
        let mut branches = vec![first];
        while self.eat('|') {
            branches.push(self.sequence(depth)?);
        }
        Ok(Expr::Choice(branches))
    }

    fn sequence(&mut self, depth: usize) -> Result<Expr> {
        let mut nodes = Vec::new();
        // A `)` that closes nothing is an ordinary character.
        while !(self.rest.is_empty() || self.rest.starts_with('|') || depth > 0 && self.rest.starts_with(')'))
        {
            let is_group = self.rest.starts_with('(');
            let node = match self.atom(depth)? {
                anchor @ Expr::Anchor(_) if !is_group => anchor,
                atom => self.repeats(atom)?,
            };
            match (nodes.last_mut(), node) {
                (Some(Expr::Text(text)), Expr::Text(more)) => text.push_str(&more),
                (_, node) => nodes.push(node),
            }
        }
        Ok(if nodes.len() == 1 { nodes.remove(0) } else { Expr::Sequence(nodes) })
    }

    fn atom(&mut self, depth: usize) -> Result<Expr> {
        if let Some(text) = self.plain_run() {
            return Ok(Expr::Text(text));
        }
        Ok(match self.next().context("the pattern ends early")? {
            '(' => {
                ensure!(!self.rest.starts_with('?'), "POSIX patterns have no `(?…)`");
                let group = self.choice(depth + 1)?;
                ensure!(self.eat(')'), "a `(` is not closed");
                group
            }
            '[' => self.bracket()?,
            '\\' => self.escape()?,
            '.' => Expr::Set(Set { negated: true, members: Vec::new() }),
            '^' => Expr::Anchor(Anchor::Start),
            '$' => Expr::Anchor(Anchor::End),
            sign @ ('*' | '+' | '?' | '{') => bail!("`{sign}` has nothing to repeat"),
            plain => Expr::Text(plain.into()),
        })
    }

    /// Ordinary characters in one piece, without a last one that is repeated.
    fn plain_run(&mut self) -> Option<String> {
        let is_special = |byte| {
            matches!(byte, b'(' | b')' | b'[' | b'\\' | b'.' | b'^' | b'$' | b'|' | b'*' | b'+' | b'?' | b'{')
        };
        let mut end = self.rest.bytes().position(is_special).unwrap_or(self.rest.len());
        if self.rest[end..].starts_with(['*', '+', '?', '{']) {
            end = self.rest[..end].char_indices().next_back()?.0;
        }
        let (run, rest) = self.rest.split_at(end);
        self.rest = rest;
        (end > 0).then(|| run.into())
    }

    fn repeats(&mut self, mut node: Expr) -> Result<Expr> {
        for _ in 0..4 {
            let (least, most) = match self.rest.as_bytes().first() {
                Some(b'*') => (0, None),
                Some(b'+') => (1, None),
                Some(b'?') => (0, Some(1)),
                Some(b'{') => self.interval()?,
                _ => return Ok(node),
            };
            self.next();
            node = Expr::Repeat { least, most, node: node.into() };
        }
        bail!("more than three repeats in a row")
    }

    /// Reads up to the closing brace.
    fn interval(&mut self) -> Result<(u32, Option<u32>)> {
        const MALFORMED: &str =
            "a `{` must start a count such as {2} or {2,5}; write `\\{` for the character";
        let end = self.rest.find('}').filter(|end| *end > 1).context(MALFORMED)?;
        let count = |digits: &str| -> Result<Option<u32>> {
            ensure!(digits.bytes().all(|byte| byte.is_ascii_digit()), MALFORMED);
            let count = (!digits.is_empty()).then(|| digits.parse().unwrap_or(u32::MAX));
            ensure!(count <= Some(MOST_REPEATS), "a count is above the limit of {MOST_REPEATS}");
            Ok(count)
        };
        let inside = &self.rest[1..end];
        let (least, most) = inside.split_once(',').unwrap_or((inside, inside));
        let (least, most) = (count(least)?.unwrap_or(0), count(most)?);
        ensure!(most.is_none_or(|most| least <= most), "the count {{{inside}}} runs backwards");
        self.rest = &self.rest[end..];
        Ok((least, most))
    }

    fn escape(&mut self) -> Result<Expr> {
        let set = |negated, class| Expr::Set(Set { negated, members: vec![Member::Class(class)] });
        Ok(match self.next().context("the pattern ends in a backslash")? {
            letter @ ('w' | 'W') => set(letter == 'W', |c| c.is_alphanumeric() || c == '_'),
            letter @ ('s' | 'S') => set(letter == 'S', is_space),
            'b' => Expr::Anchor(Anchor::WordEdge),
            'B' => Expr::Anchor(Anchor::NoWordEdge),
            '<' => Expr::Anchor(Anchor::WordStart),
            '>' => Expr::Anchor(Anchor::WordEnd),
            '`' => Expr::Anchor(Anchor::Start),
            '\'' => Expr::Anchor(Anchor::End),
            digit @ '1'..='9' => bail!("POSIX extended patterns have no back-references such as `\\{digit}`"),
            plain => {
                self.plain_escape = self.plain_escape.or(Some(plain).filter(char::is_ascii_alphabetic));
                Expr::Text(plain.into())
            }
        })
    }

    fn bracket(&mut self) -> Result<Expr> {
        let negated = self.eat('^');
        let mut members = Vec::new();
        while members.is_empty() || !self.eat(']') {
            let stray_dash = !members.is_empty() && self.starts_range();
            ensure!(!stray_dash, "a `-` in brackets must come first or last, or join two characters");
            let mut member = self.member()?;
            if let (Member::Range(from, _), true) = (member, self.starts_range()) {
                self.next();
                member = match self.member()? {
                    Member::Range(to, _) if from <= to => Member::Range(from, to),
                    _ => bail!("the range from `{from}` has no valid end"),
                };
            }
            members.push(member);
        }
        Ok(Expr::Set(Set { negated, members }))
    }

    fn starts_range(&self) -> bool {
        self.rest.starts_with('-') && !self.rest.starts_with("-]")
    }

    fn member(&mut self) -> Result<Member> {
        const UNCLOSED: &str = "a `[` is not closed";
        let close = match self.rest.as_bytes() {
            [b'[', b':', ..] => ":]",
            [b'[', b'.', ..] => ".]",
            [b'[', b'=', ..] => "=]",
            _ => return self.next().map(|c| Member::Range(c, c)).context(UNCLOSED),
        };
        let inside = &self.rest[2..];
        let end = inside.as_bytes().windows(2).position(|pair| pair == close.as_bytes()).context(UNCLOSED)?;
        let name = &inside[..end];
        self.rest = &inside[end + 2..];
        if close == ":]" {
            return class(name).map(Member::Class).with_context(|| format!("there is no class [:{name}:]"));
        }
        let single = name.parse().ok().with_context(|| format!("`{name}` is not one character"))?;
        Ok(Member::Range(single, single))
    }
}

fn class(name: &str) -> Option<fn(char) -> bool> {
    Some(match name {
        "alpha" => |c| c.is_alphanumeric() && !c.is_ascii_digit(),
        "alnum" => char::is_alphanumeric,
        "digit" => |c| c.is_ascii_digit(),
        "xdigit" => |c| c.is_ascii_hexdigit(),
        "upper" => char::is_uppercase,
        "lower" => char::is_lowercase,
        "space" => is_space,
        "blank" => |c| c == '\t' || is_space(c) && !c.is_control(),
        "cntrl" => char::is_control,
        "print" => |c| !c.is_control(),
        "graph" => |c| !c.is_control() && !is_space(c),
        "punct" => |c| !c.is_control() && !is_space(c) && !c.is_alphanumeric(),
        _ => return None,
    })
}

/// As in the C library, a space that does not break a line is none.
fn is_space(c: char) -> bool {
    c.is_whitespace() && !matches!(c, '\u{85}' | '\u{a0}' | '\u{2007}' | '\u{202f}')
}
