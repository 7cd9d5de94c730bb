//! The encoder: from a mnemonic, an operand's shape and its value to an opcode.

use rasterline_isa::{Cpu, Mnemonic, Mode, Opcode, Standing};
use rasterline_object::{AddressSize, BinaryOperator, Field, RowKind};
use rasterline_source::{Diagnostic, Span};

use crate::emit::output::Place;
use crate::syntax::{Expr, ExprId, Instruction, Shape};
use crate::values::operand::second_mode;
use crate::{Assembler, Fallible, Operand, Value, Width};

/// What has to be checked about an operand once its value is known.
#[derive(Clone, Copy, Debug)]
pub(crate) struct OperandUse {
    pub(crate) cpu: Cpu,
    pub(crate) opcode: u8,
    /// Both a short and a long form were on offer.
    pub(crate) had_choice: bool,
    pub(crate) guess: AddressSize,
}

/// The short and the long mode that a shape can stand for.
#[inline]
pub const fn modes(shape: Shape) -> (Mode, Mode) {
    match shape {
        Shape::None => (Mode::Implied, Mode::Accumulator),
        Shape::Accumulator => (Mode::Accumulator, Mode::Accumulator),
        Shape::Immediate => (Mode::Immediate, Mode::Immediate),
        Shape::Plain => (Mode::ZeroPage, Mode::Absolute),
        Shape::IndexedX => (Mode::ZeroPageX, Mode::AbsoluteX),
        Shape::IndexedY => (Mode::ZeroPageY, Mode::AbsoluteY),
        Shape::Indirect => (Mode::ZeroPageIndirect, Mode::Indirect),
        Shape::IndirectX => (Mode::IndirectX, Mode::AbsoluteIndirectX),
        Shape::IndirectY => (Mode::IndirectY, Mode::IndirectY),
        Shape::Pair => (Mode::ZeroPageRelative, Mode::ZeroPageRelative),
    }
}

/// The opcodes on offer for an instruction.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Forms {
    /// The only one, or the long one.
    pub(crate) any: u8,
    /// The short one, where there are two.
    short: Option<u8>,
    /// The source chose the size.
    is_forced: bool,
}

impl Forms {
    #[inline]
    const fn of(cpu: Cpu, mnemonic: Mnemonic, shape: Shape, size: Option<AddressSize>) -> Option<Forms> {
        let (short, long): (Mode, Mode) = modes(shape);
        let short_opcode: Option<u8> =
            if matches!(size, Some(AddressSize::Absolute)) { None } else { cpu.encode(mnemonic, short) };
        let has_long: bool = long as u8 != short as u8 && !matches!(size, Some(AddressSize::ZeroPage));
        let only: Option<u8> = match (short_opcode, if has_long { cpu.encode(mnemonic, long) } else { None }, shape) {
            (short, Some(any), _) => return Some(Forms { any, short, is_forced: size.is_some() }),
            (None, None, Shape::Plain) if size.is_none() => cpu.encode(mnemonic, Mode::Relative),
            (None, None, Shape::Immediate) if matches!(mnemonic, Mnemonic::Lax) => cpu.encode(Mnemonic::Lxa, short),
            (only, None, _) => only,
        };
        if let Some(any) = only { Some(Forms { any, short: None, is_forced: size.is_some() }) } else { None }
    }

    /// The forms of an instruction that every CPU has and every dialect takes, which a bare `asl` is not.
    #[inline]
    pub(crate) fn universal(mnemonic: Mnemonic, shape: Shape) -> Option<Forms> {
        const SHAPES: [Shape; 6] =
            [Shape::None, Shape::Immediate, Shape::Plain, Shape::IndexedX, Shape::IndexedY, Shape::IndirectY];
        type Table = [[Option<Forms>; Shape::Pair as usize + 1]; Mnemonic::ALL.len()];
        static TABLE: Table = {
            let mut table: Table = [[None; _]; _];
            let mut index: usize = 0;
            while index < Mnemonic::ALL.len() * SHAPES.len() {
                let mnemonic = Mnemonic::ALL[index / SHAPES.len()];
                let shape: Shape = SHAPES[index % SHAPES.len()];
                if !matches!(shape, Shape::None) || Cpu::Nmos6502.encode(mnemonic, Mode::Implied).is_some() {
                    table[mnemonic as usize][shape as usize] = Forms::of(Cpu::Nmos6502, mnemonic, shape, None);
                }
                index += 1;
            }
            table
        };
        TABLE[mnemonic as usize][shape as usize]
    }
}

impl Assembler {
    #[inline]
    pub(crate) fn assemble_instruction(&mut self, instruction: Instruction) -> Fallible {
        let Some(forms) = Forms::of(self.cpu, instruction.mnemonic, instruction.shape, instruction.size) else {
            return self.assemble_without_own_form(instruction);
        };
        let Some(operand) = instruction.operand else {
            self.emit_opcode(self.cpu.decode(forms.any));
            return Ok(());
        };
        if instruction.shape == Shape::Pair {
            return self.assemble_bit_branch(self.cpu.decode(forms.any), operand);
        }
        let early_reads: u32 = self.early_reads();
        let value: Value = self.evaluate(operand);
        if value.as_object::<Operand>().is_some() {
            return self.assemble_with_argument(instruction, &value, self.span_of(operand));
        }
        let opcode: Opcode = self.encode(forms, value, self.span_of(operand), early_reads)?;
        if opcode.mode == Mode::ZeroPage && forms.short.is_some() {
            self.lint_missing_hash(opcode, operand);
        }
        Ok(())
    }

    /// `sbx argument` has no opcode as it is written, but has one if the argument is immediate.
    #[cold]
    fn assemble_without_own_form(&mut self, instruction: Instruction) -> Fallible {
        if let Some(operand) = instruction.operand
            && let Expr::Symbol(reference) = self.expr(operand)
            && self.find_symbol(reference).is_some_and(|id| self.symbol_value(id).as_object::<Operand>().is_some())
        {
            let value: Value = self.evaluate(operand);
            return self.assemble_with_argument(instruction, &value, self.span_of(operand));
        }
        Err(self.explain_missing_opcode(instruction).into())
    }

    /// Adds an instruction whose operand, written at `span`, has come to an [`Operand`] with a shape of its own.
    #[cold]
    pub(crate) fn assemble_with_argument(&mut self, written: Instruction, argument: &Value, span: Span) -> Fallible {
        let operand: Option<&Operand> = argument.as_object().filter(|_| written.shape == Shape::Plain);
        let Operand { shape, value } = operand.cloned().ok_or_else(|| second_mode(argument).at(span))?;
        let forms = Forms::of(self.cpu, written.mnemonic, shape, written.size)
            .ok_or_else(|| self.explain_missing_opcode(Instruction { shape, ..written }))?;
        self.encode(forms, value, span, self.early_reads()).map(drop)
    }

    /// Chooses among `forms` and adds the instruction. `early_reads` is the count from before its operand, written at
    /// `span`, was evaluated.
    #[inline(always)]
    pub(crate) fn encode(&mut self, forms: Forms, mut value: Value, span: Span, early_reads: u32) -> Fallible<Opcode> {
        if let Value::Real(_) | Value::Text(_) = value {
            let integer: Fallible<Value> = self.to_integer(&value).map(Value::integer);
            value = self.value_or_report(integer, span);
        }
        let had_choice: bool = forms.short.is_some();
        let guess: AddressSize = match forms.short {
            Some(short) => self.operand_size(&value, short, forms.any, span),
            None => AddressSize::Absolute,
        };
        let opcode: Opcode =
            self.cpu.decode(forms.short.filter(|_| guess == AddressSize::ZeroPage).unwrap_or(forms.any));
        if guess == AddressSize::ZeroPage && self.early_reads() != early_reads {
            self.note_narrowed();
        }

        if let Value::Integer(_, width @ (Width::Byte | Width::Word | Width::Long)) = value {
            // A forced size wins over the operand's own, and the operand of a branch or a bit instruction has no say.
            let is_overruled: bool =
                forms.is_forced || opcode.mode == Mode::Relative || opcode.byte & 7 == 7 && self.cpu.is_cmos();
            if !is_overruled {
                self.width_demanded(opcode, width, span);
            }
        }

        let (field, checks): (Field, Option<OperandUse>) = match opcode.mode {
            Mode::Immediate => (Field::little(1, self.rules.immediate), None),
            Mode::Relative => {
                value = self.displacement(value, 2)?;
                (Field::little(1, self.rules.branch), None)
            }
            mode => {
                let checks = OperandUse { cpu: self.cpu, opcode: opcode.byte, had_choice, guess };
                if let Value::Integer(address, width) = value {
                    if address < 0 && !(had_choice && width == Width::Natural) {
                        self.wrap_operand(&mut value, mode.operand_size());
                    }
                    self.check_operand(checks, &value, self.site_of(span));
                    if width == Width::Unsure && had_choice {
                        self.lint_forward_absolute(&value, self.site_of(span));
                    }
                }
                (Field { size: mode.operand_size(), ..Field::ADDRESS }, Some(checks))
            }
        };
        if let Some(place) = self.emit_opcode(opcode) {
            self.put(place, value, field, span, checks);
        }
        Ok(opcode)
    }

    /// In a dialect whose numbers wrap, a small negative operand of `size` bytes counts down from the top.
    #[inline]
    pub(crate) fn wrap_operand(&self, value: &mut Value, size: u8) {
        let range: i64 = 1 << (8 * size);
        if let Value::Integer(address @ ..0, _) = value
            && self.rules.numbers_wrap
            && *address >= -range / 2
        {
            *address += range;
        }
    }

    /// From the end of an instruction of `size` bytes that starts here, to `target`.
    #[inline]
    fn displacement(&mut self, target: Value, size: u8) -> Fallible<Value> {
        let next: Value = self.ahead(size);
        self.binary(BinaryOperator::Subtract, target, next)
    }

    /// Adds the opcode and room for its operand, and gives the operand's place.
    #[inline(always)]
    pub(crate) fn emit_opcode(&mut self, opcode: Opcode) -> Option<Place> {
        let cmos: bool = self.cpu.is_cmos();
        if opcode.standing != Standing::Documented || cmos {
            self.note_unusual_opcode(opcode);
        }
        let place: Place = self.emit_short([opcode.byte, 0, 0], opcode.size(), RowKind::Instruction { cmos })?;
        Some(Place { offset: place.offset + 1, ..place })
    }

    /// Looks at an instruction whose bytes the dialect adds itself, and at the address that it uses.
    #[inline]
    pub fn note_instruction(&mut self, opcode: Opcode, address: Option<i64>, span: Span) {
        if opcode.standing != Standing::Documented || self.cpu.is_cmos() {
            self.note_unusual_opcode(opcode);
        }
        if let Some(address) = address {
            let operand =
                OperandUse { cpu: self.cpu, opcode: opcode.byte, had_choice: false, guess: AddressSize::Absolute };
            self.check_operand(operand, &Value::integer(address), self.site_of(span));
        }
    }

    fn assemble_bit_branch(&mut self, opcode: Opcode, operands: ExprId) -> Fallible {
        let Expr::List(both) = self.expr(operands) else { return Ok(()) };
        let address: ExprId = self.item(both, 0);
        let target: ExprId = self.item(both, 1);
        let address_value: Value = self.evaluate(address);
        let target_value: Value = self.evaluate(target);
        let displacement: Value = self.displacement(target_value, 3)?;
        if let Some(place) = self.emit_opcode(opcode) {
            self.put(place, address_value, Field::ZERO_PAGE, self.span_of(address), None);
            let second = Place { offset: place.offset + 1, ..place };
            self.put(second, displacement, Field::little(1, self.rules.branch), self.span_of(target), None);
        }
        Ok(())
    }

    #[cold]
    pub fn explain_missing_opcode(&self, instruction: Instruction) -> Diagnostic {
        let Instruction { mnemonic, shape, size, .. }: Instruction = instruction;
        let offers = |cpu: Cpu, instruction: Instruction| Forms::of(cpu, mnemonic, shape, instruction.size).is_some();
        let written: String = format!("{mnemonic} {}", modes(shape).1.pattern());
        if size.is_some() && offers(self.cpu, Instruction { size: None, ..instruction }) {
            let form: &str = if size == Some(AddressSize::ZeroPage) { "zero-page" } else { "absolute" };
            return Diagnostic::error(format!("`{mnemonic}` has no {form} form with this operand"))
                .help("do not force its size");
        }
        let forms: Vec<String> = self
            .cpu
            .modes(mnemonic)
            .map(|mode| format!("`{}`", format!("{mnemonic} {}", mode.pattern()).trim_end()))
            .collect();
        let other: Option<Cpu> =
            Cpu::ALL.into_iter().find(|&cpu| offers(cpu, Instruction { size: None, ..instruction }));
        let error = Diagnostic::error(match other {
            _ if forms.is_empty() => format!("the {} has no `{mnemonic}`", self.cpu),
            _ if shape == Shape::None => format!("`{mnemonic}` needs an operand"),
            Some(_) => format!("the {} has no `{written}`", self.cpu),
            None if forms.len() == 1 && self.cpu.encode(mnemonic, Mode::Implied).is_some() => {
                return Diagnostic::error(format!("`{mnemonic}` takes no operand"));
            }
            None => format!("there is no `{written}`"),
        });
        let error: Diagnostic =
            if forms.is_empty() { error } else { error.note(format!("its forms are {}", forms.join(", "))) };
        match other.or_else(|| Cpu::ALL.into_iter().find(|cpu| forms.is_empty() && cpu.has(mnemonic))) {
            Some(cpu) => error.help(format!("the {cpu} has it; choose that CPU in the source, or with `--cpu {cpu}`")),
            None => error,
        }
    }
}
