//! Operators, literals and symbols.

use rasterline_asm::syntax::{ByteSet, Computed, Expr, ExprId, Infix, Notation, Operators, Parser, Prefix, Syntax};
use rasterline_asm::{Assembler, Lookup, Outcome, Reference, ScopeId, Value, Width};
use rasterline_object::{BinaryOperator as Binary, UnaryOperator as Unary};
use rasterline_source::{Diagnostic, Name, Span};

use super::scan::{self, Quoted};
use super::{Feature, Features, functions, macros, state};

const TIGHTEST: u8 = 6;

pub(super) static SYNTAX: Syntax = Syntax {
    word_start: ByteSet::LETTERS,
    word_rest: ByteSet::LETTERS_AND_DIGITS,
    comments: ByteSet::of(b";"),
    slash_comments: false,
    separators: ByteSet::EMPTY,
    statement_ends: ByteSet::of(b"\n;"),
    operators: Operators::new(
        &[
            Prefix::new("<", TIGHTEST, Unary::LowByte),
            Prefix::new(">", TIGHTEST, Unary::HighByte),
            Prefix::new("^", TIGHTEST, Unary::BankByte),
            Prefix::new("-", TIGHTEST, Unary::Negate),
            Prefix::ignored("+", TIGHTEST),
            Prefix::new("~", TIGHTEST, Unary::Complement),
            Prefix::new(".bitnot", TIGHTEST, Unary::Complement),
            Prefix::new("!", 0, Unary::Not),
            Prefix::new(".not", 0, Unary::Not),
        ],
        &[
            Infix::new("||", 1, Binary::LogicalOr),
            Infix::new(".or", 1, Binary::LogicalOr),
            Infix::new("&&", 2, Binary::LogicalAnd),
            Infix::new(".and", 2, Binary::LogicalAnd),
            Infix::new(".xor", 2, Binary::LogicalXor),
            Infix::new("=", 3, Binary::Equal),
            Infix::new("<>", 3, Binary::NotEqual),
            Infix::new("<", 3, Binary::Less),
            Infix::new("<=", 3, Binary::LessOrEqual),
            Infix::new(">", 3, Binary::Greater),
            Infix::new(">=", 3, Binary::GreaterOrEqual),
            Infix::new("+", 4, Binary::Add),
            Infix::new("-", 4, Binary::Subtract),
            Infix::new("|", 4, Binary::Or),
            Infix::new(".bitor", 4, Binary::Or),
            Infix::new("*", 5, Binary::Multiply),
            Infix::new("/", 5, Binary::Divide),
            Infix::new(".mod", 5, Binary::Remainder),
            Infix::new("&", 5, Binary::And),
            Infix::new(".bitand", 5, Binary::And),
            Infix::new("^", 5, Binary::Xor),
            Infix::new(".bitxor", 5, Binary::Xor),
            Infix::new("<<", 5, Binary::ShiftLeft),
            Infix::new(".shl", 5, Binary::ShiftLeft),
            Infix::new(">>", 5, Binary::ShiftRight),
            Infix::new(".shr", 5, Binary::ShiftRight),
        ],
    ),
    crunched_words: false,
    names_accumulator: true,
    primary,
};

/// A symbol as it is written: `name`, `@name`, `::name` or `outer::inner::name`.
#[derive(Clone, Copy, Debug)]
pub(super) struct Path {
    /// Where the lookup starts.
    pub(super) scope: ScopeId,
    pub(super) reference: Reference,
    pub(super) span: Span,
}

impl Computed for Path {
    fn evaluate(&self, assembler: &mut Assembler, span: Span) -> Outcome<Value> {
        Ok(assembler.read_symbol_in(self.scope, self.reference, span))
    }
}

#[inline]
fn at_separator(parser: &mut Parser<'_>) -> bool {
    parser.skip_spaces() == b':' && parser.peek_at(1) == b':'
}

/// Moves over blanks and a symbol. The scopes that it names must have begun.
#[inline]
pub(super) fn path(parser: &mut Parser<'_>, features: Features) -> Outcome<Path> {
    let is_global: bool = at_separator(parser);
    let start: usize = parser.position();
    if is_global {
        return qualified(parser, ScopeId::ROOT, None, start);
    }
    let lookup: Lookup = match parser.peek() {
        _ if scan::at_identifier(parser, features) => Lookup::Lexical,
        prefix if prefix == features.local_prefix() && SYNTAX.word_rest.contains(parser.peek_at(1)) => Lookup::Regional,
        _ => return Err(parser.expected("a symbol")),
    };
    let word: &[u8] = scan::word(parser, features);
    if scan::is_register(word) {
        return Err(parser.error_from(start, format!("`{}` is a register, not a symbol", word.escape_ascii())));
    }
    let name: Name = scan::intern(parser.assembler().names_mut(), word, features);
    let scope: ScopeId = parser.assembler().scope();
    if lookup == Lookup::Lexical && at_separator(parser) {
        return qualified(parser, scope, Some(name), start);
    }
    Ok(Path { scope, reference: Reference { name, lookup }, span: parser.span_from(start) })
}

/// The parser stands on the `::` after `first`.
fn qualified(parser: &mut Parser<'_>, from: ScopeId, first: Option<Name>, start: usize) -> Outcome<Path> {
    let mut scopes: Vec<Name> = Vec::from_iter(first);
    let name: Name = loop {
        parser.advance(2);
        let name: Name = scan::identifier(parser, "a name")?;
        if !at_separator(parser) {
            break name;
        }
        scopes.push(name);
    };
    let Some(scope) = parser.assembler().find_scope(from, &scopes) else {
        let written: Vec<String> = scopes.iter().map(|&name| parser.names().text(name).into_owned()).collect();
        let error: Box<Diagnostic> = parser.error_from(start, format!("there is no scope `{}`", written.join("::")));
        return Err(error.note("a scope can be named only below its beginning").into());
    };
    Ok(Path { scope, reference: Reference { name, lookup: Lookup::Current }, span: parser.span_from(start) })
}

/// The unnamed label that a `:` defines, or one that is so far away.
pub(super) fn unnamed_label(parser: &mut Parser<'_>, lookup: Lookup) -> Reference {
    Reference { name: parser.intern(b":"), lookup }
}

pub(super) fn integer(parser: &mut Parser<'_>, value: i64, start: usize) -> Outcome<ExprId> {
    parser.node(Expr::Integer(value, Width::Natural, Notation::Other), start)
}

/// An expression whose value is needed at once.
pub(super) fn constant(parser: &mut Parser<'_>) -> Outcome<i64> {
    let expression: ExprId = parser.expression()?;
    // A place is blamed once, so this error shows only if the true cause lies elsewhere.
    let unknown: Span = parser.span_of(expression);
    parser
        .assembler()
        .known_integer(expression)
        .ok_or_else(|| Diagnostic::error("this has no value").at(unknown).into())
}

/// A [`constant`] that must lie in `range`. `what` names it for the error: "a count".
pub(super) fn constant_in(parser: &mut Parser<'_>, range: std::ops::RangeInclusive<i64>, what: &str) -> Outcome<i64> {
    parser.skip_spaces();
    let start: usize = parser.position();
    let value: i64 = constant(parser)?;
    if !range.contains(&value) {
        return Err(
            parser.error_from(start, format!("{what} must be {} to {}, not {value}", range.start(), range.end()))
        );
    }
    Ok(value)
}

fn primary(parser: &mut Parser<'_>) -> Outcome<ExprId> {
    let (start, features): (usize, Features) = (parser.position(), scan::features(parser));
    match (parser.peek(), parser.peek_at(1)) {
        _ if scan::at_identifier(parser, features) => symbol(parser, features),
        (b'$', next) if next.is_ascii_hexdigit() || !features.has(Feature::DollarIsPc) => number(parser, features),
        (b'%' | b'0'..=b'9', _) => number(parser, features),
        (b'*' | b'$', _) => {
            parser.advance(1);
            let here: ExprId = parser.node(Expr::Here, start)?;
            match state(parser.assembler()).here_offset {
                0 => Ok(here),
                offset => {
                    let offset: ExprId = integer(parser, offset.into(), start)?;
                    parser.node(Expr::Binary(Binary::Add, here, offset), start)
                }
            }
        }
        (b'(', _) => {
            parser.advance(1);
            parser.group(b')')
        }
        (b':', b'+' | b'-') => {
            parser.advance(1);
            let distance: i32 = scan::label_distance(parser);
            let nth: u8 = u8::try_from(distance.abs())
                .map_err(|_| parser.error_from(start, "this counts more than 255 labels"))?;
            let label: Reference =
                unnamed_label(parser, if distance > 0 { Lookup::Forward(nth) } else { Lookup::Backward(nth) });
            parser.node(Expr::Symbol(label), start)
        }
        (b':', b':') => symbol(parser, features),
        (b'.', _) => functions::function(parser, features),
        (prefix, _) if prefix == features.local_prefix() => symbol(parser, features),
        _ if scan::at_quote(parser) => match scan::quoted(parser, features)? {
            Quoted::Character(character) => parser.node(Expr::Character(character), start),
            Quoted::Text(text) => parser.literal(Value::text(text), start),
        },
        _ => Err(parser.expected("a value")),
    }
}

#[inline]
fn number(parser: &mut Parser<'_>, features: Features) -> Outcome<ExprId> {
    let start: usize = parser.position();
    let (value, notation): (i64, Notation) = scan::number(parser, features)?;
    parser.node(Expr::Integer(value, Width::Natural, notation), start)
}

#[inline]
fn symbol(parser: &mut Parser<'_>, features: Features) -> Outcome<ExprId> {
    let start: usize = parser.position();
    let path: Path = path(parser, features)?;
    if path.reference.lookup == Lookup::Current {
        return parser.computed(path, start);
    }
    match macros::counter(parser.assembler(), path.reference.name) {
        Some(round) => integer(parser, round, start),
        None => parser.node(Expr::Symbol(path.reference), start),
    }
}
