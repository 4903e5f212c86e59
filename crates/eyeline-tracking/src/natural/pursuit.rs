use eyeline_math::{Vec3, lane};

use super::swing::{SavedSwing, Swing};
use crate::body::Body;
use crate::frame::Frame;

/// The character's estimate of its target's velocity. Each tick measures the true one, which reaches
/// the estimate about 130 ms later, as in people's smooth pursuit.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Pursuit {
    /// The target and the eyes at the last look, and when that was.
    last: (Vec3, Vec3, f64),
    /// The last two measured velocities, oldest first, which have yet to reach the estimate.
    on_the_way: [Vec3; 2],
    believed: Vec3,
    /// Running means of (target velocity . own velocity) and (own velocity squared).
    together: (f32, f32),
    pub swing: Swing,
}

/// Faster than this many radians a second, a target has not moved but jumped.
const JUMP_SPEED: f32 = 4.0;
/// A change of speed that lasts for only one look is not pursued if it is more than this.
const BLIP_SPEED: f32 = 0.1;

/// The eyes match this share of a slow target's speed, and never exceed `TOP_SPEED` degrees a second.
const GAIN: f64 = 0.93;
const TOP_SPEED: f64 = 60.0;

impl Pursuit {
    /// Starts on a new target with its velocity known, since the character saw it move before looking.
    pub fn new(frame: &Frame<'_>, body: &Body, id: u64, now: f64) -> Self {
        let (target, eyes) = (frame.position(id, now).unwrap_or_default(), body.eyes);
        let velocities = frame.velocities(id);
        let (velocity, own) = velocities.unwrap_or_default();
        let mut pursuit = Self {
            last: (target, eyes, now),
            together: (velocity.dot(own), own.length_squared()),
            ..Self::default()
        };
        let velocity = velocity - own * pursuit.carried();
        if velocities.is_some() {
            let (first, dt) = (frame.body(frame.start), (frame.end - frame.start) as f32);
            let last = frame.body(frame.end).root.rotation;
            pursuit.swing.reset_root(first.root.rotation);
            pursuit.swing.observe(last, target - eyes, velocity, dt);
        }
        pursuit.swing.reset_root(body.root.rotation);
        let velocity = velocity - pursuit.swing.carried();
        if !is_jump(velocity, target - eyes) {
            (pursuit.believed, pursuit.on_the_way) = (velocity, [velocity; 2]);
        }
        pursuit
    }

    /// Both have been moved at once by these offsets, which is not motion to pursue.
    pub fn displace(&mut self, target: Vec3, eyes: Vec3) {
        self.last = (self.last.0 + target, self.last.1 + eyes, self.last.2);
    }

    /// Measures the target's velocity, and returns whether it has jumped since the last tick.
    #[inline(always)]
    pub fn observe(&mut self, target: Vec3, body: &Body, now: f64) -> bool {
        let ((last_target, last_eyes, then), eyes) = (self.last, body.eyes);
        if now - then <= 0.005 {
            return false;
        }
        self.last = (target, eyes, now);
        let dt = (now - then) as f32;
        let (velocity, own) = ((target - last_target) / dt, (eyes - last_eyes) / dt);
        self.together.0 += (velocity.dot(own) - self.together.0) * 0.08;
        self.together.1 += (own.length_squared() - self.together.1) * 0.08;
        let velocity = velocity - own * self.carried();
        let explained = self.swing.observe(body.root.rotation, target - eyes, velocity, dt);
        self.believed -= explained;
        self.on_the_way = [self.on_the_way[0] - explained, self.on_the_way[1] - explained];
        let velocity = velocity - self.swing.carried();
        // A sudden stop is a large change of velocity too, but what follows it can be pursued.
        let jumped = is_jump(velocity - self.on_the_way[1], target - eyes)
            && is_jump(velocity, target - eyes);
        // A change of velocity that lasts for only one tick was a small jump, and is not pursued.
        let [first, second] = self.on_the_way;
        let (change, lasting) = (first.distance(self.believed), second.distance(self.believed));
        let is_blip = change > BLIP_SPEED * target.distance(eyes) && lasting < change / 4.0;
        self.believed += (if is_blip { second } else { first } - self.believed) * 0.55;
        // The old velocity fades while the target is too fast to follow.
        self.on_the_way = [second, if jumped { second * 0.5 } else { velocity }];
        jumped
    }

    /// How far the target travels with the character: 0 for a fixed one, 1 in the same vehicle.
    /// The rest of the character's own motion is cancelled by reflex, with no delay.
    #[inline(always)]
    pub fn carried(&self) -> f32 {
        (self.together.0 / (self.together.1 + 1e-6)).clamp(0.0, 1.0)
    }

    /// The same, for a place that only travels as much with the character as the target does.
    pub fn stilled(&self) -> Self {
        Self { together: self.together, ..Self::default() }
    }

    /// The target's velocity, less what comes of its travelling and turning with the character.
    #[inline(always)]
    pub fn believed(&self) -> Vec3 {
        self.believed
    }

    /// The velocity at which the eyes move the point at the end of `sight`.
    #[inline(always)]
    pub fn velocity(&self, sight: Vec3, speed_limit: f64) -> Vec3 {
        let (direction, distance) = sight.normalize_and_length();
        let across = self.believed.reject_from_normalized(direction);
        let strain = f64::from(across.length() / distance.max(1e-3)).to_degrees()
            / TOP_SPEED.min(speed_limit);
        let gain = GAIN / (1.0 + (strain * strain) * (strain * strain)).sqrt().sqrt();
        across * gain as f32
            + (self.believed - across).clamp_length_max(5.0 * distance)
            + self.swing.carried()
    }
}

/// Whether a target jumps in this frame, given its velocity and that of the eyes.
#[inline(always)]
pub(super) fn leaps(velocities: Option<(Vec3, Vec3)>, sight: Vec3) -> bool {
    let Some((velocity, own)) = velocities else { return false };
    is_jump(velocity, sight) && is_jump(velocity - own, sight)
}

#[inline(always)]
fn is_jump(velocity: Vec3, sight: Vec3) -> bool {
    velocity.cross(sight).length() > JUMP_SPEED * sight.length_squared()
}

lane!(struct for Pursuit {
    last: (Vec3, Vec3, f64), on_the_way: [Vec3; 2], believed: Vec3, together: (f32, f32), swing: Swing,
});

eyeline_math::saved! {
    struct SavedPursuit("Pursuit") for Pursuit {
        last: (Vec3, Vec3, f64),
        on_the_way: [Vec3; 2],
        believed: Vec3,
        together: (f32, f32),
        #[optional]
        swing: SavedSwing,
    }
}
