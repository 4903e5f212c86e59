//! Play among meshes, which journals and saves know only by content.

use eyeline::journal::Journal;
use eyeline::prelude::*;
use eyeline_math::Mesh;

use crate::{ROOM, with_files};

fn room() -> Mesh {
    with_files(&[("room.obj", ROOM.as_bytes())]).mesh("room.obj").unwrap()
}

/// A hero who backs into the wall while the camera swings.
fn stage(obstacles: &str) -> Stage {
    let settings = format!(
        r#"(obstacles: [{obstacles}], parts: {{
            "hero": Walker(position: (0, 0, -2), camera: "chase", speed: 3, solid: ()),
            "chase": Orbit(target: "hero", height: 1.5, collision: (avoid: ())),
        }})"#
    );
    let mut stage = Stage::new(eyeline::settings::from_str(&settings).unwrap()).unwrap();
    stage.push(0.1, InputEvent::Press(Button::KeyS)).unwrap();
    stage.push(1.0, InputEvent::LookStick(0.4, 0.0)).unwrap();
    stage
}

fn view(stage: &Stage) -> View {
    stage.view(stage.id("chase").unwrap()).unwrap()
}

fn play(stage: &mut Stage, scene: &dyn Scene) -> Vec<View> {
    let frame = |frame: u32| {
        stage.advance_to(stage.time() + 0.007 + 0.004 * f64::from(frame % 5), scene);
        view(stage)
    };
    (0..100).map(frame).collect()
}

#[test]
fn a_journal_replays_exactly_with_the_same_triangles_and_refuses_others() {
    let mut own = stage(r#"Mesh(file: "room.obj")"#);
    own.set_mesh("room.obj", &room()).unwrap();
    let of_game = room().placed(Pose::at([0.0, 0.0, -0.5]), 1.2);
    for (mut stage, scene) in [(own, &OpenSpace as &dyn Scene), (stage(""), &of_game)] {
        stage.settle(scene);
        play(&mut stage, scene);
        let file = tempfile::NamedTempFile::new().unwrap();
        stage.record(file.reopen().unwrap()).unwrap();
        let played = play(&mut stage, scene);
        assert!(played[0].distance().unwrap() < 2.0);
        let bytes = std::fs::read(file.path()).unwrap();

        let (journal, mut replayed) = (Journal::parse(&bytes).unwrap(), Vec::new());
        assert!(journal.replay(Default::default(), |_| ()).is_err());
        journal.with_mesh(room()).replay(Default::default(), |it| replayed.push(view(it))).unwrap();
        assert_eq!(replayed, played);
    }
}

#[test]
fn a_save_goes_on_exactly_once_it_has_its_mesh_again() {
    let mut stage = stage(r#"Mesh(file: "room.obj")"#);
    stage.set_mesh("room.obj", &room()).unwrap();
    play(&mut stage, &OpenSpace);
    let mut copy: Stage = serde_json::from_str(&serde_json::to_string(&stage).unwrap()).unwrap();
    assert_eq!(copy.missing_meshes(), ["room.obj"]);

    let other = Mesh::new("room.obj", room().triangles()[1..].to_vec()).unwrap();
    assert!(copy.set_mesh("room.obj", &other).unwrap_err().to_string().contains("other triangles"));
    copy.restore_mesh(&room());
    assert_eq!(play(&mut copy, &OpenSpace), play(&mut stage, &OpenSpace));
}
