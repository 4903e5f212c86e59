//! One gaze shift, in two styles.

use std::error::Error;
use std::path::Path;

use eyeline::prelude::{
    Gaze, GazePose, GazeSettings, Orientation, Pose, Posture, Rig, Style, Target,
};
use plotters::prelude::*;

type Line = (&'static str, RGBColor, fn(&GazePose) -> f64);

const LINES: [Line; 3] = [
    ("gaze", RGBColor(30, 30, 30), |pose| (pose.head_angles.yaw + pose.eye.yaw).to_degrees()),
    ("head", RGBColor(0, 114, 178), |pose| pose.head_angles.yaw.to_degrees()),
    ("eye in head", RGBColor(213, 94, 0), |pose| pose.eye.yaw.to_degrees()),
];

pub fn draw(path: &Path) -> Result<(), Box<dyn Error>> {
    let page = SVGBackend::new(path, (880, 330)).into_drawing_area();
    page.fill(&WHITE)?;
    for (area, style) in page.split_evenly((1, 2)).iter().zip([Style::Smooth, Style::Natural]) {
        let mut gaze = Gaze::new(GazeSettings::default().with_style(style), Rig::default(), 2)?;
        let direction = Orientation::degrees(40.0, 0.0, 0.0).forward();
        let target = Target::point(1, Posture::default().eyes + direction * 3.0);
        let poses: Vec<_> = (0..300)
            .map(|_| gaze.update(0.004, Pose::IDENTITY, &Posture::default(), Some(target)))
            .collect();

        let mut chart = ChartBuilder::on(area);
        chart
            .caption(format!("{style:?}"), ("sans-serif", 20))
            .margin(14)
            .x_label_area_size(40)
            .y_label_area_size(44);
        let mut chart = chart.build_cartesian_2d(0.0..1.2, -2.0..44.0)?;
        let mut mesh = chart.configure_mesh();
        mesh.max_light_lines(0)
            .x_labels(7)
            .y_labels(5)
            .y_label_formatter(&|degrees| format!("{degrees:.0}"))
            .label_style(("sans-serif", 15));
        mesh.x_desc("seconds since a target appeared at 40 degrees").y_desc("degrees").draw()?;
        for (name, colour, value) in LINES {
            let points = poses
                .iter()
                .enumerate()
                .map(|(index, pose)| ((index + 1) as f64 * 0.004, value(pose)));
            let series = chart.draw_series(LineSeries::new(
                [(0.0, 0.0)].into_iter().chain(points),
                colour.stroke_width(2),
            ))?;
            series.label(name).legend(move |(x, y)| {
                PathElement::new([(x, y), (x + 18, y)], colour.stroke_width(2))
            });
        }
        chart
            .configure_series_labels()
            .position(SeriesLabelPosition::MiddleRight)
            .label_font(("sans-serif", 15))
            .draw()?;
    }
    Ok(page.present()?)
}
