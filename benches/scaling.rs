//! Loading and running scenarios of one size, and of ten times that.

use eyeline_sim::Simulator;

use crate::race::{Goal, Races};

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

/// So many moving targets, with a camera that frames them all.
fn targets(count: u32) -> String {
    let target = |index: u32| format!(r#""t{index}": Circle(radius: {}),"#, 1 + index % 5);
    let member = |index: u32| format!(r#"(target: "t{index}"),"#);
    let (targets, members): (String, String) =
        (0..count).map(|it| (target(it), member(it))).unzip();
    format!(
        r#"(duration: 2, targets: {{ {targets} }}, cameras: {{ "all": Group(members: [{members}]) }})"#
    )
}

/// So many cameras, each with a wildcard for its own channels and one for its own metrics.
fn wildcards_by_camera(count: u32) -> String {
    let camera = |index: u32| format!(r#""c{index}": FirstPerson(),"#);
    let expect = |index: u32| {
        format!(r#"Always(value: "c{index}.*", max: 100), Metric(value: "c{index}.*", max: 100),"#)
    };
    let (cameras, expect): (String, String) = (0..count).map(|it| (camera(it), expect(it))).unzip();
    format!("(duration: 1, cameras: {{ {cameras} }}, expect: [{expect}])")
}

fn expectations(count: usize, expectation: &str) -> String {
    let list = format!("{expectation},\n").repeat(count);
    format!(r#"(duration: 1, cameras: {{ "eye": FirstPerson() }}, expect: [{list}])"#)
}

pub fn all(races: &mut Races) {
    let texts = |times: u32| {
        let many = 300 * times as usize;
        [
            ("duration", vec![scenario(30 * times, 0, 1)]),
            ("events", vec![scenario(5, 5000 * times, 0)]),
            ("characters", vec![scenario(2, 0, 20 * times)]),
            ("targets", vec![targets(100 * times)]),
            ("cameras, each with a Set", vec![settings_changed(100 * times)]),
            ("failures", vec![expectations(many, r#"At(time: 1, value: "eye.x", is: 1)"#)]),
            ("wildcards", vec![expectations(many, r#"Always(value: "*", max: 100)"#)]),
            ("cameras, each with wildcards", vec![wildcards_by_camera(100 * times)]),
            ("scenarios", vec![scenario(2, 10, 1); 10 * times as usize]),
        ]
    };
    let simulator = Simulator::default();
    let run = |texts: &[String]| {
        Vec::from_iter(texts.iter().map(|text| simulator.parse("bench.ron", text).unwrap().run()))
    };
    for ((name, large), (_, small)) in texts(10).into_iter().zip(texts(1)) {
        let name = format!("scale: ten times the {name}");
        races.run(&name, Goal::AtMost(12.0), 1, || run(&large), || run(&small));
    }
}
