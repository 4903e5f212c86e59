//! Reading `--set`.

use eyeline::settings::Document;

use super::MOST_RUNS;

#[derive(Clone)]
pub struct Varied {
    pub setting: String,
    /// In RON.
    pub values: Vec<String>,
}

impl Varied {
    pub fn parse(text: &str) -> Result<Self, String> {
        let how = "write it as SETTING=FROM..TO:STEP or SETTING=A,B,C";
        let (setting, values) = text.split_once('=').ok_or(how)?;
        let values = match values.split_once("..").filter(|_| !values.contains('"')) {
            Some((from, rest)) => range(from, rest.trim_start_matches('='))?,
            None => {
                let list = Document::new(&format!("[{values}]"));
                list.root().children().iter().map(|value| value.text().to_owned()).collect()
            }
        };
        if values.is_empty() || setting.trim().is_empty() {
            return Err(how.into());
        }
        Ok(Self { setting: setting.trim().to_owned(), values })
    }
}

/// Both ends are included.
fn range(from: &str, rest: &str) -> Result<Vec<String>, String> {
    let number = |text: &str| {
        let number = text.trim().parse().ok().filter(|number: &f64| number.is_finite());
        number.ok_or_else(|| format!("`{text}` is not a number such as 0.25"))
    };
    let (to, step) = rest.split_once(':').map_or((rest, None), |(to, step)| (to, Some(step)));
    let (from, to) = (number(from)?, number(to)?);
    let step = step.map_or(Ok((to - from) / 4.0), number)?.abs();
    let steps = if from == to { 0.0 } else { ((to - from).abs() / step + 1e-9).floor() };
    if steps >= MOST_RUNS as f64 {
        return Err(format!("the step is too small: the limit is {MOST_RUNS} runs"));
    } else if steps == 0.0 && from != to {
        return Err("the step, after the colon, is longer than the range".into());
    }
    let value = |index: u32| {
        // Rounded, so that 0.1 + 0.2 is written and run as 0.3.
        let value = format!("{:.12}", from + step.copysign(to - from) * f64::from(index));
        (value.parse().unwrap_or(0.0) + 0.0_f64).to_string()
    };
    Ok((0..=steps as u32).map(value).collect())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn ranges_include_both_ends_and_lists_keep_their_brackets() {
        for (text, values) in [
            ("a=0.1..0.3:0.1", "0.1|0.2|0.3"),
            ("a=1..-1", "1|0.5|0|-0.5|-1"),
            ("a=0..5:2", "0|2|4"),
            ("a=2..2", "2"),
            ("a=(1, 2),None, \"b,..\"", "(1, 2)|None|\"b,..\""),
        ] {
            assert_eq!(Varied::parse(text).unwrap().values.join("|"), values);
        }
        for text in ["a", "a=", "=1", "a=(1", "a=0..1:0", "a=0..1:5", "a=0..inf", "a=0,1..0,5"] {
            assert!(Varied::parse(text).is_err(), "{text}");
        }
    }
}
