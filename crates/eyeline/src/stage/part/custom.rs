//! Cameras of a game's own kinds.

use std::collections::BTreeMap;
use std::fmt;

use eyeline_camera::kind::{Common, Link, PartSettings, Placement, Role};
use eyeline_camera::{Camera, CameraChannel, MessageError};
use eyeline_math::described::{Described, Kind, Writer};
use eyeline_math::settings::{Checked, field};
use eyeline_math::{SettingsError, Up, Validate, Vec3, settings};
use ron::value::RawValue;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use super::{LivePart, Message, Placed, Step, camera, other_kind};
use crate::settings::{from_str, unknown_name};

/// A [`Camera`] that a stage can make from settings, save and restore.
pub trait CustomCamera:
    Camera + Clone + Serialize + DeserializeOwned + Send + Sync + 'static
{
    /// What its `settings` block holds.
    type Settings: DeserializeOwned + Validate;

    /// From settings that are valid.
    fn new(settings: Self::Settings) -> Self;

    /// Replaces the settings and keeps the state.
    fn set_settings(&mut self, settings: Self::Settings);
}

settings! {
    /// For a camera of one of the game's own [`CameraKinds`].
    pub struct CustomSettings("Custom") {
        /// The name under which the game added this kind of camera to its `CameraKinds`.
        kind: String = String::new(), with_kind;
        /// The parts that the camera is given as its subjects.
        subjects: Vec<String> = vec![], with_subjects names Part;
        /// The camera's own settings.
        settings: RawSettings = RawSettings::default(), with_settings;
        /// The part that the camera is given as its mount.
        parent: Option<String> = None, with_parent(name) names Part;
    }
}

/// A block of RON that is kept as text until its camera reads it. Make one with `parse`.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(transparent)]
pub struct RawSettings(Box<RawValue>);

impl Default for RawSettings {
    fn default() -> Self {
        "()".parse().expect("an empty block is RON")
    }
}

impl std::str::FromStr for RawSettings {
    type Err = SettingsError;

    fn from_str(text: &str) -> Result<Self, SettingsError> {
        RawValue::from_boxed_ron(text.into())
            .map(Self)
            .map_err(|error| SettingsError::new(format!("is not RON: {error}")))
    }
}

impl Validate for RawSettings {}

impl<W: Writer> Described<W> for RawSettings {
    const KIND: Kind = Kind::Raw;
}

impl RawSettings {
    /// The text, without the space around it.
    #[must_use]
    pub fn as_str(&self) -> &str {
        self.0.trim().get_ron()
    }

    fn read<T: DeserializeOwned + Validate>(&self) -> Result<T, SettingsError> {
        from_str(self.as_str()).map_err(|error| {
            SettingsError::new(format!("is wrong: {}", error.message)).within("settings")
        })
    }
}

/// The game's own kinds of camera, by name.
#[derive(Clone, Debug, Default)]
pub struct CameraKinds(BTreeMap<String, Maker>);

#[derive(Clone, Copy, Debug)]
struct Maker {
    new: fn(&RawSettings) -> Result<Box<dyn AnyCamera>, SettingsError>,
    restore: fn(&str) -> ron::error::SpannedResult<Box<dyn AnyCamera>>,
}

impl CameraKinds {
    /// Adds `C` as `kind`.
    #[must_use]
    pub fn with<C: CustomCamera>(mut self, kind: impl Into<String>) -> Self {
        let maker = Maker {
            new: |settings| Ok(Box::new(C::new(settings.read()?))),
            restore: |saved| Ok(Box::new(ron::from_str::<C>(saved)?)),
        };
        self.0.insert(kind.into(), maker);
        self
    }

    fn maker(&self, kind: &str) -> Result<Maker, SettingsError> {
        field(
            "kind",
            self.0
                .get(kind)
                .copied()
                .ok_or_else(|| unknown_name(kind, &Vec::from_iter(self.0.keys()))),
        )
    }
}

/// A [`CustomCamera`] of any type.
trait AnyCamera: Camera + Send + Sync {
    fn copy(&self) -> Box<dyn AnyCamera>;
    fn save(&self) -> ron::Result<String>;
    fn configure(&mut self, settings: &RawSettings) -> Result<(), SettingsError>;
}

impl<C: CustomCamera> AnyCamera for C {
    fn copy(&self) -> Box<dyn AnyCamera> {
        Box::new(self.clone())
    }

    fn save(&self) -> ron::Result<String> {
        ron::to_string(self)
    }

    fn configure(&mut self, settings: &RawSettings) -> Result<(), SettingsError> {
        settings.read().map(|settings| self.set_settings(settings))
    }
}

/// A custom camera. Between loading and `restore` it is only the text that it was saved as.
#[derive(Deserialize)]
#[serde(from = "SavedCustom")]
pub(crate) struct Custom {
    kind: String,
    saved: String,
    live: Option<Box<dyn AnyCamera>>,
}

impl Custom {
    pub fn restore(&mut self, kinds: &CameraKinds) -> Checked {
        if self.live.is_none() {
            let restored = (kinds.maker(&self.kind)?.restore)(&self.saved);
            self.live = Some(restored.map_err(|error| {
                SettingsError::new(format!("has a saved state that can't be read: {error}"))
            })?);
        }
        Ok(())
    }
}

impl PartSettings for CustomSettings {
    fn up(&self) -> Up {
        Up::Y
    }

    fn common(&mut self) -> Common<'_> {
        let subjects =
            self.subjects.iter_mut().enumerate().map(|(index, name)| {
                Link::listed(format!("subjects.{index}"), name, Role::Subject)
            });
        Common { parent: Some(&mut self.parent), links: subjects.collect(), ..Common::default() }
    }
}

impl LivePart for Custom {
    type Settings = CustomSettings;

    fn is_camera() -> bool {
        true
    }

    fn start(settings: CustomSettings, _: u64, kinds: &CameraKinds) -> Result<Self, SettingsError> {
        let live = (kinds.maker(&settings.kind)?.new)(&settings.settings)?;
        Ok(Self { kind: settings.kind, saved: String::new(), live: Some(live) })
    }

    fn configure(&mut self, _: &CustomSettings, new: &CustomSettings) -> Checked {
        let live = self.live.as_mut().filter(|_| new.kind == self.kind);
        live.ok_or_else(other_kind)?.configure(&new.settings)
    }

    fn runs_on(&self, settings: &CustomSettings) -> bool {
        self.kind == settings.kind
    }

    fn start_here(&self, _: &mut CustomSettings, _: &Placement) {}

    fn step(&mut self, _: &CustomSettings, step: &Step<'_>) -> Placed {
        camera::film(self.live.as_deref_mut().map(|live| live as _), Up::Y, step)
    }

    fn handle(&mut self, message: Message<'_>) -> Result<(), MessageError> {
        camera::tell(self.live.as_deref_mut().ok_or(MessageError::NotTaken)?, message)
    }

    fn shift_origin(&mut self, offset: Vec3) {
        if let Some(live) = &mut self.live {
            live.shift_origin(offset);
        }
    }

    fn overshoot(&self) -> Option<Vec3> {
        self.live.as_ref()?.overshoot().filter(|it| eyeline_math::is_position(*it))
    }

    fn channels(&self, report: &mut dyn FnMut(CameraChannel)) {
        if let Some(live) = &self.live {
            live.channels(report);
        }
    }
}

impl Clone for Custom {
    fn clone(&self) -> Self {
        Self {
            kind: self.kind.clone(),
            saved: self.saved.clone(),
            live: self.live.as_ref().map(|live| live.copy()),
        }
    }
}

impl fmt::Debug for Custom {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Custom({:?})", self.kind)
    }
}

/// The camera's own state is RON text within any format, since only its kind can read it.
#[derive(Serialize)]
#[serde(rename = "Custom")]
struct SavedCustom {
    kind: String,
    saved: String,
}

eyeline_math::readable_struct!(SavedCustom("Custom"), skips unknown: true, {
    kind, saved,
});

impl From<SavedCustom> for Custom {
    fn from(SavedCustom { kind, saved }: SavedCustom) -> Self {
        Self { kind, saved, live: None }
    }
}

impl Serialize for Custom {
    fn serialize<S: serde::Serializer>(&self, format: S) -> Result<S::Ok, S::Error> {
        let saved = self.live.as_ref().map_or_else(|| Ok(self.saved.clone()), |live| live.save());
        let saved = saved.map_err(serde::ser::Error::custom)?;
        SavedCustom { kind: self.kind.clone(), saved }.serialize(format)
    }
}

eyeline_math::saved!(as they are { Custom => |_| Ok(()); });
