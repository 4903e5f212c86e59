//! Bytes to text, for every crate that reads users' files.

/// As `eyeline::settings::decode`, which is its public name.
#[must_use]
pub fn decode(bytes: &[u8]) -> String {
    // Decoding libraries need a mark to know UTF-16, and have no exact fallback to Latin-1. Users
    // have files of both kinds that must go on opening, so this chooses among std's decoders.
    let utf16 = |unit: fn([u8; 2]) -> u16| {
        let (pairs, odd) = bytes.as_chunks();
        let text = String::from_utf16_lossy(&pairs.iter().copied().map(unit).collect::<Vec<_>>());
        if odd.is_empty() { text } else { text + "\u{fffd}" }
    };
    let mut text: String = match bytes {
        [0xff, 0xfe, ..] | [1..=255, 0, ..] => utf16(u16::from_le_bytes),
        [0xfe, 0xff, ..] | [0, 1..=255, ..] => utf16(u16::from_be_bytes),
        [0xef, 0xbb, 0xbf, bytes @ ..] | bytes => str::from_utf8(bytes)
            .map_or_else(|_| bytes.iter().copied().map(char::from).collect(), str::to_owned),
    };
    text.drain(..text.len() - text.trim_start_matches('\u{feff}').len());
    for ending in ["\r\n", "\r"] {
        if text.contains(ending) {
            text = text.replace(ending, "\n");
        }
    }
    text
}
