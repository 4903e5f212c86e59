//! Finding events in a stream of head and eye samples.

mod events;
mod postures;
mod signal;

use eyeline_math::{Angle, Orientation, Quat, Turn, Vec3, is_position, quat};

use self::postures::Postures;
use self::signal::{Point, Signal};
pub(crate) use self::signal::{forward, runs};
use crate::bands::{Bands, Quantity};
use crate::lifelikeness::{self, Window, Windows};
use crate::{Lifelikeness, Naturalness};

/// Head and eyes at one instant.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct GazeSample {
    /// In seconds.
    pub time: f64,
    /// The head in the world, with +Y up; `None` where it was lost.
    pub head: Option<Quat>,
    /// The eyes in the head; `None` where they were lost.
    pub eye: Option<Turn>,
    /// From 0, open, to 1, shut. Without it, short losses of the eyes count as blinks.
    pub blink: Option<f64>,
    /// From the eyes to what they should look at, in the world, in metres.
    pub target: Option<Vec3>,
    /// The angle between the eyes' lines of sight, and the metres between the eyes.
    pub vergence: Option<(Angle, f32)>,
    /// How many of the head's yaw, pitch and roll were recorded.
    pub(crate) head_axes: u8,
}

impl GazeSample {
    /// From the head's angles in the world and the eyes' angles in the head.
    #[must_use]
    pub fn new(time: f64, head: Option<Orientation>, eye: Option<Turn>) -> Self {
        Self {
            time,
            head: head.map(Orientation::rotation),
            eye,
            blink: None,
            target: None,
            vergence: None,
            head_axes: 3,
        }
    }

    /// With the head's angles taken as relative to a body that is turned like this.
    #[must_use]
    pub fn on_body(self, body: Quat) -> Self {
        Self { head: self.head.map(|head| quat::mul(body, head)), ..self }
    }

    /// Of a recording that lacks the head's roll, which then counts as not measured and not as 0.
    #[must_use]
    pub fn without_roll(self) -> Self {
        Self { head_axes: self.head_axes.min(2), ..self }
    }

    /// Of a recording of the eyes alone, in which a still head says nothing about the person.
    #[must_use]
    pub fn without_head_motion(self) -> Self {
        Self { head_axes: 0, ..self }
    }

    /// With how far the lids are shut.
    #[must_use]
    pub fn with_blink(self, blink: impl Into<Option<f64>>) -> Self {
        Self { blink: blink.into().filter(|blink| blink.is_finite()), ..self }
    }

    /// With the vector from the eyes to the target.
    #[must_use]
    pub fn with_target(self, target: impl Into<Option<Vec3>>) -> Self {
        Self {
            target: target.into().filter(|target| is_position(*target) && target.length() > 1e-4),
            ..self
        }
    }

    /// With the vergence of eyes that are `eye_separation` metres apart.
    #[must_use]
    pub fn with_vergence(self, vergence: impl Into<Option<Angle>>, eye_separation: f32) -> Self {
        Self {
            vergence: vergence
                .into()
                .filter(|angle| angle.is_finite())
                .map(|angle| (angle, eye_separation)),
            ..self
        }
    }
}

/// Something that head or eyes did.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct GazeEvent {
    /// What it was.
    pub kind: EventKind,
    /// The time of its first sample.
    pub start: f64,
    /// The time of its last sample.
    pub end: f64,
    /// The degrees from its first direction to its last.
    pub amplitude: f64,
    /// In degrees a second.
    pub peak_speed: f64,
}

/// The kinds of [`GazeEvent`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum EventKind {
    /// Gaze above 50 degrees a second that peaks above 100.
    Saccade,
    /// At least 50 ms between saccades, with the gaze nearly still.
    Fixation,
    /// At least 150 ms between saccades, with the gaze moving one way at 5 degrees a second or more.
    Pursuit,
    /// Lids more than half shut, or eyes lost for 60 to 500 ms.
    Blink,
    /// The head above 15 degrees a second, peaking above 25, and nearly straight.
    HeadTurn,
}

/// What was found in one recording, or in several pooled.
#[derive(Clone, Debug, Default)]
pub struct Observations {
    events: Vec<GazeEvent>,
    /// For each quantity, (amplitude, value).
    series: [Vec<(f32, f32)>; Quantity::ALL.len()],
    windows: Vec<Window>,
    pub(crate) rate: f64,
    /// Seconds in all, with the eyes seen, and with the lids reported.
    pub(crate) seconds: f64,
    pub(crate) eye_seconds: f64,
    pub(crate) lid_seconds: f64,
    /// The furthest that the gaze got from where it began, in degrees.
    pub(crate) roamed: f64,
}

impl Observations {
    /// In order of their starts within each recording.
    #[must_use]
    pub fn events(&self) -> &[GazeEvent] {
        &self.events
    }

    /// The seconds that were analysed.
    #[must_use]
    pub fn seconds(&self) -> f64 {
        self.seconds
    }

    /// The samples a second; of pooled recordings, the lowest.
    #[must_use]
    pub fn rate(&self) -> f64 {
        self.rate
    }

    /// Pools another recording of the same person or controller, at a like rate.
    pub fn merge(&mut self, other: Self) {
        self.rate = if self.seconds > 0.0 { self.rate.min(other.rate) } else { other.rate };
        self.events.extend(other.events);
        self.windows.extend(other.windows);
        self.series.iter_mut().zip(other.series).for_each(|(own, other)| own.extend(other));
        self.seconds += other.seconds;
        self.eye_seconds += other.eye_seconds;
        self.lid_seconds += other.lid_seconds;
        self.roamed = self.roamed.max(other.roamed);
    }

    /// Compares how head and eyes move over ten seconds at a time with people.
    #[must_use]
    pub fn lifelikeness(&self) -> Lifelikeness {
        lifelikeness::judge(lifelikeness::PEOPLE, &self.windows)
    }

    /// What the lifelikeness rests on.
    #[must_use]
    #[doc(hidden)]
    pub fn windows(&self) -> &[Window] {
        &self.windows
    }

    /// Compares single movements with people's.
    #[must_use]
    pub fn naturalness(&self) -> Naturalness {
        Bands::human().judge(self)
    }

    pub(crate) fn series(&self, quantity: Quantity) -> impl Iterator<Item = (f64, f64)> + Clone {
        self.series[quantity as usize]
            .iter()
            .map(|&(amplitude, value)| (amplitude.into(), value.into()))
    }

    fn note(&mut self, quantity: Quantity, amplitude: f64, value: f64) {
        if value.is_finite() {
            self.series[quantity as usize].push((amplitude as f32, value as f32));
        }
    }
}

/// Takes samples one by one, and holds only the last half minute of them.
///
/// ```
/// use eyeline_math::{Orientation, Turn};
/// use eyeline_metrics::{EventKind, GazeAnalyzer, GazeSample};
///
/// // The eyes move 10 degrees in 40 ms, half a second in.
/// let mut analyzer = GazeAnalyzer::new(1000.0);
/// for time in (0..1000).map(|millisecond| f64::from(millisecond) / 1000.0) {
///     let eye = Turn::degrees(((time - 0.5) * 250.0).clamp(0.0, 10.0), 0.0);
///     analyzer.push(GazeSample::new(time, Some(Orientation::ZERO), Some(eye)));
/// }
/// let seen = analyzer.finish();
/// assert_eq!(seen.events().iter().filter(|event| event.kind == EventKind::Saccade).count(), 1);
/// ```
#[derive(Clone, Debug)]
pub struct GazeAnalyzer {
    window: Vec<Point>,
    /// How many samples at the window's start were analysed with the last one.
    seen: usize,
    /// `CORE` and `MARGIN` in samples.
    lengths: [usize; 2],
    /// When the last saccade of a degree or more ended, if nothing has been lost since.
    last_landing: Option<f64>,
    postures: Postures,
    windows: Windows,
    found: Observations,
}

/// Seconds analysed at a time, and the context kept on each side. A longer event is cut short.
const CORE: f64 = 20.0;
const MARGIN: f64 = 4.0;

impl GazeAnalyzer {
    /// For samples that usually come `rate` times a second. A longer gap counts as a loss.
    #[must_use]
    pub fn new(rate: f64) -> Self {
        let rate = if rate >= 0.01 { rate.min(1e5) } else { 0.01 };
        Self {
            window: Vec::new(),
            seen: 0,
            lengths: [CORE, MARGIN].map(|seconds| (seconds * rate) as usize + 8),
            last_landing: None,
            postures: Postures::new(rate),
            windows: Windows::default(),
            found: Observations { rate, ..Observations::default() },
        }
    }

    /// Adds a sample. One that is not later than the last is ignored.
    pub fn push(&mut self, sample: GazeSample) {
        self.push_lazily(&sample, sample.eye.map_or(Vec3::NAN, forward), || sample.vergence);
    }

    /// The same, given the `eye`'s direction in the head. The vergence is asked for only if it counts.
    #[inline]
    pub(crate) fn push_lazily(
        &mut self,
        sample: &GazeSample,
        eye: Vec3,
        vergence: impl FnOnce() -> Option<(Angle, f32)>,
    ) {
        if !sample.time.is_finite()
            || self.window.last().is_some_and(|last| sample.time <= last.time)
        {
            return;
        }
        let point = Point::new(sample, eye);
        self.postures.push(&point, sample.blink.is_some(), vergence, &mut self.found);
        self.windows.push(sample, &mut self.found.windows);
        self.window.push(point);
        let [core, margin] = self.lengths;
        if self.window.len() >= self.seen + core + margin {
            let end = self.window.len() - margin;
            self.analyse(end);
            self.window.drain(..end - margin);
            self.seen = margin;
        }
    }

    /// What was found.
    #[must_use]
    pub fn finish(mut self) -> Observations {
        self.analyse(self.window.len());
        self.found.events.sort_by(|a, b| a.start.total_cmp(&b.start));
        self.found
    }

    fn analyse(&mut self, end: usize) {
        if end > self.seen {
            events::find(
                &Signal::new(&self.window, self.found.rate),
                self.seen..end,
                &mut self.last_landing,
                &mut self.found,
            );
        }
    }
}
