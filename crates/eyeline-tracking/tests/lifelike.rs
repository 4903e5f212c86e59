//! What `Lifelike` adds: a head that is never frozen, nods, varied blinks and characters who differ.

use eyeline_math::glam::DVec3;
use eyeline_math::*;
use eyeline_tracking::*;

const RATE: usize = 50;

fn lifelike() -> GazeSettings {
    GazeSettings::default().with_style(Style::Lifelike)
}

fn with_life(life: f64) -> GazeSettings {
    lifelike().with_head(HeadSettings::default().with_life(life))
}

fn partner() -> Option<Target> {
    let facing = Orientation::degrees(180.0, 0.0, 0.0).rotation();
    Some(Target::face(1, Pose::new([0.0, 1.6, -1.3], facing)))
}

fn run(gaze: &mut Gaze, target: Option<Target>, seconds: usize) -> Vec<GazePose> {
    let mut step = || gaze.update(1.0 / RATE as f64, Pose::IDENTITY, &Posture::default(), target);
    (0..seconds * RATE).map(|_| step()).collect()
}

/// A minute, after two seconds in which to settle.
fn minute(
    settings: GazeSettings,
    seed: u64,
    role: Option<Conversation>,
    target: Option<Target>,
) -> Vec<GazePose> {
    let mut gaze = Gaze::new(settings, Rig::default(), seed).unwrap();
    gaze.converse(role);
    run(&mut gaze, target, 62).split_off(2 * RATE)
}

fn head(pose: &GazePose) -> DVec3 {
    let Orientation { yaw, pitch, roll } = pose.head_angles;
    DVec3::from([yaw, pitch, roll].map(Angle::to_degrees))
}

fn deviation(poses: &[GazePose]) -> DVec3 {
    let count = poses.len() as f64;
    let mean = poses.iter().map(head).sum::<DVec3>() / count;
    let squares: DVec3 = poses.iter().map(|pose| (head(pose) - mean) * (head(pose) - mean)).sum();
    (squares / count).map(f64::sqrt)
}

fn speeds(poses: &[GazePose]) -> impl Iterator<Item = f64> {
    poses.windows(2).map(|pair| head(&pair[0]).distance(head(&pair[1])) * RATE as f64)
}

/// How often the head goes down by 1.5 degrees and comes up again, within a second.
fn dips(poses: &[GazePose]) -> usize {
    let pitch: Vec<f64> = poses.iter().map(|pose| head(pose).y).collect();
    let is_dip = |around: &&[f64]| {
        let (before, bottom, after) =
            (&around[..RATE / 2], around[RATE / 2], &around[RATE / 2 + 1..]);
        let rises = |side: &mut dyn Iterator<Item = &f64>| {
            side.take_while(|it| **it > bottom).any(|it| *it >= bottom + 1.5)
        };
        rises(&mut before.iter().rev()) && rises(&mut after.iter())
    };
    pitch.windows(RATE + 1).filter(is_dip).count()
}

#[test]
fn listeners_and_speakers_keep_moving_tilt_and_nod_as_much_as_people() {
    for role in [Conversation::Listening, Conversation::Speaking] {
        for seed in 0..12 {
            let poses = minute(lifelike(), seed, Some(role), partner());
            let still = speeds(&poses).filter(|speed| *speed < 1.0).count();
            assert!(still * 10 < poses.len(), "{role:?} {seed}: {still}");
            assert!((10..=40).contains(&dips(&poses)), "{role:?} {seed}: {}", dips(&poses));
            for part in poses.chunks(15 * RATE) {
                assert!((1.0..8.5).contains(&deviation(part).z), "{role:?} {seed}");
            }
        }
    }
}

#[test]
fn the_head_sways_as_much_as_it_is_told_and_the_eyes_cancel_it() {
    let valve = Some(Target::point(1, [0.0, 1.6, -2.0]));
    for seed in 0..6 {
        let [none, half, whole, triple] = [0.0, 0.5, 1.0, 3.0].map(|life| {
            let poses = minute(with_life(life), seed, None, valve);
            let worst = poses.iter().map(|it| it.error().unwrap().to_degrees()).fold(0.0, f64::max);
            assert!(worst < 1.3, "{seed} {life}: {worst}");
            deviation(&poses)
        });
        assert!(none.max_element() < 0.01, "{none}");
        assert!(whole.min_element() > 0.4 && whole.max_element() < 2.5, "{whole}");
        assert!((whole / half).abs_diff_eq(DVec3::splat(2.0), 0.1), "{whole} {half}");
        assert!((triple / whole).abs_diff_eq(DVec3::splat(3.0), 0.3), "{triple} {whole}");
    }
}

#[test]
fn the_head_is_given_back_to_the_clip_when_its_life_is_turned_off() {
    for settings in [with_life(0.0), GazeSettings::default()] {
        let mut gaze = Gaze::new(lifelike(), Rig::default(), 3).unwrap();
        gaze.converse(Conversation::Listening);
        assert_ne!(run(&mut gaze, None, 5).pop().unwrap().head, Quat::IDENTITY);
        gaze.set_settings(settings).unwrap();
        let poses = run(&mut gaze, None, 3);
        assert!(speeds(&poses).all(|speed| speed < 40.0));
        assert_eq!(poses.last().unwrap().head, Quat::IDENTITY);
    }
}

#[test]
fn on_a_face_the_eyes_do_not_simply_go_back_and_forth() {
    let reversals = |settings: GazeSettings| {
        let poses = minute(settings, 1, None, partner());
        let steps =
            poses.windows(2).map(|pair| f64::from(pair[1].direction.x - pair[0].direction.x));
        let steps: Vec<f64> =
            steps.map(|step| if step.abs() > 0.001 { step.signum() } else { 0.0 }).collect();
        let ways: Vec<f64> =
            steps.chunk_by(|a, b| a == b).map(|run| run[0]).filter(|way| *way != 0.0).collect();
        assert!(ways.len() > 40);
        ways.windows(2).filter(|pair| pair[0] != pair[1]).count() as f64 / ways.len() as f64
    };
    assert!(reversals(GazeSettings::default()) > 0.9);
    assert!(reversals(lifelike()) < 0.75);
}

#[test]
fn some_blinks_are_partial_and_some_double_at_the_rate_that_was_asked_for() {
    let mut gaze = Gaze::new(lifelike(), Rig::default(), 1).unwrap();
    let poses = run(&mut gaze, partner(), 900);
    let (mut blinks, mut partial, mut double) = (0, 0, 0);
    for run in poses.chunk_by(|a, b| (a.blink > 0.0) == (b.blink > 0.0)) {
        let closure = run.iter().map(|pose| pose.blink).fold(0.0, f32::max);
        blinks += usize::from(closure > 0.0);
        partial += usize::from(closure > 0.0 && closure < 0.9);
        double += usize::from(closure == 0.0 && run.len() < RATE / 5);
    }
    assert!((11 * 15..17 * 15).contains(&blinks), "{blinks}");
    assert!((blinks / 10..blinks / 3).contains(&partial), "{partial} of {blinks}");
    assert!((blinks / 25..blinks / 6).contains(&double), "{double} of {blinks}");
}

#[test]
fn a_character_keeps_its_own_pace_from_one_stretch_to_the_next() {
    let paces = (0..16).map(|seed| {
        let mut gaze =
            Gaze::new(lifelike().with_idle(Idle::Explore), Rig::default(), seed).unwrap();
        [(); 2].map(|()| speeds(&run(&mut gaze, None, 150)).sum::<f64>() / (150 * RATE) as f64)
    });
    let mut paces: Vec<_> = paces.collect();
    paces.sort_by(|a, b| a[0].total_cmp(&b[0]));
    let later = |some: &[[f64; 2]]| some.iter().map(|pace| pace[1]).sum::<f64>();
    assert!(later(&paces[12..]) > 1.3 * later(&paces[..4]), "{paces:?}");
}

#[test]
fn with_nothing_to_look_at_the_eyes_wander_about_where_the_clip_faces() {
    let turned = Orientation::degrees(40.0, 0.0, 0.0);
    let posture = Posture::new([0.0, 1.6, 0.0], Quat::IDENTITY, turned.rotation());
    let mut gaze = Gaze::new(lifelike(), Rig::default(), 1).unwrap();
    let mut step = || gaze.update(0.1, Pose::IDENTITY, &posture, None).direction;
    let sights: Vec<Vec3> = (0..600).map(|_| step()).collect();
    let degrees = |from, to| Angle::between(from, to).to_degrees();
    let shifts = sights.windows(2).filter(|pair| degrees(pair[0], pair[1]) > 1.0).count();
    assert!((35..100).contains(&shifts), "{shifts}");
    assert!(sights.iter().all(|sight| degrees(*sight, turned.forward()) < 12.0));

    gaze.set_settings(with_life(0.0)).unwrap();
    assert_eq!(gaze.update(5.0, Pose::IDENTITY, &posture, None).eye, Orientation::ZERO);
}

#[test]
fn a_long_look_down_to_one_side_does_not_leave_the_head_cocked() {
    let valve = Some(Target::point(1, [1.5, 1.0, -1.0]));
    for seed in 0..12 {
        let poses = minute(lifelike(), seed, None, valve);
        let roll = poses.iter().map(|pose| head(pose).z).sum::<f64>() / poses.len() as f64;
        assert!(roll.abs() < 6.0, "{seed}: {roll}");
    }
}
