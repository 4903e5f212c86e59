//! Playing the game's part: one frame at a time, with nothing from later frames.

mod bake;
mod playback;
mod recorded;
mod trace;

use eyeline::Stage;
use eyeline::input::{Controls, InputEvent};
use eyeline::journal::Entry;
use eyeline::stage::{Command, Part, PartId};
use eyeline::tracking::GazePose;
use eyeline_math::{OpenSpace, Vec3};

pub use self::playback::Playback;
pub use self::trace::as_text;
use crate::plan::{Action, Plan, posture_at};

/// Gaze samples a second, enough for a saccade's true speed.
pub const SAMPLE_RATE: u32 = 1000;

pub struct Run<'a> {
    pub plan: &'a Plan,
    pub stage: Stage,
    /// The player turned, panned or zoomed in a jump during the last frame.
    pub steered: bool,
    /// The scenario's time.
    now: f64,
    next_item: usize,
    next_goals: usize,
    /// How far teleports have put each mover off its path.
    offsets: Vec<Vec3>,
}

impl<'a> Run<'a> {
    pub fn new(plan: &'a Plan) -> Self {
        Self {
            plan,
            stage: plan.stage.clone(),
            steered: false,
            now: 0.0,
            next_item: 0,
            next_goals: 0,
            offsets: vec![Vec3::ZERO; plan.movers.len()],
        }
    }

    /// The seconds for which the stage has run.
    pub fn time(&self) -> f64 {
        self.stage.time() - self.plan.clock.start()
    }

    pub fn advance_to(&mut self, end: f64) {
        self.play(end, |stage, end| stage.advance_to(end, &OpenSpace));
    }

    pub fn advance_sampled(&mut self, end: f64, mut report: impl FnMut(PartId, f64, &GazePose)) {
        let start = self.plan.clock.start();
        self.play(end, |stage, end| {
            stage.advance_sampled(end, &OpenSpace, SAMPLE_RATE, |id, time, pose| {
                report(id, time - start, pose)
            })
        });
    }

    /// One frame, in pieces if something that a game does between frames falls within it.
    fn play(&mut self, end: f64, mut advance: impl FnMut(&mut Stage, f64)) {
        self.steered = false;
        loop {
            let stop = self.give_scheduled(end);
            self.give_recorded_goals(stop);
            self.give_goals(stop, |_| true);
            advance(&mut self.stage, self.plan.clock.on_stage(stop));
            self.now = stop;
            if stop < end { self.stage.keep_notices() } else { break }
        }
    }

    /// Gives the stage what is scheduled before `end`, and returns how far it can then advance.
    fn give_scheduled(&mut self, end: f64) -> f64 {
        let plan = self.plan;
        while let Some(item) = plan.schedule.get(self.next_item).filter(|item| item.time < end) {
            let is_later = item.time > self.now;
            match &item.action {
                Action::Command(command) => self.push(item.time, command),
                Action::PathJump(mover, point) => {
                    let name = self.stage.name(plan.movers[*mover].0).to_owned();
                    let jump = Command::Jump(name, *point + self.offsets[*mover]);
                    _ = self.stage.schedule(plan.clock.on_stage(item.time), jump);
                }
                // Input comes in nearly every frame. Splitting at each would force the recording's frame
                // rate on a run at another rate, so it is queued instead.
                Action::Between(Entry::Now(command))
                    if is_later
                        && matches!(
                            command.without_player(),
                            Command::Input(_) | Command::Intent(_)
                        ) =>
                {
                    self.push(item.time, command)
                }
                Action::Between(entry @ (Entry::Solids(_) | Entry::Meshes(_))) => {
                    entry.give_to(&mut self.stage)
                }
                Action::Between(_) | Action::Split if is_later => return item.time,
                Action::Between(entry) => self.perform(entry),
                Action::Split => {}
            }
            self.next_item += 1;
        }
        end
    }

    fn push(&mut self, time: f64, command: &Command) {
        self.note(time, command);
        _ = self.stage.schedule(self.plan.clock.on_stage(time), command.clone());
    }

    fn perform(&mut self, entry: &Entry) {
        entry.give_to(&mut self.stage);
        self.steered |= matches!(entry, Entry::Settle(_));
        let Entry::Now(command) = entry else { return };
        self.note(self.now, command);
        let Command::Add(parts) = command else { return };

        // What the simulator moves or animates joins in where it would be by now.
        let plan = self.plan;
        let ids: Vec<_> = parts.keys().filter_map(|name| self.stage.id(name)).collect();
        for (id, actor) in plan.actors.iter().filter(|(id, _)| ids.contains(id)) {
            _ = self.stage.set_rig(*id, actor.armature.rig());
        }
        self.give_goals(self.now, |id| ids.contains(&id));
        let scripted = plan.movers.iter().map(|(id, _)| *id);
        let scripted = scripted.chain(plan.actors.iter().map(|(id, _)| *id));
        for id in scripted.chain(plan.head_motion.iter().map(|(id, _)| *id)) {
            if ids.contains(&id) {
                self.stage.settle_part(id, &OpenSpace);
            }
        }
    }

    /// Says where the scripted parts will be at `end`. A part that is absent refuses, which is fine.
    fn give_goals(&mut self, end: f64, is_chosen: impl Fn(PartId) -> bool) {
        let plan = self.plan;
        for (place, (id, mover)) in plan.movers.iter().enumerate() {
            if is_chosen(*id) {
                let mut pose = mover.at(end);
                pose.position += self.offsets[place];
                _ = self.stage.move_to(*id, pose);
            }
        }
        for (id, actor) in &plan.actors {
            if is_chosen(*id) {
                let last = self.stage.gaze(*id).unwrap_or_default();
                _ = self.stage.animate(*id, actor.posture_at(end, &last));
            }
        }
        for (id, keys) in &plan.head_motion {
            if is_chosen(*id) {
                _ = self.stage.animate(*id, posture_at(keys, end));
            }
        }
    }

    fn note(&mut self, time: f64, command: &Command) {
        use InputEvent::{Cursor, LookStick, Touch};
        let drags = |controls: &Controls| controls.settings().mouse.pans_by_cursor;
        self.steered |= match command.without_player() {
            Command::Input(Cursor(..)) => {
                drags(self.stage.controls())
                    || self.stage.ids().filter_map(|id| self.stage.controls_of(id)).any(drags)
            }
            Command::Input(event) => {
                event.is_motion() || matches!(event, LookStick(..) | Touch(..))
            }
            Command::Intent(intent) => *intent != intent.rates(),
            _ => false,
        };
        for ((id, mover), offset) in self.plan.movers.iter().zip(&mut self.offsets) {
            match (command, self.stage.settings(*id)) {
                (Command::Teleport(name, to) | Command::Jump(name, to), _)
                    if name == self.stage.name(*id) =>
                {
                    *offset = *to - mover.at(time).position
                }
                (Command::ShiftOrigin(shift), Some(Part::Moved(part))) if part.parent.is_none() => {
                    *offset += *shift
                }
                (Command::ShiftOrigin(shift), Some(Part::Headset(part)))
                    if part.parent.is_none() =>
                {
                    *offset += *shift
                }
                _ => {}
            }
        }
    }
}
