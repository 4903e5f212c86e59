//! One frame of an avoiding camera in a real level, and of a query among many boxes.

use std::hint::black_box;
use std::path::Path;

use eyeline_camera::{Orbit, OrbitSettings, View};
use eyeline_math::{Intent, Level, Mesh, Scene, Solid, TurnRate, Vec3};
use eyeline_sim::Simulator;

use crate::race::{Goal, Races};

const CHASE: &str = "Orbit(radius: 3.5, pitch: -12, height: 1.5, shoulder: (0.4, 0),
    follow_half_lives: (0.05, 0.2, 0.1), recenter: (), collision: (avoid: (), min_distance: 0.5))";

pub fn all(races: &mut Races) {
    let [few, many] = [10_u16, 10_000].map(|count| {
        let far = (0..count).map(|index| {
            Vec3::new(f32::from(index % 100), 0.0, f32::from(index / 100)) * 3.0 + 50.0
        });
        let walls = far
            .map(|at| Solid::cuboid(at, at + 1.0))
            .chain([Solid::cuboid([-5.0, 0.0, 2.0], [5.0, 3.0, 3.0])]);
        Level::new(walls.collect(), Vec::new())
    });
    let (name, still) = ("level: 10,000 distant boxes, 10", [Vec3::ZERO]);
    races.run(name, Goal::AtMost(2.0), 1, follow(&many, &still), follow(&few, &still));

    let Some(data) = std::env::var_os("EYELINE_DATA") else { return };
    let folder = Path::new(&data).join("levels");
    let level = Simulator::default().mesh(folder.join("zdm2.glb")).unwrap();
    let route = std::fs::read_to_string(folder.join("zdm2_scale_1.3.tum")).unwrap();
    let feet = |line: &str| {
        Vec3::from_slice(&Vec::from_iter(line.split(' ').skip(1).map(|it| it.parse().unwrap())))
    };
    let route: Vec<_> = route.lines().map(feet).collect();
    let finer = Mesh::new("", level.triangles().iter().flat_map(in_ten).collect()).unwrap();
    let (finer, level) = (finer.scaled(1.3), level.scaled(1.3));
    let (name, goal) = ("level: ten times the triangles", Goal::AtMost(2.0));
    if let Some(frame) = races.run(name, goal, 1, follow(&finer, &route), follow(&level, &route)) {
        races.note("level: percent of a 60 Hz frame", frame * 60.0 * 100.0, Goal::AtMost(1.0));
    }
}

/// A frame along `route`, with the stick swinging the camera for one second in four.
fn follow<'a>(scene: &'a dyn Scene, route: &'a [Vec3]) -> impl FnMut() -> View + 'a {
    let settings: OrbitSettings = eyeline::settings::from_str(CHASE).unwrap();
    let (mut camera, mut frame) = (Orbit::new(settings, route[0]).unwrap(), 0);
    move || {
        frame += 1;
        let rate = if frame % 240 < 60 { 150.0 } else { 0.0 };
        let intent = Intent::default().with_look_rate(TurnRate::degrees_per_second(rate, 0.0, 0.0));
        camera.update(black_box(1.0 / 60.0), route[frame % route.len()], intent, scene)
    }
}

/// The same surface as ten triangles, so that the added ones are as near the camera as any.
fn in_ten(&[a, b, c]: &[Vec3; 3]) -> Vec<[Vec3; 3]> {
    let at = |i: u8, j: u8| a + (b - a) * (f32::from(i) / 3.0) + (c - a) * (f32::from(j) / 3.0);
    let mut pieces = Vec::new();
    for (i, j) in (0..3).flat_map(|i| (0..3 - i).map(move |j| (i, j))) {
        pieces.push([at(i, j), at(i + 1, j), at(i, j + 1)]);
        pieces.extend((i + j < 2).then(|| [at(i + 1, j), at(i + 1, j + 1), at(i, j + 1)]));
    }
    let [a, b, c] = pieces.swap_remove(0);
    pieces.extend([[a, b, b.midpoint(c)], [a, b.midpoint(c), c]]);
    pieces
}
