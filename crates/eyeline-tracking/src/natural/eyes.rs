use eyeline_math::glam::DVec2;
use eyeline_math::{Random, Vec3, quat};

use super::head::Head;
use super::pursuit::Pursuit;
use super::saccade::{Saccade, SavedSaccade};
use crate::body::{Body, yaw_pitch};
use crate::frame::Frame;
use crate::pose::HeadOnTorso;

/// Where the gaze rests between saccades.
#[derive(Clone, Copy, Debug)]
pub(super) enum Anchor {
    /// Straight out of the animated head.
    Rest,
    /// A bearing that rides the torso.
    Body(DVec2),
    /// A point of the world, so that no motion of head or body drags the gaze off it.
    World(Point),
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Point {
    /// From the eyes to the point, and where the eyes were, at the time `since`.
    sight: Vec3,
    eyes: Vec3,
    since: f64,
    velocity: Vec3,
    carried: f32,
}

impl Point {
    fn sight(&self, body: &Body, time: f64) -> Vec3 {
        self.sight + self.velocity * (time - self.since) as f32
            - (body.eyes - self.eyes) * (1.0 - self.carried)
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
            Self::Body(bearing) => *bearing,
            Self::World(point) => body.bearing(point.sight(body, time)),
        }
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

    #[inline]
    pub fn bearing(&self, body: &Body, time: f64) -> DVec2 {
        self.anchor.bearing(body, time) + self.saccade.remaining(time)
    }

    /// The vector to the anchor in the torso's frame, if that is a point of the world and the gaze is on it.
    #[inline]
    pub fn fixation(&self, body: &Body, time: f64) -> Option<Vec3> {
        let Anchor::World(point) = &self.anchor else { return None };
        (time >= self.lands_at()).then(|| quat::unrotate(body.torso, point.sight(body, time)))
    }

    pub fn free_at(&self) -> f64 {
        self.saccade.quick_part_ends()
    }

    pub fn lands_at(&self) -> f64 {
        self.saccade.ends()
    }

    /// The bearings of the gaze and of the head. At the eyes' limit, the gaze falls short of
    /// [`bearing`](Self::bearing).
    pub fn reached(&self, frame: &Frame<'_>, body: &Body, now: f64, head: &Head) -> (DVec2, DVec2) {
        let (wanted, facing) = (
            self.bearing(body, now),
            yaw_pitch(HeadOnTorso::new(frame.settings, body, head.at(now), 1.0).angles),
        );
        (facing + frame.settings.eye_range.clamp(wanted - facing, 1.6), facing)
    }

    /// Starts a saccade to `anchor`, and returns its size in degrees. The eyes use about the share
    /// `reach` of their range before they wait for the head.
    pub fn jump_to(
        &mut self,
        frame: &Frame<'_>,
        body: &Body,
        now: f64,
        anchor: Anchor,
        head: &Head,
        reach: f64,
    ) -> f64 {
        let settings = frame.settings;
        let (from, facing) = self.reached(frame, body, now, head);
        let to = anchor.bearing(body, now);
        let (direction, size) = (to - from).normalize_and_length();
        let vigour =
            libm::exp(frame.habits.variation * (0.025 * self.vigour + 0.12 * self.random.bell()));
        let reach = reach * self.random.factor(0.1 * frame.habits.variation);
        let beyond = (to - facing - settings.eye_range.clamp(to - facing, reach)).dot(direction);
        let head_seconds = head.seconds_to_cover(now, direction, beyond);
        self.saccade =
            Saccade::new(now, to - from, vigour, settings.eyes.speed, size - beyond, head_seconds);
        self.anchor = anchor;
        size
    }

    /// Moves the anchor with what is believed of the target, at the target's `distance`.
    pub fn pursue(
        &mut self,
        frame: &Frame<'_>,
        body: &Body,
        now: f64,
        pursuit: &Pursuit,
        distance: f32,
    ) {
        if let Anchor::World(point) = &mut self.anchor {
            let sight = point.sight(body, now).normalize_or(Vec3::NEG_Z) * distance;
            let velocity = pursuit.velocity(sight, frame.settings.eyes.speed);
            *point =
                Point { sight, eyes: body.eyes, since: now, velocity, carried: pursuit.carried() };
        }
    }

    /// The eyes have been moved at once by `offset`, and keep their direction.
    pub fn displace(&mut self, offset: Vec3) {
        if let Anchor::World(point) = &mut self.anchor {
            point.eyes += offset;
        }
    }
}

eyeline_math::saved! {
    struct SavedEyes("Eyes") for Eyes {
        anchor: SavedAnchor,
        saccade: SavedSaccade,
        random: Random,
        vigour: f64,
    }

    enum SavedAnchor("Anchor") for Anchor {
        Rest,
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
