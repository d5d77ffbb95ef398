//! From a skeleton to our tree, by way of shuck-parser's. No other file knows that crate.

use std::rc::Rc;
use std::sync::Arc;
use std::thread;

use shuck_ast as ast;
use shuck_parser::parser::Parser;
use shuck_parser::{ShellDialect, ShellProfile};

use super::skeleton::{Skeleton, fill};
use super::{
    Assignment, Code, Command, Link, Part, Reader, Redirect, RedirectKind, Script, Simple, Statement, Text,
};
use crate::model::Limit;
use crate::pattern::among;

/// What may stand before a command, and is dropped when salvaging one from a broken script.
const KEYWORDS: &str = "if then elif else fi while until do done esac { } !";

/// A level costs the parser some 17 KB of stack, and on Windows the main thread has only 1 MB.
const DEEP: usize = 16;

/// The parser refuses more `|`, `&&` and `||` than this in one chain.
const MOST_LINKS: usize = 1000;

/// How many bytes are kept of a command as it was written.
const MOST_WRITTEN: usize = 256;

pub(super) fn parse(skeleton: Skeleton, reader: &mut Reader) -> Script {
    let Skeleton { text, mut pieces, places, deepest: depth, .. } = skeleton;
    let mut script = lower(&text, &mut pieces, &places, depth, reader).unwrap_or_else(|| {
        // Its errors are only prose, so with this many links it is not asked which one it met.
        if text.matches('|').count() + text.matches("&&").count() > MOST_LINKS {
            reader.give_up(Limit::Work);
            return Script::new();
        }
        reader.broken = true;
        let fragments = text.split(['\n', ';', '&', '(', ')']).map(without_keywords);
        fragments.filter_map(|fragment| lower(fragment, &mut pieces, &[], depth, reader)).flatten().collect()
    });
    // Whatever the tree had no place for may still hold a command.
    pieces.retain(|piece| piece.iter().any(|part| matches!(part, Part::Expansion { .. })));
    if !pieces.is_empty() {
        pieces.insert(0, vec![Part::Bare(":".into())]);
        script.push(Command::Simple(Simple { words: pieces, ..Simple::default() }).into());
    }
    script
}

fn without_keywords(mut fragment: &str) -> &str {
    loop {
        fragment = fragment.trim_matches([' ', '|', '<', '>']);
        let (first, rest) = fragment.split_once(' ').unwrap_or((fragment, ""));
        if !among(first, KEYWORDS) {
            return fragment;
        }
        fragment = rest;
    }
}

fn lower(
    source: &str,
    pieces: &mut [Text],
    places: &[(usize, usize)],
    depth: usize,
    reader: &mut Reader,
) -> Option<Script> {
    let is_zsh = reader.is_zsh;
    let parse = || {
        let profile = ShellProfile::native(if is_zsh { ShellDialect::Zsh } else { ShellDialect::Bash });
        Parser::with_limits_and_profile(source, 2 * Limit::DEPTH, 1000 + 8 * source.len(), profile).parse()
    };
    let parsed = if depth < DEEP {
        parse()
    } else {
        let roomy = thread::Builder::new().stack_size(4 << 20);
        let parsed = thread::scope(|scope| roomy.spawn_scoped(scope, parse).ok()?.join().ok());
        parsed.or_else(|| {
            reader.give_up(Limit::Nesting);
            None
        })?
    };
    parsed
        .is_ok()
        .then(|| Lowering { source, pieces, places, code: reader.code, is_zsh }.script(&parsed.file.body))
}

struct Lowering<'a> {
    source: &'a str,
    pieces: &'a mut [Text],
    places: &'a [(usize, usize)],
    code: &'a Code<'a>,
    is_zsh: bool,
}

impl<'a> Lowering<'a> {
    fn slice(&self, span: ast::Span) -> &'a str {
        self.source.get(span.start.offset()..span.end.offset()).unwrap_or_default()
    }

    fn word(&mut self, word: &ast::Word) -> Text {
        match (self.slice(word.span), word.parts.first().map(|part| &part.kind)) {
            // The descriptor in `2>&1` has no span.
            ("", Some(ast::WordPart::Literal(ast::LiteralText::Owned(text)))) => fill(text, self.pieces),
            (source, _) => fill(source, self.pieces),
        }
    }

    fn words(&mut self, words: &[ast::Word]) -> Vec<Text> {
        words.iter().map(|word| self.word(word)).collect()
    }

    fn script(&mut self, statements: &ast::StmtSeq) -> Script {
        statements.iter().map(|statement| self.statement(statement)).collect()
    }

    fn statement(&mut self, statement: &ast::Stmt) -> Statement {
        let mut command = self.command(&statement.command);
        if let Command::Simple(simple) = &mut command {
            simple.written = self.written(statement);
        }
        Statement {
            command,
            redirects: statement.redirects.iter().filter_map(|redirect| self.redirect(redirect)).collect(),
            background: matches!(statement.terminator, Some(ast::StmtTerminator::Background(_))),
            negated: statement.negated,
        }
    }

    /// A simple command as the script has it, from its name on.
    fn written(&self, statement: &ast::Stmt) -> Option<Arc<str>> {
        let ast::Command::Simple(simple) = &statement.command else { return None };
        let words = std::iter::once(&simple.name).chain(&simple.args).map(|word| word.span);
        let spans = words.chain(statement.redirects.iter().map(|redirect| redirect.span));
        let (start, end) = spans.fold((usize::MAX, 0), |(start, end), span| {
            (start.min(span.start.offset()), end.max(span.end.offset()))
        });
        // The descriptor in `2>&1` has no span.
        let end = end + self.source.get(end..)?.bytes().take_while(|byte| byte.is_ascii_digit()).count();
        let start = self.places.get(self.places.partition_point(|place| place.0 <= start).checked_sub(1)?)?.1;
        let end = self.places.get(self.places.partition_point(|place| place.0 < end))?.1;
        let text = self.code.spelling(start..end)?;
        // Half a word could be half a secret, which a redactor would not know.
        Some(
            match text.get(..text.floor_char_boundary(MOST_WRITTEN)).filter(|kept| kept.len() < text.len()) {
                Some(kept) => format!("{} …", kept.rsplit_once(char::is_whitespace)?.0).into(),
                None => text.into(),
            },
        )
    }

    fn redirect(&mut self, redirect: &ast::Redirect) -> Option<Redirect> {
        use ast::RedirectKind as Theirs;
        let kind = match redirect.kind {
            Theirs::Input | Theirs::ReadWrite => RedirectKind::Read,
            Theirs::HereDoc | Theirs::HereDocStrip | Theirs::HereString => RedirectKind::Text,
            Theirs::Output | Theirs::Clobber => RedirectKind::Write,
            Theirs::Append => RedirectKind::Append,
            Theirs::OutputBoth => RedirectKind::WriteBoth,
            Theirs::DupOutput | Theirs::DupInput => RedirectKind::Copy,
        };
        let descriptor = redirect.fd.or((redirect.kind == Theirs::DupInput).then_some(0));
        Some(Redirect { descriptor, kind, target: self.word(redirect.word_target()?) })
    }

    fn assignment(&mut self, assignment: &ast::Assignment) -> Assignment {
        let element = assignment.target.subscript.is_some();
        let (values, array) = match &assignment.value {
            ast::AssignmentValue::Scalar(word) => (vec![self.word(word)], element),
            ast::AssignmentValue::Compound(array) => {
                (array.elements.iter().map(|element| self.word(&element.value().word)).collect(), true)
            }
        };
        Assignment {
            name: assignment.target.name.to_string(),
            values,
            array,
            append: assignment.append || element,
        }
    }

    fn simple(&mut self, assignments: &[ast::Assignment], words: Vec<Text>) -> Simple {
        Simple {
            assignments: assignments.iter().map(|one| self.assignment(one)).collect(),
            words,
            ..Simple::default()
        }
    }

    fn command(&mut self, command: &ast::Command) -> Command {
        let named = |name: &str| vec![vec![Part::Bare(name.to_owned())]];
        match command {
            ast::Command::Simple(simple) => {
                let words = std::iter::once(&simple.name).chain(&simple.args).map(|word| self.word(word));
                let words = words.filter(|word| !word.is_empty()).collect();
                Command::Simple(self.simple(&simple.assignments, words))
            }
            ast::Command::Builtin(builtin) => {
                let (name, status) = match builtin {
                    ast::BuiltinCommand::Break(_) | ast::BuiltinCommand::Continue(_) => ("break", &None),
                    ast::BuiltinCommand::Return(command) => ("return", &command.code),
                    ast::BuiltinCommand::Exit(command) => ("exit", &command.code),
                };
                let words =
                    named(name).into_iter().chain(status.iter().map(|word| self.word(word))).collect();
                Command::Simple(self.simple(&[], words))
            }
            ast::Command::Decl(clause) => {
                let mut simple = self.simple(&clause.assignments, named(&clause.variant));
                for operand in &clause.operands {
                    match operand {
                        ast::DeclOperand::Flag(word) | ast::DeclOperand::Dynamic(word) => {
                            simple.words.push(self.word(word))
                        }
                        ast::DeclOperand::Name(variable) => simple.words.extend(named(&variable.name)),
                        ast::DeclOperand::Assignment(assignment) => {
                            simple.declared.push(self.assignment(assignment))
                        }
                    }
                }
                Command::Simple(simple)
            }
            ast::Command::Binary(binary) => self.binary(binary),
            ast::Command::Compound(compound) => self.compound(compound),
            ast::Command::Function(function) => {
                let name = function.header.entries.first().map(|entry| self.slice(entry.word.span));
                Command::Function {
                    name: name.unwrap_or_default().into(),
                    body: Rc::new(self.statement(&function.body)),
                }
            }
            ast::Command::AnonymousFunction(function) => {
                let name = format!("(anonymous{})", function.span.start.offset());
                let words = [vec![Part::Quoted(name.clone())]]
                    .into_iter()
                    .chain(self.words(&function.args))
                    .collect();
                let definition = Command::Function { name, body: Rc::new(self.statement(&function.body)) };
                Command::Group(vec![definition.into(), Command::Simple(self.simple(&[], words)).into()])
            }
        }
    }

    /// Their chains lean left, one level to a link. Ours are flat.
    fn binary(&mut self, binary: &ast::BinaryCommand) -> Command {
        let pipes = |op| matches!(op, ast::BinaryOp::Pipe | ast::BinaryOp::PipeAll);
        let mut links = vec![(binary.op, &*binary.right)];
        let mut first = &*binary.left;
        while let ast::Command::Binary(left) = &first.command
            && pipes(left.op) == pipes(binary.op)
            && first.redirects.is_empty()
            && !first.negated
        {
            links.push((left.op, &left.right));
            first = &left.left;
        }
        let mut chain = vec![(Link::And, self.statement(first))];
        for (op, statement) in links.into_iter().rev() {
            if let Some((_, last)) = chain.last_mut() {
                let to_output = |descriptor| Redirect {
                    descriptor: Some(descriptor),
                    kind: RedirectKind::Copy,
                    target: vec![Part::Bare("1".into())],
                };
                // For zsh, the pipe is the first of the output's redirections.
                if self.is_zsh && pipes(op) && !last.redirects.is_empty() {
                    last.redirects.insert(0, to_output(1));
                }
                last.redirects.extend((op == ast::BinaryOp::PipeAll).then(|| to_output(2)));
            }
            chain.push((
                if op == ast::BinaryOp::Or { Link::Or } else { Link::And },
                self.statement(statement),
            ));
        }
        match pipes(binary.op) {
            true => Command::Pipeline(chain.into_iter().map(|(_, statement)| statement).collect()),
            false => Command::Chain(chain),
        }
    }

    fn compound(&mut self, compound: &ast::CompoundCommand) -> Command {
        use ast::CompoundCommand as Theirs;
        match compound {
            Theirs::If(clause) => {
                let mut branches = vec![(self.script(&clause.condition), self.script(&clause.then_branch))];
                branches.extend(
                    clause.elif_branches.iter().map(|(test, body)| (self.script(test), self.script(body))),
                );
                let otherwise = clause.else_branch.as_ref().map(|body| self.script(body)).unwrap_or_default();
                Command::If { branches, otherwise }
            }
            Theirs::For(clause) => Command::For {
                name: clause.targets.first().map(|target| self.slice(target.span)).unwrap_or_default().into(),
                words: clause.words.as_ref().map(|words| self.words(words)),
                body: self.script(&clause.body),
            },
            Theirs::Select(clause) => Command::For {
                name: clause.variable.to_string(),
                words: Some(self.words(&clause.words)),
                body: self.script(&clause.body),
            },
            Theirs::While(clause) => {
                Command::While { condition: self.script(&clause.condition), body: self.script(&clause.body) }
            }
            Theirs::Until(clause) => {
                Command::While { condition: self.script(&clause.condition), body: self.script(&clause.body) }
            }
            Theirs::Case(clause) => {
                let word = self.word(&clause.word);
                let arms = clause.cases.iter().map(|arm| {
                    let patterns = arm
                        .patterns
                        .iter()
                        .map(|pattern| fill(self.slice(pattern.span), self.pieces))
                        .collect();
                    (patterns, self.script(&arm.body))
                });
                Command::Case { word, arms: arms.collect() }
            }
            Theirs::Subshell(body) => Command::Subshell(self.script(body)),
            Theirs::BraceGroup(body) => Command::Group(self.script(body)),
            Theirs::Time(clause) => {
                Command::Group(clause.command.iter().map(|timed| self.statement(timed)).collect())
            }
            Theirs::Coproc(clause) => Command::Subshell(vec![self.statement(&clause.body)]),
            Theirs::ArithmeticFor(clause) => Command::Group(self.script(&clause.body)),
            Theirs::Repeat(clause) => Command::Group(self.script(&clause.body)),
            Theirs::Foreach(clause) => Command::For {
                name: clause.variable.to_string(),
                words: Some(self.words(&clause.words)),
                body: self.script(&clause.body),
            },
            Theirs::Always(clause) => Command::Group(
                [&clause.body, &clause.always_body].into_iter().flat_map(|body| self.script(body)).collect(),
            ),
            // The skeleton has made plain commands of these two.
            Theirs::Arithmetic(_) | Theirs::Conditional(_) => Command::Group(Script::new()),
        }
    }
}
