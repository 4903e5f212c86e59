use eyeline_math::glam::{DVec2, DVec3};
use eyeline_math::saved::check_index;
use eyeline_math::settings::{Checked, field, non_negative, within};
use eyeline_math::timeline::{SavedTimeline, Timeline, next_grid_time};
use eyeline_math::{Angle, Intent, SettingsError, TurnRate, Validate, Vec2, is_time_step};

use crate::actions::{Action, Actions, SavedActions};
use crate::button::{ButtonSet, SavedButtons};
use crate::gyro::{Gyro, SavedGyro};
use crate::look_stick::{LookStick, SavedLookStick};
use crate::pointer::{Grip, Pointer, SavedPointer};
use crate::{ActionEvent, Button, ControlSettings, Edge, InputEvent, SlowMotion};

/// Turns device events into [`Intent`] and actions. Its clock starts at 0.
///
/// Every event counts in exactly one call of [`advance_to`](Self::advance_to), so frames and fixed
/// ticks neither lose nor double a press or a mouse count.
///
/// ```
/// use eyeline_input::{Button, ControlSettings, Controls, Edge, InputEvent};
///
/// let mut controls = Controls::new(ControlSettings::default().with_action("jump", Button::Space))?;
/// // A tap that is over within one frame still counts.
/// controls.push(0.002, InputEvent::Press(Button::Space));
/// controls.push(0.010, InputEvent::Release(Button::Space));
/// controls.advance_to(1.0 / 60.0);
/// assert!(controls.count("jump", Edge::Tap) == 1 && !controls.is_held("jump"));
/// # Ok::<(), eyeline_math::SettingsError>(())
/// ```
#[derive(Clone, Debug)]
pub struct Controls {
    settings: ControlSettings,
    time: f64,
    queue: Timeline<InputEvent>,
    down: ButtonSet,
    move_stick: Vec2,
    look_stick: LookStick,
    gyro: Gyro,
    pointer: Pointer,
    is_keyboard_on_ui: bool,
    actions: Actions,
    /// How many of the action events belong to the last advance; later ones wait for the next.
    reported: usize,
    field_of_view: Option<Angle>,
    /// The clock's share of real time, if it has been said.
    time_scale: Option<f64>,
    /// Displacements since the last advance.
    pending: Intent,
}

impl Controls {
    /// With nothing held.
    pub fn new(settings: ControlSettings) -> Result<Self, SettingsError> {
        let mut controls = Self {
            settings: ControlSettings::default(),
            time: 0.0,
            queue: Timeline::default(),
            down: ButtonSet::default(),
            move_stick: Vec2::ZERO,
            look_stick: LookStick::default(),
            gyro: Gyro::default(),
            pointer: Pointer::default(),
            is_keyboard_on_ui: false,
            actions: Actions::default(),
            reported: 0,
            field_of_view: None,
            time_scale: None,
            pending: Intent::default(),
        };
        controls.set_settings(settings).map(|()| controls)
    }

    /// The settings in use.
    #[must_use]
    pub fn settings(&self) -> &ControlSettings {
        &self.settings
    }

    /// Replaces the settings, keeping what is held. The last advance's action events are cleared.
    pub fn set_settings(&mut self, settings: ControlSettings) -> Result<(), SettingsError> {
        settings.validate()?;
        self.forget_reported();
        self.actions.configure(&settings, self.time);
        self.settings = settings;
        Ok(())
    }

    /// Queues an event for `time`; a time already past means now. An event that is not finite is
    /// dropped, and it returns `false`.
    pub fn push(&mut self, time: f64, event: InputEvent) -> bool {
        let usable = time.is_finite() && event.validate().is_ok();
        if usable {
            self.queue.push(time, event);
        }
        usable
    }

    /// Switches a context on or off now. Returns `false` if there is none of that name.
    pub fn set_context(&mut self, name: &str, active: bool) -> bool {
        self.apply_due_events();
        self.actions.set_context(name, active, self.time, &self.down)
    }

    /// Tells [`zoom_scaling`](ControlSettings::zoom_scaling) the lens's vertical field of view.
    pub fn set_field_of_view(&mut self, vertical: Angle) {
        self.field_of_view =
            Some(vertical).filter(|angle| (0.0..180.0).contains(&angle.to_degrees()));
    }

    /// The gyro's drift in degrees a second, to save with a player's profile.
    #[must_use]
    pub fn gyro_drift(&self) -> [f64; 3] {
        self.gyro.drift.to_array()
    }

    /// Restores a saved drift, or takes the present reading of a pad that the player has put down.
    pub fn set_gyro_drift(&mut self, drift: [f64; 3]) {
        if drift.validate().is_ok() {
            self.gyro.drift = drift.into();
        }
    }

    /// How far the clock has been advanced.
    #[must_use]
    pub fn time(&self) -> f64 {
        self.time
    }

    /// Applies the events that are due, and says until when the intent stays as it is. A loop that
    /// never advances past this in one step moves the same at every frame rate.
    #[doc(hidden)]
    pub fn steady_until(&mut self) -> f64 {
        self.apply_due_events();
        let ramping = self.look_stick.is_ramping(&self.settings.look_stick);
        self.next_event_time().min(if ramping { next_grid_time(self.time) } else { f64::INFINITY })
    }

    /// Whether the player is asking to move, as of the events applied so far.
    #[must_use]
    #[doc(hidden)]
    pub fn is_moving(&self) -> bool {
        !self.actions.blocks_play() && self.movement() != DVec3::ZERO
    }

    /// Takes in the events before `time`, and returns their displacements with the mean of each rate.
    ///
    /// If `time` is not later than the clock, nothing is asked for and the events keep waiting.
    pub fn advance_to(&mut self, time: f64) -> Intent {
        self.forget_reported();
        let span = time - self.time;
        if !is_time_step(span) {
            return Intent::default();
        }
        let (mut turned, mut moved, mut zoomed) = (DVec3::ZERO, DVec3::ZERO, 0.0);
        while self.time < time {
            self.apply_due_events();
            let end = self.next_event_time().clamp(self.time, time);
            let dt = end - self.time;
            let turn = self.advance_turning(end);
            if !self.actions.blocks_play() {
                let keys = &self.settings.keys;
                turned += turn;
                moved += self.movement() * dt;
                zoomed += self.axis(&keys.zoom_in, &keys.zoom_out) * keys.notches_per_second * dt;
            }
            self.actions.advance_to(end);
            self.time = end;
        }
        self.reported = self.actions.events.len();

        let mut intent = self.pending;
        self.pending = Intent::default();
        self.pending.cursor = intent.cursor;
        let (turned, moved) = (turned / span, (moved / span).as_vec3());
        intent.look_rate = TurnRate::degrees_per_second(turned.x, turned.y, turned.z);
        (intent.movement, intent.rise, intent.zoom_rate) =
            (moved.truncate(), moved.z, zoomed / span);
        intent
    }

    /// What happened to actions during the last advance, in order.
    #[must_use]
    pub fn action_events(&self) -> &[ActionEvent] {
        &self.actions.events[..self.reported]
    }

    /// The name of the action that an event of the last advance is about.
    #[must_use]
    pub fn action_name(&self, event: &ActionEvent) -> &str {
        self.actions.list.get(event.action).map_or("", |action| &action.name)
    }

    /// How many times `edge` happened to an action during the last advance.
    #[must_use]
    pub fn count(&self, action: &str, edge: Edge) -> usize {
        self.action_events()
            .iter()
            .filter(|event| event.edge == edge && self.action_name(event) == action)
            .count()
    }

    /// Whether an action is down.
    #[must_use]
    pub fn is_held(&self, action: &str) -> bool {
        self.action(action).is_some_and(|action| action.state.is_down())
    }

    /// Whether an action has been pressed an odd number of times.
    #[must_use]
    pub fn is_toggled(&self, action: &str) -> bool {
        self.action(action).is_some_and(|action| action.state.toggled)
    }

    fn action(&self, name: &str) -> Option<&Action> {
        self.actions.list.iter().find(|action| action.name == name)
    }

    fn forget_reported(&mut self) {
        self.actions.events.drain(..std::mem::take(&mut self.reported));
    }

    fn next_event_time(&self) -> f64 {
        self.queue.next_time().min(self.gyro.calibrates_at(&self.settings.gyro))
    }

    fn is_free(&self, button: Button) -> bool {
        self.actions.is_free(button, &self.down)
    }

    #[inline]
    fn axis(&self, plus: &[Button], minus: &[Button]) -> f64 {
        if self.down.is_empty() {
            return 0.0;
        }
        let any =
            |buttons: &[Button]| f64::from(buttons.iter().any(|button| self.is_free(*button)));
        any(plus) - any(minus)
    }

    /// Right, forward and up.
    fn movement(&self) -> DVec3 {
        let keys = &self.settings.keys;
        let pressed =
            DVec2::new(self.axis(&keys.right, &keys.left), self.axis(&keys.forward, &keys.back));
        let edge = self.pointer.edge_scroll(&self.settings.mouse, self.grip());
        let level = pressed + self.settings.move_stick.shape(self.move_stick) + edge;
        level.clamp_length_max(1.0).extend(self.axis(&keys.rise, &keys.sink))
    }

    fn grip(&self) -> Grip {
        let mouse = &self.settings.mouse;
        match [mouse.pan_button, mouse.look_button].map(|it| it.map(|button| self.is_free(button)))
        {
            [Some(true), _] => Grip::Pan,
            [_, Some(true)] => Grip::Look,
            [_, Some(false)] => Grip::Idle,
            [_, None] => Grip::Free,
        }
    }

    fn zoom_scale(&self) -> f64 {
        let scaling = self.settings.zoom_scaling.as_ref().zip(self.field_of_view);
        scaling.map_or(1.0, |(scaling, now)| (now * 0.5).tan() / (scaling.reference * 0.5).tan())
    }

    /// The time scale if the settings are these, and otherwise 1.
    fn time_scale_if(&self, slow_motion: SlowMotion) -> f64 {
        self.time_scale.filter(|_| self.settings.slow_motion == slow_motion).unwrap_or(1.0)
    }

    /// The degrees of yaw, pitch and roll that sticks, gyro and keys turn until `end`.
    fn advance_turning(&mut self, end: f64) -> DVec3 {
        let time_scale = self.time_scale_if(SlowMotion::SlowsNothing);
        let (dt, scale) = ((end - self.time) / time_scale, self.zoom_scale());
        let stick = self.look_stick.advance(&self.settings.look_stick, dt);
        // A flick points at a place in the world, whatever the lens.
        let stick = if self.settings.look_stick.flick.is_some() { stick } else { stick * scale };
        let gyro = self.gyro.advance(&self.settings.gyro, self.time, end) * scale / time_scale;
        let gyro_is_on = self.settings.gyro.button.is_none_or(|button| self.is_free(button));
        let keys = &self.settings.keys;
        let pressed = DVec3::new(
            self.axis(&keys.look_left, &keys.look_right) * scale,
            self.axis(&keys.look_up, &keys.look_down) * scale,
            self.axis(&keys.roll_left, &keys.roll_right),
        );
        (stick + gyro * f64::from(gyro_is_on)).extend(0.0) + pressed * keys.degrees_per_second * dt
    }

    fn apply_due_events(&mut self) {
        while let Some(event) = self.queue.pop_due(self.time) {
            let before = self.pending;
            self.apply(event);
            if self.actions.blocks_play() {
                let cursor = self.pending.cursor;
                self.pending = before;
                self.pending.cursor = cursor;
            }
        }
    }

    fn apply(&mut self, event: InputEvent) {
        match event {
            InputEvent::Press(button) => {
                let is_for_ui = self.pointer.is_on_ui && button.is_on_mouse()
                    || self.is_keyboard_on_ui && button.is_key();
                if !is_for_ui && self.down.set(button, true) {
                    self.actions.press(button, self.time, &self.down);
                }
            }
            InputEvent::Release(button) => {
                self.down.set(button, false);
                self.actions.release(|part| part == button, self.time, true);
            }
            InputEvent::LookStick(x, y) => {
                self.pending.look.yaw +=
                    Angle::degrees(self.look_stick.set(&self.settings.look_stick, Vec2::new(x, y)));
            }
            InputEvent::MoveStick(x, y) => self.move_stick = Vec2::new(x, y),
            InputEvent::Gyro(x, y, z) => {
                self.gyro.set(&self.settings.gyro, self.time, DVec3::new(x, y, z))
            }
            InputEvent::PadUpright(x, y, z) => {
                self.gyro.set_up(DVec3::new(x.into(), y.into(), z.into()))
            }
            InputEvent::TimeScale(scale) => self.time_scale = Some(scale),
            InputEvent::FocusLost => {
                self.release(|_| true);
                self.release_sticks();
                self.pointer.lose_focus();
            }
            InputEvent::PadUnplugged => {
                self.release(Button::is_on_pad);
                self.release_sticks();
            }
            InputEvent::KeyboardOnUi(is_on_ui) => {
                self.is_keyboard_on_ui = is_on_ui;
                self.release(|button| is_on_ui && button.is_key());
            }
            _ => {
                let scale = self.zoom_scale() * self.time_scale_if(SlowMotion::SlowsAll);
                self.pointer.apply(event, &self.settings, self.grip(), scale, &mut self.pending);
            }
        }
    }

    /// Lets go of the chosen buttons, which is never a tap.
    fn release(&mut self, chosen: impl Fn(Button) -> bool) {
        Button::ALL
            .iter()
            .filter(|button| chosen(**button))
            .for_each(|button| _ = self.down.set(*button, false));
        self.actions.release(chosen, self.time, false);
    }

    /// And the gyro.
    fn release_sticks(&mut self) {
        self.move_stick = Vec2::ZERO;
        self.look_stick = LookStick::default();
        self.gyro.release();
    }
}

impl Controls {
    fn check_after_loading(&mut self) -> Checked {
        field("time", non_negative(&self.time))?;
        field("gyro", self.gyro.check(self.time))?;
        field("actions", self.actions.check(&self.settings))?;
        field("reported", check_index(self.reported, self.actions.events.len() + 1))?;
        field("pointer", self.pointer.check())?;
        field("time_scale", within(&self.time_scale, 1e-3, 1e3))?;
        field("field_of_view", within(&self.field_of_view, 0.0, 180.0))
    }
}

eyeline_math::saved! {
    stored struct SavedControls("Controls") for Controls {
        settings: ControlSettings,
        time: f64,
        queue: SavedTimeline<InputEvent>,
        down: SavedButtons,
        move_stick: Vec2,
        look_stick: SavedLookStick,
        gyro: SavedGyro,
        actions: SavedActions,
        reported: usize,
        field_of_view: Option<Angle>,
        #[optional]
        time_scale: Option<f64>,
        pending: Intent,
        #[optional]
        pointer: SavedPointer,
        #[optional]
        is_keyboard_on_ui: bool,
    } then Controls::check_after_loading;
}
