//! An error on its way from a type to the format, which then makes its own kind of error of it.

use std::fmt;

use serde::de::{self, Expected, Unexpected};

use super::Names;

/// Boxed, which keeps every `Result` small and the code that passes it on short.
#[derive(Debug)]
pub struct Error(Box<Cause>);

#[derive(Debug)]
enum Cause {
    /// The format failed. Its own error is kept where it arose, and takes this one's place.
    Format,
    Custom(String),
    InvalidType(Value, String),
    InvalidValue(Value, String),
    InvalidLength(usize, String),
    UnknownVariant(String, Names),
    UnknownField(String, Names),
    MissingField(&'static str),
    DuplicateField(&'static str),
}

/// An [`Unexpected`] that owns its text.
#[derive(Debug)]
enum Value {
    Plain(Unexpected<'static>),
    Text(String),
    Described(String),
}

impl Value {
    fn new(found: Unexpected<'_>) -> Self {
        Self::Plain(match found {
            Unexpected::Bool(value) => Unexpected::Bool(value),
            Unexpected::Unsigned(value) => Unexpected::Unsigned(value),
            Unexpected::Signed(value) => Unexpected::Signed(value),
            Unexpected::Float(value) => Unexpected::Float(value),
            Unexpected::Str(text) => return Self::Text(text.to_owned()),
            other => return Self::Described(other.to_string()),
        })
    }

    fn borrowed(&self) -> Unexpected<'_> {
        match self {
            Self::Plain(found) => *found,
            Self::Text(text) => Unexpected::Str(text),
            Self::Described(words) => Unexpected::Other(words),
        }
    }
}

impl Error {
    pub fn of_format() -> Self {
        Self(Box::new(Cause::Format))
    }

    /// `kept` is the format's own error, if it had one.
    pub fn for_format<E: de::Error>(&self, kept: Option<E>) -> E {
        match &*self.0 {
            Cause::Format => kept.unwrap_or_else(|| E::custom("the format failed")),
            Cause::Custom(message) => E::custom(message),
            Cause::InvalidType(found, wanted) => E::invalid_type(found.borrowed(), &&**wanted),
            Cause::InvalidValue(found, wanted) => E::invalid_value(found.borrowed(), &&**wanted),
            Cause::InvalidLength(length, wanted) => E::invalid_length(*length, &&**wanted),
            Cause::UnknownVariant(name, known) => E::unknown_variant(name, known),
            Cause::UnknownField(name, known) => E::unknown_field(name, known),
            Cause::MissingField(name) => E::missing_field(name),
            Cause::DuplicateField(name) => E::duplicate_field(name),
        }
    }
}

impl de::Error for Error {
    fn custom<T: fmt::Display>(message: T) -> Self {
        Self(Box::new(Cause::Custom(message.to_string())))
    }

    fn invalid_type(found: Unexpected<'_>, wanted: &dyn Expected) -> Self {
        Self(Box::new(Cause::InvalidType(Value::new(found), wanted.to_string())))
    }

    fn invalid_value(found: Unexpected<'_>, wanted: &dyn Expected) -> Self {
        Self(Box::new(Cause::InvalidValue(Value::new(found), wanted.to_string())))
    }

    fn invalid_length(length: usize, wanted: &dyn Expected) -> Self {
        Self(Box::new(Cause::InvalidLength(length, wanted.to_string())))
    }

    fn unknown_variant(name: &str, known: Names) -> Self {
        Self(Box::new(Cause::UnknownVariant(name.to_owned(), known)))
    }

    fn unknown_field(name: &str, known: Names) -> Self {
        Self(Box::new(Cause::UnknownField(name.to_owned(), known)))
    }

    fn missing_field(name: &'static str) -> Self {
        Self(Box::new(Cause::MissingField(name)))
    }

    fn duplicate_field(name: &'static str) -> Self {
        Self(Box::new(Cause::DuplicateField(name)))
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.for_format::<de::value::Error>(None).fmt(f)
    }
}

impl std::error::Error for Error {}
