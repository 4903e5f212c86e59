use std::f64::consts::TAU;

use eyeline_math::settings::Checked;
use eyeline_math::{
    Angle, Axes, Decay, Orientation, Random, Scene, SettingsError, Up, Validate, Vec3,
    is_time_step, settings,
};

use crate::camera::accessors;
use crate::collision::room::keep_clear;
use crate::kind::{CameraKind, Common, Link, PartSettings, Role};
use crate::{Camera, CameraMessage, Context, ImpulseSettings, MessageError, View};

settings! {
    /// For a [`Shake`].
    pub struct ShakeSettings("Shake") {
        /// The camera whose view is shaken. A stage requires this, except within a `Composed` camera, where
        /// it is left out.
        camera: Option<String> = None, with_camera(name) names Camera;
        /// The furthest that hand-held noise moves the view along each axis.
        noise_metres: f32 = 0.0, with_noise_metres(f32) [non_negative] in "m";
        /// The furthest that the noise turns the view about each axis.
        noise_degrees: f64 = 0.0, with_noise_degrees [within(0.0, 45.0)] in "deg";
        /// How many times a second the noise wanders to a new offset.
        noise_frequency: f64 = 0.8, with_noise_frequency [within(0.001, 1000.0)] in "Hz";
        /// The furthest that an impulse of strength 1 moves the view along each axis.
        impulse_metres: f32 = 0.05, with_impulse_metres(f32) [non_negative] in "m";
        /// The furthest that an impulse of strength 1 turns the view about each axis.
        impulse_degrees: f64 = 1.5, with_impulse_degrees [within(0.0, 45.0)] in "deg";
        /// How many times a second the view swings after an impulse.
        impulse_frequency: f64 = 9.0, with_impulse_frequency [within(0.001, 1000.0)] in "Hz";
        /// The half-life with which an impulse dies away.
        impulse_half_life: f64 = 0.12, with_impulse_half_life [positive] in "s";
        /// The world's up direction.
        up: Up = Up::Y, with_up;
    }
}

/// Hand-held noise and impulses on top of another camera's view.
///
/// It returns a shaken copy and never touches that camera, so nothing leaks into aim or state.
///
/// ```
/// use eyeline_camera::{Shake, ShakeSettings, View};
/// use eyeline_math::OpenSpace;
///
/// let (mut shake, steady) = (Shake::new(ShakeSettings::default(), 7)?, View::default());
/// shake.impulse(1.0);
/// assert_ne!(shake.update(0.02, steady, &OpenSpace), steady);
/// // It dies away.
/// assert_eq!(shake.update(10.0, steady, &OpenSpace), steady);
/// # Ok::<(), eyeline_math::SettingsError>(())
/// ```
#[derive(Clone, Debug)]
pub struct Shake {
    settings: ShakeSettings,
    noise: Random,
    directions: Random,
    phase: f64,
    /// For three movements and three turns, the (swing, push) of one fading oscillation. Impulses
    /// share a frequency, so any number of them add up to that.
    ringing: [(f64, f64); 6],
    view: View,
}

impl Shake {
    /// The same seed shakes the same way.
    pub fn new(settings: ShakeSettings, seed: u64) -> Result<Self, SettingsError> {
        settings.validate()?;
        let (noise, directions) = (Random::new(seed, "noise"), Random::new(seed, "impulses"));
        Ok(Self {
            settings,
            noise,
            directions,
            phase: 0.0,
            ringing: Default::default(),
            view: View::default(),
        })
    }

    accessors!(ShakeSettings);

    /// Replaces the settings and keeps the state.
    pub fn set_settings(&mut self, settings: ShakeSettings) -> Result<(), SettingsError> {
        settings.validate().map(|()| self.settings = settings)
    }

    /// A blow from a random direction.
    pub fn impulse(&mut self, strength: f64) {
        if strength.validate().is_ok() {
            self.ringing
                .iter_mut()
                .for_each(|(_, push)| *push += strength * self.directions.between(-1.0, 1.0));
        }
    }

    /// A blow at a place, as the view of the last update feels it.
    pub fn impulse_at(&mut self, impulse: ImpulseSettings) {
        let (view, (full, none)) = (&self.view, impulse.fall_off);
        let eye = view.position - view.shaken_by.unwrap_or_default()[0];
        let away = view.arm_or_focus().map_or(eye, |arm| arm.anchor) - impulse.position;
        let beyond = ((away.length() - full) / (none - full).max(1e-6)).clamp(0.0, 1.0);
        let strength = impulse.strength * f64::from((1.0 - beyond) * (1.0 - beyond));
        // A blow from right where it is felt comes from below.
        let push = view.basis.to_local(impulse.direction.unwrap_or(away)).normalize_or(Vec3::Y);
        // The view tips the way that it is pushed, and a push backward lifts it as a recoil does.
        let turn = [-push.x, (push.y + push.z).clamp(-1.0, 1.0), -0.5 * push.x];
        if impulse.validate().is_ok() {
            for (ring, part) in self.ringing.iter_mut().zip(push.to_array().into_iter().chain(turn))
            {
                ring.1 += strength * f64::from(part);
            }
        }
    }

    /// Advances by `dt` seconds and returns `view` shaken. One that collides stays clear of `scene`.
    pub fn update(&mut self, dt: f64, view: View, scene: &(impl Scene + ?Sized)) -> View {
        if is_time_step(dt) && view.is_sound() {
            self.shake(dt, &view, &scene);
        }
        self.view
    }

    fn shake(&mut self, dt: f64, steady: &View, scene: &dyn Scene) {
        let settings = &self.settings;
        self.phase += settings.noise_frequency * dt;
        if self.ringing != [(0.0, 0.0); 6] {
            let keep = Decay::new(settings.impulse_half_life, dt).keep;
            let (sin, cos) = libm::sincos(TAU * settings.impulse_frequency * dt);
            for ring in &mut self.ringing {
                let (swing, push) =
                    (keep * (ring.0 * cos + ring.1 * sin), keep * (ring.1 * cos - ring.0 * sin));
                *ring = if swing.abs() + push.abs() < 1e-9 { (0.0, 0.0) } else { (swing, push) };
            }
        }
        let amount = |channel: usize, noise: f64, impulse: f64| {
            let noise = if noise == 0.0 { 0.0 } else { self.noise(channel) * noise };
            noise + self.ringing[channel].0 * impulse
        };
        let moved = [0, 1, 2].map(|axis| {
            amount(axis, settings.noise_metres.into(), settings.impulse_metres.into()) as f32
        });
        let [yaw, pitch, roll] = [3, 4, 5].map(|axis| {
            Angle::degrees(amount(axis, settings.noise_degrees, settings.impulse_degrees))
        });

        let turn = Orientation::new(yaw, pitch, roll);
        self.view = *steady;
        self.view.position += steady.basis.to_world(Vec3::from(moved));
        if turn != Orientation::ZERO {
            self.view.basis = turn.basis().map(|axis| steady.basis.to_world(axis));
            self.view.angles = Axes::new(settings.up).angles(self.view.basis, steady.angles);
        }
        self.view.confine_as(steady);
        keep_clear(&mut self.view, steady.position, scene);
        let added = [self.view.position - steady.position, self.view.forward() - steady.forward()];
        if added != [Vec3::ZERO; 2] {
            let earlier = steady.shaken_by.unwrap_or_default();
            self.view.shaken_by = Some([0, 1].map(|part| earlier[part] + added[part]));
        }
    }

    /// Two octaves of smooth value noise, between -1 and 1.
    fn noise(&self, channel: usize) -> f64 {
        let octave = |index: usize, pace: f64| {
            // Each channel is out of step with the others, or all would come to rest together.
            let time = self.phase * pace + channel as f64 * 0.37;
            let knot = |knot: u64| {
                self.noise
                    .skipped(knot.wrapping_mul(12).wrapping_add((channel * 2 + index) as u64))
                    .between(-1.0, 1.0)
            };
            let passed = time as u64;
            let (from, to, t) =
                (knot(passed), knot(passed.wrapping_add(1)), (time - passed as f64).min(1.0));
            from + (to - from) * t * t * t * (10.0 + t * (6.0 * t - 15.0))
        };
        0.75 * octave(0, 1.0) + 0.25 * octave(1, 2.7)
    }
}

impl Camera for Shake {
    fn handle(&mut self, message: CameraMessage<'_>) -> Result<(), MessageError> {
        match message {
            CameraMessage::Impulse(strength) => self.impulse(strength),
            CameraMessage::ImpulseAt(impulse) => self.impulse_at(impulse),
            _ => return Err(MessageError::NotTaken),
        }
        Ok(())
    }

    fn step(&mut self, dt: f64, context: &Context<'_>) -> View {
        let source = context
            .shot
            .as_ref()
            .or(context.subjects.first())
            .filter(|source| source.pose.is_valid() && context.allows(dt));
        if let Some(steady) = source.and_then(|source| source.view.as_ref()) {
            self.shake(dt, steady, context.scene);
        }
        self.view
    }
}

impl PartSettings for ShakeSettings {
    fn up(&self) -> Up {
        self.up
    }

    fn common(&mut self) -> Common<'_> {
        Common::default().with(Link::required("camera", &mut self.camera, Role::Camera))
    }
}

impl CameraKind for Shake {
    type Settings = ShakeSettings;
    const IS_RANDOM: bool = true;

    fn start(settings: ShakeSettings, seed: u64) -> Result<Self, SettingsError> {
        Self::new(settings, seed)
    }

    fn configure(&mut self, _: &ShakeSettings, new: ShakeSettings) -> Checked {
        self.set_settings(new)
    }

    fn runs_on(&self, settings: &ShakeSettings) -> bool {
        self.settings == *settings
    }
}

eyeline_math::saved! {
    stored struct SavedShake("Shake") for Shake {
        settings: ShakeSettings,
        noise: Random,
        directions: Random,
        phase: f64,
        ringing: [(f64, f64); 6],
        view: View,
    }
}
