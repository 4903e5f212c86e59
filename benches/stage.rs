//! One 60 Hz frame of a stage with 1,000 characters, whom the game moves and animates.
//!
//! It uses nothing that the first release lacks, so it can be timed against that too.

use eyeline::prelude::*;
use eyeline::stage::Part;

use crate::people::{DT, Scene};

pub const PEOPLE: usize = 1_000;

/// Each walks its own way and looks at a part of its own. With `in_pairs`, every two face and look
/// at each other.
pub fn walkers(scene: &Scene, in_pairs: bool) -> impl FnMut() {
    let mut settings = StageSettings::default();
    let (person, thing) =
        (|index| format!("person {index:04}"), |index| format!("thing {index:04}"));
    for index in 0..PEOPLE {
        let look_at = if in_pairs { person(index ^ 1) } else { thing(index) };
        let character = CharacterSettings::default().with_look_at(look_at);
        settings.parts.insert(person(index), character.into());
        settings
            .parts
            .extend((!in_pairs).then(|| (thing(index), Part::from(MovedSettings::default()))));
    }
    let mut stage = Stage::new(settings).unwrap();
    let ids = Vec::from_iter(
        (0..PEOPLE).map(|it| (stage.id(&person(it)).unwrap(), stage.id(&thing(it)))),
    );
    let mut frame = 0;
    move || {
        frame += 1;
        for (index, (person, thing)) in ids.iter().enumerate() {
            let mut now = scene.at(frame, if in_pairs { index & !1 } else { index });
            if in_pairs && index % 2 == 1 {
                let about = Quat::from_xyzw(0.0, 1.0, 0.0, 0.0);
                now.root = Pose::new(now.target.position.with_y(0.0), now.root.rotation * about);
            }
            stage.move_to(*person, now.root).unwrap();
            stage.animate(*person, *now.posture).unwrap();
            thing.iter().for_each(|thing| stage.move_to(*thing, now.target.position).unwrap());
        }
        stage.advance_to(frame as f64 * DT, &OpenSpace);
    }
}
