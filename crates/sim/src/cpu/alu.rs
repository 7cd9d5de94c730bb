//! Arithmetic and its flags.

use super::Registers;

impl Registers {
    /// Sets N and Z from `value`, and passes it on.
    #[inline(always)]
    pub(super) fn test(&mut self, value: u8) -> u8 {
        self.zero = value == 0;
        self.negative = value >= 0x80;
        value
    }

    #[inline(always)]
    pub(super) fn compare(&mut self, register: u8, value: u8) -> u8 {
        self.carry = register >= value;
        self.test(register.wrapping_sub(value))
    }

    #[inline(always)]
    pub(super) fn shift_left(&mut self, value: u8, incoming: bool) -> u8 {
        self.carry = value >= 0x80;
        self.test(value << 1 | u8::from(incoming))
    }

    #[inline(always)]
    pub(super) fn shift_right(&mut self, value: u8, incoming: bool) -> u8 {
        self.carry = value & 1 != 0;
        self.test(value >> 1 | u8::from(incoming) << 7)
    }

    #[inline(always)]
    fn add_binary(&mut self, value: u8) {
        let sum = u16::from(self.a) + u16::from(value) + u16::from(self.carry);
        self.overflow = (self.a ^ sum as u8) & (value ^ sum as u8) >= 0x80;
        self.carry = sum > 0xFF;
        self.a = self.test(sum as u8);
    }

    #[inline(always)]
    pub(super) fn add(&mut self, value: u8, is_cmos: bool) {
        if !self.decimal {
            return self.add_binary(value);
        }
        let mut units: u8 = (self.a & 0x0F) + (value & 0x0F) + u8::from(self.carry);
        if units > 9 {
            units = (units + 6) & 0x0F | 0x10;
        }
        // The NMOS chip takes Z from the binary sum, and N and V from the sum with only the units corrected.
        let sum = u16::from(self.a & 0xF0) + u16::from(value & 0xF0) + u16::from(units);
        self.zero = self.a.wrapping_add(value).wrapping_add(self.carry.into()) == 0;
        self.negative = sum & 0x80 != 0;
        self.overflow = (self.a ^ sum as u8) & (value ^ sum as u8) >= 0x80;
        self.carry = sum >= 0xA0;
        self.a = (sum + if self.carry { 0x60 } else { 0 }) as u8;
        if is_cmos {
            self.test(self.a);
        }
    }

    #[inline(always)]
    pub(super) fn subtract(&mut self, value: u8, is_cmos: bool) {
        let units_borrow: bool = self.a & 0x0F < (value & 0x0F) + u8::from(!self.carry);
        self.add_binary(!value);
        if self.decimal {
            let units: u8 = if units_borrow { 0x06 } else { 0 };
            let tens: u8 = if self.carry { 0 } else { 0x60 };
            // Only the 65C02 lets the correction of the units borrow from the tens.
            self.a = match is_cmos {
                true => self.test(self.a.wrapping_sub(units | tens)),
                false => self.a.wrapping_sub(tens) & 0xF0 | self.a.wrapping_sub(units) & 0x0F,
            };
        }
    }

    /// `arr`: `and`, then `ror` through the adder, which leaves its mark on C and V and corrects decimal digits.
    #[inline(always)]
    pub(super) fn and_then_rotate(&mut self, value: u8) {
        let masked: u8 = self.a & value;
        self.a = self.shift_right(masked, self.carry);
        self.overflow = (masked ^ self.a) & 0x40 != 0;
        self.carry = masked >= 0x80;
        if self.decimal {
            if masked & 0x0F >= 5 {
                self.a = self.a & 0xF0 | self.a.wrapping_add(6) & 0x0F;
            }
            self.carry = masked >= 0x50;
            if self.carry {
                self.a = self.a.wrapping_add(0x60);
            }
        }
    }
}
