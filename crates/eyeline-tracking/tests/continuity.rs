//! In random scenes the head and eyes never jump, and a look that can be reached settles.

use eyeline_math::*;
use eyeline_tracking::*;

const STYLES: [Style; 2] = [Style::Natural, Style::Lifelike];
const MILLISECOND: f64 = 0.001;
/// Everything moves until then, and stands still afterwards.
const STOPS: f64 = 4.0;

/// A target that darts and circles near a character who walks and spins.
struct Scene {
    /// Each second's places of the target and of the feet, and the body's yaw.
    keys: Vec<(Vec3, Vec3, f64)>,
    /// The radius and the degrees a second of a circle that the target adds.
    circle: (f32, f64),
}

impl Scene {
    fn new(random: &mut Random) -> Self {
        let mut pick = |choices: [f64; 3]| choices[random.bits() as usize % 3];
        let (reach, stride, spin) =
            (pick([0.3, 1.0, 5.0]), pick([0.0, 0.5, 3.0]), pick([0.0, 90.0, 400.0]));
        let circle = (pick([0.0, 0.3, 1.5]) as f32, pick([90.0, -300.0, 700.0]));
        let mut within = |most: f64| random.between(-most, most);
        let mut key = || {
            let feet = Vec3::new(within(stride) as f32, 0.0, within(stride) as f32);
            let offset = [within(reach), 1.6 + within(reach / 2.0), within(reach)];
            (feet + Vec3::from(offset.map(|it| it as f32)), feet, within(spin))
        };
        Self { keys: (0..=STOPS as usize + 1).map(|_| key()).collect(), circle }
    }

    fn at(&self, time: f64) -> (Vec3, Pose) {
        let time = time.min(STOPS);
        let (from, to) = (self.keys[time as usize], self.keys[time as usize + 1]);
        // Each move takes 0.6 s at a steady speed, so it starts and stops at once.
        let share = ((time.fract() - 0.4) / 0.6).max(0.0);
        let round = Orientation::degrees(self.circle.1 * time, 0.0, 0.0).forward() * self.circle.0;
        let heading = Orientation::degrees(from.2 + (to.2 - from.2) * share, 0.0, 0.0);
        (
            from.0.lerp(to.0, share as f32) + round,
            Pose::new(from.1.lerp(to.1, share as f32), heading.rotation()),
        )
    }
}

/// The degrees by which the eyes moved in the head, and the head on the body.
fn steps(before: &GazePose, after: &GazePose) -> (f64, f64) {
    let step =
        |a: Orientation, b: Orientation| Angle::between(a.forward(), b.forward()).to_degrees();
    let roll = (after.head_angles.roll - before.head_angles.roll).to_degrees().abs();
    (step(before.eye, after.eye), step(before.head_angles, after.head_angles).max(roll))
}

/// Runs at `rate` and looks at every millisecond. Returns the largest steps, with their times.
fn watch(
    gaze: &mut Gaze,
    rate: f64,
    seconds: f64,
    scene: impl Fn(f64) -> (Vec3, Pose),
) -> [(f64, f64); 2] {
    let (mut last, mut largest) = (gaze.pose(), [(0.0, 0.0); 2]);
    for frame in 0..(seconds * rate) as u32 {
        let start = f64::from(frame) / rate;
        let (position, root) = scene(start + 1.0 / rate);
        let targets = [Target::face(1, Pose::at(position))];
        let surroundings = Surroundings::new(&targets).with_focus(1, Effort::Usual);
        let instants = (1..=(1000.0 / rate) as u32).map(|index| f64::from(index) * MILLISECOND);
        gaze.update_sampled(
            1.0 / rate,
            root,
            &Posture::default(),
            &surroundings,
            instants,
            |at, pose| {
                let (eyes, head) = steps(&std::mem::replace(&mut last, *pose), pose);
                for (largest, step) in largest.iter_mut().zip([eyes, head]) {
                    *largest = if step > largest.0 { (step, start + at) } else { *largest };
                }
            },
        );
    }
    largest
}

#[test]
fn nothing_jumps_and_every_reachable_look_settles() {
    let scenes = std::env::var("EYELINE_SCENES").map_or(120, |count| count.parse().unwrap());
    let mut reachable = 0;
    for (seed, style) in (0..scenes).flat_map(|seed| STYLES.map(|style| (seed, style))) {
        let mut random = Random::new(seed, "scene");
        let scene = Scene::new(&mut random);
        let mut settings = GazeSettings::default().with_style(style);
        settings.lost = if random.chance(0.3) { Lost::Hold } else { Lost::Return };
        settings.idle = if random.chance(0.3) { Idle::Explore } else { Idle::Rest };
        if random.chance(0.3) {
            settings.vision = Range::degrees(180.0, 180.0, 90.0, 90.0);
        }
        let rate = [25.0, 50.0, 125.0, 1000.0][seed as usize % 4];
        let mut gaze = Gaze::new(settings, Rig::default(), seed).unwrap();
        let [eyes, head] = watch(&mut gaze, rate, STOPS + 3.0, |time| scene.at(time));
        // A saccade, the reflex and the head can add up to 1,550 degrees a second.
        assert!(eyes.0 < 1.55 && head.0 < 0.301, "{style:?}, seed {seed}: {eyes:?} {head:?}");

        let (position, root) = scene.at(STOPS);
        let sight = root.to_local(position) - Posture::default().eyes;
        let bearing = Orientation::ZERO.facing(sight);
        if sight.length() > 0.15
            && Range::degrees(95.0, 95.0, 65.0, 75.0).reach(bearing.yaw, bearing.pitch) < 1.0
        {
            reachable += 1;
            for _ in 0..50 {
                let pose =
                    gaze.update(0.04, root, &Posture::default(), Some(Target::point(1, position)));
                let error = pose.error().unwrap().to_degrees();
                assert!(error < 2.0, "{style:?}, seed {seed}: {error} at {bearing:?}");
            }
        }
    }
    assert!(reachable * 2 > scenes, "{reachable}");
}

#[test]
fn a_change_of_style_or_detail_moves_neither_head_nor_eyes() {
    let styles = [Style::Smooth].into_iter().chain(STYLES).collect::<Vec<_>>();
    for seed in 0..150 {
        let mut random = Random::new(seed, "switch");
        let mut within = |most: f64| random.between(-most, most);
        let bearing = Orientation::degrees(within(100.0), within(65.0), 0.0);
        let target = Target::point(1, Posture::default().eyes + bearing.forward() * 2.0);
        let clip = Orientation::degrees(within(30.0), within(20.0), within(10.0)).rotation();
        let posture = Posture::new(
            [0.0, 1.6, 0.0],
            Quat::IDENTITY,
            if seed % 2 == 0 { clip } else { Quat::IDENTITY },
        );
        let mut settings = GazeSettings::default();
        settings.eyes.offset = Orientation::degrees(within(3.0), within(3.0), 0.0);
        settings.head.offset = Orientation::degrees(0.0, within(8.0), within(5.0));
        let mut gaze = Gaze::new(settings.clone(), Rig::default(), seed).unwrap();
        for _ in 0..12 {
            let before =
                gaze.update(random.between(0.05, 1.0), Pose::IDENTITY, &posture, Some(target));
            settings.style = styles[random.bits() as usize % styles.len()];
            gaze.set_settings(settings.clone()).unwrap();
            gaze.set_detail(if random.chance(0.2) { Detail::HeadOnly } else { Detail::Full });
            let (eyes, head) =
                steps(&before, &gaze.update(1e-5, Pose::IDENTITY, &posture, Some(target)));
            assert!(eyes < 0.05 && head < 0.05, "seed {seed}: {eyes} and {head}");
        }
    }
}

#[test]
fn a_teleport_that_turns_the_body_leaves_the_eyes_as_they_are_and_they_then_find_the_target() {
    let targets = [Target::point(1, [1.0, 1.6, -2.0])];
    let (surroundings, posture) =
        (Surroundings::new(&targets).with_focus(1, Effort::Usual), Posture::default());
    let mut gaze = Gaze::new(GazeSettings::default(), Rig::default(), 1).unwrap();
    let before = gaze.update_among(3.0, Pose::IDENTITY, &posture, &surroundings);
    let turned = Pose::new(Vec3::X, Orientation::degrees(50.0, 0.0, 0.0).rotation());
    assert!(steps(&before, &gaze.teleport(turned, &posture, &surroundings)).0 < 0.001);
    assert!(
        gaze.update_among(1.5, turned, &posture, &surroundings).error().unwrap().to_degrees() < 1.3
    );
}
