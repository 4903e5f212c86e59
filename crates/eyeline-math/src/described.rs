//! What settings say of themselves: names, docs, units, ranges, choices and defaults.
//!
//! [`settings!`](crate::settings!) and [`choices!`](crate::choices) make this from each
//! declaration. It is generic over the [`Writer`] of defaults, so only a program that asks for a
//! description compiles any of it.

use std::collections::BTreeMap;

use glam::{Vec2, Vec3};
use serde::Serialize;

use crate::{Angle, Orientation};

/// Writes a value as a settings file would have it.
pub trait Writer {
    fn write<T: Serialize>(value: &T) -> String;
}

/// A type that settings can hold.
pub trait Described<W: Writer> {
    const KIND: Kind;
}

/// The shape of a value.
#[derive(Clone, Copy, Debug)]
pub enum Kind {
    /// What a choice such as `Smooth` holds.
    Nothing,
    Switch,
    Integer,
    Number,
    /// A number in degrees.
    Angle,
    Text,
    /// RON that only a game's own code can describe.
    Raw,
    Optional(&'static Kind),
    List(&'static Kind),
    /// Values by name.
    Map(&'static Kind),
    /// Values that are written in order, as those of a vector or a pair are.
    Items(&'static [Field]),
    /// Values that are written by name. Those that are left out are as in `defaults`, or without
    /// that as in the default of the field that holds the block.
    Block {
        fields: &'static [Field],
        defaults: Option<fn() -> String>,
    },
    /// One of several. It is a function because a camera's stages are cameras themselves.
    Choice(fn() -> &'static [Field]),
}

/// A setting, an item of one, or one of its choices.
#[derive(Clone, Copy, Debug)]
pub struct Field {
    pub name: &'static str,
    /// As rustdoc has it. [`about`](Self::about) is for people.
    pub doc: &'static str,
    pub kind: Kind,
    /// One for all of its numbers, or one for each item of its pairs.
    pub units: &'static [&'static str],
    /// These hold for all of its numbers.
    pub rules: &'static [Rule],
    /// What its text stands for.
    pub names: Option<Names>,
    /// The value that `None` behaves as, in RON.
    pub means: Option<&'static str>,
    /// A fair value to begin with when it is switched on or chosen, in RON.
    pub start: Option<&'static str>,
}

/// What a text can stand for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Names {
    Part,
    Camera,
    Clip,
    File,
}

/// What one of the checks in [`settings`](mod@crate::settings) allows.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Rule {
    /// From the first to the second, with both.
    Within(f64, f64),
    /// A pair is written least first.
    Ordered,
}

// These have the names of the checks, so that a declaration gives each rule once.
impl Rule {
    pub const fn positive() -> Self {
        Self::Within(1e-6, f64::INFINITY)
    }

    pub const fn non_negative() -> Self {
        Self::Within(0.0, f64::INFINITY)
    }

    pub const fn within(min: f64, max: f64) -> Self {
        Self::Within(min, max)
    }

    pub const fn ordered() -> Self {
        Self::Ordered
    }
}

impl Field {
    pub const fn new(name: &'static str, doc: &'static str, kind: Kind) -> Self {
        Self { name, doc, kind, units: &[], rules: &[], names: None, means: None, start: None }
    }

    /// One of its items, which takes from it what the item does not say itself.
    #[inline]
    pub fn item(&self, index: usize, item: &Self) -> Self {
        let units = self.units.get(index..=index).unwrap_or(self.units);
        Self { units, rules: self.rules, names: self.names, ..*item }
    }

    /// The unit of a number. A plain one is declared a `ratio` or a `count`.
    #[inline]
    pub fn unit(&self) -> Option<&'static str> {
        if matches!(self.kind, Kind::Angle) { Some("deg") } else { self.units.first().copied() }
    }

    /// The least and the greatest number that its rules allow, which may be infinite.
    #[inline]
    pub fn range(&self) -> (f64, f64) {
        self.rules.iter().fold((f64::NEG_INFINITY, f64::INFINITY), |(low, high), rule| match rule {
            Rule::Within(min, max) => (low.max(*min), high.min(*max)),
            Rule::Ordered => (low, high),
        })
    }

    /// The first paragraph of its doc on one line, with links as their plain text.
    #[inline]
    pub fn about(&self) -> String {
        let lines = self.doc.lines().map(str::trim).take_while(|line| !line.is_empty());
        let mut text = lines.collect::<Vec<_>>().join(" ");
        while let Some(start) = text.find("`](") {
            let end = text[start..].find(')').map_or(text.len(), |length| start + length + 1);
            text.replace_range(start + 2..end, "");
        }
        text.replace("[`", "`").replace("`]", "`")
    }
}

macro_rules! kinds {
    ($($type:ty => $kind:expr,)*) => {$(
        impl<W: Writer> Described<W> for $type {
            const KIND: Kind = $kind;
        }
    )*};
}

const fn number(name: &'static str) -> Field {
    Field::new(name, "", Kind::Number)
}

const fn angle(name: &'static str) -> Field {
    Field::new(name, "", Kind::Angle)
}

kinds! {
    bool => Kind::Switch,
    i32 => Kind::Integer,
    u32 => Kind::Integer,
    u64 => Kind::Integer,
    f32 => Kind::Number,
    f64 => Kind::Number,
    Angle => Kind::Angle,
    String => Kind::Text,
    Vec2 => Kind::Items(&[number("x"), number("y")]),
    Vec3 => Kind::Items(&[number("x"), number("y"), number("z")]),
    Orientation => Kind::Items(&[angle("yaw"), angle("pitch"), angle("roll")]),
}

impl<W: Writer, T: Described<W>> Described<W> for Box<T> {
    const KIND: Kind = T::KIND;
}

impl<W: Writer, T: Described<W>> Described<W> for Option<T> {
    const KIND: Kind = Kind::Optional(&T::KIND);
}

impl<W: Writer, T: Described<W>> Described<W> for Vec<T> {
    const KIND: Kind = Kind::List(&T::KIND);
}

impl<W: Writer, T: Described<W>> Described<W> for BTreeMap<String, T> {
    const KIND: Kind = Kind::Map(&T::KIND);
}

impl<W: Writer, A: Described<W>, B: Described<W>> Described<W> for (A, B) {
    const KIND: Kind = Kind::Items(&[Field::new("", "", A::KIND), Field::new("", "", B::KIND)]);
}

/// The [`Field`] of one line of a declaration.
#[doc(hidden)]
#[macro_export]
macro_rules! described_field {
    (
        $(#[$($attribute:tt)*])*
        $name:ident: $kind:expr,
        $([$($rule:ident $(($($argument:expr),*))?),*])?
        $(in $($unit:literal),+)? $(names $names:ident)? $(means $means:literal)? $(try $start:literal)?
    ) => {
        $crate::described::Field {
            name: stringify!($name),
            doc: concat!($($crate::described_field!(@doc $($attribute)*)),*),
            kind: $kind,
            units: &[$($($unit),+)?],
            rules: &[$($($crate::described::Rule::$rule($($($argument),*)?)),*)?],
            names: $crate::described_field!(@option $($crate::described::Names::$names)?),
            means: $crate::described_field!(@option $($means)?),
            start: $crate::described_field!(@option $($start)?),
        }
    };
    (@doc doc = $line:literal) => { concat!($line, "\n") };
    (@doc $($other:tt)*) => { "" };
    (@option) => { None };
    (@option $value:expr) => { Some($value) };
}

/// Declares an enum that settings can hold, and describes it.
///
/// A variant that holds values ends as a line of [`settings!`](crate::settings!) does. Its rules
/// only describe it: the enum's own `Validate` checks them.
#[doc(hidden)]
#[macro_export]
macro_rules! choices {
    (
        $(#[$meta:meta])*
        pub enum $name:ident {
            $(
                $(#[$($attribute:tt)*])*
                $variant:ident $(($($item:ty),*))?
                $({$(
                    $(#[$($field_attribute:tt)*])*
                    $field:ident: $type:ty [$($field_rules:tt)*]
                    $(in $field_unit:literal)? $(names $names:ident)?,
                )*})?
                $([$($rules:tt)*])? $(in $unit:literal)? $(try $start:literal)?,
            )*
        }
    ) => {
        $(#[$meta])*
        pub enum $name {
            $(
                $(#[$($attribute)*])*
                $variant $(($($item),*))? $({$($(#[$($field_attribute)*])* $field: $type,)*})?,
            )*
        }

        impl<W: $crate::described::Writer> $crate::described::Described<W> for $name {
            const KIND: $crate::described::Kind = {
                #[allow(unused_imports, reason = "most choices hold nothing")]
                use $crate::described::{Described, Field, Kind};
                Kind::Choice(|| const { &[$($crate::described_field!(
                    $(#[$($attribute)*])*
                    $variant: $crate::choices!(
                        @or_nothing
                        $(Kind::Items(&[$(Field::new("", "", <$item as Described<W>>::KIND)),*]))?
                        $(Kind::Block {
                            fields: &[$($crate::described_field!(
                                $(#[$($field_attribute)*])*
                                $field: <$type as Described<W>>::KIND, [$($field_rules)*]
                                $(in $field_unit)? $(names $names)?
                            )),*],
                            defaults: None,
                        })?
                    ),
                    $([$($rules)*])? $(in $unit)? $(try $start)?
                )),*] })
            };
        }
    };
    (@or_nothing) => { $crate::described::Kind::Nothing };
    (@or_nothing $kind:expr) => { $kind };
}
