//! `gridply solve`.

use clap::{Args, ValueEnum};

use super::args::{InputArgs, OutputArgs, WorkArgs};
use super::board::{Panel, strip};
use super::exit::{Abort, Exit};
use super::job::Job;
use super::long::{LongArgs, LongRequest};
use super::output::json_line;
use super::pack::{self, PackLayout, Report};
use super::style::{Colouring, Style, Tone, duration};
use super::summary::{Summary, SummaryRow};
use super::values;
use super::verdict::{tone, verdict};
use crate::diagnostic::{Error, ErrorKind};
use crate::ir::Objective;
use crate::level::Level;
use crate::model::StopReason;
use crate::reference::Game;
use crate::search::Algorithm;
use crate::solve::{AllSolutions, Options, Replay, Solution, Status, grouped, limit_name, plural, printable};

const EXAMPLES: &str = "\
Examples:
  gridply solve rush-hour                                  the script's own levels
  gridply solve sokoban pack.xsb --level 3,7-9             some levels of a pack
  gridply solve ennichi - --brief < field.txt              a judge's input and output
  gridply solve samegame board.txt --time-limit 30s        the best that can be found in time
  gridply solve sokoban pack.xsb --any                     a first solution, quickly
  gridply solve sliding-tiles hard.txt --weight 1.5        at most half as long again as the best
  gridply solve former board.txt --checkpoint proof.saved  a proof that can be stopped and resumed
  gridply solve gem-prince --all                           count and list the optimal solutions";

/// The longest solution that is drawn move by move unless `--boards` says otherwise.
const DRAWN_MOVES: usize = 20;

#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub(crate) struct SolveCommand {
    #[command(flatten)]
    input: InputArgs,
    /// Count the optimal solutions exactly, and list them
    #[arg(long)]
    all: bool,
    /// Stop at the first solution, without proving it best
    #[arg(long, conflicts_with = "all")]
    any: bool,
    /// Stop at a solution that is proved to be within this factor of the optimum
    #[arg(long, value_name = "W", value_parser = values::weight, conflicts_with = "all")]
    weight: Option<f64>,
    /// The most solutions that --all lists
    #[arg(long, value_name = "N", default_value_t = 100, requires = "all")]
    max_solutions: usize,
    #[command(flatten)]
    work: WorkArgs,
    #[command(flatten)]
    long: LongArgs,
    #[command(flatten)]
    output: OutputArgs,
    /// Print only the script's answer, one line a level
    #[arg(long, conflicts_with_all = ["json", "all"], help_heading = "Output")]
    brief: bool,
    /// Which boards to draw [default: all for a single short solution, otherwise ends]
    #[arg(long, value_name = "WHICH", conflicts_with_all = ["json", "brief"], help_heading = "Output")]
    boards: Option<Boards>,
}

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
enum Boards {
    None,
    Ends,
    All,
}

impl SolveCommand {
    pub fn run(self, colouring: Colouring) -> Result<Exit, Abort> {
        let (mut job, mut levels, output) = Job::open(&self.input, &self.work, &self.output, colouring)?;
        (job.options.any, job.options.weight) = (self.any, self.weight.unwrap_or(1.0));
        let long = self.long.open(&job, &mut levels, self.output.output.as_deref())?;
        let layout = if job.json || self.brief {
            PackLayout { placeholder: "error\n", ..PackLayout::default() }
        } else {
            let (value, total) = match job.puzzle.script.objective {
                Objective::FewestMoves => ("moves", "total moves"),
                Objective::LeastCost => ("cost", "total cost"),
                Objective::BestScore => ("score", "total score"),
            };
            let headings =
                [value, "bound"].into_iter().chain(self.all.then_some("solutions")).chain(["states", "time"]);
            PackLayout { separator: "\n", placeholder: "", summary: Some(Summary::new(headings.collect(), total)) }
        };
        pack::run(&job, levels, output, layout, |level, options| self.report(&job, long.as_ref(), level, options))
    }

    fn report(&self, job: &Job, long: Option<&LongRequest>, level: &Level, options: &Options) -> Result<Report, Error> {
        let all = match long {
            Some(long) => AllSolutions::uncounted(job.puzzle.prove(level, options, &long.proof(job, level)?)?),
            None if self.all => job.puzzle.solve_all(level, options, self.max_solutions)?,
            None => AllSolutions::uncounted(job.puzzle.solve(level, options)?),
        };
        let solution = &all.solution;
        let mut report = Report { stopped_by: solution.stopped_by, ..Report::default() };
        let why = solution.stopped_by.map(|reason| format!(": stopped by {}", limit_name(reason))).unwrap_or_default();
        if solution.status == Status::Optimal && !why.is_empty() && !self.all && !self.brief {
            let message = "its moves are written by their choices, since the script's `notation` is too slow";
            report.remark = Some(format!("warning: level {} is proved, but {message}{why}", level.position));
        }
        if job.json {
            report.text = if self.all { json_line(&all) } else { json_line(solution) };
        } else if self.brief {
            report = brief(solution, &why)?;
        } else {
            (report.text, report.row) = (self.for_people(job, level, &all), Some(self.row(&all)));
        }
        let left_out = solution.left_out.iter().map(|(hint, &reason)| {
            let limit = limit_name(reason);
            format!(
                "warning: level {} went without the hint `{hint}`, whose tables did not fit {limit}",
                level.position
            )
        });
        let is_paused = solution.stopped_by.is_some_and(|reason| reason != StopReason::Memory);
        let saved = self.long.checkpoint.as_ref().filter(|_| is_paused && !solution.status.is_proved());
        let saved = saved.map(|path| format!("note: the same command goes on from {}", path.display()));
        let remarks = solution.warnings.iter().map(Error::to_string).chain(left_out);
        report.remark = remarks.chain(report.remark).chain(saved).reduce(|remarks, remark| remarks + "\n" + &remark);
        Ok(report)
    }

    fn for_people(&self, job: &Job, level: &Level, all: &AllSolutions) -> String {
        let (style, solution, game) = (&job.style, &all.solution, all.solution.game.as_ref());
        let mut text = style.heading(solution.level, solution.title.as_deref());
        text += &verdict(
            style,
            job.puzzle.script.objective,
            game.and_then(|game| game.start.moves_left),
            self.all,
            solution,
        );
        if solution.status == Status::Unknown && solution.part.is_none() {
            text += &style.tone(Tone::Faint, self.remedies(job, solution));
            text += "\n";
        }
        let written = |moves: &[String]| printable(&written(level, solution, moves)).into_owned();
        if self.all && solution.status == Status::Optimal {
            text += &listing(style, all, written);
        } else if !solution.moves.is_empty() {
            text += &format!("{}\n", written(&solution.moves));
        }
        let is_short = !job.is_pack && !self.all && solution.moves.len() <= DRAWN_MOVES;
        let boards = self.boards.unwrap_or(if is_short { Boards::All } else { Boards::Ends });
        if let Some(game) = game.filter(|_| boards != Boards::None) {
            text += &format!("\n{}\n", strip(style, &panels(style, game, solution, boards)));
        }
        let Solution { stats, algorithm, evaluator, hints, .. } = solution;
        let hints = if hints.is_empty() { "no hints".into() } else { format!("hints: {}", hints.join(", ")) };
        let work = format!(
            "{} expanded in {} ({algorithm}, {}); {hints}",
            plural(stats.expanded, "state"),
            duration(stats.seconds),
            evaluator.name()
        );
        if stats.declined > 0 {
            let states = plural(stats.declined, "state");
            text += &style.tone(Tone::Doubtful, format!("the slow reference evaluator had to expand {states}"));
            text += "; `gridply profile` says why\n";
        }
        text + &style.tone(Tone::Faint, work) + "\n"
    }

    /// What might turn an `unknown` into an answer.
    fn remedies(&self, job: &Job, solution: &Solution) -> String {
        let script = &job.puzzle.script;
        let mut at_work = script.hint_ids();
        at_work.retain(|hint| solution.hints.contains(&script.hints[hint.index()].name));
        let at_work = script.select(&at_work);
        let limit = match solution.stopped_by {
            Some(StopReason::Memory) => "more `--memory`",
            Some(StopReason::Nodes) => "a higher `--node-limit`",
            _ => "more time",
        };
        let remedies = [
            (at_work.bounds().next().is_none(), "a `bound` hint, to cut the search"),
            (at_work.estimates().next().is_none(), "an `estimate` hint, to steer it"),
            (solution.stopped_by.is_some(), limit),
            (self.work.search.algorithm != Algorithm::Auto, "`--algorithm auto`"),
            (!self.any && !self.all, "`--any`, if any solution will do"),
        ];
        let remedies: Vec<_> = remedies.into_iter().filter_map(|(helps, remedy)| helps.then_some(remedy)).collect();
        format!("what may help: {}", remedies.join("; "))
    }

    fn row(&self, all: &AllSolutions) -> SummaryRow {
        let Solution { status, value, bound, stats, .. } = &all.solution;
        let number = |number: &Option<i64>| number.map_or("-".into(), |number| number.to_string());
        let count = self.all.then(|| format!("{}{}", grouped(&all.count), if all.count_exact { "" } else { "+" }));
        let cells = [number(value), number(bound)].into_iter().chain(count);
        let cells = cells.chain([grouped(stats.expanded), duration(stats.seconds)]).collect();
        SummaryRow { verdict: status.name(), tone: tone(*status), value: *value, cells }
    }
}

/// `why` names the limit that stopped the search, if one did.
fn brief(solution: &Solution, why: &str) -> Result<Report, Error> {
    let (level, status) = (solution.level, solution.status);
    let (answer, stopped_by, remark) = match solution.answer() {
        Ok(answer) if status.is_proved() => (answer, None, None),
        Ok(answer) => (answer, solution.stopped_by, Some(format!("warning: level {level} is not proved{why}"))),
        Err(error) if error.kind() == ErrorKind::Stopped => {
            let value = solution.value.map(|value| format!(", with the value {value}")).unwrap_or_default();
            let (status, why) = (status.name(), error.message());
            let remark = format!("warning: level {level} is `{status}`{value}, but the script's `answer` was {why}");
            ("unknown".into(), solution.stop.check().err(), Some(remark))
        }
        Err(error) => return Err(error),
    };
    let text = answer.split('\t').map(printable).collect::<Vec<_>>().join("\t") + "\n";
    Ok(Report { text, remark, stopped_by, ..Report::default() })
}

/// Moves of one letter each are run together, as players write them, if they read back the same.
fn written(level: &Level, solution: &Solution, moves: &[String]) -> String {
    let together = moves.concat();
    let are_letters = together.len() == moves.len() && together.bytes().all(|byte| byte.is_ascii_alphabetic());
    let reads_back =
        |game| Replay::play(game, level, &together, &solution.stop.with_grace()).is_ok_and(|read| read.moves == moves);
    if are_letters && solution.game.as_ref().is_some_and(reads_back) { together } else { moves.join(" ") }
}

fn listing(style: &Style, all: &AllSolutions, written: impl Fn(&[String]) -> String) -> String {
    let mut line =
        format!("{}{}", if all.count_exact { "" } else { "at least " }, plural(&all.count, "optimal solution"));
    if let Some(reason) = all.solution.stopped_by {
        line += &format!("; stopped by {}", limit_name(reason));
    }
    if !all.solutions.is_empty() && all.count != all.solutions.len().to_string() {
        line += &format!("; the first {}", grouped(all.solutions.len()));
    }
    let width = all.solutions.len().to_string().len();
    let numbered = all.solutions.iter().zip(1..).map(|(moves, number): (_, usize)| {
        format!("{} {}\n", style.tone(Tone::Faint, format!("{number:>width$}.")), written(moves))
    });
    format!("{line}\n{}", numbered.collect::<String>())
}

fn panels(style: &Style, game: &Game, solution: &Solution, boards: Boards) -> Vec<Panel> {
    let mut panels = vec![Panel::new(style, game, &game.start, &["start".into()])];
    let after = solution.states.iter().skip(1);
    if boards == Boards::All {
        let steps = after.zip(&solution.moves).zip(1..);
        panels.extend(
            steps.map(|((state, notation), n): (_, usize)| {
                Panel::new(style, game, state, &[format!("{n}. {notation}")])
            }),
        );
    } else {
        panels.extend(after.last().map(|state| Panel::new(style, game, state, &["end".into()])));
    }
    panels
}
