//! Loading and running scenarios of one size, and of ten times that.

use criterion::Criterion;
use eyeline_sim::Simulator;

fn scenario(seconds: u32, events: u32, characters: u32) -> String {
    let event =
        |index: u32| format!("({}, Mouse(3, 0)),", f64::from(index * seconds) / f64::from(events));
    let character = |index: u32| {
        format!(r#""c{index}": (position: ({}, 0, -4), yaw: 180, look_at: "eye"),"#, index % 5)
    };
    format!(
        r#"(duration: {seconds}, cameras: {{ "eye": FirstPerson(position: (0, 1.7, 0)) }}, characters: {{ {} }}, events: [{}])"#,
        (0..characters).map(character).collect::<String>(),
        (0..events).map(event).collect::<String>(),
    )
}

/// So many cameras, with one `Set` each.
fn settings_changed(cameras: u32) -> String {
    let camera = |index: u32| format!(r#""c{index}": Orbit(),"#);
    let event = |index: u32| format!(r#"(0.5, Set("c{index}.radius", 5)),"#);
    let (cameras, events): (String, String) =
        (0..cameras).map(|it| (camera(it), event(it))).unzip();
    format!("(duration: 1, cameras: {{ {cameras} }}, events: [{events}])")
}

fn expectations(count: usize, expectation: &str) -> String {
    let list = format!("{expectation},\n").repeat(count);
    format!(r#"(duration: 1, cameras: {{ "eye": FirstPerson() }}, expect: [{list}])"#)
}

pub fn all(criterion: &mut Criterion) {
    let (simulator, mut group) = (Simulator::default(), criterion.benchmark_group("scale"));
    group.sample_size(10);
    for times in [1, 10] {
        for (name, texts) in [
            ("duration", vec![scenario(30 * times, 0, 1)]),
            ("events", vec![scenario(5, 5000 * times, 0)]),
            ("characters", vec![scenario(2, 0, 20 * times)]),
            ("sets", vec![settings_changed(100 * times)]),
            (
                "failures",
                vec![expectations(300 * times as usize, r#"At(time: 1, value: "eye.x", is: 1)"#)],
            ),
            (
                "wildcards",
                vec![expectations(300 * times as usize, r#"Always(value: "*", max: 100)"#)],
            ),
            ("scenarios", vec![scenario(2, 10, 1); 10 * times as usize]),
        ] {
            group.bench_function(format!("{name}-{times}"), |b| {
                b.iter(|| {
                    texts
                        .iter()
                        .map(|text| simulator.parse("bench.ron", text).unwrap().run())
                        .collect::<Vec<_>>()
                });
            });
        }
    }
}
