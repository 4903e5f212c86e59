//! What is keyed along a rail.

use eyeline_math::glam::DVec3;
use eyeline_math::settings::{Checked, field, require, within};
use eyeline_math::{Angle, Vec3, settings};

use super::{Rail, RailSettings, Travel};
use crate::keys::{check_rising, value_at, values_at};
use crate::{FieldOfView, Lens};

settings! {
    /// A rail's camera at one place. Each value changes smoothly between the keys that have it.
    #[derive(Copy)]
    pub struct RailKey {
        /// Where the key is, as the index of one of the rail's `points`, from 0. 1.5 is half way from the
        /// second point to the third.
        point: f64 = 0.0, with_point [non_negative] in "count";
        /// With `travel: Keyed`, when the camera gets here. Two times at one point make a pause.
        time: Option<f64> = None, with_time [non_negative] in "s" try "0";
        /// The camera's roll here. A positive roll lifts its right side.
        roll: Option<Angle> = None, with_roll try "0";
        /// The point that it looks at here, if the rail has no `target`. The view whips round if that point
        /// passes close by, or straight above or below.
        look_at: Option<Vec3> = None, with_look_at in "m" try "(0, 0, -1)";
        /// The field of view here, in place of that of the rail's `lens`.
        fov: Option<FieldOfView> = None, with_fov try "Vertical(60)";
    }
}

pub(super) fn check(settings: &RailSettings) -> Checked {
    let (keys, is_timed) = (&settings.keys, settings.travel == Travel::Keyed);
    require(!is_timed || !keys.is_empty(), || "must be given for `travel: Keyed`".into())?;
    let last = settings.points.len() - usize::from(!settings.closed);
    for (index, key) in keys.iter().enumerate() {
        let timing = if is_timed {
            "must be given for `travel: Keyed`"
        } else {
            "is only for `travel: Keyed`"
        };
        let has_one_aim = key.look_at.is_none() || settings.target.is_none();
        let is_alike =
            |fov| settings.lens.with_fov(fov).is_orthographic() == settings.lens.is_orthographic();
        let checked = field("point", within(&key.point, 0.0, last as f64))
            .and(field("time", require(key.time.is_some() == is_timed, || timing.into())))
            .and(field("look_at", require(has_one_aim, || "can't be given with a `target`".into())))
            .and(field(
                "fov",
                require(key.fov.is_none_or(is_alike), || {
                    "must have perspective if the rail's lens does, and only then".into()
                }),
            ));
        field(index, checked)?;
    }
    check_rising(
        keys.iter().map(|it| it.time.unwrap_or(it.point)),
        if is_timed { "`time`" } else { "`point`" },
    )
}

impl Rail {
    /// Metres along the rail, for a travel that goes by the clock.
    pub(super) fn timed_place(&self) -> f64 {
        let place = match self.settings.travel {
            Travel::Eased(seconds) => {
                value_at([(0.0, 0.0), (seconds, self.length())].into_iter(), self.elapsed)
            }
            _ => self.keyed(|key| Some([self.spline.distance_of(key.point)])).map(|[it]| it),
        };
        place.unwrap_or_default()
    }

    /// The roll, the lens and what it looks at, as the keys have them here.
    pub(super) fn keyed_shot(&self) -> (Angle, Lens, Option<Vec3>) {
        let (own, roll) = (self.settings.lens, self.keyed(|key| Some([key.roll?.to_degrees()])));
        // By its logarithm, a zoom seems to go at an even pace.
        let zoom =
            self.keyed(|key| Some([libm::log(own.with_fov(key.fov?).half_size_at(1.0).y.into())]));
        let aim = self.keyed(|key| Some(key.look_at?.as_dvec3().to_array()));
        (
            roll.map_or(Angle::ZERO, |[roll]| Angle::degrees(roll)),
            zoom.map_or(own, |[zoom]| own.with_half_height(libm::exp(zoom), Angle::ZERO)),
            aim.map(|aim| DVec3::from(aim).as_vec3()),
        )
    }

    /// Some values now, by time if the keys have times and otherwise by distance.
    #[inline(always)]
    fn keyed<const N: usize>(
        &self,
        value: impl Fn(&RailKey) -> Option<[f64; N]>,
    ) -> Option<[f64; N]> {
        let is_timed = self.settings.travel == Travel::Keyed;
        let place = |key: &RailKey| key.time.unwrap_or_else(|| self.spline.distance_of(key.point));
        let keys = self.settings.keys.iter().filter_map(|key| Some((place(key), value(key)?)));
        if is_timed {
            return values_at(keys, self.elapsed);
        }
        // Round a closed rail, the last key leads on to the first.
        let laps = if self.settings.closed { -1..=1 } else { 0..=0 };
        let (length, mut last) = (self.length(), f64::MIN);
        let keys = laps.flat_map(|lap| {
            keys.clone().map(move |(place, value)| (place + f64::from(lap) * length, value))
        });
        values_at(
            keys.filter(|key| key.0 > std::mem::replace(&mut last, key.0) + 1e-9),
            self.on_rail(self.goal + self.offset),
        )
    }
}
