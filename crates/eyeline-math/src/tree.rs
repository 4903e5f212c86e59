//! A bounding-volume tree, so that a query visits only the items near it.

use glam::Vec3;

/// A box along the axes.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Bounds {
    pub min: Vec3,
    pub max: Vec3,
}

impl Bounds {
    pub const EMPTY: Self = Self { min: Vec3::INFINITY, max: Vec3::NEG_INFINITY };

    pub fn around(points: &[Vec3]) -> Self {
        let mut bounds = Self::EMPTY;
        for &point in points {
            bounds = bounds.with(Self { min: point, max: point });
        }
        bounds
    }

    /// With room for rounding, so that the tree never passes over an item that would have answered.
    pub fn padded(self) -> Self {
        let room = 1e-4 + 1e-5 * self.min.abs().max(self.max.abs()).max_element();
        Self { min: self.min - room, max: self.max + room }
    }

    fn with(self, other: Self) -> Self {
        Self { min: self.min.min(other.min), max: self.max.max(other.max) }
    }

    /// Half of its surface, to which the chance of meeting it is proportional.
    fn area(self) -> f32 {
        let size = (self.max - self.min).max(Vec3::ZERO);
        size.x * size.y + size.y * size.z + size.z * size.x
    }
}

/// What the tree is searched for.
pub(crate) enum Probe {
    Point(Vec3),
    /// A sphere that travels, with the reciprocal of its direction.
    Sphere {
        from: Vec3,
        inverse: Vec3,
        radius: f32,
    },
}

impl Probe {
    pub fn sphere(from: Vec3, direction: Vec3, radius: f32) -> Self {
        // A finite reciprocal keeps a path that lies in a box's face from giving a NaN.
        let inverse = direction.recip().clamp(Vec3::splat(-1e18), Vec3::splat(1e18));
        Self::Sphere { from, inverse, radius }
    }

    /// The least distance at which it can find anything within `bounds`.
    fn least(&self, bounds: &Bounds) -> f32 {
        match *self {
            Self::Point(point) => {
                let outside = (bounds.min - point).max(point - bounds.max).max(Vec3::ZERO);
                // Inside a solid, distances are below zero.
                if outside == Vec3::ZERO { f32::NEG_INFINITY } else { outside.length() }
            }
            Self::Sphere { from, inverse, radius } => {
                let low = (bounds.min - radius - from) * inverse;
                let high = (bounds.max + radius - from) * inverse;
                let enters = low.min(high).max_element().max(0.0);
                if enters <= low.max(high).min_element() { enters } else { f32::INFINITY }
            }
        }
    }
}

#[derive(Clone, Copy, Debug)]
struct Node {
    bounds: Bounds,
    parent: u32,
    /// A leaf's first place in `items`, or a branch's first child, which the second follows.
    first: u32,
    /// How many items a leaf has; 0 for a branch.
    count: u32,
}

/// It holds the numbers of items, which their owner keeps. It is built with plain arithmetic, so it
/// is the same on every target.
#[derive(Clone, Debug, Default)]
pub(crate) struct Tree {
    nodes: Vec<Node>,
    items: Vec<u32>,
}

const LEAF_SIZE: usize = 4;
const BINS: usize = 16;
/// Below this depth it splits into equal halves, so that no input makes the recursion deep.
const DEEPEST_UNEVEN_SPLIT: u32 = 40;

impl Tree {
    pub fn new(boxes: &[Bounds]) -> Self {
        let mut tree = Self { nodes: Vec::new(), items: (0..boxes.len() as u32).collect() };
        if !boxes.is_empty() {
            let count = boxes.len() as u32;
            tree.nodes.push(Node { bounds: Bounds::EMPTY, parent: 0, first: 0, count });
            tree.split(0, 0, boxes);
        }
        tree
    }

    /// Around everything, if it holds anything.
    pub fn bounds(&self) -> Option<Bounds> {
        self.nodes.first().map(|root| root.bounds)
    }

    fn split(&mut self, index: usize, depth: u32, boxes: &[Bounds]) {
        let Node { first, count, .. } = self.nodes[index];
        if count as usize > LEAF_SIZE {
            let items = &mut self.items[first as usize..][..count as usize];
            let uneven = if depth < DEEPEST_UNEVEN_SPLIT { divide(items, boxes) } else { None };
            let (left, child) = (uneven.unwrap_or(count / 2), self.nodes.len());
            for (first, count) in [(first, left), (first + left, count - left)] {
                self.nodes.push(Node { bounds: Bounds::EMPTY, parent: index as u32, first, count });
            }
            (self.nodes[index].first, self.nodes[index].count) = (child as u32, 0);
            self.split(child, depth + 1, boxes);
            self.split(child + 1, depth + 1, boxes);
        }
        self.fit(index, boxes);
    }

    fn items_of(&self, node: &Node) -> &[u32] {
        if node.count == 0 {
            &[]
        } else {
            &self.items[node.first as usize..][..node.count as usize]
        }
    }

    fn fit(&mut self, index: usize, boxes: &[Bounds]) {
        let (node, mut bounds) = (&self.nodes[index], Bounds::EMPTY);
        for &item in self.items_of(node) {
            bounds = bounds.with(boxes[item as usize]);
        }
        if node.count == 0 {
            let child = node.first as usize;
            bounds = self.nodes[child].bounds.with(self.nodes[child + 1].bounds);
        }
        self.nodes[index].bounds = bounds;
    }

    /// For each item, the leaf that holds it.
    pub fn leaves(&self) -> Vec<u32> {
        let mut leaves = vec![0; self.items.len()];
        for (index, node) in self.nodes.iter().enumerate() {
            for &item in self.items_of(node) {
                leaves[item as usize] = index as u32;
            }
        }
        leaves
    }

    /// Follows an item of `leaf` whose box has changed.
    pub fn refit(&mut self, leaf: u32, boxes: &[Bounds]) {
        let mut index = leaf as usize;
        self.fit(index, boxes);
        while index != 0 {
            index = self.nodes[index].parent as usize;
            self.fit(index, boxes);
        }
    }

    /// Visits the items that `probe` may find within `limit`, roughly the nearest first. `visit`
    /// can lower the limit.
    pub fn search(&self, probe: &Probe, mut limit: f32, visit: &mut dyn FnMut(usize, &mut f32)) {
        if self.nodes.first().is_some_and(|root| probe.least(&root.bounds) <= limit) {
            self.descend(0, probe, &mut limit, visit);
        }
    }

    fn descend(
        &self,
        index: usize,
        probe: &Probe,
        limit: &mut f32,
        visit: &mut dyn FnMut(usize, &mut f32),
    ) {
        let node = &self.nodes[index];
        for &item in self.items_of(node) {
            visit(item as usize, limit);
        }
        if node.count == 0 {
            let child = node.first as usize;
            let mut near = (child, probe.least(&self.nodes[child].bounds));
            let mut far = (child + 1, probe.least(&self.nodes[child + 1].bounds));
            if far.1 < near.1 {
                std::mem::swap(&mut near, &mut far);
            }
            if near.1 <= *limit {
                self.descend(near.0, probe, limit, visit);
            }
            if far.1 <= *limit {
                self.descend(far.0, probe, limit, visit);
            }
        }
    }
}

/// Sorts `items` into two groups along their longest axis, where that leaves the least surface for
/// each item, and returns the size of the first. `None` if they are all in one place.
fn divide(items: &mut [u32], boxes: &[Bounds]) -> Option<u32> {
    let middle = |item: u32| boxes[item as usize].min.midpoint(boxes[item as usize].max);
    let mut spread = Bounds::EMPTY;
    for &item in &*items {
        spread = spread.with(Bounds { min: middle(item), max: middle(item) });
    }
    let axis = (spread.max - spread.min).max_position();
    let (start, scale) = (spread.min[axis], BINS as f32 / (spread.max - spread.min)[axis]);
    let bin_of = |item: u32| (((middle(item)[axis] - start) * scale) as usize).min(BINS - 1);

    let mut bins = [(Bounds::EMPTY, 0); BINS];
    for &item in &*items {
        let bin = &mut bins[bin_of(item)];
        *bin = (bin.0.with(boxes[item as usize]), bin.1 + 1);
    }
    let (mut costs, mut below, mut above) = ([0.0; BINS], (Bounds::EMPTY, 0), (Bounds::EMPTY, 0));
    let add = |side: &mut (Bounds, u32), (bounds, count): (Bounds, u32)| {
        *side = (side.0.with(bounds), side.1 + count);
        if side.1 == 0 { f32::INFINITY } else { side.0.area() * side.1 as f32 }
    };
    for cut in 1..BINS {
        costs[cut] += add(&mut below, bins[cut - 1]);
        costs[BINS - cut] += add(&mut above, bins[BINS - cut]);
    }
    let cut = (1..BINS)
        .min_by(|a, b| costs[*a].total_cmp(&costs[*b]))
        .filter(|cut| costs[*cut].is_finite())?;

    let mut left = 0;
    for place in 0..items.len() {
        if bin_of(items[place]) < cut {
            items.swap(place, left);
            left += 1;
        }
    }
    Some(left as u32)
}
