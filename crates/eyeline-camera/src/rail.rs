mod keyed;

use eyeline_math::settings::{Checked, field, non_negative, positive, require};
use eyeline_math::{Axes, Decay, Orientation, SettingsError, Up, Validate, Vec3, settings};
use serde::{Deserialize, Serialize};

pub use self::keyed::RailKey;
use crate::camera::{accessors, frame_time};
use crate::collision::{Collider, SavedCollider};
use crate::kind::{CameraKind, Common, Link, PartSettings, Role};
use crate::spline::SavedSpline;
use crate::spline::Spline;
use crate::view::{MountTurn, SavedMountTurn};
use crate::{Camera, CameraMessage, CollisionSettings, Context, Lens, MessageError, Subject, View};

settings! {
    /// For a [`Rail`] camera.
    pub struct RailSettings("Rail") {
        /// The points that the rail curves through.
        points: Vec<Vec3> = vec![], with_points in "m";
        /// Whether the last point is joined to the first. An open rail stops at its ends.
        closed: bool = false, with_closed;
        /// What moves the camera along it.
        travel: Travel = Travel::Speed(1.0), with_travel;
        /// The part that it looks at, which `travel: Nearest` requires. With no target and no `look_at`
        /// among its keys, it looks along the rail.
        target: Option<String> = None, with_target(name) names Part;
        /// The world's up direction.
        up: Up = Up::Y, with_up;
        /// The lens.
        lens: Lens = Lens::default(), with_lens;
        /// The part that the rail is fixed to. Its points are then relative to that part.
        parent: Option<String> = None, with_parent(name) names Part;
        /// Keeps the camera out of the scene's geometry. Off a stage, only [`Camera::step`] gives it a
        /// scene.
        collision: Option<CollisionSettings> = None, with_collision;
        /// Whether it waits at its start until a director shows it, and starts again each time that it is
        /// shown.
        starts_when_live: bool = false, with_starts_when_live;
        /// Its time, roll, aim and lens at places along the rail, in order. Each value changes smoothly
        /// between the keys that give it, and never overshoots.
        keys: Vec<RailKey> = vec![], with_keys;
    }
    checked by rail_is_usable
}

fn rail_is_usable(settings: &RailSettings) -> Checked {
    points_make_a_curve(settings).and_then(|()| field("keys", keyed::check(settings)))
}

fn points_make_a_curve(RailSettings { points, closed, .. }: &RailSettings) -> Checked {
    let least = 2 + usize::from(*closed);
    field("points", require(points.len() >= least, || format!("needs at least {least}")))?;
    (1..points.len() + usize::from(*closed)).try_for_each(|index| {
        let apart = points[index - 1].distance(points[index % points.len()]) > 1e-4;
        field(
            "points",
            field(
                index.min(points.len() - 1),
                require(apart, || "repeats its neighbour on the rail".into()),
            ),
        )
    })
}

eyeline_math::choices! {
    /// What moves a camera along its rail.
    #[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
    #[serde(deny_unknown_fields)]
    #[non_exhaustive]
    pub enum Travel {
        /// It leaves the first point at this speed. A negative speed goes the other way.
        Speed(f64) in "m/s" try "Speed(1)",
        /// It keeps to the point nearest the target.
        Nearest {
            /// The half-life with which it moves along the rail to that point.
            #[serde(default)]
            half_life: f64 [non_negative] in "s",
        } try "Nearest(half_life: 0)",
        /// From the first point to the last in this many seconds, with a gentle start and stop.
        Eased(f64) [positive] in "s" try "Eased(5)",
        /// It is at each of its `keys` at that key's `time`, with a gentle start and stop.
        Keyed,
    }
}

impl Validate for Travel {
    fn validate(&self) -> Checked {
        match self {
            Self::Speed(speed) => speed.validate(),
            Self::Eased(seconds) => seconds.validate().and_then(|()| positive(seconds)),
            Self::Keyed => Ok(()),
            Self::Nearest { half_life } => {
                field("half_life", half_life.validate().and_then(|()| non_negative(half_life)))
            }
        }
    }
}

/// A camera on a spline. For an aim with inertia, mount a [`Tracking`](crate::Tracking) camera on it.
///
/// ```
/// use eyeline_camera::{Rail, RailSettings, Travel};
/// use eyeline_math::Vec3;
///
/// let settings = RailSettings::default().with_points([Vec3::ZERO, Vec3::X * 10.0]);
/// let mut dolly = Rail::new(settings.with_travel(Travel::Speed(2.0)), None)?;
/// assert!(dolly.update(1.5, None).position.abs_diff_eq(Vec3::X * 3.0, 1e-4));
/// # Ok::<(), eyeline_math::SettingsError>(())
/// ```
#[derive(Clone, Debug)]
pub struct Rail {
    settings: RailSettings,
    spline: Spline,
    origin: Vec3,
    target: Option<Vec3>,
    /// Metres along the rail where it wants to be, and how far it is from there.
    goal: f64,
    offset: f64,
    /// Seconds since it started.
    elapsed: f64,
    angles: Orientation,
    mount_turn: MountTurn,
    collider: Collider,
    view: View,
}

/// Metres by which one step may misplace the camera, and a limit on the work of keeping to that.
const TOLERANCE: f64 = 2e-5;
const MOST_HALVINGS: u32 = 16;

impl Rail {
    /// At the start of the rail, or nearest to `target`.
    pub fn new(settings: RailSettings, target: Option<Vec3>) -> Result<Self, SettingsError> {
        settings.validate()?;
        let mut camera = Self {
            spline: Spline::new(&settings.points, settings.closed),
            origin: Vec3::ZERO,
            target: None,
            goal: 0.0,
            offset: 0.0,
            elapsed: 0.0,
            angles: Orientation::ZERO,
            mount_turn: MountTurn::default(),
            collider: Collider::default(),
            view: View::default(),
            settings,
        };
        camera.step(0.0, &Context::new(target.map(Subject::teleported_to).as_slice()));
        Ok(camera)
    }

    accessors!(RailSettings);

    /// Replaces the settings and keeps the distance travelled.
    pub fn set_settings(&mut self, settings: RailSettings) -> Result<(), SettingsError> {
        settings.validate()?;
        self.spline = Spline::new(&settings.points, settings.closed);
        self.settings = settings;
        Ok(())
    }

    /// Travels for `dt` seconds, looking at `target` or else along the rail.
    pub fn update(&mut self, dt: f64, target: Option<Vec3>) -> View {
        self.step(frame_time(dt), &Context::new(target.map(Subject::at).as_slice()))
    }

    /// Goes back to its start, from the next update.
    pub fn restart(&mut self) {
        self.elapsed = 0.0;
        if matches!(self.settings.travel, Travel::Speed(_)) {
            self.goal = 0.0;
        }
        self.collider.cut();
    }

    /// The length of the rail in metres.
    #[must_use]
    pub fn length(&self) -> f64 {
        self.spline.length()
    }

    /// Follows a target that moves steadily along `path`, at whose end the nearest place is `goal`.
    ///
    /// That place speeds up on a bend, and leaps where another stretch of rail becomes the nearer. So
    /// the step is halved until the place moves steadily within each part.
    fn follow(&mut self, half_life: f64, dt: f64, path: (Vec3, Vec3), goal: f64, halvings: u32) {
        let (decay, step) = (Decay::new(half_life, dt), self.way_to(goal));
        if half_life > 0.0 && dt > 0.0 && path.0 != path.1 && halvings > 0 {
            let middle = path.0.midpoint(path.1);
            let half_way = self.spline.nearest(middle - self.origin);
            if (self.way_to(half_way) - step / 2.0).abs() * (1.0 - decay.keep) > TOLERANCE {
                self.follow(half_life, dt / 2.0, (path.0, middle), half_way, halvings - 1);
                return self.follow(half_life, dt / 2.0, (middle, path.1), goal, halvings - 1);
            }
        }
        (self.offset, self.goal) = (decay.offset(self.offset, step), goal);
    }

    fn way_to(&self, goal: f64) -> f64 {
        if self.settings.closed {
            libm::remainder(goal - self.goal, self.length())
        } else {
            goal - self.goal
        }
    }

    fn on_rail(&self, distance: f64) -> f64 {
        if self.settings.closed {
            distance.rem_euclid(self.length())
        } else {
            distance.clamp(0.0, self.length())
        }
    }
}

impl Camera for Rail {
    fn step(&mut self, dt: f64, context: &Context<'_>) -> View {
        if !context.allows(dt) {
            return self.view;
        }
        let before = self.target;
        self.target =
            context.local_position(0).or(self.target).filter(|_| !context.subjects.is_empty());
        let waits = self.settings.starts_when_live && !context.is_shown && self.elapsed == 0.0;
        let running = if waits { 0.0 } else { dt };
        self.elapsed += running;
        match (self.settings.travel, self.target) {
            (Travel::Speed(speed), _) => self.goal = self.on_rail(self.goal + speed * running),
            (Travel::Eased(_) | Travel::Keyed, _) => {
                (self.goal, self.offset) = (self.timed_place(), 0.0)
            }
            (Travel::Nearest { half_life }, Some(target)) => {
                let goal = self.spline.nearest(target - self.origin);
                if context.teleported() {
                    self.goal = goal;
                }
                let from = before.filter(|_| !context.teleported()).unwrap_or(target);
                self.follow(half_life, dt, (from, target), goal, MOST_HALVINGS);
            }
            (Travel::Nearest { .. }, None) => {}
        }
        let (point, direction) = self.spline.at(self.on_rail(self.goal + self.offset));
        let (point, axes) = (point + self.origin, Axes::new(self.settings.up));
        let (roll, lens, aim) = self.keyed_shot();
        let focus = aim.map(|aim| aim + self.origin).or(self.target);
        let sight = focus.map_or(direction, |focus| focus - point);
        self.angles = Orientation { roll, ..self.angles.facing(axes.to_local(sight)) };
        self.view.lens = lens;
        self.view.place(point, self.angles, axes.basis(self.angles), focus, None);
        self.view.mount(context, &axes, &mut self.mount_turn);
        self.collider.apply(dt, self.settings.collision.as_ref(), &mut self.view, context);

        self.view
    }

    fn handle(&mut self, message: CameraMessage<'_>) -> Result<(), MessageError> {
        match message {
            CameraMessage::GoesLive if self.settings.starts_when_live => self.restart(),
            _ => return Err(MessageError::NotTaken),
        }
        Ok(())
    }

    fn shift_origin(&mut self, offset: Vec3) {
        self.origin += offset;
    }
}

impl PartSettings for RailSettings {
    fn up(&self) -> Up {
        self.up
    }

    fn common(&mut self) -> Common<'_> {
        let target = match self.travel {
            Travel::Nearest { .. } => Link::required("target", &mut self.target, Role::Subject),
            _ => Link::optional("target", &mut self.target, Role::Subject),
        };
        Common::of_camera(&mut self.parent, &mut self.lens).with(target)
    }
}

impl CameraKind for Rail {
    type Settings = RailSettings;

    fn start(settings: RailSettings, _: u64) -> Result<Self, SettingsError> {
        Self::new(settings, None)
    }

    fn configure(&mut self, _: &RailSettings, new: RailSettings) -> Checked {
        self.set_settings(new)
    }

    fn runs_on(&self, settings: &RailSettings) -> bool {
        self.settings == *settings
    }
}

impl Rail {
    fn rebuild_after_loading(&mut self) -> Checked {
        let spline = Spline::new(&self.settings.points, self.settings.closed);
        field("spline", self.spline.check_against(&spline))?;
        self.spline = spline;
        Ok(())
    }
}

eyeline_math::saved! {
    stored struct SavedRail("Rail") for Rail {
        settings: RailSettings,
        spline: SavedSpline,
        origin: Vec3,
        target: Option<Vec3>,
        goal: f64,
        offset: f64,
        angles: Orientation,
        winding as mount_turn: SavedMountTurn,
        view: View,
        #[optional]
        collider: SavedCollider,
        #[optional]
        elapsed: f64,
    } then Rail::rebuild_after_loading;
}
