//! The command line: a file for each command, and the pieces that they share.

mod analyse;
mod args;
mod audit;
mod board;
mod cache;
mod check;
mod compare;
mod count;
mod exit;
#[cfg(feature = "explorer")]
mod explore;
mod generate;
mod interrupt;
mod job;
mod long;
mod merge;
mod output;
mod pack;
mod profile;
mod progress;
mod random;
mod replay;
mod scripts;
mod solve;
mod stream;
mod style;
mod suggest;
mod summary;
mod tree;
mod values;
mod verdict;

use std::ffi::OsString;
use std::process::ExitCode;

use clap::{CommandFactory, Parser, Subcommand};

use exit::{Abort, Exit};
use output::Output;
use style::{Colouring, Style};

const EXAMPLES: &str = "\
Examples:
  gridply list                                   the bundled puzzles
  gridply solve sokoban                          solve the levels that come with one
  gridply solve gem-prince boards.txt --brief    one answer a line, for a file of your own
  gridply show former > mine.puzzle              start a script from a bundled one
  gridply check mine.puzzle                      compile it and run its tests

Exit status:
  0 done, \"unsolvable\" included       1 a check, an audit or a replay failed
  2 bad usage, script or level        3 a limit stopped the work on some level
  130 Ctrl-C, 143 SIGTERM             After 3, 130 and 143, the best result so far is still printed.";

/// Describe a grid puzzle in a short script; solve it with a proof.
#[derive(Parser)]
#[command(name = "gridply", version, after_help = EXAMPLES)]
struct Arguments {
    #[command(subcommand)]
    command: Command,
    /// When to use colour; `auto` means on a terminal, unless NO_COLOR is set
    #[arg(long, alias = "colour", global = true, value_name = "WHEN", default_value = "auto", help_heading = "Output")]
    color: Colouring,
}

#[derive(Subcommand)]
enum Command {
    /// Find the best solution of each level, with a proof
    Solve(solve::SolveCommand),
    /// Count states or move sequences, depth by depth
    Count(count::CountCommand),
    /// Play given moves, board by board
    Replay(replay::ReplayCommand),
    /// Write the move tree, with the value of each position
    Tree(tree::TreeCommand),
    /// Compile a script, warn of slips, test its `expect` clauses and audit its hints
    Check(check::CheckCommand),
    /// Measure a level: its states and solutions, idle pieces, unused cells and first mistake
    #[command(alias = "analyze")]
    Analyse(analyse::AnalyseCommand),
    /// Make new levels like the given ones, to order
    Generate(generate::GenerateCommand),
    /// Show where a search's time goes, by line of the script
    Profile(profile::ProfileCommand),
    /// Test each hint against exact values
    Audit(audit::AuditCommand),
    /// Propose hints that a script lacks, audited and measured
    Suggest(suggest::SuggestCommand),
    /// Play a level and see its tree, in a browser
    #[cfg(feature = "explorer")]
    Explore(explore::ExploreCommand),
    /// Measure what each hint saves, or run configurations of your own
    Compare(Box<compare::CompareCommand>),
    /// Join the parts of a proof, or the results files of an experiment
    Merge(merge::MergeCommand),
    /// Name the bundled scripts
    List(scripts::ListCommand),
    /// Print a bundled script
    Show(scripts::ShowCommand),
    /// List or clear the tables of abstractions that are kept on disk
    Cache(cache::CacheCommand),
    /// Serve an editor, as a language server on standard input and output
    #[command(after_help = "Example:\n  gridply lsp    is run by the editor; docs/editors.md has the settings")]
    Lsp {
        /// Some editors pass this unasked
        #[arg(long, hide = true)]
        stdio: bool,
    },
    /// Print a shell's completion script
    #[command(after_help = "Example:\n  gridply completions bash > ~/.local/share/bash-completion/completions/gridply")]
    Completions {
        /// The shell
        shell: clap_complete::Shell,
    },
}

/// Runs the `gridply` command on this process's arguments. It is public only so that the binary can call it.
#[doc(hidden)]
pub fn run_command_line() -> ExitCode {
    run_command(std::env::args_os()).into()
}

/// The same on any arguments, the first of which is the program's name, for the Python package. Gives the exit status.
#[doc(hidden)]
pub fn run_command(arguments: impl IntoIterator<Item = OsString>) -> u8 {
    let Arguments { command, color } = Arguments::parse_from(arguments);
    interrupt::on_signal();
    let outcome = match command {
        Command::Solve(solve) => solve.run(color),
        Command::Count(count) => count.run(color),
        Command::Replay(replay) => replay.run(color),
        Command::Tree(tree) => tree.run(color),
        Command::Check(check) => check.run(color),
        Command::Analyse(analyse) => analyse.run(color),
        Command::Generate(generate) => generate.run(color),
        Command::Profile(profile) => profile.run(color),
        Command::Audit(audit) => audit.run(color),
        Command::Suggest(suggest) => suggest.run(color),
        #[cfg(feature = "explorer")]
        Command::Explore(explore) => explore.run(color),
        Command::Compare(compare) => compare.run(color),
        Command::Merge(merge) => merge.run(color),
        Command::List(list) => list.run(color),
        Command::Show(show) => show.run(),
        Command::Cache(cache) => cache.run(color),
        Command::Lsp { .. } => serve_editor(),
        Command::Completions { shell } => completions(shell),
    };
    let exit = match outcome {
        Ok(exit) => exit,
        Err(Abort::PipeClosed) => Exit::Done,
        Err(Abort::Error(error)) => {
            Style::for_errors(color).complain(&error);
            Exit::after_error(&error)
        }
    };
    if interrupt::is_terminated() { Exit::Terminated } else { exit }.code()
}

fn serve_editor() -> Result<Exit, Abort> {
    let interrupt = interrupt::on_signal();
    match crate::lsp::serve(&interrupt).map_err(|error| Abort::writing("the editor", &error))? {
        _ if interrupt.is_triggered() => Ok(Exit::Interrupted),
        true => Ok(Exit::Done),
        false => Ok(Exit::Failed),
    }
}

fn completions(shell: clap_complete::Shell) -> Result<Exit, Abort> {
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut Arguments::command(), "gridply", &mut script);
    Output::standard().write(script).map(|()| Exit::Done)
}
