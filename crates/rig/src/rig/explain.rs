//! Faults, and the instructions that led to them, in words.

use rasterline_isa::{Instruction, Mnemonic};
use rasterline_object::Address;
use rasterline_sim::{Direction, Interrupt, Region, Registers};
use rasterline_source::Diagnostic;

use super::{Fault, IDLE_LOOP, Place, Rig};
use crate::banks::{Located, Occupant};
use crate::fault::Purpose;
use crate::watcher::record::{MAX_TRACE_LENGTH, Step, StepKind};
use crate::watcher::stack::CallKind;
use crate::watcher::taint::{TRACKED, Taint, Writer};
use crate::wording::{counted, grouped, table};
use crate::words::{Register, Vocabulary};

impl Rig {
    /// The fault with its cause, the line of the program, and the last instructions. It has no place in a test yet.
    pub fn explain(&self, fault: &Fault) -> Diagnostic {
        let mut diagnostic: Diagnostic = self.summarise(fault);
        match fault {
            Fault::ResultUnset(place, _) => diagnostic.notes.extend(self.last_writer(*place)),
            Fault::TouchesUnmodelled { by_test: true, .. } | Fault::NotMapped { .. } => {}
            _ => diagnostic.notes.extend(self.culprit().into_iter().chain(self.callers())),
        }
        if let Some(check) = fault.check() {
            let allow: String = format!("`allow {}` turns this check off", check.word());
            diagnostic.help = Some(diagnostic.help.map_or_else(|| allow.clone(), |help| format!("{help}; {allow}")));
        }
        diagnostic
    }

    fn summarise(&self, fault: &Fault) -> Diagnostic {
        let place = |address: &Address| self.describe(*address);
        let last: Option<&Step> = self.watcher.history.steps().next_back();
        let instruction: Option<Instruction> = last.and_then(|step| step.instruction(self.watcher.cpu));
        let actor: String = match (last, instruction) {
            (_, Some(instruction)) => format!("`{}`", self.disassemble(instruction)),
            (Some(Step { kind: StepKind::Stub, .. }), _) => "the stub's return".to_owned(),
            _ => "an interrupt".to_owned(),
        };
        let here: String = place(&last.map_or(0, |step| step.registers.pc));
        let opcode: u8 = instruction.map_or(0, |instruction| instruction.opcode.byte);
        match fault {
            Fault::NotMapped { target, instead } => self.explain_not_mapped(*target, *instead),
            Fault::Brk => Diagnostic::error(format!("the CPU reached a `brk` at {here}")),
            Fault::Jam => Diagnostic::error(format!("the CPU jammed on {actor} (${opcode:02x}) at {here}")),
            Fault::UnstableOpcode if instruction.is_some_and(|found| found.opcode.mnemonic == Mnemonic::Nop) => {
                Diagnostic::error(format!("${opcode:02x} at {here} is no instruction on a 65C02, which skips it"))
            }
            Fault::UnstableOpcode => Diagnostic::error(format!("the result of {actor} at {here} varies between chips")),
            Fault::NoReturn { target, limit } => {
                Diagnostic::error(format!("{} did not return within {} cycles", place(target), grouped(*limit)))
                    .help("if it needs longer, put `limit N cycles` before the call; a main loop wants `run`")
            }
            Fault::NeverReached { target, has_returned: true, .. } => {
                Diagnostic::error(format!("the program returned without reaching {}", self.programs.describe(*target)))
            }
            Fault::NeverReached { target, limit, .. } => Diagnostic::error(format!(
                "{} was not reached within {} cycles",
                self.programs.describe(*target),
                grouped(*limit)
            ))
            .help("if it needs longer, put `limit N cycles` before the run"),
            Fault::Unbalanced { entry, excess } => {
                let (verb, other): (&str, &str) = if *excess > 0 { ("pushed", "pulled") } else { ("pulled", "pushed") };
                let bytes: String = counted(excess.unsigned_abs().into(), "byte");
                Diagnostic::error(format!("unbalanced stack: {} {verb} {bytes} more than it {other}", place(entry)))
            }
            Fault::ReturnAddressChanged => {
                Diagnostic::error("unbalanced stack: the routine's return address was changed")
            }
            Fault::ReturnFromInterrupt => {
                Diagnostic::error("unbalanced stack: `call` needs an `rts`, and this is an `rti`")
                    .help("test an interrupt handler with `run`")
            }
            Fault::StackOverflow => Diagnostic::error("the stack overflowed"),
            Fault::StackUnderflow => Diagnostic::error(format!("unbalanced stack: {actor} pulled from an empty stack")),
            Fault::RunsUnsetMemory(address) => {
                Diagnostic::error(format!("the CPU ran into {}, which nothing loaded or wrote", place(address)))
            }
            Fault::ReadsUnsetMemory(address) => {
                Diagnostic::error(format!("{actor} read {}, which nothing loaded or wrote", place(address))).help(
                    format!(
                        "set it first, as in `[{}] = 0`",
                        self.programs.routine_name(self.programs.locate_data(*address, &self.memory()))
                    ),
                )
            }
            Fault::ActsOnUnset(purpose, taint) => {
                let subject: String = match purpose {
                    Purpose::Branch => format!("the branch {actor}"),
                    Purpose::Address => format!("the address that {actor} uses"),
                    Purpose::Jump => format!("where {actor} goes"),
                    Purpose::Opcode => format!("the opcode at {}", place(&self.computer.registers().pc)),
                    Purpose::StackPointer => format!("the stack pointer after {actor}"),
                    Purpose::Mode => format!("the decimal or interrupt flag after {actor}"),
                    Purpose::Chip(address) => format!("what {actor} writes to the chip at ${address:04x}"),
                };
                self.depends(&subject, *taint)
            }
            Fault::ResultUnset(Place::Memory(address), _)
                if self.watcher.shadow.get(*address).writer == Writer::Nothing =>
            {
                Diagnostic::error(format!("the test reads {}, which nothing loaded or wrote", place(address)))
            }
            Fault::ResultUnset(Place::Register(register), taint) if *taint == Taint::unset(*register) => {
                Diagnostic::error(format!("the test reads {}, which nothing has set", register.title()))
            }
            Fault::ResultUnset(Place::Memory(address), taint) => {
                self.depends(&format!("the byte at {}", place(address)), *taint)
            }
            Fault::ResultUnset(Place::Register(register), taint) => {
                self.depends(&format!("the value of {}", register.title()), *taint)
            }
            Fault::RunsUnmodelledRom(address) if self.watcher.shadow.get(*address).writer != Writer::Nothing => {
                Diagnostic::error(format!(
                    "{} is under a ROM, and what that holds there is not modelled",
                    place(address)
                ))
                .help("to run the program's own code, bank the ROM out first: `[1] = $35`")
            }
            Fault::RunsUnmodelledRom(address) => {
                Diagnostic::error(format!("the ROM routine at {} is not modelled", place(address)))
                    .help(format!("replace it with `stub ${address:04x}`, or give real ROMs with `--roms DIR`"))
            }
            Fault::TouchesUnmodelled { address, by_test } => {
                let is_rom: bool = self.computer.region(*address, Direction::Read) == Region::UnmodelledRom;
                let who: &str = if *by_test { "the test" } else { &actor };
                let what: &str = if is_rom { "ROM" } else { "a chip" };
                let diagnostic =
                    Diagnostic::error(format!("{who} used {}, in {what} that is not modelled", place(address)));
                if is_rom { diagnostic.help("give real ROMs with `--roms DIR`") } else { diagnostic }
            }
            Fault::OutsideLines { line, lines, frame, .. } => Diagnostic::error(format!(
                "over budget: in frame {frame} the code ran on line {line}, outside lines {}..={}",
                lines.start(),
                lines.end()
            )),
            Fault::OverCycles { cycles, frame, .. } => Diagnostic::error(format!(
                "over budget: in frame {frame} the code took more than {} cycles",
                grouped(*cycles)
            )),
        }
    }

    fn depends(&self, subject: &str, taint: Taint) -> Diagnostic {
        if !taint.comes_from_a_register() {
            let origin: String =
                taint.unset_address().map_or_else(|| "memory".to_owned(), |address| self.describe(address));
            return Diagnostic::error(format!("{subject} depends on {origin}, which nothing loaded or wrote"));
        }
        // A register that an earlier call set is a source too, but is not to blame.
        let blamed: u8 =
            Some(taint.sources() & self.state.unset_sources).filter(|&blamed| blamed != 0).unwrap_or(taint.sources());
        let registers: Vec<Register> =
            TRACKED.into_iter().filter(|&register| blamed & Taint::source_bit(register) != 0).collect();
        let titles: Vec<String> = registers.iter().map(|register| register.title()).collect();
        let inputs: Vec<String> = registers.iter().map(|register| format!("{}=…", register.word())).collect();
        let slip: &str = if registers.contains(&Register::Carry) { "is a `clc` or `sec` missing? " } else { "" };
        let causes: String = titles.join(" and ").replacen(" and ", ", ", titles.len().saturating_sub(2));
        Diagnostic::error(format!("{subject} depends on {causes}, which the test never set"))
            .help(format!("{slip}if it is an input, give it: `call … {}`", inputs.join(", ")))
    }

    fn disassemble(&self, instruction: Instruction) -> String {
        self.programs.disassemble(instruction, self.locate(instruction.address).occupant, &self.memory())
    }

    /// The source line of the last instruction.
    fn culprit(&self) -> Option<String> {
        let step: &Step = self.watcher.history.steps().rfind(|step| step.kind == StepKind::Instruction)?;
        let (place, text): (String, String) =
            self.programs.source_line(self.locate(step.registers.pc), step.bytes[0])?;
        Some(format!("at {place}: {}", text.trim()))
    }

    fn callers(&self) -> Option<String> {
        const SHOWN: usize = 8;
        let frames = self.watcher.stack.frames();
        let mut names: Vec<String> = frames
            .iter()
            .rev()
            .take(SHOWN)
            .map(|frame| match frame.kind {
                CallKind::Interrupt => {
                    format!("{} (an interrupt)", self.programs.routine_name(self.locate(frame.entry)))
                }
                _ => self.programs.routine_name(self.locate(frame.entry)),
            })
            .collect();
        if frames.len() > SHOWN {
            names.push(format!("{} more", frames.len() - SHOWN));
        }
        (frames.len() > 1).then(|| format!("in {}", names.join(", from ")))
    }

    /// The instruction that is now at `address`, with its place.
    pub fn describe_instruction(&self, address: Address) -> String {
        let bytes: [u8; 3] = [0, 1, 2].map(|offset| self.computer.peek(address.wrapping_add(offset)));
        let text: String = Instruction::decode(self.watcher.cpu, address, &bytes)
            .map(|found| self.disassemble(found))
            .unwrap_or_default();
        let line: String = self
            .programs
            .source_line(self.locate(address), bytes[0])
            .map(|(place, _)| format!(", {place}"))
            .unwrap_or_default();
        format!("`{text}` at {}{line}", self.describe(address))
    }

    /// What gave `place` its value, where that is worth saying.
    pub fn last_writer(&self, place: Place) -> Option<String> {
        let (name, writer): (String, Writer) = match place {
            Place::Register(register) => (register.title(), self.watcher.registers.writer(register)),
            Place::Memory(address) if self.computer.region(address, Direction::Read) == Region::Ram => {
                (self.describe(address), self.watcher.shadow.get(address).writer)
            }
            Place::Memory(address) => {
                let &(_, first): &(Address, Address) =
                    self.watcher.writes.iter().find(|(written, _)| *written == address)?;
                return Some(format!("{} was written by {}", self.describe(address), self.describe_instruction(first)));
            }
        };
        match writer {
            Writer::Nothing => None,
            Writer::Load => Some(format!("nothing has written {name} since it was loaded")),
            Writer::Test | Writer::Input => Some(format!("nothing has written {name} since the test set it")),
            Writer::Instruction(address) => {
                Some(format!("{name} was last written by {}", self.describe_instruction(address)))
            }
        }
    }

    /// A note with the last few instructions, if any have run.
    pub fn last_instructions(&self) -> Option<String> {
        let rows: Vec<Vec<String>> = self
            .watcher
            .history
            .steps()
            .map(|step| self.step_row(step, self.locate(step.registers.pc).occupant))
            .collect();
        (!rows.is_empty()).then(|| {
            format!("the last instructions, with the registers before each:\n{}", table(&rows, "  ").trim_end())
        })
    }

    pub fn start_trace(&mut self) {
        self.watcher.instruments.trace = Some(Vec::new());
    }

    /// Every instruction since [`Rig::start_trace`].
    pub fn take_trace(&mut self) -> Option<String> {
        let steps: Vec<(Step, Occupant)> = self.watcher.instruments.trace.take()?;
        let rows = steps.iter().map(|(step, occupant)| {
            let beam: Option<(u16, u8)> = self.as_c64().map(|machine| machine.model().beam(step.start));
            let clock: String = beam.map_or_else(
                || format!("{:7}", step.start),
                |(line, cycle)| format!("{:7} {line:3}:{cycle:02}", step.start),
            );
            [vec![clock], self.step_row(step, *occupant)].concat()
        });
        let cut: String = match steps.len() {
            MAX_TRACE_LENGTH => format!("the trace stops after {} instructions\n", grouped(MAX_TRACE_LENGTH as u64)),
            _ => String::new(),
        };
        Some(table(&rows.collect::<Vec<Vec<String>>>(), "") + &cut)
    }

    fn step_row(&self, step: &Step, occupant: Occupant) -> Vec<String> {
        let place = Located { address: step.registers.pc, occupant };
        let Registers { pc, a, x, y, sp, .. } = step.registers;
        let text: String = match (step.kind, step.instruction(self.watcher.cpu)) {
            (StepKind::Interrupt(Interrupt::Irq), _) => "(IRQ)".to_owned(),
            (StepKind::Interrupt(Interrupt::Nmi), _) => "(NMI)".to_owned(),
            (_, Some(_)) if pc == IDLE_LOOP => "(idle)".to_owned(),
            (_, Some(instruction)) => self.programs.disassemble(instruction, occupant, &self.memory()),
            (_, None) => "(stub)".to_owned(),
        };
        let line: Option<(String, String)> =
            self.programs.source_line(place, step.bytes[0]).filter(|_| step.kind == StepKind::Instruction);
        vec![
            format!("${pc:04x}"),
            self.programs.near_label(place).unwrap_or_default(),
            text,
            format!("a={a:02x} x={x:02x} y={y:02x} sp={sp:02x} {}", step.registers.flags_text()),
            line.map(|(place, _)| place).unwrap_or_default(),
        ]
    }
}
