use eyeline_math::glam::DVec2;
use eyeline_math::lanes::{All, Cases};
use eyeline_math::{Quat, Random, Vec3, lane, quat};

use super::TICK;
use super::head::Head;
use super::pursuit::Pursuit;
use super::saccade::{Flight, Saccade, SavedSaccade};
use crate::body::{Body, bearing_of, level, yaw_pitch};
use crate::frame::Frame;
use crate::pose::Look;
use crate::range::Inward;

/// The fastest motion that the eyes can cancel, in radians a second. People's reflex saturates
/// between 350 and 500 degrees a second.
const REFLEX_SPEED: f32 = 450.0_f32.to_radians();

/// Where the gaze rests between saccades.
#[derive(Clone, Copy, Debug)]
pub(super) enum Anchor {
    /// Straight out of the animated head.
    Rest,
    /// Some degrees beside that.
    Aside(DVec2),
    /// A bearing that rides the torso.
    Body(DVec2),
    /// A point of the world, so that no motion of head or body drags the gaze off it.
    World(Point),
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Point {
    /// From the eyes to the point, and where the eyes were, at the time `since`.
    sight: Vec3,
    eyes: Vec3,
    since: f64,
    velocity: Vec3,
    carried: f32,
}

impl Point {
    #[inline(always)]
    fn sight(&self, eyes: Vec3, time: f64) -> Vec3 {
        self.sight + self.velocity * (time - self.since) as f32
            - (eyes - self.eyes) * (1.0 - self.carried)
    }

    #[inline(always)]
    pub(super) fn bearing(&self, body: &Body, time: f64) -> DVec2 {
        body.bearing(self.sight(body.eyes, time))
    }

    /// Moved with what is believed of the target, at the target's `distance`.
    #[inline(always)]
    pub(super) fn pursued(
        &self,
        frame: &Frame<'_>,
        body: &Body,
        now: f64,
        pursuit: &Pursuit,
        distance: f32,
    ) -> Self {
        let sight = self.sight(body.eyes, now).normalize_or(Vec3::NEG_Z) * distance;
        let velocity = pursuit.velocity(sight, frame.settings.eyes.speed);
        Self { sight, eyes: body.eyes, since: now, velocity, carried: pursuit.carried() }
    }

    /// Whether holding the gaze on it until the next tick would take more than the reflex can do.
    /// That happens in a spin, and in brushing past it.
    #[inline(always)]
    pub fn outruns(&self, frame: &Frame<'_>, now: f64) -> bool {
        if now >= frame.end {
            return false;
        }
        let dt = (frame.end - frame.start) as f32;
        let (own, left) = (frame.eye_step() / dt, frame.end - now);
        let sight = self.sight(frame.last_eyes() - own * left as f32, now);
        let velocity = self.velocity - own * (1.0 - self.carried);
        let until_nearest = -sight.dot(velocity) / velocity.length_squared().max(1e-12);
        let nearest = sight + velocity * until_nearest.max(0.0).min(TICK.min(left) as f32);
        let passing = sight.cross(velocity).length() / nearest.length_squared();
        let spinning = 2.0 * frame.torso_step().xyz().length() / dt;
        // A point that goes right through the eyes has no finite speed.
        passing + spinning > REFLEX_SPEED || nearest.length_squared() < 1e-4
    }
}

/// Where the eyes are trying to look at one instant, as plain numbers.
#[derive(Clone, Copy)]
pub(crate) struct Heading {
    /// A point of the world and the time, or else degrees from the animated head or on the torso.
    point: Option<(Point, f64)>,
    degrees: DVec2,
    rides_the_head: bool,
    flight: Option<Flight>,
}

impl Heading {
    /// On the torso, and of any length. At their limit the gaze falls short of it.
    #[inline(always)]
    pub fn direction(&self, body: &Body, cases: &mut impl Cases) -> Vec3 {
        let landing = match self.point {
            Some((point, time)) => quat::unrotate(body.torso, point.sight(body.eyes, time)),
            None => {
                let from_head = yaw_pitch(body.clip) + self.degrees;
                level(if self.rides_the_head { from_head } else { self.degrees }).forward()
            }
        };
        match self.flight {
            Some(flight) => flight.on_the_way_to(landing, cases),
            None => landing,
        }
    }
}

impl Anchor {
    /// A still point at a bearing and distance.
    pub fn point(body: &Body, now: f64, bearing: DVec2, distance: f32) -> Self {
        Self::World(Point {
            sight: body.direction(bearing) * distance,
            eyes: body.eyes,
            since: now,
            velocity: Vec3::ZERO,
            carried: 0.0,
        })
    }

    /// A far direction that slips by `drift` degrees a second.
    pub fn drifting(body: &Body, now: f64, bearing: DVec2, drift: DVec2) -> Self {
        let sight = body.direction(bearing);
        Self::World(Point {
            sight,
            eyes: body.eyes,
            since: now,
            velocity: body.direction(bearing + drift) - sight,
            carried: 1.0,
        })
    }

    pub fn bearing(&self, body: &Body, time: f64) -> DVec2 {
        match self {
            Self::Rest => yaw_pitch(body.clip),
            Self::Aside(offset) => yaw_pitch(body.clip) + *offset,
            Self::Body(bearing) => *bearing,
            Self::World(point) => point.bearing(body, time),
        }
    }

    #[inline]
    pub fn in_world(&self) -> Option<Point> {
        if let Self::World(point) = self { Some(*point) } else { None }
    }
}

/// The direction of gaze: an anchor, and the saccade that is on its way there.
#[derive(Clone, Debug)]
pub(super) struct Eyes {
    pub anchor: Anchor,
    saccade: Saccade,
    pub random: Random,
    /// This character's own leaning, in standard deviations.
    vigour: f64,
}

impl Eyes {
    pub fn new(seed: u64) -> Self {
        let mut random = Random::new(seed, "saccade");
        Self { anchor: Anchor::Rest, saccade: Saccade::default(), vigour: random.bell(), random }
    }

    /// Where they are trying to look.
    #[inline]
    pub fn heading(&self, time: f64) -> Heading {
        let (degrees, rides_the_head) = match self.anchor {
            // Adding this leaves even a zero as it is.
            Anchor::Rest | Anchor::World(_) => (-DVec2::ZERO, true),
            Anchor::Aside(offset) => (offset, true),
            Anchor::Body(bearing) => (bearing, false),
        };
        let point = self.anchor.in_world().map(|point| (point, time));
        Heading { point, degrees, rides_the_head, flight: self.saccade.flight(time) }
    }

    /// That as a yaw and a pitch on the torso.
    pub fn bearing(&self, body: &Body, time: f64) -> DVec2 {
        bearing_of(self.heading(time).direction(body, &mut All))
    }

    #[inline]
    pub fn are_at_rest(&self, time: f64) -> bool {
        matches!(self.anchor, Anchor::Rest) && time >= self.lands_at()
    }

    /// The bearing that would put the eyes where `look` has them.
    pub fn bearing_of(frame: &Frame<'_>, look: &Look) -> DVec2 {
        let eye = frame.settings.eye_range.before_easing(look.eye, Inward::ToMiddle);
        let direction = look.facing.direction_of(frame.settings, eye, look.engagement);
        yaw_pitch(look.facing.angles.facing(direction))
    }

    pub fn free_at(&self) -> f64 {
        self.saccade.quick_part_ends()
    }

    pub fn lands_at(&self) -> f64 {
        self.saccade.ends()
    }

    /// Starts a saccade from `look` to `anchor`, and returns its size in degrees. The eyes use about
    /// the share `reach` of their range before they wait for the head.
    pub fn jump_to(
        &mut self,
        frame: &Frame<'_>,
        (body, now, look): (&Body, f64, &Look),
        anchor: Anchor,
        head: &Head,
        reach: f64,
    ) -> f64 {
        let settings = frame.settings;
        let (from, facing) = (Self::bearing_of(frame, look), yaw_pitch(look.facing.angles));
        let to = anchor.bearing(body, now);
        let (direction, size) = (to - from).normalize_and_length();
        let vigour =
            libm::exp(frame.habits.variation * (0.025 * self.vigour + 0.12 * self.random.bell()));
        let reach = reach * self.random.factor(0.2 * frame.habits.variation);
        let beyond = (to - facing - settings.eye_range.clamp(to - facing, reach)).dot(direction);
        let head_seconds = head.seconds_to_cover(now, direction, beyond);
        self.saccade =
            Saccade::new(now, [from, to], vigour, settings.eyes.speed, size - beyond, head_seconds);
        self.anchor = anchor;
        size
    }

    /// Lets the body carry the gaze, if its point of the world [`outruns`](Point::outruns) the reflex.
    #[inline]
    pub fn let_go_if_outrun(&mut self, frame: &Frame<'_>, now: f64) {
        if self.anchor.in_world().is_some_and(|point| point.outruns(frame, now)) {
            self.anchor = Anchor::Body(self.anchor.bearing(&frame.body(now), now));
        }
    }

    /// The character has been moved and turned at once. Its eyes stay as they are in its head.
    pub fn displace(&mut self, frame: &Frame<'_>, turn: Option<Quat>) {
        if let Anchor::World(point) = &mut self.anchor {
            point.eyes += frame.eye_step();
            if let Some(turn) = turn {
                let eyes = frame.body(frame.end).eyes;
                let sight = quat::rotate(turn, point.sight(eyes, frame.end));
                let velocity = quat::rotate(turn, point.velocity);
                *point = Point { sight, eyes, since: frame.end, velocity, ..*point };
            }
        }
    }
}

lane!(struct for Point { sight: Vec3, eyes: Vec3, since: f64, velocity: Vec3, carried: f32 });
lane!(struct for Heading {
    point: Option<(Point, f64)>, degrees: DVec2, rides_the_head: bool, flight: Option<Flight>,
});

eyeline_math::saved! {
    struct SavedEyes("Eyes") for Eyes {
        anchor: SavedAnchor,
        saccade: SavedSaccade,
        random: Random,
        vigour: f64,
    }

    enum SavedAnchor("Anchor") for Anchor {
        Rest,
        Aside(offset: DVec2),
        Body(bearing: DVec2),
        World(point: SavedPoint),
    }

    struct SavedPoint("Point") for Point {
        sight: Vec3,
        eyes: Vec3,
        since: f64,
        velocity: Vec3,
        carried: f32,
    }
}
