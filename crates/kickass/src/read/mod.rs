//! The first stage: the tokens of all files in one list, as the preprocessor leaves them.

mod condition;
mod token;

use std::path::{Component, Path, PathBuf};
use std::rc::Rc;
use std::sync::Arc;

use rasterline_asm::{Fallible, limits};
use rasterline_source::{Diagnostic, FileId, Name, Span, closest};
use rustc_hash::FxHashSet;

use crate::world::World;
use token::Scanner;
pub(crate) use token::{Kind, Token, sign};

/// Files that import one another. Each level takes room on the stack.
const IMPORT_DEPTH: usize = 100;

const DIRECTIVES: [&str; 9] = ["define", "undef", "import", "importif", "importonce", "if", "elif", "else", "endif"];

#[derive(Default)]
pub(crate) struct Tokens {
    /// Each of the main files, too, is between a start and an end.
    pub(crate) list: Vec<Token>,
    pub(crate) texts: Vec<Rc<String>>,
}

/// An `#if` that has not ended.
struct Branch {
    is_taken: bool,
    /// No later branch may be taken: an earlier one was, or all of it is skipped.
    is_over: bool,
}

struct Reader<'a, 'w> {
    world: &'a mut World<'w>,
    tokens: Tokens,
    defined: FxHashSet<Name>,
    /// The files that are not to be imported again, and those that only `.import source` passes over.
    once: Vec<FileId>,
    once_as_source: Vec<FileId>,
    depth: usize,
    is_stopped: bool,
}

pub(crate) fn read(files: &[FileId], world: &mut World<'_>) -> Tokens {
    let given = world.options.definitions.iter().map(|(name, _)| name).chain(&world.settings.defines);
    let defined: FxHashSet<Name> = given.map(|name| world.names.intern(name.as_bytes())).collect();
    let mut reader = Reader {
        world,
        tokens: Tokens::default(),
        defined,
        once: Vec::new(),
        once_as_source: Vec::new(),
        depth: 0,
        is_stopped: false,
    };
    for &file in files {
        reader.file(file, Span::default());
    }
    reader.import_sources(0);
    reader.tokens
}

/// `path` without the steps that lead nowhere or upwards.
pub(crate) fn tidied(path: &Path) -> PathBuf {
    let mut tidy = PathBuf::new();
    for part in path.components() {
        match part {
            Component::CurDir => {}
            Component::ParentDir => drop(tidy.pop()),
            _ => tidy.push(part),
        }
    }
    tidy
}

impl Reader<'_, '_> {
    fn lose_text(&mut self, error: Diagnostic, span: Span) {
        self.world.has_lost_text = true;
        self.world.report(error, span);
        self.is_stopped |= self.world.reports.is_full();
    }

    /// Adds the tokens of a file that is imported at `span`.
    fn file(&mut self, file: FileId, span: Span) {
        let text: Arc<Vec<u8>> = self.world.sources.file(file).shared_text();
        let whole: Span = self.world.sources.file(file).whole();
        let mut scanner = Scanner::new(&text, whole.start);
        let mut branches = Vec::<Branch>::new();
        self.tokens.list.push(Token { kind: Kind::FileStart(file), span });
        while !self.is_stopped {
            let is_active: bool = branches.last().is_none_or(|branch| branch.is_taken);
            let start: usize = self.tokens.list.len();
            let has_more: bool = self.line(&mut scanner, is_active);
            match self.tokens.list.get(start).copied() {
                Some(first) if first.kind == sign("#") => {
                    let line: Vec<Token> = self.tokens.list.split_off(start);
                    if let Err(error) = self.directive(&line[1..], file, &mut branches) {
                        self.lose_text(*error, first.span.to(line[line.len() - 1].span));
                    }
                }
                _ if !is_active => self.tokens.list.truncate(start),
                Some(first) if start > limits::TREE_SIZE => {
                    self.lose_text(
                        Diagnostic::error(format!("the source has more than the limit of {} words", limits::TREE_SIZE)),
                        first.span,
                    );
                    self.is_stopped = true;
                }
                _ => {}
            }
            if !has_more {
                break;
            }
        }
        let end: u32 = whole.end.saturating_sub(1).max(whole.start);
        self.tokens.list.push(Token { kind: Kind::FileEnd, span: Span { start: end, end } });
    }

    /// Adds the tokens of one line, and says whether another follows.
    fn line(&mut self, scanner: &mut Scanner<'_>, is_active: bool) -> bool {
        loop {
            match scanner.next(&mut self.world.names, &mut self.tokens.texts) {
                Ok(None) => return false,
                Ok(Some(token)) => {
                    self.tokens.list.push(token);
                    if token.kind == Kind::LineEnd {
                        return true;
                    }
                }
                Err(error) if is_active => {
                    let span: Span = error.primary.as_ref().map(|label| label.site.span).unwrap_or_default();
                    self.lose_text(*error, span);
                    self.tokens.list.push(Token { kind: Kind::Rubbish, span });
                    scanner.skip_line();
                }
                Err(_) => {}
            }
        }
    }

    /// `line` is what follows the `#`.
    fn directive(&mut self, line: &[Token], file: FileId, branches: &mut Vec<Branch>) -> Fallible {
        let is_active: bool = branches.last().is_none_or(|branch| branch.is_taken);
        let line: &[Token] = &line[..line.iter().take_while(|token| token.kind != Kind::LineEnd).count()];
        let (word, rest): (String, &[Token]) = match line {
            [Token { kind: Kind::Name(name), .. }, rest @ ..] => (self.world.spelling(*name).to_owned(), rest),
            _ => (String::new(), line),
        };
        match (word.as_str(), rest) {
            ("if", _) => {
                branches.push(Branch { is_taken: false, is_over: !is_active });
                self.branch(branches, Some(rest))?;
            }
            ("elif", _) => self.branch(branches, Some(rest))?,
            ("else", []) => self.branch(branches, None)?,
            ("endif", []) if branches.pop().is_none() => fail!("this `#endif` has no `#if`"),
            ("endif", []) => {}
            ("else" | "endif", _) => fail!("nothing may follow `#{word}`"),
            _ if !is_active => {}
            ("define", [Token { kind: Kind::Name(name), .. }]) => drop(self.defined.insert(*name)),
            ("undef", [Token { kind: Kind::Name(name), .. }]) => drop(self.defined.remove(name)),
            ("define" | "undef", _) => fail!("`#{word}` takes one name, and no value"),
            ("importonce", []) => self.once.push(file),
            ("import", [name]) => drop(self.import(*name, file, false)?),
            ("importif", [condition @ .., name]) => {
                if condition::holds(condition, &self.defined)? {
                    self.import(*name, file, false)?;
                }
            }
            ("import" | "importif" | "importonce", _) => fail!("`#{word}` has the wrong number of arguments"),
            _ => {
                let unknown = Diagnostic::error(format!("the preprocessor has no `#{word}`"));
                return Err(unknown.suggest(closest(&word, DIRECTIVES).map(|known| format!("#{known}"))).into());
            }
        }
        Ok(())
    }

    fn branch(&mut self, branches: &mut [Branch], condition: Option<&[Token]>) -> Fallible {
        let Some(branch) = branches.last_mut() else { fail!("this has no `#if`") };
        branch.is_taken =
            !branch.is_over && condition.map_or(Ok(true), |tokens| condition::holds(tokens, &self.defined))?;
        branch.is_over |= branch.is_taken;
        Ok(())
    }

    /// One file may be reached from the working folder and by a whole path.
    fn is_same(&self, one: FileId, other: FileId) -> bool {
        let (one, other) = (self.world.sources.file(one), self.world.sources.file(other));
        let ends_alike = |one: PathBuf, other: PathBuf| one.ends_with(&other) || other.ends_with(&one);
        one.text() == other.text() && ends_alike(tidied(one.path()), tidied(other.path()))
    }

    /// Says whether any tokens were added.
    fn import(&mut self, name: Token, importer: FileId, is_source: bool) -> Fallible<bool> {
        let Kind::Text(text) = name.kind else { fail!("expected the name of a file, in quotes") };
        let written = Rc::clone(&self.tokens.texts[text as usize]);
        let file: FileId =
            self.world.load_source(&written, importer, name.span.into()).map_err(|error| error.at(name.span))?;
        let mut passed_over = self.once.iter().chain(self.once_as_source.iter().filter(|_| is_source));
        if passed_over.any(|&other| self.is_same(file, other)) {
            return Ok(false);
        }
        if self.depth >= IMPORT_DEPTH {
            self.is_stopped = true;
            let message: String = format!("imports are nested more than {IMPORT_DEPTH} deep");
            return Err(Diagnostic::error(message)
                .help("if the files import each other, begin them with `#importonce`")
                .into());
        }
        self.depth += 1;
        self.file(file, name.span);
        self.depth -= 1;
        Ok(true)
    }

    /// Carries out each `.import source` among the tokens from `start` on. They wait until the preprocessor is through
    /// with the file that holds them.
    fn import_sources(&mut self, start: usize) {
        let [import, source, once] =
            ["import", "source", "importonce"].map(|word| Kind::Name(self.world.names.intern(word.as_bytes())));
        if !self.tokens.list[start..].iter().any(|token| token.kind == source || token.kind == once) {
            return;
        }
        let tokens: Vec<Token> = self.tokens.list.split_off(start);
        let mut rest: &[Token] = &tokens;
        while let [first, others @ ..] = rest {
            rest = match others {
                [word, ..] if first.kind == sign(".") && word.kind == once => {
                    self.once_as_source.push(self.world.sources.file_of(first.span));
                    &others[1..]
                }
                [word, kind, name @ Token { kind: Kind::Text(_), .. }, ..]
                    if [first.kind, word.kind, kind.kind] == [sign("."), import, source] =>
                {
                    self.import_source(*name);
                    &others[3..]
                }
                _ => {
                    self.tokens.list.push(*first);
                    others
                }
            };
        }
    }

    fn import_source(&mut self, name: Token) {
        let (start, importer): (usize, FileId) = (self.tokens.list.len(), self.world.sources.file_of(name.span));
        match self.import(name, importer, true) {
            Ok(true) => {
                self.depth += 1;
                self.import_sources(start);
                self.depth -= 1;
                return;
            }
            Ok(false) => {}
            Err(error) => self.lose_text(*error, name.span),
        }
        // It may be the body of an `.if`, so a statement has to remain.
        self.tokens.list.extend([Kind::FileStart(importer), Kind::FileEnd].map(|kind| Token { kind, ..name }));
    }
}
