//! From the curves that head and eyes are on to a look.

use eyeline_math::glam::{DVec2, DVec3};
use eyeline_math::lane;
use eyeline_math::lanes::Cases;

use super::Natural;
use super::eyes::Heading;
use crate::body::{Body, yaw_pitch};
use crate::frame::Frame;
use crate::pose::{Edge, HeadOnTorso, Look};
use crate::range::Inward;

/// Where the curves are at one instant, before the body and the limits come into it.
#[derive(Clone, Copy)]
pub(crate) struct Intention {
    engagement: f64,
    turn: DVec2,
    /// The head's own motion.
    life: DVec3,
    eyes: Heading,
    eyes_rest: bool,
    nearness: f64,
    blink: f64,
}

impl Natural {
    #[inline(always)]
    pub fn intention(&self, time: f64) -> Intention {
        Intention {
            engagement: self.engagement.at(time),
            turn: self.head.at(time),
            life: self.life.as_ref().map_or(DVec3::ZERO, |life| life.at(time)),
            eyes: self.eyes.heading(time),
            eyes_rest: self.eyes.are_at_rest(time),
            nearness: self.nearness.at(time),
            blink: self.blinks.closure(time),
        }
    }
}

impl Intention {
    #[inline(always)]
    pub fn look(&self, frame: &Frame<'_>, body: &Body, cases: &mut impl Cases) -> Look {
        let (settings, engagement) = (frame.settings, self.engagement.clamp(0.0, 1.0));
        let turn = frame.onto_torso(body, self.turn, engagement, cases).extend(0.0) + self.life;
        let facing = HeadOnTorso::new(settings, body, turn, engagement, Edge::Soft, cases);
        // Going through the direction would leave a rounding error on an untouched animation.
        let eye = if self.eyes_rest && facing.angles == body.clip {
            yaw_pitch(settings.eyes.offset) * engagement
        } else {
            facing.eye_along(settings, self.eyes.direction(body, cases), engagement)
        };
        let eye = settings.eye_range.ease_inside(eye, Inward::ToMiddle, cases);
        let nearest = f64::from(settings.eyes.near_limit).recip();
        let nearness = if self.nearness < 0.0 { 0.0 } else { self.nearness.min(nearest) };
        Look { facing, eye, engagement, nearness, blink: self.blink }
    }
}

lane!(struct for Intention {
    engagement: f64, turn: DVec2, life: DVec3, eyes: Heading, eyes_rest: bool, nearness: f64, blink: f64,
});
