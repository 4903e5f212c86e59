//! Reading saved forms, which lie many deep within each other.
//!
//! A `Deserialize` can't tell that its format is erased already, so it would erase it again, and a
//! value would pass through an adapter for each form that it is in. A [`Form`] is given the reader itself.

use std::fmt;

use serde::de::{self, DeserializeSeed, Deserializer};

use super::fields::{Fields, Item};
use super::format::{AnyEnum, with_format};
use super::reader::{Plain, unexpected};
use super::{AnySeed, AnyVisitor, Error, Found, Layout, Names, OneOf, Reader, Request};

/// A saved form, or anything that one holds.
pub trait Form: Sized {
    fn read(reader: Reader<'_, '_>) -> Result<Self, Error>;
}

/// Reads a form from any format.
pub fn read_form<'de, T: Form, D: Deserializer<'de>>(format: D) -> Result<T, D::Error> {
    let mut slot = Slot(None);
    with_format(format, &mut slot)?;
    Ok(slot.0.expect("reading succeeded"))
}

/// Keeps the form that it reads.
pub struct Slot<T>(pub Option<T>);

impl<'de, T: Form> AnySeed<'de> for Slot<T> {
    fn read(&mut self, reader: Reader<'_, 'de>) -> Done {
        // This is compiled for each type, and `?` would be two more functions each time.
        match T::read(reader) {
            Ok(value) => self.0 = Some(value),
            Err(error) => return Err(error),
        }
        Ok(())
    }
}

type Done = Result<(), Error>;
type Slots<'a, 'slot, 'de> = &'a mut [&'slot mut dyn AnySeed<'de>];

impl<'de> Reader<'_, 'de> {
    /// Reads each field of a struct into its slot.
    pub fn fields(self, layout: &'static Layout, slots: Slots<'_, '_, 'de>) -> Done {
        Fields { layout, slots }.read(self)
    }

    /// Reads a variant's name, and has `read` go on with what it holds.
    pub fn variant(
        self,
        name: &'static str,
        variants: Names,
        read: &mut dyn FnMut(&str, Variant<'_, 'de>) -> Done,
    ) -> Done {
        self.expect(Request::Enum(name, variants), &format_args!("enum {name}"), &mut |found| {
            let Found::Enum(variant) = found else { return None };
            let mut name = Name(variants, "");
            Some(variant.name(&mut name).and_then(|()| read(name.1, Variant(variant))))
        })
    }

    fn option(self, slot: &mut dyn AnySeed<'de>) -> Done {
        self.expect(Request::Plain(Plain::Option), &"option", &mut |found| match found {
            Found::None | Found::Unit => Some(Ok(())),
            Found::Some(reader) => Some(slot.read(reader)),
            _ => None,
        })
    }

    /// Reads a list, or a tuple if it has a `length`. The last of the slots takes all further items.
    fn items(self, length: Option<usize>, slots: Slots<'_, '_, 'de>) -> Done {
        let (request, expected): (_, &dyn fmt::Display) = match length {
            Some(length) => (Request::Tuple(length), &Tuple(length)),
            None => (Request::Plain(Plain::Seq), &"a sequence"),
        };
        self.expect(request, expected, &mut |found| {
            let Found::Seq(items) = found else { return None };
            for index in 0..length.unwrap_or(usize::MAX) {
                let mut item = Item { slot: slots[index.min(slots.len() - 1)], is_read: false };
                match items.item(&mut item) {
                    Ok(()) if item.is_read => {}
                    Ok(()) if length.is_some() => {
                        return Some(Err(de::Error::invalid_length(
                            index,
                            &&*expected.to_string(),
                        )));
                    }
                    ended => return Some(ended),
                }
            }
            Some(Ok(()))
        })
    }

    fn expect(self, request: Request, what: &dyn fmt::Display, take: &mut Take<'_, 'de>) -> Done {
        self.0.read(request, &mut Expecting(what, take))
    }
}

/// Takes what a format found, or gives `None` if that is of the wrong kind.
type Take<'a, 'de> = dyn FnMut(Found<'_, 'de>) -> Option<Done> + 'a;

struct Expecting<'a, 'take, 'de>(&'a dyn fmt::Display, &'a mut Take<'take, 'de>);

impl<'de> AnyVisitor<'de> for Expecting<'_, '_, 'de> {
    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }

    fn visit(&mut self, found: Found<'_, 'de>) -> Done {
        self.1(found).unwrap_or_else(|| Err(unexpected(&&*self.0.to_string())))
    }
}

struct Tuple(usize);

impl fmt::Display for Tuple {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "a tuple of size {}", self.0)
    }
}

/// The names of an enum's variants, and the one that was read.
struct Name(Names, &'static str);

impl<'de> AnySeed<'de> for Name {
    fn read(&mut self, reader: Reader<'_, 'de>) -> Done {
        OneOf(self.0).deserialize(reader).map(|name| self.1 = name)
    }
}

/// A variant whose name has been read.
pub struct Variant<'a, 'de>(&'a mut dyn AnyEnum<'de>);

impl<'de> Variant<'_, 'de> {
    pub fn nothing(self) -> Done {
        self.0.unit()
    }

    pub fn value<T: Form>(self) -> Result<T, Error> {
        let mut slot = Slot(None);
        self.0.newtype(&mut slot)?;
        Ok(slot.0.expect("reading succeeded"))
    }

    pub fn fields(self, layout: &'static Layout, slots: Slots<'_, '_, 'de>) -> Done {
        self.0.fields(layout.fields, &mut Fields { layout, slots })
    }
}

impl<T: Form> Form for Option<T> {
    fn read(reader: Reader<'_, '_>) -> Result<Self, Error> {
        let mut slot = Slot(None);
        reader.option(&mut slot)?;
        Ok(slot.0)
    }
}

/// Keeps each form that it reads.
struct List<T>(Vec<T>);

impl<'de, T: Form> AnySeed<'de> for List<T> {
    fn read(&mut self, reader: Reader<'_, 'de>) -> Done {
        match T::read(reader) {
            Ok(value) => self.0.push(value),
            Err(error) => return Err(error),
        }
        Ok(())
    }
}

impl<T: Form> Form for Vec<T> {
    fn read(reader: Reader<'_, '_>) -> Result<Self, Error> {
        let mut list = List(Vec::new());
        reader.items(None, &mut [&mut list])?;
        Ok(list.0)
    }
}

impl<T: Form, const N: usize> Form for [T; N] {
    fn read(reader: Reader<'_, '_>) -> Result<Self, Error> {
        let mut list = List(Vec::with_capacity(N));
        reader.items(Some(N), &mut [&mut list])?;
        let Ok(items) = list.0.try_into() else { unreachable!("that many were read") };
        Ok(items)
    }
}

macro_rules! tuples {
    ($($length:literal: $($slot:ident $type:ident),*;)*) => {$(
        impl<$($type: Form),*> Form for ($($type),*) {
            fn read(reader: Reader<'_, '_>) -> Result<Self, Error> {
                $(let mut $slot = Slot(None);)*
                reader.items(Some($length), &mut [$(&mut $slot),*])?;
                Ok(($($slot.0.expect("each was read")),*))
            }
        }
    )*};
}

tuples!(2: a A, b B; 3: a A, b B, c C;);

/// Lets forms hold these types, which are read through their own `Deserialize`.
#[doc(hidden)]
#[macro_export]
macro_rules! held_by_forms {
    ($($type:ty),*) => {$(
        impl $crate::erased::Form for $type {
            #[inline]
            fn read(reader: $crate::erased::Reader<'_, '_>) -> Result<Self, $crate::erased::Error> {
                serde::Deserialize::deserialize(reader)
            }
        }
    )*};
}
