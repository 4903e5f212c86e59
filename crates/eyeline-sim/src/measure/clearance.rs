use eyeline::camera::View;
use eyeline_math::Solid;

/// Metres from the near plane to the nearest solid; negative if it cuts into one.
pub fn clearance(view: &View, solids: &[Solid]) -> Option<f32> {
    let size = view.lens.half_size_at(view.lens.near);
    let middle = view.position + view.forward() * view.lens.near;
    let nearest_middle =
        solids.iter().map(|solid| solid.contact(middle).distance).reduce(f32::min)?;
    let candidates = solids
        .iter()
        .filter(|solid| solid.contact(middle).distance - size.length() <= nearest_middle);
    let distance = |solid: &Solid| {
        least(|x| {
            least(|y| {
                solid
                    .contact(
                        middle + view.basis.right * (x * size.x) + view.basis.up * (y * size.y),
                    )
                    .distance
            })
        })
    };
    candidates.map(distance).reduce(f32::min)
}

/// The least value from -1 to 1 of a convex function, as the signed distance to a convex solid is.
fn least(function: impl Fn(f32) -> f32) -> f32 {
    const GOLDEN: f32 = 0.618_034;
    let (mut low, mut high) = (-1.0, 1.0);
    let (mut left, mut right) = (function(1.0 - 2.0 * GOLDEN), function(2.0 * GOLDEN - 1.0));
    for _ in 0..18 {
        if left < right {
            high = low + (high - low) * GOLDEN;
            (left, right) = (function(high - (high - low) * GOLDEN), left);
        } else {
            low = high - (high - low) * GOLDEN;
            (left, right) = (right, function(low + (high - low) * GOLDEN));
        }
    }
    [right, function(low), function(high)].into_iter().fold(left, f32::min)
}
