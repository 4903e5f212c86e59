//! Reading one flat list of variants that belong to several enums.
//!
//! A scenario takes its events and cameras from the library's own enums this way, so a new command
//! or kind of camera needs nothing here.

use std::fmt;
use std::marker::PhantomData;

use eyeline_math::erased::OneOf;
use serde::de::value::{EnumAccessDeserializer, StrDeserializer};
use serde::de::{self, DeserializeSeed, Deserializer, EnumAccess, VariantAccess, Visitor};
use serde::{Deserialize, forward_to_deserialize_any};

pub type Names = &'static [&'static str];

pub trait Union: Sized {
    /// Every variant that a file may name.
    fn names() -> Names;

    /// Hands one of those to the enum that it belongs to.
    fn read<'de, V: VariantAccess<'de>>(variant: Variant<V>) -> Result<Self, V::Error>;
}

pub fn deserialize<'de, U: Union, D: Deserializer<'de>>(
    name: &'static str,
    format: D,
) -> Result<U, D::Error> {
    format.deserialize_enum(name, U::names(), UnionVisitor(PhantomData))
}

/// A variant whose name has been read, and whose contents have not.
pub struct Variant<V> {
    pub name: &'static str,
    pub contents: V,
}

impl<'de, V: VariantAccess<'de>> Variant<V> {
    pub fn read_as<T: Deserialize<'de>>(self) -> Result<T, V::Error> {
        T::deserialize(EnumAccessDeserializer::new(self))
    }
}

impl<'de, V: VariantAccess<'de>> EnumAccess<'de> for Variant<V> {
    type Error = V::Error;
    type Variant = V;

    fn variant_seed<S: DeserializeSeed<'de>>(self, seed: S) -> Result<(S::Value, V), V::Error> {
        Ok((seed.deserialize(StrDeserializer::new(self.name))?, self.contents))
    }
}

struct UnionVisitor<U>(PhantomData<U>);

impl<'de, U: Union> Visitor<'de> for UnionVisitor<U> {
    type Value = U;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a variant")
    }

    fn visit_enum<A: EnumAccess<'de>>(self, variant: A) -> Result<U, A::Error> {
        let (name, contents) = variant.variant_seed(OneOf(U::names()))?;
        U::read(Variant { name, contents })
    }
}

/// The names of an enum's variants, which serde tells only to a deserializer.
pub fn names_of<T: for<'de> Deserialize<'de>>() -> Names {
    struct Asking<'a>(&'a mut Names);

    impl<'de> Deserializer<'de> for Asking<'_> {
        type Error = de::value::Error;

        fn deserialize_any<V: Visitor<'de>>(self, _: V) -> Result<V::Value, Self::Error> {
            Err(de::Error::custom("there is no value"))
        }

        fn deserialize_enum<V: Visitor<'de>>(
            self,
            _: &str,
            names: Names,
            visitor: V,
        ) -> Result<V::Value, Self::Error> {
            *self.0 = names;
            self.deserialize_any(visitor)
        }

        forward_to_deserialize_any! {
            bool i8 i16 i32 i64 u8 u16 u32 u64 f32 f64 char str string bytes byte_buf option unit
            unit_struct newtype_struct seq tuple tuple_struct map struct identifier ignored_any
        }
    }

    let mut names: Names = &[];
    _ = T::deserialize(Asking(&mut names));
    names
}
