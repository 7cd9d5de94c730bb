//! Users' text, made safe to show: nothing in it can control a terminal.

/// Has one character for each of the original's. A byte that is not UTF-8 is taken as Latin-1.
pub(crate) fn printable(original: impl AsRef<[u8]>) -> String {
    let mut text = String::with_capacity(original.as_ref().len());
    for chunk in original.as_ref().utf8_chunks() {
        let characters = chunk.valid().chars().chain(chunk.invalid().iter().map(|&byte| char::from(byte)));
        text.extend(characters.map(|character| match character {
            '\t' | '\n' => character,
            _ if character.is_control() => char::REPLACEMENT_CHARACTER,
            _ => character,
        }));
    }
    text
}
