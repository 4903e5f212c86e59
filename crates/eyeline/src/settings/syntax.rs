//! Where the values of a RON text begin and end.
//!
//! ron reads the values and judges the syntax, but keeps no places. This knows just enough to find
//! them: brackets, commas, colons, quotes and comments.

use std::ops::Range;

/// A value with brackets, such as `Name(field: value)`, `[item]` or `{ "key": value }`.
pub(super) struct Brackets {
    /// Empty if it has none.
    pub name: Range<usize>,
    /// Where the opening one is.
    pub open: usize,
    pub items: Vec<Item>,
}

#[derive(Clone, Debug)]
pub(super) struct Item {
    pub key: Option<Range<usize>>,
    pub value: Range<usize>,
}

/// The value of a whole text, without the comments and `#![enable(..)]` lines around it.
pub(super) fn root(text: &str) -> Range<usize> {
    let mut start = skip_blanks(text, 0);
    while text[start..].starts_with('#') {
        let end = text[start..].find(']').map_or(text.len(), |length| start + length + 1);
        start = skip_blanks(text, end);
    }
    value_at(text, start).unwrap_or(start..text.len())
}

/// `None` if the value at `bytes` has no brackets, or if they don't hold a list of values.
pub(super) fn brackets(text: &str, bytes: Range<usize>) -> Option<Brackets> {
    let (text, start) = (&text[..bytes.end], bytes.start);
    let name = start..word_end(text, start);
    let open = skip_blanks(text, name.end);
    let close = match text.as_bytes().get(open)? {
        b'(' => b')',
        b'[' => b']',
        b'{' => b'}',
        _ => return None,
    };
    let (mut items, mut at) = (Vec::new(), skip_blanks(text, open + 1));
    while *text.as_bytes().get(at)? != close {
        let mut item = Item { key: None, value: value_at(text, at)? };
        at = skip_blanks(text, item.value.end);
        if text[at..].starts_with(':') {
            item =
                Item { key: Some(item.value), value: value_at(text, skip_blanks(text, at + 1))? };
            at = skip_blanks(text, item.value.end);
        }
        items.push(item);
        if text[at..].starts_with(',') {
            at = skip_blanks(text, at + 1);
        }
    }
    (at + 1 == text.len()).then_some(Brackets { name, open, items })
}

/// From `start` up to the next comma, colon or closing bracket that is not its own.
fn value_at(text: &str, start: usize) -> Option<Range<usize>> {
    let (mut at, mut end, mut depth) = (start, start, 0_usize);
    while at < text.len() {
        end = match text.as_bytes()[at] {
            b',' | b':' | b')' | b']' | b'}' if depth == 0 => break,
            b'(' | b'[' | b'{' => {
                depth += 1;
                at + 1
            }
            b')' | b']' | b'}' => {
                depth -= 1;
                at + 1
            }
            b',' | b':' | b'/' => at + 1,
            _ => token_end(text, at)?,
        };
        at = skip_blanks(text, end);
    }
    (depth == 0 && end > start).then_some(start..end)
}

/// The end of the word, number or quoted text at `start`. `None` if a quote is never closed.
pub(super) fn token_end(text: &str, start: usize) -> Option<usize> {
    let (bytes, end) = (text.as_bytes(), word_end(text, start));
    let quote = match bytes.get(end) {
        Some(quote @ (b'"' | b'\'')) => *quote,
        _ => return Some(text.ceil_char_boundary(end.max(start + 1))),
    };
    if let Some(hashes) = text[start..end].trim_start_matches('b').strip_prefix('r') {
        let closing = format!("\"{hashes}");
        return text[end + 1..].find(&closing).map(|length| end + 1 + length + closing.len());
    }
    let mut at = end + 1;
    while *bytes.get(at)? != quote {
        at += if bytes[at] == b'\\' { 2 } else { 1 };
    }
    Some(at + 1)
}

fn word_end(text: &str, mut at: usize) -> usize {
    let bytes = text.as_bytes();
    while at < bytes.len() {
        match bytes[at] {
            b'a'..=b'z' | b'0'..=b'9' | b'_' | b'.' | b'A'..=b'Z' | b'-' | b'+' | b'#' => at += 1,
            0x80.. if wide_blank(text, at).is_none() => at = text.ceil_char_boundary(at + 1),
            _ => break,
        }
    }
    at
}

/// The length of a blank at `at` that is not ASCII.
fn wide_blank(text: &str, at: usize) -> Option<usize> {
    let is_blank = |letter: &char| "\u{85}\u{200e}\u{200f}\u{2028}\u{2029}".contains(*letter);
    text[at..].chars().next().filter(is_blank).map(char::len_utf8)
}

/// Where the space and comments from `at` on end.
pub(super) fn skip_blanks(text: &str, mut at: usize) -> usize {
    let (bytes, mut comments) = (text.as_bytes(), 0_usize);
    while at < bytes.len() {
        let next = if at + 1 < bytes.len() { bytes[at + 1] } else { 0 };
        at += match (bytes[at], next) {
            (b' ' | b'\t'..=b'\r', _) => 1,
            (b'/', b'*') => {
                comments += 1;
                2
            }
            (b'*', b'/') if comments > 0 => {
                comments -= 1;
                2
            }
            _ if comments > 0 => 1,
            (b'/', b'/') => text[at..].find('\n').unwrap_or(text.len() - at),
            (0x80.., _) => match wide_blank(text, at) {
                Some(length) => length,
                None => break,
            },
            _ => break,
        };
    }
    at
}
