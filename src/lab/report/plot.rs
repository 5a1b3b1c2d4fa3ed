//! Cactus and scatter plots, as SVG.

use super::Comparison;
use crate::lab::Run;
use crate::solve::{escaped, grouped};

/// The classes `s0` and on in the style sheet.
const SERIES: usize = 8;
/// The left, right, top and bottom of a large plot.
pub(super) const FRAME: (f64, f64, f64, f64) = (62.0, 560.0, 40.0, 330.0);
pub(super) const STYLE: &str = include_str!("plot.css");

/// What a plot measures.
#[derive(Clone, Copy)]
pub(super) enum EffortAxis {
    Generated,
    Seconds,
    CpuSeconds,
}

impl EffortAxis {
    /// At least the least step, so that it has a logarithm.
    pub fn of(self, run: &Run) -> f64 {
        match self {
            Self::Generated => (run.stats.generated as f64).max(1.0),
            Self::Seconds => run.stats.seconds.clamp(1e-6, 1e9),
            Self::CpuSeconds => run.stats.cpu_seconds.clamp(1e-6, 1e9),
        }
    }

    pub fn name(self) -> &'static str {
        match self {
            Self::Generated => "moves generated",
            Self::Seconds => "time",
            Self::CpuSeconds => "CPU time",
        }
    }

    fn power_of_ten(self, power: i32) -> String {
        let (units, lowest): (&[&str], i32) = match self {
            Self::Generated => (&["", "k", "M", "G", "T"], 0),
            Self::Seconds | Self::CpuSeconds => (&[" µs", " ms", " s"], -6),
        };
        let unit = ((power - lowest).max(0) as usize / 3).min(units.len() - 1);
        format!("{}{}", 10_f64.powi(power - lowest - 3 * unit as i32), units[unit])
    }
}

/// A logarithmic axis over whole powers of ten, laid between two coordinates.
#[derive(Clone, Copy)]
pub(super) struct Axis {
    powers: (i32, i32),
    from: f64,
    to: f64,
}

impl Axis {
    pub fn over(values: impl Iterator<Item = f64>, from: f64, to: f64) -> Self {
        let range = values.map(|value| (value, value)).reduce(|all, next| (all.0.min(next.0), all.1.max(next.1)));
        let (least, most) = range.unwrap_or((1.0, 1.0));
        let low = least.log10().floor() as i32;
        Self { powers: (low, (most.log10().ceil() as i32).max(low + 1)), from, to }
    }

    pub fn place(self, value: f64) -> f64 {
        let (low, high) = (f64::from(self.powers.0), f64::from(self.powers.1));
        self.from + (self.to - self.from) * (value.log10() - low) / (high - low)
    }

    pub fn ticks(self, measure: EffortAxis) -> impl Iterator<Item = (f64, String)> {
        let step = (self.powers.1 - self.powers.0) as usize / 7 + 1;
        (self.powers.0..=self.powers.1)
            .step_by(step)
            .map(move |power| (self.place(10_f64.powi(power)), measure.power_of_ten(power)))
    }
}

pub(super) fn text(x: f64, y: f64, class: &str, words: &str) -> String {
    format!(r#"<text x="{x:.1}" y="{y:.1}" class="{class}">{}</text>"#, escaped(words)) + "\n"
}

pub(super) fn line(from: (f64, f64), to: (f64, f64), class: &str) -> String {
    format!(r#"<path d="M{:.1} {:.1}L{:.1} {:.1}" class="{class}"/>"#, from.0, from.1, to.0, to.1) + "\n"
}

pub(super) fn dot(x: f64, y: f64, class: &str, tip: &str) -> String {
    format!(r#"<circle cx="{x:.1}" cy="{y:.1}" r="3" class="{class}"><title>{}</title></circle>"#, escaped(tip)) + "\n"
}

pub(super) fn series(place: usize) -> String {
    format!("s{}{}", place % SERIES, if place >= SERIES { " dashed" } else { "" })
}

fn picture(width: f64, height: f64, label: &str, body: &str) -> String {
    let opening = r#"<svg xmlns="http://www.w3.org/2000/svg" class="plot" role="img""#;
    format!("{opening} viewBox=\"0 0 {width} {height}\" aria-label=\"{}\">\n{body}</svg>\n", escaped(label))
}

pub(super) fn tip(run: &Run) -> String {
    let title = run.title.as_ref().map(|title| format!(" ({title})")).unwrap_or_default();
    format!(
        "level {}{title}, {}: {} generated in {:.3} s",
        run.level,
        run.config,
        grouped(run.stats.generated),
        run.stats.seconds
    )
}

impl Comparison {
    /// The cactus plot of moves generated: how many levels each configuration proves within some amount of work.
    pub fn to_svg(&self) -> String {
        self.cactus(
            EffortAxis::Generated,
            &format!("<style>\n{STYLE}</style>\n<rect class=\"paper\" width=\"100%\" height=\"100%\"/>\n"),
        )
    }

    /// For each configuration, its proofs from the cheapest to the dearest. `prelude` is drawn first.
    pub(super) fn cactus(&self, measure: EffortAxis, prelude: &str) -> String {
        let (left, right, top, bottom) = FRAME;
        let proved = || self.runs().filter(|run| run.status.is_proved());
        let (axis, levels) = (Axis::over(proved().map(|run| measure.of(run)), bottom, top), self.levels().len().max(1));
        let across = |count: usize| left + (right - left) * count as f64 / levels as f64;
        let label = format!("{} for each proof, from the easiest level on", measure.name());
        let mut body = prelude.to_owned() + &text(12.0, 20.0, "heading", &label);
        for (y, words) in axis.ticks(measure) {
            body += &(line((left, y), (right, y), "grid") + &text(left - 8.0, y + 4.0, "end", &words));
        }
        let steps = (0..).flat_map(|power| [1, 2, 5].map(|digit| digit * 10_usize.pow(power)));
        for count in (0..=levels).step_by(steps.into_iter().find(|step| step * 10 >= levels).unwrap_or(1)) {
            body += &text(across(count), bottom + 18.0, "middle", &grouped(count));
        }
        body += &text(left.midpoint(right), bottom + 38.0, "middle", "levels proved");
        for (place, (config, _)) in self.configs.iter().enumerate() {
            let mut runs: Vec<&Run> = proved().filter(|run| run.config == *config).collect();
            runs.sort_by(|one, other| measure.of(one).total_cmp(&measure.of(other)));
            let points = || runs.iter().zip(1..).map(|(run, count)| (across(count), axis.place(measure.of(run)), run));
            let path: Vec<String> = points().map(|(x, y, _)| format!("{x:.1},{y:.1}")).collect();
            let class = series(place);
            body += &format!("<polyline class=\"curve {class}\" points=\"{}\"/>\n", path.join(" "));
            // On a long curve, dots would only thicken it.
            body.extend(
                points()
                    .skip(if levels > 30 { runs.len().saturating_sub(1) } else { 0 })
                    .map(|(x, y, run)| dot(x, y, &class, &tip(run))),
            );
        }
        self.with_legend(&label, body)
    }

    /// A picture of a plot that fills the [`FRAME`], with the configurations named beside it.
    pub(super) fn with_legend(&self, label: &str, mut body: String) -> String {
        let (_, right, top, _) = FRAME;
        for (place, (config, _)) in self.configs.iter().enumerate() {
            let y = top + 4.0 + 20.0 * place as f64;
            body += &line((right + 20.0, y), (right + 38.0, y), &format!("curve {}", series(place)));
            body += &text(right + 44.0, y + 4.0, "name", config);
        }
        let longest = self.configs.iter().map(|(name, _)| name.chars().count()).max().unwrap_or(0);
        let height = f64::max(380.0, top + 20.0 * self.configs.len() as f64);
        picture(right + 56.0 + 7.0 * longest as f64, height, label, &body)
    }

    /// A dot for each level: the moves that a configuration generated, against those of the baseline.
    pub(super) fn scatter(&self, place: usize, baseline: &str) -> String {
        let (left, right, top, bottom, measure) = (48.0, 288.0, 34.0, 274.0, EffortAxis::Generated);
        let (config, baseline) = (&self.configs[place].0, baseline);
        let up = Axis::over(self.runs().map(|run| measure.of(run)), bottom, top);
        let across = Axis { from: left, to: right, ..up };
        let mut body = text(left, 18.0, "heading", config);
        for ((x, words), (y, _)) in across.ticks(measure).zip(up.ticks(measure)) {
            body += &(line((x, top), (x, bottom), "grid") + &text(x, bottom + 16.0, "middle", &words));
            body += &(line((left, y), (right, y), "grid") + &text(left - 6.0, y + 4.0, "end", &words));
        }
        body += &(line((left, bottom), (right, top), "diagonal")
            + &text(left.midpoint(right), bottom + 34.0, "middle", baseline));
        for run in self.runs().filter(|run| run.config == *config) {
            let Some(base) = self.get(run.level, baseline) else { continue };
            let class =
                series(place % SERIES) + if run.is_finished() && base.is_finished() { " spot" } else { " open" };
            body += &dot(across.place(measure.of(base)), up.place(measure.of(run)), &class, &tip(run));
        }
        picture(308.0, 316.0, &format!("moves generated by {config} against {baseline}"), &body)
    }
}
