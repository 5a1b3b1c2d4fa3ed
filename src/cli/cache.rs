//! `gridply cache`.

use clap::Args;

use super::args::OutputArgs;
use super::exit::{Abort, Exit};
use super::output::{Output, json_line};
use super::style::{Colouring, Style};
use crate::diagnostic::{Error, ErrorKind};
use crate::engine::Cache;
use crate::solve::{plural, printable};

const EXAMPLES: &str = "\
Examples:
  gridply cache            list the tables, from the one used last
  gridply cache --clear    remove them all; each is built again when it is needed

GRIDPLY_CACHE names another folder, or none if it is empty.";

#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub(crate) struct CacheCommand {
    /// Remove every table
    #[arg(long)]
    clear: bool,
    #[command(flatten)]
    output: OutputArgs,
}

fn mebibytes(bytes: u64) -> String {
    format!("{:.1} MiB", bytes as f64 / f64::from(1 << 20))
}

impl CacheCommand {
    pub fn run(self, colouring: Colouring) -> Result<Exit, Abort> {
        let none = || Error::new(ErrorKind::Usage, "there is no cache").with_help("set GRIDPLY_CACHE to a folder");
        let cache = Cache::usual().ok_or_else(none)?;
        let mut output = Output::open(self.output.output.as_deref())?;
        let tables = if self.clear { cache.clear() } else { cache.tables() }?;
        if self.output.json {
            output.write(tables.iter().map(json_line).collect::<String>())?;
        } else {
            let label = |label: Option<&str>| printable(label.unwrap_or("(damaged or unfinished)")).into_owned();
            let rows: Vec<_> =
                tables.iter().map(|table| vec![label(table.label.as_deref()), mebibytes(table.bytes)]).collect();
            output.write(Style::for_output(colouring, &output).table(&[], &rows, 1))?;
            let (count, total) =
                (plural(tables.len(), "table"), mebibytes(tables.iter().map(|table| table.bytes).sum()));
            let place =
                if self.clear { "removed from".into() } else { format!("of at most {}, in", mebibytes(cache.limit)) };
            output.write(format!("{count}, {total} {place} {}\n", printable(&cache.folder.to_string_lossy())))?;
        }
        output.finish().map(|()| Exit::Done)
    }
}
