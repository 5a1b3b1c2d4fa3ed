//! The plot of how good the solutions are, against the work that they took.

use super::Comparison;
use super::plot::{Axis, EffortAxis, FRAME, dot, line, series, text, tip};
use crate::lab::Run;

impl Comparison {
    /// For each run with a solution, how many times worse that is than the best of any run under the same rules.
    pub(super) fn qualities(&self) -> Vec<(&Run, f64)> {
        let quality = |run: &Run| {
            let alike = self.of_level(run.level).filter(|other| other.repeat.has_rules_of(&run.repeat));
            let (own, values) = (run.value?, alike.filter_map(|other| other.value));
            let (higher, lower) = if run.maximize { (values.max()?, own) } else { (own, values.min()?) };
            if higher == lower { Some(1.0) } else { (lower > 0).then(|| higher as f64 / lower as f64) }
        };
        self.runs().filter_map(|run| Some((run, quality(run)?))).collect()
    }

    /// A small dot for each run, and a ring at each configuration's means.
    pub(super) fn quality_plot(&self, qualities: &[(&Run, f64)], measure: EffortAxis) -> String {
        let (left, right, top, bottom) = FRAME;
        let across = Axis::over(qualities.iter().map(|(run, _)| measure.of(run)), left, right);
        let excess = qualities.iter().map(|(_, quality)| quality - 1.0).fold(0.0, f64::max);
        let mut steps = (-2..20).flat_map(|power| [1.0, 2.0, 5.0].map(|digit| digit * 10_f64.powi(power)));
        let step = steps.find(|step| step * 6.0 >= excess).unwrap_or(excess);
        let ticks = (excess / step).ceil().max(1.0);
        let up = |quality: f64| bottom + (top - bottom) * (quality - 1.0) / (step * ticks);
        let label = format!("solutions against the best known, by {}", measure.name());
        let mut body = text(12.0, 20.0, "heading", &label);
        for quality in (0..=ticks as u32).map(|tick| 1.0 + step * f64::from(tick)) {
            let (y, words) = (up(quality), format!("×{quality:.*}", if step < 1.0 { 2 } else { 0 }));
            body += &(line((left, y), (right, y), "grid") + &text(left - 8.0, y + 4.0, "end", &words));
        }
        for (x, words) in across.ticks(measure) {
            body += &(line((x, top), (x, bottom), "grid") + &text(x, bottom + 18.0, "middle", &words));
        }
        body += &text(left.midpoint(right), bottom + 38.0, "middle", measure.name());
        let mut means = String::new();
        for (place, (config, _)) in self.configs.iter().enumerate() {
            let (own, class) =
                (Vec::from_iter(qualities.iter().filter(|(run, _)| run.config == *config)), series(place));
            let (mut x, mut mean) = (0.0, 0.0);
            for &&(run, quality) in &own {
                let (along, words) = (across.place(measure.of(run)), format!("{}, ×{quality:.3}", tip(run)));
                body += &dot(along, up(quality), &format!("{class} faint"), &words);
                (x, mean) = (x + along / own.len() as f64, mean + quality / own.len() as f64);
            }
            if !own.is_empty() {
                means += &dot(x, up(mean), &format!("{class} mean"), &format!("{config}: ×{mean:.3} on average"));
            }
        }
        self.with_legend(&label, body + &means)
    }
}
