//! Reading and writing settings as RON, in the one dialect that games and scenarios share: optional
//! values are written bare, and an unknown field is an error. In a file read by [`load`], any block
//! can start `from: "other.ron"`. A [`Document`] finds, sets, merges and compares values in the text.

mod document;
mod edit;
mod error;
mod merge;
mod shared;
mod suggestion;
mod syntax;

use std::io;
use std::path::Path;

use eyeline_math::Validate;
use ron::extensions::Extensions;
use ron::ser::PrettyConfig;
use serde::Serialize;
use serde::de::DeserializeOwned;

pub use self::document::{Document, Node};
pub use self::edit::{SetError, with_changes, with_field};
pub use self::error::{FileError, LoadError, LoadErrorKind};
pub use self::shared::shared_files;
pub use self::suggestion::{suggestion, unknown_name};

fn dialect() -> ron::Options {
    ron::Options::default()
        .with_default_extension(Extensions::IMPLICIT_SOME | Extensions::UNWRAP_VARIANT_NEWTYPES)
}

/// Reads and checks any settings type. Pass the bytes of a file through [`decode`] first.
///
/// ```
/// use eyeline::prelude::*;
///
/// let chase: OrbitSettings = eyeline::settings::from_str("Orbit(radius: 3, collision: ())")?;
/// assert_eq!(chase.collision, Some(CollisionSettings::default()));
///
/// let error = eyeline::settings::from_str::<OrbitSettings>("Orbit(radus: 3)").unwrap_err();
/// assert_eq!(error.message, "there is no field `radus`; did you mean `radius`?");
/// # Ok::<(), eyeline::settings::LoadError>(())
/// ```
pub fn from_str<T: DeserializeOwned + Validate>(text: &str) -> Result<T, LoadError> {
    let settings: T =
        dialect().from_str(text).map_err(|error| LoadError::from_ron(text, &error))?;
    settings.validate().map_err(|error| LoadError::from_settings(text, &error))?;
    Ok(settings)
}

/// Writes settings, such as a player's rebound controls, so that [`from_str`] reads them back.
pub fn to_string(settings: &impl Serialize) -> Result<String, LoadError> {
    write(settings, PrettyConfig::new().compact_arrays(true).new_line("\n"))
}

fn write(settings: &impl Serialize, layout: PrettyConfig) -> Result<String, LoadError> {
    let text = dialect().to_string_pretty(settings, layout);
    text.map_err(|error| LoadError::new("", 0..0, error.to_string()))
}

/// Reads and checks a settings file, together with the files that its blocks start `from:`.
///
/// `read` gives the bytes of a file, from the disk or from anywhere else. It is asked once for
/// each, so it can also note which files to watch.
///
/// ```
/// use eyeline::prelude::*;
///
/// let chase: OrbitSettings = eyeline::settings::load("cameras/sprint.ron", |path| {
///     Ok(match path.to_str() {
///         Some("chase.ron") => "Orbit(radius: 5, lens: (near: 0.3))",
///         _ => r#"Orbit(from: "../chase.ron", lens: (far: 50))"#,
///     }
///     .into())
/// })?;
/// assert_eq!((chase.radius, chase.lens.near, chase.lens.far), (5.0, 0.3, Some(50.0)));
/// # Ok::<(), eyeline::settings::FileError>(())
/// ```
pub fn load<T: DeserializeOwned + Validate>(
    path: impl AsRef<Path>,
    mut read: impl FnMut(&Path) -> io::Result<Vec<u8>>,
) -> Result<T, FileError> {
    let path = path.as_ref();
    let bytes = read(path).map_err(|error| FileError::unreadable(path, &error))?;
    Document::load(path, &decode(&bytes), &mut read)?.read()
}

/// The text of a file as editors really save it: UTF-8 or UTF-16, with or without a byte order
/// mark, or else Latin-1. Every kind of line ending becomes `\n`.
#[must_use]
pub fn decode(bytes: &[u8]) -> String {
    eyeline_math::text::decode(bytes)
}
