//! The faces of an OBJ file. Materials, normals, lines and groups don't block anything.

use eyeline_math::{Vec2, Vec3, is_position};

use crate::level::check_size;
use crate::{ModelError, fail};

/// Cutting up a face takes time that grows with the square of its corners, or worse.
const MOST_CORNERS: usize = 1000;

pub fn triangles(bytes: &[u8]) -> Result<Vec<[Vec3; 3]>, ModelError> {
    let text = eyeline_math::text::decode(bytes);
    let (mut points, mut triangles, mut face) = (Vec::new(), Vec::new(), Vec::new());
    let mut joined = String::new();
    for (index, line) in text.lines().enumerate() {
        let line = line.split('#').next().unwrap_or(line).trim_end();
        // A backslash carries a line on, unless it only ends the name of a folder.
        let is_geometry = !joined.is_empty() || line.starts_with(['v', 'f']);
        if let Some(start) = line.strip_suffix('\\').filter(|_| is_geometry) {
            joined.extend([start, " "]);
            continue;
        }
        joined.push_str(line);
        let mut words = joined.split_whitespace();
        let read = match words.next() {
            Some("v") => point(words).map(|point| points.push(point)),
            Some("f") => {
                corners(words, &points, &mut face).map(|()| cut_up(&mut face, &mut triangles))
            }
            Some("surf") => Err("has a curved surface; export it as polygons".into()),
            _ => Ok(()),
        };
        read.or_else(|problem| fail(format!("line {} {problem}", index + 1)))?;
        check_size(triangles.len())?;
        joined.clear();
    }
    if joined.is_empty() { Ok(triangles) } else { fail("is cut short after a backslash") }
}

fn point<'a>(mut words: impl Iterator<Item = &'a str>) -> Result<Vec3, String> {
    let mut number = || {
        let word = words.next().ok_or("has a vertex with fewer than three numbers")?;
        word.parse::<f32>().map_err(|_| format!("has {word:.40} where a number belongs"))
    };
    Some(Vec3::new(number()?, number()?, number()?))
        .filter(|point| is_position(*point))
        .ok_or_else(|| "has a vertex that is not finite or is beyond 1e12".into())
}

fn corners<'a>(
    words: impl Iterator<Item = &'a str>,
    points: &[Vec3],
    face: &mut Vec<Vec3>,
) -> Result<(), String> {
    face.clear();
    for word in words {
        let number: i64 = (word.split('/').next().unwrap_or(word).parse())
            .map_err(|_| format!("has {word:.40} where the number of a vertex belongs"))?;
        // They count from 1, or back from the last.
        let index = if number < 0 { points.len() as i64 + number } else { number - 1 };
        let point = usize::try_from(index).ok().and_then(|index| points.get(index));
        face.push(*point.ok_or_else(|| {
            format!("uses vertex {number}, and those before it are 1 to {}", points.len())
        })?);
    }
    match face.len() {
        ..3 => Err("has a face with fewer than three corners".into()),
        3..=MOST_CORNERS => Ok(()),
        _ => Err(format!("has a face beyond the limit of {MOST_CORNERS} corners")),
    }
}

/// Cuts off one corner after another. A fan would wall up the doorway of a concave face.
fn cut_up(face: &mut Vec<Vec3>, triangles: &mut Vec<[Vec3; 3]>) {
    let (mut at, mut misses) = (1, 0);
    let flatten = flattener(face);
    while face.len() > 3 {
        let count = face.len();
        let ear = [face[(at + count - 1) % count], face[at % count], face[(at + 1) % count]];
        let [a, b, c] = ear.map(&flatten);
        let holds = |point: &Vec3| {
            let side = |from: Vec2, to: Vec2| (to - from).perp_dot(flatten(*point) - from) >= 0.0;
            !ear.contains(point) && side(a, b) && side(b, c) && side(c, a)
        };
        // A face that crosses itself may have no corner that can go, and then any will do.
        if misses > count || ((b - a).perp_dot(c - b) >= 0.0 && !face.iter().any(holds)) {
            triangles.push(ear);
            face.remove(at % count);
            (at, misses) = (at % count, if misses > count { misses } else { 0 });
        } else {
            (at, misses) = (at + 1, misses + 1);
        }
    }
    triangles.push([face[0], face[1], face[2]]);
}

/// Drops the axis that a face is most nearly square to, so that its corners run anticlockwise.
fn flattener(face: &[Vec3]) -> impl Fn(Vec3) -> Vec2 + use<> {
    let origin = face[0];
    let normal: Vec3 = face.windows(2).map(|edge| (edge[0] - origin).cross(edge[1] - origin)).sum();
    let axis = normal.abs().max_position();
    move |point| {
        let point = point - origin;
        Vec2::new(point[(axis + 1) % 3], point[(axis + 2) % 3] * normal[axis].signum())
    }
}
