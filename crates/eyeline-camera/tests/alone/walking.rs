//! A walker with a body, against values worked out by hand.

use eyeline_camera::*;
use eyeline_math::*;

fn floor() -> Solid {
    Solid::cuboid([-50.0, -1.0, -50.0], [50.0, 0.0, 50.0])
}

/// Where it is after holding forward at 2 m/s.
fn walk(from: [f32; 3], seconds: f64, rate: f64, scene: &[Solid]) -> Vec3 {
    let settings = WalkerSettings::default().with_position(from).with_speed(2.0);
    let mut hero = Walker::new(settings.with_solid(SolidSettings::default())).unwrap();
    let forward = Intent::default().with_movement([0.0, 1.0]);
    for _ in 0..(seconds * rate) as u32 {
        hero.update_in(1.0 / rate, forward, (Angle::ZERO, Angle::ZERO), Pose::IDENTITY, scene);
    }
    hero.pose().position
}

#[track_caller]
fn near(actual: Vec3, expected: [f32; 3]) {
    assert!(actual.abs_diff_eq(expected.into(), 0.003), "{actual} is not {expected:?}");
}

#[test]
fn it_falls_as_a_stone_does_and_lands() {
    for rate in [7.0, 60.0, 144.0, 1000.0] {
        near(walk([0.0, 9.0, 0.0], 1.0, rate, &[floor()]), [0.0, 9.0 - 9.81 / 2.0, -2.0]);
        near(walk([0.0, 9.0, 0.0], 2.0, rate, &[floor()]), [0.0, 0.0, -4.0]);
    }
}

#[test]
fn it_climbs_a_step_and_not_a_ledge_and_fits_under_no_low_beam() {
    let past = |bottom: f32, top: f32| {
        walk([0.0; 3], 2.0, 60.0, &[floor(), Solid::cuboid([-9.0, bottom, -9.0], [9.0, top, -2.0])])
    };
    near(past(0.0, 0.39), [0.0, 0.39, -4.0]);
    near(past(0.0, 0.8), [0.0, 0.0, -1.7]);
    near(past(1.85, 3.0), [0.0, 0.0, -4.0]);
    near(past(1.4, 3.0), [0.0, 0.0, -1.7]);
    let at_ledge = past(0.0, 0.45);
    assert!(at_ledge.y.abs() < 0.001 && at_ledge.z > -2.0, "{at_ledge}");
}

#[test]
fn along_a_wall_at_45_degrees_it_keeps_half_of_its_speed_each_way() {
    let turn = Orientation::degrees(45.0, 0.0, 0.0).rotation();
    let wall = Solid::cuboid([-20.0, 0.0, -0.4], [20.0, 3.0, -0.3])
        .carried_by(Pose::new(Vec3::ZERO, turn));
    for rate in [1.0, 30.0, 144.0] {
        near(walk([0.0; 3], 3.0, rate, &[floor(), wall]), [3.0, 0.0, -3.0]);
    }
}

#[test]
fn it_walks_up_a_ramp_and_not_up_a_cliff() {
    let height_on = |degrees| {
        let foot = Pose::new(Vec3::NEG_Z, Orientation::degrees(0.0, degrees, 0.0).rotation());
        let slope = Solid::cuboid([-9.0, -1.0, -20.0], [9.0, 0.0, 0.0]).carried_by(foot);
        walk([0.0; 3], 2.0, 60.0, &[floor(), slope]).y
    };
    assert!((height_on(45.0) - 3.0).abs() < 0.05, "{}", height_on(45.0));
    assert!(height_on(55.0) < 0.15 && height_on(70.0) < 0.25);
}
