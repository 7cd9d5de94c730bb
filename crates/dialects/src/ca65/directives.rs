//! The table of directives, and those that change a setting or print something.

use rasterline_asm::directives::{Include, Message};
use rasterline_asm::syntax::{ExprId, ExprList, Keywords, Parser, Statement};
use rasterline_asm::{Assembler, Encoding, Fallible};
use rasterline_object::AddressSize::{Absolute, ZeroPage};
use rasterline_object::ByteOrder::{Big, Little};
use rasterline_object::UnaryOperator;
use rasterline_source::{Diagnostic, Severity, Span, closest};

use super::conditions::{self, IF, when};
use super::expand::Line;
use super::names::{self, path};
use super::processor::Processor;
use super::settings::{Feature, Features};
use super::state::{Claim, state};
use super::steps::{act, constant_in, done};
use super::symbols::Path;
use super::{data, functions, library, linkage, macros, records, scan, scopes, segments};
use crate::parsing::ended;

/// Parses what follows a directive's word, whose place it is given.
type Parse = fn(&mut Parser<'_>, Span) -> Fallible<Statement>;

static DIRECTIVES: Keywords<Parse> = Keywords::new(&[
    (".byte", |parser, _| data::numbers(parser, 1, Little)),
    (".word", |parser, _| data::numbers(parser, 2, Little)),
    (".if", |parser, _| when(parser, true, conditions::is_true)),
    (".ifdef", |parser, _| when(parser, true, functions::is_defined)),
    (".ifndef", |parser, _| when(parser, false, functions::is_defined)),
    (".else", |parser, _| conditions::alone(parser, Statement::Else(None))),
    (".elseif", |parser, _| conditions::else_if(parser)),
    (".endif", |parser, _| conditions::alone(parser, Statement::End(&IF, None))),
    (".res", |parser, _| data::reserve(parser)),
    (".addr", |parser, _| data::numbers(parser, 2, Little)),
    (".align", |parser, _| data::align(parser)),
    (".asciiz", |parser, _| data::terminated_text(parser)),
    (".assert", |parser, _| linkage::assert(parser)),
    (".autoimport", |parser, _| switch(parser, |assembler, is_on| state(assembler).imports_undefined = is_on)),
    (".bankbytes", |parser, _| data::parts(parser, UnaryOperator::BankByte)),
    (".bss", |parser, _| segments::named(parser, "BSS")),
    (".case", |parser, _| switch(parser, |assembler, is_on| set_feature(assembler, Feature::IgnoreCase, !is_on))),
    (".charmap", map_character),
    (".code", |parser, _| segments::named(parser, "CODE")),
    (".condes", |parser, _| linkage::table_entry(parser, None)),
    (".constructor", |parser, _| linkage::table_entry(parser, Some(0))),
    (".data", |parser, _| segments::named(parser, "DATA")),
    (".dbg", ignored),
    (".dbyt", |parser, _| data::numbers(parser, 2, Big)),
    (".debuginfo", |parser, _| switch(parser, |assembler, is_on| state(assembler).hides_symbols &= !is_on)),
    (".define", |parser, span| with_tokens(parser, span, macros::define_inline)),
    (".delmacro", |parser, span| with_tokens(parser, span, |parser, line| macros::remove(parser, line, false))),
    (".destructor", |parser, _| linkage::table_entry(parser, Some(1))),
    (".dword", |parser, _| data::numbers(parser, 4, Little)),
    (".end", |parser, _| ignored_rest(parser).and_then(|_| act(parser, Assembler::exit_source))),
    (".endenum", |_, _| misplaced("this `.endenum` has no `.enum`")),
    (".endmacro", |_, _| misplaced("this `.endmacro` has no `.macro`")),
    (".endproc", |parser, span| scopes::close(parser, &scopes::PROC, span)),
    (".endrepeat", |parser, _| macros::end_repeat(parser)),
    (".endscope", |parser, span| scopes::close(parser, &scopes::SCOPE, span)),
    (".endstruct", |_, _| misplaced("this `.endstruct` has no `.struct`")),
    (".endunion", |_, _| misplaced("this `.endunion` has no `.union`")),
    (".enum", |parser, span| records::open(parser, &records::ENUM, span, None)),
    (".error", |parser, _| message(parser, Severity::Error)),
    (".exitmacro", |parser, _| macros::exit(parser)),
    (".export", |parser, _| linkage::export(parser)),
    (".exportzp", |parser, _| linkage::export(parser)),
    (".faraddr", |parser, _| data::numbers(parser, 3, Little)),
    (".fatal", fatal),
    (".feature", feature),
    (".fileopt", ignored),
    (".forceimport", |parser, _| linkage::declare(parser, Claim::ForcedImport, Absolute)),
    (".global", |parser, _| linkage::declare(parser, Claim::Global, Absolute)),
    (".globalzp", |parser, _| linkage::declare(parser, Claim::Global, ZeroPage)),
    (".hibytes", |parser, _| data::parts(parser, UnaryOperator::HighByte)),
    (".ifblank", |parser, _| when(parser, true, conditions::is_blank)),
    (".ifconst", |parser, _| when(parser, true, functions::is_constant)),
    (".ifnblank", |parser, _| when(parser, false, conditions::is_blank)),
    (".ifnconst", |parser, _| when(parser, false, functions::is_constant)),
    (".ifnref", |parser, _| when(parser, false, functions::is_referenced)),
    (".ifp02", |parser, _| when_cpu(parser, "6502")),
    (".ifp02x", |parser, _| when_cpu(parser, "6502X")),
    (".ifp4510", |parser, _| when_cpu(parser, "4510")),
    (".ifp45gs02", |parser, _| when_cpu(parser, "45GS02")),
    (".ifp6280", |parser, _| when_cpu(parser, "HuC6280")),
    (".ifp816", |parser, _| when_cpu(parser, "65816")),
    (".ifpc02", |parser, _| when_cpu(parser, "65C02")),
    (".ifpce02", |parser, _| when_cpu(parser, "65CE02")),
    (".ifpdtv", |parser, _| when_cpu(parser, "6502DTV")),
    (".ifpm740", |parser, _| when_cpu(parser, "M740")),
    (".ifpsc02", |parser, _| when_cpu(parser, "65SC02")),
    (".ifpsweet16", |parser, _| when_cpu(parser, "sweet16")),
    (".ifpwc02", |parser, _| when_cpu(parser, "W65C02")),
    (".ifref", |parser, _| when(parser, true, functions::is_referenced)),
    (".import", |parser, _| linkage::declare(parser, Claim::Import, Absolute)),
    (".importzp", |parser, _| linkage::declare(parser, Claim::Import, ZeroPage)),
    (".incbin", |parser, _| data::include_binary(parser)),
    (".include", include),
    (".interruptor", |parser, _| linkage::table_entry(parser, Some(2))),
    (".linecont", |parser, _| {
        switch(parser, |assembler, is_on| set_feature(assembler, Feature::LineContinuations, is_on))
    }),
    (".list", |parser, _| switch(parser, |_, _| ())),
    (".listbytes", ignored),
    (".literal", |parser, _| data::literal(parser)),
    (".lobytes", |parser, _| data::parts(parser, UnaryOperator::LowByte)),
    (".local", |_, _| misplaced("`.local` belongs in a macro")),
    (".localchar", local_prefix),
    (".macpack", library::macro_package),
    (".macro", |parser, span| with_tokens(parser, span, macros::define)),
    (".org", |parser, _| segments::origin(parser)),
    (".out", print),
    (".p02", |parser, _| choose_cpu(parser, "6502")),
    (".p02x", |parser, _| choose_cpu(parser, "6502X")),
    (".p4510", |parser, _| choose_cpu(parser, "4510")),
    (".p45gs02", |parser, _| choose_cpu(parser, "45GS02")),
    (".p6280", |parser, _| choose_cpu(parser, "HuC6280")),
    (".p816", |parser, _| choose_cpu(parser, "65816")),
    (".pagelength", ignored),
    (".pc02", |parser, _| choose_cpu(parser, "65C02")),
    (".pce02", |parser, _| choose_cpu(parser, "65CE02")),
    (".pdtv", |parser, _| choose_cpu(parser, "6502DTV")),
    (".pm740", |parser, _| choose_cpu(parser, "M740")),
    (".popcharmap", pop_encoding),
    (".popcpu", pop_cpu),
    (".popseg", |parser, _| segments::pop(parser)),
    (".proc", |parser, span| scopes::open(parser, &scopes::PROC, span)),
    (".psc02", |parser, _| choose_cpu(parser, "65SC02")),
    (".psweet16", |parser, _| choose_cpu(parser, "sweet16")),
    (".pushcharmap", push_encoding),
    (".pushcpu", push_cpu),
    (".pushseg", |parser, _| segments::push(parser)),
    (".pwc02", |parser, _| choose_cpu(parser, "W65C02")),
    (".referto", refer_to),
    (".reloc", |parser, _| segments::end_origin(parser)),
    (".repeat", |parser, _| macros::repeat(parser)),
    (".rodata", |parser, _| segments::named(parser, "RODATA")),
    (".scope", |parser, span| scopes::open(parser, &scopes::SCOPE, span)),
    (".segment", |parser, _| segments::segment(parser)),
    (".setcpu", |parser, _| text(parser).and_then(|name| choose_cpu(parser, &name))),
    (".smart", |parser, _| switch(parser, |_, _| ())),
    (".struct", |parser, span| records::open(parser, &records::STRUCT, span, None)),
    (".tag", |parser, _| data::tag(parser)),
    (".undefine", |parser, span| with_tokens(parser, span, |parser, line| macros::remove(parser, line, true))),
    (".union", |parser, span| records::open(parser, &records::UNION, span, None)),
    (".warning", |parser, _| message(parser, Severity::Warning)),
    (".zeropage", |parser, _| segments::named(parser, "ZEROPAGE")),
    (".a8", |parser, _| done(parser)),
    (".i8", |parser, _| done(parser)),
    (".a16", |_, _| misplaced("`.a16` needs the 65816, which is not supported")),
    (".i16", |_, _| misplaced("`.i16` needs the 65816, which is not supported")),
]);

pub(super) fn names() -> impl Iterator<Item = &'static str> {
    DIRECTIVES.words()
}

pub(super) fn exists(word: &[u8]) -> bool {
    DIRECTIVES.get(word).is_some()
}

/// The parser stands on the dot.
pub(super) fn directive(parser: &mut Parser<'_>, features: Features) -> Fallible<Statement> {
    let start: usize = parser.position();
    let word: &[u8] = scan::word(parser, features);
    if let Some(parse) = DIRECTIVES.get(word).or_else(|| DIRECTIVES.get(scan::keyword(word))) {
        return parse(parser, parser.span_from(start));
    }
    let written: String = word.escape_ascii().to_string();
    Err(parser.error_from(start, format!("unknown directive `{written}`")).suggest(closest(&written, names())).into())
}

fn misplaced(message: &str) -> Fallible<Statement> {
    Err(Diagnostic::error(message).into())
}

/// The directives about macros work on the tokens of their line, so it is scanned again from their word at `span`.
fn with_tokens(
    parser: &mut Parser<'_>,
    span: Span,
    parse: fn(&mut Parser<'_>, Line) -> Fallible<Statement>,
) -> Fallible<Statement> {
    parser.seek(parser.start_of(span));
    let mut line = Line::read(parser)?;
    line.next(parser.assembler())?;
    parse(parser, line)
}

fn ignored_rest(parser: &mut Parser<'_>) -> Fallible<Statement> {
    scan::rest_of_line(parser).map(|_| Statement::Nothing)
}

/// Passes over a directive that shapes only ca65's own listing and debug records.
fn ignored(parser: &mut Parser<'_>, _: Span) -> Fallible<Statement> {
    ignored_rest(parser)
}

fn text(parser: &mut Parser<'_>) -> Fallible<String> {
    scan::string(parser).map(|text| String::from_utf8_lossy(&text).into_owned())
}

/// `+`, `-`, `on` or `off`; with none of them, on.
fn is_on(parser: &mut Parser<'_>) -> bool {
    parser.eat(b'+') || parser.eat_word("on") || !(parser.eat(b'-') || parser.eat_word("off"))
}

fn switch(parser: &mut Parser<'_>, set: fn(&mut Assembler, bool)) -> Fallible<Statement> {
    let is_on: bool = is_on(parser);
    set(parser.assembler(), is_on);
    done(parser)
}

fn set_feature(assembler: &mut Assembler, feature: Feature, is_on: bool) {
    state(assembler).features.with(feature, is_on).apply(assembler);
}

fn feature(parser: &mut Parser<'_>, _: Span) -> Fallible<Statement> {
    loop {
        let name: Path = names::plain_name(parser)?;
        let feature =
            Feature::from_name(&parser.names().text(name.reference.name)).map_err(|error| error.at(name.span))?;
        let is_on: bool = is_on(parser);
        set_feature(parser.assembler(), feature, is_on);
        if !parser.eat(b',') {
            return done(parser);
        }
    }
}

fn local_prefix(parser: &mut Parser<'_>, _: Span) -> Fallible<Statement> {
    let is_question_mark: bool = parser.skip_spaces() == b'\'' && parser.at_text("'?'");
    if !is_question_mark && !parser.at_text("'@'") {
        return Err(parser.expected("`'@'` or `'?'`"));
    }
    parser.advance(3);
    set_feature(parser.assembler(), Feature::QuestionMarkLocals, is_question_mark);
    done(parser)
}

fn map_character(parser: &mut Parser<'_>, _: Span) -> Fallible<Statement> {
    let from: i64 = constant_in(parser, 0..=0xFF, "a character")?;
    parser.expect(b',')?;
    let to: i64 = constant_in(parser, 0..=0xFF, "a code")?;
    parser.assembler().map_character(from as u8, to as u8);
    done(parser)
}

fn choose_cpu(parser: &mut Parser<'_>, name: &str) -> Fallible<Statement> {
    let processor: Fallible<Processor> = Processor::from_name(name);
    act(parser, move |assembler| match processor.clone() {
        Ok(processor) => {
            processor.apply(assembler);
            Ok(())
        }
        // Each of its instructions would be an error too.
        Err(error) => Err(assembler.stop(*error)),
    })
}

fn when_cpu(parser: &mut Parser<'_>, name: &str) -> Fallible<Statement> {
    let processor = Processor::current(parser.assembler());
    when(parser, true, |_| Ok(Processor::from_name(name).is_ok_and(|named| named == processor)))
}

fn push_encoding(parser: &mut Parser<'_>, span: Span) -> Fallible<Statement> {
    let assembler: &mut Assembler = parser.assembler();
    let (encoding, depth): (Encoding, usize) = (assembler.encoding().clone(), state(assembler).saved_encodings.len());
    scopes::allow_depth(assembler, depth, span)?;
    state(assembler).saved_encodings.push(encoding);
    done(parser)
}

fn pop_encoding(parser: &mut Parser<'_>, _: Span) -> Fallible<Statement> {
    let Some(encoding) = state(parser.assembler()).saved_encodings.pop() else {
        return misplaced("this `.popcharmap` has no `.pushcharmap`");
    };
    parser.assembler().replace_encoding(encoding);
    done(parser)
}

fn push_cpu(parser: &mut Parser<'_>, _: Span) -> Fallible<Statement> {
    let processor = Processor::current(parser.assembler());
    state(parser.assembler()).saved_processors.push(processor);
    done(parser)
}

fn pop_cpu(parser: &mut Parser<'_>, _: Span) -> Fallible<Statement> {
    let Some(processor) = state(parser.assembler()).saved_processors.pop() else {
        return misplaced("this `.popcpu` has no `.pushcpu`");
    };
    processor.apply(parser.assembler());
    done(parser)
}

fn refer_to(parser: &mut Parser<'_>, _: Span) -> Fallible<Statement> {
    let features: Features = scan::features(parser);
    let Path { scope, reference, span }: Path = path(parser, features)?;
    parser.assembler().read_symbol_in(scope, reference, span);
    done(parser)
}

fn include(parser: &mut Parser<'_>, _: Span) -> Fallible<Statement> {
    let name: ExprId = parser.expression()?;
    ended(parser, Include { name })
}

fn message(parser: &mut Parser<'_>, severity: Severity) -> Fallible<Statement> {
    let parts: ExprList = parser.expression_list()?;
    ended(parser, Message { severity, parts })
}

fn fatal(parser: &mut Parser<'_>, _: Span) -> Fallible<Statement> {
    let message: String = text(parser)?;
    act(parser, move |assembler| Err(assembler.stop(Diagnostic::error(&message))))
}

fn print(parser: &mut Parser<'_>, _: Span) -> Fallible<Statement> {
    let line: Vec<u8> = scan::string(parser)?;
    parser.assembler().spend(line.len() / 4);
    parser.assembler().print(line.into_iter().chain([b'\n']));
    done(parser)
}
