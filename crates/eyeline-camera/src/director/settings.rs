use std::collections::BTreeMap;

use eyeline_math::settings::{Checked, field, require, within};
use eyeline_math::{Up, Vec3, settings};

use crate::BlendSettings;
use crate::confine::check_corners;
use crate::kind::{Common, Link, PartSettings, Role};

settings! {
    /// For a [`Director`](crate::Director). It shows the camera of the first of `states`,
    /// `sequence`, `zones` and `clearest` that has one, and otherwise goes by priority.
    pub struct DirectorSettings("Director") {
        /// Every camera that it can show, as `(name, priority)`. Among equal priorities, the live camera
        /// stays live.
        cameras: Vec<(String, i32)> = vec![], with_cameras in "count" names Camera;
        /// How it changes from one camera to another.
        blend: BlendSettings = BlendSettings::default(), with_blend;
        /// Other blends for particular pairs of cameras, as `((from, to), blend)`.
        blends: Vec<((String, String), BlendSettings)> = vec![], with_blends;
        /// The world's up direction.
        up: Up = Up::Y, with_up;
        /// Whether, on a stage, an incoming camera takes over the heading of the outgoing one. A camera
        /// that is off the screen then gets no look input, and a walker keeps its direction across a cut.
        hand_over: bool = false, with_hand_over;
        /// The camera to show in each state of the game, by the name that a `State` command gives.
        states: BTreeMap<String, String> = BTreeMap::new(), with_states names Camera
            read by eyeline_math::settings::unique_names;
        /// Cameras to show in turn, as `(name, seconds)`. The sequence starts each time that this director
        /// is itself shown.
        sequence: Vec<(String, f64)> = vec![], with_sequence in "s" names Camera;
        /// Whether the sequence starts again when it ends.
        repeat: bool = false, with_repeat;
        /// The part that enters the `zones`, which require one, and that `clearest` tries to see. It is
        /// checked 60 times a second.
        subject: Option<String> = None, with_subject(name) names Part;
        /// Boxes in the world, each with a camera. The first box that holds the subject has its camera
        /// shown.
        zones: Vec<Zone> = vec![], with_zones;
        /// How far beyond its zone the subject must go to leave it, so that the view does not flicker at
        /// the edge.
        zone_margin: f32 = 0.3, with_zone_margin(f32) [non_negative] in "m";
        /// Shows the camera that sees the most of five points on the subject. Among equals, priority
        /// decides.
        clearest: Option<ClearestSettings> = None, with_clearest;
    }
    checked by names_agree
}

settings! {
    /// A box in the world, and the camera for a subject that is in it.
    pub struct Zone {
        /// The camera to show, which must be one of the director's.
        camera: String = String::new(), with_camera names Camera;
        /// The lowest corner of the box.
        min: Vec3 = Vec3::splat(-1e4), with_min in "m";
        /// The highest corner of the box.
        max: Vec3 = Vec3::splat(1e4), with_max in "m";
    }
    checked by zone_is_ordered
}

fn zone_is_ordered(zone: &Zone) -> Checked {
    check_corners(zone.min, zone.max)
}

settings! {
    /// How a director finds the clearest shot. Among cameras that see as much, priority decides.
    #[derive(Copy)]
    pub struct ClearestSettings {
        /// The shortest that a shot may last.
        least_seconds: f64 = 2.0, with_least_seconds [non_negative] in "s";
        /// How long another camera must have the better view before it is shown, so that a passing post
        /// causes no cut.
        delay: f64 = 0.3, with_delay [non_negative] in "s";
        /// How far above the director's `subject` its middle is. With no subject, each camera is
        /// judged by what it films.
        height: f32 = 0.0, with_height(f32) in "m";
        /// How far the subject reaches from its middle.
        radius: f32 = 0.3, with_radius(f32) [non_negative] in "m";
    }
}

impl DirectorSettings {
    /// Keeps the blends, states, shots and zones for whose cameras `keep` is true. It may rename them.
    #[doc(hidden)]
    pub fn retain_by_camera(&mut self, keep: &mut dyn FnMut(&mut String) -> bool) {
        self.blends.retain_mut(|((from, to), _)| keep(from) && keep(to));
        self.states.retain(|_, camera| keep(camera));
        self.sequence.retain_mut(|(camera, _)| keep(camera));
        self.zones.retain_mut(|zone| keep(&mut zone.camera));
    }

    pub(super) fn place_of(&self, camera: &str) -> Option<usize> {
        self.cameras.iter().position(|(name, _)| name == camera)
    }
}

pub(crate) fn check_listed_once<T>(cameras: &[(String, T)]) -> Checked {
    require(!cameras.is_empty(), || "needs at least one camera".into())?;
    cameras.iter().enumerate().rev().try_for_each(|(index, (name, _))| {
        let count = cameras.iter().filter(|(other, _)| other == name).count();
        field(index, require(count == 1, || format!("lists {name:?} a second time")))
    })
}

fn names_agree(settings: &DirectorSettings) -> Checked {
    field("cameras", check_listed_once(&settings.cameras))?;
    let known = |name: &str| {
        require(settings.place_of(name).is_some(), || {
            format!("names {name:?}, which is not in `cameras`")
        })
    };
    for (index, ((from, to), _)) in settings.blends.iter().enumerate() {
        field("blends", field(index, known(from).and(known(to))))?;
    }
    for (state, camera) in &settings.states {
        field("states", field(state, known(camera)))?;
    }
    for (index, (camera, seconds)) in settings.sequence.iter().enumerate() {
        field("sequence", field(index, known(camera).and(field(1, within(seconds, 0.01, 1e9)))))?;
    }
    for (index, zone) in settings.zones.iter().enumerate() {
        field("zones", field(index, field("camera", known(&zone.camera))))?;
    }
    Ok(())
}

pub(crate) fn links_to<T>(cameras: &mut [(String, T)]) -> Common<'_> {
    let links = cameras
        .iter_mut()
        .enumerate()
        .map(|(index, (name, _))| Link::listed(format!("cameras.{index}.0"), name, Role::Camera));
    Common { links: links.collect(), ..Common::default() }
}

impl PartSettings for DirectorSettings {
    fn up(&self) -> Up {
        self.up
    }

    fn common(&mut self) -> Common<'_> {
        let subject = match self.zones.is_empty() {
            true => Link::optional("subject", &mut self.subject, Role::Subject),
            false => Link::required("subject", &mut self.subject, Role::Subject),
        };
        links_to(&mut self.cameras).with(subject)
    }
}
