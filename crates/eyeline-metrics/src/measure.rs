/// One figure about some motion.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Measure {
    /// In snake case. One range of amplitudes adds its degrees, as in `saccade_duration_10_15`.
    pub name: String,
    /// Such as `deg/s`; `x human` is a ratio to people's median at the same amplitude.
    pub unit: &'static str,
    /// `None` if there was nothing to measure.
    pub value: Option<f64>,
    /// For a measure of naturalness, the lowest and highest that count as human.
    pub band: Option<(f64, f64)>,
    /// For a measure of naturalness, how many events or samples it rests on.
    pub count: Option<usize>,
    /// For a measure of naturalness, how it compares with the band.
    pub verdict: Option<Verdict>,
}

/// How a measure compares with people.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Verdict {
    /// Inside the band.
    Human,
    /// Below it.
    TooLow,
    /// Above it.
    TooHigh,
    /// Too few events, or too low a sample rate. This is never a pass.
    NotMeasured,
}

impl std::fmt::Display for Verdict {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.pad(match self {
            Self::Human => "human",
            Self::TooLow => "too low",
            Self::TooHigh => "too high",
            Self::NotMeasured => "not measured",
        })
    }
}

impl Measure {
    /// A figure that is not compared with people.
    #[must_use]
    pub fn plain(name: &str, unit: &'static str, value: impl Into<Option<f64>>) -> Self {
        Self {
            name: name.to_owned(),
            unit,
            value: value.into(),
            band: None,
            count: None,
            verdict: None,
        }
    }

    /// The value, if there was enough to rely on it.
    #[must_use]
    pub fn measured(&self) -> Option<f64> {
        self.value.filter(|_| self.verdict != Some(Verdict::NotMeasured))
    }

    /// Whether it is outside its band.
    #[must_use]
    pub fn is_giveaway(&self) -> bool {
        matches!(self.verdict, Some(Verdict::TooLow | Verdict::TooHigh))
    }

    /// 0 inside the band, rising to 1 a quarter of its width outside; on a log scale if it is positive.
    pub(crate) fn miss(value: f64, (low, high): (f64, f64)) -> f64 {
        let scale = |x: f64| if low > 0.0 { libm::log(x.max(1e-9)) } else { x };
        let outside = (scale(value) - scale(value.clamp(low, high))).abs();
        (outside * 4.0 / (scale(high) - scale(low)).max(1e-9)).min(1.0)
    }
}

/// The value with this `share` of the others below it, interpolated.
pub(crate) fn quantile(values: impl IntoIterator<Item = f64>, share: f64) -> Option<f64> {
    let mut values: Vec<f64> = values.into_iter().collect();
    let place = share * values.len().checked_sub(1)? as f64;
    let (_, &mut below, higher) = values.select_nth_unstable_by(place as usize, f64::total_cmp);
    let above = higher
        .iter()
        .copied()
        .min_by(f64::total_cmp)
        .filter(|_| place.fract() > 0.0)
        .unwrap_or(below);
    Some(below + (above - below) * place.fract())
}

pub(crate) fn median(values: impl IntoIterator<Item = f64>) -> Option<f64> {
    quantile(values, 0.5)
}

/// Keeps the larger.
pub(crate) fn raise(peak: &mut Option<f64>, value: f64) {
    *peak = Some(peak.filter(|peak| *peak >= value).unwrap_or(value));
}

#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Mean {
    total: f64,
    weight: f64,
}

impl Mean {
    pub fn add(&mut self, value: f64, weight: f64) {
        self.total += value * weight;
        self.weight += weight;
    }

    pub fn get(self) -> Option<f64> {
        (self.weight > 0.0).then(|| self.total / self.weight)
    }
}
