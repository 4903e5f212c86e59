//! The flags that say how a file is laid out.

use eyeline_sim::{Axis, FileAxes, PathSettings, TimeUnit};

#[derive(clap::Args, Default)]
pub struct Options {
    /// Reads one of our columns from one of yours, as in eye_yaw=GazeX; eye_yaw=-GazeX flips its sign
    #[arg(long = "column", value_name = "OURS=YOURS", value_parser = super::header::renaming)]
    pub(super) columns: Vec<(String, String)>,
    /// The angles are radians
    #[arg(long)]
    pub(super) radians: bool,
    /// The angles are degrees, however small they are
    #[arg(long, conflicts_with = "radians")]
    pub(super) degrees: bool,
    /// What the times count, such as ms, ns, 100ns, or 60hz for frame numbers [default: s]
    #[arg(long, value_name = "UNIT")]
    pub(super) time_unit: Option<TimeUnit>,
    /// Metres in each unit of a camera path, such as 0.01 for Unreal's [default: 1]
    #[arg(long, value_name = "METRES", value_parser = scale)]
    scale: Option<f64>,
    /// The world's up axis, such as +z or -y [default: +y, or that of a path's format]
    #[arg(long, allow_hyphen_values = true, value_name = "AXIS")]
    up: Option<Axis>,
    /// The camera's or head's own axis that it looks along [default: -z with +y up]
    #[arg(long, allow_hyphen_values = true, value_name = "AXIS")]
    looks_along: Option<Axis>,
    /// The camera's or head's own axis that is on top
    #[arg(long, allow_hyphen_values = true, value_name = "AXIS")]
    top: Option<Axis>,
    /// The axes are left-handed, as Unity's and Unreal's are
    #[arg(long)]
    left_handed: bool,
}

fn scale(text: &str) -> Result<f64, &'static str> {
    let scale = text.parse().ok().filter(|scale: &f64| scale.is_normal() && *scale > 0.0);
    scale.ok_or("it must be a number above 0")
}

impl Options {
    /// Whether a flag is given that means nothing for a camera path.
    pub(crate) fn speaks_of_gaze(&self) -> bool {
        !self.columns.is_empty() || self.radians || self.degrees
    }

    pub(crate) fn path_settings(&self) -> PathSettings {
        let mut path =
            PathSettings::default().with_left_handed(self.left_handed).with_recentre(true);
        (path.up, path.looks_along, path.top) = (self.up, self.looks_along, self.top);
        (path.time_unit, path.scale) = (self.time_unit, self.scale);
        path
    }

    /// For directions and quaternions. Unlike a camera's, a head's top is always taken to be up.
    pub(super) fn head_axes(&self) -> Option<FileAxes> {
        let up = self.up.unwrap_or(Axis::Y);
        let looks_along = self.looks_along.unwrap_or(match up {
            Axis::Z | Axis::MinusZ => Axis::X,
            Axis::Y if !self.left_handed => Axis::MinusZ,
            _ => Axis::Z,
        });
        let top = self.top.unwrap_or(FileAxes::upright(up, looks_along));
        FileAxes::new(up, looks_along, top, self.left_handed)
    }
}
