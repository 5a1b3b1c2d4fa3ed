//! Bytes to lines, in whatever encoding and with whatever line ends a file was saved.

use std::collections::VecDeque;
use std::io::{self, BufRead, BufReader, Chain, Cursor, Read};

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use encoding_rs_io::{DecodeReaderBytes, DecodeReaderBytesBuilder};

use super::words::{fault, named};
use crate::diagnostic::{Error, ErrorKind};

/// The text of a whole file, with `\n` after every line.
pub(crate) fn decode(name: &str, bytes: &[u8]) -> Result<String, Error> {
    let mut text = TextLines::new(bytes, usize::MAX);
    let lines = std::iter::from_fn(|| text.pop()).map(|(_, line)| line + "\n").collect();
    text.take_failure().map_or(Ok(lines), |error| Err(named(error, name)))
}

/// Gives UTF-16 the byte-order mark that it lacks, because the decoders know it by nothing else.
pub(super) struct Marked<R> {
    input: Chain<Cursor<Vec<u8>>, R>,
    is_checked: bool,
}

impl<R: Read> Read for Marked<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let (start, rest) = self.input.get_mut();
        while !self.is_checked {
            let (start, mut chunk) = (start.get_mut(), [0; 128]);
            let count = rest.read(&mut chunk)?;
            start.extend(&chunk[..count]);
            self.is_checked = count == 0 || start.len() > 1;
            let is_zero =
                |half| 4 * start.iter().skip(half).step_by(2).filter(|&&byte| byte == 0).count() > start.len();
            let mark = [[0xfe, 0xff], [0xff, 0xfe]].into_iter().enumerate().find(|&(half, _)| is_zero(half));
            start.splice(..0, mark.filter(|_| self.is_checked).into_iter().flat_map(|(_, mark)| mark));
        }
        self.input.read(buffer)
    }
}

pub(super) type Decoded<R> = BufReader<DecodeReaderBytes<Marked<R>, Vec<u8>>>;

/// Numbered lines. It never waits for input beyond the end of the line that is asked for.
pub(super) struct TextLines<B: ?Sized> {
    longest: usize,
    ahead: VecDeque<String>,
    taken: usize,
    after_carriage_return: bool,
    ended: bool,
    /// What stopped the reading early.
    failure: Option<Error>,
    input: B,
}

impl<R: Read> TextLines<Decoded<R>> {
    /// A line of more than `longest` bytes is a failure.
    pub fn new(input: R, longest: usize) -> Self {
        let marked = Marked { input: Cursor::default().chain(input), is_checked: false };
        let input = BufReader::new(DecodeReaderBytesBuilder::new().utf8_passthru(true).build(marked));
        let ahead = VecDeque::new();
        Self { longest, ahead, taken: 0, after_carriage_return: false, ended: false, failure: None, input }
    }
}

impl<B: BufRead + ?Sized> TextLines<B> {
    pub fn peek(&mut self, index: usize) -> Option<&str> {
        while self.ahead.len() <= index && !self.ended {
            match self.read_line() {
                Ok(line) if line.is_empty() && self.ended => {}
                Ok(line) => self.ahead.push_back(line_text(line)),
                Err(error) => (self.ended, self.failure) = (true, Some(error)),
            }
        }
        self.ahead.get(index).map(String::as_str)
    }

    /// The next line and its number.
    pub fn pop(&mut self) -> Option<(usize, String)> {
        self.peek(0)?;
        self.taken += 1;
        Some((self.taken, self.ahead.pop_front()?))
    }

    /// The failure that ended the input, once every line before it is taken.
    pub fn take_failure(&mut self) -> Option<Error> {
        self.failure.take_if(|_| self.ahead.is_empty())
    }

    fn read_line(&mut self) -> Result<Vec<u8>, Error> {
        let (mut line, number) = (Vec::new(), self.taken + self.ahead.len() + 1);
        // CR CR LF is one line end: it comes of writing CRLF through a Windows text stream.
        if std::mem::take(&mut self.after_carriage_return) {
            let is_doubled = self.skip(b'\r')?;
            if !self.skip(b'\n')? && is_doubled {
                (self.after_carriage_return, self.ended) = (true, false);
                return Ok(line);
            }
        }
        loop {
            let bytes = self.bytes()?;
            // Tabs, form feeds and DOS's end-of-file mark are the control characters that text files hold.
            let stop = bytes.iter().position(|&byte| byte < b' ' && !matches!(byte, b'\t' | 0x0c | 0x1a));
            let (length, end) = (stop.unwrap_or(bytes.len()), stop.map(|stop| bytes[stop]));
            line.extend(&bytes[..length]);
            self.input.consume(length + usize::from(end.is_some()));
            (self.after_carriage_return, self.ended) = (end == Some(b'\r'), length == 0 && end.is_none());
            match end {
                _ if line.len() > self.longest => {
                    let message = format!("this line is longer than {} KiB, which no level needs", self.longest / 1024);
                    return Err(fault(number, message));
                }
                None if !self.ended => {}
                None | Some(b'\n' | b'\r') => return Ok(line),
                Some(byte) => {
                    let message = format!("this is binary data, not text: it holds the control character 0x{byte:02X}");
                    return Err(fault(number, message).with_help("save the file as plain text"));
                }
            }
        }
    }

    fn skip(&mut self, byte: u8) -> Result<bool, Error> {
        let found = self.bytes()?.first() == Some(&byte);
        self.input.consume(found.into());
        Ok(found)
    }

    fn bytes(&mut self) -> Result<&[u8], Error> {
        while !self.ended {
            match self.input.fill_buf() {
                Ok([]) => self.ended = true,
                Ok(_) => return Ok(self.input.fill_buf().unwrap_or_default()),
                Err(error) if error.kind() == io::ErrorKind::Interrupted => {}
                Err(error) => return Err(Error::new(ErrorKind::Io, format!("cannot read the file: {error}"))),
            }
        }
        Ok(&[])
    }
}

/// Each line has its own encoding and byte-order mark, because people join files with `cat`.
fn line_text(bytes: Vec<u8>) -> String {
    let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
    detector.feed(&bytes, true);
    // A Western domain makes Windows-1252 the favourite among the legacy encodings.
    detector.guess(Some(b"fr"), Utf8Detection::Allow).decode(&bytes).0.trim_end_matches('\u{1a}').to_owned()
}
