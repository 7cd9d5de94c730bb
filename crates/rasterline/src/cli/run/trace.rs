//! Prints each instruction as it begins.

use std::io::{self, BufWriter, StdoutLock, Write};
use std::ops::ControlFlow;

use rasterline_isa::{Cpu, Instruction};
use rasterline_rig::{Located, Memory, Programs};
use rasterline_sim::{Cycle, Interrupt, Observer, Registers, View};

use crate::files;

pub(super) struct Trace<'run> {
    programs: &'run Programs,
    first_cycle: Cycle,
    /// This becomes `None` once a write fails, as it does when the trace is piped into `head`.
    output: Option<BufWriter<StdoutLock<'static>>>,
}

impl<'run> Trace<'run> {
    pub(super) fn new(programs: &'run Programs, first_cycle: Cycle) -> Trace<'run> {
        let mut trace = Trace { programs, first_cycle, output: Some(BufWriter::new(io::stdout().lock())) };
        trace.print(format_args!("    cycle line:cy  a  x  y  sp flags     pc    {:20} instruction", "label"));
        trace
    }

    pub(super) fn is_read(&self) -> bool {
        self.output.is_some()
    }

    fn print(&mut self, line: std::fmt::Arguments<'_>) {
        if let Some(Err(error)) = self.output.as_mut().map(|output| writeln!(output, "{line}")) {
            files::note_printing(Err(error));
            self.output = None;
        }
    }

    fn print_step(&mut self, registers: Registers, now: Cycle, view: &impl View, label: &str, action: &str) {
        let (line, cycle): (u16, u8) = view.beam(now).unwrap_or_default();
        let Registers { pc, a, x, y, sp, .. } = registers;
        let elapsed: Cycle = now - self.first_cycle;
        let flags: String = registers.flags_text();
        self.print(format_args!(
            "{elapsed:9}  {line:3}:{cycle:02}  {a:02x} {x:02x} {y:02x} {sp:02x} {flags}  {pc:04x}  {label:20} {action}"
        ));
    }
}

impl Drop for Trace<'_> {
    fn drop(&mut self) {
        files::note_printing(self.output.as_mut().map_or(Ok(()), Write::flush));
    }
}

impl Observer for Trace<'_> {
    fn instruction(&mut self, registers: Registers, now: Cycle, view: &impl View) -> ControlFlow<()> {
        let bytes: [u8; 3] = [0, 1, 2].map(|offset| view.peek(registers.pc.wrapping_add(offset), now));
        if let Some(instruction) = Instruction::decode(Cpu::Nmos6510, registers.pc, &bytes) {
            let memory = Memory::new(view, now);
            let place: Located = self.programs.locate_instruction(registers.pc, &memory);
            let text: String = self.programs.disassemble(instruction, place.occupant, &memory);
            let label: &str = self.programs.label_at(place).unwrap_or_default();
            self.print_step(registers, now, view, label, &text);
        }
        ControlFlow::Continue(())
    }

    fn interrupt(&mut self, interrupt: Interrupt, registers: Registers, now: Cycle, view: &impl View) {
        self.print_step(registers, now, view, "", if interrupt == Interrupt::Irq { "IRQ" } else { "NMI" });
    }
}
