//! Branches, which may become jumps: by `--long-branch`, or because they are written as always taken, like `gne`.

use rasterline_asm::{Assembler, Fallible, Value};
use rasterline_object::{Accepts, Field, RowKind};
use rasterline_source::{Diagnostic, Span};

use super::memory::{RETURNS, counter, emit};
use super::names::this_run;
use super::numbers::{converted, fitted};
use super::object::{Code, Entity, Object, Shared, object};
use super::sequences::extent_of;
use super::settings::Verdict;
use super::state::{Pass, Position, complain, now, state};

const JMP: u8 = 0x4C;
const BRA: u8 = 0x80;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Reach {
    /// Forced by `@b`.
    Short,
    Usual,
    AlwaysTaken,
}

#[derive(Clone, Copy)]
pub(super) struct Branch {
    pub(super) opcode: u8,
    /// The address that `bbr` and `bbs` test.
    pub(super) tested: Option<u8>,
    pub(super) reach: Reach,
}

/// Adds one instruction. `address` is the one in memory that it uses.
pub(super) fn emit_instruction(assembler: &mut Assembler, bytes: &[u8], address: Option<i64>, span: Span) {
    let cpu = assembler.cpu();
    let &mut Pass { at: Position { is_virtual, .. }, flipped_bits, .. } = now(assembler);
    if !is_virtual {
        assembler.note_instruction(cpu.decode(bytes[0]), address, span);
    }
    let is_whole: bool = usize::from(cpu.decode(bytes[0]).size()) == bytes.len() && flipped_bits == 0;
    emit(assembler, bytes, if is_whole { RowKind::Instruction { cmos: cpu.is_cmos() } } else { RowKind::Data });
}

/// From one address to another, round the end of memory if that is nearer.
fn distance(from: i64, to: i64) -> i64 {
    ((to - from) as i16).into()
}

impl Branch {
    fn size(self) -> i64 {
        2 + i64::from(self.tested.is_some())
    }

    fn opposite(self) -> Branch {
        Branch { opcode: self.opcode ^ if self.tested.is_some() { 0x80 } else { 0x20 }, ..self }
    }

    pub(super) fn assemble(self, assembler: &mut Assembler, target: &Value, span: Span) -> Fallible {
        let address: Option<i64> =
            converted(assembler, target.clone(), span, |assembler, value| fitted(assembler, value, 16, false));
        let may_grow: bool = self.reach == Reach::Usual && state(assembler).settings.has_long_branches;
        if !may_grow && self.reach != Reach::AlwaysTaken {
            return self.short(assembler, address, span);
        }
        let code: Option<&Code> = if let Some(Object::Code(code)) = object(target) { Some(code) } else { None };
        let run: Shared<Entity> = this_run(assembler, assembler.site().span.start);
        // A label further down has its address from the pass before, so it is measured from where this ended then.
        let is_ahead: bool = code.and_then(Code::entity).is_some_and(|label| label.placed_in.get() != assembler.pass());
        let end: i64 = run.note.get().filter(|_| is_ahead).unwrap_or(counter(assembler) + self.size());
        let outcome: Fallible = match address {
            Some(address) => self.flexible(assembler, address, code, (distance(end, address), is_ahead), span),
            None => self.short(assembler, None, span),
        };
        if run.note.replace(Some(counter(assembler))) != run.note.get() && is_ahead {
            assembler.note_unsettled();
        }
        outcome
    }

    fn flexible(
        self,
        assembler: &mut Assembler,
        address: i64,
        code: Option<&Code>,
        (gap, is_ahead): (i64, bool),
        span: Span,
    ) -> Fallible {
        let is_always: bool = self.reach == Reach::AlwaysTaken;
        let is_near: bool = i8::try_from(gap).is_ok();
        if is_near && !is_always {
            return self.short(assembler, Some(address), span);
        }
        let label: Option<&Shared<Entity>> = code.filter(|code| code.offset == 0).and_then(Code::entity);
        let first: Option<u8> =
            label.and_then(|label| extent_of(assembler, label).first.filter(|_| !label.is_hidden.get()));
        // A return does for a jump to one.
        let jump: &[u8] = match first {
            Some(opcode) if RETURNS.contains(&opcode) => &[opcode],
            _ => &[JMP, address as u8, (address >> 8) as u8],
        };
        // An instruction that is never taken swallows the byte after it.
        let swallower: Option<u8> = match self.opcode {
            BRA => (assembler.cpu() != rasterline_isa::Cpu::Cmos65c02).then_some(0x82),
            _ => Some(self.opposite().opcode),
        };
        match (gap, swallower) {
            (0, _) if is_ahead => {}
            _ if is_always && jump.len() == 1 => emit_instruction(assembler, jump, None, span),
            (1, Some(opcode)) if is_ahead => emit_instruction(assembler, &[opcode], None, span),
            _ if is_near => self.short(assembler, Some(address), span)?,
            _ if is_always || self.opcode == BRA => emit_instruction(assembler, jump, None, span),
            _ => self.long(assembler, jump, (address, code), span)?,
        }
        Ok(())
    }

    /// Branches over a jump on the opposite condition, or to such a jump if one to a label at the same
    /// address is near.
    fn long(
        self,
        assembler: &mut Assembler,
        jump: &[u8],
        (address, code): (i64, Option<&Code>),
        span: Span,
    ) -> Fallible {
        complain(assembler, "long-branch", Verdict::Silent, "this branch is too far, and has become a jump".to_owned());
        let (end, section) = (counter(assembler) + self.size(), now(assembler).section);
        let key: Option<(usize, i64, i64)> = code.map(|code| (section, address, code.offset));
        let earlier: Option<i64> = key.and_then(|key| now(assembler).jumps.get(&key).copied());
        if earlier.is_some_and(|earlier| i8::try_from(distance(end, earlier)).is_ok()) {
            return self.short(assembler, earlier, span);
        }
        now(assembler).jumps.extend(key.map(|key| (key, end)));
        let outcome: Fallible = self.opposite().short(assembler, Some(end + jump.len() as i64), span);
        emit_instruction(assembler, jump, None, span);
        outcome
    }

    pub(super) fn short(self, assembler: &mut Assembler, target: Option<i64>, span: Span) -> Fallible {
        let end: i64 = counter(assembler) + self.size();
        let target: i64 = target.unwrap_or(end);
        let mut operand: [u8; 1] = [0];
        let stored: Fallible = Field::little(1, Accepts::Branch).store(distance(end, target), &mut operand);
        match self.tested {
            Some(tested) => emit_instruction(assembler, &[self.opcode, tested, operand[0]], None, span),
            None => emit_instruction(assembler, &[self.opcode, operand[0]], None, span),
        }
        stored.map_err(|error| error.at(span))?;
        if (end ^ target) & 0xFF00 != 0 {
            const CROSSING: &str = "this branch crosses into another page";
            if now(assembler).forbids_page_crossing {
                return Err(Diagnostic::error(CROSSING).at(span).into());
            }
            complain(assembler, "branch-page", Verdict::Silent, CROSSING.to_owned());
        }
        Ok(())
    }
}
