//! Where a camera takes a frame in one step or a few, it goes where very many small steps take it.

use eyeline_camera::*;
use eyeline_math::*;

use crate::IDLE;

const DT: f64 = 1.0 / 30.0;

/// A target that weaves about at up to `speed`, and stops and starts.
fn weaving(random: &mut Random, speed: f64) -> impl Fn(u32) -> Vec3 + use<> {
    let waves =
        [1.0, 0.2, 0.6].map(|size| (size, random.between(0.5, 2.5), random.between(0.0, 6.0)));
    move |frame| {
        let time = f64::from(frame) * DT;
        let time = time.min(2.0) + (time - 3.0).max(0.0);
        let along = |(size, pace, phase): (f64, f64, f64)| {
            size * speed / pace * libm::sin(pace * time + phase)
        };
        Vec3::from(waves.map(|wave| along(wave) as f32))
    }
}

/// The most millimetres and degrees by which five seconds at 30 Hz differ from the same motion with
/// each frame cut into `pieces`. `step` is given a camera, the seconds of the step, the frame, and the
/// share of that frame at which the step ends.
fn miss<C: Clone>(
    camera: C,
    pieces: u8,
    step: impl Fn(&mut C, f64, u32, f32) -> View,
) -> (f32, f64) {
    let (mut whole, mut cut, mut worst) = (camera.clone(), camera, (0.0_f32, 0.0_f64));
    for frame in 0..150 {
        let one = step(&mut whole, DT, frame, 1.0);
        let (mut other, dt) = (one, DT / f64::from(pieces));
        for piece in 1..=pieces {
            other = step(&mut cut, dt, frame, f32::from(piece) / f32::from(pieces));
        }
        let turn = quat::angle_between(one.pose().rotation, other.pose().rotation).to_degrees();
        worst = (worst.0.max(one.position.distance(other.position) * 1e3), worst.1.max(turn));
    }
    worst
}

#[track_caller]
fn assert_within(most: (f32, f64), run: impl Fn(&mut Random) -> (f32, f64)) {
    let misses = Vec::from_iter((0..40).map(|seed| run(&mut Random::new(seed, "long steps"))));
    for (seed, miss) in misses.into_iter().enumerate() {
        assert!(miss.0 <= most.0 && miss.1 <= most.1, "seed {seed}: {miss:?}");
    }
}

#[test]
fn tracking_obeys_the_equation_of_its_spring() {
    assert_within((0.0, 0.0001), |random| {
        let (half_life, damping) = (random.between(0.03, 0.5), random.between(0.3, 2.0));
        // Behind the camera too, where the yaw passes 180 degrees.
        let middle = Vec3::new(0.0, 2.0, if random.chance(0.5) { 14.0 } else { -14.0 });
        let path = weaving(random, 10.0);
        let settings = TrackingSettings::default().with_half_life(half_life).with_damping(damping);
        let mut camera = Tracking::new(settings, middle + path(0)).unwrap();
        let Orientation { yaw, pitch, .. } = camera.view().angles;
        let (mut aim, mut speed, mut worst) = ([yaw, pitch], [Angle::ZERO; 2], 0.0_f64);
        let (frequency, dt) = (1.678_346_99 / half_life, DT / 500.0);
        for frame in 0..60 {
            let [from, to] = [frame, frame + 1].map(|it| (middle + path(it)).as_dvec3());
            // The leapfrog method, with the damping taken at the middle of each step.
            for step in 0..500 {
                let at = from.lerp(to, (f64::from(step) + 0.5) / 500.0);
                let goal = [
                    Angle::atan2(-at.x, -at.z).nearest_to(aim[0]),
                    Angle::atan2(at.y, libm::hypot(at.x, at.z)),
                ];
                for axis in 0..2 {
                    aim[axis] += speed[axis] * (dt / 2.0);
                    let (pull, fade) = (
                        (goal[axis] - aim[axis]) * (frequency * frequency * dt),
                        damping * frequency * dt,
                    );
                    speed[axis] = (speed[axis] * (1.0 - fade) + pull) / (1.0 + fade);
                    aim[axis] += speed[axis] * (dt / 2.0);
                }
            }
            let angles = camera.update(DT, to.as_vec3()).angles;
            worst = worst
                .max(((angles.yaw - aim[0]).abs() + (angles.pitch - aim[1]).abs()).to_degrees());
        }
        (0.0, worst)
    });
}

#[test]
fn tracking_with_zones_and_a_speed_limit() {
    assert_within((0.0, 0.005), |random| {
        let mut pair =
            |min, max| Vec2::new(random.between(min, max) as f32, random.between(min, max) as f32);
        let framing = FramingSettings::default().with_screen(pair(-0.3, 0.3));
        let framing =
            framing.with_dead_zone(pair(-0.05, 0.2).max(Vec2::ZERO)).with_soft_zone(pair(0.2, 0.6));
        let settings = TrackingSettings::default()
            .with_position([0.0, random.between(0.0, 10.0) as f32, 14.0])
            .with_half_life(random.between(0.05, 0.6))
            .with_damping(random.between(0.5, 1.5))
            .with_max_speed(random.chance(0.3).then_some(30.0))
            .with_framing(framing);
        let path = weaving(random, 10.0);
        miss(Tracking::new(settings, path(0)).unwrap(), 32, |camera, dt, frame, share| {
            camera.update(dt, path(frame).lerp(path(frame + 1), share))
        })
    });
}

#[test]
fn an_orbit_behind_a_car_that_turns_climbs_and_leans() {
    assert_within((1.0, 0.02), |random| {
        let mut half_life = || random.chance(0.6).then(|| random.between(0.0, 0.4));
        let heading = HeadingSettings::default().with_pitch(half_life()).with_roll(half_life());
        let settings = OrbitSettings::default().with_heading(heading).with_follow_half_life(0.1);
        let settings = settings.with_recenter(RecenterSettings::default().with_delay(0.5));
        let (path, turns) = (weaving(random, 10.0), weaving(random, 80.0));
        let pose = |frame| {
            let turn = turns(frame).as_dvec3();
            Pose::new(path(frame), Orientation::degrees(turn.x, turn.y, turn.z / 2.0).rotation())
        };
        let mut camera = Orbit::new(settings, path(0)).unwrap();
        camera.step(0.0, &Context::new(&[Subject::teleported_to(pose(0))]));
        camera.set_view(ViewChange::default().with_yaw(Angle::degrees(70.0))).unwrap();
        miss(camera, 32, |camera, dt, frame, share| {
            camera.step(dt, &Context::new(&[Subject::at(pose(frame).lerp(pose(frame + 1), share))]))
        })
    });
}

#[test]
fn an_orbit_that_is_locked_on() {
    assert_within((1.0, 0.001), |random| {
        let lock_on = LockOnSettings::default().with_half_life(random.between(0.05, 0.4));
        let settings = OrbitSettings::default().with_follow_half_life(0.1);
        let settings = settings.with_lock_on(lock_on.with_max_speed(random.between(60.0, 300.0)));
        let (hero, foe) = (weaving(random, 5.0), weaving(random, 2.0));
        let foe = |frame| foe(frame) + Vec3::NEG_Z * 12.0;
        let mut camera = Orbit::new(settings, hero(0)).unwrap();
        camera.step(0.0, &Context::new(&[Subject::at(hero(0))]).with_lock(foe(0)));
        // At its speed limit it takes 16 steps in this frame anyway, and its path depends on their length.
        miss(camera, 16, |camera, dt, frame, share| {
            let hero = [Subject::at(hero(frame).lerp(hero(frame + 1), share))];
            camera.step(dt, &Context::new(&hero).with_lock(foe(frame).lerp(foe(frame + 1), share)))
        })
    });
}

#[test]
fn a_side_view_with_zones() {
    assert_within((0.5, 0.0), |random| {
        let settings = FollowSettings::default()
            .with_half_life(random.between(0.0, 0.3))
            .with_dead_zone([0.08, 0.1])
            .with_soft_zone(Vec2::splat(random.between(0.1, 0.8) as f32))
            .with_look_ahead(LookAheadSettings::default().with_ease(random.between(0.0, 0.3)));
        let path = weaving(random, 8.0);
        miss(Follow::new(settings, path(0)).unwrap(), 32, |camera, dt, frame, share| {
            camera.update(dt, path(frame).lerp(path(frame + 1), share))
        })
    });
}

#[test]
fn a_map_that_scrolls_while_it_zooms() {
    assert_within((0.5, 0.0), |random| {
        let settings = OrbitSettings::default().with_radius(30.0).with_pitch(Angle::degrees(-55.0));
        let settings =
            settings.with_ground_pan(GroundPanSettings::default()).with_zoom_to_cursor(true);
        let mut camera =
            Orbit::new(settings.with_zoom_half_life(random.between(0.03, 0.2)), Vec3::ZERO)
                .unwrap();
        camera.zoom(random.between(-5.0, 5.0));
        miss(camera, 32, |camera, dt, frame, _| {
            let movement = if frame % 40 < 20 { [0.6, 0.0] } else { [-0.6, 0.0] };
            camera.update(
                dt,
                Vec3::ZERO,
                IDLE().with_movement(movement).with_cursor([0.3, 0.4]),
                &OpenSpace,
            )
        })
    });
}

#[test]
fn a_walk_through_a_steady_turn_stays_on_its_circle() {
    for degrees_a_second in [-440.0, -20.0, 90.0, 440.0, 2000.0] {
        let rate = TurnRate::degrees_per_second(degrees_a_second, 30.0, 0.0);
        let mut camera = FirstPerson::new(FirstPersonSettings::default()).unwrap();
        let radius = 1.4 / f64::to_radians(degrees_a_second);
        for _ in 0..150 {
            let view = camera.update(DT, IDLE().with_look_rate(rate).with_movement([0.0, 1.0]));
            let (sin, cos) = view.angles.yaw.sin_cos();
            let expected = Vec3::new((radius * (cos - 1.0)) as f32, 0.0, (-radius * sin) as f32);
            assert!(view.position.distance(expected) < 1e-5, "{degrees_a_second}: {view:?}");
        }
    }
}
