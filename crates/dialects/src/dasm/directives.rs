//! The directives' words and operands, and what each does with the label before it.

use rasterline_asm::syntax::{Directive, ExprId, Keywords, Parser, Statement};
use rasterline_asm::{Assembler, Fallible};
use rasterline_isa::Cpu;
use rasterline_source::{Diagnostic, ExpansionKind, Name, Span};

use super::expression::{first_value, values};
use super::file_name::FileName;
use super::flow::{Abort, Echo, Exit, If, IfKnown, Include, IncludeFolder, Processor, Repeat, Subroutine};
use super::line::{self, IF, MACRO, REPEAT, Word, skip_blanks};
use super::segments::{Align, Origin, Relocate, Switch};
use super::state::state;
use super::symbols::Target;
use super::{assignment, data, macros};

/// Parses the operands, given the directive's extension.
type Parse = fn(&mut Parser<'_>, &[u8]) -> Fallible<Statement>;

#[derive(Clone, Copy)]
pub(super) enum Kind {
    /// A label gets the address before the directive.
    LabelFirst(Parse),
    /// A label gets the address after it.
    LabelLast(Parse),
    /// A label is not defined.
    Unlabelled(Parse),
    /// The label is the symbol that gets a value.
    Assignment(fn(&mut Parser<'_>, Target) -> Fallible<Statement>),
    Subroutine,
    LoopEnd,
}

use Kind::{Assignment, LabelFirst, LabelLast, Unlabelled};

static DIRECTIVES: Keywords<Kind> = Keywords::new(&[
    ("=", Assignment(assignment::constant)),
    ("byte", LabelFirst(|parser, _| data::constants(parser, b"b"))),
    ("word", LabelFirst(|parser, _| data::constants(parser, b"w"))),
    ("long", LabelFirst(|parser, _| data::constants(parser, b"l"))),
    ("dc", LabelFirst(data::constants)),
    ("ds", LabelFirst(data::space)),
    ("dv", LabelFirst(data::converted)),
    ("hex", LabelFirst(|parser, _| data::hexadecimal(parser))),
    ("incbin", LabelFirst(|parser, _| data::include_binary(parser))),
    ("equ", Assignment(assignment::constant)),
    ("set", Assignment(assignment::variable)),
    ("eqm", Assignment(assignment::formula)),
    ("setstr", Assignment(assignment::text)),
    ("setsym", Assignment(assignment::symbol)),
    ("if", LabelFirst(|parser, _| first_value(parser).map(|condition| parser.directive(If(condition))))),
    ("ifconst", LabelFirst(|parser, _| if_known(parser, true))),
    ("ifnconst", LabelFirst(|parser, _| if_known(parser, false))),
    ("else", LabelFirst(|parser, _| Ok(whatever_follows(parser, Statement::Else(None))))),
    ("endif", LabelFirst(|parser, _| Ok(whatever_follows(parser, Statement::End(&IF, None))))),
    ("eif", LabelFirst(|parser, _| Ok(whatever_follows(parser, Statement::End(&IF, None))))),
    ("repeat", LabelFirst(|parser, _| first_value(parser).map(|count| parser.directive(Repeat(count))))),
    ("repend", Kind::LoopEnd),
    ("subroutine", Kind::Subroutine),
    ("mac", Unlabelled(|parser, _| macros::definition(parser))),
    ("macro", Unlabelled(|parser, _| macros::definition(parser))),
    ("endm", Unlabelled(|parser, _| Ok(whatever_follows(parser, Statement::End(&MACRO, None))))),
    ("mexit", LabelFirst(|parser, _| Ok(without_operands(parser, Exit(ExpansionKind::Macro))))),
    ("end", Unlabelled(|parser, _| Ok(without_operands(parser, Exit(ExpansionKind::Include))))),
    ("err", LabelFirst(|parser, _| Ok(without_operands(parser, Abort)))),
    ("echo", Unlabelled(|parser, _| values(parser).map(|items| parser.directive(Echo(items))))),
    ("seg", LabelLast(segment)),
    ("org", LabelLast(|parser, _| with_fill(parser).map(|(address, fill)| parser.directive(Origin { address, fill })))),
    ("rorg", LabelLast(|parser, _| first_value(parser).map(|address| parser.directive(Relocate(Some(address)))))),
    ("rend", LabelFirst(|parser, _| Ok(without_operands(parser, Relocate(None))))),
    (
        "align",
        LabelLast(|parser, _| with_fill(parser).map(|(boundary, fill)| parser.directive(Align { boundary, fill }))),
    ),
    ("include", LabelFirst(|parser, _| file_name(parser).map(|name| parser.directive(Include(name))))),
    ("incdir", Unlabelled(|parser, _| include_folder(parser))),
    ("processor", Unlabelled(|parser, _| processor(parser))),
    ("list", LabelFirst(|parser, _| Ok(whatever_follows(parser, Statement::Nothing)))),
    ("trace", Unlabelled(|parser, _| Ok(whatever_follows(parser, Statement::Nothing)))),
]);

pub(super) fn names() -> impl Iterator<Item = &'static str> {
    DIRECTIVES.words()
}

pub(super) fn find(word: &Word<'_>) -> Option<Kind> {
    DIRECTIVES.get(word.name).copied()
}

/// A directive that takes no operand ignores any.
fn whatever_follows(parser: &mut Parser<'_>, statement: Statement) -> Statement {
    line::rest(parser);
    statement
}

fn without_operands(parser: &mut Parser<'_>, directive: impl Directive + 'static) -> Statement {
    line::rest(parser);
    parser.directive(directive)
}

fn with_fill(parser: &mut Parser<'_>) -> Fallible<(ExprId, Option<ExprId>)> {
    values(parser).map(|operands| (operands[0], operands.get(1).copied()))
}

fn if_known(parser: &mut Parser<'_>, wanted: bool) -> Fallible<Statement> {
    first_value(parser).map(|expression| parser.directive(IfKnown { expression, wanted }))
}

fn segment(parser: &mut Parser<'_>, extension: &[u8]) -> Fallible<Statement> {
    let span: Span = line::rest(parser);
    let name: Name = parser.intern(line::written(parser, span));
    Ok(parser.directive(Switch { name, is_uninitialised: matches!(extension, [b'u' | b'U', ..]) }))
}

fn file_name(parser: &mut Parser<'_>) -> Fallible<FileName> {
    let name = FileName::parse(parser)?;
    line::end(parser).map(|()| name)
}

fn include_folder(parser: &mut Parser<'_>) -> Fallible<Statement> {
    let folder = String::from_utf8_lossy(&file_name(parser)?.written).into_owned();
    Ok(parser.directive(IncludeFolder(folder)))
}

fn processor(parser: &mut Parser<'_>) -> Fallible<Statement> {
    let span: Span = line::rest(parser);
    let name = String::from_utf8_lossy(line::written(parser, span)).into_owned();
    Ok(match name.to_ascii_lowercase().as_str() {
        "6502" => parser.directive(Processor(Cpu::Nmos6510)),
        "65c02" => parser.directive(Processor(Cpu::Wdc65c02)),
        _ => {
            let error = Diagnostic::error(format!("the processor `{name}` is not supported")).at(span);
            parser.directive(Refuse(error.help("rasterline assembles for `6502` and `65c02`")))
        }
    })
}

/// An error after which every line would be another.
struct Refuse(Diagnostic);

impl Directive for Refuse {
    fn run(&self, assembler: &mut Assembler) -> Fallible {
        Err(assembler.stop(self.0.clone()))
    }
}

/// A statement, and then the label of its line.
pub(super) struct ThenLabel(pub(super) Statement, pub(super) Target);

impl Directive for ThenLabel {
    fn run(&self, assembler: &mut Assembler) -> Fallible {
        state(assembler).loop_goes_on = false;
        assembler.execute(self.0);
        if state(assembler).loop_goes_on { Ok(()) } else { self.1.define_label(assembler) }
    }
}

pub(super) fn subroutine(parser: &mut Parser<'_>, label: Option<&Target>) -> Statement {
    skip_blanks(parser);
    let title: Option<Name> = Some(parser.word()).filter(|word| !word.is_empty()).map(|word| parser.intern(word));
    without_operands(parser, Subroutine(label.and_then(Target::plain_name).or(title)))
}

pub(super) fn loop_end(parser: &mut Parser<'_>) -> Statement {
    whatever_follows(parser, Statement::End(&REPEAT, None))
}
