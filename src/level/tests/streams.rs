use std::io::{self, Read};
use std::sync::Arc;

use super::{digits, gems, reads, shown};
use crate::level::{Reader, decode};

/// Gives a byte at a time, so that every character and line end is split between reads.
struct Trickle<'a>(&'a [u8]);

impl Read for Trickle<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.0.read(&mut buffer[..1])
    }
}

struct Failing;

impl Read for Failing {
    fn read(&mut self, _: &mut [u8]) -> io::Result<usize> {
        Err(io::Error::other("unplugged"))
    }
}

#[test]
fn every_encoding_and_line_end() {
    let clean = "; café 🧩\n12\n34\n\n567\n";
    for end in ["\n", "\r\n", "\r", "\r\r\n"] {
        for mark in ["", "\u{feff}"] {
            let text = mark.to_owned() + &clean.replace('\n', end);
            let wide = |order: fn(u16) -> [u8; 2]| text.encode_utf16().flat_map(order).collect::<Vec<u8>>();
            for bytes in [text.clone().into_bytes(), wide(u16::to_le_bytes), wide(u16::to_be_bytes)] {
                assert_eq!(decode("a", &bytes).unwrap(), clean);
                assert_eq!(shown(&digits(), Trickle(&bytes)), ["café 🧩: 12/34", "567"]);
            }
        }
    }
    assert_eq!(decode("a", b"\x93caf\xe9\x94 \x80\x9f").unwrap(), "“café” €Ÿ\n");
    for title in
        ["naïve", "Blåbærsyltetøy", "Größe", "L’été", "œuf", "¿Qué?", "São João", "Þór", "£5", "1\u{a0}2\u{a0}3"]
    {
        let joined = [&encoding_rs::WINDOWS_1252.encode(title).0[..], b"\n", title.as_bytes()].concat();
        assert_eq!(decode("a", &joined).unwrap(), format!("{title}\n{title}\n"));
    }
    assert_eq!(decode("a", b"1\r\r").unwrap(), "1\n\n");
}

#[test]
fn a_file_without_levels_is_one_error() {
    reads(&digits(), "", &["!0 no level"]);
    reads(&digits(), "; a note\nJust some words\n", &["!2 no level"]);
    reads(&digits(), "12\n\n34\n5\0\n\n78", &["12", "!4 binary data"]);
    assert_eq!(decode("a", b"ok\n\x01").unwrap_err().line(), Some(2));
}

#[test]
fn endless_junk_is_refused() {
    assert!(matches!(&shown(&digits(), io::repeat(b'1'))[..], [only] if only.contains("longer than 256 KiB")));
    assert!(matches!(&shown(&digits(), io::repeat(0))[..], [only] if only.contains("binary data")));
}

#[test]
fn a_failure_never_passes_for_the_end_of_a_board() {
    let found = shown(&digits(), b"12\n\n34\n".chain(Failing));
    assert!(matches!(&found[..], [first, last] if first == "12" && last.contains("cannot read the file: unplugged")));
}

#[test]
fn a_level_comes_as_soon_as_the_next_begins() {
    for text in ["12\n34\n\n56\n", "2 2 4\n1 2\n3 4\n\n; two\n1 1 4\n", "2 2 4\n1 2\n3 4\n2 2 4\n"] {
        let more = format!("{text}unread");
        let mut input = Trickle(more.as_bytes());
        assert!(Reader::new(Arc::new(gems()), "-", &mut input).next().unwrap().is_ok());
        assert_eq!(input.0, b"unread");
    }
}
