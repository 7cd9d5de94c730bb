//! Directives that store numbers, text and files, and those that define encodings.

use rasterline_asm::syntax::{ExprId, Parser};
use rasterline_asm::{Assembler, Binding, Fallible, Value};
use rasterline_object::RowKind;
use rasterline_source::{Diagnostic, Lint, Span};

use super::arguments::{Action, Arguments, action, plain};
use super::builtins::{self, stored};
use super::encodings::{Change, Table};
use super::literal::Ending;
use super::memory::{Measuring, counter, emit, emit_with_gaps, identify, reserve, slot_of};
use super::names::{Label, Slot, find, parse_label};
use super::numbers::{as_bits, as_bytes, converted, count, evaluated, fitted, integer};
use super::object::{Entity, Object, Shared, error, expected, is_unknown, items, object, string};
use super::sequences::{elements, iterate};
use super::skip::ENCODE;
use super::state::{State, needed, now, state};

/// Bytes, and gaps between them.
type Cells = Vec<Option<u8>>;
/// Adds the bytes of one value.
type Convert<'a> = &'a dyn Fn(&mut Assembler, &Value, &mut Cells) -> Fallible;

/// Adds each value, and each item of a list. A gap, or what cannot be converted, takes `size` bytes.
fn gather(
    assembler: &mut Assembler,
    cells: &mut Cells,
    (value, span): (&Value, Span),
    size: usize,
    convert: Convert<'_>,
) -> Fallible {
    match elements(value) {
        Some(all) => return all.iter().try_for_each(|item| gather(assembler, cells, (item, span), size, convert)),
        None if matches!(object(value), Some(Object::Gap)) => cells.resize(cells.len() + size, None),
        None => {
            if converted(assembler, value.clone(), span, |assembler, value| convert(assembler, value, cells)).is_none()
            {
                // It is not zero, which `.null` would refuse.
                cells.resize(cells.len() + size, Some(1));
            }
        }
    }
    assembler.spend(1);
    assembler.allow_sequence(cells.len(), 0).and(assembler.go_on())
}

/// A string of any kind gives all its bytes, and a number one.
fn text_bytes(assembler: &mut Assembler, value: &Value, cells: &mut Cells) -> Fallible {
    let mut add = |bytes: &[u8]| cells.extend(bytes.iter().copied().map(Some));
    if let Some(bytes) = as_bytes(assembler, value)? {
        add(&bytes.data);
        return Ok(());
    }
    let is_address: bool = matches!(object(value), Some(Object::Code(_) | Object::Address(..)));
    match as_bits(assembler, value)?.filter(|_| !is_address) {
        Some(bits) => add(&bits.to_bytes().data),
        None => stored(assembler, ("byte", 1), value, add)?,
    }
    Ok(())
}

fn text_cells(assembler: &mut Assembler, values: &[(Value, Span)]) -> Fallible<Cells> {
    let mut cells = Cells::new();
    values.iter().try_for_each(|(value, span)| gather(assembler, &mut cells, (value, *span), 1, &text_bytes))?;
    Ok(cells)
}

pub(super) fn numbers(parser: &mut Parser<'_>, field: (&'static str, i8)) -> Fallible<Action> {
    let arguments = Arguments::between(parser, 1, usize::MAX)?;
    action(move |assembler, label| {
        let measuring = Measuring::label(assembler, label);
        let mut cells = Cells::with_capacity(16);
        let convert = |assembler: &mut Assembler, value: &Value, cells: &mut Cells| {
            stored(assembler, field, value, |bytes| cells.extend(bytes.iter().copied().map(Some)))
        };
        let gathered: Fallible = arguments.evaluate(assembler).iter().try_for_each(|(value, span)| {
            gather(assembler, &mut cells, (value, *span), field.1.unsigned_abs().into(), &convert)
        });
        emit_with_gaps(assembler, &cells);
        measuring.end_with_elements(assembler, field.1);
        gathered
    })
}

/// Small letters in a built-in encoding are the sign of a source that is meant for `-a`, and is wrong without it.
fn doubt_small_letters(assembler: &mut Assembler, values: &[(Value, Span)]) {
    let State { settings, now, encodings, .. } = state(assembler);
    let is_built_in = || ["none", "screen"].iter().any(|&name| encodings.get(name) == Some(&now.encoding));
    if !settings.is_guessed || now.has_doubted_text || !is_built_in() {
        return;
    }
    let has_small_letters = |text: &str| text.bytes().any(|byte| byte.is_ascii_lowercase());
    if let Some((_, span)) = values.iter().find(|(value, _)| string(value).is_some_and(has_small_letters)) {
        now.has_doubted_text = true;
        let warning = Diagnostic::warning(Lint::AmbiguousDialect, "this text is other bytes with 64tass's flag `-a`")
            .at(*span)
            .help("say `--flags=-a` for PETSCII, or `--flags=--no-ascii`; a manifest and `load` have `flags` too");
        assembler.report(warning);
    }
}

pub(super) fn text(parser: &mut Parser<'_>, ending: Ending) -> Fallible<Action> {
    let arguments = Arguments::between(parser, 1, usize::MAX)?;
    plain(move |assembler| {
        let values: Vec<(Value, Span)> = arguments.evaluate(assembler);
        doubt_small_letters(assembler, &values);
        let mut cells: Cells = text_cells(assembler, &values)?;
        let ended: Fallible = ending.apply(&mut cells);
        emit_with_gaps(assembler, &cells);
        ended
    })
}

/// `length` bytes of a pattern, over and over; without one, room.
pub(super) fn pad(assembler: &mut Assembler, length: usize, pattern: Option<ExprId>) -> Fallible {
    let pattern: Option<(Value, Span)> =
        pattern.map(|pattern| (assembler.evaluate(pattern), assembler.span_of(pattern)));
    let cells: Cells = pattern.map_or(Ok(vec![None]), |pattern| text_cells(assembler, &[pattern]))?;
    if length > u32::MAX as usize {
        return error("this length does not fit in 32 bits");
    }
    match cells[..] {
        [] if length > 0 => return error("the pattern needs at least one byte"),
        [None] => reserve(assembler, length as i64),
        _ => {
            assembler.allow_sequence(length, 0)?;
            assembler.spend(length / 32);
            emit_with_gaps(assembler, &cells.into_iter().cycle().take(length).collect::<Cells>());
        }
    }
    Ok(())
}

pub(super) fn fill(parser: &mut Parser<'_>) -> Fallible<Action> {
    let length: ExprId = parser.expression()?;
    let pattern: Option<ExprId> = crate::parsing::optional(parser)?;
    plain(move |assembler| {
        let length: usize = evaluated(assembler, length, count).unwrap_or(0);
        pad(assembler, length, pattern)
    })
}

pub(super) fn binary(parser: &mut Parser<'_>) -> Fallible<Action> {
    let arguments = Arguments::between(parser, 1, 3)?;
    plain(move |assembler| {
        let values: Vec<(Value, Span)> = arguments.evaluate(assembler);
        builtins::check_count(values.len(), 1, 3)?;
        if values.iter().all(|(value, _)| needed(assembler, value.clone()).is_some()) {
            let each: Vec<&Value> = values.iter().map(|(value, _)| value).collect();
            let bytes: Vec<u8> = builtins::binary(assembler, &each, values[0].1)?;
            assembler.check_binary_at(&bytes, |assembler| Some(counter(assembler)));
            emit(assembler, &bytes, RowKind::Data);
        }
        Ok(())
    })
}

fn encoding_of(assembler: &mut Assembler, value: &Value) -> Fallible<Shared<Table>> {
    match (string(value), object(value)) {
        (Some(name), _) => Ok(state(assembler).encoding_named(name)),
        (_, Some(Object::Encoding(table))) => Ok(table.clone()),
        _ => expected("an encoding, or its name in quotes", value),
    }
}

/// `.enc`. Older sources write a name without quotes, so a lone word is one unless a symbol gives it an encoding.
pub(super) fn choose_encoding(parser: &mut Parser<'_>) -> Fallible<Action> {
    let start: usize = parser.position();
    let word: Option<Label> = parse_label(parser, "a name").ok().filter(|_| parser.at_statement_end());
    parser.seek(start);
    let name: ExprId = parser.expression()?;
    plain(move |assembler| {
        let is_bare = |word: &Label| {
            let value: Option<&Value> = find(assembler, word).map(|(_, id)| assembler.symbol_value(id));
            !value.is_some_and(|value| {
                is_unknown(value) || string(value).is_some() || matches!(object(value), Some(Object::Encoding(_)))
            })
        };
        if let Some(word) = word.filter(is_bare) {
            let name: String = assembler.sources().snippet(word.span);
            now(assembler).encoding = state(assembler).encoding_named(&name);
        } else if let Some(table) = evaluated(assembler, name, encoding_of) {
            now(assembler).encoding = table;
        }
        Ok(())
    })
}

/// `.encode`, which makes a new encoding unless it is given one.
pub(super) fn encoded_block(parser: &mut Parser<'_>) -> Fallible<Action> {
    let given: Option<ExprId> = Arguments::between(parser, 0, 1)?.get(0);
    action(move |assembler, label| {
        let slot: Option<Slot> = slot_of(assembler, label);
        let table: Shared<Table> =
            given.and_then(|given| evaluated(assembler, given, encoding_of)).unwrap_or_else(|| {
                let entity: Shared<Entity> = identify(assembler, slot.as_ref());
                entity.encoding.borrow_mut().get_or_insert_default().clone()
            });
        if let Some(slot) = slot {
            slot.define(assembler, Object::Encoding(table.clone()).into(), Binding::Constant);
        }
        let outer: Shared<Table> = std::mem::replace(&mut now(assembler).encoding, table);
        assembler.open_block(&ENCODE, move |assembler| {
            now(assembler).encoding = outer;
            Ok(())
        })
    })
}

fn note_change(assembler: &mut Assembler, change: Change, what: impl std::fmt::Debug) -> Fallible {
    match change {
        Change::None => {}
        Change::New => assembler.note_unsettled(),
        Change::Conflict => return error(format!("the encoding already has another code for {what:?}")),
    }
    Ok(())
}

fn define_character(assembler: &mut Assembler, character: char, code: i64) -> Fallible {
    let Ok(code) = u8::try_from(code) else {
        return error(format!("the code of {character:?} would not fit in a byte"));
    };
    let pass: u16 = assembler.pass();
    assembler.spend(1);
    let change: Change = now(assembler).encoding.define(character, code, pass);
    note_change(assembler, change, character)
}

/// The characters of a string, or those with the numbers in a list.
fn characters(assembler: &mut Assembler, value: &Value) -> Fallible<Vec<char>> {
    match (string(value), items(value)) {
        (Some(text), _) => Ok(text.chars().collect()),
        (_, Some(all)) => all
            .iter()
            .map(|item| characters(assembler, item))
            .collect::<Fallible<Vec<Vec<char>>>>()
            .map(|all| all.concat()),
        _ => match u32::try_from(integer(assembler, value)?).ok().and_then(char::from_u32) {
            Some(character) => Ok(vec![character]),
            None => error("this is no character's number"),
        },
    }
}

/// One of the directives that define codes. `define` takes one definition from the values, and is called until
/// none is left.
fn definitions(
    parser: &mut Parser<'_>,
    define: fn(&mut Assembler, &mut &[(Value, Span)]) -> Fallible,
) -> Fallible<Action> {
    let arguments = Arguments::between(parser, 1, usize::MAX)?;
    plain(move |assembler| {
        let table: Shared<Table> = now(assembler).encoding.clone();
        table.while_defining(true, || {
            let values: Vec<(Value, Span)> = arguments.evaluate(assembler);
            let is_open =
                |(value, _): &(Value, Span)| items(value).unwrap_or(std::slice::from_ref(value)).iter().any(is_unknown);
            if values.iter().any(is_open) {
                needed(assembler, Value::Unknown);
                return Ok(());
            }
            let mut rest: &[(Value, Span)] = &values;
            while !rest.is_empty() {
                define(assembler, &mut rest)?;
            }
            Ok(())
        })
    })
}

fn take<'a>(rest: &mut &'a [(Value, Span)]) -> Fallible<&'a (Value, Span)> {
    rest.split_off_first().map_or_else(|| error("the last definition here lacks its code"), Ok)
}

/// `.cdef`
pub(super) fn define_ranges(parser: &mut Parser<'_>) -> Fallible<Action> {
    definitions(parser, |assembler, rest| {
        let mut ends: Vec<char> = characters(assembler, &take(rest)?.0)?;
        if ends.len() == 1 {
            ends.extend(characters(assembler, &take(rest)?.0)?);
        }
        let [one, other] = ends[..] else { return error("a range is its first and its last character") };
        let code: i64 = fitted(assembler, &take(rest)?.0, 8, false)?;
        (one.min(other)..=one.max(other))
            .zip(code..)
            .try_for_each(|(character, code)| define_character(assembler, character, code))
    })
}

/// `.tdef`
pub(super) fn define_characters(parser: &mut Parser<'_>) -> Fallible<Action> {
    definitions(parser, |assembler, rest| {
        let (all, codes): (Vec<char>, &Value) = (characters(assembler, &take(rest)?.0)?, &take(rest)?.0);
        let is_row: bool =
            items(codes).is_some() || string(codes).is_some() || matches!(object(codes), Some(Object::Bytes(_)));
        let codes: Vec<i64> = match is_row {
            true => iterate(assembler, codes)?
                .iter()
                .flatten()
                .map(|code| fitted(assembler, code, 8, false))
                .collect::<Fallible<_>>()?,
            false => (fitted(assembler, codes, 8, false)?..).take(all.len()).collect(),
        };
        if codes.len() != all.len() {
            return error(format!("there are {} characters, but {} codes", all.len(), codes.len()));
        }
        all.into_iter().zip(codes).try_for_each(|(character, code)| define_character(assembler, character, code))
    })
}

/// `.edef`
pub(super) fn define_escapes(parser: &mut Parser<'_>) -> Fallible<Action> {
    definitions(parser, |assembler, rest| {
        let (text, _): &(Value, Span) = take(rest)?;
        let Some(text) = string(text).filter(|text| !text.is_empty()) else {
            return expected("a string with some text", text);
        };
        let (pass, table) = (assembler.pass(), now(assembler).encoding.clone());
        let codes: &(Value, Span) = take(rest)?;
        // The strings in a list are still encoded.
        let cells: Cells =
            table.while_defining(items(&codes.0).is_none(), || text_cells(assembler, std::slice::from_ref(codes)))?;
        let bytes: Vec<u8> = cells.into_iter().flatten().collect();
        assembler.spend(table.breadth() / 8);
        note_change(assembler, table.define_escape(text, bytes, pass), text)
    })
}
