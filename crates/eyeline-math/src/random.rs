use serde::{Deserialize, Serialize};

/// A hash of a name that is the same on every target and in every release (FNV-1a).
#[must_use]
pub fn hash_name(name: &str) -> u64 {
    name.bytes().fold(0xcbf2_9ce4_8422_2325, |hash, byte| {
        (hash ^ u64::from(byte)).wrapping_mul(0x100_0000_01b3)
    })
}

/// A stream of random numbers (SplitMix64). Snapshots rest on its sequence, so it never changes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Random(pub(crate) u64);

impl Random {
    /// The stream called `name` under `seed`. Drawing from one stream never disturbs another.
    #[must_use]
    pub fn new(seed: u64, name: &str) -> Self {
        Self(Self(Self(seed).bits() ^ hash_name(name)).bits())
    }

    /// The stream as it will be after `draws` calls of [`bits`](Self::bits), in constant time.
    #[must_use]
    #[doc(hidden)]
    pub fn skipped(self, draws: u64) -> Self {
        Self(self.0.wrapping_add(draws.wrapping_mul(0x9e37_79b9_7f4a_7c15)))
    }

    /// 64 random bits.
    #[inline]
    pub fn bits(&mut self) -> u64 {
        *self = self.skipped(1);
        let mixed = (self.0 ^ (self.0 >> 30)).wrapping_mul(0xbf58_476d_1ce4_e5b9);
        let mixed = (mixed ^ (mixed >> 27)).wrapping_mul(0x94d0_49bb_1331_11eb);
        mixed ^ (mixed >> 31)
    }

    /// Uniform between `min` and `max`.
    pub fn between(&mut self, min: f64, max: f64) -> f64 {
        min + (max - min) * ((self.bits() >> 11) as f64 / (1_u64 << 53) as f64)
    }

    /// True with this probability.
    pub fn chance(&mut self, probability: f64) -> bool {
        self.between(0.0, 1.0) < probability
    }

    /// Bell-shaped with mean 0 and standard deviation 1, and never beyond 3.5: motion has no use
    /// for a true normal's freak values.
    #[doc(hidden)]
    pub fn bell(&mut self) -> f64 {
        let bits = self.bits();
        let sum: u64 = (0..4).map(|i| (bits >> (16 * i)) & 0xffff).sum();
        (sum as f64 / 65535.0 - 2.0) * 3.0_f64.sqrt()
    }

    /// A factor with median 1 whose logarithm has the standard deviation `spread`.
    #[doc(hidden)]
    pub fn factor(&mut self, spread: f64) -> f64 {
        libm::exp(spread * self.bell())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_hash_is_fnv_1a_and_the_stream_is_splitmix64() {
        assert_eq!(hash_name("foobar"), 0x8594_4171_f739_67e8);
        let mut random = Random(0);
        assert_eq!([random.bits(), random.bits()], [0xe220_a839_7b1d_cdaf, 0x6e78_9e6a_a1b9_65f4]);
    }

    #[test]
    fn draws_have_their_stated_mean_and_deviation() {
        let moments = |draw: fn(&mut Random) -> f64| {
            let mut random = Random::new(1, "moments");
            let draws: Vec<_> = (0..20_000).map(|_| draw(&mut random)).collect();
            let mean = draws.iter().sum::<f64>() / 20_000.0;
            (
                mean,
                (draws.iter().map(|draw| (draw - mean) * (draw - mean)).sum::<f64>() / 20_000.0)
                    .sqrt(),
            )
        };
        for ((mean, deviation), expected) in [
            (moments(|it| it.between(2.0, 5.0)), (3.5, 0.75_f64.sqrt())),
            (moments(|it| it.chance(0.2).into()), (0.2, 0.4)),
            (moments(Random::bell), (0.0, 1.0)),
            (moments(|it| libm::log(it.factor(0.5))), (0.0, 0.5)),
        ] {
            assert!(
                (mean - expected.0).abs() < 0.02 && (deviation - expected.1).abs() < 0.02,
                "{expected:?}"
            );
        }
    }
}
