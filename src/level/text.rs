//! Bytes to lines, in whatever encoding and with whatever line ends a file was saved.

use std::io::{self, Read};

use crate::diagnostic::{Error, ErrorKind};

const CHUNK: usize = 8 * 1024;

/// Windows-1252 from 0x80 to 0x9F. Above that it agrees with Unicode.
const WINDOWS_1252: &str = "€\u{81}‚ƒ„…†‡ˆ‰Š‹Œ\u{8d}Ž\u{8f}\u{90}‘’“”•–—˜™š›œ\u{9d}žŸ";

/// The text of a whole file, with `\n` after every line.
pub(crate) fn decode(name: &str, bytes: &[u8]) -> Result<String, Error> {
    let mut lines = Lines::new(name, bytes, usize::MAX);
    let (mut text, mut line) = (String::with_capacity(bytes.len() + 1), String::new());
    while lines.read(&mut line)?.is_some() {
        text.push_str(&line);
        text.push('\n');
    }
    Ok(text)
}

#[derive(Clone, Copy)]
enum Encoding {
    /// UTF-8, or Windows-1252 on a line that is not valid UTF-8.
    Narrow,
    Utf16(fn([u8; 2]) -> u16),
}

impl Encoding {
    /// Without a byte-order mark, UTF-16 shows by the zero half of each ASCII character.
    fn of(start: &[u8]) -> Self {
        let pairs = start.as_chunks::<2>().0;
        let mostly_zero =
            |half: usize| 2 * pairs.iter().take(64).filter(|pair| pair[half] == 0).count() > pairs.len().min(64);
        match start {
            [0xff, 0xfe, ..] => Self::Utf16(u16::from_le_bytes),
            [0xfe, 0xff, ..] => Self::Utf16(u16::from_be_bytes),
            _ if mostly_zero(1) => Self::Utf16(u16::from_le_bytes),
            _ if mostly_zero(0) => Self::Utf16(u16::from_be_bytes),
            _ => Self::Narrow,
        }
    }
}

/// Reads a line at a time, and never waits for input beyond the end of the line.
pub(super) struct Lines<R> {
    name: String,
    input: R,
    longest: usize,
    encoding: Option<Encoding>,
    /// Bytes read and not yet decoded.
    raw: Vec<u8>,
    /// Decoded bytes, of which those before `start` have been handed out.
    text: Vec<u8>,
    start: usize,
    after_carriage_return: bool,
    ended: bool,
    number: usize,
}

impl<R: Read> Lines<R> {
    /// A line of more than `longest` bytes is an error.
    pub fn new(name: &str, input: R, longest: usize) -> Self {
        Self {
            name: name.to_owned(),
            input,
            longest,
            encoding: None,
            raw: Vec::new(),
            text: Vec::new(),
            start: 0,
            after_carriage_return: false,
            ended: false,
            number: 0,
        }
    }

    /// Puts the next line in `line` and gives its number, or `None` at the end of the input.
    pub fn read(&mut self, line: &mut String) -> Result<Option<usize>, Error> {
        let mut length = 0;
        loop {
            if self.after_carriage_return {
                // CR CR LF is one line end: it comes of writing CRLF through a Windows text stream.
                self.start += match self.text[self.start..] {
                    [] | [b'\r'] if !self.ended => {
                        self.fill()?;
                        continue;
                    }
                    [b'\n', ..] => 1,
                    [b'\r', b'\n', ..] => 2,
                    _ => 0,
                };
                self.after_carriage_return = false;
            }
            let rest = &self.text[self.start..];
            // Tabs, form feeds and DOS's end-of-file mark are the control characters that text files hold.
            let stop = rest[length..].iter().position(|&byte| byte < b' ' && !matches!(byte, b'\t' | 0x0c | 0x1a));
            length = stop.map_or(rest.len(), |stop| length + stop);
            if length > self.longest {
                let message = format!("this line is longer than {} KiB, which no level needs", self.longest / 1024);
                return Err(self.refusal(message));
            }
            let end = rest.get(length).copied();
            match end {
                Some(b'\n' | b'\r') => {}
                Some(byte) => return Err(self.binary(&format!("the control character 0x{byte:02X}"))),
                None if !self.ended => {
                    self.fill()?;
                    continue;
                }
                None if length == 0 => return Ok(None),
                None => {}
            }
            write_line(&rest[..length], line);
            self.after_carriage_return = end == Some(b'\r');
            self.start += length + usize::from(end.is_some());
            self.number += 1;
            return Ok(Some(self.number));
        }
    }

    fn fill(&mut self) -> Result<(), Error> {
        self.text.drain(..self.start);
        self.start = 0;
        let mut chunk = [0; CHUNK];
        let count = match self.input.read(&mut chunk) {
            Ok(count) => count,
            Err(error) if error.kind() == io::ErrorKind::Interrupted => return Ok(()),
            Err(error) => {
                let error = Error::new(ErrorKind::Io, format!("cannot read the file: {error}"));
                return Err(error.in_file(&self.name, None));
            }
        };
        self.ended = count == 0;
        self.raw.extend_from_slice(&chunk[..count]);
        if self.encoding.is_none() && self.raw.len() < 2 && !self.ended {
            return Ok(());
        }
        match *self.encoding.get_or_insert_with(|| Encoding::of(&self.raw)) {
            Encoding::Narrow => self.text.append(&mut self.raw),
            Encoding::Utf16(unit) => self.transcode(unit),
        }
        Ok(())
    }

    fn transcode(&mut self, unit: fn([u8; 2]) -> u16) {
        let mut pairs = self.raw.as_chunks::<2>().0;
        if let [before @ .., last] = pairs
            && !self.ended
            && (0xd800..0xdc00).contains(&unit(*last))
        {
            pairs = before;
        }
        for letter in char::decode_utf16(pairs.iter().copied().map(unit)) {
            let letter = letter.unwrap_or(char::REPLACEMENT_CHARACTER);
            self.text.extend_from_slice(letter.encode_utf8(&mut [0; 4]).as_bytes());
        }
        self.raw.drain(..2 * pairs.len());
        if self.ended && !self.raw.is_empty() {
            self.text.extend_from_slice("\u{fffd}".as_bytes());
        }
    }

    fn binary(&self, evidence: &str) -> Error {
        self.refusal(format!("this is binary data, not text: it holds {evidence}"))
            .with_help("save the file as plain text")
    }

    fn refusal(&self, message: String) -> Error {
        Error::new(ErrorKind::Input, message).in_file(&self.name, Some(self.number + 1))
    }
}

fn write_line(bytes: &[u8], line: &mut String) {
    line.clear();
    // Any line may start with a byte-order mark, because people join files with `cat`.
    let bytes = bytes.strip_prefix("\u{feff}".as_bytes()).unwrap_or(bytes);
    let bytes = bytes.strip_suffix(&[0x1a]).unwrap_or(bytes);
    match str::from_utf8(bytes) {
        Ok(text) => line.push_str(text),
        Err(_) => line.extend(bytes.iter().map(|&byte| {
            let special = byte.checked_sub(0x80).and_then(|index| WINDOWS_1252.chars().nth(index.into()));
            special.unwrap_or(byte.into())
        })),
    }
}
