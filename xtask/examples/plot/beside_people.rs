//! People's heads beside characters'. Nothing is picked by eye: it shows the first people in the
//! data and the first seeds.

use std::error::Error;
use std::ops::Range;
use std::path::Path;

use eyeline::math::Turn;
use eyeline::prelude::{
    Conversation, Gaze, GazeSettings, Idle, Orientation, Pose, Posture, Rig, Style, Target,
};
use eyeline_metrics::GazeSample;
use eyeline_metrics::lifelikeness::Window;
use plotters::coord::Shift;
use plotters::prelude::*;

use crate::people::{self, NECK, Person};

/// The colours of the head's yaw, pitch and roll, and of the eyes' yaw.
const LINES: [(&str, RGBColor); 4] = [
    ("head yaw", RGBColor(0, 114, 178)),
    ("pitch", RGBColor(0, 158, 115)),
    ("roll", RGBColor(204, 121, 167)),
    ("eye yaw", RGBColor(213, 94, 0)),
];
const PATHS: [RGBColor; 3] = [RGBColor(30, 30, 30), RGBColor(86, 180, 233), RGBColor(230, 159, 0)];

/// For each of `LINES`, the seconds and the degrees from the mean.
type Stretch = [Vec<(f64, f64)>; 4];

fn stretch(samples: &[GazeSample], start: f64) -> Stretch {
    let during = start..start + Window::SECONDS;
    let samples = || samples.iter().filter(|it| during.contains(&it.time));
    let first = samples().find_map(|it| it.head).map(Orientation::from_rotation);
    [0, 1, 2, 3].map(|line| {
        let point = |sample: &GazeSample| {
            let head = Orientation::from_rotation(sample.head?);
            let yaw = (head.yaw - first?.yaw).wrapped();
            let angles =
                [Some(yaw), Some(head.pitch), Some(head.roll), sample.eye.map(|it| it.yaw)];
            Some((sample.time - start, angles[line]?.to_degrees()))
        };
        let points: Vec<_> = samples().filter_map(point).collect();
        let mean = points.iter().map(|point| point.1).sum::<f64>() / points.len() as f64;
        points.into_iter().map(|(time, degrees)| (time, degrees - mean)).collect()
    })
}

/// Their first ten seconds of standing, if the neck alone can make its turns.
fn standing(person: &Person) -> Option<Stretch> {
    let (recording, window, _) =
        person.windows().find(|(_, window, stands)| *stands && window.yaw_range <= NECK)?;
    Some(stretch(&recording.samples, window.start))
}

/// It explores, or has a part in a conversation.
fn character(style: Style, seed: u64, part: Option<Conversation>) -> Stretch {
    let settings = GazeSettings::default().with_style(style).with_idle(Idle::Explore);
    let mut gaze = Gaze::new(settings, Rig::default(), seed).expect("the settings are valid");
    let facing = Orientation::degrees(180.0, 0.0, 0.0).rotation();
    let partner = part.map(|_| Target::face(1, Pose::new([0.0, 1.6, -1.3], facing)));
    gaze.converse(part);
    let sample = |frame: i32| {
        let pose = gaze.update(1.0 / 72.0, Pose::IDENTITY, &Posture::default(), partner);
        let eye = Turn { yaw: pose.eye.yaw, pitch: pose.eye.pitch };
        let eye = part.is_none().then_some(eye);
        GazeSample::new(f64::from(frame) / 72.0, Some(pose.head_angles), eye)
    };
    stretch(&Vec::from_iter((0..20 * 72).map(sample)), 10.0)
}

struct Panel {
    title: String,
    x: (&'static str, Range<f64>),
    y: (&'static str, Range<f64>),
    lines: Vec<(RGBColor, Vec<(f64, f64)>)>,
}

impl Panel {
    fn over_time(title: String, stretch: &Stretch, degrees: f64) -> Self {
        let lines = LINES.iter().zip(stretch).map(|(it, points)| (it.1, points.clone()));
        let (x, y) = (("seconds", 0.0..Window::SECONDS), ("degrees", -degrees..degrees));
        Self { title, x, y, lines: lines.collect() }
    }

    fn paths(title: String, stretches: &[Stretch]) -> Self {
        let path = |[yaw, pitch, ..]: &Stretch| {
            yaw.iter().zip(pitch).map(|(yaw, pitch)| (yaw.1, pitch.1)).collect()
        };
        let lines = PATHS.iter().zip(stretches).map(|(colour, it)| (*colour, path(it)));
        let (x, y) = (("head yaw", -75.0..75.0), ("head pitch", -45.0..45.0));
        Self { title, x, y, lines: lines.collect() }
    }

    fn draw(self, area: &DrawingArea<SVGBackend<'_>, Shift>) -> Result<(), Box<dyn Error>> {
        let mut chart = ChartBuilder::on(area);
        chart.caption(self.title, ("sans-serif", 18)).margin(10);
        chart.x_label_area_size(36).y_label_area_size(44);
        let mut chart = chart.build_cartesian_2d(self.x.1, self.y.1)?;
        let whole = |value: &f64| format!("{value:.0}");
        let mut mesh = chart.configure_mesh();
        mesh.disable_mesh().x_labels(6).y_labels(6).label_style(("sans-serif", 15));
        mesh.x_label_formatter(&whole).y_label_formatter(&whole);
        mesh.x_desc(self.x.0).y_desc(self.y.0).draw()?;
        for (colour, points) in self.lines {
            chart.draw_series(LineSeries::new(points, colour))?;
        }
        Ok(())
    }
}

pub fn draw(path: &Path) -> Result<(), Box<dyn Error>> {
    let explorers = Vec::from_iter(people::read("standing")?.iter().filter_map(standing).take(3));
    let talker = people::read("conversation")?.into_iter().flat_map(|it| it.recordings).next();
    let talker = talker.filter(|_| !explorers.is_empty()).ok_or("the data has too few people")?;
    let mut columns = vec![("People", explorers, stretch(&talker.samples, 60.0))];
    for (name, style) in [("Lifelike", Style::Lifelike), ("Natural", Style::Natural)] {
        let explorers = (1..=3).map(|seed| character(style, seed, None)).collect();
        columns.push((name, explorers, character(style, 1, Some(Conversation::Listening))));
    }

    let page = SVGBackend::new(path, (1080, 800)).into_drawing_area();
    page.fill(&WHITE)?;
    let (legend, panels) = page.split_vertically(30);
    for ((name, colour), x) in LINES.into_iter().zip((380..).step_by(90)) {
        legend.draw_text(name, &("sans-serif", 18).into_font().color(&colour), (x, 8))?;
    }
    for (area, (name, explorers, talker)) in panels.split_evenly((1, 3)).iter().zip(columns) {
        let column = [
            Panel::over_time(format!("{name}: one, looking around"), &explorers[0], 70.0),
            Panel::paths(format!("{name}: the paths of three"), &explorers),
            Panel::over_time(format!("{name}: one, in conversation"), &talker, 16.0),
        ];
        let rows = area.split_evenly((3, 1));
        column.into_iter().zip(&rows).try_for_each(|(panel, area)| panel.draw(area))?;
    }
    Ok(page.present()?)
}
