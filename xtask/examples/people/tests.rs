//! That the metrics tell people from machines. What needs the recordings is ignored by default.

use eyeline_cli::recording;
use eyeline_metrics::EventKind;
use eyeline_metrics::bands::Bands;
use eyeline_metrics::lifelikeness::PEOPLE;
use eyeline_sim::Simulator;

use crate::bands::Calibration;
use crate::people::{data, everyone, pool};
use crate::{controllers, groups, scores};

#[test]
fn natural_scores_high_and_each_bad_controller_is_given_away() {
    for (name, seen) in controllers::good().into_iter().chain(controllers::lifelike()) {
        assert!(seen.naturalness().score >= Some(95.0), "{name}: {:#?}", seen.naturalness());
    }
    let faults = [
        "blink_rate",
        "saccade_peak_velocity",
        "head_peakedness",
        "head_rise",
        "eye_angle",
        "blink_rate",
    ];
    for ((name, seen), fault) in controllers::bad().into_iter().zip(faults) {
        let naturalness = seen.naturalness();
        assert!(naturalness.score.unwrap() <= 65.0, "{name}: {naturalness:#?}");
        assert!(
            naturalness.giveaways().any(|measure| measure.name == fault),
            "{name}: {naturalness:#?}"
        );
    }
}

#[test]
#[ignore = "needs EYELINE_DATA"]
fn the_committed_bands_are_those_of_the_recordings() {
    assert_eq!(Calibration::new(&everyone().unwrap()).bands(None), Bands::human());
}

#[test]
#[ignore = "needs EYELINE_DATA"]
fn people_left_out_of_the_calibration_score_high() {
    for naturalness in scores::left_out(&everyone().unwrap()) {
        assert!(naturalness.score >= Some(85.0), "{naturalness:#?}");
    }
}

#[test]
#[ignore = "needs EYELINE_DATA"]
fn the_committed_groups_are_those_of_the_recordings_and_people_left_out_of_them_are_lifelike() {
    let members = groups::members().unwrap();
    assert_eq!(groups::derive(&members, None), PEOPLE);
    let judged = groups::left_out(&members);
    assert!(judged.len() > 20);
    for (member, likeness) in judged {
        assert!(likeness.score >= Some(85.0), "{}: {likeness:#?}", member.person);
    }
}

#[test]
#[ignore = "needs EYELINE_DATA"]
fn saccades_match_the_published_labels() {
    let (mut labelled, mut detected, mut matched) = (0, 0, 0);
    for entry in std::fs::read_dir(data().unwrap().join("people/irf")).unwrap() {
        let text = std::fs::read_to_string(entry.unwrap().path()).unwrap();
        let recording = recording::parse(&text, &Default::default()).unwrap().remove(0);
        let rows: Vec<_> = recording
            .samples
            .iter()
            .zip(text.lines().skip(1).map(|line| line.ends_with('S')))
            .collect();
        let direction = |eye: eyeline::math::Turn| {
            eyeline::math::Orientation::new(eye.yaw, eye.pitch, Default::default()).forward()
        };
        let labels: Vec<_> = rows
            .chunk_by(|a, b| a.1 == b.1)
            .filter(|run| run[0].1)
            .map(|run| (run[0].0, run[run.len() - 1].0))
            .collect();
        let is_large = |from, to| {
            eyeline::math::Angle::between(direction(from), direction(to)).to_degrees() >= 3.0
        };
        let labels: Vec<_> = labels
            .into_iter()
            .filter(|(first, last)| {
                first.eye.zip(last.eye).is_some_and(|(from, to)| is_large(from, to))
            })
            .collect();
        let mut found = recording.observe().events().to_vec();
        found.retain(|event| event.kind == EventKind::Saccade && event.amplitude >= 3.0);
        (labelled, detected) = (labelled + labels.len(), detected + found.len());
        for (first, last) in labels {
            let overlapping =
                found.iter().position(|event| event.start <= last.time && first.time <= event.end);
            matched += usize::from(overlapping.map(|index| found.remove(index)).is_some());
        }
    }
    let f1 = 2.0 * matched as f64 / (labelled + detected) as f64;
    println!("F1 {f1:.3}: {labelled} labelled, {detected} detected, {matched} matched");
    assert!(f1 >= 0.9 && labelled > 100);
}

#[test]
#[ignore = "needs EYELINE_DATA"]
fn medians_agree_with_an_independent_implementation() {
    // From a separate program on numpy and scipy, run on the same files.
    let references = [
        (
            "irf",
            "saccade_peak_velocity",
            &[
                ("3_6", 293.0),
                ("6_10", 386.0),
                ("10_15", 451.0),
                ("15_20", 489.0),
                ("20_30", 552.0),
                ("30_45", 606.0),
            ][..],
        ),
        (
            "irf",
            "saccade_duration",
            &[
                ("3_6", 23.5),
                ("6_10", 35.0),
                ("10_15", 44.0),
                ("15_20", 55.0),
                ("20_30", 69.0),
                ("30_45", 88.0),
            ],
        ),
        ("irf", "saccade", &[("interval", 733.0)]),
        ("navgs", "saccade_peak_velocity", &[("3_6", 152.0), ("10_15", 354.0), ("30_45", 533.0)]),
        ("navgs", "head_peak_velocity", &[("10_15", 45.0), ("20_30", 64.0), ("60_90", 108.0)]),
        ("navgs", "head_duration", &[("10_15", 418.0), ("20_30", 654.0), ("60_90", 1392.0)]),
        ("navgs", "head_share", &[("10_15", 0.51), ("20_30", 0.66)]),
        ("navgs", "gaze", &[("stability", 0.94)]),
        ("navgs", "eye", &[("angle", 13.7)]),
        ("navgs", "saccade", &[("interval", 251.0)]),
    ];
    let people = everyone().unwrap();
    for (set, family, medians) in references {
        let naturalness =
            pool(people.iter().filter(|person| person.set == set).map(|person| person.observe(1)))
                .naturalness();
        for (ending, reference) in medians {
            let name = format!("{family}_{ending}");
            let ours = naturalness
                .measures
                .iter()
                .chain(&naturalness.by_amplitude)
                .find(|measure| measure.name == name)
                .unwrap()
                .value
                .unwrap();
            println!("{set} {name}: {:+.1}%", 100.0 * (ours / reference - 1.0));
            assert!(
                (ours / reference - 1.0).abs() < 0.05,
                "{set} {name}: {ours} against {reference}"
            );
        }
    }
}

#[test]
#[ignore = "needs EYELINE_DATA"]
fn real_head_paths_are_followed_and_tracked() {
    for entry in std::fs::read_dir(data().unwrap().join("paths")).unwrap() {
        let file = entry.unwrap().path();
        let text = format!(
            r#"(
                duration: 54, rate: 72,
                cameras: {{
                    "player": Recorded(file: {file:?}, position: (0, 1.6, 0)),
                    "chase": Orbit(target: "player", radius: 3, pitch: -15, follow_half_life: 0.2),
                }},
                characters: {{
                    "natural": (position: (0, 0, 4), look_at: "player"),
                    "smooth": (position: (0, 0, 4), look_at: "player", gaze: (style: Smooth)),
                }},
                expect: [
                    Metric(value: "*.gaze_error_median", max: 1.5),
                    Metric(value: "*.limit_violations", max: 0),
                    Metric(value: "chase.pops", max: 0),
                    Metric(value: "chase.in_frame", min: 1),
                    SameAtRates(value: "chase"),
                    SameAtRates(value: "smooth", degrees: 0.25),
                ],
            )"#
        );
        let outcome = Simulator::default().parse("real.ron", &text).unwrap().run();
        println!("{}\n{}", file.display(), outcome.snapshot.body.split("\nevents").next().unwrap());
        assert!(outcome.failures.is_empty(), "{}", outcome.failures[0]);
    }
}
