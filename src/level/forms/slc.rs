//! Sokoban's SLC packs: XML with a `Level` element for each board, and an `L` for each of its rows.

use std::io::{self, BufRead, BufReader, Cursor, Read};

use quick_xml::events::{BytesStart, Event};
use quick_xml::{Reader, XmlVersion};

use super::source::FormInput;
use crate::level::board::REACH;
use crate::level::format::Dialect;
use crate::level::line::{Kind, Line};
use crate::level::text::TextLines;
use crate::level::words::fault;

/// The most bytes from the end of one level to the end of the next.
const LONGEST: u64 = 1 << 20;

const STARTS: [&str; 6] = ["<?xml", "<!", "<SokobanLevels", "</SokobanLevels", "<Level", "</Level"];

/// Reads as far as the next line that ends a level, so that a pack takes constant memory.
pub(super) fn read(source: &mut FormInput) -> Option<Vec<Line>> {
    source.text_in(Dialect::Xsb).filter(|text| STARTS.iter().any(|start| text.starts_with(start)))?;
    let first = Cursor::new(format!("{}\n", source.text));
    let input = LineByLine { line: first, number: source.line, below: &mut *source.below };
    let mut xml = Reader::from_reader(BufReader::new(input.take(LONGEST)));
    // The elements around the level opened in an earlier call.
    xml.config_mut().allow_unmatched_ends = true;
    xml.config_mut().expand_empty_elements = true;
    let (mut parts, mut level, mut buffer) = (Vec::new(), None, Vec::new());
    loop {
        buffer.clear();
        let step = step(&mut xml, &mut buffer, &mut level);
        let input = xml.get_ref().get_ref().get_ref();
        let (line, is_line_done) = (input.number, input.is_done() && xml.get_ref().buffer().trim_ascii().is_empty());
        match step {
            Ok(Step::Next) => {}
            Ok(Step::Row(text)) => level
                .iter_mut()
                .filter(|level| level.rows.len() < REACH)
                .for_each(|level| level.rows.push((line, text.clone()))),
            Ok(Step::Closed) => {
                parts.extend(level.take().map(|level| (line, Ok(level))));
                if is_line_done {
                    break;
                }
            }
            Ok(Step::End) if level.is_none() => break,
            Ok(Step::End) => break parts.push((line, Err("the file ends inside a `Level` element".to_owned()))),
            Err(error) => break parts.push((line, Err(format!("this is not valid XML: {error}")))),
        }
    }
    let mut lines = Vec::new();
    for (line, part) in parts {
        match part {
            Ok(XmlLevel { id, rows }) if !rows.is_empty() => {
                lines.extend(rows.iter().map(|(line, text)| source.row(*line, source.alphabet.row(text))));
                lines.push(Line::bare(line, Kind::Boundary));
                lines.extend(id.map(|id| source.title(line, &id)));
            }
            Ok(_) => lines.push(Line::bare(line, Kind::Broken(fault(line, "this `Level` has no `L` rows")))),
            Err(message) => lines.push(Line::bare(line, Kind::Broken(fault(line, message)))),
        }
        lines.push(Line::bare(line, Kind::Blank));
    }
    Some(lines)
}

struct XmlLevel {
    id: Option<String>,
    rows: Vec<(usize, String)>,
}

enum Step {
    Next,
    Row(String),
    /// A level, or the whole pack, has ended.
    Closed,
    End,
}

fn step(
    xml: &mut Reader<impl BufRead>,
    buffer: &mut Vec<u8>,
    level: &mut Option<XmlLevel>,
) -> Result<Step, Box<dyn std::error::Error>> {
    Ok(match xml.read_event_into(buffer)? {
        Event::Start(tag) if tag.name().as_ref() == "Level" && level.is_some() => Err("a `Level` is never closed")?,
        Event::Start(tag) if tag.name().as_ref() == "Level" => {
            *level = Some(XmlLevel { id: id(&tag)?, rows: Vec::new() });
            Step::Next
        }
        Event::Start(tag) if tag.name().as_ref() == "L" && level.is_none() => Err("an `L` is outside any `Level`")?,
        Event::Start(tag) if tag.name().as_ref() == "L" => {
            let mut row = Vec::new();
            let text = xml.read_text_into(tag.name(), &mut row)?;
            Step::Row(quick_xml::escape::unescape(&text)?.into_owned())
        }
        Event::End(tag) if ["Level", "SokobanLevels"].contains(&tag.name().as_ref()) => Step::Closed,
        Event::Eof => Step::End,
        _ => Step::Next,
    })
}

fn id(tag: &BytesStart) -> Result<Option<String>, quick_xml::Error> {
    let Some(id) = tag.try_get_attribute("Id")? else { return Ok(None) };
    Ok(Some(id.normalized_value(XmlVersion::Implicit1_0)?.into_owned()))
}

/// Takes a line only when the last is used up.
struct LineByLine<'a, B: ?Sized> {
    line: Cursor<String>,
    number: usize,
    below: &'a mut TextLines<B>,
}

impl<B: ?Sized> LineByLine<'_, B> {
    fn is_done(&self) -> bool {
        self.line.position() == self.line.get_ref().len() as u64
    }
}

impl<B: BufRead + ?Sized> Read for LineByLine<'_, B> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        if self.is_done()
            && let Some((number, text)) = self.below.pop()
        {
            (self.number, self.line) = (number, Cursor::new(text + "\n"));
        }
        self.line.read(buffer)
    }
}
