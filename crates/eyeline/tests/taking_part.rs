//! Characters that turn, walk and talk on a stage, and what it tells of them.

use eyeline::prelude::*;
use eyeline::settings::from_str;

fn stage(parts: &str, events: &str) -> Stage {
    let mut stage = Stage::new(from_str(&format!("(parts: {{ {parts} }})")).unwrap()).unwrap();
    for (time, command) in from_str::<Events>(&format!("([{events}])")).unwrap().0 {
        stage.push(time, command).unwrap();
    }
    stage
}

#[derive(serde::Deserialize)]
struct Events(Vec<(f64, Command)>);

impl eyeline::math::Validate for Events {}

/// Runs on to `end` at 50 Hz, and gives each notice with its time.
fn run(stage: &mut Stage, end: f64, mut each: impl FnMut(&Stage)) -> Vec<(f64, Notice)> {
    let mut notices = Vec::new();
    while stage.time() < end - 1e-9 {
        stage.advance_to(stage.time() + 0.02, &OpenSpace);
        notices.extend(stage.notices().iter().map(|notice| (stage.time(), *notice)));
        each(stage);
    }
    notices
}

#[test]
fn what_rides_a_character_turns_with_it_and_the_turn_is_told() {
    let mut stage = stage(
        r#""her": Character(gaze: (body: ())), "badge": Moved(parent: "her", position: (0, 1, -1)), "it": Moved(position: (3, 1.6, 0))"#,
        r#"(0, Face("her", "it"))"#,
    );
    let [her, badge] = ["her", "badge"].map(|name| stage.id(name).unwrap());
    let notices = run(&mut stage, 3.0, |stage| {
        let forward = Pose::new(Vec3::Y, stage.gaze(her).unwrap().root).to_world(Vec3::NEG_Z);
        assert!(stage.pose(badge).position.distance(forward) < 1e-3);
    });
    assert!(stage.pose(badge).position.distance(Vec3::new(1.0, 1.0, 0.0)) < 1e-3);
    let turns = Vec::from_iter(notices.iter().filter_map(|(_, notice)| match notice {
        Notice::TurnStarted(_, by) => Some(by.to_degrees().round()),
        Notice::TurnEnded(_) => Some(0.0),
        _ => None,
    }));
    assert_eq!(turns, [-90.0, 0.0]);
}

#[test]
fn a_walk_is_smooth_through_a_change_of_path_a_shift_and_a_save_with_any_up() {
    for (up, first, last) in [("Y", "(0, 0, 5)", "(3, 0, 1)"), ("Z", "(0, -5, 0)", "(3, -1, 0)")] {
        let mut stage = stage(
            &format!(
                r#""her": Character(up: {up}, look_at: "it", gaze: (body: ())), "it": Moved(position: (-3, 1, 1))"#
            ),
            &format!(
                r#"(3, Walk("her", (through: [{first}]))), (6, Walk("her", (through: [{last}]))), (7, ShiftOrigin(9, 0, 0))"#
            ),
        );
        let her = stage.id("her").unwrap();
        let mut before = (stage.pose(her), Vec3::ZERO);
        run(&mut stage, 7.0, |stage| {
            let (pose, step) = (stage.pose(her), stage.pose(her).position - before.0.position);
            let is_shift = step.x > 8.0;
            assert!(
                is_shift || step.length() < 1.21 * 0.02 && step.distance(before.1) < 0.002,
                "{}",
                stage.time()
            );
            assert!(
                Angle::between(pose.forward(), before.0.forward()).to_degrees() < 4.1,
                "{}",
                stage.time()
            );
            before = (pose, step);
        });
        let mut copy: Stage = ron::from_str(&ron::to_string(&stage).unwrap()).unwrap();
        assert_eq!(run(&mut copy, 14.0, |_| {}), run(&mut stage, 14.0, |_| {}));
        assert_eq!(copy.gaze(her), stage.gaze(her));
        let end = ron::from_str::<Vec3>(last).unwrap() + Vec3::X * 9.0;
        assert!(stage.local_pose(her).unwrap().position.distance(end) < 1e-4);
    }
}

#[test]
fn a_path_that_is_given_again_in_every_frame_is_walked_as_if_given_once() {
    for end in [Vec3::new(4.0, 0.0, 0.0), Vec3::new(0.5, 0.0, 4.0), Vec3::new(0.0, 1.0, -4.0)] {
        let walk = Command::Walk("her".into(), WalkSettings::default().with_through([end]));
        let mut stages = [(); 2].map(|()| stage(r#""her": Character()"#, ""));
        let her = stages[0].id("her").unwrap();
        stages[0].push(0.0, walk.clone()).unwrap();
        for frame in 1..400 {
            stages[1].push(0.0, walk.clone()).unwrap();
            stages.iter_mut().for_each(|it| it.advance_to(f64::from(frame) * 0.02, &OpenSpace));
            let [once, often] = stages.each_ref().map(|it| it.pose(her));
            assert!(once.position.distance(often.position) < 0.02, "{end} at {frame}");
            assert!(
                Angle::between(once.forward(), often.forward()).to_degrees() < 1.0,
                "{end} at {frame}"
            );
        }
        assert!(stages[1].local_pose(her).unwrap().position.distance(end) < 1e-3);
    }
}

#[test]
fn listeners_follow_a_mention_and_others_do_not() {
    let mut stage = stage(
        r#""her": Character(position: (0, 0, -2), yaw: 180), "it": Moved(position: (2, 1, -2)),
           "listener": Character(attention: [("her", 1)]), "watcher": Character(position: (1, 0, 0), look_at: "her"),
           "stranger": Character(position: (-1, 0, 0))"#,
        r#"(0, Converse("listener", Listening)), (1, Mention("her", "it"))"#,
    );
    let (it, notices) = (stage.id("it"), run(&mut stage, 5.0, |_| {}));
    let looks = |name| {
        let notice = Notice::Attending(stage.id(name).unwrap(), it);
        notices.iter().find(|it| it.1 == notice).map(|it| it.0)
    };
    assert!(looks("her").unwrap() < 1.05 && looks("stranger").is_none());
    for name in ["listener", "watcher"] {
        assert!((1.3..2.2).contains(&looks(name).unwrap()));
        assert_eq!(stage.attending(stage.id(name).unwrap()), stage.id("her"));
    }
}

#[test]
fn a_player_who_is_a_person_is_listened_to() {
    let mut stage = stage(
        r#""her": Character(gaze: (talk: ())), "player": Headset(position: (1, 1.6, -2))"#,
        r#"(0, Person("player", true)), (0, Converse("player", Speaking)), (0, Converse("her", Listening))"#,
    );
    run(&mut stage, 1.0, |_| {});
    assert_eq!(stage.attending(stage.id("her").unwrap()), stage.id("player"));
}

#[test]
fn a_trainees_looks_are_told_with_their_length() {
    let mut stage = stage(
        r#""her": Character(position: (0, 0, -3), trainee: "you"), "you": Headset(position: (0, 1.6, 0)), "it": Moved(position: (3, 1.6, 0))"#,
        r#"(1, Mention("her", "it"))"#,
    );
    let [her, you, it] = ["her", "you", "it"].map(|name| stage.id(name).unwrap());
    let mut told = Vec::new();
    // A flick of 0.1 s does not break a look.
    for (end, yaw) in [(1.0, 0.0), (1.1, 40.0), (2.0, 5.0), (5.0, -85.0), (6.0, 170.0)] {
        let turn = Orientation::degrees(yaw, 0.0, 0.0).rotation();
        stage.move_to(you, Pose::new([0.0, 1.6, 0.0], turn)).unwrap();
        told.extend(run(&mut stage, end, |_| {}).into_iter().filter_map(
            |(_, notice)| match notice {
                Notice::TraineeLooks(_, at) => Some((at, 0.0)),
                Notice::TraineeLooksAway(_, at, seconds) => {
                    Some((at, (seconds * 5.0).round() / 5.0))
                }
                _ => None,
            },
        ));
        if end == 5.0 {
            assert!(
                stage
                    .trainee_look(her)
                    .is_some_and(|(at, seconds)| at == it && (seconds - 3.0).abs() < 0.06)
            );
        }
    }
    assert_eq!(told, [(her, 0.0), (her, 2.0), (it, 0.0), (it, 3.0)]);
}

/// The reference is the documented order: separate gazes, updated one by one in the order of the names.
#[test]
fn many_characters_who_look_at_each_other_take_turns_by_name() {
    use eyeline::math::{Random, hash_name, quat};

    const COUNT: usize = 150;
    let name = |index: usize| format!("c{index:03}");
    let mut random = Random::new(1, "who");
    // Pairs, a chain, and anyone at all.
    let watched: [usize; COUNT] = std::array::from_fn(|index| match index {
        0..60 => index ^ 1,
        60..80 => index - 1,
        _ => (index + 1 + random.bits() as usize % (COUNT - 1)) % COUNT,
    });
    let root = |index: usize, frame: usize| {
        let place = [(index / 2) as f32 * 0.3 + frame as f32 * 0.01, 0.0, (index % 2) as f32 * 2.0];
        let yaw = if index.is_multiple_of(2) { 180.0 } else { 0.0 } + frame as f64 * 0.8;
        Pose::new(place, Orientation::degrees(yaw, 0.0, 0.0).rotation())
    };
    let mut settings = StageSettings::default();
    for (index, other) in watched.into_iter().enumerate() {
        let character = CharacterSettings::default().with_position(root(index, 0).position);
        settings = settings.with_part(name(index), character.with_look_at(name(other)));
    }
    let mut stage = Stage::new(settings).unwrap();
    let ids = Vec::from_iter((0..COUNT).map(|index| stage.id(&name(index)).unwrap()));
    let seed = |index| Random::new(0, &name(index)).bits();
    let mut gazes = Vec::from_iter(
        (0..COUNT)
            .map(|index| Gaze::new(GazeSettings::default(), Rig::default(), seed(index)).unwrap()),
    );

    let (posture, mut contacts) = (Posture::default(), 0);
    for frame in 0..90 {
        let (before, time) = (stage.time(), frame as f64 / 60.0);
        let root =
            |index| if frame == 0 { Pose::at(root(index, 0).position) } else { root(index, frame) };
        if frame > 0 {
            (0..COUNT).for_each(|index| stage.move_to(ids[index], root(index)).unwrap());
            stage.advance_to(time, &OpenSpace);
        }
        let mut expected = Vec::new();
        for (index, other) in watched.into_iter().enumerate() {
            let (theirs, key) = (gazes[other].pose(), hash_name(&name(other)));
            let face = Pose::new(
                root(other).to_world(posture.eyes),
                quat::mul(root(other).rotation, theirs.head),
            );
            let targets = [Target::face(key, face).with_interest(0.0)];
            let surroundings = Surroundings::new(&targets).with_focus(key, Effort::Usual);
            let pose = match frame {
                0 => gazes[index].teleport(root(index), &posture, &surroundings),
                _ => gazes[index].update_among(time - before, root(index), &posture, &surroundings),
            };
            assert_eq!(stage.gaze(ids[index]), Some(pose), "{index} in frame {frame}");
            expected.extend(
                pose.eye_contact_changed
                    .then_some(Notice::EyeContact(ids[index], pose.eye_contact)),
            );
        }
        let given = stage.notices().iter().filter(|it| matches!(it, Notice::EyeContact(..)));
        assert_eq!(Vec::from_iter(given.copied()), expected);
        contacts += expected.len();
    }
    assert!(contacts > 40, "{contacts}");
}
