//! The features of `lifelikeness`, on motion whose figures are known in closed form.
#![allow(clippy::disallowed_methods, reason = "these bits are not compared between targets")]

use std::f64::consts::{SQRT_2, TAU};

use eyeline_math::*;
use eyeline_metrics::*;

/// The head circles at half a hertz about `heading`, and the eyes point the way it is turning.
fn circling(rate: f64, seconds: f64, heading: f64) -> Lifelikeness {
    let mut analyzer = GazeAnalyzer::new(rate);
    for time in (0..(seconds * rate) as u32).map(|index| f64::from(index) / rate) {
        let (sine, cosine) = (TAU * 0.5 * time).sin_cos();
        let head = Orientation::degrees(heading + 3.0 * sine, 3.0 * cosine, 0.0);
        analyzer.push(GazeSample::new(
            time,
            Some(head),
            Some(Turn::degrees(5.0 * cosine, 2.0 * sine)),
        ));
    }
    analyzer.finish().lifelikeness()
}

#[test]
fn a_circling_head_has_its_known_features_at_any_rate_and_heading() {
    for (rate, heading) in [(30.0, 0.0), (72.0, 180.0), (1000.0, -90.0)] {
        let likeness = circling(rate, 30.0, heading);
        for (name, expected) in [
            ("still_time", 0.0),
            ("longest_rest", 10.0),
            ("usual_speed", 3.0 * TAU * 0.5),
            ("pitch_spread", 3.0 / SQRT_2),
            ("pitch_share", 0.5),
            ("roll_sway", 0.0),
            ("eyes_yaw_spread", 5.0 / SQRT_2),
            ("eyes_lead_yaw", 1.0),
            ("eyes_lead_pitch", -1.0),
            ("shift_rate", 0.0),
        ] {
            let value = likeness.measures.iter().find(|it| it.name == name).unwrap().value.unwrap();
            assert!(
                (value - expected).abs() <= 0.03 * expected.abs() + 1e-3,
                "{rate}: {name} is {value}"
            );
        }
        assert!(likeness.score.unwrap() < 20.0);
        assert!(likeness.giveaways().any(|it| it.name == "roll_sway"));
    }
}

#[test]
fn a_recording_that_is_too_short_or_too_slow_gets_no_score() {
    assert_eq!(circling(60.0, 15.0, 0.0).score, None);
    assert_eq!(circling(15.0, 60.0, 0.0).score, None);
    assert!(circling(25.0, 20.0, 0.0).score.is_some());
}
