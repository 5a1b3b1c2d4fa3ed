//! A comparison as one page that needs no script and no other file.

use serde_json::Value;

use super::plot::{self, EffortAxis};
use super::totals::HEADINGS;
use super::{Comparison, bytes};
use crate::lab::Run;
use crate::lab::compare::DEFAULT;
use crate::lab::recipe::Recipe;
use crate::solve::{escaped, grouped, plural};

const STYLE: &str = include_str!("page.css");

fn table(class: &str, headings: &[&str], rows: &[Vec<String>]) -> String {
    let cell = |tag: &str, text: &str| format!("<{tag}>{}</{tag}>", escaped(text));
    let row = |row: &Vec<String>| format!("<tr>{}</tr>\n", row.iter().map(|text| cell("td", text)).collect::<String>());
    let headings: String = headings.iter().map(|heading| cell("th", heading)).collect();
    format!("<table class=\"{class}\">\n<tr>{headings}</tr>\n{}</table>\n", rows.iter().map(row).collect::<String>())
}

fn card(content: String) -> String {
    format!("<div class=\"card\">\n{content}</div>\n")
}

fn section(heading: &str, remark: &str, content: &str) -> String {
    format!("<h2>{heading}</h2>\n<p>{}</p>\n{content}", escaped(remark))
}

impl Comparison {
    /// A report with tables and plots, as one page that needs no script and no other file.
    pub fn to_html(&self) -> String {
        let puzzle = escaped(self.configs.first().map_or("no runs", |(_, recipe)| &recipe.puzzle));
        let totals = self.totals();
        let (baseline, over) = (totals.baseline().unwrap_or_default(), totals.extent());
        let extent =
            format!("{} on {}", plural(self.configs.len(), "configuration"), plural(self.levels().len(), "level"));
        let mut body = format!("<h1>{puzzle}</h1>\n<p>{extent}</p>\n{}", self.verdict());
        let remark = format!("{over}. The ratio is of moves generated, to those of {baseline}.");
        body += &section("Work", &remark, &card(table("", &HEADINGS, &totals.work_rows())));

        // The results of some systems and releases have none.
        let has_cpu = self.runs().any(|run| run.stats.cpu_seconds > 0.0);
        let qualities = self.qualities();
        if qualities.iter().any(|(run, _)| !run.status.is_proved()) {
            let measures = [EffortAxis::Generated, if has_cpu { EffortAxis::CpuSeconds } else { EffortAxis::Seconds }];
            let plots = measures.map(|measure| card(self.quality_plot(&qualities, measure))).concat();
            let remark = "Lower is a better solution, and left is less work. A ring marks a configuration's mean, geometric for the work.";
            body += &section("Quality against work", remark, &format!("<div class=\"wide\">\n{plots}</div>\n"));
        }
        let cacti =
            [EffortAxis::Generated, EffortAxis::Seconds].into_iter().chain(has_cpu.then_some(EffortAxis::CpuSeconds));
        let cacti: String = cacti.map(|measure| card(self.cactus(measure, ""))).collect();
        let remark = "A lower curve does less work; a longer one proves more levels within the limits.";
        body += &section("Proofs by cost", remark, &format!("<div class=\"wide\">\n{cacti}</div>\n"));
        let others = (0..self.configs.len()).filter(|&place| self.configs[place].0 != baseline);
        let scatters: String = others.map(|place| card(self.scatter(place, baseline))).collect();
        let remark = format!(
            "Moves generated. Above the diagonal is more work than {baseline}; a hollow dot was stopped by a limit."
        );
        body += &section("Level by level", &remark, &format!("<div class=\"small\">\n{scatters}</div>\n"));
        if !totals.hints.is_empty() {
            let cuts = table("", &totals.cut_headings(HEADINGS[0]), &totals.cut_rows());
            body += &section("Cuts", "A branch counts for the first hint that cuts it.", &card(cuts));
        }
        let levels: String = self.levels().into_iter().map(|level| self.level_details(level)).collect();
        body += &section("Runs", "States expanded are listed by phase, by pass and by depth.", &levels);
        let command = self.recipe(DEFAULT).map(Recipe::command).unwrap_or_default();
        body += &section(
            "To repeat it",
            "With one thread and no time limit, the same build gives the same counts.",
            &card(format!("<code>{}</code>\n{}", escaped(&command), self.recipes())),
        );

        let head = r#"<meta charset="utf-8"><meta name="viewport" content="width=device-width, initial-scale=1">"#;
        let head = format!("{head}\n<title>{puzzle}: {extent}</title>\n<style>\n{STYLE}{}</style>", plot::STYLE);
        format!("<!DOCTYPE html>\n<html lang=\"en\">\n<head>\n{head}\n</head>\n<body>\n{body}</body>\n</html>\n")
    }

    fn verdict(&self) -> String {
        let items: String =
            self.disagreements().iter().map(|sentence| format!("<li>{}</li>\n", escaped(sentence))).collect();
        let agreement = match items.is_empty() {
            true => format!("<p class=\"good\">{}</p>\n", self.totals().agreement()),
            false => format!(
                "<div class=\"alarm\"><strong>The configurations disagree, so some hint is unsound.</strong>\n<ul>\n{items}</ul></div>\n"
            ),
        };
        match self.missing() {
            0 => agreement,
            missing => format!(
                "{agreement}<p class=\"doubt\">This is a part of the experiment: it lacks {}.</p>\n",
                plural(missing, "run")
            ),
        }
    }

    fn level_details(&self, level: usize) -> String {
        let numbers = |run: &Run| {
            vec![
                run.config.clone(),
                run.algorithm.clone(),
                run.value.map_or_else(|| run.status.name().into(), |value| format!("{} {value}", run.status.name())),
                grouped(run.stats.generated),
                run.branching.map(|branching| format!("{branching:.2}")).unwrap_or_default(),
                grouped(run.stats.table.hits),
                grouped(run.stats.table.evictions),
                format!("{:.3}", run.stats.seconds),
                format!("{:.3}", run.stats.cpu_seconds),
                bytes(run.stats.peak_bytes),
            ]
        };
        let lists = |run: &Run| {
            let cuts: Vec<String> =
                run.stats.cuts.iter().map(|(hint, count)| format!("{hint}\u{a0}{}", grouped(count))).collect();
            let passes: Vec<String> = run.stats.passes.iter().map(|pass| grouped(pass.expanded)).collect();
            let depths: Vec<String> = run.stats.by_depth.iter().map(grouped).collect();
            let phases =
                run.stats.phases.iter().map(|phase| format!("{}\u{a0}{}", phase.name, grouped(phase.expanded)));
            vec![
                run.config.clone(),
                cuts.join(", "),
                Vec::from_iter(phases).join(", "),
                passes.join(" · "),
                depths.join(" · "),
            ]
        };
        let headings = [
            "configuration",
            "algorithm",
            "result",
            "generated",
            "branching",
            "table hits",
            "evictions",
            "seconds",
            "CPU",
            "memory",
        ];
        let numbers = table("", &headings, &Vec::from_iter(self.of_level(level).map(numbers)));
        let lists = table(
            "words",
            &["configuration", "cuts", "by phase", "by pass", "by depth"],
            &Vec::from_iter(self.of_level(level).map(lists)),
        );
        let first = self.of_level(level).next();
        let title =
            first.and_then(|run| run.title.as_deref()).map(|title| format!(": {}", escaped(title))).unwrap_or_default();
        let digest = first.map(|run| escaped(&run.repeat.level_digest)).unwrap_or_default();
        format!("<details><summary>Level {level}{title}</summary>\n{numbers}{lists}<p>SHA-256 {digest}</p></details>\n")
    }

    /// The first configuration in full, and how each other differs from it.
    fn recipes(&self) -> String {
        let fields = |place: usize| {
            let Ok(Value::Object(fields)) = serde_json::to_value(&self.configs[place].1) else { return Vec::new() };
            let own = self.runs().filter(|run| run.config == self.configs[place].0);
            let algorithms: std::collections::BTreeSet<&str> = own.map(|run| run.repeat.algorithm.as_str()).collect();
            let described =
                fields.iter().filter(|(name, _)| *name != "level_digest").map(|(name, value)| match value {
                    _ if name == "algorithm" => {
                        (format!("{name} = {}", Vec::from_iter(algorithms.iter().copied()).join(" or ")), true)
                    }
                    Value::String(text) => (format!("{name} = {text}"), true),
                    _ => (
                        format!("{name} = {value}"),
                        !value.is_null() && value.as_array().is_none_or(|items| !items.is_empty()),
                    ),
                });
            described.collect::<Vec<_>>()
        };
        let row = |place: usize| {
            let first = fields(0);
            let shown =
                fields(place).into_iter().filter(|field| if place == 0 { field.1 } else { !first.contains(field) });
            vec![self.configs[place].0.clone(), shown.map(|(words, _)| words).collect::<Vec<_>>().join(", ")]
        };
        table(
            "words",
            &["configuration", "settings, and then how they differ"],
            &(0..self.configs.len()).map(row).collect::<Vec<_>>(),
        )
    }
}
