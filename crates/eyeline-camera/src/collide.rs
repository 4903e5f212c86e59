use eyeline_math::settings::Checked;
use eyeline_math::{SettingsError, Up, Validate};

use crate::camera::accessors;
use crate::collision::{Collider, SavedCollider};
use crate::kind::{CameraKind, Common, PartSettings};
use crate::{Camera, CollisionSettings, Context, View};

/// A stage that keeps a view out of geometry, as a camera's own `collision` does. See [`Then`](crate::Then).
#[derive(Clone, Debug)]
pub struct Collide {
    settings: CollisionSettings,
    collider: Collider,
    view: View,
}

impl Collide {
    /// It edits the view from its first step on.
    pub fn new(settings: CollisionSettings) -> Result<Self, SettingsError> {
        settings.validate().map(|()| Self {
            settings,
            collider: Collider::default(),
            view: View::default(),
        })
    }

    accessors!(CollisionSettings);

    /// Replaces the settings and keeps the state.
    pub fn set_settings(&mut self, settings: CollisionSettings) -> Result<(), SettingsError> {
        settings.validate().map(|()| self.settings = settings)
    }
}

impl Camera for Collide {
    fn step(&mut self, dt: f64, context: &Context<'_>) -> View {
        if let Some(view) = context.view_to_edit(dt) {
            self.view = *view;
            self.collider.apply(dt, Some(&self.settings), &mut self.view, context);
        }
        self.view
    }
}

impl PartSettings for CollisionSettings {
    fn up(&self) -> Up {
        Up::Y
    }

    fn common(&mut self) -> Common<'_> {
        Common::default()
    }
}

impl CameraKind for Collide {
    type Settings = CollisionSettings;
    const IS_STAGE: bool = true;

    fn start(settings: CollisionSettings, _: u64) -> Result<Self, SettingsError> {
        Self::new(settings)
    }

    fn configure(&mut self, _: &CollisionSettings, new: CollisionSettings) -> Checked {
        self.set_settings(new)
    }

    fn runs_on(&self, settings: &CollisionSettings) -> bool {
        self.settings == *settings
    }
}

eyeline_math::saved! {
    stored struct SavedCollide("Collide") for Collide {
        settings: CollisionSettings,
        collider: SavedCollider,
        view: View,
    }
}
