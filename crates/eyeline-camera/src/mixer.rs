use eyeline_math::glam::DVec2;
use eyeline_math::saved::check_length;
use eyeline_math::settings::{Checked, field, non_negative};
use eyeline_math::{Angle, Axes, Scene, SettingsError, Up, Validate, Vec3, is_time_step, settings};

use crate::camera::accessors;
use crate::collision::room::make_room;
use crate::director::{check_listed_once, links_to};
use crate::kind::{CameraKind, Common, PartSettings, Placement};
use crate::sprung::SpringStep;
use crate::{Camera, CameraMessage, Context, MessageError, View};

settings! {
    /// For a [`Mixer`].
    pub struct MixerSettings("Mixer") {
        /// The cameras to mix, as `(name, weight)`. Only the ratios of the weights count, and if all are 0
        /// they count alike.
        cameras: Vec<(String, f64)> = vec![], with_cameras in "ratio" names Camera;
        /// The half-life with which it follows a change of weights.
        half_life: f64 = 0.2, with_half_life [non_negative] in "s";
        /// The world's up direction.
        up: Up = Up::Y, with_up;
    }
    checked by weights_are_usable
}

fn weights_are_usable(settings: &MixerSettings) -> Checked {
    field("cameras", check_listed_once(&settings.cameras))?;
    let mut weights = settings.cameras.iter().enumerate();
    weights.try_for_each(|(index, (_, weight))| {
        field("cameras", field(index, field(1, non_negative(weight))))
    })
}

impl MixerSettings {
    fn shares(&self) -> impl Iterator<Item = f64> {
        let (total, count) = (self.cameras.iter().map(|it| it.1).sum::<f64>(), self.cameras.len());
        self.cameras
            .iter()
            .map(move |it| if total > 0.0 { it.1 / total } else { 1.0 / count as f64 })
    }
}

/// A weighted mix of cameras, which blend as a [`Director`](crate::Director)'s do.
///
/// ```
/// use eyeline_camera::{Mixer, MixerSettings, View};
/// use eyeline_math::{OpenSpace, Vec3};
///
/// let mut views = [View::default(); 2];
/// views[1].position = Vec3::X * 8.0;
/// let cameras = [("calm".to_owned(), 3.0), ("tense".to_owned(), 1.0)];
/// let mut mixer = Mixer::new(MixerSettings::default().with_cameras(cameras))?;
/// assert_eq!(mixer.update(0.1, &views, &OpenSpace).position, Vec3::X * 2.0);
/// # Ok::<(), eyeline_math::SettingsError>(())
/// ```
#[derive(Clone, Debug)]
pub struct Mixer {
    settings: MixerSettings,
    /// One for each of the cameras.
    inputs: Vec<Input>,
    view: View,
}

#[derive(Clone, Copy, Debug, Default)]
struct Input {
    /// Its smoothed share of the mix, and how fast that changes.
    share: f64,
    rate: f64,
}

impl Mixer {
    /// It starts at the weights of its settings.
    pub fn new(settings: MixerSettings) -> Result<Self, SettingsError> {
        settings.validate()?;
        let inputs = settings.shares().map(|share| Input { share, ..Input::default() }).collect();
        Ok(Self { settings, inputs, view: View::default() })
    }

    accessors!(MixerSettings);

    /// Replaces the settings, weights included, and eases to the new mix.
    pub fn set_settings(&mut self, settings: MixerSettings) -> Result<(), SettingsError> {
        settings.validate()?;
        let old = |name| self.place_of(name).map(|place| self.inputs[place]).unwrap_or_default();
        self.inputs = settings.cameras.iter().map(|(name, _)| old(name)).collect();
        self.settings = settings;
        Ok(())
    }

    /// Changes a camera's weight.
    pub fn set_weight(&mut self, camera: &str, weight: f64) -> Result<(), MessageError> {
        weight.validate().and_then(|()| non_negative(&weight))?;
        let place =
            self.place_of(camera).ok_or_else(|| MessageError::UnknownSubject(camera.to_owned()))?;
        self.settings.cameras[place].1 = weight;
        Ok(())
    }

    /// Advances by `dt` seconds, given each camera's view in the order of the settings.
    pub fn update(&mut self, dt: f64, views: &[View], scene: &(impl Scene + ?Sized)) -> View {
        if is_time_step(dt) {
            self.mix(dt, &|camera| views.get(camera).copied(), &scene);
        }
        self.view
    }

    fn place_of(&self, camera: &str) -> Option<usize> {
        self.settings.cameras.iter().position(|(name, _)| name == camera)
    }

    fn mix(&mut self, dt: f64, view_of: &dyn Fn(usize) -> Option<View>, scene: &dyn Scene) {
        for (input, goal) in self.inputs.iter_mut().zip(self.settings.shares()) {
            let (offset, rate) = SpringStep::new(self.settings.half_life, dt)
                .take((input.share - goal, input.rate), 0.0);
            (input.share, input.rate) = (goal + offset, rate);
        }
        let counted = self.inputs.iter().enumerate().filter_map(|(camera, input)| {
            Some((
                view_of(camera).filter(|it| it.pose().is_valid() && input.share > 1e-9)?,
                input.share,
            ))
        });
        // The mean of directions, since a mean of angles would wind up as one camera goes round.
        let way = counted
            .clone()
            .map(|(view, share)| DVec2::from(view.angles.yaw.sin_cos()) * share)
            .sum::<DVec2>();
        let yaw = Angle::atan2(way.x, way.y).nearest_to(self.view.angles.yaw);
        let (axes, mut total, mut is_mixed) = (Axes::new(self.settings.up), 0.0, false);
        for (mut view, share) in counted {
            (view.angles.yaw, is_mixed) = (yaw, total > 0.0);
            total += share;
            self.view = self.view.blend(&view, share / total, &axes);
        }
        if is_mixed {
            make_room(&mut self.view, scene);
        }
    }

    fn check_after_loading(&mut self) -> Checked {
        field("inputs", check_length(self.inputs.len(), self.settings.cameras.len()))
    }
}

impl Camera for Mixer {
    fn step(&mut self, dt: f64, context: &Context<'_>) -> View {
        if context.allows(dt) {
            self.mix(dt, &|camera| context.subjects.get(camera)?.view, context.scene);
        }
        self.view
    }

    fn handle(&mut self, message: CameraMessage<'_>) -> Result<(), MessageError> {
        match message {
            CameraMessage::Weight(camera, weight) => self.set_weight(camera, weight),
            _ => Err(MessageError::NotTaken),
        }
    }

    fn shift_origin(&mut self, offset: Vec3) {
        self.view.shift_origin(offset);
    }
}

impl PartSettings for MixerSettings {
    fn up(&self) -> Up {
        self.up
    }

    fn common(&mut self) -> Common<'_> {
        links_to(&mut self.cameras)
    }
}

impl CameraKind for Mixer {
    type Settings = MixerSettings;

    fn start(settings: MixerSettings, _: u64) -> Result<Self, SettingsError> {
        Self::new(settings)
    }

    fn configure(&mut self, old: &MixerSettings, mut new: MixerSettings) -> Checked {
        // Weights that were commanded outlast a change to some other setting.
        if new.cameras == old.cameras {
            new.cameras.clone_from(&self.settings.cameras);
        }
        self.set_settings(new)
    }

    fn runs_on(&self, settings: &MixerSettings) -> bool {
        let (own, given) = (&self.settings.cameras, &settings.cameras);
        own.iter().map(|it| &it.0).eq(given.iter().map(|it| &it.0))
            && (self.settings.half_life, self.settings.up) == (settings.half_life, settings.up)
    }

    fn start_here(&self, settings: &mut MixerSettings, _: &Placement) {
        settings.clone_from(&self.settings);
    }
}

eyeline_math::saved! {
    stored struct SavedMixer("Mixer") for Mixer {
        settings: MixerSettings,
        inputs: Vec<SavedInput>,
        view: View,
    } then Mixer::check_after_loading;

    struct SavedInput("Input") for Input {
        share: f64,
        rate: f64,
    }
}
