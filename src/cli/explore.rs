//! `gridply explore`.

use std::io::Read;
use std::path::{Path, PathBuf};

use clap::{Args, ValueHint};

use super::args::{InputArgs, WorkArgs};
use super::exit::{Abort, Exit};
use super::job::{Levels, open_input, open_output, open_puzzle};
use super::output::{Output, tell};
use super::style::{Colouring, Style};
use super::values::{self, Selection};
use crate::diagnostic::{Error, ErrorKind};
use crate::explorer::{self, Bundle, MOST_LEVELS, Pack, Project, Site};
use crate::model::{Halt, StopReason};
use crate::server::{LocalHost, Server};
use crate::solve::Options;
use crate::solve::puzzle::unreadable;
use crate::tree::Tree;

const EXAMPLES: &str = "\
Examples:
  gridply explore rush-hour                                  a bundled puzzle and its own levels
  gridply explore mine.puzzle levels.txt                     the page follows each save of either file
  gridply explore sokoban pack.xsb --level 2 --export a.html one file that works offline
  gridply explore tree.json                                  a tree that `gridply tree` saved";

/// The most levels in an export.
const MOST_EXPORTED: usize = 100;
/// The most bytes of levels from a pipe, which are kept since they cannot be read twice.
const MOST_PIPED: u64 = 64 << 20;

#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub(crate) struct ExploreCommand {
    #[command(flatten)]
    input: InputArgs,
    /// The port on 127.0.0.1; 0 picks a free one [default: 7878, or a free one if that is taken]
    #[arg(long, value_name = "N", conflicts_with = "export")]
    port: Option<u16>,
    /// Write one HTML file that works offline, and start no server
    #[arg(long, value_name = "FILE", value_hint = ValueHint::FilePath)]
    export: Option<PathBuf>,
    /// The states nearest the start that an export holds of each level, besides the best lines
    #[arg(long, value_name = "N", default_value = "5000", requires = "export", value_parser = values::count)]
    max_nodes: u64,
    #[command(flatten)]
    work: WorkArgs,
}

/// All that it takes to read the script and the levels again.
struct Inputs {
    puzzle: PathBuf,
    added_hints: Vec<String>,
    levels: Option<PathBuf>,
    piped: Option<(String, Vec<u8>)>,
    selection: Option<Selection>,
    options: Options,
}

impl ExploreCommand {
    pub fn run(self, colouring: Colouring) -> Result<Exit, Abort> {
        let Self { input, port, export, max_nodes, work } = self;
        let options = Options { set: input.set.clone(), ..work.options() };
        let interrupt = options.interrupt.clone();
        let open = |path: PathBuf| open_output(Some(&path), [Some(&*input.puzzle), input.levels.as_deref()]);
        let output = export.map(open).transpose()?;

        let extension = input.puzzle.extension().unwrap_or_default();
        let site = if ["json", "jsonl"].iter().any(|saved| extension.eq_ignore_ascii_case(saved)) {
            let bundle = saved_trees(&input)?;
            if let Some(mut output) = output {
                bundle.standalone().try_for_each(|piece| output.write(piece))?;
                return output.finish().map(|()| Exit::Done);
            }
            Site::Saved(bundle.into())
        } else {
            let inputs = Inputs::new(input, work.hints.add, options.clone())?;
            if let Some(output) = output {
                return inputs.export(usize::try_from(max_nodes).unwrap_or(usize::MAX), output, colouring);
            }
            let host = LocalHost::new(inputs.files(), move || inputs.load(MOST_LEVELS));
            Site::Live(Project::open(host, options)?.into())
        };
        let server = Server::bind(port)?;
        Output::standard().write(format!("http://{}/\n", server.address))?;
        tell("Open that address in a browser. Ctrl-C stops the explorer.");
        server.run(site, &interrupt)?;
        Ok(Exit::Done)
    }
}

fn saved_trees(input: &InputArgs) -> Result<Bundle, Error> {
    if input.levels.is_some() || !input.set.is_empty() {
        return Err(Error::new(ErrorKind::Usage, "a saved tree is shown as it is: it takes no levels and no `--set`"));
    }
    let (name, file) = open_input(&input.puzzle)?;
    let is_chosen = |tree: &Tree| input.level.as_ref().is_none_or(|selection| selection.contains(tree.level));
    let trees = Tree::read(&name, file).filter(|tree| tree.as_ref().map_or(true, is_chosen));
    explorer::saved(&name, trees)
}

impl Inputs {
    fn new(input: InputArgs, added_hints: Vec<String>, options: Options) -> Result<Self, Error> {
        let stream = input.levels.as_deref().filter(|path| *path == Path::new("-") || !path.is_file());
        let piped = stream.map(read_whole).transpose()?;
        Ok(Self { puzzle: input.puzzle, added_hints, levels: input.levels, piped, selection: input.level, options })
    }

    fn export(&self, nodes: usize, mut output: Output, colouring: Colouring) -> Result<Exit, Abort> {
        let (pack, mut exit) = (self.load(MOST_EXPORTED)?, Exit::Done);
        if pack.has_more {
            let error = Error::new(ErrorKind::Usage, format!("an export holds at most {MOST_EXPORTED} levels"));
            return Err(error.with_help("choose some with `--level`").into());
        }
        let report = |error: &Error| {
            Style::for_errors(colouring).complain(error);
            exit = exit.max(Exit::after_error(error));
        };
        explorer::export(&pack, &self.options, nodes, report).try_for_each(|piece| output.write(piece))?;
        if self.options.interrupt.is_triggered() {
            return Err(Error::from(Halt::from(StopReason::Interrupt)).into());
        }
        output.finish().map(|()| exit)
    }

    fn files(&self) -> Vec<PathBuf> {
        [&self.puzzle].into_iter().chain(&self.levels).filter(|path| path.is_file()).cloned().collect()
    }

    fn load(&self, most: usize) -> Result<Pack, Error> {
        let puzzle = open_puzzle(&self.puzzle, &self.added_hints)?;
        self.options.hints(&puzzle.script)?;
        let mut source = match &self.piped {
            Some((name, bytes)) => {
                Levels::new(name, puzzle.reader(name, std::io::Cursor::new(bytes.clone())), self.selection.clone())
            }
            None => Levels::open(&puzzle, self.levels.as_deref(), self.selection.clone())?,
        };
        let levels: Vec<_> = source.by_ref().take(most).collect();
        let has_more = source.look_ahead(1) > 0;
        if !has_more {
            source.finish()?;
        }
        match &levels[..] {
            [] => Err(Error::new(ErrorKind::Input, "there is no level to explore")),
            [Err(bad)] => Err(bad.error.clone()),
            _ => Ok(Pack { puzzle, levels, has_more }),
        }
    }
}

fn read_whole(path: &Path) -> Result<(String, Vec<u8>), Error> {
    let ((name, input), mut bytes) = (open_input(path)?, Vec::new());
    if input.take(MOST_PIPED).read_to_end(&mut bytes).map_err(|error| unreadable(&name, &error))? as u64 == MOST_PIPED {
        let error = Error::new(ErrorKind::Input, "the explorer reads at most 64 MiB from a pipe");
        return Err(error.in_file(&name, None).with_help("save the levels in a file"));
    }
    Ok((name, bytes))
}
