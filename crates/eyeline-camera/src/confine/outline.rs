//! Keeping a rectangle, or a point, inside a polygon that need not be convex.

use eyeline_math::Vec3;
use eyeline_math::glam::DVec2;
use eyeline_math::settings::{Checked, field, require};

use super::push_back;

/// The check that no two edges cross takes the square of this.
const MOST_CORNERS: usize = 1000;
/// Metres. Pushes smaller than this are over.
pub(super) const SETTLED: f64 = 1e-6;

/// A point without its part along `axis`.
#[inline(always)]
pub(super) fn flat(Vec3 { x, y, z }: Vec3, axis: usize) -> DVec2 {
    match axis {
        0 => DVec2::new(y.into(), z.into()),
        1 => DVec2::new(z.into(), x.into()),
        _ => DVec2::new(x.into(), y.into()),
    }
}

pub(super) fn unflat(point: DVec2, axis: usize) -> Vec3 {
    let mut whole = Vec3::ZERO;
    (whole[(axis + 1) % 3], whole[(axis + 2) % 3]) = (point.x as f32, point.y as f32);
    whole
}

pub(super) fn check(corners: &[Vec3], axis: usize) -> Checked {
    let is_enough = (3..=MOST_CORNERS).contains(&corners.len());
    require(is_enough, || format!("needs from 3 to {MOST_CORNERS} corners"))?;
    let outline = Outline::new(corners, axis, DVec2::ZERO, 0.0);
    let parts = |[a, b]: [DVec2; 2], [c, d]: [DVec2; 2]| {
        (b - a).perp_dot(c - a) * (b - a).perp_dot(d - a) < 0.0
    };
    for (index, edge) in outline.edges().enumerate() {
        let crosses = outline.edges().any(|other| parts(edge, other) && parts(other, edge));
        field(
            index,
            require(!crosses, || {
                "starts an edge that crosses another; list the corners in order".into()
            }),
        )?;
    }
    require(outline.area().abs() > 1e-9, || "encloses nothing".into())
}

/// A polygon, and the size of what is kept in it.
pub(super) struct Outline<'a> {
    corners: &'a [Vec3],
    axis: usize,
    pub half_size: DVec2,
    pub slowing: f64,
    /// 1 if the inside is to the left of each edge, and otherwise -1.
    winding: f64,
}

impl<'a> Outline<'a> {
    pub fn new(corners: &'a [Vec3], axis: usize, half_size: DVec2, slowing: f64) -> Self {
        let outline = Self { corners, axis, half_size, slowing, winding: 1.0 };
        Self { winding: outline.area().signum(), ..outline }
    }

    #[inline(always)]
    fn edges(&self) -> impl Iterator<Item = [DVec2; 2]> {
        let mut from = self.corner(0);
        (1..self.corners.len() + 1)
            .map(move |to| [std::mem::replace(&mut from, self.corner(to)), from])
    }

    /// The count goes on for a second time round.
    #[inline(always)]
    fn corner(&self, index: usize) -> DVec2 {
        let count = self.corners.len();
        flat(self.corners[if index < count { index } else { index - count }], self.axis)
    }

    fn area(&self) -> f64 {
        self.edges().map(|[from, to]| from.perp_dot(to)).sum::<f64>() / 2.0
    }

    /// The nearest point that is not outside.
    pub fn inside(&self, point: DVec2) -> DVec2 {
        let is_passed = |[a, b]: &[DVec2; 2]| {
            (a.y > point.y) != (b.y > point.y)
                && point.x < a.x + (point.y - a.y) / (b.y - a.y) * (b.x - a.x)
        };
        if self.edges().filter(is_passed).count() % 2 == 1 {
            return point;
        }
        let nearest = self.edges().map(|edge| nearest_on(edge, point));
        nearest
            .min_by(|a, b| a.distance_squared(point).total_cmp(&b.distance_squared(point)))
            .unwrap_or(point)
    }

    /// What the edges push a rectangle by, whose middle is `outside` beyond a point that is inside.
    fn push(&self, point: DVec2, outside: DVec2, pass: Pass) -> DVec2 {
        let slowing = if pass.slows { self.slowing + outside.length() } else { 0.0 };
        let (mut least, mut most) = (DVec2::ZERO, DVec2::ZERO);
        for (index, edge) in self.edges().enumerate() {
            if self.is_near(edge, point, slowing) {
                let push = self.push_of(index, point, outside, pass);
                (least, most) = (least.min(push), most.max(push));
            }
        }
        least + most
    }

    /// Whether an edge may be within `gap` of a rectangle. No other can push it.
    #[inline(always)]
    fn is_near(&self, [from, to]: [DVec2; 2], point: DVec2, gap: f64) -> bool {
        let reach = self.half_size + (gap + SETTLED);
        (from.max(to).cmpge(point - reach) & from.min(to).cmple(point + reach)).all()
    }

    /// What one edge pushes it by. The edge pushes straight away from its own nearest point. At an
    /// inner corner that way turns smoothly, where the shortest way out would flip from one edge to
    /// the other.
    fn push_of(&self, edge: usize, point: DVec2, outside: DVec2, pass: Pass) -> DVec2 {
        let (slowing, count) = (if pass.slows { self.slowing } else { 0.0 }, self.corners.len());
        let corner = |step: usize| self.corner(edge + step);
        let (from, to) = (corner(0), corner(1));
        let nearest = nearest_on([from, to], point);
        let distance = nearest.distance(point);
        if from == to || distance > self.half_size.length() + slowing + outside.length() {
            return DVec2::ZERO;
        }
        let normal = (to - from).perp().normalize() * self.winding;
        // If its nearest point is an inner corner, the way along the other edge there.
        let end =
            [(from, count - 1), (to, 2)].into_iter().find(|it| it.0.distance(nearest) < SETTLED);
        let other = end.map(|(_, step)| corner(step) - nearest).filter(|it| it.dot(normal) < 0.0);
        let is_ignored = other.is_some_and(|other| match pass.corners {
            Corners::None => true,
            Corners::Faced => other.dot(point - nearest) > 0.0,
            Corners::All => false,
        });
        if is_ignored {
            return DVec2::ZERO;
        }
        let way = if distance > SETTLED { (point - nearest) / distance } else { normal };
        // The rectangle is clear of the edge once any one of these axes parts them.
        let clears = |axis: DVec2| {
            let axis = axis * axis.dot(way).signum();
            let reach = (from - nearest).dot(axis).max((to - nearest).dot(axis));
            ((reach + self.half_size.dot(axis.abs())) / axis.dot(way)).abs()
        };
        let needed = f64::MAX.min(clears(DVec2::X)).min(clears(DVec2::Y)).min(clears(normal));
        way * push_back(needed - distance - outside.dot(way), slowing)
    }

    /// A place near `point` where the rectangle fits. Between edges that are too close, it is centred.
    pub fn fit(&self, point: DVec2) -> DVec2 {
        self.settle(point, Pass { slows: false, corners: Corners::All })
    }

    fn settle(&self, point: DVec2, pass: Pass) -> DVec2 {
        let (start, mut point) = (point, self.inside(point));
        for _ in 0..40 {
            let push = self.push(point, DVec2::ZERO, pass);
            if push.length() < SETTLED {
                break;
            }
            // By halves, or two edges that face each other would throw it back and forth.
            point += push / 2.0;
        }
        if point == start { point } else { self.inside(point) }
    }

    /// Whether it overlaps no edge there. One that is centred between edges does.
    pub fn fits_at(&self, point: DVec2) -> bool {
        let smaller = Self { half_size: self.half_size * 0.999, ..*self };
        let is_clear = |edge: usize| {
            smaller
                .push_of(edge, point, DVec2::ZERO, Pass { slows: false, corners: Corners::All })
                .length()
                < 1e-3
        };
        self.edges()
            .enumerate()
            .all(|(index, edge)| !smaller.is_near(edge, point, 0.0) || is_clear(index))
    }

    /// Whether an inner corner may be near enough to push a rectangle that moves by up to `gap`.
    fn has_inner_corner_near(&self, point: DVec2, gap: f64) -> bool {
        let (count, reach) = (self.corners.len(), self.half_size.length() + gap + SETTLED);
        (0..count).any(|index| {
            let corner = self.corner(index);
            let turn = || {
                (corner - self.corner(index + count - 1)).perp_dot(self.corner(index + 1) - corner)
            };
            corner.distance_squared(point) <= reach * reach && turn() * self.winding <= 0.0
        })
    }

    /// Where a rectangle belongs that would like to be at `wanted`, and where it would if inner
    /// corners did not count.
    pub fn goals(&self, wanted: DVec2) -> (DVec2, DVec2) {
        let point = self.inside(wanted);
        let outside = (wanted - point).clamp_length_max(self.slowing);
        let slowed =
            |corners| point + outside + self.push(point, outside, Pass { slows: true, corners });
        let plain = slowed(Corners::None);
        let by_edges = self.settle(plain, Pass { slows: false, corners: Corners::None });
        let furthest = point.distance(plain).max(point.distance(by_edges));
        if !self.has_inner_corner_near(point, furthest.max(self.slowing + outside.length())) {
            return (by_edges, by_edges);
        }
        let (start, centring) =
            (slowed(Corners::Faced), Pass { slows: false, corners: Corners::Faced });
        // In a narrow passage, the corners at its mouth would only push it along.
        let clear = Some(self.fit(start)).filter(|it| self.fits_at(*it));
        (clear.unwrap_or_else(|| self.settle(start, centring)), by_edges)
    }
}

#[derive(Clone, Copy)]
struct Pass {
    slows: bool,
    corners: Corners,
}

/// Which inner corners push.
#[derive(Clone, Copy)]
enum Corners {
    None,
    /// Not one that is behind a nearer edge, as the side of a pit is for a view that runs along the floor.
    Faced,
    All,
}

fn nearest_on([from, to]: [DVec2; 2], point: DVec2) -> DVec2 {
    let share = (point - from).dot(to - from) / from.distance_squared(to).max(1e-30);
    from + (to - from) * share.clamp(0.0, 1.0)
}
