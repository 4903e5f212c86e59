//! Arithmetic on one angle that is sampled evenly.

/// Samples a second.
pub(super) const RATE: f64 = 60.0;

/// With what is faster than `hertz` taken out. The filter is a second-order Butterworth that runs
/// both ways, so it delays nothing.
pub(super) fn smoothed(values: &[f64], hertz: f64) -> Vec<f64> {
    let k = libm::tan(std::f64::consts::PI * hertz / RATE);
    let scale = (1.0 + std::f64::consts::SQRT_2 * k + k * k).recip();
    let (gain, first, second) = (
        k * k * scale,
        2.0 * (k * k - 1.0) * scale,
        (1.0 - std::f64::consts::SQRT_2 * k + k * k) * scale,
    );
    // Mirroring each end through its last point lets the filter settle before the data begins.
    let (last, pad) = (values.len() - 1, ((RATE / hertz) as usize).min(values.len() - 1));
    // Going by the first value keeps a constant exactly so. Ratios of its rounding would pass for features.
    let change = |at: usize| values[at] - values[0];
    let mut padded: Vec<f64> = (1..=pad).rev().map(|at| -change(at)).collect();
    padded.extend((0..=last).map(change));
    padded.extend((1..=pad).map(|at| 2.0 * change(last) - change(last - at)));
    for _ in 0..2 {
        let (mut inputs, mut outputs) = ((padded[0], padded[0]), (padded[0], padded[0]));
        for value in &mut padded {
            // The last output comes in last, so that the rest need not wait for it.
            let earlier = gain * (*value + 2.0 * inputs.0 + inputs.1) - second * outputs.1;
            let output = earlier - first * outputs.0;
            (inputs, outputs) = ((*value, inputs.0), (output, outputs.0));
            *value = output;
        }
        padded.reverse();
    }
    padded[pad..=pad + last].iter().map(|change| values[0] + change).collect()
}

/// What [`smoothed`] takes out.
pub(super) fn quicker_than(values: &[f64], hertz: f64) -> Vec<f64> {
    values.iter().zip(smoothed(values, hertz)).map(|(value, slow)| value - slow).collect()
}

/// The change a second.
pub(super) fn slope(values: &[f64]) -> Vec<f64> {
    let at = |index: usize| {
        let (before, after) = (index.saturating_sub(1), (index + 1).min(values.len() - 1));
        (values[after] - values[before]) * RATE / (after - before) as f64
    };
    (0..values.len()).map(at).collect()
}

/// NaN if there are none.
pub(super) fn mean(values: impl IntoIterator<Item = f64>) -> f64 {
    let (total, count) =
        values.into_iter().fold((0.0, 0.0), |sums, it| (sums.0 + it, sums.1 + 1.0));
    total / count
}

pub(super) fn share(cases: impl IntoIterator<Item = bool>) -> f64 {
    mean(cases.into_iter().map(f64::from))
}

pub(super) fn deviation(values: &[f64]) -> f64 {
    covariance(values, values).sqrt()
}

/// The deviation over the mean, of three values or more.
pub(super) fn unevenness(values: &[f64]) -> f64 {
    if values.len() < 3 { f64::NAN } else { deviation(values) / mean(values.iter().copied()) }
}

/// NaN if either is as good as constant.
pub(super) fn correlation(a: &[f64], b: &[f64]) -> f64 {
    let deviations = (deviation(a), deviation(b));
    if deviations.0.min(deviations.1) < 0.01 {
        f64::NAN
    } else {
        covariance(a, b) / (deviations.0 * deviations.1)
    }
}

fn covariance(a: &[f64], b: &[f64]) -> f64 {
    // A plain mean of equal values can round to another, and a constant must not seem to vary.
    let middle = |values: &[f64]| {
        let first = values.first().copied().unwrap_or_default();
        first + mean(values.iter().map(|value| value - first))
    };
    let middle = (middle(a), middle(b));
    mean(a.iter().zip(b).map(|(a, b)| (a - middle.0) * (b - middle.1)))
}

/// The places of the peaks from which the values fall by `depth` on both sides.
pub(super) fn peaks(values: &[f64], depth: f64) -> Vec<usize> {
    let (mut found, mut lowest, mut summit) = (Vec::new(), f64::INFINITY, None::<usize>);
    for (index, &value) in values.iter().enumerate() {
        match summit {
            Some(at) if value > values[at] => summit = Some(index),
            Some(at) if value < values[at] - depth => {
                found.push(at);
                (summit, lowest) = (None, value);
            }
            Some(_) => {}
            None if value > lowest + depth => summit = Some(index),
            None => lowest = lowest.min(value),
        }
    }
    found
}

#[cfg(test)]
mod tests {
    use super::*;

    fn wave(hertz: f64) -> Vec<f64> {
        (0..1200)
            .map(|at| libm::sin(std::f64::consts::TAU * hertz * f64::from(at) / RATE))
            .collect()
    }

    #[test]
    fn smoothing_halves_a_wave_at_its_corner_and_delays_nothing() {
        for (hertz, kept) in [(0.2, 1.0), (2.0, 0.5), (10.0, 0.0)] {
            let (before, after) = (wave(hertz), smoothed(&wave(hertz), 2.0));
            assert!((100..1100).all(|at| (after[at] - kept * before[at]).abs() < 0.002), "{hertz}");
        }
    }

    #[test]
    fn a_constant_stays_exactly_constant() {
        for (value, hertz) in [(0.1, 0.2), (-37.3, 1.5), (179.99, 4.0)] {
            assert_eq!(smoothed(&[value; 600], hertz), [value; 600]);
            assert_eq!(deviation(&[value; 600]), 0.0);
        }
    }

    #[test]
    fn ripples_are_not_peaks() {
        let rippled: Vec<_> = wave(0.5).iter().zip(wave(7.5)).map(|(a, b)| a + 0.1 * b).collect();
        assert_eq!((peaks(&rippled, 0.5).len(), peaks(&rippled, 2.5).len()), (10, 0));
    }
}
