//! Putting unevenly timed samples on an even clock, since the analysis counts in samples.

use eyeline::math::glam::DVec4;
use eyeline::math::{Orientation, Quat, Turn, quat};
use eyeline_metrics::GazeSample;

/// How a recording's samples are spaced.
pub struct Timing {
    /// Samples a second, leaving out the losses.
    pub rate: f64,
    /// A step longer than this many seconds is a loss, such as a blink that was left out.
    longest_step: f64,
    /// The clock is steady, though it may drop samples.
    is_steady: bool,
}

/// A few dropped samples in a row are bridged, up to this many seconds.
const SHORT_GAP: f64 = 0.035;

impl Timing {
    pub fn of(samples: &[GazeSample]) -> Self {
        let mut steps: Vec<f64> =
            samples.windows(2).map(|pair| pair[1].time - pair[0].time).collect();
        steps.sort_by(f64::total_cmp);
        let quantile =
            |share: f64| steps.get((steps.len() as f64 * share) as usize).copied().unwrap_or(1.0);
        let longest_step = (1.75 * quantile(0.9)).max((4.5 * quantile(0.5)).min(SHORT_GAP));
        let usual = quantile(0.5);
        steps.retain(|step| *step < longest_step);
        // Times are often rounded to the millisecond, so a little unevenness means nothing.
        let is_usual = |step: &f64| (step / usual - 1.0).abs() <= 0.35;
        let is_steady = 100 * steps.iter().copied().filter(is_usual).count() > 85 * steps.len();
        if is_steady {
            steps.retain(|step| *step < 1.5 * usual);
        }
        Self { rate: steps.len() as f64 / steps.iter().sum::<f64>(), longest_step, is_steady }
    }

    /// Gives `take` the samples as an even clock would have had them.
    pub fn evenly(&self, samples: &[GazeSample], take: &mut dyn FnMut(GazeSample)) {
        for run in samples.chunk_by(|a, b| b.time - a.time < self.longest_step) {
            let (start, last) = (run[0].time, run.len() - 1);
            let at = |time: f64| {
                let from = run.partition_point(|sample| sample.time <= time).saturating_sub(1);
                let around = [from.saturating_sub(1), from, from + 1, from + 2];
                between(around.map(|index| &run[index.min(last)]), time)
            };
            if !self.is_steady {
                let ticks = 0..=((run[last].time - start) * self.rate) as usize;
                ticks.for_each(|tick| take(at(start + tick as f64 / self.rate)));
                continue;
            }
            // Samples that are in step stay as they are, and only the dropped ones are filled in.
            take(run[0]);
            for pair in run.windows(2) {
                let seconds = pair[1].time - pair[0].time;
                let steps = (seconds * self.rate + 0.4).floor();
                (1..steps as usize)
                    .for_each(|step| take(at(pair[0].time + seconds * step as f64 / steps)));
                take(pair[1]);
            }
        }
    }
}

/// The sample at a time between the middle two of these.
fn between(around: [&GazeSample; 4], time: f64) -> GazeSample {
    let ([_, from, to, _], times) = (around, around.map(|sample| sample.time));
    let share = if to.time > from.time { (time - from.time) / (to.time - from.time) } else { 0.0 };
    let mut sample = *if share < 0.5 { from } else { to };
    sample.time = time;
    sample.blink = from.blink.zip(to.blink).map(|(from, to)| from + (to - from) * share);

    let head = |sample: &GazeSample| {
        let (head, side) = (DVec4::from(sample.head?.to_array().map(f64::from)), from.head?);
        Some(head * f64::from(quat::dot(sample.head?, side).signum()))
    };
    sample.head = curve(times, around.map(head), share)
        .map(|it| quat::normalize(Quat::from_vec4(it.as_vec4())));
    let eye = |sample: &GazeSample| {
        let Turn { yaw, pitch } = sample.eye?;
        Some(Orientation { yaw, pitch, ..Orientation::ZERO }.forward().as_dvec3().extend(0.0))
    };
    sample.eye = curve(times, around.map(eye), share).map(|direction| {
        let Orientation { yaw, pitch, .. } =
            Orientation::ZERO.facing(direction.truncate().as_vec3());
        Turn { yaw, pitch }
    });
    sample
}

/// A cubic between the middle two values. A straight line would cut the peak off each saccade.
fn curve(times: [f64; 4], values: [Option<DVec4>; 4], share: f64) -> Option<DVec4> {
    let (from, to, span) = (values[1]?, values[2]?, times[2] - times[1]);
    let change = to - from;
    // That of the parabola through three samples, limited so that the curve never overshoots.
    let slope = |other: Option<DVec4>, seconds: f64| {
        let Some(other) = other.filter(|_| seconds > 0.0 && span > 0.0) else { return change };
        let slope = (change * seconds + other * (span * span / seconds)) / (seconds + span);
        slope.clamp((3.0 * change).min(DVec4::ZERO), (3.0 * change).max(DVec4::ZERO))
    };
    let leaving = slope(values[0].map(|before| from - before), times[1] - times[0]) - change;
    let arriving = slope(values[3].map(|after| after - to), times[3] - times[2]) - change;
    Some(
        from + change * share
            + (leaving * (1.0 - share) - arriving * share) * share * (1.0 - share),
    )
}
