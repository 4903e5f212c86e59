//! Reading any struct from a list of its fields.
//!
//! serde's derive writes two visitors for each struct, which the compiler checks again after every
//! edit to the crate and copies into each crate that reads the struct. Settings and saved forms
//! share the one here instead, and it reads what the derive would.

use std::cell::Cell;
use std::fmt;

use serde::de::{self, Deserialize, Deserializer, IgnoredAny};

use super::format::{AnyDeserializer, AnyMap, AnySeq, with_format};
use super::reader::{Plain, unexpected};
use super::{AnySeed, AnyVisitor, Error, Found, Names, Reader, Request};

/// A struct as files have it.
pub struct Layout {
    pub name: &'static str,
    pub fields: Names,
    /// Whether each of the fields must be there. An `Option` need not be, in a format with names.
    pub is_needed: &'static [bool],
    pub skips_unknown_fields: bool,
}

/// Reads a value in place of the one that is there.
pub struct Over<'a, T>(pub &'a mut T);

impl<'de, T: Deserialize<'de>> AnySeed<'de> for Over<'_, T> {
    fn read(&mut self, reader: Reader<'_, 'de>) -> Result<(), Error> {
        // This is compiled for each type, and `?` would be two more functions each time.
        match T::deserialize(reader) {
            Ok(value) => *self.0 = value,
            Err(error) => return Err(error),
        }
        Ok(())
    }
}

/// The same, through a function of the field's own.
pub struct OverBy<'a, 'de, T>(pub &'a mut T, pub fn(Reader<'_, 'de>) -> Result<T, Error>);

impl<'de, T> AnySeed<'de> for OverBy<'_, 'de, T> {
    fn read(&mut self, reader: Reader<'_, 'de>) -> Result<(), Error> {
        *self.0 = self.1(reader)?;
        Ok(())
    }
}

/// Reads a value that has none to begin with.
pub struct Fresh<T>(pub Option<T>);

impl<'de, T: Deserialize<'de>> AnySeed<'de> for Fresh<T> {
    fn read(&mut self, reader: Reader<'_, 'de>) -> Result<(), Error> {
        match T::deserialize(reader) {
            Ok(value) => self.0 = Some(value),
            Err(error) => return Err(error),
        }
        Ok(())
    }
}

/// The same, through a function of the field's own.
pub struct FreshBy<'de, T>(pub Option<T>, pub fn(Reader<'_, 'de>) -> Result<T, Error>);

impl<'de, T> AnySeed<'de> for FreshBy<'de, T> {
    fn read(&mut self, reader: Reader<'_, 'de>) -> Result<(), Error> {
        match self.1(reader) {
            Ok(value) => self.0 = Some(value),
            Err(error) => return Err(error),
        }
        Ok(())
    }
}

/// Reads each field of a struct into its slot. They are in the order of `layout.fields`.
pub fn read_fields<'de, D: Deserializer<'de>>(
    format: D,
    layout: &'static Layout,
    slots: &mut [&mut dyn AnySeed<'de>],
) -> Result<(), D::Error> {
    with_format(format, &mut Fields { layout, slots })
}

/// Settings within others are read through one more adapter each, so the stack grows with the square of
/// the depth, and a format's own limit would be too late. A sound file has ten at most.
const MOST_OPEN: u32 = 16;

thread_local! {
    /// How many structs this thread is in the middle of reading.
    static OPEN: Cell<u32> = const { Cell::new(0) };
}

/// Counts one of those for as long as it lives.
struct Open;

impl Open {
    fn new() -> Result<Self, Error> {
        if OPEN.get() == MOST_OPEN {
            let problem = format!("this is nested beyond the limit of {MOST_OPEN} blocks");
            return Err(de::Error::custom(problem));
        }
        OPEN.set(OPEN.get() + 1);
        Ok(Self)
    }
}

impl Drop for Open {
    fn drop(&mut self) {
        OPEN.set(OPEN.get() - 1);
    }
}

pub(super) struct Fields<'a, 'slot, 'de> {
    pub layout: &'static Layout,
    pub slots: &'a mut [&'slot mut dyn AnySeed<'de>],
}

impl<'de> AnySeed<'de> for Fields<'_, '_, 'de> {
    fn read(&mut self, reader: Reader<'_, 'de>) -> Result<(), Error> {
        let _open = Open::new()?;
        reader.0.read(Request::Struct(self.layout.name, self.layout.fields), self)
    }
}

impl<'de> AnyVisitor<'de> for Fields<'_, '_, 'de> {
    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "struct {}", self.layout.name)
    }

    fn visit(&mut self, found: Found<'_, 'de>) -> Result<(), Error> {
        match found {
            Found::Map(entries) => self.by_name(entries),
            Found::Seq(items) => self.in_order(items),
            _ => Err(unexpected(&&*format!("struct {}", self.layout.name))),
        }
    }
}

impl<'de> Fields<'_, '_, 'de> {
    fn by_name(&mut self, entries: &mut dyn AnyMap<'de>) -> Result<(), Error> {
        let Layout { fields, is_needed, .. } = *self.layout;
        let mut is_read = vec![false; fields.len()];
        loop {
            let mut key = Key::Unread(self.layout);
            entries.key(&mut key)?;
            match key {
                Key::Unread(_) => break,
                Key::Unknown => entries.value(&mut Over(&mut IgnoredAny))?,
                Key::Field(index) if is_read[index] => {
                    return Err(de::Error::duplicate_field(fields[index]));
                }
                Key::Field(index) => {
                    is_read[index] = true;
                    entries.value(self.slots[index])?;
                }
            }
        }
        for index in 0..fields.len() {
            if is_needed[index] && !is_read[index] {
                self.slots[index].read(Reader(&mut Missing(fields[index])))?;
            }
        }
        Ok(())
    }

    /// A format without field names gives a struct as a list.
    fn in_order(&mut self, items: &mut dyn AnySeq<'de>) -> Result<(), Error> {
        let Layout { name, fields, is_needed, .. } = *self.layout;
        for (index, slot) in self.slots.iter_mut().enumerate() {
            let mut item = Item { slot: *slot, is_read: false };
            items.item(&mut item)?;
            if is_needed[index] && !item.is_read {
                let whole = format!("struct {name} with {} elements", fields.len());
                return Err(de::Error::invalid_length(index, &&*whole));
            }
        }
        Ok(())
    }
}

/// An item of a list, which stays unread if the list has ended.
pub(super) struct Item<'a, 'de> {
    pub slot: &'a mut dyn AnySeed<'de>,
    pub is_read: bool,
}

impl<'de> AnySeed<'de> for Item<'_, 'de> {
    fn read(&mut self, reader: Reader<'_, 'de>) -> Result<(), Error> {
        self.is_read = true;
        self.slot.read(reader)
    }
}

/// A field's name, which stays unread if the struct has ended.
#[derive(Clone, Copy)]
enum Key {
    Unread(&'static Layout),
    Unknown,
    Field(usize),
}

impl<'de> AnySeed<'de> for Key {
    fn read(&mut self, reader: Reader<'_, 'de>) -> Result<(), Error> {
        reader.0.read(Request::Plain(Plain::Identifier), self)
    }
}

impl<'de> AnyVisitor<'de> for Key {
    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("field identifier")
    }

    fn visit(&mut self, found: Found<'_, 'de>) -> Result<(), Error> {
        let Self::Unread(layout) = *self else { unreachable!("a format visits once") };
        let name = match found {
            Found::Str(name) | Found::BorrowedStr(name) => name.into(),
            Found::Bytes(name) => String::from_utf8_lossy(name),
            // Some binary formats give a field's number.
            Found::Unsigned(index) => match layout.fields.get(index as usize) {
                Some(name) => (*name).into(),
                None => index.to_string().into(),
            },
            _ => return Err(unexpected(&"field identifier")),
        };
        *self = match layout.fields.iter().position(|field| *field == name) {
            Some(index) => Self::Field(index),
            None if layout.skips_unknown_fields => Self::Unknown,
            None => return Err(de::Error::unknown_field(&name, layout.fields)),
        };
        Ok(())
    }
}

/// A field that was left out, which only an `Option` can be read from.
struct Missing(&'static str);

impl<'de> AnyDeserializer<'de> for Missing {
    fn read(&mut self, request: Request, visitor: &mut dyn AnyVisitor<'de>) -> Result<(), Error> {
        match request {
            Request::Plain(Plain::Option) => visitor.visit(Found::None),
            _ => Err(de::Error::missing_field(self.0)),
        }
    }

    fn is_human_readable(&self) -> bool {
        true
    }
}

/// Has `$read` fill a `$slot` for each field of a struct or a variant, or returns its error.
///
/// After a field may come its `("name")` in files, a `[function]` that reads it, and `optional` if it has
/// a default. A field that comes after the braces is read and dropped.
#[doc(hidden)]
#[macro_export]
macro_rules! read_fields {
    (
        $read:expr, $from:expr, $slot:ident, $name:expr, skips unknown: $skips:literal,
        $($path:ident)::+ { $($field:ident $(($key:literal))? $([$reader:path])? $($optional:ident)?,)* }
        $($dropped:ident: $type:ty)?
    ) => {{
        use $crate::erased::{Layout, $slot};
        const LAYOUT: &Layout = &Layout {
            name: $name,
            fields: &[$($crate::read_fields!(@name $field $($key)?),)* $(stringify!($dropped))?],
            is_needed: &[
                $(!$crate::read_fields!(@is_given $($optional)?),)*
                $(!$crate::read_fields!(@is_given $dropped))?
            ],
            skips_unknown_fields: $skips,
        };
        $(let mut $field = $crate::read_fields!(@slot $slot $($reader)?);)*
        $(let mut $dropped = $slot::<$type>(None);)?
        $read($from, LAYOUT, &mut [$(&mut $field,)* $(&mut $dropped)?])?;
        $($path)::+ { $($field: $crate::read_fields!(@value $field.0 $(, $optional)?),)* }
    }};
    (@name $field:ident) => { stringify!($field) };
    (@name $field:ident $key:literal) => { $key };
    (@slot $slot:ident) => { $slot(None) };
    (@slot $slot:ident $reader:path) => { $crate::erased::FreshBy(None, |format| $reader(format)) };
    (@is_given) => { false };
    (@is_given $word:ident) => { true };
    (@value $read:expr) => { $read.unwrap() };
    (@value $read:expr, optional) => { $read.unwrap_or_default() };
}

/// `Deserialize` for a struct, given its name in files and its fields as [`read_fields!`] takes them. They
/// must be in the order of their declaration, which a binary format goes by.
#[doc(hidden)]
#[macro_export]
macro_rules! readable_struct {
    ($type:ident($name:literal), skips unknown: $skips:literal, $fields:tt) => {
        impl<'de> serde::Deserialize<'de> for $type {
            fn deserialize<D: serde::Deserializer<'de>>(format: D) -> Result<Self, D::Error> {
                Ok($crate::read_fields!(
                    $crate::erased::read_fields, format, Fresh, $name, skips unknown: $skips, $type $fields
                ))
            }
        }
    };
}

/// `Serialize` for a struct, which expands in a fraction of the time that the derive takes.
#[doc(hidden)]
#[macro_export]
macro_rules! write_fields {
    ($type:ty, $name:expr, $($field:ident)*) => {
        impl serde::Serialize for $type {
            fn serialize<S: serde::Serializer>(&self, format: S) -> Result<S::Ok, S::Error> {
                use serde::ser::SerializeStruct;
                let mut fields = format.serialize_struct($name, [$(stringify!($field)),*].len())?;
                $(fields.serialize_field(stringify!($field), &self.$field)?;)*
                fields.end()
            }
        }
    };
}
