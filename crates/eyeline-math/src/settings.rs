//! What every settings struct shares. Public only so that the other eyeline crates can use it.

use std::collections::BTreeMap;
use std::fmt::{self, Display};

use glam::{Vec2, Vec3};
use serde::de::{self, Deserialize, Deserializer, MapAccess, Visitor};

use crate::Angle;

/// A setting that cannot be used, and why.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct SettingsError {
    /// The fields, keys and indices that lead to the value, outermost first.
    pub path: Vec<String>,
    /// What is wrong with it, worded to follow its name.
    pub message: String,
}

impl SettingsError {
    /// An error about the value itself; [`within`](Self::within) adds where that is.
    #[must_use]
    pub fn new(message: impl Into<String>) -> Self {
        Self { path: Vec::new(), message: message.into() }
    }

    /// The same error, seen from the struct, map or list that holds the value as `field`.
    #[must_use]
    pub fn within(mut self, field: impl Display) -> Self {
        self.path.insert(0, field.to_string());
        self
    }
}

impl Display for SettingsError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.path.is_empty() {
            write!(f, "the value {}", self.message)
        } else {
            write!(f, "`{}` {}", self.path.join("."), self.message)
        }
    }
}

impl std::error::Error for SettingsError {}

/// Settings that can say whether they are usable.
pub trait Validate {
    /// The first thing that is wrong, if any.
    fn validate(&self) -> Result<(), SettingsError> {
        Ok(())
    }
}

pub type Checked = Result<(), SettingsError>;

impl Validate for f64 {
    fn validate(&self) -> Checked {
        require(self.is_finite(), || format!("must be a finite number, not {self}"))?;
        require(self.abs() <= 1e9, || {
            format!("is {self:e}, beyond the limit of 1e9 for any number")
        })
    }
}

impl Validate for f32 {
    fn validate(&self) -> Checked {
        f64::from(*self).validate()
    }
}

impl Validate for Angle {
    fn validate(&self) -> Checked {
        self.to_degrees().validate()
    }
}

impl Validate for Vec2 {
    fn validate(&self) -> Checked {
        self.to_array().validate()
    }
}

impl Validate for Vec3 {
    fn validate(&self) -> Checked {
        self.to_array().validate()
    }
}

impl Validate for bool {}
impl Validate for i32 {}
impl Validate for u32 {}
impl Validate for u64 {}
impl Validate for String {}

impl<T: Validate> Validate for Option<T> {
    fn validate(&self) -> Checked {
        self.as_ref().map_or(Ok(()), T::validate)
    }
}

impl<T: Validate> Validate for Box<T> {
    fn validate(&self) -> Checked {
        T::validate(self)
    }
}

impl<T: Validate> Validate for [T] {
    fn validate(&self) -> Checked {
        self.iter().enumerate().try_for_each(|(index, item)| field(index, item.validate()))
    }
}

impl<T: Validate> Validate for Vec<T> {
    fn validate(&self) -> Checked {
        self[..].validate()
    }
}

impl<K: Display, T: Validate> Validate for BTreeMap<K, T> {
    fn validate(&self) -> Checked {
        self.iter().try_for_each(|(key, item)| field(key, item.validate()))
    }
}

impl<A: Validate, B: Validate> Validate for (A, B) {
    fn validate(&self) -> Checked {
        field(0, self.0.validate())?;
        field(1, self.1.validate())
    }
}

/// A setting made of numbers that one rule applies to.
pub trait Numbers {
    fn each(&self, rule: &dyn Fn(f64) -> Checked) -> Checked;
}

impl Numbers for f64 {
    fn each(&self, rule: &dyn Fn(f64) -> Checked) -> Checked {
        rule(*self)
    }
}

impl Numbers for f32 {
    fn each(&self, rule: &dyn Fn(f64) -> Checked) -> Checked {
        // Through text, so that a message says 0.1 and not 0.10000000149011612.
        rule(f64::from(*self)).or_else(|_| rule(self.to_string().parse().unwrap_or(f64::NAN)))
    }
}

impl Numbers for Angle {
    fn each(&self, rule: &dyn Fn(f64) -> Checked) -> Checked {
        rule(self.to_degrees())
    }
}

impl Numbers for Vec2 {
    fn each(&self, rule: &dyn Fn(f64) -> Checked) -> Checked {
        (self.x, self.y).each(rule)
    }
}

impl Numbers for Vec3 {
    fn each(&self, rule: &dyn Fn(f64) -> Checked) -> Checked {
        (0..3).try_for_each(|index| field(index, self[index].each(rule)))
    }
}

impl<T: Numbers> Numbers for Option<T> {
    fn each(&self, rule: &dyn Fn(f64) -> Checked) -> Checked {
        self.as_ref().map_or(Ok(()), |value| value.each(rule))
    }
}

impl<T: Numbers> Numbers for (T, T) {
    fn each(&self, rule: &dyn Fn(f64) -> Checked) -> Checked {
        field(0, self.0.each(rule))?;
        field(1, self.1.each(rule))
    }
}

pub fn require(holds: bool, problem: impl FnOnce() -> String) -> Checked {
    if holds { Ok(()) } else { Err(SettingsError::new(problem())) }
}

pub fn field<T>(name: impl Display, result: Result<T, SettingsError>) -> Result<T, SettingsError> {
    result.map_err(|error| error.within(name))
}

/// The first fault among a struct's fields. It compiles to far less than a `?` after each check.
#[derive(Default)]
pub struct FirstError(Option<SettingsError>);

impl FirstError {
    pub fn note(&mut self, name: &str, checked: Checked) {
        if self.0.is_none() {
            self.0 = field(name, checked).err();
        }
    }

    pub fn result(self) -> Checked {
        self.0.map_or(Ok(()), Err)
    }
}

pub fn positive(value: &dyn Numbers) -> Checked {
    value.each(&|n| {
        require(n > 0.0, || format!("must be more than 0, not {n}"))?;
        require(n > 0.999e-6, || format!("is {n:e}, below the limit of 1e-6"))
    })
}

pub fn non_negative(value: &dyn Numbers) -> Checked {
    value.each(&|n| require(n >= 0.0, || format!("must be 0 or more, not {n}")))
}

pub fn within(value: &dyn Numbers, min: f64, max: f64) -> Checked {
    value.each(&|n| {
        require(min <= n && n <= max, || format!("must be from {min} to {max}, not {n}"))
    })
}

pub fn ordered<T: PartialOrd + Copy>(limits: &(impl Into<Option<(T, T)>> + Copy)) -> Checked {
    let in_order = (*limits).into().is_none_or(|(min, max)| min <= max);
    require(in_order, || "is reversed: write it as (min, max)".into())
}

const MOST_NAMES: usize = 10_000;

/// Reads a map by name, refusing the repeated key that serde would let overwrite the first.
pub fn unique_names<'de, D, T>(deserializer: D) -> Result<BTreeMap<String, T>, D::Error>
where
    D: Deserializer<'de>,
    T: Deserialize<'de>,
{
    struct Names<T>(BTreeMap<String, T>);

    impl<'de, T: Deserialize<'de>> Visitor<'de> for Names<T> {
        type Value = BTreeMap<String, T>;

        fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
            f.write_str("a map such as { \"name\": (..) }")
        }

        fn visit_map<A: MapAccess<'de>>(mut self, mut map: A) -> Result<Self::Value, A::Error> {
            while let Some(name) = map.next_key::<String>()? {
                if self.0.contains_key(&name) {
                    return Err(de::Error::custom(format!("the name {name:?} is used twice")));
                }
                if self.0.len() == MOST_NAMES {
                    return Err(de::Error::custom(format!(
                        "this is beyond the limit of {MOST_NAMES} names in one list"
                    )));
                }
                self.0.insert(name, map.next_value()?);
            }
            Ok(self.0)
        }
    }
    deserializer.deserialize_map(Names(BTreeMap::new()))
}

/// Declares a settings struct with its defaults, builders, serde form, validation and description.
///
/// A field is `name: Type = default, builder [rules] in "unit";`. A builder takes `impl Into<Type>`, or the
/// type written after it (`name` for an optional name). `checked by function` at the end adds a rule across fields.
///
/// `names Part`, `means "1"` and `try "1"` may follow the unit: see [`Field`](crate::described::Field).
/// `read by function` after those reads the field in a way of its own. A struct that has another name in
/// files gives it after its own, as `OrbitSettings("Orbit")`.
#[doc(hidden)]
#[macro_export]
macro_rules! settings {
    (
        $(#[$meta:meta])*
        pub struct $name:ident $(($name_in_files:literal))? {
            $(
                $(#[$($attribute:tt)*])*
                $field:ident: $type:ty = $default:expr, $builder:ident $(($takes:tt))?
                    $([$($rule:ident $(($($argument:expr),*))?),*])?
                    $(in $($unit:literal),+)? $(names $names:ident)?
                    $(means $means:literal)? $(try $start:literal)? $(read by $reader:path)?;
            )*
        }
        $(checked by $check:path)?
    ) => {
        #[derive(Debug)]
        $(#[$meta])*
        #[non_exhaustive]
        pub struct $name {
            $(
                $(#[$($attribute)*])*
                #[doc = concat!("\nDefault: `", stringify!($default), "`.")]
                pub $field: $type,
            )*
        }

        // Derived ones are `inline`, so any code that clones or compares settings would have its own copy
        // for all that they hold, and would be compiled again whenever a default changes.
        #[allow(clippy::non_canonical_clone_impl, reason = "only some settings are `Copy`")]
        impl Clone for $name {
            fn clone(&self) -> Self {
                Self { $($field: Clone::clone(&self.$field),)* }
            }
        }

        impl PartialEq for $name {
            fn eq(&self, other: &Self) -> bool {
                true $(&& self.$field == other.$field)*
            }
        }

        impl Default for $name {
            fn default() -> Self {
                Self { $($field: $default,)* }
            }
        }

        const _: () = {
            const LAYOUT: &$crate::erased::Layout = &$crate::erased::Layout {
                name: [$($name_in_files,)? stringify!($name)][0],
                fields: &[$(stringify!($field)),*],
                is_needed: &[false; [$(stringify!($field)),*].len()],
                skips_unknown_fields: false,
            };

            impl<'de> serde::Deserialize<'de> for $name {
                fn deserialize<D: serde::Deserializer<'de>>(format: D) -> Result<Self, D::Error> {
                    let mut settings = Self::default();
                    $crate::erased::read_fields(
                        format,
                        LAYOUT,
                        &mut [$(&mut $crate::settings!(@slot &mut settings.$field $(, $reader)?)),*],
                    )?;
                    Ok(settings)
                }
            }

            $crate::write_fields!($name, LAYOUT.name, $($field)*);
        };

        impl $name {
            $($crate::settings!(@builder $builder $field $($takes,)? impl Into<$type>);)*
        }

        impl<W: $crate::described::Writer> $crate::described::Described<W> for $name {
            const KIND: $crate::described::Kind = $crate::described::Kind::Block {
                fields: &[$($crate::described_field!(
                    $(#[$($attribute)*])*
                    $field: <$type as $crate::described::Described<W>>::KIND,
                    $([$($rule $(($($argument),*))?),*])?
                    $(in $($unit),+)? $(names $names)? $(means $means)? $(try $start)?
                )),*],
                defaults: Some(|| W::write(&Self::default())),
            };
        }

        $crate::saved!(as they are { $name => $crate::Validate::validate; });

        impl $crate::Validate for $name {
            fn validate(&self) -> $crate::settings::Checked {
                let mut first = $crate::settings::FirstError::default();
                $(
                    first.note(stringify!($field), $crate::Validate::validate(&self.$field));
                    $($(first.note(
                        stringify!($field),
                        $crate::settings::$rule(&self.$field $($(, $argument)*)?),
                    );)*)?
                )*
                first.result()?;
                $($check(self)?;)?
                Ok(())
            }
        }
    };
    (@slot $place:expr) => { $crate::erased::Over($place) };
    (@slot $place:expr, $reader:path) => { $crate::erased::OverBy($place, |format| $reader(format)) };
    (@builder $builder:ident $field:ident name, $unused:ty) => {
        #[doc = concat!("Sets [`", stringify!($field), "`](Self#structfield.", stringify!($field), ").")]
        #[must_use]
        pub fn $builder(mut self, $field: impl Into<String>) -> Self {
            self.$field = Some($field.into());
            self
        }
    };
    (@builder $builder:ident $field:ident $takes:ty $(, $unused:ty)?) => {
        #[doc = concat!("Sets [`", stringify!($field), "`](Self#structfield.", stringify!($field), ").")]
        #[must_use]
        pub fn $builder(mut self, $field: $takes) -> Self {
            self.$field = $field.into();
            self
        }
    };
}
