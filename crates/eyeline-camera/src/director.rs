mod choice;
mod settings;

use eyeline_math::saved::check_index;
use eyeline_math::settings::{Checked, field, non_negative, require};
use eyeline_math::{Angle, Axes, Orientation, Scene, SettingsError, Validate, Vec3, is_time_step};

use self::choice::{Chooser, SavedChooser};
pub use self::settings::{ClearestSettings, DirectorSettings, Zone};
pub(crate) use self::settings::{check_listed_once, links_to};
use crate::camera::accessors;
use crate::collision::room::make_room;
use crate::collision::route::{self, Route};
use crate::collision::{Avoider, SavedAvoider};
use crate::kind::{CameraKind, Placement};
use crate::{BlendSettings, Camera, CameraMessage, Context, MessageError, View};

/// Shows one of its cameras, by priority or by its other [settings](DirectorSettings), and cuts or
/// blends when that changes.
///
/// An interrupted blend keeps running underneath the new one, so nothing jumps.
///
/// ```
/// use eyeline_camera::{Director, DirectorSettings, View};
/// use eyeline_math::{OpenSpace, Vec3};
///
/// let mut views = [View::default(); 2];
/// views[1].position = Vec3::X * 10.0;
/// let cameras = [("play".to_owned(), 1), ("door".to_owned(), 0)];
/// let mut screen = Director::new(DirectorSettings::default().with_cameras(cameras))?;
/// screen.update(0.1, &views, &OpenSpace);
///
/// // Half of the one-second blend later, it is half way.
/// screen.set_priority("door", 2);
/// assert_eq!(screen.update(0.5, &views, &OpenSpace).position, Vec3::X * 5.0);
/// # Ok::<(), eyeline_math::SettingsError>(())
/// ```
#[derive(Clone, Debug)]
pub struct Director {
    settings: DirectorSettings,
    /// Oldest first; each is blended over those before it.
    shots: Vec<Shot>,
    /// Takes a blend round geometry, and outlasts it until it is back at the live camera's view.
    avoider: Option<Avoider>,
    chooser: Chooser,
    view: View,
}

#[derive(Clone, Debug)]
struct Shot {
    /// `None` once it is a still picture: its camera is gone, or it was folded away to make room.
    camera: Option<usize>,
    blend: BlendSettings,
    elapsed: f64,
    /// The camera's view, with its yaw wound to within half a turn of where the blend began.
    view: View,
    own_yaw: Angle,
    /// Where the way from the last subject to this one's turns, if it has to.
    bend: Option<Vec3>,
    /// No such way was found.
    is_closed: bool,
}

const MOST_SHOTS: usize = 8;
/// Metres a second, on average. Any faster, and the camera can't follow its subject through a door.
const FASTEST_BEND: f64 = 5.0;

impl Director {
    /// It shows its first choice from the first update, with no blend.
    pub fn new(settings: DirectorSettings) -> Result<Self, SettingsError> {
        settings.validate()?;
        Ok(Self {
            settings,
            shots: Vec::with_capacity(MOST_SHOTS),
            avoider: None,
            chooser: Chooser::default(),
            view: View::default(),
        })
    }

    accessors!(DirectorSettings);

    /// Replaces the settings, priorities included, and keeps any blend running.
    pub fn set_settings(&mut self, settings: DirectorSettings) -> Result<(), SettingsError> {
        settings.validate()?;
        for shot in &mut self.shots {
            let name = shot.camera.and_then(|camera| Some(&self.settings.cameras.get(camera)?.0));
            shot.camera = settings.cameras.iter().position(|(other, _)| Some(other) == name);
        }
        self.chooser.configure(&self.settings, &settings);
        self.settings = settings;
        Ok(())
    }

    /// Changes a camera's priority. Returns `false` if there is none of that name.
    pub fn set_priority(&mut self, camera: &str, priority: i32) -> bool {
        self.settings
            .cameras
            .iter_mut()
            .find(|(name, _)| name == camera)
            .map(|entry| entry.1 = priority)
            .is_some()
    }

    /// Says which state the game is in. One that its `states` do not list leaves the choice to its
    /// other settings.
    pub fn set_state(&mut self, state: &str) {
        state.clone_into(&mut self.chooser.state);
    }

    /// Plays its `sequence` from the start.
    pub fn restart(&mut self) {
        self.chooser.restart();
    }

    /// The camera that its next step will go to, if that is not the live one.
    #[must_use]
    pub fn incoming(&self) -> Option<usize> {
        self.chooser.choice(&self.settings, self.live()).filter(|it| Some(*it) != self.live())
    }

    /// Whether a camera is live, or is still part of a blend.
    #[must_use]
    pub fn shows(&self, camera: usize) -> bool {
        self.shots.iter().any(|shot| shot.camera == Some(camera))
    }

    /// The seconds until it next has something to decide. A loop that never steps past this
    /// chooses the same at every frame rate.
    #[doc(hidden)]
    #[must_use]
    pub fn steady_for(&self) -> f64 {
        // As a blend ends, the camera that it leaves stops taking input.
        let blends = self.shots.iter().skip(1).filter(|_| self.settings.hand_over);
        let ends = blends.map(|shot| shot.blend.seconds - shot.elapsed);
        ends.fold(self.chooser.steady_for(&self.settings), f64::min)
    }

    /// The place in the settings of the camera that it shows or is blending to.
    #[must_use]
    pub fn live(&self) -> Option<usize> {
        self.shots.last()?.camera
    }

    /// Whether a blend is under way.
    #[must_use]
    pub fn is_blending(&self) -> bool {
        self.shots.len() > 1
    }

    /// Advances by `dt` seconds, given each camera's view in the order of the settings. For
    /// `zones`, use [`Camera::step`], with the subject after the cameras.
    pub fn update(&mut self, dt: f64, views: &[View], scene: &(impl Scene + ?Sized)) -> View {
        if is_time_step(dt) {
            let context = Context::new(&[]).with_scene(&scene);
            self.direct(dt, &|camera| views.get(camera).copied(), &context);
        }
        self.view
    }

    /// What it sees at the end of one step decides the next, so that a stage can hand over between them.
    fn direct(&mut self, dt: f64, view_of: &dyn Fn(usize) -> Option<View>, context: &Context<'_>) {
        let cameras = context.subjects.iter().take(self.settings.cameras.len()).enumerate();
        self.chooser.absent.clear();
        self.chooser
            .absent
            .extend(cameras.filter(|(_, camera)| camera.absent).map(|(place, _)| place));
        if self.shots.is_empty() {
            self.chooser.look(&self.settings, None, view_of, context);
        }
        self.advance(dt, view_of, context.scene);
        let live = self.live();
        if self.chooser.advance(dt, &self.settings, context.is_shown) || context.teleported() {
            self.chooser.look(&self.settings, live, view_of, context);
            self.chooser.cuts_next = context.teleported() && self.incoming().is_some();
        }
    }

    fn advance(&mut self, dt: f64, view_of: &dyn Fn(usize) -> Option<View>, scene: &dyn Scene) {
        let view_of = |camera| view_of(camera).filter(View::is_sound);
        let axes = Axes::new(self.settings.up);
        if let Some(camera) = self.incoming()
            && let Some(view) = view_of(camera)
        {
            self.begin_shot(camera, view, &axes, scene);
        }
        for shot in &mut self.shots {
            shot.elapsed += dt;
            if let Some(view) = shot.camera.and_then(&view_of) {
                let yaw = shot.view.angles.yaw
                    + (view.angles.yaw - std::mem::replace(&mut shot.own_yaw, view.angles.yaw));
                shot.view = View {
                    angles: axes.angles(view.basis, Orientation { yaw, ..shot.view.angles }),
                    ..view
                };
            }
        }
        let finished = self.shots.iter().rposition(|shot| shot.blend.progress(shot.elapsed) >= 1.0);
        self.shots.drain(..finished.unwrap_or(0));
        self.shots.iter_mut().take(1).for_each(|first| first.is_closed = false);
        if let Some((first, rest)) = self.shots.split_first() {
            self.view = rest.iter().fold(first.view, |view, shot| shot.over(&view, &axes));
        }
        self.keep_clear(dt, scene);
    }

    fn keep_clear(&mut self, dt: f64, scene: &dyn Scene) {
        // A camera that does not collide may be behind a wall, and then only a way through leads to it.
        let goes_round = self.is_blending()
            && self
                .shots
                .iter()
                .all(|shot| !shot.is_closed && shot.view.collision_radius.is_some());
        if !Avoider::detour(&mut self.avoider, dt, goes_round, false, &mut self.view, scene)
            && self.is_blending()
        {
            make_room(&mut self.view, scene);
        }
    }

    /// The way from what it films now to what `next` does. It is straight unless both collide.
    fn route_to(&self, next: &View, axes: &Axes, scene: &dyn Scene) -> Route {
        match [&self.view, next].map(|view| view.collision_radius.and(view.arm_or_focus())) {
            [Some(from), Some(to)] => Route::between(from.anchor, to.anchor, axes.up(), scene),
            _ => Route::Straight,
        }
    }

    fn begin_shot(&mut self, camera: usize, view: View, axes: &Axes, scene: &dyn Scene) {
        let name = |camera: usize| &self.settings.cameras[camera].0;
        let pair = self.live().map(|live| (name(live), name(camera)));
        let exception =
            self.settings.blends.iter().find(|((from, to), _)| Some((from, to)) == pair);
        let mut blend = exception.map_or(self.settings.blend, |(_, blend)| *blend);
        if std::mem::take(&mut self.chooser.cuts_next) {
            blend.seconds = 0.0;
        }
        let route =
            if blend.seconds > 0.0 { self.route_to(&view, axes, scene) } else { Route::Straight };
        let is_closed = matches!(route, Route::Closed);
        if self.view.avoids() || view.avoids() {
            match route {
                Route::Straight => {}
                Route::Bent { length, .. } => {
                    blend.seconds = blend.seconds.max(f64::from(length) / FASTEST_BEND)
                }
                Route::Closed => blend.seconds = 0.0,
            }
        }
        if blend.seconds == 0.0 {
            self.avoider = None;
        }
        if self.shots.len() == MOST_SHOTS {
            let second = self.shots.remove(1);
            self.shots[0].view = second.over(&self.shots[0].view, axes);
            self.shots[0].camera = None;
        }
        let near = if self.shots.is_empty() { view.angles } else { self.view.angles };
        let wound = View { angles: axes.angles(view.basis, near), ..view };
        self.chooser.live_for = 0.0;
        self.shots.push(Shot {
            camera: Some(camera),
            blend,
            elapsed: 0.0,
            view: wound,
            own_yaw: view.angles.yaw,
            bend: if let Route::Bent { bend, .. } = route { Some(bend) } else { None },
            is_closed,
        });
    }
}

impl Shot {
    fn over(&self, below: &View, axes: &Axes) -> View {
        let progress = self.blend.progress(self.elapsed);
        let mut view = below.blend(&self.view, progress, axes);
        if let (Some(bend), Some(from), Some(to)) =
            (self.bend, below.arm_or_focus(), self.view.arm_or_focus())
        {
            let confines = view.confines;
            view.shift_origin(route::offset(from.anchor, bend, to.anchor, progress as f32));
            view.confines = confines;
        }
        view
    }
}

impl Camera for Director {
    fn step(&mut self, dt: f64, context: &Context<'_>) -> View {
        if context.allows(dt) {
            let is_warped = |shot: &Shot| {
                shot.camera.and_then(|it| context.subjects.get(it)).is_some_and(|it| it.teleported)
            };
            if self.shots.iter().any(is_warped) {
                self.avoider = None;
            }
            self.direct(dt, &|camera| context.subjects.get(camera)?.view, context);
        }
        self.view
    }

    fn handle(&mut self, message: CameraMessage<'_>) -> Result<(), MessageError> {
        match message {
            CameraMessage::Priority(camera, priority) => {
                if !self.set_priority(camera, priority) {
                    return Err(MessageError::UnknownSubject(camera.to_owned()));
                }
            }
            CameraMessage::State(state) if !self.settings.states.is_empty() => {
                self.set_state(state)
            }
            // Nobody saw where it was, so it does not blend from there.
            CameraMessage::GoesLive if !self.settings.sequence.is_empty() => {
                self.restart();
                self.shots.clear();
            }
            _ => return Err(MessageError::NotTaken),
        }
        Ok(())
    }

    fn shift_origin(&mut self, offset: Vec3) {
        for shot in &mut self.shots {
            shot.view.shift_origin(offset);
            shot.bend = shot.bend.map(|bend| bend + offset);
        }
        self.avoider = None;
        self.chooser.origin += offset;
    }
}

impl CameraKind for Director {
    type Settings = DirectorSettings;

    fn start(settings: DirectorSettings, _: u64) -> Result<Self, SettingsError> {
        Self::new(settings)
    }

    fn configure(&mut self, old: &DirectorSettings, mut new: DirectorSettings) -> Checked {
        // Priorities that were commanded outlast a change to some other setting.
        if new.cameras == old.cameras {
            new.cameras.clone_from(&self.settings.cameras);
        }
        self.set_settings(new)
    }

    fn runs_on(&self, settings: &DirectorSettings) -> bool {
        let (own, given) = (&self.settings.cameras, &settings.cameras);
        own.iter().map(|(name, _)| name).eq(given.iter().map(|(name, _)| name))
            && self.settings.clone().with_cameras(given.clone()) == *settings
    }

    fn start_here(&self, settings: &mut DirectorSettings, _: &Placement) {
        settings.clone_from(&self.settings);
    }

    fn as_director(&self) -> Option<&Self> {
        Some(self)
    }
}

impl Director {
    fn rebuild_after_loading(&mut self) -> Checked {
        let count = self.shots.len();
        field(
            "shots",
            require(count <= MOST_SHOTS, || {
                format!("has {count} items, and must have at most {MOST_SHOTS}")
            }),
        )?;
        for (index, shot) in self.shots.iter().enumerate() {
            let camera = shot
                .camera
                .map_or(Ok(()), |camera| check_index(camera, self.settings.cameras.len()));
            field(
                "shots",
                field(
                    index,
                    field("camera", camera).and(field("elapsed", non_negative(&shot.elapsed))),
                ),
            )?;
        }
        self.shots.reserve_exact(MOST_SHOTS - count);
        field("chooser", self.chooser.check(&self.settings))
    }
}

eyeline_math::saved! {
    stored struct SavedDirector("Director") for Director {
        settings: DirectorSettings,
        shots: Vec<SavedShot>,
        view: View,
        #[optional]
        avoider: Option<SavedAvoider>,
        #[optional]
        chooser: SavedChooser,
    } then Director::rebuild_after_loading;

    struct SavedShot("Shot") for Shot {
        camera: Option<usize>,
        blend: BlendSettings,
        elapsed: f64,
        view: View,
        own_yaw: Angle,
        #[optional]
        bend: Option<Vec3>,
        #[optional]
        is_closed: bool,
    }
}
