use eyeline_math::settings::Checked;
use eyeline_math::{SettingsError, Up, Validate, Vec3, settings};

use crate::camera::accessors;
use crate::kind::{CameraKind, Common, PartSettings};
use crate::{Camera, Context, View};

settings! {
    /// For a [`PixelSnap`] stage.
    pub struct PixelSnapSettings("PixelSnap") {
        /// How many pixels of the art make one metre.
        pixels_per_metre: f32 = 32.0, with_pixels_per_metre(f32) [positive] in "pixels/m";
    }
}

/// A stage that moves a view across the picture in whole pixels, so that pixel art does not shimmer.
/// Put it last. See [`Then`](crate::Then).
#[derive(Clone, Debug)]
pub struct PixelSnap {
    settings: PixelSnapSettings,
    /// How far the world's origin has been shifted, and the grid with it.
    origin: Vec3,
    view: View,
}

impl PixelSnap {
    /// It edits the view from its first step on.
    pub fn new(settings: PixelSnapSettings) -> Result<Self, SettingsError> {
        settings.validate().map(|()| Self { settings, origin: Vec3::ZERO, view: View::default() })
    }

    accessors!(PixelSnapSettings);

    /// Replaces the settings.
    pub fn set_settings(&mut self, settings: PixelSnapSettings) -> Result<(), SettingsError> {
        settings.validate().map(|()| self.settings = settings)
    }
}

impl Camera for PixelSnap {
    fn step(&mut self, dt: f64, context: &Context<'_>) -> View {
        if let Some(view) = context.view_to_edit(dt) {
            let (grid, scale) = (context.to_world(self.origin), self.settings.pixels_per_metre);
            let own = view.basis.to_local(view.position - grid);
            let snapped = ((own * scale).round() / scale).with_z(own.z);
            self.view = View { position: grid + view.basis.to_world(snapped), ..*view };
        }
        self.view
    }

    fn shift_origin(&mut self, offset: Vec3) {
        self.origin += offset;
    }
}

impl PartSettings for PixelSnapSettings {
    fn up(&self) -> Up {
        Up::Y
    }

    fn common(&mut self) -> Common<'_> {
        Common::default()
    }
}

impl CameraKind for PixelSnap {
    type Settings = PixelSnapSettings;
    const IS_STAGE: bool = true;

    fn start(settings: PixelSnapSettings, _: u64) -> Result<Self, SettingsError> {
        Self::new(settings)
    }

    fn configure(&mut self, _: &PixelSnapSettings, new: PixelSnapSettings) -> Checked {
        self.set_settings(new)
    }

    fn runs_on(&self, settings: &PixelSnapSettings) -> bool {
        self.settings == *settings
    }
}

eyeline_math::saved! {
    stored struct SavedPixelSnap("PixelSnap") for PixelSnap {
        settings: PixelSnapSettings,
        origin: Vec3,
        view: View,
    }
}
