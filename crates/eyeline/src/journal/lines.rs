//! A journal's file: a heading with the version, then a checksum and a RON value on each line.
//!
//! Each checksum also covers the lines before it, so a lost or repeated line is noticed.
#![allow(unexpected_cfgs, reason = "cargo-fuzz sets `fuzzing`")]

use std::io::{self, Write};

use eyeline_math::Random;
use eyeline_math::erased::Erased;
use serde::Serialize;
use serde::de::DeserializeOwned;

use super::{JournalError, Start};
use crate::settings;

const HEADING: &str = "eyeline journal ";
const VERSION: u32 = 1;

/// A custom camera's settings are kept as they were typed. These control characters stand for their
/// line breaks, so that a frame stays on one line.
const BREAKS: [(char, &str); 2] = [('\n', "\u{1f}"), ('\r', "\u{1e}")];

fn checksum(previous: u32, body: &str) -> u32 {
    Random::new(previous.into(), body).bits() as u32
}

pub struct Writer<W> {
    pub out: W,
    checksum: u32,
}

impl<W: Write> Writer<W> {
    pub fn new(mut out: W, start: &Start) -> io::Result<Self> {
        writeln!(out, "{HEADING}{VERSION}")?;
        let mut writer = Self { out, checksum: 0 };
        writer.write(start).map(|()| writer)
    }

    pub fn write(&mut self, value: &impl Serialize) -> io::Result<()> {
        let body = ron::to_string(value).map_err(io::Error::other)?;
        let body = BREAKS.iter().fold(body, |body, (from, to)| body.replace(*from, to));
        self.checksum = checksum(self.checksum, &body);
        self.out.write_all(format!("{:08x} {body}\n", self.checksum).as_bytes())?;
        self.out.flush()
    }
}

/// A crash can cut a letter in two, which must not make the rest pass for Latin-1.
pub fn decode(bytes: &[u8]) -> String {
    match bytes {
        [0 | 0xfe | 0xff, ..] | [_, 0, ..] => settings::decode(bytes),
        _ => settings::decode(String::from_utf8_lossy(bytes).as_bytes()),
    }
}

pub struct Reader<'a> {
    lines: std::str::SplitInclusive<'a, char>,
    checksum: u32,
    /// The number of the last line that was read.
    pub line: usize,
    pub is_cut_short: bool,
}

impl<'a> Reader<'a> {
    pub fn new(text: &'a str) -> Result<Self, JournalError> {
        let mut lines = text.split_inclusive('\n');
        let version = lines.next().and_then(|line| line.strip_prefix(HEADING)?.trim().parse().ok());
        match version {
            Some(1..=VERSION) => Ok(Self { lines, checksum: 0, line: 1, is_cut_short: false }),
            Some(version @ 1..) => Err(JournalError::new(
                1,
                format!(
                    "says version {version}, which is newer than this eyeline reads ({VERSION}); upgrade eyeline"
                ),
            )),
            _ => Err(JournalError::new(
                1,
                format!("is not `{HEADING}{VERSION}`, so this is not a journal"),
            )),
        }
    }

    pub fn next<T: DeserializeOwned>(&mut self) -> Result<Option<T>, JournalError> {
        let Some(line) =
            self.lines.by_ref().inspect(|_| self.line += 1).find(|line| !line.trim().is_empty())
        else {
            return Ok(None);
        };
        let (written, body) = line.trim_end().split_once(' ').unwrap_or_default();
        self.checksum = checksum(self.checksum, body);
        if u32::from_str_radix(written, 16) != Ok(self.checksum) && !cfg!(fuzzing) {
            self.is_cut_short = !line.ends_with('\n');
            return if self.is_cut_short {
                Ok(None)
            } else {
                Err(JournalError::new(self.line, "is damaged: it does not match its checksum"))
            };
        }
        let body = BREAKS
            .iter()
            .fold(body.to_owned(), |body, (from, to)| body.replace(to, &from.to_string()));
        ron::from_str(&body).map(|Erased(value)| Some(value)).map_err(|error| {
            let cause: String = error.code.to_string().chars().take(300).collect();
            JournalError::new(self.line, format!("can't be read by this eyeline: {cause}"))
        })
    }
}
