//! The library's way to load, call, run and take a frame.

use rasterline::{Joystick, Model, Program, Register, Simulator, Tests};

use crate::support::{Scratch, repository};

fn machine(model: Model, source: &str) -> Simulator {
    Simulator::new(model, &Program::load(repository("tests/data/t65").join(source)).unwrap()).unwrap()
}

#[test]
fn a_call_gives_results_cycles_and_stub_entries() {
    let mut machine = machine(Model::Bare6502, "language.asm");
    assert_eq!(machine.call("add", &[(Register::A, 41)]).unwrap().cycles, 10);
    assert_eq!((machine.register(Register::A).unwrap(), machine.register(Register::Carry).unwrap()), (42, 0));
    machine.stub(0xC000).unwrap();
    let entries: Vec<_> = machine.call("draw", &[]).unwrap().stub_calls.iter().map(|call| (call.x, call.y)).collect();
    assert_eq!(entries, [(None, Some(3)), (None, Some(2)), (None, Some(1))]);
    machine.write("total", &[1, 2]).unwrap();
    assert_eq!(machine.read("total", 2).unwrap(), [1, 2]);
}

#[test]
fn the_machine_checks_are_errors() {
    let mut machine = machine(Model::Bare6502, "faults.asm");
    machine.call("add_without_clc", &[(Register::A, 1), (Register::X, 2)]).unwrap();
    let message = |error: rasterline::Error| error.to_string();
    assert!(message(machine.read("result", 1).unwrap_err()).contains("depends on the carry flag"));
    assert!(message(machine.call("hits_brk", &[]).unwrap_err()).contains("faults.asm:"));
    assert!(message(machine.call("ad", &[]).unwrap_err()).contains("did you mean `add`"));
    assert!(message(machine.read(0xFFFF, 2).unwrap_err()).contains("past the end"));
    assert!(message(machine.frame().unwrap_err()).contains("needs a C64"));
    machine.allow("unset-memory").unwrap();
    assert_eq!(machine.call("reads_scratch", &[]).unwrap().cycles, 10);
}

#[test]
fn a_clone_runs_frames_as_its_original_does() {
    let mut original = machine(Model::C64Ntsc, "frames.asm");
    original.type_text("ok").unwrap();
    original.run_frames(6).unwrap();
    original.set_joystick(2, Joystick::RIGHT | Joystick::FIRE).unwrap();
    original.run_until("irq").unwrap();
    let [first, second] = [original.clone(), original].map(|mut machine| {
        machine.run_frames(8).unwrap();
        (machine.frame().unwrap(), machine.screen_text().unwrap())
    });
    assert_eq!(first, second);
    assert_eq!((first.0.width(), first.0.height(), first.0.pixel(135, 88)), (384, 247, Some(1)));
    assert!(first.1.starts_with("OK"), "{}", first.1);
}

#[test]
fn test_files_can_be_run_from_rust() {
    let scratch =
        Scratch::new().with("a.t65", "machine 6502\ntest \"good\" { expect 1 == 1 }\ntest \"bad\" { expect 1 == 2 }");
    let tests = Tests::new(scratch.path(""));
    assert_eq!(tests.clone().filter("good").run().unwrap().check().unwrap().passed(), 1);
    assert!(tests.run().unwrap().check().unwrap_err().to_string().contains("expected 1 == 2"));
    assert!(!tests.filter("neither").run().unwrap().is_success());
}

/// `play` adds two results of `roll`, which it gives the number of sides in X.
fn dice() -> Simulator {
    let source = " * = $1000\nplay: ldx #6\n jsr roll\n sta total\n jsr roll\n clc\n adc total\n rts\nroll: brk\n\
                  total: .byte 0\nrolls: .byte 0\n";
    let scratch = Scratch::new().with("dice.asm", source);
    Simulator::new(Model::Bare6502, &Program::load(scratch.path("dice.asm")).unwrap()).unwrap()
}

#[test]
fn a_stubs_closure_sees_and_sets_the_machine_and_is_cloned_with_it() {
    let mut machine = dice();
    let mut next = 0;
    let roll = move |machine: &mut Simulator| {
        next += 1;
        machine.write("rolls", &[machine.read("rolls", 1)?[0] + 1])?;
        machine.set_register(Register::A, machine.register(Register::X)? * next)
    };
    machine.stub_with("roll", roll).unwrap();
    let play = |machine: &mut Simulator| {
        let outcome = machine.call("play", &[]).unwrap();
        (machine.register(Register::A).unwrap(), machine.read("rolls", 1).unwrap()[0], outcome.cycles)
    };
    // The routine takes 2 + 6 + 4 + 6 + 2 + 4 + 6 cycles, and each stub an `rts`.
    assert_eq!(play(&mut machine), (6 + 12, 2, 42));
    let mut clone = machine.clone();
    assert_eq!([play(&mut machine), play(&mut clone)], [(18 + 24, 4, 42); 2]);
    machine.stub("roll").unwrap();
    assert_eq!(play(&mut machine).1, 4, "a plain stub replaces the closure");
}

#[test]
fn a_stubs_closure_that_fails_ends_the_call_and_leaves_the_simulator_usable() {
    let mut machine = dice();
    machine.stub_with("roll", |machine| machine.call("play", &[]).map(drop)).unwrap();
    assert!(machine.call("play", &[]).unwrap_err().to_string().contains("cannot call"));
    machine.stub_with("roll", |machine| machine.set_register(Register::Carry, 2)).unwrap();
    assert!(machine.call("play", &[]).unwrap_err().to_string().contains("a flag is 0 or 1"));
    machine.stub_with("roll", |_| panic!("no dice")).unwrap();
    assert!(std::panic::catch_unwind(std::panic::AssertUnwindSafe(|| machine.call("play", &[]))).is_err());
    machine.stub_with("roll", |machine| machine.set_register(Register::A, 2)).unwrap();
    machine.call("play", &[]).unwrap();
    assert_eq!(machine.register(Register::A).unwrap(), 4);
}

/// This compiles only while `Simulator` has every trait that it was released with.
const _: fn() = || {
    use std::panic::{RefUnwindSafe, UnwindSafe};
    fn has_traits<T: Clone + std::fmt::Debug + Send + Sync + Unpin + UnwindSafe + RefUnwindSafe + 'static>() {}
    has_traits::<Simulator>();
};

#[test]
fn a_report_names_the_unset_byte_that_was_used_and_not_the_last_that_was_read() {
    let source = " * = $1000\ngo: asl $20\n bit $30\n bcc done\ndone: rts\n";
    let scratch = Scratch::new().with("p.asm", source);
    let mut machine = Simulator::new(Model::Bare6502, &Program::load(scratch.path("p.asm")).unwrap()).unwrap();
    let message = machine.call("go", &[]).unwrap_err().to_string();
    assert!(message.contains("depends on $0020, which nothing loaded or wrote"), "{message}");
}
