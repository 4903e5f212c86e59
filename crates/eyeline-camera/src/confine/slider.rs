//! Sliding along an outline to the place that it allows, which moves faster round an inner corner
//! than a view should.

use eyeline_math::glam::DVec2;
use eyeline_math::{Spring, sub_steps};

use super::outline::{Outline, SETTLED};
use crate::sprung::FINE_RATE;

/// The half-life in which it catches up with that place.
const CATCHING_UP: f64 = 0.15;
/// Seconds for which it may be stuck on the wrong side of a wall before it cuts across.
const PATIENCE: f64 = 0.5;
/// Sooner than have its subject further than this from the middle of the picture, it shows what is outside.
const FURTHEST_SUBJECT: f64 = 0.9;
/// Metres. A longer move could pass a whole corner unseen.
const LONGEST_STRIDE: f64 = 0.5;

#[derive(Clone, Debug)]
pub(super) struct Slider {
    wanted: DVec2,
    goal: DVec2,
    /// Its goal if inner corners did not count.
    by_edges: DVec2,
    place: DVec2,
    /// That of catching up.
    velocity: DVec2,
    stuck_for: f64,
}

impl Slider {
    pub fn new(wanted: DVec2, outline: &Outline<'_>) -> Self {
        let (goal, by_edges) = outline.goals(wanted);
        Self { wanted, goal, by_edges, place: goal, velocity: DVec2::ZERO, stuck_for: 0.0 }
    }

    /// `subject` is where that is from `wanted`. Returns its place, and how far `wanted` is beyond
    /// where it makes any difference.
    pub fn follow(
        &mut self,
        dt: f64,
        wanted: DVec2,
        subject: DVec2,
        outline: &Outline<'_>,
    ) -> (DVec2, DVec2) {
        let steps = sub_steps(dt, FINE_RATE);
        if steps == 1 || !self.keep_up(wanted, wanted + subject, outline) {
            for left in (1..=steps).rev() {
                let there = self.wanted + (wanted - self.wanted) / f64::from(left);
                self.slide(dt / f64::from(steps), there, there + subject, outline);
            }
        }
        let beyond = wanted - self.goal;
        (self.place, beyond - beyond.clamp_length_max(outline.slowing))
    }

    /// With nothing to catch up, it only goes along with the edges, and one step will do. Returns
    /// whether that is so.
    fn keep_up(&mut self, wanted: DVec2, subject: DVec2, outline: &Outline<'_>) -> bool {
        let is_on_goal = |it: &Self| it.place == it.goal && it.goal == it.by_edges;
        if !is_on_goal(self) || wanted.distance(self.wanted) > LONGEST_STRIDE {
            return false;
        }
        let mut next = self.clone();
        next.slide(0.0, wanted, subject, outline);
        let keeps_up = is_on_goal(&next);
        if keeps_up {
            *self = next;
        }
        keeps_up
    }

    fn slide(&mut self, dt: f64, wanted: DVec2, subject: DVec2, outline: &Outline<'_>) {
        let ((mut goal, by_edges), asked) = (outline.goals(wanted), wanted - self.wanted);
        let is_picture = outline.half_size != DVec2::ZERO;
        let reach = (outline.half_size * FURTHEST_SUBJECT).max((by_edges - subject).abs());
        if is_picture {
            goal = goal.clamp(subject - reach, subject + reach);
        }
        // It goes along with the edges at once, as far as the view was moved. Any more is left to
        // catch up, and so is all that a corner adds.
        let (step, most) =
            (by_edges - self.by_edges, DVec2::splat(asked.length() + 10.0 * SETTLED));
        let carried = self.place + DVec2::select(step.abs().cmple(most), step, DVec2::ZERO);
        let (mut offset, gap) = (carried - goal, carried.distance(goal));
        (self.wanted, self.goal, self.by_edges) = (wanted, goal, by_edges);
        if gap < 10.0 * SETTLED {
            *self = Self { place: goal, velocity: DVec2::ZERO, stuck_for: 0.0, ..*self };
            return;
        }
        if dt > 1e-9 {
            let spring = Spring::new(CATCHING_UP, 1.0, dt);
            (offset, self.velocity) = spring.step_pair(offset, self.velocity, DVec2::ZERO);
        }
        let mut place = goal + offset;
        // The edges must not keep it out of a passage that is too narrow, or throw it out of one.
        if !is_picture || outline.fits_at(goal) && outline.fits_at(self.place) {
            place = outline.fit(place);
        }
        if is_picture {
            let reach = reach.max((self.place - (subject - asked)).abs());
            place = place.clamp(subject - reach, subject + reach);
        }
        self.place = place;
        let is_stuck = !is_picture && gap > 0.1 && self.place.distance(carried) <= 0.05 * gap * dt;
        self.stuck_for = if is_stuck { self.stuck_for + dt } else { 0.0 };
        if self.stuck_for > PATIENCE {
            *self = Self::new(wanted, outline);
        }
    }
}

eyeline_math::saved! {
    struct SavedSlider("Slider") for Slider {
        wanted: DVec2,
        goal: DVec2,
        by_edges: DVec2,
        place: DVec2,
        velocity: DVec2,
        stuck_for: f64,
    }
}
