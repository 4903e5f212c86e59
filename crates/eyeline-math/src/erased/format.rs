//! The format's side of the boundary: its deserializer and accessors as trait objects.

use std::fmt;

use serde::de::{
    self, DeserializeSeed, Deserializer, EnumAccess, MapAccess, SeqAccess, VariantAccess, Visitor,
};

use super::{AnySeed, AnyVisitor, Error, Found, Names, Reader, Request};

type Done = Result<(), Error>;

pub(super) trait AnyDeserializer<'de> {
    fn read(&mut self, request: Request, visitor: &mut dyn AnyVisitor<'de>) -> Done;
    fn is_human_readable(&self) -> bool;
}

pub(super) trait AnySeq<'de> {
    fn item(&mut self, seed: &mut dyn AnySeed<'de>) -> Done;
}

pub(super) trait AnyMap<'de> {
    fn key(&mut self, seed: &mut dyn AnySeed<'de>) -> Done;
    fn value(&mut self, seed: &mut dyn AnySeed<'de>) -> Done;
}

pub(super) trait AnyEnum<'de> {
    fn name(&mut self, seed: &mut dyn AnySeed<'de>) -> Done;
    fn unit(&mut self) -> Done;
    fn newtype(&mut self, seed: &mut dyn AnySeed<'de>) -> Done;
    fn tuple(&mut self, length: usize, visitor: &mut dyn AnyVisitor<'de>) -> Done;
    fn fields(&mut self, names: Names, visitor: &mut dyn AnyVisitor<'de>) -> Done;
}

/// A piece of a format, and the error that it gave, whose type can't cross the boundary.
struct Held<T, E> {
    piece: T,
    error: Option<E>,
}

impl<T, E: de::Error> Held<T, E> {
    fn lend(piece: T, user: impl FnOnce(&mut Self) -> Done) -> Result<(), E> {
        let mut held = Self { piece, error: None };
        user(&mut held).map_err(|error| error.for_format(held.error))
    }

    fn keep_error<V>(&mut self, result: Result<V, E>) -> Done {
        self.error = result.err();
        if self.error.is_some() { Err(Error::of_format()) } else { Ok(()) }
    }
}

pub(super) fn with_format<'de, D: Deserializer<'de>>(
    format: D,
    seed: &mut dyn AnySeed<'de>,
) -> Result<(), D::Error> {
    Held::lend(Some(format), |held| seed.read(Reader(held)))
}

impl<'de, D: Deserializer<'de>> AnyDeserializer<'de> for Held<Option<D>, D::Error> {
    fn read(&mut self, request: Request, visitor: &mut dyn AnyVisitor<'de>) -> Done {
        let format = self.piece.take().expect("a `Reader` is used up by reading");
        self.keep_error(request.ask(format, Forward(visitor)))
    }

    fn is_human_readable(&self) -> bool {
        self.piece.as_ref().is_some_and(D::is_human_readable)
    }
}

impl<'de, A: SeqAccess<'de>> AnySeq<'de> for Held<A, A::Error> {
    fn item(&mut self, seed: &mut dyn AnySeed<'de>) -> Done {
        let read = self.piece.next_element_seed(Forward(seed));
        self.keep_error(read)
    }
}

impl<'de, A: MapAccess<'de>> AnyMap<'de> for Held<A, A::Error> {
    fn key(&mut self, seed: &mut dyn AnySeed<'de>) -> Done {
        let read = self.piece.next_key_seed(Forward(seed));
        self.keep_error(read)
    }

    fn value(&mut self, seed: &mut dyn AnySeed<'de>) -> Done {
        let read = self.piece.next_value_seed(Forward(seed));
        self.keep_error(read)
    }
}

/// An enum before and after its variant's name is read.
struct Variant<'de, A: EnumAccess<'de>> {
    unnamed: Option<A>,
    named: Option<A::Variant>,
}

impl<'de, A: EnumAccess<'de>> Variant<'de, A> {
    fn contents(&mut self) -> A::Variant {
        self.named.take().expect("a variant's name is read first")
    }
}

impl<'de, A: EnumAccess<'de>> AnyEnum<'de> for Held<Variant<'de, A>, A::Error> {
    fn name(&mut self, seed: &mut dyn AnySeed<'de>) -> Done {
        let unnamed = self.piece.unnamed.take().expect("a variant's name is read once");
        let read = unnamed.variant_seed(Forward(seed)).map(|((), it)| self.piece.named = Some(it));
        self.keep_error(read)
    }

    fn unit(&mut self) -> Done {
        let read = self.piece.contents().unit_variant();
        self.keep_error(read)
    }

    fn newtype(&mut self, seed: &mut dyn AnySeed<'de>) -> Done {
        let read = self.piece.contents().newtype_variant_seed(Forward(seed));
        self.keep_error(read)
    }

    fn tuple(&mut self, length: usize, visitor: &mut dyn AnyVisitor<'de>) -> Done {
        let read = self.piece.contents().tuple_variant(length, Forward(visitor));
        self.keep_error(read)
    }

    fn fields(&mut self, names: Names, visitor: &mut dyn AnyVisitor<'de>) -> Done {
        let read = self.piece.contents().struct_variant(names, Forward(visitor));
        self.keep_error(read)
    }
}

/// The only seed and the only visitor that a format is ever given.
struct Forward<T>(T);

impl<'de> DeserializeSeed<'de> for Forward<&mut (dyn AnySeed<'de> + '_)> {
    type Value = ();

    fn deserialize<D: Deserializer<'de>>(self, format: D) -> Result<(), D::Error> {
        with_format(format, self.0)
    }
}

/// Shows a visitor the value inside a `Some` or a newtype.
struct Wrapped<'a, 'de>(&'a mut dyn AnyVisitor<'de>, for<'r> fn(Reader<'r, 'de>) -> Found<'r, 'de>);

impl<'de> AnySeed<'de> for Wrapped<'_, 'de> {
    fn read(&mut self, reader: Reader<'_, 'de>) -> Done {
        self.0.visit(self.1(reader))
    }
}

macro_rules! forward_values {
    ($($method:ident($($value:ident: $type:ty)?) => $found:ident;)*) => {$(
        fn $method<E: de::Error>(self $(, $value: $type)?) -> Result<(), E> {
            self.0.visit(Found::$found $(($value))?).map_err(|error| error.for_format(None))
        }
    )*};
}

#[expect(clippy::redundant_closure, reason = "a variant's constructor has one fixed lifetime")]
impl<'de> Visitor<'de> for Forward<&mut (dyn AnyVisitor<'de> + '_)> {
    type Value = ();

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.expecting(f)
    }

    forward_values! {
        visit_bool(value: bool) => Bool;
        visit_i64(value: i64) => Signed;
        visit_u64(value: u64) => Unsigned;
        visit_f32(value: f32) => F32;
        visit_f64(value: f64) => F64;
        visit_str(value: &str) => Str;
        visit_borrowed_str(value: &'de str) => BorrowedStr;
        visit_bytes(value: &[u8]) => Bytes;
        visit_unit() => Unit;
        visit_none() => None;
    }

    fn visit_some<D: Deserializer<'de>>(self, format: D) -> Result<(), D::Error> {
        with_format(format, &mut Wrapped(self.0, |reader| Found::Some(reader)))
    }

    fn visit_newtype_struct<D: Deserializer<'de>>(self, format: D) -> Result<(), D::Error> {
        with_format(format, &mut Wrapped(self.0, |reader| Found::Newtype(reader)))
    }

    fn visit_seq<A: SeqAccess<'de>>(self, items: A) -> Result<(), A::Error> {
        Held::lend(items, |held| self.0.visit(Found::Seq(held)))
    }

    fn visit_map<A: MapAccess<'de>>(self, entries: A) -> Result<(), A::Error> {
        Held::lend(entries, |held| self.0.visit(Found::Map(held)))
    }

    fn visit_enum<A: EnumAccess<'de>>(self, variant: A) -> Result<(), A::Error> {
        let variant = Variant { unnamed: Some(variant), named: None };
        Held::lend(variant, |held| self.0.visit(Found::Enum(held)))
    }
}
