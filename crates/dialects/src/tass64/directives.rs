//! The table of directives, with the small ones that only change a setting or say something.

use rasterline_asm::syntax::{ExprId, Keywords, Parser};
use rasterline_asm::{Assembler, Fallible, Value};
use rasterline_isa::Cpu;
use rasterline_source::{Diagnostic, Lint};

use super::arguments::{Action, Arguments, plain};
use super::builtins::{as_written, field, fields};
use super::literal::Ending;
use super::numbers::{big, evaluated, fitted, truth};
use super::object::{Object, TemplateKind, error, expected, object, string};
use super::settings::cpu_named;
use super::show::plain_text;
use super::state::now;
use super::{assignment, data, definitions, flow, layout, random, scopes};

type Parse = fn(&mut Parser<'_>) -> Fallible<Action>;

/// Without those that store numbers, and those that end a block.
static DIRECTIVES: Keywords<Parse> = Keywords::new(&[
    ("text", |parser| data::text(parser, Ending::None)),
    ("null", |parser| data::text(parser, Ending::Null)),
    ("ptext", |parser| data::text(parser, Ending::Counted)),
    ("shift", |parser| data::text(parser, Ending::Shift)),
    ("shiftl", |parser| data::text(parser, Ending::ShiftLeft)),
    ("fill", data::fill),
    ("binary", data::binary),
    ("enc", data::choose_encoding),
    ("encode", data::encoded_block),
    ("cdef", data::define_ranges),
    ("tdef", data::define_characters),
    ("edef", data::define_escapes),
    ("offs", layout::offs),
    ("logical", layout::logical),
    ("virtual", layout::virtual_block),
    ("align", layout::align),
    ("alignblk", layout::aligned_block),
    ("alignind", |parser| layout::align_ahead(parser, false)),
    ("alignpageind", |parser| layout::align_ahead(parser, true)),
    ("page", layout::page),
    ("dsection", layout::declare_section),
    ("section", layout::section),
    ("block", scopes::block),
    ("proc", scopes::procedure),
    ("namespace", scopes::namespace),
    ("with", scopes::with),
    ("weak", scopes::weak),
    ("include", |parser| scopes::include(parser, false)),
    ("binclude", |parser| scopes::include(parser, true)),
    ("var", assignment::var),
    ("from", assignment::from),
    ("if", |parser| flow::conditional(parser, truth)),
    ("ifne", |parser| flow::conditional(parser, flow::NOT_ZERO)),
    ("ifeq", |parser| flow::conditional(parser, flow::ZERO)),
    ("ifpl", |parser| flow::conditional(parser, flow::NOT_NEGATIVE)),
    ("ifmi", |parser| flow::conditional(parser, flow::NEGATIVE)),
    ("elsif", flow::else_if),
    ("elif", flow::else_if),
    ("else", flow::otherwise),
    ("switch", flow::switch),
    ("case", flow::case),
    ("default", flow::otherwise),
    ("comment", flow::comment),
    ("for", |parser| flow::repeat_for(parser, false)),
    ("bfor", |parser| flow::repeat_for(parser, true)),
    ("rept", |parser| flow::repeat(parser, false)),
    ("brept", |parser| flow::repeat(parser, true)),
    ("while", |parser| flow::repeat_while(parser, false)),
    ("bwhile", |parser| flow::repeat_while(parser, true)),
    ("break", |parser| flow::end_round(parser, true, false)),
    ("breakif", |parser| flow::end_round(parser, true, true)),
    ("continue", |parser| flow::end_round(parser, false, false)),
    ("continueif", |parser| flow::end_round(parser, false, true)),
    ("lbl", flow::jump_label),
    ("goto", flow::jump),
    ("end", flow::end_file),
    ("macro", |parser| definitions::template(parser, TemplateKind::Macro)),
    ("segment", |parser| definitions::template(parser, TemplateKind::Segment)),
    ("struct", |parser| definitions::template(parser, TemplateKind::Struct)),
    ("union", |parser| definitions::template(parser, TemplateKind::Union)),
    ("dstruct", definitions::instance),
    ("dunion", definitions::instance),
    ("function", definitions::function),
    ("sfunction", definitions::simple_function),
    ("error", |parser| message(parser, true, false)),
    ("cerror", |parser| message(parser, true, true)),
    ("warn", |parser| message(parser, false, false)),
    ("cwarn", |parser| message(parser, false, true)),
    ("cpu", cpu),
    ("eor", |parser| setting(parser, set_flipped_bits)),
    ("seed", |parser| setting(parser, set_seed)),
    ("dpage", |parser| setting(parser, set_direct_page)),
    ("databank", |parser| setting(parser, set_data_bank)),
    ("option", option),
    ("pron", |_| listing(true)),
    ("proff", |_| listing(false)),
    ("al", |_| error(WIDE_REGISTERS)),
    ("xl", |_| error(WIDE_REGISTERS)),
    ("as", ignored),
    ("xs", ignored),
    ("autsiz", ignored),
    ("mansiz", ignored),
    ("hidemac", ignored),
    ("showmac", ignored),
    ("assert", ignored),
    ("check", ignored),
]);

const WIDE_REGISTERS: &str = "16-bit registers are the 65816's, for which rasterline does not assemble";

pub(super) fn names() -> impl Iterator<Item = &'static str> {
    fields().chain(DIRECTIVES.words())
}

pub(super) fn exists(word: &[u8]) -> bool {
    !word.is_empty() && (DIRECTIVES.get(word).is_some() || field(word).is_some())
}

/// Parses what follows the directive `word`, if there is one of that name.
pub(super) fn parse(parser: &mut Parser<'_>, word: &[u8]) -> Option<Fallible<Action>> {
    match field(word) {
        Some(field) => Some(data::numbers(parser, field)),
        None => DIRECTIVES.get(word).map(|parse| parse(parser)),
    }
}

fn ignored(parser: &mut Parser<'_>) -> Fallible<Action> {
    parser.skip_line();
    plain(|_| Ok(()))
}

fn listing(is_on: bool) -> Fallible<Action> {
    plain(move |assembler| {
        let rows: usize = assembler.rows().len();
        now(assembler).listing.push((rows, is_on));
        Ok(())
    })
}

fn message(parser: &mut Parser<'_>, is_error: bool, has_condition: bool) -> Fallible<Action> {
    let condition: Option<ExprId> = has_condition.then(|| parser.expression()).transpose()?;
    let parts: Arguments =
        if !has_condition || parser.eat(b',') { Arguments::parse(parser)? } else { Arguments::default() };
    plain(move |assembler| {
        if condition.is_some_and(|condition| evaluated(assembler, condition, truth) != Some(true)) {
            parts.expressions().for_each(|part| _ = assembler.evaluate_quietly(part));
            return Ok(());
        }
        let text: String = parts.values(assembler).iter().map(|part| plain_text(assembler, part)).collect();
        assembler.spend(text.len() / 8);
        let text: String = match as_written(assembler, &text) {
            bytes if bytes.is_empty() => "the source reached this statement".to_owned(),
            bytes => String::from_utf8_lossy(&bytes).into_owned(),
        };
        assembler.report(if is_error { Diagnostic::error(text) } else { Diagnostic::warning(Lint::User, text) });
        Ok(())
    })
}

fn setting(parser: &mut Parser<'_>, set: fn(&mut Assembler, &Value) -> Fallible) -> Fallible<Action> {
    let value: ExprId = parser.expression()?;
    plain(move |assembler| {
        evaluated(assembler, value, set);
        Ok(())
    })
}

/// Older sources write the name without quotes.
fn cpu(parser: &mut Parser<'_>) -> Fallible<Action> {
    if !parser.skip_spaces().is_ascii_digit() {
        return setting(parser, set_cpu);
    }
    let name = Value::text(parser.take_while(|byte| byte.is_ascii_alphanumeric()));
    plain(move |assembler| set_cpu(assembler, &name))
}

fn set_cpu(assembler: &mut Assembler, name: &Value) -> Fallible {
    let cpu: Cpu = match string(name) {
        Some("default") => assembler.options().cpu.unwrap_or(assembler.rules().default_cpu),
        // All that follows would only be misread.
        Some(name) => cpu_named(name).map_err(|cause| assembler.stop(Diagnostic::error(cause)))?,
        None => return expected("a processor's name in quotes", name),
    };
    assembler.set_cpu(cpu);
    Ok(())
}

fn set_flipped_bits(assembler: &mut Assembler, mask: &Value) -> Fallible {
    now(assembler).flipped_bits = fitted(assembler, mask, 8, false)? as u8;
    Ok(())
}

fn set_seed(assembler: &mut Assembler, seed: &Value) -> Fallible {
    let seed = u128::try_from(big(assembler, seed)?).or_else(|_| error("a seed is an unsigned number of 128 bits"))?;
    random::seed(assembler, seed);
    Ok(())
}

fn set_direct_page(assembler: &mut Assembler, start: &Value) -> Fallible {
    let is_off: bool = object(start) == Some(&Object::Gap);
    now(assembler).direct_page = if is_off { None } else { Some(fitted(assembler, start, 16, false)?) };
    Ok(())
}

fn set_data_bank(assembler: &mut Assembler, bank: &Value) -> Fallible {
    match fitted(assembler, bank, 8, false) {
        Ok(0) => Ok(()),
        _ => error("data banks are the 65816's, for which rasterline does not assemble"),
    }
}

fn option(parser: &mut Parser<'_>) -> Fallible<Action> {
    if !parser.eat_word("allow_branch_across_page") {
        return Err(parser.expected("`allow_branch_across_page`"));
    }
    parser.expect(b'=')?;
    setting(parser, |assembler, is_allowed| {
        now(assembler).forbids_page_crossing = !truth(assembler, is_allowed)?;
        Ok(())
    })
}
