use eyeline_math::settings::Checked;
use eyeline_math::{Axes, Orientation, SettingsError, Up, Validate, Vec2, settings};

use crate::aim::{Aim, AimRules, SavedAim};
use crate::camera::accessors;

use crate::kind::{CameraKind, Common, Link, PartSettings, Role};
use crate::{Camera, Context, FramingSettings, View};

settings! {
    /// For a [`Frame`] stage. The screen runs from -1 to 1, rightward and upward.
    pub struct FrameSettings("Frame") {
        /// The part that it aims at. Without one, it aims at what the camera already films.
        target: Option<String> = None, with_target(name) names Part;
        /// How far above the target it aims.
        height: f32 = 0.0, with_height(f32) in "m";
        /// The half-life with which it turns to a new aim. With 0 it always points straight at the target.
        half_life: f64 = 0.1, with_half_life [non_negative] in "s";
        /// With 1 it stops without overshooting. With less it swings past the aim, and with more it creeps
        /// up to it.
        damping: f64 = 1.0, with_damping [within(0.05, 20.0)] in "ratio";
        /// The fastest that it turns.
        max_speed: Option<f64> = None, with_max_speed [positive] in "deg/s" try "180";
        /// Where on the screen it keeps the subject. An orthographic view keeps it in the middle, with no
        /// zones.
        screen: Vec2 = Vec2::ZERO, with_screen [within(-1.0, 1.0)] in "half screens";
        /// How far the subject may stray from `screen`, sideways and vertically, before the camera turns at
        /// all.
        dead_zone: Vec2 = Vec2::ZERO, with_dead_zone [within(0.0, 2.0)] in "half screens";
        /// The furthest that the subject may stray from `screen`, whatever the smoothing and the speed
        /// limit.
        soft_zone: Option<Vec2> = None, with_soft_zone [within(0.0, 2.0)] in "half screens" try "(0.8, 0.8)";
    }
    checked by zones_are_usable
}

fn zones_are_usable(settings: &FrameSettings) -> Checked {
    settings.framing().validate()
}

impl FrameSettings {
    fn framing(&self) -> FramingSettings {
        FramingSettings {
            screen: self.screen,
            dead_zone: self.dead_zone,
            soft_zone: self.soft_zone,
        }
    }
}

/// A stage that aims a view as a [`Tracking`](crate::Tracking) camera would. See [`Then`](crate::Then).
#[derive(Clone, Debug)]
pub struct Frame {
    settings: FrameSettings,
    /// `None` until it has had something to aim at.
    aim: Option<Aim>,
    view: View,
}

impl Frame {
    /// It edits the view from its first step on.
    pub fn new(settings: FrameSettings) -> Result<Self, SettingsError> {
        settings.validate().map(|()| Self { settings, aim: None, view: View::default() })
    }

    accessors!(FrameSettings);

    /// Replaces the settings and keeps the state.
    pub fn set_settings(&mut self, settings: FrameSettings) -> Result<(), SettingsError> {
        settings.validate().map(|()| self.settings = settings)
    }
}

impl Camera for Frame {
    fn step(&mut self, dt: f64, context: &Context<'_>) -> View {
        let Some(view) = context.view_to_edit(dt) else { return self.view };
        self.view = *view;
        let Some(subject) = context.position(0).or(view.focus) else { return *view };
        let axes = Axes::of(view.basis, view.angles);
        let subject = subject + axes.up() * self.settings.height;
        let (framing, sight) = (self.settings.framing(), axes.to_local(subject - view.position));
        let has_zones = framing != FramingSettings::default() && !view.lens.is_orthographic();
        let FrameSettings { half_life, damping, max_speed, .. } = self.settings;
        let rules = AimRules::new(
            (half_life, damping, max_speed),
            has_zones.then_some(&framing),
            &view.lens,
        );

        let is_cut = self.aim.is_none() || context.teleported();
        let aim = self.aim.get_or_insert_with(|| {
            Aim::new(&rules, Orientation { yaw: view.angles.yaw, ..Orientation::ZERO })
        });
        if is_cut {
            aim.teleport(&rules, sight);
        }
        aim.follow(&rules, dt, sight);
        let angles = aim.angles();
        // It still hangs from what it did, whatever it looks at now.
        let arm = view.arm_or_focus();
        (self.view.angles, self.view.basis) = (angles, axes.basis(angles));
        (self.view.focus, self.view.arm) = (Some(subject), arm);
        self.view.note_what_hides(context.scene);
        self.view
    }
}

impl PartSettings for FrameSettings {
    fn up(&self) -> Up {
        Up::Y
    }

    fn common(&mut self) -> Common<'_> {
        Common::default().with(Link::optional("target", &mut self.target, Role::Subject))
    }
}

impl CameraKind for Frame {
    type Settings = FrameSettings;
    const IS_STAGE: bool = true;

    fn start(settings: FrameSettings, _: u64) -> Result<Self, SettingsError> {
        Self::new(settings)
    }

    fn configure(&mut self, _: &FrameSettings, new: FrameSettings) -> Checked {
        self.set_settings(new)
    }

    fn runs_on(&self, settings: &FrameSettings) -> bool {
        self.settings == *settings
    }
}

eyeline_math::saved! {
    stored struct SavedFrame("Frame") for Frame {
        settings: FrameSettings,
        aim: Option<SavedAim>,
        view: View,
    }
}
