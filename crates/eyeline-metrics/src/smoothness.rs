//! Smoothness of one movement, from its speed at even steps. For both, nearer to zero is smoother.

use std::f64::consts::TAU;

use eyeline_math::glam::DVec2;

/// SPARC: minus the length of the speed's normalised spectrum, up to 10 Hz and while above 0.05.
///
/// `None` for fewer than four samples, no movement, or a rate below 1 Hz.
#[must_use]
pub fn spectral_arc_length(speeds: &[f64], rate: f64) -> Option<f64> {
    let peak: f64 = speeds.iter().map(|speed| speed.abs()).sum();
    if speeds.len() < 4 || !peak.is_normal() || !(1.0..1e9).contains(&rate) {
        return None;
    }
    // Padded sixteenfold. Only the lowest bins are needed, so each is summed directly.
    let padded = (speeds.len().next_power_of_two() * 16) as f64;
    // Four at a time, since each step of one sum has to wait for the step before.
    let magnitudes = |first: usize| {
        let turns = [0, 1, 2, 3].map(|bin| libm::sincos(TAU * (first + bin) as f64 / padded));
        let [a, b, c, d] = turns.map(|(sin, cos)| DVec2::new(cos, sin));
        let mut sums = [DVec2::ZERO; 4];
        for speed in speeds {
            let own = DVec2::X * speed;
            sums = [
                sums[0].rotate(a) + own,
                sums[1].rotate(b) + own,
                sums[2].rotate(c) + own,
                sums[3].rotate(d) + own,
            ];
        }
        sums.map(|sum| sum.length() / peak)
    };
    let bins = ((10.0 / rate).min(0.5) * padded) as usize + 1;
    let spectrum: Vec<f64> = (0..bins).step_by(4).flat_map(magnitudes).take(bins).collect();
    let last =
        spectrum.iter().rposition(|magnitude| *magnitude >= 0.05).filter(|last| *last > 0)?;
    Some(
        -spectrum[..=last]
            .windows(2)
            .map(|pair| DVec2::new(1.0 / last as f64, pair[1] - pair[0]).length())
            .sum::<f64>(),
    )
}

/// Minus the logarithm of squared jerk, scaled to be free of size and duration.
///
/// It misses a sudden start unless the samples include the rest before it.
#[must_use]
pub fn log_dimensionless_jerk(speeds: &[f64]) -> Option<f64> {
    let peak = speeds.iter().fold(0.0, |peak: f64, speed| peak.max(speed.abs()));
    let jerk: f64 =
        speeds.windows(3).map(|v| (v[0] - 2.0 * v[1] + v[2]) / peak).map(|jerk| jerk * jerk).sum();
    let count = speeds.len() as f64;
    jerk.is_normal().then(|| -libm::log(jerk * count * count * count))
}
