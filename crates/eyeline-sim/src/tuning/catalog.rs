//! The description of every setting that a scenario can hold.

use std::collections::BTreeMap;
use std::sync::LazyLock;

use eyeline::camera::WalkerSettings;
use eyeline::input::ControlSettings;
use eyeline::settings::Document;
use eyeline::stage::{
    AimPointSettings, CharacterSettings, HeadsetSettings, MovedSettings, Obstacle, Part,
    PlayerSettings,
};
use eyeline_math::described::{Described, Field, Kind, Writer};
use eyeline_math::{Orientation, described_field};

use crate::read::format::{
    Camera, Circle, Fixed, HIGHEST_RATE, LONGEST, OTHER_PARTS, Path, Recorded, Recording, Target,
    VERSION,
};

/// Writes defaults as scenarios have them.
pub struct Ron;

impl Writer for Ron {
    fn write<T: serde::Serialize>(value: &T) -> String {
        Document::of(value).text().to_owned()
    }
}

/// One kind of target or camera.
const fn kind_of<T: Described<Ron>>(name: &'static str) -> Field {
    Field::new(name, "", T::KIND)
}

impl Described<Ron> for Target {
    const KIND: Kind = Kind::Choice(|| {
        const {
            &[
                kind_of::<Fixed>("Fixed"),
                kind_of::<Path>("Path"),
                kind_of::<Circle>("Circle"),
                kind_of::<Recorded>("Recorded"),
                kind_of::<WalkerSettings>("Walker"),
                kind_of::<MovedSettings>("Played"),
                kind_of::<AimPointSettings>("AimPoint"),
            ]
        }
    });
}

impl Described<Ron> for Camera {
    const KIND: Kind = Kind::Choice(|| {
        static ALL: LazyLock<Vec<Field>> = LazyLock::new(|| {
            let Kind::Choice(parts) = <Part as Described<Ron>>::KIND else { return Vec::new() };
            let own = [kind_of::<Recorded>("Recorded"), kind_of::<HeadsetSettings>("Played")];
            parts()
                .iter()
                .filter(|it| !OTHER_PARTS.contains(&it.name))
                .copied()
                .chain(own)
                .collect()
        });
        &ALL
    });
}

const fn by_name<T: Described<Ron>>(name: &'static str, doc: &'static str) -> Field {
    Field::new(name, doc, <BTreeMap<String, T>>::KIND)
}

/// The sections of a scenario that hold settings.
pub const SCENARIO: Kind = Kind::Block {
    fields: &[
        by_name::<Camera>("cameras", "The cameras that film the scene."),
        by_name::<CharacterSettings>("characters", "The characters, who look at things."),
        by_name::<Target>(
            "targets",
            "The things that are followed and looked at, such as the hero.",
        ),
        by_name::<PlayerSettings>("players", "The players besides the first."),
        Field::new(
            "controls",
            "The first player's controls.",
            <ControlSettings as Described<Ron>>::KIND,
        ),
        described_field!(
            /// Together with each part's name, this decides everything that is random.
            seed: Kind::Integer, [non_negative] in "count"
        ),
    ],
    defaults: Some(|| {
        "(cameras: {}, characters: {}, targets: {}, players: {}, controls: (), seed: 0)".into()
    }),
};

/// The other fields of a scenario, which are in the reference but not on the tuning page.
pub const UNTUNED: Kind = Kind::Block {
    fields: &[
        described_field!(
            /// How long the scenario runs. The last frame is cut short to end at this time.
            duration: Kind::Number, [positive, within(0.0, LONGEST)] in "s"
        ),
        described_field!(
            /// The frame rate.
            rate: Kind::Number, [positive, within(0.0, HIGHEST_RATE)] in "Hz"
        ),
        described_field!(
            /// The lengths of the frames, in place of `rate`.
            frames: Kind::Optional(&Kind::Choice(|| FRAMES)),
        ),
        described_field!(
            /// The geometry that cameras collide with and that blocks sight.
            obstacles: <Vec<Obstacle> as Described<Ron>>::KIND,
        ),
        described_field!(
            /// What happens, as a list of `(time, event)`.
            events: Kind::List(&Kind::Raw),
        ),
        described_field!(
            /// The expectations that must hold for the scenario to pass.
            expect: Kind::List(&Kind::Raw),
        ),
        described_field!(
            /// The parts that are left out at the start, and wait for an `Add` event.
            absent: Kind::List(&Kind::Text), names Part
        ),
        described_field!(
            /// Animation for the heads of characters that have no `rig`. Each has a list of times
            /// and angles in time order, which the head follows smoothly.
            head_motion: <BTreeMap<String, Vec<(f64, Orientation)>> as Described<Ron>>::KIND, in "s"
        ),
        described_field!(
            /// Recorded play to replay. It gives the frames too, unless `rate` or `frames` is set.
            recording: <Option<Recording> as Described<Ron>>::KIND,
        ),
        described_field!(
            /// The version of the file format.
            version: Kind::Integer, [within(1.0, VERSION as f64)] in "count"
        ),
    ],
    defaults: Some(|| {
        format!(
            "(rate: 60, frames: None, obstacles: [], events: [], expect: [], absent: [], \
            head_motion: {{}}, recording: None, version: {VERSION})"
        )
    }),
};

const fn frames(name: &'static str, doc: &'static str, fields: &'static [Field]) -> Field {
    Field::new(name, doc, Kind::Block { fields, defaults: None })
}

const FRAMES: &[Field] = &[
    frames(
        "Even",
        "Every frame is as long as the others.",
        &[described_field!(
            /// The frame rate.
            rate: Kind::Number, [positive, within(0.0, HIGHEST_RATE)] in "Hz"
        )],
    ),
    frames(
        "Jitter",
        "Each frame has a random length.",
        &[
            described_field!(#[doc = "The shortest frame."] min: Kind::Number, [positive] in "s"),
            described_field!(#[doc = "The longest frame."] max: Kind::Number, [positive] in "s"),
        ],
    ),
    frames(
        "Listed",
        "The frames have the lengths in a list, which repeats until the end.",
        &[described_field!(
            /// The length of each frame.
            seconds: Kind::List(&Kind::Number), [positive] in "s"
        )],
    ),
];
