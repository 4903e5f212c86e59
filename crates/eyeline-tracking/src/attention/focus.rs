//! What the attention asks of head and eyes, and where that is.

use eyeline_math::glam::DVec2;
use eyeline_math::lanes::{All, Cases};
use eyeline_math::{Vec2, Vec3, lane, quat};

use crate::Effort;
use crate::body::{Body, bearing_of, yaw_pitch};
use crate::frame::Frame;

/// What head and eyes are asked to do.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Focus {
    Rest,
    /// Keep this aim relative to the body.
    Hold {
        bearing: Vec2,
        nearness: f32,
    },
    /// Look at a target, or some degrees beside it.
    On {
        id: u64,
        beside: Vec2,
        effort: Effort,
    },
    /// Turn to a bearing in so many seconds, and look around there.
    Around {
        bearing: Vec2,
        seconds: f64,
    },
    /// Look at one bearing, and send the head to another in so many seconds.
    Scan {
        gaze: Vec2,
        head: Vec2,
        seconds: f32,
    },
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Aim {
    /// Degrees of yaw and pitch on the torso.
    pub bearing: DVec2,
    /// One over the distance.
    pub nearness: f64,
}

impl Aim {
    #[inline(always)]
    pub fn along(sight: Vec3, body: &Body, frame: &Frame<'_>) -> Self {
        Self::on_torso(quat::unrotate(body.torso, sight), frame)
    }

    #[inline(always)]
    pub(super) fn on_torso(sight: Vec3, frame: &Frame<'_>) -> Self {
        Self {
            bearing: bearing_of(sight),
            nearness: sight.length().max(frame.settings.eyes.near_limit).recip().into(),
        }
    }
}

/// How far away the things are that an idle character looks at, in metres.
const IDLE_DISTANCE: f32 = 4.0;

/// A focus at one instant, as plain numbers.
#[derive(Clone, Copy, Default)]
pub(crate) struct Sought {
    pub is_rest: bool,
    pub is_target: bool,
    pub is_glance: bool,
    /// The target, and where it is unless it is gone.
    pub id: u64,
    pub place: Option<Vec3>,
    /// The degrees beside that place, or without one, on the torso.
    pub bearing: Vec2,
    pub nearness: f32,
}

impl Sought {
    #[inline(always)]
    pub fn aim(&self, frame: &Frame<'_>, body: &Body, cases: &mut impl Cases) -> Aim {
        if let Some(place) = self.place {
            let aim = Aim::along(place - body.eyes, body, frame);
            Aim {
                bearing: frame.reachable(self.id, aim.bearing, cases) + self.bearing.as_dvec2(),
                ..aim
            }
        } else if self.is_rest {
            Aim { bearing: yaw_pitch(body.clip), nearness: 0.0 }
        } else {
            Aim { bearing: self.bearing.into(), nearness: self.nearness.into() }
        }
    }
}

impl Focus {
    #[inline(always)]
    pub fn sought(&self, frame: &Frame<'_>, time: f64) -> Sought {
        let plain = Sought::default();
        match *self {
            Self::Rest => Sought { is_rest: true, ..plain },
            Self::Hold { bearing, nearness } => Sought { bearing, nearness, ..plain },
            Self::On { id, beside, .. } => {
                let place = frame.position(id, time);
                let bearing = if place.is_some() { beside } else { Vec2::ZERO };
                Sought { is_target: true, is_glance: self.is_glance(), id, place, bearing, ..plain }
            }
            Self::Around { bearing, .. } | Self::Scan { head: bearing, .. } => {
                Sought { bearing, nearness: IDLE_DISTANCE.recip(), ..plain }
            }
        }
    }

    /// `None` if its target is gone.
    pub fn aim(&self, frame: &Frame<'_>, body: &Body, time: f64) -> Option<Aim> {
        let sought = self.sought(frame, time);
        (sought.is_target == sought.place.is_some()).then(|| sought.aim(frame, body, &mut All))
    }

    pub(super) fn hold(aim: Aim) -> Self {
        Self::Hold { bearing: aim.bearing.as_vec2(), nearness: aim.nearness as f32 }
    }

    pub fn is_exploring(&self) -> bool {
        matches!(self, Self::Around { .. } | Self::Scan { .. })
    }

    pub fn is_glance(&self) -> bool {
        matches!(self, Self::On { effort: Effort::EyesOnly, .. })
    }

    pub fn target(&self) -> Option<u64> {
        match *self {
            Self::On { id, .. } => Some(id),
            _ => None,
        }
    }
}

lane!(struct for Aim { bearing: DVec2, nearness: f64 });
lane!(struct for Sought {
    is_rest: bool, is_target: bool, is_glance: bool, place: Option<Vec3>, bearing: Vec2, nearness: f32,
} ..Self::default());

eyeline_math::saved! {
    enum SavedFocus("Focus") for Focus {
        Rest,
        Hold { bearing: Vec2, nearness: f32 },
        On { id: u64, beside: Vec2, effort: Effort },
        Around { bearing: Vec2, seconds: f64 },
        Scan { gaze: Vec2, head: Vec2, seconds: f32 },
    }

    struct SavedAim("Aim") for Aim {
        bearing: DVec2,
        nearness: f64,
    }
}
