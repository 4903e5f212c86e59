use eyeline_math::Vec3;
use eyeline_math::glam::DVec3;
use eyeline_math::saved::check_length;
use eyeline_math::settings::{Checked, field};

/// A centripetal Catmull-Rom curve, which never loops or overshoots between uneven points,
/// addressed by distance along it.
#[derive(Clone, Debug)]
pub(crate) struct Spline {
    /// The coefficients of each cubic, constant first. Segment `i` covers parameters `i` to `i + 1`.
    segments: Vec<[DVec3; 4]>,
    /// The distance at every `1 / MARKS` of the parameter.
    distances: Vec<f64>,
}

const MARKS: usize = 16;
const MARK: f64 = 1.0 / MARKS as f64;

impl Spline {
    /// Needs two or more points, none the same as the next.
    pub fn new(points: &[Vec3], closed: bool) -> Self {
        let count = points.len() as isize;
        let at = |index: isize| points[index.rem_euclid(count) as usize].as_dvec3();
        let point = |index: isize| match index {
            -1 if !closed => at(0) * 2.0 - at(1),
            _ if index == count && !closed => at(count - 1) * 2.0 - at(count - 2),
            _ => at(index),
        };
        let segments = (0..count - isize::from(!closed)).map(|index| {
            let [a, b, c, d] = [-1, 0, 1, 2].map(|offset| point(index + offset));
            let [ab, bc, cd] = [a.distance(b), b.distance(c), c.distance(d)].map(f64::sqrt);
            let leaving = ((b - a) / ab - (c - a) / (ab + bc) + (c - b) / bc) * bc;
            let arriving = ((c - b) / bc - (d - b) / (bc + cd) + (d - c) / cd) * bc;
            [
                b,
                leaving,
                (c - b) * 3.0 - leaving * 2.0 - arriving,
                (b - c) * 2.0 + leaving + arriving,
            ]
        });
        let mut spline = Self { segments: segments.collect(), distances: vec![0.0] };
        for mark in 1..=spline.segments.len() * MARKS {
            let distance = spline.distance_from_mark(mark - 1, mark as f64 * MARK);
            spline.distances.push(distance);
        }
        spline
    }

    /// Whether it has the shape of `other`, which was made of the same points.
    pub fn check_against(&self, other: &Self) -> Checked {
        field("segments", check_length(self.segments.len(), other.segments.len()))?;
        field("distances", check_length(self.distances.len(), other.distances.len()))
    }

    pub fn length(&self) -> f64 {
        self.distances[self.distances.len() - 1]
    }

    /// The point and its derivative.
    #[inline(always)]
    fn evaluate(&self, parameter: f64) -> (DVec3, DVec3) {
        let index = (parameter as usize).min(self.segments.len() - 1);
        let ([a, b, c, d], t) = (self.segments[index], parameter - index as f64);
        (a + (b + (c + d * t) * t) * t, b + (c * 2.0 + d * 3.0 * t) * t)
    }

    /// By three-point Gauss quadrature.
    fn distance_from_mark(&self, mark: usize, parameter: f64) -> f64 {
        let start = mark as f64 * MARK;
        let speed =
            |node: f64| self.evaluate(start + (parameter - start) * (0.5 + node)).1.length();
        let node = 0.15_f64.sqrt();
        self.distances[mark]
            + (5.0 * speed(-node) + 8.0 * speed(0.0) + 5.0 * speed(node)) / 18.0
                * (parameter - start)
    }

    /// The distance along it of the point with this number. A fraction is that share of the way to the next.
    pub fn distance_of(&self, point: f64) -> f64 {
        let index = (point as usize).min(self.segments.len() - 1);
        let [from, to] = [index, index + 1].map(|it| self.distances[it * MARKS]);
        from + (to - from) * (point - index as f64)
    }

    /// The point and the direction at a distance along it.
    pub fn at(&self, distance: f64) -> (Vec3, Vec3) {
        let mark = self
            .distances
            .partition_point(|passed| *passed <= distance)
            .clamp(1, self.distances.len() - 1)
            - 1;
        let start = mark as f64 * MARK;
        let (from, to) = (self.distances[mark], self.distances[mark + 1]);
        // Rounding decides whether a rail that sets off along +Z begins at a yaw of 180 or of -180.
        // Users expect the one that they have seen, so the very start gets no short cut.
        let is_start = distance <= 0.0;
        let share = if is_start { 0.5 } else { (distance - from) / (to - from).max(1e-12) };
        let mut parameter = start + MARK * share.min(1.0);
        for _ in 0..4 {
            let speed = self.evaluate(parameter).1.length().max(1e-9);
            let miss = (self.distance_from_mark(mark, parameter) - distance) / speed;
            parameter = (parameter - miss).clamp(start, start + MARK);
            // Newton's method squares the miss, so about a micrometre is left after this one.
            if miss.abs() < 2e-4 && !is_start {
                break;
            }
        }
        let (point, direction) = self.evaluate(parameter);
        (point.as_vec3(), direction.as_vec3())
    }

    /// The distance along it of its point nearest to `target`.
    pub fn nearest(&self, target: Vec3) -> f64 {
        let target = target.as_dvec3();
        let leaving = |parameter: f64| {
            let (point, direction) = self.evaluate(parameter);
            (point - target).dot(direction) >= 0.0
        };
        let marks = self.distances.len() - 1;
        // The nearest point is an end, or where the curve stops approaching and starts leaving.
        let turns = (0..marks)
            .filter(|mark| !leaving(*mark as f64 * MARK) && leaving((mark + 1) as f64 * MARK))
            .map(|mark| {
                let (mut low, mut high) = (mark as f64 * MARK, (mark + 1) as f64 * MARK);
                for _ in 0..30 {
                    let middle = (low + high) / 2.0;
                    *(if leaving(middle) { &mut high } else { &mut low }) = middle;
                }
                (mark, high)
            });
        let gap = |parameter: f64| self.evaluate(parameter).0.distance_squared(target);
        let nearer = |best: (usize, f64), next: (usize, f64)| {
            if gap(next.1) < gap(best.1) { next } else { best }
        };
        let (mark, parameter) =
            turns.chain([(marks - 1, marks as f64 * MARK)]).fold((0, 0.0), nearer);
        self.distance_from_mark(mark, parameter)
    }
}

eyeline_math::saved! {
    struct SavedSpline("Spline") for Spline {
        segments: Vec<[DVec3; 4]>,
        distances: Vec<f64>,
    }
}
