//! `gridply merge`.

use std::io::Read;
use std::path::PathBuf;

use clap::{Args, ValueHint};

use super::args::OutputArgs;
use super::compare::{FileEnd, ReportArgs, Reports, read_runs};
use super::exit::{Abort, Exit};
use super::job::open_input;
use super::long::read_results;
use super::output::{Output, json_line};
use super::style::{Colouring, Style, Tone, duration};
use super::verdict::verdict;
use crate::diagnostic::{Error, ErrorKind};
use crate::ir::Objective;
use crate::lab::Comparison;
use crate::solve::long::Merger;
use crate::solve::puzzle::unreadable;
use crate::solve::{Solution, plural, printable};

/// Enough of a file to tell what it holds.
const HEAD_BYTES: u64 = 1 << 20;

const EXAMPLES: &str = "\
Examples:
  gridply merge part-*.json                         the parts of one proof, from `solve --part K/N --json`
  gridply merge part-*.jsonl --html report.html     the shards of an experiment, as a table and a report
  gridply merge part-*.jsonl --json -o all.jsonl    as one results file";

#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub(crate) struct MergeCommand {
    /// Results of the parts of one proof, or of one experiment; or - for standard input
    #[arg(required = true, value_hint = ValueHint::FilePath)]
    files: Vec<PathBuf>,
    #[command(flatten)]
    output: OutputArgs,
    #[command(flatten)]
    reports: ReportArgs,
}

impl MergeCommand {
    pub fn run(self, colouring: Colouring) -> Result<Exit, Abort> {
        let (inputs, target) = (Vec::from_iter(self.files.iter().map(PathBuf::as_path)), self.output.output.as_deref());
        let reports = Reports::open(&self.reports, &inputs, &[target])?;
        let (mut comparison, mut output, errors) =
            (Comparison::default(), Output::open(target)?, Style::for_errors(colouring));
        let mut parts = Merger::default();
        for path in inputs {
            let ((name, mut input), mut head) = (open_input(path)?, Vec::new());
            input.by_ref().take(HEAD_BYTES).read_to_end(&mut head).map_err(|error| unreadable(&name, &error))?;
            let input = head.as_slice().chain(input);
            if is_of_solve(&head) {
                for (line, part) in read_results(&name, input)? {
                    parts.add(part).map_err(|error| error.in_file(&name, Some(line)))?;
                }
            } else if let FileEnd::Torn(_) = read_runs(&name, input, &mut comparison)? {
                errors.complain(format!("warning: the last line of {name} is unfinished, and is left out"));
            }
        }
        if let Some(objective) = parts.objective() {
            if reports.are_wanted() || comparison.runs().next().is_some() {
                let message = "the parts of a proof cannot be merged with an experiment, and make no report";
                return Err(Error::new(ErrorKind::Usage, message).into());
            }
            return self.join(parts, objective, output, colouring);
        }
        if comparison.runs().next().is_none() {
            return Err(Error::new(ErrorKind::Input, "the files hold no runs and no parts").into());
        }
        if self.output.json {
            comparison.runs().try_for_each(|run| output.write(json_line(run)))?;
        }
        let mut exit = reports.finish(&comparison, &comparison.totals(), output, self.output.json, colouring)?;
        if comparison.missing() > 0 {
            let missing = plural(comparison.missing(), "run");
            errors.complain(format!(
                "warning: the experiment lacks {missing}\nhelp: run its shards again; each resumes from its file"
            ));
            exit = exit.max(Exit::Limited);
        }
        Ok(exit)
    }

    fn join(
        &self,
        parts: Merger,
        objective: Objective,
        mut output: Output,
        colouring: Colouring,
    ) -> Result<Exit, Abort> {
        let (lacking, whole, style) = (parts.lacking(), parts.finish()?, Style::for_output(colouring, &output));
        let Solution { level, title, moves, stats, hints, .. } = &whole;
        if self.output.json {
            output.write(json_line(&whole))?;
        } else {
            output.write(style.heading(*level, title.as_deref()) + &verdict(&style, objective, None, false, &whole))?;
            output.write(if moves.is_empty() {
                String::new()
            } else {
                format!("{}\n", printable(&moves.join(" ")))
            })?;
            let (states, time) = (plural(stats.expanded, "state"), duration(stats.seconds));
            let work = format!("{states} expanded in {time} over all parts; hints: {}", printable(&hints.join(", ")));
            output.write(style.tone(Tone::Faint, work) + "\n")?;
        }
        output.finish()?;
        for (numbers, fault) in lacking.iter().zip(["missing", "unfinished"]).filter(|(numbers, _)| !numbers.is_empty())
        {
            let warning = format!("warning: nothing is proved, since parts are {fault}: {}", ranges(numbers));
            Style::for_errors(colouring).complain(warning);
        }
        Ok(if whole.status.is_proved() { Exit::Done } else { Exit::Limited })
    }
}

/// A run of `compare` has the fields of a result too, but its configuration before them.
fn is_of_solve(head: &[u8]) -> bool {
    // The zeros are those of UTF-16.
    let head = String::from_utf8_lossy(head).replace('\0', "");
    head.contains("\"level\":") && !head.contains("\"config\":")
}

/// As `sbatch --array` takes them: `2,5-8`.
fn ranges(numbers: &[usize]) -> String {
    let range =
        |run: &[usize]| if let [first, .., last] = run { format!("{first}-{last}") } else { run[0].to_string() };
    numbers.chunk_by(|number, next| number + 1 == *next).map(range).collect::<Vec<_>>().join(",")
}
