use eyeline_math::glam::DVec3;
use eyeline_math::settings::{Checked, field, require};
use eyeline_math::{Orientation, Vec3};

/// Three numbers that change with time, and are still before the first key and after the last.
#[derive(Clone, Debug)]
pub struct Keyframes {
    keys: Vec<(f64, DVec3)>,
    smooth: bool,
    repeat: bool,
}

pub fn in_time_order<T>(keys: &[(f64, T)]) -> Checked {
    (1..keys.len()).try_for_each(|index| {
        field(
            index,
            require(keys[index - 1].0 <= keys[index].0, || {
                "is earlier than the one before it".into()
            }),
        )
    })
}

impl Keyframes {
    pub fn of_positions(keys: &[(f64, Vec3)], smooth: bool, repeat: bool) -> Self {
        Self {
            keys: keys.iter().map(|(time, point)| (*time, point.as_dvec3())).collect(),
            smooth,
            repeat,
        }
    }

    pub fn of_angles(keys: &[(f64, Orientation)], smooth: bool, repeat: bool) -> Self {
        let degrees = |angles: &Orientation| {
            DVec3::new(angles.yaw.to_degrees(), angles.pitch.to_degrees(), angles.roll.to_degrees())
        };
        Self {
            keys: keys.iter().map(|(time, angles)| (*time, degrees(angles))).collect(),
            smooth,
            repeat,
        }
    }

    pub fn angles_at(&self, time: f64) -> Orientation {
        let degrees = self.at(time);
        Orientation::degrees(degrees.x, degrees.y, degrees.z)
    }

    /// Where two keys share a time: that time, and the value just after it.
    pub fn steps(&self) -> impl Iterator<Item = (f64, DVec3)> {
        self.keys
            .windows(2)
            .filter(|pair| pair[0].0 == pair[1].0 && pair[0].1 != pair[1].1)
            .map(|pair| pair[1])
    }

    /// At the time of a step this is the value before it, as for any event.
    pub fn at(&self, time: f64) -> DVec3 {
        let (Some(first), Some(last)) = (self.keys.first(), self.keys.last()) else {
            return DVec3::ZERO;
        };
        let repeats = self.repeat && time > last.0 && last.0 > first.0;
        let time = if repeats { first.0 + (time - first.0) % (last.0 - first.0) } else { time };
        let next = self.keys.partition_point(|key| key.0 < time);
        if next == 0 || next == self.keys.len() {
            return if next == 0 { first.1 } else { last.1 };
        }
        let (from, to) = (self.keys[next - 1], self.keys[next]);
        let (span, change) = (to.0 - from.0, to.1 - from.1);
        let s = (time - from.0) / span;
        if !self.smooth {
            return from.1 + change * s;
        }
        let (leaving, arriving) =
            (self.velocity(next - 1) * span - change, self.velocity(next) * span - change);
        from.1 + change * s + (leaving * (1.0 - s) - arriving * s) * (s * (1.0 - s))
    }

    /// The velocity at a key: that of the parabola through it and its neighbours, or zero beside a pause.
    fn velocity(&self, key: usize) -> DVec3 {
        let last = self.keys.len() - 1;
        let leg = |from: Option<usize>| {
            let (from, to) = (self.keys.get(from?)?, self.keys.get(from? + 1)?);
            (to.0 > from.0).then(|| ((to.1 - from.1) / (to.0 - from.0), to.0 - from.0))
        };
        let before =
            leg(if self.repeat && key == 0 { last.checked_sub(1) } else { key.checked_sub(1) });
        match (before, leg(Some(if self.repeat && key == last { 0 } else { key }))) {
            (Some((a, _)), Some((b, _))) if a == DVec3::ZERO || b == DVec3::ZERO => DVec3::ZERO,
            (Some((a, a_span)), Some((b, b_span))) => (a * b_span + b * a_span) / (a_span + b_span),
            (a, b) => a.or(b).map_or(DVec3::ZERO, |(velocity, _)| velocity),
        }
    }
}
