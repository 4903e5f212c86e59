//! Meshes and levels against closed forms, and their trees against asking every item.

use eyeline_math::*;

fn point(random: &mut Random, size: f64) -> Vec3 {
    Vec3::from([(); 3].map(|()| random.between(-size, size) as f32))
}

fn mesh(triangles: &[[Vec3; 3]]) -> Mesh {
    Mesh::new("", triangles.to_vec()).unwrap()
}

/// Loose triangles, with the slivers, points and doubled faces of a real level among them.
fn soup(random: &mut Random) -> Vec<[Vec3; 3]> {
    let mut triangles = Vec::new();
    for index in 0..200 {
        let a = point(random, 8.0);
        let (b, c) = (a + point(random, 2.0), a + point(random, 2.0));
        triangles.extend(match index % 10 {
            0 => vec![[a, b, a.midpoint(b) + point(random, 1e-6)]],
            1 => vec![[a, a, b], [c, c, c]],
            2 => vec![[a, b, c], [a, c, b]],
            _ => vec![[a, b, c]],
        });
    }
    triangles
}

#[track_caller]
fn close(actual: Option<f32>, expected: Option<f32>) {
    let gap = actual.zip(expected).map(|(actual, expected)| (actual - expected).abs());
    assert!(
        actual == expected || gap.is_some_and(|it| it < 1e-4),
        "{actual:?} is not {expected:?}"
    );
}

#[test]
fn a_ball_stops_at_a_face_an_edge_and_a_corner_from_either_side() {
    let triangle = mesh(&[[Vec3::ZERO, Vec3::X * 4.0, Vec3::Y * 4.0]]);
    for side in [1.0, -1.0] {
        let drop = |x, y| triangle.sweep([x, y, 9.0 * side].into(), [x, y, -side].into(), 5.0);
        close(drop(1.0, 1.0), Some(4.0));
        // Each of these is 3 m off, so a ball of 5 m touches it from 4 m above.
        close(drop(2.0, -3.0), Some(5.0));
        close(drop(-1.8, -2.4), Some(5.0));
        close(drop(2.0, -5.1), None);
    }
}

#[test]
fn a_tree_answers_as_asking_each_triangle_does() {
    let mut random = Random::new(1, "soup");
    let triangles = soup(&mut random);
    let (whole, each) = (mesh(&triangles), Vec::from_iter(triangles.chunks(1).map(mesh)));
    let mut hits = 0;
    for index in 0..400 {
        let (from, to) = (point(&mut random, 10.0), point(&mut random, 10.0));
        let radius = (index % 3) as f32 * 0.2;
        let free = whole.sweep(from, to, radius);
        close(free, each[..].sweep(from, to, radius));
        let distance = |scene: &dyn Scene| scene.nearest(from, 2.0).map(|it| it.distance);
        close(distance(&whole), distance(&&each[..]));

        // A sweep and a distance are worked out apart, so each checks the other.
        let (way, length) = (to - from).normalize_and_length();
        let room = |along: f32| whole.nearest(from + way * along, 99.0).unwrap().distance;
        if room(0.0) > radius {
            assert!(
                (0..50).all(|at| room(free.unwrap_or(length) * at as f32 / 50.0) > radius - 1e-4)
            );
            hits += free.inspect(|free| close(Some(room(*free)), Some(radius))).map_or(0, |_| 1);
        }
    }
    assert!(hits > 100, "{hits}");
}

#[test]
fn no_ray_slips_between_two_triangles_that_share_an_edge() {
    let mut random = Random::new(2, "seams");
    for _ in 0..3000 {
        let [a, b, side, away] = [5.0, 5.0, 5.0, 1000.0].map(|size| point(&mut random, size));
        let (a, b) = (a + away, b + away);
        let pair = mesh(&[[a, b, a + side], [b, a, a - side]]);
        let on_seam = a.lerp(b, random.between(0.2, 0.8) as f32);
        let across = (b - a).cross(side).normalize() * 3.0 + point(&mut random, 1.0);
        assert!(pair.sweep(on_seam + across, on_seam - across, 0.0).is_some(), "{a} {b} {side}");
    }
}

#[test]
fn a_placed_mesh_is_its_triangles_placed() {
    let mut random = Random::new(3, "placed");
    let pose = Pose::new([3.0, -1.0, 2.0], Orientation::degrees(40.0, 10.0, -70.0).rotation());
    let triangles = soup(&mut random);
    let moved = triangles.iter().map(|it| it.map(|corner| pose.to_world(corner * 1.5)));
    let (placed, moved) = (mesh(&triangles).placed(pose, 1.5), mesh(&Vec::from_iter(moved)));
    for _ in 0..200 {
        let (from, to) = (point(&mut random, 12.0), point(&mut random, 12.0));
        close(placed.sweep(from, to, 0.3), moved.sweep(from, to, 0.3));
        let [ours, theirs] = [&placed, &moved].map(|it| it.nearest(from, 99.0).unwrap());
        close(Some(ours.distance), Some(theirs.distance));
        assert!(ours.normal.abs_diff_eq(theirs.normal, 0.01));
    }
}

#[test]
fn a_level_has_the_bits_of_a_list_of_its_solids_however_they_have_moved() {
    let mut random = Random::new(4, "solids");
    let solid = |random: &mut Random| {
        let (at, half) = (point(random, 15.0), point(random, 1.5).abs() + 0.01);
        let turn = Orientation::degrees(random.between(0.0, 90.0), 20.0, 0.0).rotation();
        let shape = if random.chance(0.3) {
            Solid::sphere(Vec3::ZERO, half.x)
        } else {
            Solid::cuboid(-half, half)
        };
        shape.carried_by(Pose::new(at, turn))
    };
    let mut level = Level::new((0..300).map(|_| solid(&mut random)).collect(), Vec::new());
    for index in 0..600 {
        level.set_solid(index / 2, solid(&mut random));
        let (from, to) = (point(&mut random, 16.0), point(&mut random, 16.0));
        let radius = (index % 3) as f32 * 0.2;
        assert_eq!(level.sweep(from, to, radius), level.solids().sweep(from, to, radius));
        assert_eq!(level.nearest(from, 3.0 * radius), level.solids().nearest(from, 3.0 * radius));
    }
}

#[test]
fn the_hash_that_journals_hold_never_changes() {
    const HASH: u64 = 0x29e4_df50_25ce_dfdc;
    let [a, b, c] = [Vec3::ZERO, Vec3::new(1.5, 0.0, -2.0), Vec3::Y];
    assert_eq!(mesh(&[[a, b, c]]).content(), HASH);
    assert_eq!(mesh(&[[-a, b, c]]).content(), HASH);
    assert_ne!(mesh(&[[a, c, b]]).content(), HASH);
}
