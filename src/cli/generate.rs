//! `gridply generate`.

use clap::Args;

use super::args::{EngineArgs, HintArgs, InputArgs, LimitArgs, OutputArgs, SearchArgs, WorkArgs};
use super::exit::{Abort, Exit};
use super::job::Job;
use super::output::json_line;
use super::progress::StatusLine;
use super::random::{how_many, size};
use super::style::Colouring;
use super::values;
use crate::design::generate::Headway;
use crate::design::{MadePack, Order};
use crate::solve::{amount, grouped, limit_name, plural, printable};

const EXAMPLES: &str = "\
Examples:
  gridply generate sokoban -o pack.xsb                         ten levels like the script's own
  gridply generate mine.puzzle --value 10..30 --unique --minimal
  gridply generate mine.puzzle models.txt --size 8x6           like these levels, at another size
  gridply generate mine.puzzle --needs teleport=false          levels that need the teleporter
  gridply generate rush-hour --count 1 --hardest               the longest that a minute finds";

#[derive(Args)]
#[command(after_help = EXAMPLES)]
#[command(mut_arg("time_limit", |limit| limit.help("The time for the whole run: 30s, 5m [default: 60s]")))]
#[command(mut_arg("node_limit", |limit| limit.help("The most states of a candidate's search [default: by the time]")))]
pub(crate) struct GenerateCommand {
    #[command(flatten)]
    input: InputArgs,
    #[command(flatten)]
    order: OrderArgs,
    #[command(flatten)]
    limits: LimitArgs,
    #[command(flatten)]
    hints: HintArgs,
    #[command(flatten)]
    engine: EngineArgs,
    #[command(flatten)]
    output: OutputArgs,
}

#[derive(Args)]
#[command(next_help_heading = "The order")]
struct OrderArgs {
    /// How many levels to make
    #[arg(long, value_name = "N", value_parser = how_many, default_value_t = Order::default().count)]
    count: usize,
    /// Their width and height: 8x6 [default: those of the given levels]
    #[arg(long, value_name = "WxH", value_parser = size)]
    size: Option<(usize, usize)>,
    /// The range of their optima: 10..30, 20.., 12 [default: about that of the given levels]
    #[arg(long, value_name = "A..B", value_parser = values::range, allow_hyphen_values = true)]
    value: Option<(Option<i64>, Option<i64>)>,
    /// Each has exactly one optimal solution
    #[arg(long)]
    unique: bool,
    /// Taking away any one piece or wall changes the optimum or breaks the order
    #[arg(long)]
    minimal: bool,
    /// With this setting there is no solution
    #[arg(long, value_name = "NAME=VALUE", value_parser = values::setting)]
    needs: Vec<(String, String)>,
    /// Every solution holds this move, by its name or as it is written
    #[arg(long, value_name = "MOVE", allow_hyphen_values = true)]
    uses: Vec<String>,
    /// Spend all the time on raising the optima
    #[arg(long)]
    hardest: bool,
    /// Another seed gives other levels
    #[arg(long, value_name = "N", default_value_t = 0)]
    seed: u64,
}

impl GenerateCommand {
    pub fn run(self, colouring: Colouring) -> Result<Exit, Abort> {
        let Self { input, order, limits, hints, engine, output } = self;
        let OrderArgs { count, size, value, unique, minimal, needs, uses, hardest, seed } = order;
        let (least, most) = value.unwrap_or_default();
        let order = Order { count, size, least, most, unique, minimal, needs, uses, hardest };
        let work = WorkArgs { limits, hints, engine, search: SearchArgs { seed, ..SearchArgs::default() } };
        let (mut job, levels, mut output) = Job::open(&input, &work, &output, colouring)?;
        let models = levels.into_models()?;

        let (progress, objective) =
            (StatusLine::start(&job.puzzle, &mut job.options, false), job.puzzle.script.objective);
        let show = |Headway { made, tried, highest }| {
            let highest =
                highest.map(|value| format!(", the highest {}", amount(objective, value))).unwrap_or_default();
            progress.say(format!("{made} of {} made; {}{highest}", plural(count, "level"), plural(tried, "candidate")));
        };
        let pack = job.puzzle.generate_showing(&models, &order, &job.options, &show);
        drop(progress);
        let pack = pack?;
        if !pack.levels.is_empty() {
            output.write(if job.json { pack.levels.iter().map(json_line).collect() } else { pack.text.clone() })?;
            output.finish()?;
        }
        if pack.levels.len() < count {
            job.errors.complain(shortfall(&pack, count));
        }
        Ok(Exit::after(pack.stopped_by))
    }
}

fn shortfall(pack: &MadePack, ordered: usize) -> String {
    let why = pack.stopped_by.map(|reason| format!(": stopped by {}", limit_name(reason))).unwrap_or_default();
    let mut lines = vec![format!("warning: made {} of {}{why}", pack.levels.len(), plural(ordered, "level"))];
    if let Some(obstacle) = &pack.obstacle {
        lines.push(format!("note: what most often kept a candidate from meeting the order: {obstacle}"));
        lines.push(format!(
            "note: of {}, these were refused, and any others were steps on the way:",
            plural(pack.tried, "candidate")
        ));
        lines.extend(pack.refusals.iter().map(|(reason, count)| format!("{:>11}  {reason}", grouped(count))));
    }
    lines.push(
        "help: if the rules allow such a level, try a longer `--time-limit`, another `--size` or other levels".into(),
    );
    lines.iter().map(|line| printable(line)).collect::<Vec<_>>().join("\n")
}
