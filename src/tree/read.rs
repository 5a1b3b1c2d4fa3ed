//! Reading saved trees. Whatever this accepts can be drawn without further checks.

use std::io::{BufReader, Read};

use serde_json::Deserializer;

use super::document::{FORMAT, Tree, VERSION};
use crate::diagnostic::{Error, ErrorKind};

impl Tree {
    /// Reads the flat JSON documents in `input`, which errors call `name`. Nothing follows an error.
    pub fn read(name: &str, input: impl Read) -> impl Iterator<Item = Result<Self, Error>> {
        let mut documents = Deserializer::from_reader(BufReader::new(input)).into_iter::<Self>();
        let (mut count, mut failed) = (0, false);
        std::iter::from_fn(move || {
            if failed {
                return None;
            }
            count += 1;
            let refuse = |message: String| Error::new(ErrorKind::Input, message).in_file(name, None);
            let tree = match documents.next() {
                None if count == 1 => Err(refuse("the file holds no tree".into())),
                None => return None,
                Some(Err(error)) => Err(malformed(name, &error)),
                Some(Ok(tree)) => tree.validate().map(|()| tree).map_err(|why| refuse(format!("tree {count}: {why}"))),
            };
            failed = tree.is_err();
            Some(tree)
        })
    }

    fn validate(&self) -> Result<(), String> {
        if self.format != FORMAT {
            return Err(format!("its `format` is `{}`, not `{FORMAT}`", self.format));
        }
        if !(1..=VERSION).contains(&self.version) {
            return Err(format!("its `version` is {}, and this gridply reads version {VERSION}", self.version));
        }
        if self.nodes.is_empty() {
            return Err("it has no nodes, not even the start".into());
        }
        if let Some((index, node)) = self.nodes.iter().enumerate().find(|(index, node)| node.id != *index) {
            return Err(format!("the node at index {index} has the id {}; ids count from 0, in order", node.id));
        }
        let missing = |id: &usize| *id >= self.nodes.len();
        if let Some(id) = self.edges.iter().flat_map(|edge| [edge.from, edge.to]).find(missing) {
            return Err(format!("an edge names node {id}, but the last node is {}", self.nodes.len() - 1));
        }
        match self.outline().unreached() {
            Some(id) => Err(format!("no edges lead from the start to node {id}")),
            None => self.validate_passes(),
        }
    }
}

fn malformed(name: &str, error: &serde_json::Error) -> Error {
    if error.is_io() {
        return Error::new(ErrorKind::Io, format!("cannot read the file: {error}")).in_file(name, None);
    }
    let text = error.to_string();
    let cause = text.rsplit_once(" at line ").map_or(text.as_str(), |(cause, _)| cause);
    let cause = if error.is_eof() { "the file ends in the middle of it" } else { cause };
    // Column 0 means that the fault was found on reading the end of the line before.
    let (line, column) = match error.column() {
        0 => (error.line().saturating_sub(1).max(1), String::new()),
        column => (error.line(), format!(", at column {column}")),
    };
    Error::new(ErrorKind::Input, format!("not a move tree{column}: {cause}"))
        .in_file(name, Some(line))
        .with_help("`gridply tree PUZZLE LEVELS --format json` writes the form that can be read back")
}
