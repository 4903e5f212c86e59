use std::hint::select_unpredictable;

use eyeline_math::described::{Described, Kind, Writer};
use eyeline_math::erased::{Layout, Over, read_fields};
use eyeline_math::glam::DVec2;
use eyeline_math::lanes::Cases;
use eyeline_math::settings::{Checked, field, within};
use eyeline_math::{Angle, Validate, described_field};
use serde::{Deserializer, Serialize};

/// How far something reaches each way from straight ahead, in positive angles.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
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

eyeline_math::readable_struct!(Range("Range"), skips unknown: true, {
    left, right, up, down,
});

/// A soft limit starts to bend this share of the range before its edge.
const KNEE: f64 = 0.1;

/// Which way angles near the edge are drawn in.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Inward {
    /// Eyes keep pointing to the side that their target is on.
    ToMiddle,
    /// A head has a speed limit. Drawn to the middle, it would whip along the edge of a narrow range.
    Shortest,
}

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

    /// The lesser of each limit.
    pub(crate) fn within(self, other: Self) -> Self {
        let least = |a: Angle, b: Angle| if a < b { a } else { b };
        Self {
            left: least(self.left, other.left),
            right: least(self.right, other.right),
            up: least(self.up, other.up),
            down: least(self.down, other.down),
        }
    }

    /// Whether there is a way in which it does not reach at all.
    #[inline(always)]
    pub(crate) fn has_a_locked_side(&self) -> bool {
        let Self { left, right, up, down } = *self;
        left == Angle::ZERO || right == Angle::ZERO || up == Angle::ZERO || down == Angle::ZERO
    }

    /// `angles`, without any part that lies on a side where it does not reach.
    #[inline(always)]
    pub(crate) fn on_free_sides(&self, angles: DVec2) -> DVec2 {
        DVec2::select(self.extent(angles).cmpgt(DVec2::ZERO), angles, DVec2::ZERO)
    }

    /// The two limits on the side of `angles`.
    #[inline(always)]
    fn extent(&self, angles: DVec2) -> DVec2 {
        DVec2::new(
            select_unpredictable(angles.x >= 0.0, self.left, self.right).to_degrees(),
            select_unpredictable(angles.y >= 0.0, self.up, self.down).to_degrees(),
        )
    }

    #[inline(always)]
    pub(crate) fn norm(&self, angles: DVec2) -> f64 {
        (angles / self.extent(angles).max(DVec2::splat(1e-9))).length()
    }

    /// Whether `angles` are strictly inside the ellipse scaled by `share`, with no root or division.
    #[inline(always)]
    pub(crate) fn holds(&self, angles: DVec2, share: f64) -> bool {
        let extent = self.extent(angles);
        let area = extent.x * extent.y * share;
        (angles * DVec2::new(extent.y, extent.x)).length_squared() < area * area
    }

    /// Whether `angles` are at the edge of the ellipse.
    #[inline(always)]
    pub(crate) fn is_reached(&self, angles: DVec2) -> bool {
        !self.holds(angles, 0.97) && self.norm(angles) > 0.97
    }

    /// Whether `angles` are in the rectangle of the limits, widened by `margin` degrees.
    #[inline(always)]
    pub(crate) fn spans(&self, angles: DVec2, margin: f64) -> bool {
        angles.abs().cmple(self.extent(angles) + margin + 1e-4).all()
    }

    /// Inside the ellipse, scaled by `share`. Each axis is limited first, so a locked one doesn't
    /// drag the other to zero.
    #[inline(always)]
    pub(crate) fn clamp(&self, angles: DVec2, share: f64) -> DVec2 {
        if self.holds(angles, share) {
            return angles;
        }
        let extent = self.extent(angles) * share;
        let boxed = angles.clamp(-extent, extent);
        let norm = self.norm(boxed);
        if norm > share { boxed * (share / norm) } else { boxed }
    }

    /// The same, but it slows toward the edge instead of striking it.
    #[inline(always)]
    pub(crate) fn ease_inside(&self, angles: DVec2, way: Inward, cases: &mut impl Cases) -> DVec2 {
        if self.holds(angles, 1.0 - KNEE) {
            return angles;
        }
        let extent = self.saturation(angles);
        let boxed = angles.clamp(-extent, extent);
        let norm = self.norm(boxed);
        let past = (norm - (1.0 - KNEE)).min(2.0 * KNEE);
        let share = 1.0 - KNEE + past - past * past / (4.0 * KNEE);
        match way {
            Inward::ToMiddle if past > 0.0 => boxed * (share / norm),
            Inward::Shortest if cases.is_rare(past > 0.0) => self.nearest_at(boxed, share),
            _ => boxed,
        }
    }

    /// The nearest angles to an outlier that reach only `share` of the range.
    fn nearest_at(&self, outlier: DVec2, share: f64) -> DVec2 {
        let (bend, mut pull, mut angles) = (self.bend(outlier), 0.0, outlier);
        // Newton's method on one over the norm, which is nearly a straight line in the pull.
        for _ in 0..12 {
            let parts = angles * angles * bend;
            let excess = parts.element_sum().sqrt() / share - 1.0;
            if excess < 1e-12 {
                break;
            }
            pull += excess * parts.element_sum() / parts.dot(bend / (1.0 + bend * pull));
            angles = outlier / (1.0 + bend * pull);
        }
        angles
    }

    /// One over the square of each extent, or 0 on a locked axis. Times some angles, it gives the
    /// outward normal there.
    fn bend(&self, angles: DVec2) -> DVec2 {
        self.extent(angles)
            .map(|extent| if extent > 1e-9 { (extent * extent).recip() } else { 0.0 })
    }

    /// The yaw and pitch, on the side of `angles`, from which easing gives no more.
    #[inline(always)]
    pub(crate) fn saturation(&self, angles: DVec2) -> DVec2 {
        self.extent(angles) * (1.0 + KNEE)
    }

    /// The nearest angles that [`ease_inside`](Self::ease_inside) turns into `eased`.
    pub(crate) fn before_easing(&self, eased: DVec2, way: Inward) -> DVec2 {
        let norm = self.norm(eased);
        if norm <= 1.0 - KNEE {
            return eased;
        }
        let past = 2.0 * KNEE * (1.0 - ((1.0 - norm).max(0.0) / KNEE).sqrt());
        if way == Inward::ToMiddle {
            return eased * ((1.0 - KNEE + past) / norm);
        }
        // The step along the normal that brings the norm up to where it was solves a quadratic.
        let (bend, wanted) = (self.bend(eased), 1.0 - KNEE + past);
        let normal = eased * bend;
        let (a, b) = (normal.dot(normal * bend), normal.length_squared());
        let gain = wanted * wanted - norm * norm;
        eased + normal * (gain / (b + (b * b + a * gain).max(0.0).sqrt()).max(1e-300))
    }

    fn read_over<'de, D: Deserializer<'de>>(mut self, format: D) -> Result<Self, D::Error> {
        const LAYOUT: &Layout = &Layout {
            name: "Range",
            fields: &["left", "right", "up", "down"],
            is_needed: &[false; 4],
            skips_unknown_fields: false,
        };
        let Self { left, right, up, down } = &mut self;
        read_fields(
            format,
            LAYOUT,
            &mut [&mut Over(left), &mut Over(right), &mut Over(up), &mut Over(down)],
        )?;
        Ok(self)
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

impl<W: Writer> Described<W> for Range {
    const KIND: Kind = Kind::Block {
        fields: &[
            described_field!(#[doc = "How far it reaches to the left."] left: Kind::Angle, [within(0.0, 180.0)]),
            described_field!(#[doc = "How far it reaches to the right."] right: Kind::Angle, [within(0.0, 180.0)]),
            described_field!(#[doc = "How far it reaches upward."] up: Kind::Angle, [within(0.0, 90.0)]),
            described_field!(#[doc = "How far it reaches downward."] down: Kind::Angle, [within(0.0, 90.0)]),
        ],
        defaults: None,
    };
}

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

#[test]
fn easing_the_shortest_way_hardly_stretches_a_step_and_can_be_undone() {
    let (mut random, all) = (eyeline_math::Random::new(1, "edge"), &mut eyeline_math::lanes::All);
    for _ in 0..20_000 {
        let [left, right, up, down] = [(); 4].map(|()| random.between(5.0, 90.0));
        let range = Range::degrees(left, right, up, down);
        let way = DVec2::new(random.bell(), random.bell());
        let angles = way * range.extent(way) / way.length() * random.between(0.85, 1.1);
        let (eased, step) = (
            range.ease_inside(angles, Inward::Shortest, all),
            DVec2::new(random.bell(), random.bell()) * 1e-4,
        );
        assert!(range.norm(eased) < 1.0 + 1e-9, "{range:?} {angles}");
        let stretch =
            eased.distance(range.ease_inside(angles + step, Inward::Shortest, all)) / step.length();
        assert!(stretch < 1.01, "{range:?} {angles} {stretch}");
        assert!(
            range.before_easing(eased, Inward::Shortest).distance(angles) < 0.01,
            "{range:?} {angles}"
        );
    }
}
