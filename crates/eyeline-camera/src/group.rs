use crate::corrections::Arm;
use eyeline_math::saved::check_length;
use eyeline_math::settings::{Checked, field, require};
use eyeline_math::{
    Angle, Axes, Decay, Follower, Orientation, SettingsError, Up, Validate, Vec3, is_position,
    is_time_step, settings, sub_steps,
};
use serde::{Deserialize, Serialize};

use crate::camera::accessors;
use crate::collision::{Collider, SavedCollider};
use crate::kind::{CameraKind, Common, Link, PartSettings, Role};
use crate::view::{MountTurn, SavedMountTurn};
use crate::{Camera, CollisionSettings, Context, FieldOfView, Lens, View};

settings! {
    /// For a [`Group`] camera.
    pub struct GroupSettings("Group") {
        /// The parts to keep in the picture.
        members: Vec<Member> = vec![], with_members;
        /// How it fits them into the picture.
        fit: Fit = Fit::Distance, with_fit;
        /// With `fit: Distance`, the yaw that it looks along.
        yaw: Angle = Angle::ZERO, with_yaw;
        /// With `fit: Distance`, the pitch that it looks along.
        pitch: Angle = Angle::ZERO, with_pitch [within(-90.0, 90.0)];
        /// With `fit: Distance`, its least and greatest distance from the group.
        distance_limits: (f32, f32) = (1.0, 1000.0), with_distance_limits [ordered, positive] in "m";
        /// With `fit: Lens`, where it stands.
        position: Vec3 = Vec3::ZERO, with_position in "m";
        /// With `fit: Lens`, the narrowest and widest vertical field of view.
        fov_limits: (Angle, Angle) = (Angle::degrees(5.0), Angle::degrees(100.0)), with_fov_limits [ordered, within(0.01, 179.0)]
           ;
        /// The share of the screen, from its middle to its edge, that is left empty.
        margin: f32 = 0.1, with_margin(f32) [within(0.0, 0.95)] in "ratio";
        /// The half-life with which it follows the group's centre and size.
        half_life: f64 = 0.2, with_half_life [non_negative] in "s";
        /// The world's up direction.
        up: Up = Up::Y, with_up;
        /// The lens. An orthographic one is fitted by its height.
        lens: Lens = Lens::default(), with_lens;
        /// A part that it moves and turns with. Its own positions and angles are then relative to that
        /// part.
        parent: Option<String> = None, with_parent(name) names Part;
        /// Keeps the camera out of the scene's geometry. Off a stage, only [`Camera::step`] gives it a
        /// scene.
        collision: Option<CollisionSettings> = None, with_collision;
    }
    checked by has_weight
}

fn has_weight(settings: &GroupSettings) -> Checked {
    let weighted = settings.members.iter().any(|member| member.weight > 1e-6);
    field("members", require(weighted, || "needs at least one with a weight above 0".into()))
}

settings! {
    /// One of a group.
    pub struct Member {
        /// The member's name, which a stage requires.
        target: Option<String> = None, with_target(name) names Part;
        /// How strongly the member pulls the centre of the picture. From 1 up it is wholly in the picture,
        /// and toward 0 it counts less and less.
        weight: f32 = 1.0, with_weight(f32) [non_negative] in "ratio";
        /// The radius of a sphere that holds the member.
        radius: f32 = 0.5, with_radius(f32) [non_negative] in "m";
    }
}

eyeline_math::choices! {
    /// How a [`Group`] camera makes its members fit.
    #[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
    #[non_exhaustive]
    pub enum Fit {
        /// It keeps its direction and moves.
        Distance,
        /// It keeps its place, and turns and zooms.
        Lens,
    }
}

impl Validate for Fit {}

/// A camera that keeps several things in the picture.
///
/// ```
/// use eyeline_camera::{Group, GroupSettings, Member};
/// use eyeline_math::Vec3;
///
/// let fighters = [Vec3::X * -6.0, Vec3::X * 6.0];
/// let settings = GroupSettings::default().with_members([Member::default(), Member::default()]);
/// let view = Group::new(settings, &fighters)?.update(1.0 / 60.0, &fighters);
/// assert!(fighters.iter().all(|fighter| view.world_to_screen(*fighter).unwrap().x.abs() < 0.9));
/// # Ok::<(), eyeline_math::SettingsError>(())
/// ```
#[derive(Clone, Debug)]
pub struct Group {
    settings: GroupSettings,
    origin: Vec3,
    /// Where the members are, and where they will be at the end of this step.
    members: Vec<(Vec3, Vec3)>,
    /// The places in that list of the members that have been removed, and of those that have just come back.
    absent: Vec<usize>,
    returning: Vec<usize>,
    centre: Follower,
    angles: Orientation,
    /// The distance, field of view or height that fits, and how far the smoothed one is from it.
    size: f64,
    size_offset: f64,
    mount_turn: MountTurn,
    collider: Collider,
    view: View,
}

impl Group {
    /// Fitted to members at these positions, in the order of the settings.
    pub fn new(settings: GroupSettings, positions: &[Vec3]) -> Result<Self, SettingsError> {
        settings.validate()?;
        let mut camera = Self {
            origin: Vec3::ZERO,
            members: vec![Default::default(); settings.members.len()],
            absent: Vec::new(),
            returning: Vec::new(),
            centre: Follower::default(),
            angles: Orientation::ZERO,
            size: 0.0,
            size_offset: 0.0,
            mount_turn: MountTurn::default(),
            collider: Collider::default(),
            view: View::default(),
            settings,
        };
        camera.teleport(positions);
        Ok(camera)
    }

    accessors!(GroupSettings);

    /// Replaces the settings and keeps the state.
    pub fn set_settings(&mut self, settings: GroupSettings) -> Result<(), SettingsError> {
        settings.validate()?;
        self.members.resize(settings.members.len(), (self.centre.goal(), self.centre.goal()));
        let measure = |settings: &GroupSettings| (settings.fit, settings.lens.is_orthographic());
        let remeasured = measure(&settings) != measure(&self.settings);
        self.settings = settings;
        if remeasured {
            self.size_offset = 0.0;
            self.advance(0.0, true, |_| None);
        }
        Ok(())
    }

    /// Follows members that have moved to these positions in `dt` seconds.
    pub fn update(&mut self, dt: f64, positions: &[Vec3]) -> View {
        if is_time_step(dt) {
            self.view = self.advance(dt, false, |index| positions.get(index).copied());
        }
        self.view
    }

    /// The members were warped here: the camera cuts to them.
    pub fn teleport(&mut self, positions: &[Vec3]) {
        self.view = self.advance(0.0, true, |index| positions.get(index).copied());
    }

    /// Notes who is there, and returns whether to cut. One who comes back is no reason to, wherever that is.
    fn call_roll(&mut self, dt: f64, context: &Context<'_>) -> bool {
        let is_absent = |index: &usize| context.subjects.get(*index).is_some_and(|it| it.absent);
        self.returning.extend(self.absent.iter().filter(|index| !is_absent(index)));
        self.absent.clear();
        self.absent.extend((0..self.members.len()).filter(is_absent));
        let mut subjects = context.subjects.iter().chain(&context.mount).enumerate();
        let is_cut = subjects.any(|(index, it)| it.teleported && !self.returning.contains(&index));
        if dt > 0.0 {
            self.returning.clear();
        }
        is_cut
    }

    fn advance(
        &mut self,
        dt: f64,
        teleported: bool,
        position: impl Fn(usize) -> Option<Vec3>,
    ) -> View {
        for (index, (_, end)) in self.members.iter_mut().enumerate() {
            *end = position(index).filter(|point| is_position(*point)).unwrap_or(*end);
        }
        let (settings, axes) = (&self.settings, Axes::new(self.settings.up));
        let stand = settings.position + self.origin;
        // With nobody left it stays on where they last were.
        let is_there = |index: usize| !self.absent.contains(&index);
        let has_anyone = settings
            .members
            .iter()
            .enumerate()
            .any(|(index, it)| is_there(index) && it.weight > 1e-6);
        let counts = |index: usize| is_there(index) || !has_anyone;
        // Which member decides the fit can change at any moment.
        let steps = if settings.half_life > 0.0 { sub_steps(dt, 240.0) } else { 1 };
        for step in 1..=steps {
            let (dt, left) = (dt / f64::from(steps), 1.0 - step as f32 / steps as f32);
            let members = || {
                let places = self.members.iter().map(|(start, end)| *end + (*start - *end) * left);
                places
                    .zip(&settings.members)
                    .enumerate()
                    .filter(|(index, _)| counts(*index))
                    .map(|(_, it)| it)
            };
            let (first, total) =
                (self.members[0].1, members().map(|(_, member)| member.weight).sum::<f32>());
            let centre = first
                + members()
                    .map(|(at, member)| (at - first) * (member.weight / total))
                    .sum::<Vec3>();
            if teleported {
                self.centre.teleport(centre);
            }
            let seen = self.centre.update(dt, centre, settings.half_life);
            self.angles = match settings.fit {
                Fit::Distance => Orientation::new(settings.yaw, settings.pitch, Angle::ZERO),
                Fit::Lens => self.angles.facing(axes.to_local(seen - stand)),
            };
            let basis = axes.basis(self.angles);
            let from = if settings.fit == Fit::Lens { stand } else { seen };
            let needs = members().map(|(at, member)| {
                let share = member.weight.min(1.0);
                size_for(
                    settings,
                    basis.to_local(centre - from + (at - centre) * share),
                    member.radius * share,
                )
            });
            let size = needs.fold(0.0, f64::max);
            let change = if teleported { 0.0 } else { size - self.size };
            self.size_offset = Decay::new(settings.half_life, dt).offset(self.size_offset, change);
            self.size = size;
        }
        self.members.iter_mut().for_each(|(start, end)| *start = *end);

        let size = limited(settings, self.size + self.size_offset);
        let mut view =
            View::new(stand, self.angles, &axes, settings.lens).with_focus(self.centre.goal());
        view.arm = Some(Arm::straight(self.centre.position()));
        let mut distance = settings.distance_limits.0;
        match settings.fit {
            _ if settings.lens.is_orthographic() => {
                view.lens.fov = FieldOfView::Orthographic(size as f32)
            }
            Fit::Lens => view.lens.fov = FieldOfView::Vertical(Angle::degrees(size)),
            Fit::Distance => distance = size as f32,
        }
        if settings.fit == Fit::Distance {
            view.position = self.centre.position() + view.basis.back * distance;
        }
        view
    }
}

/// The distance, degrees of view or height that shows a sphere at this place in view axes.
fn size_for(settings: &GroupSettings, at: Vec3, radius: f32) -> f64 {
    let (lens, fill, aside) = (&settings.lens, 1.0 - settings.margin, at.truncate().abs());
    let size = if lens.is_orthographic() {
        f64::from(2.0 * ((aside.x + radius) / lens.aspect).max(aside.y + radius) / fill)
    } else if settings.fit == Fit::Distance {
        let slope = lens.half_size_at(1.0) * fill;
        f64::from(
            at.z + ((aside + (slope * slope + 1.0).map(f32::sqrt) * radius) / slope).max_element(),
        )
    } else {
        let slope = |aside: f32| {
            let tangent = (aside * aside + at.z * at.z - radius * radius).max(0.0).sqrt();
            (Angle::atan2(aside, -at.z) + Angle::atan2(radius, tangent))
                .clamp(Angle::ZERO, Angle::degrees(89.9))
                .tan()
        };
        2.0 * Angle::atan2((slope(aside.x) / f64::from(lens.aspect)).max(slope(aside.y)), fill)
            .to_degrees()
    };
    limited(settings, size)
}

fn limited(settings: &GroupSettings, size: f64) -> f64 {
    match settings.fit {
        _ if settings.lens.is_orthographic() => size.max(0.01),
        Fit::Distance => {
            size.clamp(settings.distance_limits.0.into(), settings.distance_limits.1.into())
        }
        Fit::Lens => {
            size.clamp(settings.fov_limits.0.to_degrees(), settings.fov_limits.1.to_degrees())
        }
    }
}

impl Camera for Group {
    fn step(&mut self, dt: f64, context: &Context<'_>) -> View {
        if context.allows(dt) {
            let is_cut = self.call_roll(dt, context);
            let view = self.advance(dt, is_cut, |index| context.local_position(index));
            self.view = view.mounted(context, &Axes::new(self.settings.up), &mut self.mount_turn);
            if is_cut {
                self.collider.cut();
            }
            let context = &Context { subjects: &[], ..*context };
            self.collider.apply(dt, self.settings.collision.as_ref(), &mut self.view, context);
        }
        self.view
    }

    fn shift_origin(&mut self, offset: Vec3) {
        self.origin += offset;
    }
}

impl PartSettings for GroupSettings {
    fn up(&self) -> Up {
        self.up
    }

    fn common(&mut self) -> Common<'_> {
        let members = self.members.iter_mut().enumerate().map(|(index, member)| {
            Link::required(format!("members.{index}.target"), &mut member.target, Role::Subject)
        });
        Common {
            position: Some(&mut self.position),
            links: members.collect(),
            ..Common::of_camera(&mut self.parent, &mut self.lens)
        }
    }
}

impl CameraKind for Group {
    type Settings = GroupSettings;

    fn start(settings: GroupSettings, _: u64) -> Result<Self, SettingsError> {
        Self::new(settings, &[])
    }

    fn configure(&mut self, _: &GroupSettings, new: GroupSettings) -> Checked {
        self.set_settings(new)
    }

    fn runs_on(&self, settings: &GroupSettings) -> bool {
        self.settings == *settings
    }
}

impl Group {
    fn rebuild_after_loading(&mut self) -> Checked {
        field("members", check_length(self.members.len(), self.settings.members.len()))
    }
}

eyeline_math::saved! {
    stored struct SavedGroup("Group") for Group {
        settings: GroupSettings,
        origin: Vec3,
        members: Vec<(Vec3, Vec3)>,
        centre: Follower,
        angles: Orientation,
        size: f64,
        size_offset: f64,
        winding as mount_turn: SavedMountTurn,
        view: View,
        #[optional]
        collider: SavedCollider,
        #[optional]
        absent: Vec<usize>,
        #[optional]
        returning: Vec<usize>,
    } then Group::rebuild_after_loading;
}
