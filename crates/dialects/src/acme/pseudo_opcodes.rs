//! The words that start with `!`, and the steps that their parsers share.

use rasterline_asm::directives::SetCpu;
use rasterline_asm::syntax::{Directive, ExprId, Parser, Statement};
use rasterline_asm::{Bracket, Encoding, Outcome};
use rasterline_isa::Cpu;
use rasterline_object::{Accepts, ByteOrder, Field};
use rasterline_source::Diagnostic;

use super::flow::{self, BLOCK};
use super::message::{self, Kind};
use super::settings::Version;
use super::state::{suggestion, version};
use super::{data, files, instruction, macros, names, segments, statement};

type Parse = fn(&mut Parser<'_>) -> Outcome<Statement>;

const THREE_BYTES: Field = Field::little(3, Accepts::EitherSign);
const FOUR_BYTES: Field = Field::little(4, Accepts::Anything);

const fn big(field: Field) -> Field {
    Field { order: ByteOrder::Big, ..field }
}

/// Each with its other names. The common ones come first.
static PSEUDO_OPCODES: &[(&[&str], Parse)] = &[
    (&["byte", "by", "8", "08"], |parser| data::numbers(parser, Field::BYTE)),
    (&["ifdef"], |parser| flow::if_defined(parser, true)),
    (&["ifndef"], |parser| flow::if_defined(parser, false)),
    (&["if"], flow::conditional),
    (&["word", "wo", "16", "le16"], |parser| data::numbers(parser, Field::WORD)),
    (&["text", "tx"], |parser| data::text(parser, None)),
    (&["pet"], |parser| data::text(parser, Some(Encoding::petscii()))),
    (&["scr"], |parser| data::text(parser, Some(Encoding::screen_codes()))),
    (&["raw"], |parser| data::text(parser, Some(Encoding::UNCHANGED))),
    (&["set"], statement::set),
    (&["zone", "zn"], flow::zone),
    (&["macro"], macros::definition),
    (&["address", "addr"], flow::address),
    (&["fill", "fi"], data::fill),
    (&["hex", "h"], data::hex),
    (&["for"], flow::for_loop),
    (&["do"], flow::do_loop),
    (&["while"], flow::while_loop),
    (&["source", "src"], files::source),
    (&["binary", "bin"], files::binary),
    (&["endoffile", "eof"], flow::end_of_file),
    (&["to"], files::output),
    (&["symbollist", "sl"], files::symbol_list),
    (&["convtab", "ct"], files::conversion_table),
    (&["scrxor"], data::flipped_screen_codes),
    (&["be16"], |parser| data::numbers(parser, big(Field::WORD))),
    (&["24", "le24"], |parser| data::numbers(parser, THREE_BYTES)),
    (&["be24"], |parser| data::numbers(parser, big(THREE_BYTES))),
    (&["32", "le32"], |parser| data::numbers(parser, FOUR_BYTES)),
    (&["be32"], |parser| data::numbers(parser, big(FOUR_BYTES))),
    (&["align"], data::align),
    (&["skip"], segments::skip),
    (&["initmem"], segments::initial_memory),
    (&["xor"], segments::xor),
    (&["pseudopc"], segments::pseudo_pc),
    (&["cpu"], cpu),
    (&["warn"], |parser| message::message(parser, Kind::Warning)),
    (&["error"], |parser| message::message(parser, Kind::Error)),
    (&["serious"], |parser| message::message(parser, Kind::Serious)),
    // Short registers are all that these CPUs have.
    (&["as", "rs"], flow::address),
    (&["al", "rl"], |_| Err(Diagnostic::error("long registers need a 65816, which is not supported").into())),
    (&["cbm"], |parser| obsolete(parser, "!cbm", "!ct pet").and_then(|()| data::petscii_from_here(parser))),
    (&["subzone", "sz"], |parser| obsolete(parser, "!subzone", "!zone { … }").and_then(|()| flow::zone(parser))),
    (&["realpc"], |parser| obsolete(parser, "!realpc", "!pseudopc … { … }").and_then(|()| segments::real_pc(parser))),
];

fn find(word: &[u8]) -> Option<Parse> {
    let is_word = |name: &&str| name.as_bytes().eq_ignore_ascii_case(word);
    PSEUDO_OPCODES.iter().find(|(names, _)| names.iter().any(is_word)).map(|&(_, parse)| parse)
}

pub(super) fn exists(word: &[u8]) -> bool {
    find(word).is_some()
}

pub(super) fn pseudo_opcode(parser: &mut Parser<'_>) -> Outcome<Statement> {
    let (start, prefix): (usize, char) = (parser.position(), parser.peek().into());
    parser.advance(1);
    let word: &[u8] = names::word(parser);
    match find(word) {
        Some(parse) => parse(parser),
        None if word.is_empty() => Err(parser.expected("the name of a pseudo opcode")),
        None => {
            let written: String = String::from_utf8_lossy(word).into_owned();
            let known = PSEUDO_OPCODES.iter().flat_map(|(names, _)| names.iter().copied());
            let candidate: Option<String> = suggestion(parser, word, known).map(|name| format!("{prefix}{name}"));
            Err(parser
                .error_from(start, format!("unknown pseudo opcode `{prefix}{written}`"))
                .suggest(candidate)
                .into())
        }
    }
}

/// An error, unless the chosen version still has the `old` form.
pub(super) fn obsolete(parser: &mut Parser<'_>, old: &str, new: &str) -> Outcome {
    if version(parser) < Version::V0_94_8 {
        return Ok(());
    }
    let error: Diagnostic = Diagnostic::error(format!("`{old}` is obsolete; it is now written `{new}`"));
    Err(error.help(Version::V0_94_6.advice()).into())
}

/// Ends a statement that opens no block.
pub(super) fn ended(parser: &mut Parser<'_>, directive: impl Directive + 'static) -> Outcome<Statement> {
    parser.end_statement()?;
    Ok(parser.directive(directive))
}

/// Moves over a `{`, or else checks that the statement ends.
pub(super) fn optional_block(parser: &mut Parser<'_>) -> Outcome<Option<&'static Bracket>> {
    if parser.eat(b'{') { Ok(Some(&BLOCK)) } else { parser.end_statement().map(|()| None) }
}

/// `, expression`, if there is a comma.
pub(super) fn optional_argument(parser: &mut Parser<'_>) -> Outcome<Option<ExprId>> {
    parser.eat(b',').then(|| parser.expression()).transpose()
}

/// What `meaning` makes of the next word. `what` names it for the error: "a CPU".
pub(super) fn keyword<T>(
    parser: &mut Parser<'_>,
    what: &str,
    meaning: impl FnOnce(&[u8]) -> Result<T, String>,
) -> Outcome<T> {
    parser.skip_spaces();
    let start: usize = parser.position();
    match names::word(parser) {
        [] => Err(parser.expected(what)),
        word => meaning(&word.to_ascii_lowercase()).map_err(|message| parser.error_from(start, message)),
    }
}

fn cpu(parser: &mut Parser<'_>) -> Outcome<Statement> {
    let cpu: Cpu = keyword(parser, "a CPU", instruction::cpu_named)?;
    let bracket: Option<&Bracket> = optional_block(parser)?;
    Ok(parser.directive(SetCpu { cpu, bracket }))
}
