mod outline;
mod slider;

use eyeline_math::glam::DVec3;
use eyeline_math::settings::{Checked, field, require};
use eyeline_math::{SettingsError, Up, Validate, Vec2, Vec3, quat, settings};

use self::outline::Outline;
use self::slider::{SavedSlider, Slider};
use crate::camera::accessors;
use crate::collision::room::keep_clear;
use crate::collision::{Avoider, SavedAvoider};
use crate::kind::{CameraKind, Common, PartSettings};
use crate::sprung::{SavedSprung, SpringStep, Sprung};
use crate::{Camera, Context, View};

settings! {
    /// For a [`Confine`] stage. The shape is in the frame of the camera's parent, if it has one.
    pub struct ConfineSettings("Confine") {
        /// The lowest corner of the box that the camera stays in.
        min: Vec3 = Vec3::splat(-1e4), with_min in "m";
        /// The highest corner of that box.
        max: Vec3 = Vec3::splat(1e4), with_max in "m";
        /// Whether a camera that is held back turns to keep its subject in the same place on the screen. A
        /// side view should not.
        keep_subject: bool = true, with_keep_subject;
            /// Up to 1,000 corners, in order, of a polygon to stay in as well. All must have the same x, y or
        /// z. It need not be convex.
        polygon: Vec<Vec3> = vec![], with_polygon in "m";
        /// Whether everything that the camera sees of the polygon's plane must stay inside, and not just
        /// the camera. A box with no polygon must then be flat. The camera never turns or zooms for this,
        /// and a picture that can't fit is centred.
        picture: bool = false, with_picture;
        /// How far before an edge the camera starts to slow down.
        slowing: f32 = 0.0, with_slowing(f32) [non_negative] in "m";
        /// When the shape is changed, as for the next room, the view glides there with this half-life.
        change_half_life: f64 = 0.2, with_change_half_life [non_negative] in "s";
    }
    checked by shape_is_usable
}

pub(crate) fn check_corners(min: Vec3, max: Vec3) -> Checked {
    field("max", require(min.cmple(max).all(), || "must not be below `min` on any axis".into()))
}

fn shape_is_usable(settings: &ConfineSettings) -> Checked {
    check_corners(settings.min, settings.max)?;
    match settings.plane() {
        Some((axis, _)) if !settings.polygon.is_empty() => {
            field("polygon", outline::check(&settings.polygon, axis))
        }
        None if !settings.polygon.is_empty() => field(
            "polygon",
            require(false, || "must be flat: give its corners the same x, y or z".into()),
        ),
        plane => field(
            "picture",
            require(plane.is_some() || !settings.picture, || {
                "needs a `polygon`, or a flat box whose `min` and `max` have the same x, y or z"
                    .into()
            }),
        ),
    }
}

impl ConfineSettings {
    /// The axis along which the polygon is flat, or else the box, and where it is on that axis.
    fn plane(&self) -> Option<(usize, f32)> {
        let corners = [self.min, self.max];
        let points = if self.polygon.is_empty() { &corners[..] } else { &self.polygon };
        let axis =
            (0..3).rev().find(|axis| points.iter().all(|it| it[*axis] == points[0][*axis]))?;
        Some((axis, points[0][axis]))
    }
}

/// How far an edge pushes back something that is `beyond` it, or inside it if that is negative.
/// The push grows as a parabola, so what comes at a steady speed brakes steadily and stops at the edge.
fn push_back(beyond: f64, slowing: f64) -> f64 {
    if beyond.abs() < slowing {
        (beyond + slowing) * (beyond + slowing) / (4.0 * slowing)
    } else {
        beyond.max(0.0)
    }
}

/// The least and greatest way from the eye to what it sees of a plane, in the mount's frame.
fn footprint(view: &View, (axis, place): (usize, f32), context: &Context<'_>) -> (Vec3, Vec3) {
    let eye = context.local(view.position);
    let half_size = view.lens.half_size_at(view.lens.near);
    let seen = |corner: Vec2| {
        // From the eye, so that a camera far from the origin keeps its digits.
        let ray = view.ray_from_eye(corner * half_size);
        let [start, way] = match &context.mount {
            Some(it) => {
                [ray.origin, ray.direction].map(|way| quat::unrotate(it.pose.rotation, way))
            }
            None => [ray.origin, ray.direction],
        };
        let (gap, side) = (place - eye[axis] - start[axis], (place - eye[axis]).signum());
        // A corner that is near the horizon or over it counts as ten times as far as the plane.
        start + way * (gap * side / (way[axis] * side).max(0.1))
    };
    let (mut low, mut high) = (Vec3::INFINITY, Vec3::NEG_INFINITY);
    for corner in [Vec2::ONE, -Vec2::ONE, Vec2::new(1.0, -1.0), Vec2::new(-1.0, 1.0)] {
        let seen = seen(corner);
        (low, high) = (low.min(seen), high.max(seen));
    }
    (low, high)
}

/// A stage that keeps a view, or all that it sees, within a box or a polygon. See [`Then`](crate::Then).
#[derive(Clone, Debug)]
pub struct Confine {
    settings: ConfineSettings,
    /// How far the world's origin has been shifted.
    origin: Vec3,
    /// For a view that collides, which must not be pushed through a wall or out of its subject's sight.
    avoider: Option<Avoider>,
    slider: Option<Slider>,
    overshoot: Vec3,
    /// How far it held the view back in the last step, once it has taken one.
    held_by: Option<Vec3>,
    has_new_shape: bool,
    /// What is left of the way to where a new shape has it.
    gliding: Sprung,
    view: View,
}

impl Confine {
    /// It edits the view from its first step on.
    pub fn new(settings: ConfineSettings) -> Result<Self, SettingsError> {
        settings.validate().map(|()| Self {
            settings,
            origin: Vec3::ZERO,
            avoider: None,
            slider: None,
            overshoot: Vec3::ZERO,
            held_by: None,
            has_new_shape: false,
            gliding: Sprung::default(),
            view: View::default(),
        })
    }

    accessors!(ConfineSettings);

    /// Replaces the settings and keeps the state.
    pub fn set_settings(&mut self, settings: ConfineSettings) -> Result<(), SettingsError> {
        settings.validate()?;
        if settings != self.settings {
            (self.has_new_shape, self.slider, self.settings) = (true, None, settings);
        }
        Ok(())
    }

    /// Where the view is on its way to `held`, and the box that it stays in meanwhile.
    fn glide(
        &mut self,
        dt: f64,
        wanted: Vec3,
        (held, (min, max)): (Vec3, (Vec3, Vec3)),
    ) -> (Vec3, (Vec3, Vec3)) {
        if let Some(before) = self.held_by.filter(|_| std::mem::take(&mut self.has_new_shape)) {
            self.gliding.offset = (wanted + before - held).as_dvec3();
        }
        if self.gliding != Sprung::default() {
            let spring = SpringStep::new(self.settings.change_half_life, dt);
            self.gliding.follow(DVec3::ZERO, [&spring; 3]);
        }
        let position = held + self.gliding.offset.as_vec3();
        self.held_by = Some(position - wanted);
        if position == held {
            (held, (min, max))
        } else {
            (position, (min.min(position), max.max(position)))
        }
    }

    /// The box that the eye may be in, when it sees from `low` to `high` about itself.
    fn room(&self, (low, high): (Vec3, Vec3), plane: Option<(usize, f32)>) -> (Vec3, Vec3) {
        let settings = &self.settings;
        let (mut min, mut max) =
            (settings.min + self.origin - low, settings.max + self.origin - high);
        if let Some((axis, _)) = plane.filter(|_| settings.picture) {
            // Zooming is no business of a flat box. With a polygon, the box may limit it.
            (min[axis], max[axis]) = match settings.polygon.is_empty() {
                true => (-1e6, 1e6),
                false => (min[axis] + low[axis], max[axis] + high[axis]),
            };
        }
        (min.min(min.midpoint(max)), max.max(min.midpoint(max)))
    }

    /// Where in the mount's frame the view may be, and the box that it stays in.
    fn hold(&mut self, dt: f64, free: &View, context: &Context<'_>) -> (Vec3, (Vec3, Vec3)) {
        let (settings, wanted) = (&self.settings, context.local(free.position));
        let plane = settings.plane().map(|(axis, place)| (axis, place + self.origin[axis]));
        let seen = plane
            .filter(|_| settings.picture)
            .map(|it| footprint(free, it, context))
            .unwrap_or_default();
        let (min, max) = self.room(seen, plane);
        let (mut held, slowing) = (wanted, f64::from(settings.slowing));
        for axis in (0..3).filter(|_| slowing > 0.0) {
            let [up, down] =
                [min - wanted, wanted - max].map(|it| push_back(it[axis].into(), slowing));
            held[axis] += (up - down) as f32;
        }
        held = held.clamp(min, max);
        self.overshoot = wanted - wanted.clamp(min - settings.slowing, max + settings.slowing);

        let Some((axis, _)) = plane.filter(|_| !settings.polygon.is_empty()) else {
            self.slider = None;
            return (held, (min, max));
        };
        let (corners, half_size) = (&settings.polygon, outline::flat(seen.1 - seen.0, axis) / 2.0);
        let outline = Outline::new(corners, axis, half_size, slowing);
        let middle = outline::flat(held - self.origin + seen.0.midpoint(seen.1), axis);
        self.slider.take_if(|_| context.teleported());
        let slider = self.slider.get_or_insert_with(|| Slider::new(middle, &outline));
        let subject =
            free.focus.map_or(middle, |it| outline::flat(context.local(it) - self.origin, axis));
        let (place, beyond) = slider.follow(dt, middle, subject - middle, &outline);
        self.overshoot += outline::unflat(beyond, axis);
        (held + outline::unflat(place - middle, axis), (min, max))
    }
}

impl Camera for Confine {
    fn step(&mut self, dt: f64, context: &Context<'_>) -> View {
        let Some(free) = context.view_to_edit(dt) else { return self.view };
        let is_cut = context.teleported() || self.view.confines.is_none();
        let mount = context.mount.as_ref().map(|mount| mount.pose);
        if context.teleported() {
            (self.held_by, self.has_new_shape, self.gliding) = Default::default();
        }
        let (local, held) = (context.local(free.position), self.hold(dt, free, context));
        let (position, (min, max)) = self.glide(dt, local, held);
        self.view = View { position, ..*free };
        self.view.confine(min, max);
        if let Some(mount) = mount {
            let is_held = self.view.position != local;
            self.view.position =
                if is_held { mount.to_world(self.view.position) } else { free.position };
            self.view.confines = self.view.confines.map(|confines| confines.carried_by(mount));
        }
        let is_held = self.view.position != free.position;
        if is_held && self.settings.keep_subject && !self.settings.picture {
            crate::collision::keep_subject(&mut self.view, free);
        }

        let goes_round = is_held && free.collision_radius.is_some();
        if !Avoider::detour(
            &mut self.avoider,
            dt,
            goes_round,
            is_cut,
            &mut self.view,
            context.scene,
        ) && is_held
        {
            keep_clear(&mut self.view, free.position, context.scene);
        }
        self.view
    }

    fn overshoot(&self) -> Option<Vec3> {
        Some(self.overshoot).filter(|it| *it != Vec3::ZERO)
    }

    fn shift_origin(&mut self, offset: Vec3) {
        self.origin += offset;
        self.avoider = None;
    }
}

impl PartSettings for ConfineSettings {
    fn up(&self) -> Up {
        Up::Y
    }

    fn common(&mut self) -> Common<'_> {
        Common::default()
    }
}

impl CameraKind for Confine {
    type Settings = ConfineSettings;
    const IS_STAGE: bool = true;

    fn start(settings: ConfineSettings, _: u64) -> Result<Self, SettingsError> {
        Self::new(settings)
    }

    fn configure(&mut self, _: &ConfineSettings, new: ConfineSettings) -> Checked {
        self.set_settings(new)
    }

    fn runs_on(&self, settings: &ConfineSettings) -> bool {
        self.settings == *settings
    }
}

eyeline_math::saved! {
    stored struct SavedConfine("Confine") for Confine {
        settings: ConfineSettings,
        origin: Vec3,
        avoider: Option<SavedAvoider>,
        #[optional]
        slider: Option<SavedSlider>,
        #[optional]
        overshoot: Vec3,
        #[optional]
        held_by: Option<Vec3>,
        #[optional]
        has_new_shape: bool,
        #[optional]
        gliding: SavedSprung,
        view: View,
    }
}
