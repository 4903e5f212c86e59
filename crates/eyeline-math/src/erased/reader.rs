//! The type's side of the boundary: a deserializer and accessors that pass each request on.

use std::{fmt, mem};

use serde::de::{self, DeserializeSeed, Deserializer, Unexpected, Visitor};

use super::format::{AnyEnum, AnyMap, AnySeq};
use super::{AnySeed, AnyVisitor, Error, Found, Names, Reader, Request};

/// Hands what was found to a visitor. Each kind of request has its own, which leaves out the
/// visitor's methods that can't answer it, so that those are never compiled.
type Visit<'de, V> = fn(V, Found<'_, 'de>) -> Result<<V as Visitor<'de>>::Value, Error>;

// What follows is compiled once for each type that is read. It uses `match` where a closure, `?` or
// a method of `Option` would be shorter, since each of those is one more function each time.

enum Visiting<'de, V: Visitor<'de>> {
    Before(V, Visit<'de, V>),
    During,
    After(V::Value),
}

impl<'de, V: Visitor<'de>> AnyVisitor<'de> for Visiting<'de, V> {
    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Before(visitor, _) => visitor.expecting(f),
            _ => Ok(()),
        }
    }

    fn visit(&mut self, found: Found<'_, 'de>) -> Result<(), Error> {
        let Self::Before(visitor, visit) = mem::replace(self, Self::During) else {
            unreachable!("a format visits once")
        };
        match visit(visitor, found) {
            Ok(value) => *self = Self::After(value),
            Err(error) => return Err(error),
        }
        Ok(())
    }
}

/// What a visitor's request is put to.
enum Asked<'a, 'de> {
    Format(Reader<'a, 'de>, Request),
    TupleVariant(&'a mut dyn AnyEnum<'de>, usize),
    StructVariant(&'a mut dyn AnyEnum<'de>, Names),
}

impl<'de> Asked<'_, 'de> {
    fn visit<V: Visitor<'de>>(self, visitor: V, visit: Visit<'de, V>) -> Result<V::Value, Error> {
        let mut visiting = Visiting::Before(visitor, visit);
        match (self.answer(&mut visiting), visiting) {
            (Err(error), _) => Err(error),
            (Ok(()), Visiting::After(value)) => Ok(value),
            (Ok(()), _) => unreachable!("a format can't succeed without visiting"),
        }
    }

    fn answer(self, visitor: &mut dyn AnyVisitor<'de>) -> Result<(), Error> {
        match self {
            Self::Format(Reader(format), request) => format.read(request, visitor),
            Self::TupleVariant(variant, length) => variant.tuple(length, visitor),
            Self::StructVariant(variant, names) => variant.fields(names, visitor),
        }
    }
}

enum Seeding<'de, S: DeserializeSeed<'de>> {
    Before(S),
    During,
    After(S::Value),
}

impl<'de, S: DeserializeSeed<'de>> AnySeed<'de> for Seeding<'de, S> {
    fn read(&mut self, reader: Reader<'_, 'de>) -> Result<(), Error> {
        let Self::Before(seed) = mem::replace(self, Self::During) else {
            unreachable!("a format reads a value once")
        };
        match seed.deserialize(reader) {
            Ok(value) => *self = Self::After(value),
            Err(error) => return Err(error),
        }
        Ok(())
    }
}

/// The body of an accessor's method: `$ask` has the format read `$seed`, and `$found` takes the
/// value. `$none` is the result if the format had no more.
macro_rules! seed {
    ($seed:ident, $ask:expr, $value:ident => $found:expr, $none:expr) => {{
        let mut $seed = Seeding::Before($seed);
        match ($ask, $seed) {
            (Err(error), _) => Err(error),
            (Ok(()), Seeding::After($value)) => Ok($found),
            (Ok(()), _) => $none,
        }
    }};
}

pub(super) fn unexpected(expected: &dyn de::Expected) -> Error {
    de::Error::invalid_type(Unexpected::Other("another kind of value"), expected)
}

fn visit_any<'de, V: Visitor<'de>>(visitor: V, found: Found<'_, 'de>) -> Result<V::Value, Error> {
    match found {
        Found::Bool(value) => visitor.visit_bool(value),
        Found::Signed(value) => visitor.visit_i64(value),
        Found::F32(value) => visitor.visit_f32(value),
        Found::F64(value) => visitor.visit_f64(value),
        Found::BorrowedStr(text) => visitor.visit_borrowed_str(text),
        Found::Newtype(reader) => visitor.visit_newtype_struct(reader),
        Found::Unsigned(_) | Found::Str(_) | Found::Bytes(_) => visit_name(visitor, found),
        Found::Unit | Found::None | Found::Some(_) => visit_option(visitor, found),
        Found::Seq(_) | Found::Map(_) => visit_fields(visitor, found),
        Found::Enum(_) => visit_enum(visitor, found),
    }
}

fn visit_name<'de, V: Visitor<'de>>(visitor: V, found: Found<'_, 'de>) -> Result<V::Value, Error> {
    match found {
        Found::Unsigned(index) => visitor.visit_u64(index),
        Found::Str(name) => visitor.visit_str(name),
        Found::BorrowedStr(name) => visitor.visit_str(name),
        Found::Bytes(name) => match str::from_utf8(name) {
            Ok(name) => visitor.visit_str(name),
            Err(_) => Err(unexpected(&visitor)),
        },
        _ => Err(unexpected(&visitor)),
    }
}

fn visit_option<'de, V: Visitor<'de>>(
    visitor: V,
    found: Found<'_, 'de>,
) -> Result<V::Value, Error> {
    match found {
        Found::Unit => visitor.visit_unit(),
        Found::None => visitor.visit_none(),
        Found::Some(reader) => visitor.visit_some(reader),
        _ => Err(unexpected(&visitor)),
    }
}

fn visit_items<'de, V: Visitor<'de>>(visitor: V, found: Found<'_, 'de>) -> Result<V::Value, Error> {
    match found {
        Found::Seq(items) => visitor.visit_seq(items),
        _ => Err(unexpected(&visitor)),
    }
}

/// A format without field names gives a struct as a list.
fn visit_fields<'de, V: Visitor<'de>>(
    visitor: V,
    found: Found<'_, 'de>,
) -> Result<V::Value, Error> {
    match found {
        Found::Map(entries) => visitor.visit_map(entries),
        _ => visit_items(visitor, found),
    }
}

fn visit_enum<'de, V: Visitor<'de>>(visitor: V, found: Found<'_, 'de>) -> Result<V::Value, Error> {
    match found {
        Found::Enum(variant) => visitor.visit_enum(variant),
        _ => Err(unexpected(&visitor)),
    }
}

macro_rules! requests {
    (
        $($plain:ident: $plain_method:ident, $plain_visit:ident;)*
        [with arguments]
        $($request:ident: $method:ident($($argument:ident: $type:ty),*), $visit:ident;)*
    ) => {
        /// The requests that have no arguments.
        #[derive(Clone, Copy)]
        pub(super) enum Plain {
            $($plain,)*
        }

        impl Request {
            pub(super) fn ask<'de, D: Deserializer<'de>, V: Visitor<'de>>(
                self,
                format: D,
                visitor: V,
            ) -> Result<V::Value, D::Error> {
                match self {
                    $(Self::Plain(Plain::$plain) => format.$plain_method(visitor),)*
                    $(Self::$request($($argument),*) => format.$method($($argument,)* visitor),)*
                }
            }
        }

        impl<'de> Deserializer<'de> for Reader<'_, 'de> {
            type Error = Error;

            $(fn $plain_method<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Error> {
                Asked::Format(self, Request::Plain(Plain::$plain)).visit(visitor, $plain_visit)
            })*

            $(fn $method<V: Visitor<'de>>(self, $($argument: $type,)* visitor: V) -> Result<V::Value, Error> {
                Asked::Format(self, Request::$request($($argument),*)).visit(visitor, $visit)
            })*

            fn is_human_readable(&self) -> bool {
                self.0.is_human_readable()
            }
        }
    };
}

requests! {
    Any: deserialize_any, visit_any;
    Ignored: deserialize_ignored_any, visit_any;
    Bool: deserialize_bool, visit_any;
    I8: deserialize_i8, visit_any;
    I16: deserialize_i16, visit_any;
    I32: deserialize_i32, visit_any;
    I64: deserialize_i64, visit_any;
    U8: deserialize_u8, visit_any;
    U16: deserialize_u16, visit_any;
    U32: deserialize_u32, visit_any;
    U64: deserialize_u64, visit_any;
    F32: deserialize_f32, visit_any;
    F64: deserialize_f64, visit_any;
    Char: deserialize_char, visit_any;
    Str: deserialize_str, visit_any;
    String: deserialize_string, visit_any;
    Bytes: deserialize_bytes, visit_any;
    ByteBuf: deserialize_byte_buf, visit_any;
    Identifier: deserialize_identifier, visit_name;
    Unit: deserialize_unit, visit_option;
    Option: deserialize_option, visit_option;
    Seq: deserialize_seq, visit_items;
    Map: deserialize_map, visit_fields;
    [with arguments]
    UnitStruct: deserialize_unit_struct(name: &'static str), visit_option;
    Newtype: deserialize_newtype_struct(name: &'static str), visit_any;
    Tuple: deserialize_tuple(length: usize), visit_items;
    TupleStruct: deserialize_tuple_struct(name: &'static str, length: usize), visit_items;
    Struct: deserialize_struct(name: &'static str, fields: Names), visit_fields;
    Enum: deserialize_enum(name: &'static str, variants: Names), visit_enum;
}

impl<'de> de::SeqAccess<'de> for &mut dyn AnySeq<'de> {
    type Error = Error;

    fn next_element_seed<S: DeserializeSeed<'de>>(
        &mut self,
        seed: S,
    ) -> Result<Option<S::Value>, Error> {
        seed!(seed, self.item(&mut seed), item => Some(item), Ok(None))
    }
}

impl<'de> de::MapAccess<'de> for &mut dyn AnyMap<'de> {
    type Error = Error;

    fn next_key_seed<S: DeserializeSeed<'de>>(
        &mut self,
        seed: S,
    ) -> Result<Option<S::Value>, Error> {
        seed!(seed, self.key(&mut seed), key => Some(key), Ok(None))
    }

    fn next_value_seed<S: DeserializeSeed<'de>>(&mut self, seed: S) -> Result<S::Value, Error> {
        seed!(seed, self.value(&mut seed), value => value, unreachable!("a key has a value"))
    }
}

impl<'de> de::EnumAccess<'de> for &mut dyn AnyEnum<'de> {
    type Error = Error;
    type Variant = Self;

    fn variant_seed<S: DeserializeSeed<'de>>(self, seed: S) -> Result<(S::Value, Self), Error> {
        seed!(seed, self.name(&mut seed), name => (name, self), unreachable!("it has a name"))
    }
}

impl<'de> de::VariantAccess<'de> for &mut dyn AnyEnum<'de> {
    type Error = Error;

    fn unit_variant(self) -> Result<(), Error> {
        self.unit()
    }

    fn newtype_variant_seed<S: DeserializeSeed<'de>>(self, seed: S) -> Result<S::Value, Error> {
        seed!(seed, self.newtype(&mut seed), value => value, unreachable!("it has a value"))
    }

    fn tuple_variant<V: Visitor<'de>>(self, length: usize, visitor: V) -> Result<V::Value, Error> {
        Asked::TupleVariant(self, length).visit(visitor, visit_items)
    }

    fn struct_variant<V: Visitor<'de>>(self, fields: Names, visitor: V) -> Result<V::Value, Error> {
        Asked::StructVariant(self, fields).visit(visitor, visit_fields)
    }
}
