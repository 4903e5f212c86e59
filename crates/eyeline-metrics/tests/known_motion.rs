//! Measures of motion whose figures are known in closed form.
#![allow(clippy::disallowed_methods, reason = "these bits are not compared between targets")]

use std::f64::consts::PI;

use eyeline_math::*;
use eyeline_metrics::*;

#[track_caller]
fn close(actual: f64, expected: f64, within: f64) {
    assert!((actual - expected).abs() <= within, "{actual} is not {expected}");
}

fn named<'a>(measures: &'a [Measure], name: &str) -> &'a Measure {
    measures.iter().find(|measure| measure.name == name).unwrap()
}

fn value(measures: &[Measure], name: &str) -> f64 {
    named(measures, name).measured().unwrap_or_else(|| panic!("{name} was not measured"))
}

fn observe(rate: f64, seconds: f64, sample: impl Fn(f64) -> GazeSample) -> Observations {
    let mut analyzer = GazeAnalyzer::new(rate);
    (0..(seconds * rate) as u32).for_each(|index| analyzer.push(sample(f64::from(index) / rate)));
    analyzer.finish()
}

fn looking(time: f64, head: f64, eye: f64) -> GazeSample {
    GazeSample::new(time, Some(Orientation::degrees(head, 0.0, 0.0)), Some(Turn::degrees(eye, 0.0)))
}

/// Half a cosine from 0 to 1 at each odd second, and back at each even one.
fn to_and_fro(time: f64, seconds: f64) -> f64 {
    let way = (1.0 - (PI * (time.fract() / seconds).min(1.0)).cos()) / 2.0;
    if time < 1.0 {
        0.0
    } else if time as u32 % 2 == 1 {
        way
    } else {
        1.0 - way
    }
}

fn count(seen: &Observations, kind: EventKind) -> usize {
    seen.events().iter().filter(|event| event.kind == kind).count()
}

#[test]
fn smoothness_has_its_published_values() {
    let speeds: Vec<f64> =
        (-100..100).map(|index| (-5.0 * (f64::from(index) / 100.0).powi(2)).exp()).collect();
    close(spectral_arc_length(&speeds, 100.0).unwrap(), -1.41403, 1e-5);
    close(log_dimensionless_jerk(&speeds).unwrap(), -5.81636, 1e-5);
    assert_eq!((spectral_arc_length(&[0.0; 9], 100.0), log_dimensionless_jerk(&[])), (None, None));
}

#[test]
fn every_saccade_is_found_once_at_any_rate_and_across_windows() {
    for rate in [60.0, 72.0, 120.0, 250.0, 1000.0] {
        let seen = observe(rate, 70.0, |time| looking(time, 0.0, 18.0 * to_and_fro(time, 0.06)));
        assert_eq!(
            (count(&seen, EventKind::Saccade), count(&seen, EventKind::Pursuit)),
            (69, 0),
            "at {rate} Hz"
        );
        assert_eq!(count(&seen, EventKind::Fixation), 70);
    }
    let naturalness =
        observe(1000.0, 20.0, |time| looking(time, 0.0, 18.0 * to_and_fro(time, 0.06)))
            .naturalness();
    close(
        value(&naturalness.by_amplitude, "saccade_peak_velocity_15_20"),
        18.0 / 0.06 * PI / 2.0,
        5.0,
    );
    close(value(&naturalness.measures, "saccade_interval"), 944.0, 3.0);
}

#[test]
fn a_head_turn_under_steady_eyes_is_no_saccade_and_has_a_gain_of_one() {
    let seen = observe(500.0, 12.0, |time| {
        looking(time, 25.0 * to_and_fro(time, 0.5), -25.0 * to_and_fro(time, 0.5))
    });
    assert_eq!((count(&seen, EventKind::HeadTurn), count(&seen, EventKind::Saccade)), (11, 0));
    let naturalness = seen.naturalness();
    close(value(&naturalness.measures, "gaze_stability"), 1.0, 1e-3);
    close(value(&naturalness.by_amplitude, "head_peak_velocity_20_30"), 25.0 / 0.5 * PI / 2.0, 0.5);
}

#[test]
fn the_heads_share_is_its_turn_over_the_shift() {
    let sample = |time| {
        looking(
            time,
            10.0 * to_and_fro(time, 0.3),
            25.0 * to_and_fro(time, 0.07) - 10.0 * to_and_fro(time, 0.3),
        )
    };
    close(value(&observe(1000.0, 9.0, sample).naturalness().measures, "head_share"), 0.4, 0.005);
}

#[test]
fn pursuit_gain_and_vergence_error_are_measured_against_the_target() {
    let sample = |time: f64| {
        let target = Orientation::degrees(10.0 * time, 0.0, 0.0).forward();
        looking(time, 8.0 * time, 0.0).with_target(target).with_vergence(Angle::degrees(1.6), 0.063)
    };
    let seen = observe(100.0, 3.0, sample);
    assert_eq!(count(&seen, EventKind::Pursuit), 1);
    close(value(&seen.naturalness().measures, "pursuit_gain"), 0.8, 0.005);
    close(value(&seen.naturalness().measures, "vergence_error"), 2.0, 0.02);
}

#[test]
fn blinks_come_from_lids_or_from_short_losses_which_are_not_saccades() {
    let is_shut = |time: f64| (2.0..2.2).contains(&((time + 1e-6) % 4.0));
    let by_lids =
        observe(100.0, 60.0, |time| looking(time, 0.0, 0.0).with_blink(f64::from(is_shut(time))));
    let by_loss = observe(100.0, 60.0, |time| {
        GazeSample::new(time, Some(Orientation::ZERO), (!is_shut(time)).then(Turn::default))
    });
    for seen in [by_lids, by_loss] {
        close(value(&seen.naturalness().measures, "blink_rate"), 15.0, 1e-6);
        close(value(&seen.naturalness().measures, "blink_duration"), 200.0, 1e-3);
        assert_eq!(count(&seen, EventKind::Saccade), 0);
    }
}

#[test]
fn too_few_events_or_too_low_a_rate_is_never_a_pass() {
    for (rate, seconds) in [(1000.0, 4.0), (30.0, 60.0), (1000.0, 0.0)] {
        let naturalness =
            observe(rate, seconds, |time| looking(time, 0.0, 18.0 * to_and_fro(time, 0.06) - 9.0))
                .naturalness();
        assert_eq!(
            named(&naturalness.measures, "saccade_peak_velocity").verdict,
            Some(Verdict::NotMeasured)
        );
        assert_eq!(naturalness.score, None);
    }
}

fn comfort(rate: f64, sample: impl Fn(f64) -> CameraSample) -> Vec<Measure> {
    let mut comfort = Comfort::new(Vec3::Y);
    (0..=(4.0 * rate) as u32).for_each(|frame| comfort.push(sample(f64::from(frame) / rate)));
    comfort.finish()
}

fn camera(time: f64, x: f64, yaw: f64) -> CameraSample {
    CameraSample::new(
        time,
        Pose::new([x as f32, 0.0, 0.0], Orientation::degrees(yaw, 0.0, 3.0).rotation()),
    )
}

#[test]
fn a_sway_has_the_derivatives_of_a_sine_at_any_rate() {
    for rate in [30.0, 60.0, 240.0] {
        let measures =
            comfort(rate, |time| camera(time, (PI * time).sin(), 10.0 * (PI * time).sin()));
        close(value(&measures, "peak_turn_rate"), 10.0 * PI, 0.1);
        close(value(&measures, "peak_turn_acceleration"), 10.0 * PI * PI, 0.3);
        close(value(&measures, "jerk"), PI.powi(3) / 2.0_f64.sqrt(), 0.4);
        close(value(&measures, "horizon_roll"), 3.0, 1e-3);
        close(value(&measures, "position_jitter") + value(&measures, "pops"), 0.0, 0.02);
    }
}

#[test]
fn a_small_jump_is_a_pop_and_a_large_one_a_cut_and_neither_is_speed() {
    let measures = comfort(60.0, |time| {
        camera(time, time + if time > 1.0 { 0.3 } else { 0.0 }, if time > 2.0 { 90.0 } else { 0.0 })
    });
    assert_eq!((value(&measures, "pops"), value(&measures, "cuts")), (1.0, 1.0));
    close(value(&measures, "peak_speed"), 1.0, 1e-3);
    // Only the jump counts, and not the steady motion of that frame.
    close(value(&measures, "largest_pop"), 0.3, 1e-3);
}

#[test]
fn alternating_frames_are_jitter() {
    let measures = comfort(60.0, |time| camera(time, 0.001 * (PI * 60.0 * time).cos(), 0.0));
    close(value(&measures, "position_jitter"), 8.0 / 3.0, 1e-3);
}

#[test]
fn lag_overshoot_and_settling_are_read_from_the_subjects_place_in_the_picture() {
    let filming = |time: f64, subject: f64, yaw: f64| {
        let mut sample = camera(time, 0.0, yaw);
        sample.subject = Some(SubjectSample::new(
            Orientation::degrees(subject, 0.0, 0.0).forward(),
            time < 3.0,
            false,
        ));
        sample
    };
    let trailing = comfort(240.0, |time| filming(time, 10.0 * time, 10.0 * (time - 0.02).max(0.0)));
    close(value(&trailing, "lag"), 0.02, 1e-4);
    close(value(&trailing, "in_frame"), 0.75, 0.002);
    let after_step = |left: fn(f64) -> f64| {
        comfort(240.0, |time| {
            if time == 0.0 {
                filming(0.0, 0.0, 0.0)
            } else {
                filming(time, 5.0, 5.0 - 5.0 * left(time))
            }
        })
    };
    close(
        value(&after_step(|time| (-4.0 * time).exp()), "settling_time"),
        50.0_f64.ln() / 4.0,
        0.01,
    );
    close(
        value(&after_step(|time| if time < 2.0 { 1.0 - 0.6 * time } else { 0.0 }), "overshoot"),
        1.0,
        0.02,
    );
}

#[test]
fn the_peak_eye_speed_is_that_of_the_largest_step_whatever_came_before() {
    for steps in [[0.5, 0.2, 0.501], [3.0, 3.001, 1.0], [170.0, 179.0, 100.0], [0.0, 0.01, 0.0]] {
        let (mut aiming, mut yaw) = (Aiming::default(), 0.0);
        for (index, step) in [0.0].into_iter().chain(steps).enumerate() {
            yaw += step;
            aiming.push_eye(index as f64, Turn::degrees(yaw, 0.0));
        }
        let measures = aiming.measures();
        let peak = measures.iter().find(|it| it.name == "peak_eye_speed").unwrap();
        close(peak.value.unwrap(), steps.into_iter().fold(0.0, f64::max), 1e-4);
    }
}
