//! One deserializer that stands in for every format, so that a type's reading code is compiled once.
//!
//! serde compiles that code for each format, and RON alone counts as four because of its range
//! syntax. This passes each request on through trait objects instead. The format still does the
//! parsing, so its errors keep their type and their place. The `erased-serde` crate does neither
//! job: it flattens errors to text, and takes longer to build than the code that it saves.

mod error;
mod fields;
mod format;
mod forms;
mod reader;
mod variants;

use std::fmt;

use serde::de::{self, Deserializer};

pub use self::error::Error;
pub use self::fields::{Fresh, FreshBy, Layout, Over, OverBy, read_fields};
use self::format::{AnyDeserializer, AnyEnum, AnyMap, AnySeq, with_format};
pub use self::forms::{Form, Slot, Variant, read_form};
use self::reader::Plain;
pub use self::variants::{Contents, OneOf};

/// A `T` that is read through code that does not depend on the format. It is not for a game's own types,
/// since RON reads an untagged enum by looking at the type of its visitor.
pub struct Erased<T>(pub T);

impl<'de, T: de::Deserialize<'de>> de::Deserialize<'de> for Erased<T> {
    fn deserialize<D: Deserializer<'de>>(format: D) -> Result<Self, D::Error> {
        let mut value = Fresh(None);
        with_format(format, &mut value)?;
        Ok(Self(value.0.expect("reading succeeded")))
    }
}

/// The deserializer that types see.
pub struct Reader<'a, 'de>(&'a mut dyn AnyDeserializer<'de>);

/// Reads one value and keeps it.
pub trait AnySeed<'de> {
    fn read(&mut self, reader: Reader<'_, 'de>) -> Result<(), Error>;
}

type Names = &'static [&'static str];

/// Which method of `Deserializer` a type called.
#[derive(Clone, Copy)]
enum Request {
    Plain(Plain),
    UnitStruct(&'static str),
    Newtype(&'static str),
    Tuple(usize),
    TupleStruct(&'static str, usize),
    Struct(&'static str, Names),
    Enum(&'static str, Names),
}

/// Which method of `Visitor` the format called.
enum Found<'a, 'de> {
    Bool(bool),
    Signed(i64),
    Unsigned(u64),
    F32(f32),
    F64(f64),
    Str(&'a str),
    BorrowedStr(&'de str),
    Bytes(&'a [u8]),
    Unit,
    None,
    Some(Reader<'a, 'de>),
    Newtype(Reader<'a, 'de>),
    Seq(&'a mut dyn AnySeq<'de>),
    Map(&'a mut dyn AnyMap<'de>),
    Enum(&'a mut dyn AnyEnum<'de>),
}

trait AnyVisitor<'de> {
    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result;
    fn visit(&mut self, found: Found<'_, 'de>) -> Result<(), Error>;
}
