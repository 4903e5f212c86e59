//! Saved state as a format of its own, so that the structs that run are free to change.
//!
//! Each of those structs has a plain twin, its *form*, which [`saved!`](crate::saved!) declares at
//! the end of its file. The names in a form are in users' files and never change. Converting a form
//! back checks every value, so a damaged save is an error now and not a panic later.

use glam::{DQuat, DVec2, DVec3, Quat, Vec2, Vec3};
use serde::{Deserialize, Deserializer, de};

use crate::settings::{Checked, field, require};
use crate::{Angle, Axes, Basis, Intent, Orientation, Pose, Random, SettingsError, Solid};

/// State that is stored as a `Form`.
pub trait SavedAs<Form>: Sized {
    fn save(&self) -> Form;
    fn restore(form: Form) -> Result<Self, SettingsError>;
}

/// The version of the forms. It goes up when a stored value comes to mean something else; a new
/// field only needs a default.
pub const VERSION: u32 = 1;

/// The `version` of something that was saved alone. Version 1 did not write it, so none means 1.
#[derive(Clone, Copy, Debug, Default)]
pub struct Version;

pub fn check_version(version: u32) -> Result<(), String> {
    if version == VERSION {
        Ok(())
    } else {
        Err(format!("it was saved as version {version}, and this eyeline reads {VERSION}"))
    }
}

impl<'de> Deserialize<'de> for Version {
    fn deserialize<D: Deserializer<'de>>(format: D) -> Result<Self, D::Error> {
        // A binary format has no field names, so it asks for this one although it was not written.
        if format.is_human_readable() {
            check_version(u32::deserialize(format)?).map_err(de::Error::custom)?;
        }
        Ok(Self)
    }
}

crate::held_by_forms!(Version);

/// Converts a form that was read.
pub fn restored<Form, T: SavedAs<Form>, E: de::Error>(form: Form) -> Result<T, E> {
    T::restore(form).map_err(|error| E::custom(format_args!("the save is damaged: {error}")))
}

/// Declares forms, with the conversions to and from the types that run.
///
/// ```text
/// stored struct SavedCrane("Crane") for Crane {     // `stored` gives `Crane` its serde traits
///     settings: CraneSettings,
///     boom as arm: SavedArm,                        // `boom` in files, `arm` in the struct
///     #[optional]
///     sway: f64,                                    // not in older files, where it is the default
///     ..{ reach: 0.0 }                              // not saved, and loaded as this
/// } then Crane::rebuild                             // checks across fields, and rebuilds caches
/// ```
///
/// When a struct no longer has its form's fields, declare the `form` alone and write its [`SavedAs`]
/// by hand, as `Stage` does. That conversion is then the migration.
#[doc(hidden)]
#[macro_export]
macro_rules! saved {
    () => {};
    (form $form:ident($name:literal) $(with $version:ident)? { $($fields:tt)* } $($rest:tt)*) => {
        $crate::saved!(@form $form($name) [$($version)?] { $($fields)* });
        $crate::saved!($($rest)*);
    };
    // For a form that older saves lack.
    (#[derive(Default)] struct $form:ident($name:literal) for $live:ty { $($fields:tt)* } $($rest:tt)*) => {
        impl Default for $form {
            fn default() -> Self {
                $crate::saved::SavedAs::save(&<$live>::default())
            }
        }

        $crate::saved!(struct $form($name) for $live { $($fields)* } $($rest)*);
    };
    (stored struct $form:ident($name:literal) for $live:ty { $($fields:tt)* } then $then:path; $($rest:tt)*) => {
        $crate::saved!(@struct $form($name) for $live [version] { $($fields)* } $then);
        $crate::saved!(@serde $form for $live);
        $crate::saved!($($rest)*);
    };
    (stored struct $form:ident($name:literal) for $live:ty { $($fields:tt)* } $($rest:tt)*) => {
        $crate::saved!(@struct $form($name) for $live [version] { $($fields)* });
        $crate::saved!(@serde $form for $live);
        $crate::saved!($($rest)*);
    };
    (struct $form:ident($name:literal) for $live:ty { $($fields:tt)* } then $then:path; $($rest:tt)*) => {
        $crate::saved!(@struct $form($name) for $live [] { $($fields)* } $then);
        $crate::saved!($($rest)*);
    };
    (struct $form:ident($name:literal) for $live:ty { $($fields:tt)* } $($rest:tt)*) => {
        $crate::saved!(@struct $form($name) for $live [] { $($fields)* });
        $crate::saved!($($rest)*);
    };
    (struct $form:ident($name:literal) for $live:ty [$type:ty] $($rest:tt)*) => {
        #[derive(serde::Serialize, serde::Deserialize)]
        #[serde(rename = $name)]
        pub(crate) struct $form($type);

        $crate::held_by_forms!($form);

        impl $crate::saved::SavedAs<$form> for $live {
            #[inline]
            fn save(&self) -> $form {
                $form($crate::saved::SavedAs::save(&self.0))
            }

            #[inline]
            fn restore(form: $form) -> Result<Self, $crate::SettingsError> {
                $crate::saved::SavedAs::restore(form.0).map(Self)
            }
        }

        $crate::saved!($($rest)*);
    };
    (
        enum $form:ident($name:literal) for $live:ty {
            $($variant:ident $(($value:ident: $value_type:ty))? $({ $($field:ident: $type:ty),* })?,)*
        }
        $($rest:tt)*
    ) => {
        #[derive(serde::Serialize)]
        #[serde(rename = $name)]
        #[allow(clippy::large_enum_variant, reason = "a form lasts only while it is converted")]
        pub(crate) enum $form {
            $($variant $(($value_type))? $({ $($field: $type),* })?,)*
        }

        impl $crate::erased::Form for $form {
            #[inline]
            fn read(reader: $crate::erased::Reader<'_, '_>) -> Result<Self, $crate::erased::Error> {
                let mut form = None;
                reader.variant($name, &[$(stringify!($variant)),*], &mut |name, variant| {
                    form = Some(match name {
                        $(stringify!($variant) => $crate::saved!(
                            @variant variant $form $variant $(($value))? $({ $($field,)* })?
                        ),)*
                        _ => unreachable!("it is one of the variants"),
                    });
                    Ok(())
                })?;
                Ok(form.expect("reading succeeded"))
            }
        }

        impl $crate::saved::SavedAs<$form> for $live {
            #[inline]
            fn save(&self) -> $form {
                match self {$(
                    Self::$variant $(($value))? $({ $($field),* })? => $form::$variant
                        $(($crate::saved::SavedAs::save($value)))?
                        $({ $($field: $crate::saved::SavedAs::save($field)),* })?,
                )*}
            }

            #[inline]
            fn restore(form: $form) -> Result<Self, $crate::SettingsError> {
                Ok(match form {$(
                    $form::$variant $(($value))? $({ $($field),* })? => Self::$variant
                        $(($crate::saved::SavedAs::restore($value)?))?
                        $({ $($field: $crate::saved!(@restore $field, $field)),* })?,
                )*})
            }
        }

        $crate::saved!($($rest)*);
    };
    // Public types whose serde form is fixed already, each with a check of its value.
    (as they are { $($($type:ty),+ => $check:expr;)* } $($rest:tt)*) => {
        $crate::held_by_forms!($($($type),+),*);
        $crate::saved!(@unchanged $($($type),+ => $check;)*);
        $crate::saved!($($rest)*);
    };
    (@unchanged $($($type:ty),+ => $check:expr;)*) => {
        $($(impl $crate::saved::SavedAs<$type> for $type {
            #[inline]
            fn save(&self) -> Self {
                Clone::clone(self)
            }

            #[inline]
            fn restore(form: Self) -> Result<Self, $crate::SettingsError> {
                let check: fn(&Self) -> $crate::settings::Checked = $check;
                check(&form).map(|()| form)
            }
        })+)*
    };
    (
        @struct $form:ident($name:literal) for $live:ty [$($version:ident)?] {
            $($(#[$optional:ident])? $field:ident $(as $live_field:ident)?: $type:ty,)*
            $(..{ $($unsaved:ident: $start:expr),+ })?
        } $($then:path)?
    ) => {
        $crate::saved!(@form $form($name) [$($version)?] { $($(#[$optional])? $field: $type,)* });

        // `inline` puts off compiling these until a program saves something.
        impl $crate::saved::SavedAs<$form> for $live {
            #[inline]
            fn save(&self) -> $form {
                let Self { $($($live_field:)? $field,)* $($($unsaved: _,)+)? } = self;
                $form { $($field: $crate::saved::SavedAs::save($field),)* }
            }

            #[inline]
            fn restore(form: $form) -> Result<Self, $crate::SettingsError> {
                $(let $field = $crate::saved!(@restore $field, form.$field);)*
                #[allow(unused_mut, reason = "only some have a `then`")]
                let mut live = Self { $($($live_field:)? $field,)* $($($unsaved: $start,)+)? };
                $($then(&mut live)?;)?
                Ok(live)
            }
        }
    };
    (
        @form $form:ident($name:literal) [$($version:ident)?] {
            $($(#[$optional:ident])? $field:ident: $type:ty,)*
        }
    ) => {
        pub(crate) struct $form {
            $($field: $type,)*
        }

        impl $crate::erased::Form for $form {
            #[inline]
            fn read(reader: $crate::erased::Reader<'_, '_>) -> Result<Self, $crate::erased::Error> {
                // Reading the version is what checks it.
                Ok($crate::read_fields!(
                    $crate::erased::Reader::fields, reader, Slot, $name, skips unknown: true,
                    $form { $($field $($optional)?,)* } $($version: $crate::saved::Version)?
                ))
            }
        }

        $crate::write_fields!($form, $name, $($field)*);
    };
    (@variant $from:ident $form:ident $variant:ident) => {{
        $from.nothing()?;
        $form::$variant
    }};
    (@variant $from:ident $form:ident $variant:ident ($value:ident)) => { $form::$variant($from.value()?) };
    (@variant $from:ident $form:ident $variant:ident $fields:tt) => {
        $crate::read_fields!(
            $crate::erased::Variant::fields, $from, Slot, stringify!($variant), skips unknown: true,
            $form::$variant $fields
        )
    };
    // A `match`, since `map_err` and `?` would be four more functions for each type.
    (@restore $name:tt, $form:expr) => {
        match $crate::saved::SavedAs::restore($form) {
            Ok(value) => value,
            Err(error) => return Err(error.within(stringify!($name))),
        }
    };
    (@serde $form:ident for $live:ty) => {
        impl serde::Serialize for $live {
            fn serialize<S: serde::Serializer>(&self, format: S) -> Result<S::Ok, S::Error> {
                <Self as $crate::saved::SavedAs<$form>>::save(self).serialize(format)
            }
        }

        impl<'de> serde::Deserialize<'de> for $live {
            fn deserialize<D: serde::Deserializer<'de>>(format: D) -> Result<Self, D::Error> {
                $crate::saved::restored($crate::erased::read_form::<$form, D>(format)?)
            }
        }

        impl $crate::erased::Form for $live {
            #[inline]
            fn read(reader: $crate::erased::Reader<'_, '_>) -> Result<Self, $crate::erased::Error> {
                $crate::saved::restored(<$form as $crate::erased::Form>::read(reader)?)
            }
        }

        // Within another's form, it was checked as it was read.
        $crate::saved!(@unchanged $live => |_| Ok(()););
    };
}

pub fn restore_field<Form, T: SavedAs<Form>>(name: &str, form: Form) -> Result<T, SettingsError> {
    field(name, T::restore(form))
}

/// Beyond this, an `f32`'s square is not finite.
const LARGEST: f64 = 1e18;

pub fn check_numbers<T: Copy + Into<f64>>(numbers: &[T]) -> Checked {
    numbers.iter().map(|number| (*number).into()).try_for_each(|number: f64| {
        require(number.is_finite(), || format!("must be a finite number, not {number}"))?;
        require(number.abs() <= LARGEST, || {
            format!("is {number:e}, beyond the limit of {LARGEST:e}")
        })
    })
}

/// Checks a part of a public type.
pub fn check<T: SavedAs<T> + Copy>(name: &str, value: T) -> Checked {
    restore_field::<T, T>(name, value).map(drop)
}

pub fn check_index(index: usize, count: usize) -> Checked {
    require(index < count, || format!("is {index}, and must be below {count}"))
}

pub fn check_length(length: usize, expected: usize) -> Checked {
    require(length == expected, || format!("has {length} items, and must have {expected}"))
}

/// Loosely, since a game's own rotations may each be a little off and are multiplied together.
fn check_rotation(rotation: DQuat) -> Checked {
    require((0.5..2.0).contains(&rotation.length_squared()), || "must be a unit rotation".into())
}

crate::saved! {
    as they are {
        bool, u32, u64, usize, String, Random => |_| Ok(());
        f32, f64 => |number| check_numbers(&[*number]);
        Vec2, DVec2, Vec3, DVec3 => |vector| check_numbers(&vector.to_array());
        Angle => |angle| check_numbers(&[angle.to_degrees()]);
        Orientation => |it| check_numbers(&[it.yaw, it.pitch, it.roll].map(Angle::to_degrees));
        Quat => |rotation| check_rotation(rotation.as_dquat());
        DQuat => |rotation| check_rotation(*rotation);
        Pose => |pose| check("position", pose.position).and(check("rotation", pose.rotation));
        Basis => |it| check("right", it.right).and(check("up", it.up)).and(check("back", it.back));
        Axes => |axes| check("axes", axes.basis(Orientation::ZERO));
        Intent => |intent| require(intent.or_idle() == intent, || "must hold finite numbers".into());
        Solid => |solid| {
            let (pose, half_size, rounding) = solid.shape();
            check("pose", pose).and(check("half_size", half_size)).and(check("rounding", rounding))
        };
    }
}

impl<Form, T: SavedAs<Form>> SavedAs<Option<Form>> for Option<T> {
    fn save(&self) -> Option<Form> {
        self.as_ref().map(T::save)
    }

    fn restore(form: Option<Form>) -> Result<Self, SettingsError> {
        form.map(T::restore).transpose()
    }
}

impl<Form, T: SavedAs<Form>> SavedAs<Vec<Form>> for Vec<T> {
    fn save(&self) -> Vec<Form> {
        save_all(self)
    }

    fn restore(forms: Vec<Form>) -> Result<Self, SettingsError> {
        // Plain loops compile to a fraction of what iterator adapters do, once for each type.
        let mut items = Vec::with_capacity(forms.len());
        for form in forms {
            items.push(field(items.len(), T::restore(form))?);
        }
        Ok(items)
    }
}

fn save_all<Form, T: SavedAs<Form>>(items: &[T]) -> Vec<Form> {
    let mut forms = Vec::with_capacity(items.len());
    for item in items {
        forms.push(item.save());
    }
    forms
}

impl<Form, T: SavedAs<Form>, const N: usize> SavedAs<[Form; N]> for [T; N] {
    fn save(&self) -> [Form; N] {
        std::array::from_fn(|index| self[index].save())
    }

    fn restore(forms: [Form; N]) -> Result<Self, SettingsError> {
        let items: Vec<T> = SavedAs::restore(Vec::from(forms))?;
        items.try_into().map_err(|_| unreachable!("the length is kept"))
    }
}

macro_rules! tuples {
    ($(($($index:tt $live:ident $form:ident),*))*) => {$(
        impl<$($form, $live: SavedAs<$form>),*> SavedAs<($($form),*)> for ($($live),*) {
            fn save(&self) -> ($($form),*) {
                ($(self.$index.save()),*)
            }

            fn restore(form: ($($form),*)) -> Result<Self, SettingsError> {
                Ok(($(crate::saved!(@restore $index, form.$index)),*))
            }
        }
    )*};
}

tuples!((0 A X, 1 B Y) (0 A X, 1 B Y, 2 C Z));
