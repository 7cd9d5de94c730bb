//! From a cartridge as a CRT file describes it to one that the simulator can plug in.

use std::sync::Arc;

use rasterline_formats::crt;
use rasterline_sim::{Address, Cartridge, CartridgeMode};

/// A CRT file's ROMs, as the simulator takes them.
pub(crate) fn plug_in(cartridge: &crt::Cartridge) -> Arc<Cartridge> {
    let mode: CartridgeMode = match cartridge.mode {
        crt::Mode::Normal8K => CartridgeMode::Normal8K,
        crt::Mode::Normal16K => CartridgeMode::Normal16K,
        crt::Mode::Ultimax => CartridgeMode::Ultimax,
    };
    Arc::new(Cartridge { mode, low: *cartridge.low, high: *cartridge.high })
}

/// Where a cartridge's own code starts.
pub(crate) fn entry(cartridge: &crt::Cartridge) -> Address {
    let vector: &[u8] =
        if cartridge.mode == crt::Mode::Ultimax { &cartridge.high[0x1FFC..] } else { &cartridge.low[..] };
    Address::from_le_bytes([vector[0], vector[1]])
}
