use crate::bands::{BINS, Band, Bands, Quantity};
use crate::measure::median;
use crate::{Measure, Observations, Verdict};

/// How like a person's some gaze is.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Naturalness {
    /// From 0 to 100. Each measure outside its band takes off up to 35% of what is left. `None` if
    /// fewer than three could be measured and none of them is outside.
    pub score: Option<f64>,
    /// Every measure, including those that could not be taken.
    pub measures: Vec<Measure>,
    /// The same by range of amplitude, where there were events. They don't add to the score.
    pub by_amplitude: Vec<Measure>,
}

impl Naturalness {
    /// The measures that are outside their bands.
    pub fn giveaways(&self) -> impl Iterator<Item = &Measure> {
        self.measures.iter().filter(|measure| measure.is_giveaway())
    }

    /// How many of the measures could be taken, which is how much the score rests on.
    #[must_use]
    pub fn taken(&self) -> usize {
        self.measures.iter().filter(|measure| measure.measured().is_some()).count()
    }
}

const LEAST_EVENTS: usize = 5;
const LEAST_EYE_RATE: f64 = 55.0;
const LEAST_HEAD_RATE: f64 = 25.0;
/// The seconds without a saccade, or without a blink, from which their absence says something.
const LEAST_STARE: f64 = 10.0;
const LEAST_LID_SECONDS: f64 = 29.5;

/// Blinks a minute, from people reading to people in conversation.
const BLINK_RATES: (f64, f64) = (1.4, 32.5);

const MOST_LOST: f64 = 0.35;

impl Bands {
    /// Compares what was seen with these bands.
    #[must_use]
    pub fn judge(&self, seen: &Observations) -> Naturalness {
        let (mut measures, mut by_amplitude) = (Vec::new(), Vec::new());
        for quantity in Quantity::ALL {
            let Some(band) = self.band(quantity, seen.rate) else { continue };
            if quantity == Quantity::BlinkDuration {
                measures.push(blink_rate(seen));
            }
            measures.push(overall(seen, &band));
            let amplitudes = quantity.amplitudes();
            for bin in
                BINS.windows(2).filter(|bin| amplitudes.start > 0.0 && bin[0] >= amplitudes.start)
            {
                // Only the slow sets have a free head, and a large shift reads the same at any rate.
                let band =
                    self.band(quantity, if bin[0] < amplitudes.end { seen.rate } else { 0.0 });
                by_amplitude.extend(band.and_then(|band| within_bin(seen, &band, bin[0], bin[1])));
            }
        }
        let taken = measures.iter().filter(|measure| measure.measured().is_some()).count();
        let score =
            100.0 * measures.iter().map(|measure| 1.0 - MOST_LOST * miss(measure)).product::<f64>();
        Naturalness {
            score: (taken >= 3 || score < 100.0).then_some(score),
            measures,
            by_amplitude,
        }
    }
}

fn compared(
    name: &str,
    unit: &'static str,
    value: Option<f64>,
    band: (f64, f64),
    count: usize,
    enough: bool,
) -> Measure {
    let verdict = match value.filter(|_| enough) {
        None => Verdict::NotMeasured,
        Some(value) if value < band.0 => Verdict::TooLow,
        Some(value) if value > band.1 => Verdict::TooHigh,
        Some(_) => Verdict::Human,
    };
    Measure {
        band: Some(band),
        count: Some(count),
        verdict: Some(verdict),
        ..Measure::plain(name, unit, value)
    }
}

/// Whether the recording can show this quantity at all.
fn can_show(seen: &Observations, quantity: Quantity) -> bool {
    use Quantity::*;
    match quantity {
        HeadPeakVelocity | HeadDuration | HeadRise | HeadPeakedness | HeadSmoothness
        | BlinkDuration | VergenceError => seen.rate >= LEAST_HEAD_RATE,
        // Someone who never looks far has no reason to turn the eyes.
        EyeAngle => seen.roamed >= 15.0 && seen.eye_seconds >= LEAST_STARE,
        HeadShare => seen.rate >= LEAST_EYE_RATE && seen.has_head_motion(),
        SaccadePeakVelocity | SaccadeDuration | SaccadeInterval | GazeStability | PursuitGain => {
            seen.rate >= LEAST_EYE_RATE
        }
    }
}

fn overall(seen: &Observations, band: &Band) -> Measure {
    let quantity = band.quantity;
    let events = seen.series(quantity).filter(|event| quantity.amplitudes().contains(&event.0));
    let (count, (name, unit)) = (events.clone().count(), quantity.name_and_unit());
    let mut value = median(events.map(|(amplitude, value)| value / band.typical(amplitude)));
    let mut enough = count >= LEAST_EVENTS;
    if quantity == Quantity::SaccadeInterval && !enough && seen.eye_seconds >= LEAST_STARE {
        let saccades =
            seen.series(Quantity::SaccadeDuration).filter(|event| event.0 >= 1.0).count();
        let stare = 1e3 * seen.eye_seconds / (saccades + 1) as f64;
        // Too few saccades can fail, but never pass.
        (value, enough) =
            if stare > 3.0 * band.high { (Some(stare), true) } else { (value, false) };
    }
    let unit = if quantity.grows_with_amplitude() { "x human" } else { unit };
    compared(name, unit, value, (band.low, band.high), count, enough && can_show(seen, quantity))
}

fn within_bin(seen: &Observations, band: &Band, from: f64, to: f64) -> Option<Measure> {
    let events = seen.series(band.quantity).filter(|event| (from..to).contains(&event.0));
    let typical = band.typical(median(events.clone().map(|event| event.0))?);
    let (count, (name, unit)) = (events.clone().count(), band.quantity.name_and_unit());
    let (value, range) =
        (median(events.map(|event| event.1)), (band.low * typical, band.high * typical));
    can_show(seen, band.quantity).then(|| {
        compared(&format!("{name}_{from}_{to}"), unit, value, range, count, count >= LEAST_EVENTS)
    })
}

fn blink_rate(seen: &Observations) -> Measure {
    let count = seen.series(Quantity::BlinkDuration).count();
    // A tracker that reports no lids may simply not lose the eyes in a blink.
    let seconds = if seen.lid_seconds == 0.0 && count >= LEAST_EVENTS {
        seen.seconds
    } else {
        seen.lid_seconds
    };
    let value = (seconds > 0.0).then(|| count as f64 * 60.0 / seconds);
    // It may also lose them for other reasons, so too many losses say nothing about the person.
    let is_trusted = seen.lid_seconds > 0.0 || value <= Some(BLINK_RATES.1);
    compared(
        "blink_rate",
        "a minute",
        value,
        BLINK_RATES,
        count,
        is_trusted && seconds >= LEAST_LID_SECONDS && seen.rate >= LEAST_HEAD_RATE,
    )
}

fn miss(measure: &Measure) -> f64 {
    measure.measured().zip(measure.band).map_or(0.0, |(value, band)| Measure::miss(value, band))
}
