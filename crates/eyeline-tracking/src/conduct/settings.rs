use eyeline_math::{Angle, settings};

settings! {
    /// How a character turns its body after a look.
    pub struct BodySettings {
        /// Whether eyeline turns the character's root. If not, the game plays its own turn from
        /// [`GazePose::body`](crate::GazePose::body), and passes in the root that results.
        turns_root: bool = true, with_turns_root;
        /// Whether it only twists its trunk, and never moves its feet.
        seated: bool = false, with_seated;
        /// How far to either side a seated character's head gets, with the twist. If `head_range` is wider,
        /// that counts.
        seated_reach: Angle = Angle::degrees(110.0), with_seated_reach [within(0.0, 180.0)];
        /// A look further to the side than this makes it turn on its feet, if the look lasts.
        comfort: Angle = Angle::degrees(30.0), with_comfort [within(10.0, 180.0)];
        /// How long such a look must last. The further round the look is, the sooner it turns.
        patience: f64 = 3.0, with_patience [within(0.0, 3600.0)] in "s";
        /// A look this far round makes it turn on its feet without waiting.
        at_once: Angle = Angle::degrees(90.0), with_at_once [within(10.0, 180.0)];
        /// The fastest that the body turns.
        speed: f64 = 200.0, with_speed [within(10.0, 400.0)] in "deg/s";
        /// A character whose root moves faster than this counts as walking, and faces as the game says.
        /// Raise it for a passenger in a vehicle.
        walking_speed: f32 = 0.3, with_walking_speed(f32) [non_negative] in "m/s";
    }
}

settings! {
    /// Whom a character notices. `None` switches a part of it off.
    pub struct NoticeSettings {
        /// It looks at whoever comes within this distance, once they are in its vision. Those who are there
        /// from the start don't count.
        near: Option<f32> = Some(3.0), with_near [positive] in "m";
        /// It looks at whoever has stared at it for this long from within 10 m. Its partners in a
        /// conversation don't count.
        stare: Option<f64> = Some(2.0), with_stare [positive] in "s";
        /// It looks down and away from whoever is within this distance, unless it is attending to something
        /// else.
        too_close: Option<f32> = Some(0.45), with_too_close [positive] in "m";
    }
}

settings! {
    /// How a character takes turns in a conversation.
    pub struct TalkSettings {
        /// On a stage, whoever converses within this distance is a partner, and need not be in its
        /// `attention`. Lower it to keep two groups apart.
        within: f32 = 5.0, with_within(f32) [non_negative] in "m";
    }
}
