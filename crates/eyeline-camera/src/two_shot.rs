use crate::corrections::Arm;
use eyeline_math::settings::Checked;
use eyeline_math::{
    Angle, Axes, Follower, Orientation, SettingsError, Up, Validate, Vec3, settings, sub_steps,
};

use crate::camera::{accessors, frame_time};
use crate::collision::{Collider, SavedCollider};
use crate::kind::{CameraKind, Common, Link, PartSettings, Role};
use crate::sprung::{FINE_RATE, toward};
use crate::view::SavedMountTurn;
use crate::{Camera, CollisionSettings, Context, Lens, Subject, View};

settings! {
    /// For a [`TwoShot`].
    pub struct TwoShotSettings("TwoShot") {
        /// The part whose shoulder it looks over, which a stage requires.
        over: Option<String> = None, with_over(name) names Part;
        /// The part that it looks at, which a stage requires.
        target: Option<String> = None, with_target(name) names Part;
        /// How far it stands behind the near head.
        behind: f32 = 1.1, with_behind(f32) [positive] in "m";
        /// How far it stands to the right of the near head. Negate this for the reverse shot, to stay on
        /// the same side of the two.
        beside: f32 = 0.55, with_beside(f32) in "m";
        /// How far it stands above the near head.
        above: f32 = 0.05, with_above(f32) in "m";
        /// Where it aims, from the near head at 0 to the far one at 1.
        favor: f64 = 0.7, with_favor [within(0.0, 1.0)] in "ratio";
        /// The half-life that smooths the positions of both heads.
        half_life: f64 = 0.2, with_half_life [non_negative] in "s";
        /// The fastest that it swings round the near head.
        max_speed: Option<f64> = None, with_max_speed [positive] in "deg/s" try "180";
        /// The world's up direction.
        up: Up = Up::Y, with_up;
        /// The lens.
        lens: Lens = Lens::default(), with_lens;
        /// A part that both heads move with, such as a train. Smoothing then happens relative to that part.
        parent: Option<String> = None, with_parent(name) names Part;
        /// Keeps the camera out of the scene's geometry. Off a stage, only [`Camera::step`] gives it a
        /// scene.
        collision: Option<CollisionSettings> = None, with_collision;
    }
}

/// An over-the-shoulder shot of two people.
///
/// ```
/// use eyeline_camera::{TwoShot, TwoShotSettings};
///
/// let (near, far) = ([0.0, 1.6, 0.0], [0.0, 1.6, -2.0]);
/// let view = TwoShot::new(TwoShotSettings::default(), near, far)?.update(1.0 / 60.0, near, far);
/// // Over the right shoulder, the near head is on the left of the picture.
/// assert!(view.world_to_screen(near).unwrap().x < 0.0 && view.world_to_screen(far).unwrap().x > 0.0);
/// # Ok::<(), eyeline_math::SettingsError>(())
/// ```
#[derive(Clone, Debug)]
pub struct TwoShot {
    settings: TwoShotSettings,
    heads: [Follower; 2],
    line: Orientation,
    mount_turn: crate::view::MountTurn,
    collider: Collider,
    view: View,
}

impl TwoShot {
    /// Over the head at `near`, toward the one at `far`.
    pub fn new(
        settings: TwoShotSettings,
        near: impl Into<Vec3>,
        far: impl Into<Vec3>,
    ) -> Result<Self, SettingsError> {
        settings.validate()?;
        let (heads, mount_turn) = Default::default();
        let mut camera = Self {
            settings,
            heads,
            line: Orientation::ZERO,
            mount_turn,
            collider: Collider::default(),
            view: View::default(),
        };
        camera.teleport(near, far);
        Ok(camera)
    }

    accessors!(TwoShotSettings);

    /// Replaces the settings and keeps the state.
    pub fn set_settings(&mut self, settings: TwoShotSettings) -> Result<(), SettingsError> {
        settings.validate().map(|()| self.settings = settings)
    }

    /// Follows both heads for `dt` seconds.
    pub fn update(&mut self, dt: f64, near: impl Into<Vec3>, far: impl Into<Vec3>) -> View {
        self.step(frame_time(dt), &Context::new(&[near.into(), far.into()].map(Subject::at)))
    }

    /// The two were warped here: the camera cuts to them.
    pub fn teleport(&mut self, near: impl Into<Vec3>, far: impl Into<Vec3>) {
        self.step(0.0, &Context::new(&[near.into(), far.into()].map(Subject::teleported_to)));
    }
}

impl Camera for TwoShot {
    fn step(&mut self, dt: f64, context: &Context<'_>) -> View {
        if !context.allows(dt) {
            return self.view;
        }
        let (settings, axes) = (&self.settings, Axes::new(self.settings.up));
        let goals =
            [0, 1].map(|index| context.local_position(index).unwrap_or(self.heads[index].goal()));
        if context.teleported() {
            self.heads.iter_mut().zip(goals).for_each(|(head, goal)| head.teleport(goal));
        }
        let max_speed = settings.max_speed.filter(|_| !context.teleported());
        let steps = if max_speed.is_some() { sub_steps(dt, FINE_RATE) } else { 1 };
        let (piece, mut apart, mut unturned) = (dt / f64::from(steps), Vec3::ZERO, Angle::ZERO);
        for left in (1..=steps).rev() {
            let [near, far] = [0, 1].map(|index| {
                let head = &mut self.heads[index];
                head.update(piece, toward(head.goal(), goals[index], left), settings.half_life)
            });
            apart = axes.to_local(far - near);
            let wanted = self.line.facing(apart).yaw;
            let most = max_speed.map(|speed| Angle::degrees(speed * piece));
            self.line.yaw = most
                .map_or(wanted, |most| wanted.clamp(self.line.yaw - most, self.line.yaw + most));
            unturned = wanted - self.line.yaw;
        }
        // It aims as if the far head were where it has swung to, or the aim would whip round alone.
        if unturned != Angle::ZERO {
            apart = Orientation { yaw: -unturned, ..Orientation::ZERO }.basis().to_world(apart);
        }
        let near = self.heads[0].position();
        let offset =
            self.line.basis().to_world(Vec3::new(settings.beside, settings.above, settings.behind));
        let angles =
            self.line.facing(-offset).lerp(self.line.facing(apart - offset), settings.favor);
        let view = View::new(near + axes.to_world(offset), angles, &axes, settings.lens)
            .with_focus(self.heads[1].goal());
        let view = View { arm: Some(Arm::straight(near)), ..view };
        self.view = view.mounted(context, &axes, &mut self.mount_turn);
        self.collider.apply(dt, self.settings.collision.as_ref(), &mut self.view, context);

        self.view
    }
}

impl PartSettings for TwoShotSettings {
    fn up(&self) -> Up {
        self.up
    }

    fn common(&mut self) -> Common<'_> {
        Common::of_camera(&mut self.parent, &mut self.lens)
            .with(Link::required("over", &mut self.over, Role::Subject))
            .with(Link::required("target", &mut self.target, Role::Subject))
    }
}

impl CameraKind for TwoShot {
    type Settings = TwoShotSettings;

    fn start(settings: TwoShotSettings, _: u64) -> Result<Self, SettingsError> {
        Self::new(settings, Vec3::ZERO, Vec3::ZERO)
    }

    fn configure(&mut self, _: &TwoShotSettings, new: TwoShotSettings) -> Checked {
        self.set_settings(new)
    }

    fn runs_on(&self, settings: &TwoShotSettings) -> bool {
        self.settings == *settings
    }
}

eyeline_math::saved! {
    stored struct SavedTwoShot("TwoShot") for TwoShot {
        settings: TwoShotSettings,
        heads: [Follower; 2],
        line: Orientation,
        winding as mount_turn: SavedMountTurn,
        view: View,
        #[optional]
        collider: SavedCollider,
    }
}
