//! An executable's banks, to and from the private section.

use std::collections::HashMap;

use rasterline_object::{Address, Bank, BankId, Block, Image, ImageRow, MEMORY_SIZE};

use super::Result;
use super::extras::{BankRecord, BySymbol};
use super::wire::damaged;

/// The bank and the load address of banked statements, by their position in the line table.
pub(super) type BankedStatements = HashMap<usize, (BankId, Address)>;

/// `rows` are those of the line table, in its order.
pub(super) fn records<'a>(image: &Image, rows: impl Iterator<Item = &'a ImageRow>) -> Vec<BankRecord> {
    let empty = |bank: &Bank| BankRecord {
        name: bank.name.clone(),
        number: bank.number,
        is_copied: bank.is_copied,
        blocks: Vec::new(),
        labels: Vec::new(),
        statements: Vec::new(),
    };
    let mut records: Vec<BankRecord> = image.banks.iter().map(empty).collect();
    for block in &image.banked_blocks {
        let Some(bank) = block.bank else { continue };
        records[bank.index()].blocks.push((block.address, block.bytes.clone()));
    }
    for symbol in &image.symbols {
        let Some(bank) = symbol.bank else { continue };
        records[bank.index()].labels.push((symbol.name.clone(), symbol.value));
    }
    for (position, row) in rows.enumerate() {
        let Some(bank) = row.bank else { continue };
        records[bank.index()].statements.push((position, row.load_address));
    }
    records
}

/// Gives `image`, which must have its symbols, its banks.
pub(super) fn restore(records: Vec<BankRecord>, image: &mut Image) -> Result<BankedStatements> {
    let mut statements = BankedStatements::new();
    let mut labels = Vec::new();
    for (index, record) in records.into_iter().enumerate() {
        let id = BankId::new(index);
        for (address, bytes) in record.blocks {
            if bytes.is_empty() || usize::from(address) + bytes.len() > MEMORY_SIZE as usize {
                return Err(damaged());
            }
            image.banked_blocks.push(Block { address, bytes, bank: Some(id) });
        }
        labels.extend(record.labels.into_iter().map(|key| (key, id)));
        statements.extend(record.statements.into_iter().map(|(position, load)| (position, (id, load))));
        image.banks.push(Bank { name: record.name, number: record.number, is_copied: record.is_copied });
    }
    let mut labels = BySymbol::new(labels.into_iter());
    image.symbols.iter_mut().for_each(|symbol| symbol.bank = labels.take(&symbol.name, symbol.value));
    Ok(statements)
}

/// The `size` bytes that `bank` has from `start` on.
pub(super) fn bytes(image: &Image, bank: BankId, start: usize, size: usize) -> Option<&[u8]> {
    let mut blocks = image.banked_blocks.iter().filter(|block| block.bank == Some(bank));
    blocks.find_map(|block| block.bytes.get(start.checked_sub(block.address.into())?..)?.get(..size))
}
