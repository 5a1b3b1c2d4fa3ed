//! The values of options, as people write them.

use std::time::Duration;

use crate::search::Weight;

/// More threads than this is a slip of the keyboard.
const MAX_THREADS: usize = 1024;

/// Splits `1.5G` into the number and the factor that `units` gives its suffix.
fn scaled(text: &str, units: &[(&[&str], f64)]) -> Option<f64> {
    let text = text.trim().replace('_', "").to_lowercase();
    let number = text.trim_end_matches(|letter: char| letter.is_ascii_alphabetic());
    let (_, factor) = units.iter().find(|(names, _)| names.contains(&&text[number.len()..]))?;
    Some(number.trim().parse::<f64>().ok()? * factor).filter(|value| value.is_finite() && *value >= 0.0)
}

pub(crate) fn duration(text: &str) -> Result<Duration, String> {
    let units: [(&[&str], f64); 4] = [(&["ms"], 1e-3), (&["", "s"], 1.0), (&["m", "min"], 60.0), (&["h"], 3600.0)];
    let duration = scaled(text, &units).and_then(|seconds| Duration::try_from_secs_f64(seconds).ok());
    duration.ok_or_else(|| "write a time such as 500ms, 30s, 5m or 2h".into())
}

pub(crate) fn bytes(text: &str) -> Result<usize, String> {
    let units: [(&[&str], f64); 5] = [
        (&["", "b"], 1.0),
        (&["k", "kb", "kib"], 1024.0),
        (&["m", "mb", "mib"], 1024_f64.powi(2)),
        (&["g", "gb", "gib"], 1024_f64.powi(3)),
        (&["t", "tb", "tib"], 1024_f64.powi(4)),
    ];
    match scaled(text, &units) {
        None => Err("write a size such as 64K, 256M or 2G".into()),
        Some(bytes) if bytes < 1024.0 => Err("the least is 1K; add a unit, as in 256M".into()),
        Some(bytes) => Ok((bytes as usize).min(usize::MAX / 4)),
    }
}

pub(crate) fn count(text: &str) -> Result<u64, String> {
    let units: [(&[&str], f64); 4] = [(&[""], 1.0), (&["k"], 1e3), (&["m"], 1e6), (&["g"], 1e9)];
    let count = text.parse().ok().or_else(|| scaled(text, &units).map(|count| count.round() as u64));
    count.ok_or_else(|| "write a number such as 5000, 20M or 1e9".into())
}

pub(crate) fn threads(text: &str) -> Result<usize, String> {
    let threads = text.parse().ok().filter(|threads| (1..=MAX_THREADS).contains(threads));
    threads.ok_or_else(|| format!("write a number from 1 to {MAX_THREADS}"))
}

pub(crate) fn weight(text: &str) -> Result<f64, String> {
    let weight = text.trim().parse().ok().filter(|&weight| Weight::new(weight).is_ok());
    weight.ok_or_else(|| "write a factor from 1 to 1000, such as 1.5".into())
}

/// `K/N`.
pub(crate) fn fraction(text: &str) -> Result<(usize, usize), String> {
    let pair = text.split_once('/').and_then(|(number, of)| number.parse().ok().zip(of.parse().ok()));
    pair.filter(|&(number, of)| (1..=of).contains(&number))
        .ok_or_else(|| "write K/N with K from 1 to N, such as 2/8".into())
}

/// `A..B`, either end of which may be left out, or one number.
pub(crate) fn range(text: &str) -> Result<(Option<i64>, Option<i64>), String> {
    let end = |text: &str| Some(text.trim()).filter(|text| !text.is_empty()).map(str::parse::<i32>).transpose();
    let (least, most) = text.split_once("..").unwrap_or((text, text));
    match (end(least), end(most)) {
        (Ok(Some(least)), Ok(Some(most))) if least > most => Err(format!("the range {text} runs backwards")),
        (Ok(least), Ok(most)) if least.or(most).is_some() => Ok((least.map(i64::from), most.map(i64::from))),
        _ => Err("write a range such as 10..30 or 20.., or one number".into()),
    }
}

pub(crate) fn setting(text: &str) -> Result<(String, String), String> {
    match text.split_once('=') {
        Some((name, value)) if !name.trim().is_empty() => Ok((name.trim().to_owned(), value.trim().to_owned())),
        _ => Err("write NAME=VALUE".into()),
    }
}

/// Positions in a pack, from 1: `3,7-9,20-`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Selection(Vec<(usize, Option<usize>)>);

impl Selection {
    pub fn contains(&self, position: usize) -> bool {
        self.0.iter().any(|&(first, last)| first <= position && last.is_none_or(|last| position <= last))
    }

    /// The highest position that is named, and so must exist.
    pub fn highest(&self) -> usize {
        self.0.iter().map(|&(first, last)| last.unwrap_or(first)).max().unwrap_or(0)
    }

    pub fn wants_more_after(&self, position: usize) -> bool {
        self.0.iter().any(|&(_, last)| last.is_none_or(|last| position < last))
    }
}

pub(crate) fn selection(text: &str) -> Result<Selection, String> {
    let position = |text: &str| match text.trim().parse::<usize>() {
        Ok(0) => Err("levels are numbered from 1".to_owned()),
        Ok(position) => Ok(position),
        Err(_) => Err("write positions and ranges, such as 3,7-9 or 20-".to_owned()),
    };
    let range = |part: &str| match part.split_once('-') {
        None => position(part).map(|only| (only, Some(only))),
        Some((first, "")) => Ok((position(first)?, None)),
        Some((first, last)) => match (position(first)?, position(last)?) {
            (first, last) if first <= last => Ok((first, Some(last))),
            _ => Err(format!("the range {part} runs backwards")),
        },
    };
    text.split(',').map(range).collect::<Result<_, _>>().map(Selection)
}

#[cfg(test)]
mod tests {
    use std::time::Duration;

    use super::{bytes, count, duration, selection};

    #[test]
    fn units() {
        assert_eq!(duration("1.5m"), Ok(Duration::from_secs(90)));
        assert_eq!(duration("250ms"), Ok(Duration::from_millis(250)));
        assert_eq!(bytes("64MiB"), Ok(64 << 20));
        assert_eq!((count("2e3"), count("20M"), count("1_000")), (Ok(2000), Ok(20_000_000), Ok(1000)));
        for wrong in ["", "s", "-1s", "1e999", "nan", "3 weeks"] {
            assert!(duration(wrong).is_err() && bytes(wrong).is_err() && count(wrong).is_err(), "{wrong}");
        }
        assert!(bytes("256").is_err());
    }

    #[test]
    fn selections() {
        let chosen = selection("7-9,3,12-").unwrap();
        assert_eq!((1..15).filter(|&level| chosen.contains(level)).collect::<Vec<_>>(), [3, 7, 8, 9, 12, 13, 14]);
        assert_eq!(chosen.highest(), 12);
        for wrong in ["0", "9-7", "", "1,,2", "-3", "a"] {
            assert!(selection(wrong).is_err(), "{wrong}");
        }
    }
}
