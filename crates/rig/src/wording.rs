//! Numbers and tables for people to read.

/// `1,234,567`.
pub fn grouped(number: u64) -> String {
    let digits: String = number.to_string();
    let comma_before = |index: usize| index > 0 && (digits.len() - index).is_multiple_of(3);
    digits
        .char_indices()
        .flat_map(|(index, digit)| comma_before(index).then_some(',').into_iter().chain([digit]))
        .collect()
}

/// `1 case`, `65,536 cases`.
pub fn counted(count: u64, noun: &str) -> String {
    format!("{} {noun}{}", grouped(count), if count == 1 { "" } else { "s" })
}

/// Rows as lines, with their columns lined up. A column that is empty in every row takes no room.
pub fn table(rows: &[Vec<String>], indent: &str) -> String {
    let columns: usize = rows.iter().map(Vec::len).max().unwrap_or(0);
    let width_of = |column: usize| rows.iter().filter_map(|row| row.get(column)).map(|cell| cell.chars().count()).max();
    let widths: Vec<usize> = (0..columns).map(|column| width_of(column).unwrap_or(0)).collect();
    let mut text = String::new();
    for row in rows {
        let cells = row.iter().zip(&widths).filter(|(_, width)| **width > 0);
        let line: String = cells.map(|(cell, &width)| format!("{cell:width$}  ")).collect();
        text += &format!("{indent}{}\n", line.trim_end());
    }
    text
}
