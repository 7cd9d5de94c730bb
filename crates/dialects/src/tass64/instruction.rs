//! Instructions. An operand is a value that carries its addressing mode, so the opcode is chosen when the line runs.

use rasterline_asm::syntax::{Instruction, Parser, Shape};
use rasterline_asm::{Assembler, Fallible, Value, modes};
use rasterline_isa::{Cpu, Mnemonic, Mode};
use rasterline_object::AddressSize;
use rasterline_source::{Diagnostic, Span};

use super::arguments::{Action, Arguments, plain};
use super::branches::{Branch, Reach, emit_instruction};
use super::numbers::{converted, fitted};
use super::object::{Modes, Object, error, expected, is_unknown, items, object};
use super::operators::{marked, split_modes};
use super::settings::Verdict;
use super::state::{complain, needed, notes, now};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Operation {
    Plain(Mnemonic),
    AlwaysTaken(Mnemonic),
    /// `ina` and `dea`.
    OnAccumulator(Mnemonic),
    /// The first operand is a register, whose letter completes this mnemonic.
    Generic(&'static str),
    /// The first operand is a bit, whose number completes this mnemonic.
    OfBit(&'static str),
}

/// Names for instructions beside their usual ones.
#[rustfmt::skip]
const ALIASES: [(&[u8; 3], Mnemonic); 17] = {
    use Mnemonic::*;
    [
        (b"blt", Bcc), (b"bge", Bcs), (b"shl", Asl), (b"shr", Lsr), (b"cpa", Cmp), (b"clr", Stz), (b"hlt", Stp),
        (b"asr", Alr), (b"isb", Isc), (b"ins", Isc), (b"lds", Las), (b"lae", Las), (b"shs", Tas), (b"ahx", Sha),
        (b"axs", Sbx), (b"dcm", Dcp), (b"xaa", Ane),
    ]
};

/// What `word`, in lower case, means on `cpu`.
pub(super) fn operation(word: [u8; 3], cpu: Cpu) -> Option<Operation> {
    let named = |word: [u8; 3]| {
        let alias = || ALIASES.iter().find(|(alias, _)| **alias == word).map(|&(_, mnemonic)| mnemonic);
        Mnemonic::from_name(&word).or_else(alias).filter(|&mnemonic| cpu.has(mnemonic))
    };
    let of_bit = |name: &'static str| cpu.has(Mnemonic::Rmb0).then_some(Operation::OfBit(name));
    match &word {
        b"ldr" => Some(Operation::Generic("ld")),
        b"str" => Some(Operation::Generic("st")),
        b"psh" => Some(Operation::Generic("ph")),
        b"pul" => Some(Operation::Generic("pl")),
        b"orr" => Some(Operation::Generic("or")),
        b"ina" => cpu.is_cmos().then_some(Operation::OnAccumulator(Mnemonic::Inc)),
        b"dea" => cpu.is_cmos().then_some(Operation::OnAccumulator(Mnemonic::Dec)),
        b"rmb" => of_bit("rmb"),
        b"smb" => of_bit("smb"),
        b"bbr" => of_bit("bbr"),
        b"bbs" => of_bit("bbs"),
        &[b'g', second, third] => named([b'b', second, third])
            .filter(|&branch| cpu.encode(branch, Mode::Relative).is_some())
            .map(Operation::AlwaysTaken),
        _ => named(word).map(Operation::Plain),
    }
}

/// The three letters of what may be a mnemonic, in lower case.
pub(super) fn letters(parser: &mut Parser<'_>, word: &[u8]) -> Option<[u8; 3]> {
    let letters: [u8; 3] = word.try_into().ok()?;
    let lower: [u8; 3] = letters.map(|letter| letter.to_ascii_lowercase());
    (lower.iter().all(u8::is_ascii_lowercase) && (lower == letters || !notes(parser).settings.is_case_sensitive))
        .then_some(lower)
}

/// The parser stands after the mnemonic.
pub(super) fn parse(parser: &mut Parser<'_>, operation: Operation) -> Fallible<Action> {
    let is_turbo: bool = notes(parser).settings.is_turbo_compatible;
    let (size, length): (Option<AddressSize>, usize) = match (parser.skip_spaces(), parser.peek_at(1) | 0x20) {
        (b'@', b'b') => (Some(AddressSize::ZeroPage), 2),
        (b'@', b'w') => (Some(AddressSize::Absolute), 2),
        (b'@', b'l') => return error("`@l` is for the 65816, for which rasterline does not assemble"),
        (b'!', _) if is_turbo => (Some(AddressSize::Absolute), 1),
        _ => (None, 0),
    };
    parser.advance(length);
    let operands = Arguments::operands(parser)?;
    plain(move |assembler| {
        let operands: Vec<(Value, Span)> = operands.evaluate(assembler);
        repeated(assembler, operation, size, &operands)
    })
}

/// A list among the operands gives an instruction for each of its items.
fn repeated(
    assembler: &mut Assembler,
    operation: Operation,
    size: Option<AddressSize>,
    operands: &[(Value, Span)],
) -> Fallible {
    let lengths = || operands.iter().filter_map(|(value, _)| items(value)).map(<[Value]>::len);
    let Some(length) = lengths().find(|&length| length != 1).or(lengths().next()) else {
        return single(assembler, operation, size, operands);
    };
    if lengths().any(|other| other != length && other != 1) {
        return error("these lists have different lengths");
    }
    (0..length).try_for_each(|place| {
        assembler.spend(operands.len());
        let item = |(value, span): &(Value, Span)| {
            (items(value).map_or(value, |all| &all[place.min(all.len() - 1)]).clone(), *span)
        };
        repeated(assembler, operation, size, &operands.iter().map(item).collect::<Vec<(Value, Span)>>())?;
        assembler.go_on()
    })
}

fn register(value: &Value) -> Option<u8> {
    if let Some(&Object::Register(letter)) = object(value) { Some(letter) } else { None }
}

fn spelled(assembler: &Assembler, name: &[u8]) -> Fallible<Mnemonic> {
    let mnemonic: Option<Mnemonic> = Mnemonic::from_name(name).filter(|&mnemonic| assembler.cpu().has(mnemonic));
    mnemonic.map_or_else(|| error(format!("the {} has no `{}`", assembler.cpu(), name.escape_ascii())), Ok)
}

fn single(
    assembler: &mut Assembler,
    operation: Operation,
    size: Option<AddressSize>,
    operands: &[(Value, Span)],
) -> Fallible {
    use Mnemonic::{Adc, And, Bit, Cmp, Eor, Sbc};
    let first: Option<u8> = operands.first().and_then(|(value, _)| register(value));
    let (mnemonic, operands): (Mnemonic, &[(Value, Span)]) = match (operation, first, operands) {
        (Operation::OnAccumulator(mnemonic), _, []) => return on_register(assembler, mnemonic, b'a'),
        (Operation::OnAccumulator(_), ..) => return error("this instruction takes no operand"),
        (Operation::Generic(_) | Operation::OfBit(_), _, [(Value::Unknown, _), ..]) => {
            needed(assembler, Value::Unknown);
            return Ok(());
        }
        (Operation::Generic(stem), Some(letter), [_, rest @ ..]) => {
            (spelled(assembler, &[stem.as_bytes(), &[letter]].concat())?, rest)
        }
        (Operation::Generic(_), ..) => return error("this instruction needs a register first, such as `a` or `x`"),
        (Operation::OfBit(stem), _, [(bit, span), rest @ ..]) => {
            let bit: i64 = fitted(assembler, bit, 3, false).map_err(|error| error.at(*span))?;
            (spelled(assembler, format!("{stem}{bit}").as_bytes())?, rest)
        }
        (Operation::OfBit(_), ..) => return error("this instruction needs a bit's number first"),
        (Operation::Plain(mnemonic @ (Adc | And | Bit | Cmp | Eor | Sbc)), Some(b'a'), [_, rest @ ..])
            if !rest.is_empty() =>
        {
            (mnemonic, rest)
        }
        (Operation::Plain(Cmp), Some(letter), [_, rest @ ..]) if !rest.is_empty() => {
            (spelled(assembler, &[b'c', b'p', letter])?, rest)
        }
        (Operation::Plain(mnemonic) | Operation::AlwaysTaken(mnemonic), ..) => (mnemonic, operands),
    };
    let reach: Reach = match operation {
        _ if size == Some(AddressSize::ZeroPage) => Reach::Short,
        Operation::AlwaysTaken(_) => Reach::AlwaysTaken,
        _ => Reach::Usual,
    };
    let cpu: Cpu = assembler.cpu();
    match (operands, cpu.encode(mnemonic, Mode::Relative), cpu.encode(mnemonic, Mode::ZeroPageRelative)) {
        ([], ..) => {
            let accumulator =
                cpu.encode(mnemonic, Mode::Accumulator).filter(|_| !matches!(mnemonic, Mnemonic::Inc | Mnemonic::Dec));
            let opcode: u8 = cpu
                .encode(mnemonic, Mode::Implied)
                .or(accumulator)
                .ok_or_else(|| missing(assembler, mnemonic, Shape::None, None))?;
            emit_instruction(assembler, &[opcode], None, assembler.site().span);
            Ok(())
        }
        ([(target, span)], Some(opcode), _) => {
            Branch { opcode, tested: None, reach }.assemble(assembler, target, *span)
        }
        ([(tested, at), (target, span)], _, Some(opcode)) => {
            let tested: Option<i64> =
                converted(assembler, tested.clone(), *at, |assembler, value| fitted(assembler, value, 8, false));
            Branch { opcode, tested: Some(tested.unwrap_or(0) as u8), reach }.assemble(assembler, target, *span)
        }
        ([(only, span)], ..) => match register(only) {
            Some(letter) => on_register(assembler, mnemonic, letter),
            None => addressed(assembler, mnemonic, size, only, *span),
        },
        ([(address, span), (index, at)], ..) => match register(index) {
            Some(letter) => marked(assembler, address, letter)
                .and_then(|operand| addressed(assembler, mnemonic, size, &operand, *span)),
            None if is_unknown(index) => addressed(assembler, mnemonic, size, index, *span),
            None => expected("an index register", index).map_err(|error| error.at(*at).into()),
        },
        _ => error(format!("`{mnemonic}` has too many operands")),
    }
}

fn missing(assembler: &Assembler, mnemonic: Mnemonic, shape: Shape, size: Option<AddressSize>) -> Diagnostic {
    assembler.explain_missing_opcode(Instruction { mnemonic, shape, size, operand: None })
}

/// `asl a`, and the likes of `inc x` for `inx` and `lda y` for `tya`.
fn on_register(assembler: &mut Assembler, mnemonic: Mnemonic, letter: u8) -> Fallible {
    let other: Option<[u8; 3]> = match (mnemonic.name().as_bytes(), letter) {
        (b"inc", b'x' | b'y') => Some([b'i', b'n', letter]),
        (b"dec", b'x' | b'y') => Some([b'd', b'e', letter]),
        (&[b'l', b'd', to], _) => Some([b't', letter, to]),
        (&[b's', b't', from], b's') => Some([b't', from, letter]),
        _ => None,
    };
    let cpu: Cpu = assembler.cpu();
    let opcode: Option<u8> = match other {
        Some(name) => Mnemonic::from_name(&name).and_then(|other| cpu.encode(other, Mode::Implied)),
        None => cpu.encode(mnemonic, Mode::Accumulator).filter(|_| letter == b'a'),
    };
    let fault = || {
        Diagnostic::error(format!("on the {cpu}, `{mnemonic}` cannot take the register `{}`", char::from(letter)))
            .note("that is what this name means where no symbol has it")
    };
    emit_instruction(assembler, &[opcode.ok_or_else(fault)?], None, assembler.site().span);
    Ok(())
}

#[inline]
fn opcode(cpu: Cpu, mnemonic: Mnemonic, mode: Mode) -> Option<u8> {
    match (mnemonic, mode, cpu) {
        (Mnemonic::Brk, Mode::Immediate, _) => Some(0),
        (Mnemonic::Lax, Mode::Immediate, _) => cpu.encode(Mnemonic::Lxa, mode),
        (Mnemonic::Nop, Mode::Immediate, Cpu::Rockwell65c02 | Cpu::Wdc65c02) => Some(0x82),
        (Mnemonic::Nop, Mode::ZeroPage, Cpu::Rockwell65c02 | Cpu::Wdc65c02) => Some(0x44),
        (Mnemonic::Nop, Mode::ZeroPageX, Cpu::Rockwell65c02 | Cpu::Wdc65c02) => Some(0x54),
        (Mnemonic::Nop, Mode::Absolute, Cpu::Rockwell65c02 | Cpu::Wdc65c02) => Some(0xDC),
        _ => cpu.encode(mnemonic, mode),
    }
}

/// How an operand's marks are written, and the size that `,b`, `,k` or `,d` among them insists on.
fn shape_of(marks: &[u8]) -> Fallible<(Shape, Option<AddressSize>)> {
    let (marks, size): (&[u8], Option<AddressSize>) = match marks {
        [Modes::IMMEDIATE, b'd', rest @ ..] | [b'd', rest @ ..] => (rest, Some(AddressSize::ZeroPage)),
        [Modes::IMMEDIATE, b'b' | b'k', rest @ ..] | [b'b' | b'k', rest @ ..] => (rest, Some(AddressSize::Absolute)),
        _ => (marks, None),
    };
    let shape: Shape = match marks {
        [] => Shape::Plain,
        [Modes::IMMEDIATE | Modes::SIGNED] => Shape::Immediate,
        b"x" => Shape::IndexedX,
        b"y" => Shape::IndexedY,
        b"(" => Shape::Indirect,
        b"x(" => Shape::IndirectX,
        b"(y" => Shape::IndirectY,
        _ if marks.iter().any(|mark| b"[srz".contains(mark)) => {
            return error(
                "this addressing mode is for the 65816 or another CPU for which rasterline does not assemble",
            );
        }
        _ => {
            return Err(Diagnostic::error("there is no such addressing mode")
                .help("indirect operands are `(zp,x)` and `(zp),y`")
                .into());
        }
    };
    Ok((shape, size))
}

fn addressed(
    assembler: &mut Assembler,
    mnemonic: Mnemonic,
    size: Option<AddressSize>,
    operand: &Value,
    span: Span,
) -> Fallible {
    let (marks, value): (Modes, Value) = split_modes(operand).unwrap_or_else(|| (Modes::default(), operand.clone()));
    let (shape, own_size): (Shape, Option<AddressSize>) = shape_of(marks.marks()).map_err(|error| error.at(span))?;
    let bits: u32 = if shape == Shape::Immediate { 8 } else { 16 };
    let is_signed: bool = marks.marks() == [Modes::SIGNED];
    let label: Option<i64> = if let Some(Object::Code(code)) = object(&value) { Some(code.base) } else { None };
    let number: Option<i64> =
        converted(assembler, value, span, |assembler, value| fitted(assembler, value, bits, is_signed));
    let forced: Option<Forced> = size.or(own_size).map(|size| Forced { size, is_by_mark: own_size.is_some() });
    // The mode of an unknown value is unknown too.
    if encode(assembler, mnemonic, Operand { shape, number, label }, forced, span)? || is_unknown(operand) {
        return Ok(());
    }
    Err(missing(assembler, mnemonic, shape, size.or(own_size)).into())
}

#[derive(Clone, Copy)]
pub(super) struct Operand {
    pub(super) shape: Shape,
    /// `None` while it is not known.
    pub(super) number: Option<i64>,
    /// The address of the label that it counts from.
    pub(super) label: Option<i64>,
}

/// A size that the source insists on.
#[derive(Clone, Copy)]
pub(super) struct Forced {
    size: AddressSize,
    /// The operand has `,b`, `,k` or `,d`, and so does not count from the direct page.
    is_by_mark: bool,
}

/// Adds the instruction, and says whether it has an opcode.
#[inline]
pub(super) fn encode(
    assembler: &mut Assembler,
    mnemonic: Mnemonic,
    Operand { shape, number, label }: Operand,
    forced: Option<Forced>,
    span: Span,
) -> Fallible<bool> {
    let (size, cpu, (short, long)) = (forced.map(|forced| forced.size), assembler.cpu(), modes(shape));
    let long: Option<u8> = opcode(cpu, mnemonic, long).filter(|_| long != short && size != Some(AddressSize::ZeroPage));
    let short: Option<u8> = opcode(cpu, mnemonic, short).filter(|_| size != Some(AddressSize::Absolute));
    let is_immediate: bool = shape == Shape::Immediate;
    // An index wraps round within the page, so it is the label that decides and not what has been added to it.
    let base: Option<i64> =
        label.filter(|_| matches!(shape, Shape::IndexedX | Shape::IndexedY | Shape::IndirectX) || long.is_none());
    let ignores_page: bool = is_immediate || forced.is_some_and(|forced| forced.is_by_mark);
    let page: Option<i64> = if ignores_page { Some(0) } else { now(assembler).direct_page };
    let in_page = |address: i64| page.is_some_and(|page| (page..page + 0x100).contains(&address));
    let is_short: bool = number.is_some_and(|number| is_immediate || in_page(base.unwrap_or(number)));
    let address: Option<i64> = number.filter(|_| !is_immediate);
    let [low, high, ..]: [u8; 8] = number.unwrap_or(0).to_le_bytes();
    match (short, long) {
        (Some(opcode), _) if is_short || long.is_none() => {
            emit_instruction(assembler, &[opcode, low.wrapping_sub(page.unwrap_or(0) as u8)], address, span);
            match address {
                Some(address) if !is_short => {
                    let shown = Value::integer(base.unwrap_or(address));
                    let fault = Diagnostic::error(format!("{shown} is not a zero-page address"));
                    return Err(fault.at(span).note("this operand is one byte").into());
                }
                Some(address) if !in_page(address) => {
                    let message: String = "this address wraps round in zero page".to_owned();
                    complain(assembler, "wrap-dpage", Verdict::Warning, message);
                }
                _ => {}
            }
        }
        (_, Some(opcode)) => emit_instruction(assembler, &[opcode, low, high], address, span),
        _ => return Ok(false),
    }
    Ok(true)
}
