//! A model's skeleton from three sides, as SVG.

use std::fmt::Write;

use eyeline::math::{Vec2, Vec3};
use eyeline::tracking::{Armature, Skeleton};
use eyeline_report::escape;

/// The side of each view's square, the margin inside it and the room for its title, in pixels.
const SIDE: f32 = 360.0;
const MARGIN: f32 = 28.0;
const TITLE: f32 = 28.0;

const STYLE: &str = "text{font:13px sans-serif;fill:#222;stroke:none}\
    path{fill:none;stroke-linecap:round;stroke-linejoin:round}\
    .surface{stroke:#c4c9cf;stroke-width:2}.bones{stroke:#4b5563}.floor{stroke:#999;stroke-dasharray:3 4}\
    .chain{stroke:#d55e00;stroke-width:3}.head{stroke:#d55e00;stroke-width:12}\
    .eyes{stroke:#0072b2;stroke-width:7}.facing{stroke:#009e73;stroke-width:2.5}";

/// Lines through points of the model, in one style. A line of one point is a dot.
type Layer = (&'static str, Vec<Vec<Vec3>>);

/// `points` are of its surface. Without an `armature` it is drawn as if it faced +Z.
pub fn draw(skeleton: &Skeleton, points: &[Vec3], armature: Option<&Armature>) -> String {
    let facing = armature.and_then(|it| it.settings().facing).unwrap_or(Vec3::Z);
    let (left, layers) = (Vec3::Y.cross(facing), layers(skeleton, points, armature));
    let views = [
        ("From the front", left, Vec3::Y),
        ("From its right", facing, Vec3::Y),
        ("From above", left, -facing),
    ];
    let all = || layers.iter().flat_map(|layer| layer.1.iter().flatten());
    let span = |axis: Vec3| {
        all().fold((f32::MAX, f32::MIN), |(low, high), it| {
            (low.min(it.dot(axis)), high.max(it.dot(axis)))
        })
    };
    let largest =
        [left, Vec3::Y, facing].map(span).iter().fold(1e-9_f32, |most, it| most.max(it.1 - it.0));

    let (width, height) = (3.0 * SIDE, SIDE + 3.0 * TITLE);
    let mut svg = format!(
        r##"<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}" viewBox="0 0 {width} {height}"><style>{STYLE}</style><rect width="100%" height="100%" fill="#fff"/>"##
    );
    for (index, (title, across, up)) in views.into_iter().enumerate() {
        let centre = Vec2::new((index as f32 + 0.5) * SIDE, TITLE + SIDE / 2.0);
        let middle = Vec2::from([across, -up].map(span).map(|(low, high)| (low + high) / 2.0));
        let place = |point: &Vec3| {
            centre
                + (Vec2::new(point.dot(across), -point.dot(up)) - middle) * (SIDE - 2.0 * MARGIN)
                    / largest
        };
        _ = write!(
            svg,
            "\n<text x=\"{}\" y=\"20\" text-anchor=\"middle\">{title}</text>",
            centre.x
        );
        if up == Vec3::Y {
            let floor = place(&(Vec3::Y * skeleton.extent().0)).y;
            let start = centre.x - SIDE / 2.0 + 8.0;
            _ = write!(svg, "\n<path class=\"floor\" d=\"M{start} {floor:.1}h{}\"/>", SIDE - 16.0);
        }
        for (class, lines) in &layers {
            _ = write!(svg, "\n<path class=\"{class}\" d=\"");
            for line in lines {
                for (index, Vec2 { x, y }) in line.iter().map(place).enumerate() {
                    _ = write!(svg, "{}{x:.1} {y:.1}", if index == 0 { 'M' } else { 'L' });
                }
                svg += "h0";
            }
            svg += "\"/>";
        }
    }
    svg + &legend(armature) + "\n</svg>\n"
}

fn layers(skeleton: &Skeleton, points: &[Vec3], armature: Option<&Armature>) -> Vec<Layer> {
    let joints = skeleton.joints();
    let at = |joint: usize| skeleton.rest_matrix(joint).unwrap_or_default().w_axis.truncate();
    let bone = |joint: usize| {
        let parent = joints[joint].parent.filter(|parent| joints[*parent].is_bone);
        parent.into_iter().chain([joint]).map(at).collect()
    };
    let mut layers = vec![
        ("surface", points.iter().map(|point| vec![*point]).collect()),
        ("bones", (0..joints.len()).filter(|joint| joints[*joint].is_bone).map(bone).collect()),
    ];
    let Some(armature) = armature else { return layers };

    let found = armature.settings();
    let turned: Vec<_> = armature.turned_joints().map(at).collect();
    let (chain, eyes) = turned.split_at(found.chain.as_ref().map_or(0, Vec::len));
    let (head, facing) =
        (chain.last().copied().unwrap_or_default(), found.facing.unwrap_or_default());
    let (right, offset) = (facing.cross(Vec3::Y), found.eye_offset.unwrap_or_default());
    let between = head + right * offset.x + Vec3::Y * offset.y + facing * offset.z;
    let length = 0.3 * (skeleton.extent().1 - skeleton.extent().0);
    let tip = between + facing * length;
    let barbs = [right, -right, Vec3::Y, Vec3::NEG_Y]
        .map(|way| vec![tip, tip + (way - 2.0 * facing) * 0.06 * length]);
    let eyes = if eyes.is_empty() { &[between] } else { eyes };
    layers.extend([
        ("chain", vec![chain.to_vec()]),
        ("head", vec![vec![head]]),
        ("facing", barbs.into_iter().chain([vec![between, tip]]).collect()),
        ("eyes", eyes.iter().map(|eye| vec![*eye]).collect()),
    ]);
    layers
}

fn legend(armature: Option<&Armature>) -> String {
    let entry = |class: &str, (x, row): (f32, f32), text: String| {
        let y = SIDE + TITLE * (1.4 + row * 0.8);
        let mark = if class == "facing" { "m-6 0h12" } else { "h0" };
        // XML has no way to write a control character.
        let text = escape(&text.replace(char::is_control, " "));
        format!(
            "\n<path class=\"{class}\" d=\"M{x} {y}{mark}\"/><text x=\"{}\" y=\"{}\">{text}</text>",
            x + 14.0,
            y + 4.5
        )
    };
    let Some(armature) = armature else {
        return entry(
            "bones",
            (20.0, 0.0),
            "No head was chosen, and +Z is taken as its front".into(),
        );
    };
    let found = armature.settings();
    let eyes = found.eyes.as_ref().filter(|eyes| !eyes.is_empty());
    let eyes = eyes.map_or("no bones; it looks from this point".into(), |eyes| eyes.join(", "));
    let facing = super::direction(found.facing.unwrap_or_default());
    entry("head", (20.0, 0.0), format!("head: {}", found.head.as_deref().unwrap_or("")))
        + &entry("eyes", (20.0 + SIDE, 0.0), format!("eyes: {eyes}"))
        + &entry("facing", (20.0, 1.0), format!("facing {facing}: {}", armature.facing_clues()))
}
