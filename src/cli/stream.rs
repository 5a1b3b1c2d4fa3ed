//! Writing a large document to an [`Output`] piece by piece.

use std::io::{self, BufWriter, Write};

use super::exit::Abort;
use super::output::Output;

struct Pieces<'a> {
    output: &'a mut Output,
    written: Result<(), Abort>,
}

impl Write for Pieces<'_> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        if self.written.is_ok() {
            self.written = self.output.write(bytes);
        }
        if self.written.is_ok() { Ok(bytes.len()) } else { Err(io::ErrorKind::Other.into()) }
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

/// `write` fails only if the output does, which knows best how to say so.
pub(super) fn stream(output: &mut Output, write: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> Result<(), Abort> {
    let mut out = BufWriter::with_capacity(1 << 16, Pieces { output, written: Ok(()) });
    let _ = write(&mut out).and_then(|()| out.flush());
    out.into_parts().0.written
}
