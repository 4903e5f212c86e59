//! How long an avoiding camera's arm is: short in time for what is coming, and not out again too soon.

use std::f32::consts::LN_2;

use eyeline_math::Decay;

use super::forecast::{INTERVAL, MOMENTS, ROW_SECONDS};
use super::task::Task;

#[derive(Clone, Debug)]
pub(super) struct Length {
    /// Of the length that is wanted.
    pub share: f32,
    /// Per second.
    rate: f32,
    /// The share for which there is room now.
    room: f32,
    /// The same at each later moment, by the last few forecasts, the newest first. What the older ones
    /// saw is nearer by now, so together they leave no gap for a pillar to hide in.
    ahead: [[f32; MOMENTS - 1]; 8],
    /// Seconds since it was last pulled in.
    clear_for: f32,
    /// Seconds since there was anything at the end of the arm.
    pub alone_for: f32,
    /// The share to which it may go back out, given the obstacles that are on their way.
    longest: f32,
}

/// Of a change of speed.
const HALF_LIFE: f64 = 0.03;
/// Seconds in which it makes up for what it did not see coming.
const SOONEST: f32 = 0.08;
/// Seconds by which it is early, since its speed takes time to build.
const LEAD: f32 = 0.06;
/// A forecast can be wrong, so it commits to no more than it must: it leaves what it can still do
/// later at this many metres a second.
const SPEED_IN_HAND: f32 = 3.0;
/// Each metre that it is pulled in takes this many seconds off the time for which it has been clear.
const RESET: f32 = 20.0;
/// That time counts up to this many seconds, so a slight pull after a long calm starts no hold.
const LONGEST_RESET: f32 = 3.0;
/// Metres beyond the end of the arm within which something counts as being at it.
const AT_THE_END: f32 = 0.4;
/// Going out is never urgent, so it takes this share of the greatest speed.
const OUTWARD_SPEED: f32 = 0.5;

impl Length {
    pub fn new(rooms: [f32; MOMENTS]) -> Self {
        let [room, ahead @ ..] = rooms;
        Self {
            share: room,
            rate: 0.0,
            room,
            ahead: [ahead; 8],
            clear_for: 0.0,
            alone_for: 0.0,
            longest: 1.0,
        }
    }

    pub fn room(&self) -> f32 {
        self.room
    }

    pub fn take_forecast(&mut self, [room, ahead @ ..]: [f32; MOMENTS], longest: f32) {
        self.ahead.rotate_right(1);
        (self.room, self.ahead[0], self.longest) = (room, ahead, longest);
    }

    /// Advances by `dt`, which begins `since` seconds after the last forecast.
    pub fn step(&mut self, dt: f64, since: f32, task: &Task<'_>) {
        let (metres, spacing) =
            (task.arm().length().max(0.01), task.avoid.look_ahead / (MOMENTS - 1) as f32);
        let (mut inward, mut least) = (((self.share - self.room) / SOONEST).max(0.0), self.room);
        for (index, rooms) in self.ahead.iter().enumerate() {
            let age = INTERVAL as f32 * index as f32;
            for (moment, room) in
                rooms.iter().enumerate().filter(|(_, room)| age < spacing && **room < 1.0)
            {
                let seconds = spacing * (moment + 1) as f32 - age - since - dt as f32 / 2.0;
                let room = room.max(SPEED_IN_HAND * (seconds - spacing) / metres);
                inward = inward.max((self.share - room) / (seconds - LEAD).max(SOONEST));
                least = least.min(room);
            }
        }
        let unsettled = RESET * inward * metres;
        self.clear_for = (self.clear_for + (1.0 - unsettled) * dt as f32)
            .min(task.avoid.hold_seconds.max(LONGEST_RESET))
            .max(0.0);

        let is_alone = least >= 1.0 || (least - self.share) * metres > AT_THE_END;
        self.alone_for = if is_alone { (self.alone_for + dt as f32).min(ROW_SECONDS) } else { 0.0 };

        let fastest = task.speed() / metres;
        let goal = if inward > 0.0 {
            -inward.min(0.9 * fastest)
        } else if self.clear_for < task.avoid.hold_seconds {
            0.0
        } else {
            let half_life = (task.settings.return_half_life as f32).max(0.02);
            ((least.min(self.longest.max(self.share)) - self.share) * LN_2 / half_life)
                .min(OUTWARD_SPEED * fastest)
        };
        let decay = Decay::new(HALF_LIFE, dt);
        let mean = goal + (self.rate - goal) * decay.lag as f32;
        self.rate = goal + decay.offset((self.rate - goal).into(), 0.0) as f32;
        let share =
            (self.share + mean * dt as f32).max(self.share.min(least)).min(self.share.max(least));
        self.share = if share > 0.9999 && least == 1.0 { 1.0 } else { share };
    }
}

eyeline_math::saved! {
    struct SavedLength("Length") for Length {
        share: f32,
        rate: f32,
        room: f32,
        ahead: [[f32; MOMENTS - 1]; 8],
        clear_for: f32, alone_for: f32,
 longest: f32,
    }
}
