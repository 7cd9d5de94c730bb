//! `SAVE`, and the directives that put the host's files on a disc.

use std::rc::Rc;

use rasterline_asm::functions::text;
use rasterline_asm::syntax::ExprId;
use rasterline_asm::{Assembler, Fallible, Value};
use rasterline_formats::bbc_basic;
use rasterline_object::{MEMORY_SIZE, SavedFile};
use rasterline_source::{Diagnostic, FileId, Site, Span};

use super::functions::integer;
use super::state::{Action, settings, state};
use super::{listing, memory};

/// The filing system's addresses are written with up to three bytes.
const GREATEST_ADDRESS: u32 = 0xFF_FFFF;
/// Where a BBC Micro with a disc drive keeps its BASIC program, and BASIC's own entry for running one.
const BASIC_LOAD_ADDRESS: u32 = 0xFF_1900;
const BASIC_EXECUTION_ADDRESS: u32 = 0xFF_8023;

/// A statement's operands, taken from the left. Some names are optional, so only a value's kind says what it is.
struct Operands(std::iter::Peekable<std::vec::IntoIter<(Value, Span)>>);

impl Operands {
    /// Gives `None` if one of the operands is not known in this pass.
    fn evaluate(assembler: &mut Assembler, operands: &[ExprId]) -> Option<Operands> {
        let values: Vec<(Value, Span)> =
            operands.iter().map(|&operand| (assembler.for_display(operand), assembler.span_of(operand))).collect();
        values.iter().all(|(value, _)| value.is_settled()).then(|| Operands(values.into_iter().peekable()))
    }

    fn optional_name(&mut self) -> Option<String> {
        let (name, _): (Value, Span) = self.0.next_if(|(value, _)| matches!(value, Value::Text(_)))?;
        Some(String::from_utf8_lossy(text(&name).ok()?).into_owned())
    }

    fn name(&mut self) -> Fallible<String> {
        Ok(self.optional_name().ok_or_else(|| Diagnostic::error("the first operand must be a file's name"))?)
    }

    fn optional_address(&mut self, greatest: u32) -> Fallible<Option<u32>> {
        let Some((value, span)) = self.0.next() else { return Ok(None) };
        match integer(&value).map_err(|error| error.at(span))? as u32 {
            address if address <= greatest => Ok(Some(address)),
            _ => {
                Err(Diagnostic::error(format!("this address must be 0 to ${greatest:x}, not {value}")).at(span).into())
            }
        }
    }

    fn address(&mut self, greatest: u32, what: &str) -> Fallible<u32> {
        Ok(self.optional_address(greatest)?.ok_or_else(|| Diagnostic::error(format!("{what} is missing")))?)
    }

    fn finish(mut self) -> Fallible {
        self.0.next().map_or(Ok(()), |(_, span)| Err(Diagnostic::error("this is one operand too many").at(span).into()))
    }
}

/// `SAVE ["name",] start, end [, execution [, reload]]`
pub(super) fn save(assembler: &mut Assembler, operands: &[ExprId]) -> Fallible {
    let Some(mut operands) = Operands::evaluate(assembler, operands) else { return Ok(()) };
    let name: Option<String> = operands.optional_name().filter(|name| !name.is_empty());
    let start: u32 = operands.address(MEMORY_SIZE - 1, "the start address")?;
    let end: u32 = operands.address(MEMORY_SIZE, "the end address")?;
    let execution_address: u32 = operands.optional_address(GREATEST_ADDRESS)?.unwrap_or(start);
    let load_address: u32 = operands.optional_address(GREATEST_ADDRESS)?.unwrap_or(start);
    operands.finish()?;
    let range: std::ops::Range<usize> = memory::ordered(start as usize, end as usize)?;
    if name.is_none() && std::mem::replace(&mut state(assembler).pass.has_unnamed_save, true) {
        return Err(Diagnostic::error("only one `SAVE` can go without a file's name").into());
    }
    if listing::is_verbose(assembler) {
        let shown: String = name.clone().or_else(|| settings(assembler).output_name.clone()).unwrap_or_default();
        assembler.print(format!("Saving file '{shown}'\n").bytes());
    }
    assembler.spend(range.len() / 4);
    let site: Option<Site> = Some(assembler.site());
    let file = SavedFile { name, bytes: Vec::new(), load_address, execution_address, disc_only: false, site };
    memory::record(assembler, Action::Save(range, file));
    Ok(())
}

fn put(assembler: &mut Assembler, name: String, bytes: Vec<u8>, load_address: u32, execution_address: u32) {
    assembler.spend(bytes.len() / 4);
    let site: Option<Site> = Some(assembler.site());
    let file = SavedFile { name: Some(name), bytes, load_address, execution_address, disc_only: true, site };
    memory::record(assembler, Action::Put(file));
}

/// `"host name", ["name",] load [, execution]`
fn put_converted(assembler: &mut Assembler, operands: &[ExprId], convert: fn(&[u8]) -> Vec<u8>) -> Fallible {
    let span: Span = assembler.span_of(operands[0]);
    let Some(mut operands) = Operands::evaluate(assembler, operands) else { return Ok(()) };
    let host_name: String = operands.name()?;
    let name: String = operands.optional_name().unwrap_or_else(|| host_name.clone());
    let load_address: u32 = operands.address(GREATEST_ADDRESS, "the load address")?;
    let execution_address: u32 = operands.optional_address(GREATEST_ADDRESS)?.unwrap_or(load_address);
    operands.finish()?;
    let bytes: Rc<Vec<u8>> = assembler.load_binary(host_name.as_bytes(), span)?;
    put(assembler, name, convert(&bytes), load_address, execution_address);
    Ok(())
}

pub(super) fn put_file(assembler: &mut Assembler, operands: &[ExprId]) -> Fallible {
    put_converted(assembler, operands, <[u8]>::to_vec)
}

pub(super) fn put_text(assembler: &mut Assembler, operands: &[ExprId]) -> Fallible {
    put_converted(assembler, operands, |text| with_line_end(text, b'\r', &[b"\r\n", b"\n\r"]))
}

/// `text` with `end` for each of its `pairs`, and for every other CR and LF.
fn with_line_end(mut text: &[u8], end: u8, pairs: &[&[u8; 2]]) -> Vec<u8> {
    let mut converted = Vec::<u8>::with_capacity(text.len());
    while let [byte, rest @ ..] = text {
        converted.push(if matches!(byte, b'\r' | b'\n') { end } else { *byte });
        text = pairs.iter().find_map(|&pair| text.strip_prefix(pair)).unwrap_or(rest);
    }
    converted
}

/// `PUTBASIC "host name" [, "name"]`
pub(super) fn put_basic(assembler: &mut Assembler, operands: &[ExprId]) -> Fallible {
    let span: Span = assembler.span_of(operands[0]);
    let Some(mut operands) = Operands::evaluate(assembler, operands) else { return Ok(()) };
    let host_name: String = operands.name()?;
    let name: String = operands.optional_name().unwrap_or_else(|| host_name.clone());
    operands.finish()?;
    let listing: Vec<u8> = with_line_end(&assembler.load_binary(host_name.as_bytes(), span)?, b'\n', &[b"\r\n"]);
    assembler.spend(listing.len());
    match bbc_basic::tokenise(&listing) {
        Ok(program) => put(assembler, name, program, BASIC_LOAD_ADDRESS, BASIC_EXECUTION_ADDRESS),
        Err(bbc_basic::Fault { line, message }) => {
            // The listing becomes a source only now, so that the error can show the line.
            let file: FileId = assembler.add_quoted_file(host_name, listing);
            let error = Diagnostic::error(message).at(assembler.sources().file(file).span(line));
            return Err(assembler.stop(error.also(span, "the program is read here")));
        }
    }
    Ok(())
}
