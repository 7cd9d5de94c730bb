//! Instruction names.

use std::fmt;

macro_rules! mnemonics {
    ($($variant:ident $name:literal)*) => {
        /// An operation, whatever its addressing mode.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        pub enum Mnemonic { $($variant),* }

        impl Mnemonic {
            pub const ALL: &[Mnemonic] = &[$(Mnemonic::$variant),*];

            /// The usual spelling, in lower case.
            pub const fn name(self) -> &'static str {
                match self { $(Mnemonic::$variant => $name),* }
            }
        }
    };
}

mnemonics! {
    Adc "adc" And "and" Asl "asl" Bcc "bcc" Bcs "bcs" Beq "beq" Bit "bit" Bmi "bmi" Bne "bne" Bpl "bpl"
    Brk "brk" Bvc "bvc" Bvs "bvs" Clc "clc" Cld "cld" Cli "cli" Clv "clv" Cmp "cmp" Cpx "cpx" Cpy "cpy"
    Dec "dec" Dex "dex" Dey "dey" Eor "eor" Inc "inc" Inx "inx" Iny "iny" Jmp "jmp" Jsr "jsr" Lda "lda"
    Ldx "ldx" Ldy "ldy" Lsr "lsr" Nop "nop" Ora "ora" Pha "pha" Php "php" Pla "pla" Plp "plp" Rol "rol"
    Ror "ror" Rti "rti" Rts "rts" Sbc "sbc" Sec "sec" Sed "sed" Sei "sei" Sta "sta" Stx "stx" Sty "sty"
    Tax "tax" Tay "tay" Tsx "tsx" Txa "txa" Txs "txs" Tya "tya"

    Alr "alr" Anc "anc" Ane "ane" Arr "arr" Dcp "dcp" Isc "isc" Jam "jam" Las "las" Lax "lax" Lxa "lxa"
    Rla "rla" Rra "rra" Sax "sax" Sbx "sbx" Sha "sha" Shx "shx" Shy "shy" Slo "slo" Sre "sre" Tas "tas"

    Bra "bra" Phx "phx" Phy "phy" Plx "plx" Ply "ply" Stz "stz" Trb "trb" Tsb "tsb" Stp "stp" Wai "wai"
    Rmb0 "rmb0" Rmb1 "rmb1" Rmb2 "rmb2" Rmb3 "rmb3" Rmb4 "rmb4" Rmb5 "rmb5" Rmb6 "rmb6" Rmb7 "rmb7" Smb0 "smb0" Smb1 "smb1"
    Smb2 "smb2" Smb3 "smb3" Smb4 "smb4" Smb5 "smb5" Smb6 "smb6" Smb7 "smb7" Bbr0 "bbr0" Bbr1 "bbr1" Bbr2 "bbr2" Bbr3 "bbr3"
    Bbr4 "bbr4" Bbr5 "bbr5" Bbr6 "bbr6" Bbr7 "bbr7" Bbs0 "bbs0" Bbs1 "bbs1" Bbs2 "bbs2" Bbs3 "bbs3" Bbs4 "bbs4" Bbs5 "bbs5"
    Bbs6 "bbs6" Bbs7 "bbs7"
}

/// Other assemblers' names for the undocumented operations.
const OTHER_SPELLINGS: &[(&str, Mnemonic)] = &[
    ("aso", Mnemonic::Slo),
    ("lse", Mnemonic::Sre),
    ("axs", Mnemonic::Sbx),
    ("aax", Mnemonic::Sax),
    ("dcm", Mnemonic::Dcp),
    ("isb", Mnemonic::Isc),
    ("ins", Mnemonic::Isc),
    ("asr", Mnemonic::Alr),
    ("aac", Mnemonic::Anc),
    ("xaa", Mnemonic::Ane),
    ("oal", Mnemonic::Lxa),
    ("atx", Mnemonic::Lxa),
    ("ahx", Mnemonic::Sha),
    ("axa", Mnemonic::Sha),
    ("sxa", Mnemonic::Shx),
    ("xas", Mnemonic::Shx),
    ("sya", Mnemonic::Shy),
    ("say", Mnemonic::Shy),
    ("shs", Mnemonic::Tas),
    ("lar", Mnemonic::Las),
    ("lae", Mnemonic::Las),
    ("kil", Mnemonic::Jam),
    ("hlt", Mnemonic::Jam),
    ("dop", Mnemonic::Nop),
    ("top", Mnemonic::Nop),
    ("skb", Mnemonic::Nop),
    ("skw", Mnemonic::Nop),
];

const SLOT_BITS: u32 = 9;
const SLOTS: usize = 1 << SLOT_BITS;

/// An open-addressed table from packed name to mnemonic, built at compile time: every source line consults it.
static BY_NAME: [Option<(u32, Mnemonic)>; SLOTS] = {
    let mut table: [Option<(u32, Mnemonic)>; SLOTS] = [None; SLOTS];
    let mut index: usize = 0;
    while index < Mnemonic::ALL.len() {
        let mnemonic = Mnemonic::ALL[index];
        let key: u32 = pack(mnemonic.name().as_bytes());
        let mut slot: usize = first_slot(key);
        while table[slot].is_some() {
            slot = (slot + 1) % SLOTS;
        }
        table[slot] = Some((key, mnemonic));
        index += 1;
    }
    table
};

/// A name of three or four bytes as one lower-case number; any other length gives a key that no mnemonic has.
const fn pack(name: &[u8]) -> u32 {
    match *name {
        [a, b, c] => u32::from_le_bytes([a | 0x20, b | 0x20, c | 0x20, 0]),
        [a, b, c, digit] => u32::from_le_bytes([a | 0x20, b | 0x20, c | 0x20, digit]),
        _ => 0,
    }
}

const fn first_slot(key: u32) -> usize {
    (key.wrapping_mul(0x9E37_79B1) >> (32 - SLOT_BITS)) as usize
}

impl Mnemonic {
    /// The mnemonic whose usual spelling is `name`, in any letter case.
    #[inline]
    pub fn from_name(name: &[u8]) -> Option<Mnemonic> {
        let key: u32 = pack(name);
        let mut slot: usize = first_slot(key);
        loop {
            let (found, mnemonic): (u32, Mnemonic) = BY_NAME[slot]?;
            if found == key {
                return Some(mnemonic);
            }
            slot = (slot + 1) % SLOTS;
        }
    }

    /// The undocumented operation that some other assembler calls `name`, in any letter case.
    pub fn from_other_spelling(name: &[u8]) -> Option<Mnemonic> {
        if name.len() != 3 {
            return None;
        }
        OTHER_SPELLINGS.iter().find(|(spelling, _)| spelling.as_bytes().eq_ignore_ascii_case(name)).map(|entry| entry.1)
    }
}

impl fmt::Display for Mnemonic {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.pad(self.name())
    }
}
