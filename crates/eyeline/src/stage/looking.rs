//! Giving each character its surroundings, and telling of what it does.

use eyeline_math::{Pose, quat};
use eyeline_tracking::{Conversation, Gaze, Target, TraineeLook};

use super::entity::Entity;
use super::part::{Character, LookOrder, State};
use super::{Notice, Part, PartId, Stage};

/// The parts that a character's settings and orders single out.
#[derive(Default)]
pub(super) struct SingledOut {
    /// Its key, and the part if there still is one.
    pub focus: Option<(u64, Option<usize>)>,
    pub ahead: Option<usize>,
    pub trainee: Option<usize>,
}

/// As much of a gaze before its update as its notices go by.
#[derive(Clone, Copy, Debug)]
pub(super) struct Before {
    attending: Option<u64>,
    is_turning: bool,
    looked: Option<TraineeLook>,
}

impl Before {
    pub fn of(gaze: &Gaze) -> Self {
        let pose = gaze.pose();
        Self {
            attending: pose.attending,
            is_turning: pose.body.is_turning,
            looked: gaze.trainee_look(),
        }
    }
}

/// People further off than this many metres are left out, unless its settings reach further.
const PEOPLE_WITHIN: f32 = 12.0;

impl Stage {
    pub(super) fn singled_out(&self, index: usize, character: &Character) -> SingledOut {
        let Part::Character(settings) = &self.entities[index].settings else {
            return SingledOut::default();
        };
        let mut links = self.links.of[index].look_targets.iter().skip(character.weights.len());
        let [look_at, ahead, trainee] = [&settings.look_at, &settings.ahead, &settings.trainee]
            .map(|name| name.as_ref().and_then(|_| links.next().copied()));
        let focus = match character.look_order {
            LookOrder::AsSet => look_at.map(|other| (self.entities[other].key, Some(other))),
            LookOrder::Commanded(focus) => focus.map(|key| (key, self.links.with_key(key))),
        };
        SingledOut { focus, ahead, trainee }
    }

    /// Adds its attention list, what it has been told of, and the people that it may notice or talk with.
    pub(super) fn gather_targets(
        &self,
        index: usize,
        character: &Character,
        singled_out: &SingledOut,
        targets: &mut Vec<Target>,
    ) {
        let (own, settings) = (&self.entities[index], character.gaze.settings());
        let target =
            |other: usize, interest| self.entities[other].as_target().with_interest(interest);
        let first = targets.len();
        let mut add = |other: usize, interest: f32| {
            let key = self.entities[other].key;
            let is_new = interest > 0.0 || targets[first..].iter().all(|it| it.id != key);
            if is_new && self.entities[other].is_present() {
                targets.push(target(other, interest));
            }
        };
        for (other, interest) in self.links.of[index].look_targets.iter().zip(&character.weights) {
            add(*other, *interest);
        }
        if let Some((_, Some(focus))) = singled_out.focus {
            add(focus, 0.0);
        }
        character
            .gaze
            .minded(|key| self.links.with_key(key).into_iter().for_each(|it| add(it, 0.0)));
        singled_out.trainee.into_iter().for_each(|trainee| add(trainee, 0.0));
        if !character.minds_people() {
            return;
        }
        let near = settings.notice.as_ref().and_then(|it| it.near).unwrap_or(0.0);
        let (count, reach) = (targets.len(), PEOPLE_WITHIN.max(1.5 * near));
        for &other in &self.links.by_name {
            let person = &self.entities[other];
            if other == index || !person.is_present() || !person.counts_as_person() {
                continue;
            }
            let is_partner = own.talks_with(person);
            let is_listed =
                || self.links.of[index].look_targets[..character.weights.len()].contains(&other);
            match targets[first..count].iter_mut().find(|it| it.id == person.key) {
                Some(known) if is_partner && !is_listed() => known.interest = 1.0,
                None if is_partner
                    || settings.notice.is_some() && own.distance_to(person) < reach =>
                {
                    targets.push(target(other, f32::from(is_partner)));
                }
                _ => {}
            }
        }
    }

    /// Tells of what has changed in the `dt` seconds since `before`.
    pub(super) fn give_notice(&mut self, id: PartId, before: Before, dt: f64) {
        let Some(Character { gaze, .. }) = self.entities[id.0].state.character() else { return };
        let (pose, part) = (gaze.pose(), |key| self.links.with_key(key).map(PartId));
        let notices = &mut self.notices;
        if pose.attending != before.attending {
            notices.push(Notice::Attending(id, pose.attending.and_then(part)));
        }
        notices
            .extend(pose.eye_contact_changed.then_some(Notice::EyeContact(id, pose.eye_contact)));

        let turn = pose.body;
        if turn.began || turn.ended {
            let mut news = [
                turn.began.then_some(Notice::TurnStarted(id, turn.goal - turn.yaw)),
                turn.ended.then_some(Notice::TurnEnded(id)),
            ];
            if before.is_turning {
                news.reverse();
            }
            notices.extend(news.into_iter().flatten());
        }

        let (looked, looks) = (before.looked, gaze.trainee_look());
        if looked.is_none() && looks.is_none() {
            return;
        }
        let goes_on = looked.zip(looks).is_some_and(|(old, new)| {
            old.thing == new.thing && new.seconds > old.seconds + dt - 1e-6
        });
        if !goes_on {
            let [old, new] = [looked, looks].map(|look| self.watched_part(id, look?));
            let seconds = gaze.last_trainee_look().map_or(0.0, |look| look.seconds);
            self.notices.extend(old.map(|at| Notice::TraineeLooksAway(id, at, seconds)));
            self.notices.extend(new.map(|at| Notice::TraineeLooks(id, at)));
        }
    }

    /// What a look of the trainee of the character `id` is at.
    pub(super) fn watched_part(&self, id: PartId, look: TraineeLook) -> Option<PartId> {
        look.thing.map_or(Some(id), |key| self.links.with_key(key).map(PartId))
    }

    pub(super) fn let_all_hear(&mut self, source: usize, loudness: f64) {
        let sound = self.entities[source].as_target();
        for entity in self.entities.iter_mut().filter(|it| it.is_present() && it.key != sound.id) {
            if let Some(character) = entity.state.character_mut() {
                character.gaze.hear(sound, loudness);
            }
        }
    }

    /// Those who listen to the speaker, or who watch it and have no turn of their own, follow its look.
    pub(super) fn let_listeners_follow(&mut self, speaker: usize, thing: Target) {
        for index in (0..self.entities.len()).filter(|index| *index != speaker) {
            let (entity, key) = (&self.entities[index], Some(self.entities[speaker].key));
            let Some(character) = entity.present_character().filter(|_| entity.key != thing.id)
            else {
                continue;
            };
            let watches = self.singled_out(index, character).focus.map(|(key, _)| key) == key
                || character.gaze.pose().attending == key;
            let knows = self.links.of[index].look_targets.contains(&speaker)
                || entity.talks_with(&self.entities[speaker]);
            let follows = match entity.conversation() {
                Some(Conversation::Listening) => watches || knows,
                Some(role) if role.speaks() => false,
                _ => watches,
            };
            if let Some(character) = self.entities[index].state.character_mut().filter(|_| follows)
            {
                character.gaze.follow_mention(thing);
            }
        }
    }
}

impl Entity {
    pub(super) fn present_character(&self) -> Option<&Character> {
        self.state.character().filter(|_| self.is_present())
    }

    fn counts_as_person(&self) -> bool {
        self.is_person.unwrap_or(self.state.character().is_some())
    }

    fn conversation(&self) -> Option<Conversation> {
        self.state.character().map_or(self.role, |character| character.gaze.conversation())
    }

    fn distance_to(&self, other: &Self) -> f32 {
        self.subject.pose.position.distance(other.subject.pose.position)
    }

    /// Whether its `talk` setting makes a partner of the other.
    fn talks_with(&self, other: &Self) -> bool {
        let talk = self.state.character().and_then(|it| it.gaze.settings().talk.as_ref());
        talk.is_some_and(|talk| self.distance_to(other) <= talk.within)
            && self.conversation().is_some()
            && other.conversation().is_some()
    }

    /// Cameras, characters and other people have faces.
    pub(super) fn as_target(&self) -> Target {
        let Pose { position, rotation } = self.subject.pose;
        let target = match &self.state {
            State::Character(character) => {
                let gaze = character.gaze.pose();
                Target::face(self.key, Pose::new(position, quat::mul(rotation, gaze.head)))
                    .looking_along(gaze.direction)
            }
            _ if self.subject.view.is_none() && self.is_person != Some(true) => {
                return Target::point(self.key, position);
            }
            _ => Target::face(self.key, self.subject.pose),
        };
        target.speaking(self.conversation().is_some_and(Conversation::speaks))
    }
}
