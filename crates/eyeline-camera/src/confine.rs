use eyeline_math::settings::{Checked, field, require};
use eyeline_math::{SettingsError, Up, Validate, Vec3, settings};

use crate::camera::accessors;
use crate::collision::room::keep_clear;
use crate::collision::{Avoider, SavedAvoider};
use crate::kind::{CameraKind, Common, PartSettings};
use crate::{Camera, Context, View};

settings! {
    /// For a [`Confine`] stage. The box is in the frame of the camera's parent, if it has one.
    #[serde(rename = "Confine")]
    pub struct ConfineSettings {
        /// The lowest corner of the box.
        min: Vec3 = Vec3::splat(-1e4), with_min;
        /// Its highest corner.
        max: Vec3 = Vec3::splat(1e4), with_max;
        /// Held back, it turns to keep its subject in the same place on the screen. A side view should not.
        keep_subject: bool = true, with_keep_subject;
    }
    checked by corners_are_ordered
}

fn corners_are_ordered(settings: &ConfineSettings) -> Checked {
    field(
        "max",
        require(settings.min.cmple(settings.max).all(), || {
            "must not be below `min` on any axis".into()
        }),
    )
}

/// A stage that keeps a view within a box, as an orbit's `bounds` do. See [`Then`](crate::Then).
#[derive(Clone, Debug)]
pub struct Confine {
    settings: ConfineSettings,
    /// How far the world's origin has been shifted.
    origin: Vec3,
    /// For a view that collides, which must not be pushed through a wall or out of its subject's sight.
    avoider: Option<Avoider>,
    view: View,
}

impl Confine {
    /// It edits the view from its first step on.
    pub fn new(settings: ConfineSettings) -> Result<Self, SettingsError> {
        settings.validate().map(|()| Self {
            settings,
            origin: Vec3::ZERO,
            avoider: None,
            view: View::default(),
        })
    }

    accessors!(ConfineSettings);

    /// Replaces the settings and keeps the state.
    pub fn set_settings(&mut self, settings: ConfineSettings) -> Result<(), SettingsError> {
        settings.validate().map(|()| self.settings = settings)
    }
}

impl Camera for Confine {
    fn step(&mut self, dt: f64, context: &Context<'_>) -> View {
        let Some(free) = context.view_to_edit(dt) else { return self.view };
        let is_cut = context.teleported() || self.view.confines.is_none();
        let mount = context.mount.map(|mount| mount.pose);
        let local = mount.map_or(free.position, |mount| mount.to_local(free.position));
        self.view = View { position: local, ..free };
        self.view.confine(self.settings.min + self.origin, self.settings.max + self.origin);
        if let Some(mount) = mount {
            let is_held = self.view.position != local;
            self.view.position =
                if is_held { mount.to_world(self.view.position) } else { free.position };
            self.view.confines = self.view.confines.map(|confines| confines.carried_by(mount));
        }
        let is_held = self.view.position != free.position;
        if is_held && self.settings.keep_subject {
            crate::collision::keep_subject(&mut self.view, &free);
        }

        let goes_round = is_held && free.collision_radius.is_some();
        if !Avoider::detour(
            &mut self.avoider,
            dt,
            goes_round,
            is_cut,
            &mut self.view,
            context.scene,
        ) && is_held
        {
            keep_clear(&mut self.view, free.position, context.scene);
        }
        self.view
    }

    fn shift_origin(&mut self, offset: Vec3) {
        self.origin += offset;
        self.avoider = None;
    }
}

impl PartSettings for ConfineSettings {
    fn up(&self) -> Up {
        Up::Y
    }

    fn common(&mut self) -> Common<'_> {
        Common::default()
    }
}

impl CameraKind for Confine {
    type Settings = ConfineSettings;
    const IS_STAGE: bool = true;

    fn start(settings: ConfineSettings, _: u64) -> Result<Self, SettingsError> {
        Self::new(settings)
    }

    fn configure(&mut self, _: &ConfineSettings, new: ConfineSettings) -> Checked {
        self.set_settings(new)
    }

    fn runs_on(&self, settings: &ConfineSettings) -> bool {
        self.settings == *settings
    }
}

eyeline_math::saved! {
    stored struct SavedConfine("Confine") for Confine {
        settings: ConfineSettings,
        origin: Vec3,
        avoider: Option<SavedAvoider>,
        view: View,
    }
}
