//! Stand-ins for the commonly used files of ACME's library. They have its names and values, and are made from tables.

use std::sync::LazyLock;

use rasterline_isa::{Cpu, Mnemonic, Mode, Opcode, Standing};

/// Each file's name, the file that it includes first, and what it defines.
type Recipe = (&'static str, Option<&'static str>, fn() -> String);

static RECIPES: [Recipe; 19] = [
    ("6502/std.a", None, standard),
    ("6502/opcodes.a", None, opcodes),
    ("cbm/kernal.a", None, || numbered("k_", 0xFF81, 3, KERNAL)),
    ("cbm/kernel.a", Some("cbm/kernal.a"), String::new),
    ("cbm/petscii.a", None, || listed("petscii_", CONTROL_CODES)),
    ("cbm/cia.a", None, || numbered("cia_", 0, 1, CIA_OFFSETS)),
    ("cbm/basic1.a", None, basic_tokens),
    ("cbm/basic2.a", Some("cbm/basic1.a"), || "token_GO = $cb\n!macro b_GO { !byte token_GO }\n".to_owned()),
    ("cbm/c64/basic.a", Some("cbm/basic2.a"), String::new),
    ("cbm/c64/kernal.a", Some("cbm/kernal.a"), String::new),
    ("cbm/c64/kernel.a", Some("cbm/c64/kernal.a"), String::new),
    ("cbm/c64/petscii.a", Some("cbm/petscii.a"), c64_control_codes),
    ("cbm/c64/vic.a", None, vic),
    ("cbm/c64/sid.a", None, sid),
    ("cbm/c64/cia1.a", Some("cbm/cia.a"), || numbered("cia1_", 0xDC00, 1, CIA)),
    ("cbm/c64/cia2.a", Some("cbm/cia.a"), || numbered("cia2_", 0xDD00, 1, CIA)),
    ("cbm/c64/reu.a", None, || numbered("rec_", 0xDF00, 1, REU) + &listed("rec_", REU_BITS)),
    ("cbm/c128/kernal.a", Some("cbm/kernal.a"), c128_kernal),
    ("cbm/c128/kernel.a", Some("cbm/c128/kernal.a"), String::new),
];

pub(super) fn file(name: &str) -> Option<&'static [u8]> {
    static TEXTS: LazyLock<[String; RECIPES.len()]> = LazyLock::new(|| RECIPES.map(text));
    let name: String = name.replace('\\', "/");
    RECIPES.iter().position(|(known, ..)| known.eq_ignore_ascii_case(&name)).map(|index| TEXTS[index].as_bytes())
}

/// Sources test the guard's name too.
fn text((name, included, definitions): Recipe) -> String {
    let guard: String = format!("lib_{}", name.replace(['/', '.'], "_"));
    let include: String = included.map(|name| format!("!source <{name}>\n")).unwrap_or_default();
    format!("!ifdef {guard} !eof\n{guard} = 1\n{include}{}", definitions())
}

/// Gives `names` the values from `first` on, `step` apart. Names that are joined by `/` share one.
fn numbered(prefix: &str, first: u32, step: usize, names: &str) -> String {
    let group = |(value, names): (u32, &str)| {
        names.split('/').map(|name| format!("{prefix}{name} = ${value:x}\n")).collect::<String>()
    };
    (first..).step_by(step).zip(names.split_whitespace()).map(group).collect()
}

/// Makes a definition of each `NAME=value` pair.
fn listed(prefix: &str, pairs: &str) -> String {
    pairs.split_whitespace().map(|pair| format!("{prefix}{pair}\n")).collect()
}

const KERNAL: &str = "cint ioinit ramtas restor vector setmsg secnd tksa memtop membot key settmo iecin/acptr \
    iecout/ciout untalk/untlk unlisten/unlsn listen/listn talk readss setlfs setnam open close/close_A chkin/chkin_X \
    chkout/chkout_X/ckout clrchn/clrch chrin/basin chrout/basout/bsout load/load_AXY save/save_AXY settim rdtim stop \
    getin/get clall udtim scrorg plot/plot_CXY iobase";
const CONTROL_CODES: &str = "STOP=3 CR=13 DOWN=17 REVSON=18 HOME=19 DEL=20 BACKSPACE=20 RIGHT=29 CS=141 UP=145 \
    REVSOFF=146 CLEAR=147 INST=148 INSERT=148 LEFT=157 SHIFTSPACE=160";
const COLOURS: &str = "BLACK WHITE RED CYAN PURPLE GREEN BLUE YELLOW ORANGE BROWN LRED GRAY1 GRAY2 LGREEN LBLUE GRAY3";
const CIA_OFFSETS: &str = "port_a port_b data_direction_a data_direction_b timer_a_low timer_a_high timer_b_low \
    timer_b_high timeofday_10ths timeofday_seconds timeofday_minutes timeofday_hours serial_data interrupt_control \
    control_a control_b";
const CIA: &str = "base/pra prb ddra ddrb ta_lo ta_hi tb_lo tb_hi tod10ths todsec todmin todhr sdr icr cra crb";
const REU: &str = "status command int_low int_high ext_low ext_high ext_bank amount_low amount_high irqctrl addrctrl";
const REU_BITS: &str = "STATUS_VERSION=15 STATUS_TYPE=16 STATUS_ERROR=32 STATUS_END=64 STATUS_IRQ=128 \
    COMMAND_MODE_STASH=0 COMMAND_MODE_FETCH=1 COMMAND_MODE_SWAP=2 COMMAND_MODE_VERIFY=3 COMMAND_MODE_MASK=3 \
    COMMAND_IMMEDIATELY=16 COMMAND_RELOAD=32 COMMAND_EXECUTE=128 COMMAND_STASH=160 COMMAND_FETCH=161 \
    IRQCTRL_ON_ERROR=32 IRQCTRL_ON_END=64 IRQCTRL_ENABLE=128 ADDRCTRL_FIX_EXT=64 ADDRCTRL_FIX_INT=128";

fn standard() -> String {
    let mut text: String = numbered("cpu_", 0xFFFA, 2, "nmi reset irq");
    // `bit` swallows the next byte or two as its operand.
    text += "!macro bit8 { !byte $24 }\n!macro bit16 { !byte $2c }\n";
    text += "!macro inc16 .counter {\n\tinc .counter\n\tbne .done\n\tinc .counter + 1\n.done\n}\n";
    for (one, other) in [("bcc", "bcs"), ("beq", "bne"), ("bmi", "bpl"), ("bvc", "bvs")] {
        for (branch, opposite) in [(one, other), (other, one)] {
            text += &format!("!macro {branch} .far {{\n\t{opposite} * + 5\n\tjmp .far\n}}\n");
        }
    }
    text
}

fn opcodes() -> String {
    let line = |Opcode { byte, mnemonic, mode, .. }: Opcode| {
        let suffix: &str = match mode {
            Mode::Accumulator => "_A",
            Mode::Immediate => "_IMM",
            Mode::ZeroPage => "_8",
            Mode::ZeroPageX => "_8X",
            Mode::ZeroPageY => "_8Y",
            Mode::IndirectX => "_8XI",
            Mode::IndirectY => "_8IY",
            Mode::Absolute => "_16",
            Mode::AbsoluteX => "_16X",
            Mode::AbsoluteY => "_16Y",
            Mode::Indirect => "_16I",
            _ => "",
        };
        format!("opcode_{}{suffix} = ${byte:02x}\n", Mnemonic::name(mnemonic).to_uppercase())
    };
    let all = (0..=u8::MAX).map(|byte| Cpu::Nmos6502.decode(byte));
    all.filter(|opcode| opcode.standing == Standing::Documented).map(line).collect()
}

/// The macro of a function adds its opening bracket.
fn basic_tokens() -> String {
    const WORDS: &str = "END FOR NEXT DATA INPUT_ INPUT DIM READ LET GOTO RUN IF RESTORE GOSUB RETURN REM STOP ON WAIT \
        LOAD SAVE VERIFY DEF POKE PRINT_ PRINT CONT LIST CLR CMD SYS OPEN CLOSE GET NEW TAB TO FN SPC THEN NOT STEP ADD \
        SUBTRACT MULTIPLY DIVIDE POWEROF AND OR GREATER EQUAL LESS";
    const FUNCTIONS: &str = "SGN INT ABS USR FRE POS SQR RND LOG EXP COS SIN TAN ATN PEEK LEN STR_ VAL ASC CHR_ LEFT_ \
        RIGHT_ MID_";
    let mut text: String = numbered("token_", 0x80, 1, &format!("{WORDS} {FUNCTIONS}")) + "token_PI = $ff\n";
    for (names, bracket) in [(WORDS, ""), ("PI", ""), (FUNCTIONS, ", $28")] {
        for name in names.split_whitespace().filter(|&name| name != "DEF") {
            text += &format!("!macro b_{name} {{ !byte token_{name}{bracket} }}\n");
        }
    }
    text + "!macro b_DEFFN { !byte token_DEF, token_FN }\n"
}

fn c64_control_codes() -> String {
    const COLOUR_CODES: [u8; 16] = [144, 5, 28, 159, 156, 30, 31, 158, 129, 149, 150, 151, 152, 153, 154, 155];
    let colours = COLOURS.split(' ').zip(COLOUR_CODES).map(|(name, code)| format!("petscii_{name} = {code}\n"));
    colours.collect::<String>()
        + &listed("petscii_", "LOCK=8 UNLOCK=9 LOWERCASE=14 UPPERCASE=142")
        + &numbered("petscii_F", 133, 1, "1 3 5 7 2 4 6 8")
}

fn vic() -> String {
    const REGISTERS: &str = "base/xs0 ys0 xs1 ys1 xs2 ys2 xs3 ys3 xs4 ys4 xs5 ys5 xs6 ys6 xs7 ys7 msb_xs controlv line \
        xlp ylp sactive controlh sdy ram irq irqmask sback smc sdx ss_collided sd_collided cborder cbg/cbg0 cbg1 cbg2 \
        cbg3 sc01 sc11 cs0 cs1 cs2 cs3 cs4 cs5 cs6 cs7";
    numbered("viccolor_", 0, 1, COLOURS) + &numbered("vic_", 0xD000, 1, REGISTERS)
}

fn sid() -> String {
    const VOICE: &str = "freq_lo freq_hi width_lo width_hi control attack_decay sustain_release";
    const SHARED: &str = "filter_cutoff_lo filter_cutoff_hi filter_control filter_volume potx poty \
        v3_waveform_output v3_adsr_output";
    const CONTROL_BITS: &str =
        "ON=1 SYNC=2 RINGMODULATION=4 DISABLE_RESET=8 TRIANGLE=16 SAWTOOTH=32 RECTANGLE=64 NOISE=128";
    let voices = (0..3).map(|voice| numbered(&format!("sid_v{}_", voice + 1), 0xD400 + 7 * voice, 1, VOICE));
    voices.collect::<String>() + &numbered("sid_", 0xD415, 1, SHARED) + &listed("sid_VOICECONTROL_", CONTROL_BITS)
}

fn c128_kernal() -> String {
    const ENTRIES: &str = "spin_spout close_all c64mode dma_call boot_call phoenix lkupla lkupsa swapper dlchr pfkey \
        setbnk getcfg jsrfar jmpfar indfet indsta indcmp primm release_number";
    numbered("k_", 0xFF47, 3, ENTRIES) + "k_indirect128mode = $fff8\n"
}
