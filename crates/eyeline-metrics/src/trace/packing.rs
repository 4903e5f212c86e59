//! Whole numbers in few bits, written as Base64.
//!
//! A snapshot is compared as text, so the same motion must pack to the same characters in every
//! release. No general compressor promises that.

/// A cell with no value.
pub const EMPTY: i64 = i64::MIN;

const DIGITS: &[u8; 64] = b"ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";

fn length(number: u64) -> u32 {
    u64::BITS - number.leading_zeros()
}

/// How many low bits of the next error to write plainly, given the last error.
fn low_bits(last: u64) -> u32 {
    length(last).saturating_sub(2)
}

/// Gives `bits` the pieces of a number in the exponential Golomb code, each with its length.
fn golomb(number: u64, mut bits: impl FnMut(u64, u32)) {
    let length = length(number + 1);
    bits(0, length - 1);
    bits(number + 1, length);
}

/// The same for the values of a series. Each is predicted to stay, or to keep its slope. What is written
/// is the number of right predictions before each wrong one, and its error.
fn values(series: &[i64], keeps_slope: bool, mut bits: impl FnMut(u64, u32)) {
    bits(keeps_slope.into(), 1);
    let (mut last, mut slope, mut right, mut low) = (0, 0, 0, 0);
    for (index, &value) in series.iter().filter(|value| **value != EMPTY).enumerate() {
        let error = value - last - slope;
        slope = if keeps_slope && index > 0 { value - last } else { 0 };
        last = value;
        if error == 0 {
            right += 1;
            continue;
        }
        let code = (error.unsigned_abs() - 1) * 2 + u64::from(error < 0);
        golomb(std::mem::take(&mut right), &mut bits);
        golomb(code >> low, &mut bits);
        bits(code, low);
        low = low_bits(code);
    }
    golomb(right, bits);
}

#[derive(Clone, Default)]
pub struct Writer {
    /// Six bits each.
    digits: Vec<u8>,
    bits: usize,
}

impl Writer {
    /// The low `count` bits of `number`, highest first.
    fn bits(&mut self, number: u64, mut count: u32) {
        while count > 0 {
            let room = 6 - (self.bits % 6) as u32;
            let taken = if count < room { count } else { room };
            count -= taken;
            if room == 6 {
                self.digits.push(0);
            }
            self.digits[self.bits / 6] |=
                ((number >> count & ((1 << taken) - 1)) as u8) << (room - taken);
            self.bits += taken as usize;
        }
    }

    pub fn number(&mut self, number: u64) {
        golomb(number, |number, count| self.bits(number, count));
    }

    pub fn text(&mut self, text: &str) {
        self.number(text.len() as u64);
        text.bytes().for_each(|byte| self.bits(byte.into(), 8));
    }

    /// The lengths of its filled and empty stretches in turn, then its values.
    pub fn series(&mut self, series: &[i64]) {
        if series.first() == Some(&EMPTY) {
            self.number(0);
        }
        let stretches = series.chunk_by(|a, b| (*a == EMPTY) == (*b == EMPTY));
        stretches.for_each(|stretch| self.number(stretch.len() as u64));
        let size = |keeps_slope| {
            let mut bits = 0;
            values(series, keeps_slope, |_, count| bits += u64::from(count));
            bits
        };
        values(series, size(true) < size(false), |number, count| self.bits(number, count));
    }

    /// How many characters it has so far.
    pub fn characters(&self) -> usize {
        self.digits.len()
    }

    pub fn finish(self) -> String {
        self.digits.iter().map(|digit| char::from(DIGITS[usize::from(*digit)])).collect()
    }
}

pub struct Reader {
    digits: Vec<u8>,
    bits: usize,
}

impl Reader {
    pub fn new(text: &str) -> Self {
        let digit = |byte| DIGITS.iter().position(|digit| *digit == byte).map(|at| at as u8);
        Self { digits: text.bytes().map_while(digit).collect(), bits: 0 }
    }

    fn bits(&mut self, count: u32) -> Option<u64> {
        (0..count).try_fold(0, |number, _| {
            let bit = self.digits.get(self.bits / 6)? >> (5 - self.bits % 6) & 1;
            self.bits += 1;
            Some(number << 1 | u64::from(bit))
        })
    }

    pub fn number(&mut self) -> Option<u64> {
        let zeros = (0..63).find(|_| self.bits(1) == Some(1))?;
        Some((1 << zeros | self.bits(zeros)?) - 1)
    }

    pub fn text(&mut self) -> Option<String> {
        let bytes = (0..self.number()?).map(|_| self.bits(8).map(|byte| byte as u8));
        String::from_utf8(bytes.collect::<Option<_>>()?).ok()
    }

    pub fn series(&mut self, rows: usize) -> Option<Vec<i64>> {
        let mut series = Vec::with_capacity(rows);
        let mut filler = 0;
        while series.len() < rows {
            let stretch =
                usize::try_from(self.number()?).ok().filter(|it| *it <= rows - series.len())?;
            series.resize(series.len() + stretch, filler);
            filler ^= EMPTY;
        }
        let keeps_slope = self.bits(1)? == 1;
        let (mut last, mut slope, mut right, mut low) = (0_i64, 0_i64, self.number()?, 0);
        for (index, value) in series.iter_mut().filter(|value| **value != EMPTY).enumerate() {
            let mut error = 0;
            if right > 0 {
                right -= 1;
            } else {
                let code = self.number()? << low | self.bits(low)?;
                error = i64::try_from(code / 2 + 1).ok()? * if code % 2 == 0 { 1 } else { -1 };
                (low, right) = (low_bits(code), self.number()?);
            }
            *value = last.checked_add(slope)?.checked_add(error)?;
            slope = if keeps_slope && index > 0 { value.checked_sub(last)? } else { 0 };
            last = *value;
        }
        Some(series)
    }
}

#[cfg(test)]
mod tests {
    use eyeline_math::Random;

    use super::*;

    #[test]
    fn any_series_comes_back_exactly() {
        let mut random = Random::new(1, "packing");
        for rows in 1..300 {
            let (range, mut value) = (1 << (rows % 44), 0);
            let series: Vec<i64> = (0..rows)
                .map(|_| match random.bits() % 5 {
                    0 => EMPTY,
                    1 => value,
                    _ => {
                        value += (random.bits() % (2 * range)) as i64 - range as i64;
                        value
                    }
                })
                .collect();
            let mut out = Writer::default();
            out.series(&series);
            out.text("é!");
            let mut from = Reader::new(&out.finish());
            assert_eq!((from.series(rows), from.text()), (Some(series), Some("é!".into())));
        }
    }

    #[test]
    fn the_format_stays_as_it_is() {
        // 00100 three filled, 0 no slope, then 1 011 for +2, 010 00100 for one right and -2, and 1.
        let mut out = Writer::default();
        out.series(&[2, 2, 0]);
        assert_eq!(out.finish(), "ItEg");
    }
}
