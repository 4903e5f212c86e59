//! Our arithmetic against closed forms, glam and brute force.
#![allow(clippy::disallowed_methods, reason = "glam and std are the independent reference")]

use eyeline_math::glam::EulerRot;
use eyeline_math::*;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

fn angles() -> impl Strategy<Value = Orientation> {
    (-720.0..720.0, -89.0..89.0, -179.0..179.0).prop_map(|(y, p, r)| Orientation::degrees(y, p, r))
}

fn point() -> impl Strategy<Value = Vec3> {
    prop::array::uniform3(-3.0_f32..3.0).prop_map(Vec3::from)
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]

    #[test]
    fn angles_basis_and_quaternion_agree_with_glam(a in angles()) {
        let [yaw, pitch, roll] = [a.yaw, a.pitch, a.roll].map(|angle| angle.to_radians() as f32);
        let expected = Quat::from_euler(EulerRot::YXZ, yaw, pitch, roll);
        prop_assert!(quat::angle_between(a.rotation(), expected).to_degrees() < 1e-3);
        prop_assert!(quat::angle_between(a.basis().rotation(), expected).to_degrees() < 1e-3);
        prop_assert!(a.forward().abs_diff_eq(expected * Vec3::NEG_Z, 1e-5));
        let back = Orientation::from_basis(a.basis(), Orientation { yaw: a.yaw + Angle::degrees(90.0), ..Orientation::ZERO });
        prop_assert!(((back.yaw - a.yaw).abs() + (back.pitch - a.pitch).abs() + (back.roll - a.roll).abs()).to_degrees() < 1e-2);
    }

    #[test]
    fn quaternion_arithmetic_agrees_with_glam(a in angles(), b in angles(), v in point(), t in 0.0_f32..1.0) {
        let (a, b) = (a.rotation(), b.rotation());
        prop_assert!(quat::mul(a, b).abs_diff_eq(a * b, 1e-5));
        prop_assert!(quat::rotate(a, v).abs_diff_eq(a * v, 1e-5));
        prop_assert!(quat::angle_between(quat::slerp(a, b, t), a.slerp(b, t)).to_degrees() < 0.01);
        let about = quat::about(v, Angle::radians(f64::from(t)));
        prop_assert!(about.abs_diff_eq(Quat::from_axis_angle(v.normalize(), t), 1e-5));
    }

    #[test]
    fn the_polynomials_agree_with_std(a in -1e5..1e5_f64, b in -200.0..200.0_f64, p in point(), z in 0.0..0.8_f64) {
        let expected = [a, b].map(|degrees| <[f64; 2]>::from(degrees.to_radians().sin_cos()));
        let found = trig::sin_cos([a, b].into()).as_dvec4();
        prop_assert!(found.abs_diff_eq(glam::DVec4::from_slice(expected.as_flattened()), 2.5e-7));
        let angle = trig::atan2(p.y, p.x);
        prop_assert!((f64::from(angle) - f64::from(p.y).atan2(p.x.into()).to_degrees()).abs() < 2e-5);
        let decay = Decay::new(std::f64::consts::LN_2, z);
        prop_assert!((decay.keep - (-z).exp()).abs() < 1e-12 && (decay.lag * z + (-z).exp_m1()).abs() < 1e-12);
    }

    #[test]
    fn a_short_slerp_is_as_true_as_a_long_one(a in angles(), axis in point(), degrees in 0.0..4.0_f64, t in 0.0_f32..1.0) {
        let turned = |share: f32| quat::mul(a.rotation(), quat::about(axis, Angle::degrees(degrees * f64::from(share))));
        prop_assert!(quat::angle_between(quat::slerp(a.rotation(), turned(1.0), t), turned(t)).to_degrees() < 5e-5);
    }

    #[test]
    fn any_direction_can_be_up(up in point()) {
        for up in [up, Vec3::NEG_Y, Vec3::X] {
            let basis = Axes::new(up.into()).basis(Orientation::ZERO);
            prop_assert!(basis.up.abs_diff_eq(up.normalize(), 1e-5));
            prop_assert!(basis.right.cross(basis.up).abs_diff_eq(basis.back, 1e-5));
        }
    }

    #[test]
    fn the_spring_matches_small_euler_steps(damping in prop_oneof![Just(1.0), 0.2..3.0], offset in -5.0..5.0, velocity in -5.0..5.0, goal_speed in -5.0..5.0) {
        let frequency = 1.678_346_99 / 0.2;
        let (mut x, mut v): (f64, f64) = (offset, velocity);
        for _ in 0..30_000 {
            v += (-frequency * frequency * x - 2.0 * damping * frequency * v) * 1e-5;
            x += (v - goal_speed) * 1e-5;
        }
        let (exact_x, exact_v) = Spring::new(0.2, damping, 0.3).step(offset, velocity, goal_speed * 0.3);
        prop_assert!((exact_x - x).abs() < 1e-3 && (exact_v - v).abs() < 1e-2);
    }

    #[test]
    fn a_sweep_stops_where_marching_does(turn in angles(), from in point(), to in point(), radius in 0.0_f32..0.5) {
        let carrier = Pose::new(Vec3::ZERO, turn.rotation());
        for solid in [Solid::cuboid([-1.0, -0.5, -0.2], [1.0, 0.5, 0.2]).carried_by(carrier), Solid::sphere([0.2, 0.0, 0.0], 1.0)] {
            let gap = |metres: f32| solid.contact(from + (to - from).normalize() * metres).distance - radius;
            let free = solid.sweep(from, to, radius);
            let end = free.unwrap_or(from.distance(to));
            prop_assert!(end == 0.0 || (0..=200).all(|i| gap(end * i as f32 / 200.0) > -1e-4));
            prop_assert!(free.is_none() || gap(end) < 1e-4);
        }
    }
}

#[test]
fn a_unit_step_is_31_32_done_after_five_half_lives_at_any_rate() {
    for frames in [1, 15, 30, 72, 120] {
        let mut follower = Follower::new(Vec3::ZERO);
        follower.update(0.0, Vec3::X, 0.1);
        for _ in 0..frames {
            follower.update(0.5 / f64::from(frames), Vec3::X, 0.1);
        }
        assert!((follower.position().x - 0.96875).abs() < 1e-6);
    }
}

#[test]
fn right_angles_are_exact() {
    for (degrees, sin, cos) in
        [(0.0, 0.0, 1.0), (90.0, 1.0, 0.0), (-180.0, 0.0, -1.0), (990.0, -1.0, 0.0)]
    {
        assert_eq!(trig::sin_cos([degrees; 2].into()).to_array(), [sin, cos, sin, cos]);
        assert_eq!(Angle::degrees(degrees).sin_cos(), (sin.into(), cos.into()));
    }
    assert_eq!(
        Orientation::ZERO.facing(Vec3::new(-2.0, 0.0, 2.0)),
        Orientation::degrees(135.0, 0.0, 0.0)
    );
}

#[test]
fn a_spring_is_half_way_after_its_half_life() {
    assert!((Spring::new(0.3, 1.0, 0.3).step(1.0, 0.0, 0.0).0 - 0.5).abs() < 1e-12);
}

#[test]
fn a_follower_arrives_ten_kilometres_from_the_origin() {
    let goal = Vec3::new(10_000.0, 0.0, 0.0);
    let mut follower = Follower::new(goal - Vec3::X);
    for _ in 0..2400 {
        follower.update(1.0 / 240.0, goal, 0.1);
    }
    assert_eq!(follower.position(), goal);
}

#[test]
fn a_million_small_turns_add_up() {
    let total = (0..1_000_000).fold(Angle::ZERO, |sum, _| sum + Angle::degrees(0.1));
    assert!((total.wrapped().to_degrees() + 80.0).abs() < 1e-5);
}

#[test]
fn a_degenerate_aim_keeps_what_it_cannot_know() {
    let before = Orientation::degrees(40.0, 10.0, 5.0);
    assert_eq!(before.facing(Vec3::ZERO), before);
    assert_eq!(before.facing(Vec3::NAN), before);
    assert_eq!(before.facing(Vec3::NEG_Y), Orientation::degrees(40.0, -90.0, 5.0));
}

#[test]
fn distances_to_a_box_are_those_of_its_faces_edges_and_inside() {
    let solid = Solid::cuboid([-1.0; 3], [1.0; 3]);
    assert_eq!(
        solid.contact(Vec3::new(-3.0, 0.0, 0.0)),
        Contact { distance: 2.0, normal: Vec3::NEG_X }
    );
    assert_eq!(solid.contact(Vec3::new(4.0, 5.0, 0.0)).distance, 5.0);
    assert_eq!(
        solid.contact(Vec3::new(0.0, 0.75, 0.0)),
        Contact { distance: -0.25, normal: Vec3::Y }
    );
}

#[test]
fn random_streams_are_apart_and_bell_draws_have_unit_variance() {
    assert_ne!(Random::new(1, "a").bits(), Random::new(1, "b").bits());
    assert_ne!(Random::new(1, "a").bits(), Random::new(2, "a").bits());
    let mut random = Random::new(0, "bell");
    let draws: Vec<f64> = (0..50_000).map(|_| random.bell()).collect();
    assert!((draws.iter().sum::<f64>() / 50_000.0).abs() < 0.02);
    assert!((draws.iter().map(|x| x * x).sum::<f64>() / 50_000.0 - 1.0).abs() < 0.02);
}
