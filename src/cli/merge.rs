//! `gridply merge`.

use std::path::PathBuf;

use clap::{Args, ValueHint};

use super::args::OutputArgs;
use super::compare::{FileEnd, ReportArgs, Reports, read_runs};
use super::exit::{Abort, Exit};
use super::job::open_input;
use super::output::{Output, json_line};
use super::style::{Colouring, Style};
use crate::diagnostic::{Error, ErrorKind};
use crate::lab::Comparison;
use crate::solve::plural;

const EXAMPLES: &str = "\
Examples:
  gridply merge part-*.jsonl --html report.html     the shards of an experiment, as a table and a report
  gridply merge part-*.jsonl --json -o all.jsonl    as one results file";

#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub(crate) struct MergeCommand {
    /// Results files of one experiment, or - for standard input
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
        for path in inputs {
            let (name, input) = open_input(path)?;
            if let FileEnd::Torn(_) = read_runs(&name, input, &mut comparison)? {
                errors.complain(format!("warning: the last line of {name} is unfinished, and is left out"));
            }
        }
        if comparison.runs().next().is_none() {
            return Err(Error::new(ErrorKind::Input, "the files hold no runs").into());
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
}
