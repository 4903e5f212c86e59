//! Reading an enum from a list of its variants.
//!
//! serde's derive writes a visitor for each variant that holds several values. Here those are read
//! as tuples or as [fields](super::read_fields), whose visitors many variants share.

use std::fmt;

use serde::de::{self, DeserializeSeed, Deserializer, Unexpected, VariantAccess, Visitor};

use super::Names;

/// Reads a variant's name, which must be one of these.
pub struct OneOf(pub Names);

impl<'de> DeserializeSeed<'de> for OneOf {
    type Value = &'static str;

    fn deserialize<D: Deserializer<'de>>(self, format: D) -> Result<Self::Value, D::Error> {
        format.deserialize_identifier(self)
    }
}

impl Visitor<'_> for OneOf {
    type Value = &'static str;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a variant's name")
    }

    fn visit_str<E: de::Error>(self, name: &str) -> Result<Self::Value, E> {
        let found = self.0.iter().find(|it| **it == name);
        found.copied().ok_or_else(|| E::unknown_variant(name, self.0))
    }

    fn visit_bytes<E: de::Error>(self, name: &[u8]) -> Result<Self::Value, E> {
        self.visit_str(&String::from_utf8_lossy(name))
    }

    /// A binary format gives a variant's number.
    fn visit_u64<E: de::Error>(self, index: u64) -> Result<Self::Value, E> {
        let found = usize::try_from(index).ok().and_then(|index| self.0.get(index));
        found.copied().ok_or_else(|| E::invalid_value(Unexpected::Unsigned(index), &self))
    }
}

/// What a variant holds, as a format that has one tuple or one struct in it.
pub struct Contents<V>(pub V);

impl<'de, A: VariantAccess<'de>> Deserializer<'de> for Contents<A> {
    type Error = A::Error;

    fn deserialize_tuple<V: Visitor<'de>>(
        self,
        length: usize,
        visitor: V,
    ) -> Result<V::Value, A::Error> {
        self.0.tuple_variant(length, visitor)
    }

    fn deserialize_struct<V: Visitor<'de>>(
        self,
        _: &'static str,
        fields: Names,
        visitor: V,
    ) -> Result<V::Value, A::Error> {
        self.0.struct_variant(fields, visitor)
    }

    fn deserialize_any<V: Visitor<'de>>(self, _: V) -> Result<V::Value, A::Error> {
        unreachable!("a variant holds a tuple or a struct")
    }

    serde::forward_to_deserialize_any! {
        bool i8 i16 i32 i64 u8 u16 u32 u64 f32 f64 char str string bytes byte_buf option unit
        unit_struct newtype_struct seq tuple_struct map enum identifier ignored_any
    }
}

/// Declares an enum, and gives it `Deserialize`. A field that is marked `#[optional]` has a default, and
/// one that is unknown is an error.
#[doc(hidden)]
#[macro_export]
macro_rules! readable_enum {
    (
        $(#[$meta:meta])*
        $visibility:vis enum $name:ident {
            $(
                $(#[$variant_meta:meta])*
                $variant:ident $(($($item:ty),+))?
                $({ $($(#[$optional:ident])? $field:ident: $type:ty),* $(,)? })?,
            )*
        }
    ) => {
        $(#[$meta])*
        $visibility enum $name {
            $($(#[$variant_meta])* $variant $(($($item),+))? $({ $($field: $type,)* })?,)*
        }

        impl<'de> serde::Deserialize<'de> for $name {
            fn deserialize<D: serde::Deserializer<'de>>(format: D) -> Result<Self, D::Error> {
                use serde::de::{EnumAccess, VariantAccess, Visitor};

                const NAME: &str = stringify!($name);
                const VARIANTS: &[&str] = &[$(stringify!($variant)),*];
                struct Variants;

                impl<'de> Visitor<'de> for Variants {
                    type Value = $name;

                    fn expecting(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
                        write!(f, "enum {NAME}")
                    }

                    fn visit_enum<A: EnumAccess<'de>>(self, variant: A) -> Result<$name, A::Error> {
                        let (name, contents) = variant.variant_seed($crate::erased::OneOf(VARIANTS))?;
                        Ok(match name {
                            $(stringify!($variant) => $crate::readable_enum!(
                                @read contents $name $variant
                                $(($($item),+))? $({ $($field $($optional)?,)* })?
                            ),)*
                            _ => unreachable!("it is one of the variants"),
                        })
                    }
                }

                format.deserialize_enum(NAME, VARIANTS, Variants)
            }
        }
    };
    (@read $contents:ident $name:ident $variant:ident) => {{
        $contents.unit_variant()?;
        $name::$variant
    }};
    (@read $contents:ident $name:ident $variant:ident ($a:ty)) => {
        $name::$variant($contents.newtype_variant()?)
    };
    (@read $contents:ident $name:ident $variant:ident ($a:ty, $b:ty)) => {
        $crate::readable_enum!(@tuple $contents $name $variant a b)
    };
    (@read $contents:ident $name:ident $variant:ident ($a:ty, $b:ty, $c:ty)) => {
        $crate::readable_enum!(@tuple $contents $name $variant a b c)
    };
    (@read $contents:ident $name:ident $variant:ident ($a:ty, $b:ty, $c:ty, $d:ty)) => {
        $crate::readable_enum!(@tuple $contents $name $variant a b c d)
    };
    (@read $contents:ident $name:ident $variant:ident { $($fields:tt)* }) => {
        $crate::read_fields!(
            $crate::erased::read_fields, $crate::erased::Contents($contents), Fresh,
            stringify!($variant), skips unknown: false,
            $name::$variant { $($fields)* }
        )
    };
    (@tuple $contents:ident $name:ident $variant:ident $($item:ident)*) => {{
        let ($($item),*) = serde::Deserialize::deserialize($crate::erased::Contents($contents))?;
        $name::$variant($($item),*)
    }};
}
