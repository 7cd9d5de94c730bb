//! `rasterline run` and a test's `run` must give a program the same machine.

use std::sync::Arc;

use rasterline_rig::{Caller, Pause, Program, Programs, Register, Rig};
use rasterline_sim::{Machine, Model};

use super::booted;
use crate::*;

/// Shows what it finds at its start, and then the timers and the beam for ever, under the KERNAL's interrupt.
const SOURCE: &str = r#"
        * = $0801
        .byte $0b, $08, 10, 0, $9e, $32, $30, $36, $31, 0, 0, 0
        lda $2d
        sta $0400
other:  php
        sta $0401
        stx $0402
        pla
        sta $0403
        tsx
        stx $0404
@again: lda $dc04
        eor $d012
        sta $d020
        sta $0500,y
        iny
        jmp @again
        * = $0900               ; after a gap
        rts
"#;

/// The return address and the idle loop are all that may differ.
fn memory_of(rig: &Rig) -> Vec<u8> {
    let mut memory = rig.as_c64().unwrap().ram().bytes().to_vec();
    [0x01F7, 0x01F8, 0x01FD, 0x01FE, 0x01FF].into_iter().for_each(|address| memory[address] = 0);
    memory
}

#[test]
fn run_and_test_start_alike() {
    let built = assemble(Plan { keeps_symbols: true, ..plan_for(SOURCE) });
    let programs = Arc::new(Programs::of(Program::new(built.image, built.sources, None)));
    let other = programs.address_of("other").unwrap();
    for (model, start) in [(Model::Pal, None), (Model::Ntsc, None), (Model::Pal, Some(other))] {
        let mut run = Rig::unchecked(booted(model), Arc::clone(&programs));
        run.autostart(start).unwrap();

        let mut test = Rig::c64(booted(model), Arc::clone(&programs));
        // Away from the entry, a test must give the registers that its program uses.
        use Register::*;
        let given = [A, X, Y, Carry, Zero, Negative, Overflow].into_iter().filter(|_| start.is_some());
        given.for_each(|register| test.set_register(register, 0));
        start.into_iter().for_each(|start| test.start_program(start, Caller::IdleLoop));

        for cycles in [0, 5, 100_000] {
            for rig in [&mut run, &mut test] {
                rig.begin_run_for_cycles(cycles);
                assert_eq!(rig.proceed(), Ok(Pause::Finished));
            }
            let [one, other] = [&run, &test].map(|rig| rig.as_c64().unwrap());
            assert_eq!((one.registers(), one.cycle()), (other.registers(), other.cycle()));
            assert_eq!(one.vic_state(), other.vic_state());
            assert!(memory_of(&run) == memory_of(&test) && one.frame() == other.frame(), "after {cycles} cycles");
        }
        assert!(run.as_c64().unwrap().frame().is_some());
    }
}
