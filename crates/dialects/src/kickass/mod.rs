//! KickAssembler 5.25, whose interpreter is a crate of its own. `docs/dialects/kickass.md` is the manual.

mod declaration;

pub use declaration::DIALECT;
pub use rasterline_kickass::{Settings, StandIn};
