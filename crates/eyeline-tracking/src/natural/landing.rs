//! Where a saccade lands, and when the next one follows.

use eyeline_math::Vec2;
use eyeline_math::glam::DVec2;

use super::eyes::Anchor;
use super::following::converge;
use super::{Natural, Purpose, REFRACTORY, TOLERANCE};
use crate::attention::Focus;
use crate::body::Body;
use crate::face;
use crate::frame::Frame;

/// With nothing to hold on to, the eyes fail to cancel this share of the head's turn.
const SLIP: f64 = 0.06;

impl Natural {
    /// Starts a saccade, and returns its size in degrees.
    pub(super) fn start_saccade(
        &mut self,
        frame: &Frame<'_>,
        body: &Body,
        now: f64,
        purpose: Purpose,
    ) -> f64 {
        let Some(aim) = self.focus.aim(frame, body, now) else { return 0.0 };
        let (variation, random) = (frame.habits.variation, &mut self.random);
        let noise = DVec2::new(random.bell(), random.bell());
        let (anchor, pause) = match self.focus {
            // Eyes with nothing to look at still wander a little. Fixed ones would be a stare.
            Focus::Rest if frame.resolved.life > 0.0 => {
                let size = DVec2::new(2.6, 1.5) * random.factor(0.4) * frame.resolved.life.min(1.0);
                let offset = frame.settings.eye_range.clamp(noise * size, 0.25);
                (Anchor::Aside(offset), Some(0.25 + 0.6 * random.factor(0.6)))
            }
            Focus::Rest => (Anchor::Rest, None),
            Focus::Hold { .. } => (Anchor::Body(aim.bearing), None),
            Focus::On { id, beside, .. } => {
                let shift = aim.bearing - self.eyes.bearing(body, now);
                // The larger a saccade, the further it falls short, up to about a tenth.
                let short = (shift.length() / 150.0).min(0.08)
                    * (1.0 + 0.4 * variation * random.bell()).max(0.0);
                let scatter =
                    if purpose == Purpose::Fixation { 0.22 } else { 0.1 + 0.008 * shift.length() };
                let mut landing =
                    aim.bearing - shift * short + noise * scatter * variation.min(1.0);
                // Nobody looks at a face without going from one of its eyes to the other.
                let is_face = beside == Vec2::ZERO
                    && frame.find(id).is_some_and(|tracked| tracked.target.face.is_some());
                if is_face && purpose == Purpose::Fixation {
                    if frame.is_lifelike() {
                        // The face is shrunk until all of it counts as on target.
                        let degrees = aim.nearness.to_degrees().clamp(1e-6, 26.0);
                        let place = face::wander(random, (-shift / degrees).clamp_length_max(0.1));
                        landing = aim.bearing + (place * degrees).clamp_length_max(0.9 * TOLERANCE);
                    } else {
                        landing.x += (0.08 * aim.nearness).to_degrees().min(0.8).copysign(shift.x);
                    }
                }
                (
                    Anchor::point(body, now, landing, aim.nearness.recip() as f32),
                    Some(0.25 + 0.45 * random.factor(0.6)),
                )
            }
            Focus::Scan { gaze, .. } => {
                let (here, soon) = (self.head.at(now), self.head.at(now + 0.22));
                let landing = soon + frame.settings.eye_range.clamp(gaze.as_dvec2() - soon, 0.65);
                (Anchor::drifting(body, now, landing, (soon - here) / 0.22 * SLIP), None)
            }
            Focus::Around { .. } => {
                // Explorers keep their eyes low, and a little ahead of where the head is turning.
                let scatter = self.scatter.as_dvec2() * 0.6
                    + noise * DVec2::new(5.8, 4.8) * random.factor(0.45);
                self.scatter = scatter.as_vec2();
                let (here, soon) = (self.head.at(now), self.head.at(now + 0.22));
                let ahead = if purpose == Purpose::Shift {
                    here + ((self.head.at(now + 0.5) - here) * 1.6)
                        .clamp_length_max(here.distance(self.head.at(now + 0.5)) + 11.0)
                } else {
                    soon
                };
                let landing =
                    ahead + frame.settings.eye_range.clamp(scatter - DVec2::Y * 9.0, 0.65);
                let drift = (soon - here) / 0.22 * SLIP;
                let pause = if purpose == Purpose::Shift { 0.35 } else { 0.24 };
                (
                    Anchor::drifting(body, now, landing, drift),
                    Some(REFRACTORY + pause * random.factor(0.6)),
                )
            }
        };
        // The further the gaze has to go, the further out in the head the eyes are willing to go.
        let way = self.eyes.bearing(body, now).distance(aim.bearing);
        let reach = match self.focus {
            Focus::Around { .. } => 0.34,
            Focus::Scan { .. } => 0.55,
            _ => (0.21 + 0.0034 * way).clamp(0.34, 0.6),
        };
        let look = self.look(frame, body, now);
        let size = self.eyes.jump_to(frame, (body, now, &look), anchor, &self.head, reach);
        self.saccade_at = pause.map(|pause| (self.eyes.lands_at() + pause, Purpose::Fixation));
        if self.focus.target().is_some() {
            self.pursue(frame, body, now, aim);
        }
        converge(&mut self.nearness, now, aim.nearness);
        size
    }
}
