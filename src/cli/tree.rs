//! `gridply tree`.

use std::io::{self, Write};

use clap::Args;

use super::args::{InputArgs, OutputArgs, WorkArgs, one_of};
use super::exit::{Abort, Exit};
use super::job::{Job, open_input, open_output};
use super::output::Output;
use super::pack::{self, PackLayout, Report};
use super::stream::stream;
use super::style::{Colouring, Style, Tone};
use crate::diagnostic::{Error, ErrorKind};
use crate::solve::{limit_name, plural};
use crate::tree::{self, NodeStatus, TreeFormat, TreeOptions, View};

const EXAMPLES: &str = "\
Examples:
  gridply tree gem-prince --view all --format text          every move, on the terminal
  gridply tree sokoban pack.xsb --level 2 -o tree.json      every optimal solution, as JSON
  gridply tree tree.json --format dot | dot -Tsvg > t.svg   a saved tree, through Graphviz";

#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub(crate) struct TreeCommand {
    #[command(flatten)]
    input: InputArgs,
    /// Every move, those of the optimal solutions, or what the search visited [default: best, if the level has a solution]
    #[arg(long, value_parser = one_of(&[View::All, View::Best, View::Search], View::name))]
    view: Option<View>,
    /// Cut the tree this many moves from the start
    #[arg(long, value_name = "D")]
    depth: Option<usize>,
    /// Cut the tree at this many nodes
    #[arg(long, value_name = "N", default_value = "100000", value_parser = max_nodes)]
    max_nodes: usize,
    #[command(flatten)]
    work: WorkArgs,
    #[command(flatten)]
    output: OutputArgs,
    /// Flat JSON, nested JSON for d3, DOT for Graphviz, or text for a terminal
    #[arg(long, default_value = "json", conflicts_with = "json", help_heading = "Output")]
    #[arg(value_parser = one_of(TreeFormat::ALL, TreeFormat::name))]
    format: TreeFormat,
}

fn max_nodes(text: &str) -> Result<usize, String> {
    match super::values::count(text)? {
        0 => Err("a tree has at least one node".into()),
        count => Ok(usize::try_from(count).unwrap_or(usize::MAX)),
    }
}

impl TreeCommand {
    pub fn run(self, colouring: Colouring) -> Result<Exit, Abort> {
        let extension = self.input.puzzle.extension().unwrap_or_default();
        if ["json", "jsonl"].iter().any(|saved| extension.eq_ignore_ascii_case(saved)) {
            return self.convert(colouring);
        }
        let (job, levels, output) = Job::open(&self.input, &self.work, &self.output, colouring)?;
        // A file of trees holds nothing else, so that it can be read back.
        let job = Job { json: false, ..job };
        let shape = TreeOptions { view: self.view, depth: self.depth, max_nodes: self.max_nodes };
        let layout = PackLayout { separator: self.separator(), ..PackLayout::default() };
        pack::run(&job, levels, output, layout, |level, options| {
            let tree = job.puzzle.tree(level, &shape, options)?;
            let remark = cut_short(&tree).filter(|_| self.format != TreeFormat::Text);
            let remark = remark.map(|why| format!("warning: the tree of level {} is {why}", tree.level));
            let (format, style, stopped_by, bytes) = (self.format, job.style, tree.stopped_by, tree.bytes());
            let write = move |output: &mut Output| stream(output, |out| write(&tree, format, &style, out));
            Ok(Report { document: Some((Box::new(write), bytes)), remark, stopped_by, ..Report::default() })
        })
    }

    /// Writes saved trees in another format.
    fn convert(self, colouring: Colouring) -> Result<Exit, Abort> {
        let InputArgs { puzzle: path, levels, level, set } = &self.input;
        let is_cut = self.depth.is_some() || self.max_nodes != TreeOptions::default().max_nodes;
        if levels.is_some() || !set.is_empty() || self.view.is_some() || is_cut {
            let message = "a saved tree is written as it is: only `--format` and `--level` apply";
            return Err(Error::new(ErrorKind::Usage, message).into());
        }
        let (name, input) = open_input(path)?;
        let mut output = open_output(self.output.output.as_deref(), [Some(path.as_path())])?;
        let (style, mut separator) = (Style::for_output(colouring, &output), None);
        for tree in tree::Tree::read(&name, input) {
            let tree = tree?;
            if level.as_ref().is_none_or(|selection| selection.contains(tree.level)) {
                output.write(separator.replace(self.separator()).unwrap_or_default())?;
                stream(&mut output, |out| write(&tree, self.format, &style, out))?;
            }
        }
        separator.ok_or_else(|| Error::new(ErrorKind::Input, "no tree is of a chosen level").in_file(&name, None))?;
        output.finish().map(|()| Exit::Done)
    }

    fn separator(&self) -> &'static str {
        if self.format == TreeFormat::Text { "\n" } else { "" }
    }
}

fn write(tree: &tree::Tree, format: TreeFormat, style: &Style, mut out: &mut dyn Write) -> io::Result<()> {
    if format != TreeFormat::Text {
        return tree.write(format, out);
    }
    write!(out, "{}", style.heading(tree.level, tree.title.as_deref()))?;
    tree.write_text(&mut out, |best, text| style.tone(if best { Tone::Good } else { Tone::Faint }, text))?;
    let mut parts = vec![format!("{} and {}", plural(tree.nodes.len(), "state"), plural(tree.edges.len(), "move"))];
    parts.extend(cut_short(tree));
    parts.extend(tree.edges.iter().any(|edge| edge.best).then(|| "* marks a position's optimal moves".into()));
    writeln!(out, "{}", style.tone(Tone::Faint, parts.join("; ")))
}

/// A cut that the user may not expect.
fn cut_short(tree: &tree::Tree) -> Option<String> {
    let is_full = |node: &tree::Node| node.status == NodeStatus::Cut && node.reason.as_deref() == Some("max_nodes");
    let stopped = tree.stopped_by.map(|reason| format!("stopped by {}", limit_name(reason)));
    stopped.or_else(|| tree.nodes.iter().any(is_full).then(|| "cut by --max-nodes".into()))
}
