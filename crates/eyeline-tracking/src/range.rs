use eyeline_math::glam::DVec2;
use eyeline_math::settings::{Checked, field, within};
use eyeline_math::{Angle, Validate};
use serde::{Deserialize, Deserializer, Serialize};

/// How far something reaches each way from straight ahead, in positive angles.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Range {
    /// Up to 180 degrees.
    pub left: Angle,
    /// Up to 180 degrees.
    pub right: Angle,
    /// Up to 90 degrees.
    pub up: Angle,
    /// Up to 90 degrees.
    pub down: Angle,
}

/// A soft limit starts to bend this share of the range before its edge.
const KNEE: f64 = 0.1;

impl Range {
    pub(crate) const VISION: Self = Self::degrees(100.0, 100.0, 70.0, 80.0);
    pub(crate) const LOCKED: Self = Self::degrees(0.0, 0.0, 0.0, 0.0);
    pub(crate) const HEAD: Self = Self::degrees(70.0, 70.0, 50.0, 50.0);
    pub(crate) const EYES: Self = Self::degrees(45.0, 45.0, 28.0, 47.0);

    /// From four angles in degrees.
    #[must_use]
    pub const fn degrees(left: f64, right: f64, up: f64, down: f64) -> Self {
        Self {
            left: Angle::degrees(left),
            right: Angle::degrees(right),
            up: Angle::degrees(up),
            down: Angle::degrees(down),
        }
    }

    /// How far out a yaw and pitch lie: 0 straight ahead, 1 on the ellipse through the four limits.
    #[must_use]
    pub fn reach(&self, yaw: Angle, pitch: Angle) -> f64 {
        self.norm(DVec2::new(yaw.to_degrees(), pitch.to_degrees()))
    }

    /// The two limits on the side of `angles`.
    #[inline]
    fn extent(&self, angles: DVec2) -> DVec2 {
        DVec2::new(
            if angles.x >= 0.0 { self.left } else { self.right }.to_degrees(),
            if angles.y >= 0.0 { self.up } else { self.down }.to_degrees(),
        )
    }

    pub(crate) fn norm(&self, angles: DVec2) -> f64 {
        (angles / self.extent(angles).max(DVec2::splat(1e-9))).length()
    }

    /// Whether `angles` are strictly inside the ellipse scaled by `share`, with no root or division.
    #[inline]
    pub(crate) fn holds(&self, angles: DVec2, share: f64) -> bool {
        let extent = self.extent(angles);
        let area = extent.x * extent.y * share;
        (angles * DVec2::new(extent.y, extent.x)).length_squared() < area * area
    }

    /// Whether `angles` are at the edge of the ellipse.
    #[inline]
    pub(crate) fn is_reached(&self, angles: DVec2) -> bool {
        !self.holds(angles, 0.97) && self.norm(angles) > 0.97
    }

    /// Whether `angles` are in the rectangle of the limits, widened by `margin` degrees.
    pub(crate) fn spans(&self, angles: DVec2, margin: f64) -> bool {
        angles.abs().cmple(self.extent(angles) + margin + 1e-4).all()
    }

    /// Inside the ellipse, scaled by `share`. Each axis is limited first, so a locked one doesn't
    /// drag the other to zero.
    #[inline]
    pub(crate) fn clamp(&self, angles: DVec2, share: f64) -> DVec2 {
        if self.holds(angles, share) { angles } else { self.clamp_outlier(angles, share) }
    }

    #[inline(never)]
    fn clamp_outlier(&self, angles: DVec2, share: f64) -> DVec2 {
        let extent = self.extent(angles) * share;
        let boxed = angles.clamp(-extent, extent);
        let norm = self.norm(boxed);
        if norm > share { boxed * (share / norm) } else { boxed }
    }

    /// The same, but it slows toward the edge instead of striking it.
    #[inline]
    pub(crate) fn ease_inside(&self, angles: DVec2, share: f64) -> DVec2 {
        if self.holds(angles, share * (1.0 - KNEE)) {
            angles
        } else {
            self.ease_outlier(angles, share)
        }
    }

    #[inline(never)]
    fn ease_outlier(&self, angles: DVec2, share: f64) -> DVec2 {
        let extent = self.extent(angles) * share * (1.0 + KNEE);
        let boxed = angles.clamp(-extent, extent);
        let norm = self.norm(boxed) / share;
        let past = (norm - (1.0 - KNEE)).min(2.0 * KNEE);
        if past > 0.0 {
            boxed * ((1.0 - KNEE + past - past * past / (4.0 * KNEE)) / norm)
        } else {
            boxed
        }
    }

    /// The yaw and pitch, on the side of `angles`, from which easing gives no more.
    pub(crate) fn saturation(&self, angles: DVec2) -> DVec2 {
        self.extent(angles) * (1.0 + KNEE)
    }

    /// The nearest angles that [`ease_inside`](Self::ease_inside) turns into `eased`.
    pub(crate) fn before_easing(&self, eased: DVec2) -> DVec2 {
        let norm = self.norm(eased);
        if norm <= 1.0 - KNEE {
            return eased;
        }
        let past = 2.0 * KNEE * (1.0 - ((1.0 - norm).max(0.0) / KNEE).sqrt());
        eased * ((1.0 - KNEE + past) / norm)
    }

    fn read_over<'de, D: Deserializer<'de>>(self, deserializer: D) -> Result<Self, D::Error> {
        /// Optional, but read as the bare angle that was written.
        #[derive(Default)]
        struct Side(Option<Angle>);

        impl<'de> Deserialize<'de> for Side {
            fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
                Angle::deserialize(deserializer).map(|angle| Self(Some(angle)))
            }
        }

        #[derive(Default, Deserialize)]
        #[serde(rename = "Range", default, deny_unknown_fields)]
        struct Given {
            left: Side,
            right: Side,
            up: Side,
            down: Side,
        }
        let Given { left, right, up, down } = Given::deserialize(deserializer)?;
        Ok(Self {
            left: left.0.unwrap_or(self.left),
            right: right.0.unwrap_or(self.right),
            up: up.0.unwrap_or(self.up),
            down: down.0.unwrap_or(self.down),
        })
    }
}

/// In files, a side that is left out has the default of that particular range.
macro_rules! readers {
    ($($name:ident: $default:expr),*) => {$(
        pub(crate) fn $name<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Range, D::Error> {
            $default.read_over(deserializer)
        }
    )*};
}
readers!(vision: Range::VISION, head: Range::HEAD, eyes: Range::EYES);

impl Validate for Range {
    fn validate(&self) -> Checked {
        [
            ("left", self.left, 180.0),
            ("right", self.right, 180.0),
            ("up", self.up, 90.0),
            ("down", self.down, 90.0),
        ]
        .into_iter()
        .try_for_each(|(side, angle, most)| field(side, within(&angle, 0.0, most)))
    }
}
