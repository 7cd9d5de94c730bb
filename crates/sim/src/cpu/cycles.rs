//! Single bus cycles, of which every instruction is made.

use super::Core;
use crate::{Access, Address, Bus, Direction, Observer, Region, Role};

const STACK_PAGE: Address = 0x0100;

/// Keeps the calling branch out of the straight path.
#[cold]
#[inline]
fn rarely() {}

impl<B: Bus, O: Observer> Core<'_, B, O> {
    #[inline(always)]
    fn wait_for_bus(&mut self, address: Address, direction: Direction) {
        if self.now >= self.bus.next_event() {
            rarely();
            self.now = self.bus.wait(self.now, address, direction);
        }
    }

    #[inline(always)]
    pub(super) fn read(&mut self, address: Address, role: Role) -> u8 {
        let direction = Direction::Read;
        self.wait_for_bus(address, direction);
        let value: u8 = match role {
            Role::Opcode => self.bus.read_opcode(address, self.now, self.processor.last_jump, self.registers.sp),
            Role::Data => self.bus.read_data(address, self.now, self.registers.pc),
            Role::Dummy => self.bus.read_dummy(address, self.now),
            _ => self.bus.read(address, self.now),
        };
        if O::sees(role, direction) {
            let region: Region = self.bus.region(address, direction);
            self.observer.access(Access { cycle: self.now, address, value, direction, role, region });
        }
        self.now += 1;
        value
    }

    #[inline(always)]
    pub(super) fn write(&mut self, address: Address, value: u8, role: Role) {
        let direction = Direction::Write;
        self.wait_for_bus(address, direction);
        let region: Option<Region> = O::sees(role, direction).then(|| self.bus.region(address, direction));
        self.bus.write(address, value, self.now);
        if let Some(region) = region {
            self.observer.access(Access { cycle: self.now, address, value, direction, role, region });
        }
        self.now += 1;
    }

    #[inline(always)]
    pub(super) fn read_word(&mut self, low_address: Address, high_address: Address, role: Role) -> Address {
        let low: u8 = self.read(low_address, role);
        Address::from_le_bytes([low, self.read(high_address, role)])
    }

    #[inline(always)]
    pub(super) fn fetch(&mut self, role: Role) -> u8 {
        let value: u8 = self.read(self.registers.pc, role);
        self.registers.pc = self.registers.pc.wrapping_add(1);
        value
    }

    #[inline(always)]
    pub(super) fn fetch_word(&mut self) -> Address {
        let low: u8 = self.fetch(Role::Operand);
        Address::from_le_bytes([low, self.fetch(Role::Operand)])
    }

    /// A cycle of inner work, in which the CPU reads the next byte of the program for nothing.
    #[inline(always)]
    pub(super) fn idle(&mut self) {
        self.read(self.registers.pc, Role::Dummy);
    }

    /// The 65C02's kind of spare cycle, which reads the instruction's last byte again.
    #[inline(always)]
    pub(super) fn idle_on_operand(&mut self) {
        self.read(self.registers.pc.wrapping_sub(1), Role::Dummy);
    }

    #[inline(always)]
    pub(super) fn idle_on_stack(&mut self) {
        self.read(STACK_PAGE | Address::from(self.registers.sp), Role::Dummy);
    }

    #[inline(always)]
    pub(super) fn push(&mut self, value: u8) {
        self.write(STACK_PAGE | Address::from(self.registers.sp), value, Role::Stack);
        self.registers.sp = self.registers.sp.wrapping_sub(1);
    }

    #[inline(always)]
    pub(super) fn pull(&mut self) -> u8 {
        self.registers.sp = self.registers.sp.wrapping_add(1);
        self.read(STACK_PAGE | Address::from(self.registers.sp), Role::Stack)
    }

    #[inline(always)]
    pub(super) fn push_pc(&mut self) {
        self.push((self.registers.pc >> 8) as u8);
        self.push(self.registers.pc as u8);
    }

    #[inline(always)]
    pub(super) fn pull_pc(&mut self) {
        let low: u8 = self.pull();
        self.registers.pc = Address::from_le_bytes([low, self.pull()]);
    }
}
