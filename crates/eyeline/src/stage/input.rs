//! The stage's own controls and those of its `Player` parts, run side by side.

use eyeline_input::{Controls, InputEvent};
use eyeline_math::settings::Checked;
use eyeline_math::{Intent, Vec2};

use super::part::{Player, State};
use super::{Command, Notice, PartId, Stage};
use crate::settings::unknown_name;

impl Stage {
    /// The controls of a `Player` part.
    #[must_use]
    pub fn controls_of(&self, player: PartId) -> Option<&Controls> {
        Some(&self.entities.get(player.0)?.state.player()?.controls)
    }

    pub(super) fn players(&self) -> impl Iterator<Item = &Player> {
        self.links.players.iter().filter_map(|index| self.entities[*index].state.player())
    }

    /// The controls of the player at this place, or the stage's own, with the intent that the game adds.
    fn input_of(&mut self, player: Option<usize>) -> (&mut Controls, &mut Intent) {
        match player.map(|index| &mut self.entities[index].state) {
            Some(State::Player(player)) => {
                // One that has just joined has a clock that is still at 0.
                if player.controls.time() < self.time {
                    player.controls.advance_to(self.time);
                }
                (&mut player.controls, &mut player.game_intent)
            }
            _ => (&mut self.controls, &mut self.game_intent),
        }
    }

    pub(super) fn give_input(&mut self, player: Option<usize>, command: &Command) {
        let time = self.time;
        // The window and the game's clock are everybody's.
        if let (None, Command::Input(InputEvent::FocusLost | InputEvent::TimeScale(_))) =
            (player, command)
        {
            (0..self.links.players.len())
                .for_each(|it| self.give_input(Some(self.links.players[it]), command));
        }
        let (controls, game_intent) = self.input_of(player);
        match command {
            Command::Input(event) => _ = controls.push(time, *event),
            Command::Intent(intent) => {
                *game_intent = sum(game_intent.displacements().with_cursor(Vec2::ZERO), *intent);
            }
            Command::Context(name, active) => _ = controls.set_context(name, *active),
            _ => {}
        }
    }

    /// Until when nobody's intent changes, and whether anybody asks to move a steered walker.
    pub(super) fn input_steady_until(&mut self) -> (f64, bool) {
        let (mut until, mut is_moving) = (f64::INFINITY, false);
        let can_walk = self.links.has_steered_walker;
        for place in 0..=self.links.players.len() {
            let player = self.links.players.get(place).copied();
            let camera = player.map_or(self.links.zoom_camera, |it| self.links.of[it].heading);
            let lens = camera.and_then(|it| self.entities[it].subject.view?.lens.vertical_fov());
            let (controls, game_intent) = self.input_of(player);
            lens.into_iter().for_each(|fov| controls.set_field_of_view(fov));
            until = until.min(controls.steady_until());
            is_moving |= can_walk && (controls.is_moving() || game_intent.movement != Vec2::ZERO);
        }
        (until, is_moving)
    }

    /// Takes in all input until `end`. Each player keeps its intent, and the stage's own is returned.
    pub(super) fn take_input(&mut self, end: f64) -> Intent {
        let own = advance(&mut self.controls, &mut self.game_intent, end);
        self.notices.extend(self.controls.action_events().iter().copied().map(Notice::Action));
        for &index in &self.links.players {
            if let State::Player(player) = &mut self.entities[index].state {
                player.intent = advance(&mut player.controls, &mut player.game_intent, end);
                let events = player.controls.action_events().iter();
                self.notices
                    .extend(events.map(|event| Notice::PlayerAction(PartId(index), *event)));
            }
        }
        own
    }
}

/// That a context which the command switches is one of these controls'.
pub(super) fn check_context(controls: &Controls, command: &Command) -> Checked {
    let contexts = &controls.settings().contexts;
    match command {
        Command::Context(name, _) if !contexts.contains_key(name) => {
            Err(unknown_name(name, &Vec::from_iter(contexts.keys())).within(0))
        }
        _ => Ok(()),
    }
}

fn advance(controls: &mut Controls, game_intent: &mut Intent, end: f64) -> Intent {
    let intent = controls.advance_to(end);
    if *game_intent == Intent::default() {
        return intent;
    }
    sum(intent, std::mem::replace(game_intent, game_intent.rates()))
}

/// Two intents at once. The second's cursor wins, if it has one.
fn sum(mut one: Intent, other: Intent) -> Intent {
    one.look.yaw += other.look.yaw;
    one.look.pitch += other.look.pitch;
    one.look_rate.yaw += other.look_rate.yaw;
    one.look_rate.pitch += other.look_rate.pitch;
    one.look_rate.roll += other.look_rate.roll;
    one.movement += other.movement;
    one.rise += other.rise;
    one.zoom += other.zoom;
    one.zoom_rate += other.zoom_rate;
    one.pan += other.pan;
    one.drag += other.drag;
    if other.cursor != Vec2::ZERO || other.drag != Vec2::ZERO {
        one.cursor = other.cursor;
    }
    one
}
