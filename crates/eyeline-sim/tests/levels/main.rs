//! Levels: reading their files, measuring in them, and replaying play among them.

mod reading;
mod real;
mod replaying;

use std::path::Path;

use eyeline_sim::{Scenario, Simulator};

/// A floor, and a wall at z = 2.
const ROOM: &str = "v -9 0 9\nv 9 0 9\nv 9 0 -9\nv -9 0 -9\nf 1 2 3 4
v -9 0 2\nv 9 0 2\nv 9 4 2\nv -9 4 2\nf 5 6 7 8\n";

/// One that finds these files by their names, in any folder.
fn with_files(files: &[(&str, &[u8])]) -> Simulator {
    let files =
        Vec::from_iter(files.iter().map(|(name, bytes)| (name.to_string(), bytes.to_vec())));
    Simulator::default().with_files(move |path: &Path| {
        let found = files.iter().find(|(name, _)| path.ends_with(name));
        Ok(found.ok_or(std::io::ErrorKind::NotFound)?.1.clone())
    })
}

fn in_room(text: &str) -> Scenario {
    let simulator = with_files(&[("room.obj", ROOM.as_bytes())]);
    simulator.parse("test.ron", text).unwrap_or_else(|problem| panic!("{problem}"))
}

#[track_caller]
fn passes(scenario: &Scenario) {
    let failures = Vec::from_iter(scenario.run().failures.iter().map(ToString::to_string));
    assert!(failures.is_empty(), "{}", failures.join("\n"));
}

#[test]
fn a_mesh_is_scaled_turned_placed_and_carried() {
    // The wall is 4 m from the file's origin, turned to +X, and moved by 1 m and by 0.5 m more.
    passes(&in_room(
        r#"(duration: 1,
        targets: { "cart": Fixed(position: (0.5, 0, 0)), "hero": Fixed(position: (0, 2, 0)) },
        obstacles: [Mesh(file: "room.obj", scale: 2, yaw: 90, position: (1, 0, 0), parent: "cart")],
        cameras: { "chase": Orbit(target: "hero", yaw: 90, radius: 9, collision: ()) },
        expect: [Always(value: "chase.x", is: 5.3, within: 0.002)])"#,
    ));
}

#[test]
fn clearance_occlusion_and_sight_go_by_the_triangles() {
    passes(&in_room(
        r#"(duration: 2,
        targets: { "hidden": Fixed(position: (0, 2, 5)) },
        obstacles: [Mesh(file: "room.obj")],
        cameras: {
            "facing": Tracking(position: (0, 2, 1), target: "hidden", lens: (near: 0.25)),
            "cutting": FirstPerson(position: (0, 2, 1.95), yaw: 90, lens: (near: 0.25)),
        },
        characters: {
            "blind": (yaw: 180, attention: [("hidden", 1)], gaze: (line_of_sight: true)),
            "seeing": (position: (0, 0, 3), yaw: 180, attention: [("hidden", 1)], gaze: (line_of_sight: true)),
        },
        expect: [
            Always(value: "facing.clearance", is: 0.75),
            Always(value: "cutting.clearance", max: -0.01),
            Metric(value: "facing.unoccluded", max: 0),
            Always(value: "blind.attending", is: ""),
            At(time: 2, value: "seeing.attending", is: "hidden"),
        ])"#,
    ));
}

#[test]
fn rates_that_disagree_blame_the_scene_only_where_it_is_asked() {
    let failure = |collision: &str| {
        let scenario = in_room(&format!(
            r#"(duration: 1, obstacles: [Mesh(file: "room.obj")],
            targets: {{ "hero": Path(points: [(0, (0, 1, -3)), (0.51, (0, 1, 1)), (1, (0, 1, -3))]) }},
            cameras: {{ "chase": Orbit(target: "hero", follow_half_life: 0.1, collision: {collision}) }},
            expect: [SameAtRates(metres: 0.00001)])"#
        ));
        scenario.run().failures[0].to_string()
    };
    assert!(failure("()").contains("likely cause") && !failure("None").contains("likely cause"));
}
