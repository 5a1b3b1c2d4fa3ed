//! Ctrl-C, and a standard input that does not keep it waiting.

use std::io::{self, Cursor, Read};
use std::sync::LazyLock;
use std::sync::mpsc::{Receiver, RecvTimeoutError, sync_channel};
use std::time::Duration;

use super::exit::Exit;
use crate::model::Interrupt;

/// The first Ctrl-C triggers this switch, and the second ends the process at once.
pub(crate) fn on_ctrl_c() -> Interrupt {
    static SWITCH: LazyLock<Interrupt> = LazyLock::new(|| {
        let switch = Interrupt::new();
        let handle = switch.clone();
        // Without a handler Ctrl-C still ends the process, only with no result.
        let _ = ctrlc::set_handler(move || {
            if handle.is_triggered() {
                std::process::exit(Exit::Interrupted.code().into());
            }
            handle.trigger();
        });
        switch
    });
    SWITCH.clone()
}

/// Reads on a thread of its own, since a blocked read cannot be interrupted.
pub(crate) struct InterruptibleInput {
    chunks: Receiver<io::Result<Vec<u8>>>,
    current: Cursor<Vec<u8>>,
    interrupt: Interrupt,
}

impl InterruptibleInput {
    pub fn new(mut input: impl Read + Send + 'static, interrupt: Interrupt) -> Self {
        let (sender, chunks) = sync_channel(1);
        std::thread::spawn(move || {
            let mut buffer = vec![0; 1 << 16];
            loop {
                let chunk = match input.read(&mut buffer) {
                    Ok(0) => break,
                    Err(error) if error.kind() == io::ErrorKind::Interrupted => continue,
                    read => read.map(|length| buffer[..length].to_vec()),
                };
                if sender.send(chunk).is_err() {
                    break;
                }
            }
        });
        Self { chunks, current: Cursor::default(), interrupt }
    }
}

impl Read for InterruptibleInput {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        while self.current.position() >= self.current.get_ref().len() as u64 {
            match self.chunks.recv_timeout(Duration::from_millis(50)) {
                Ok(chunk) => self.current = Cursor::new(chunk?),
                Err(RecvTimeoutError::Disconnected) => return Ok(0),
                Err(RecvTimeoutError::Timeout) if self.interrupt.is_triggered() => {
                    return Err(io::Error::other("interrupted"));
                }
                Err(RecvTimeoutError::Timeout) => {}
            }
        }
        self.current.read(buffer)
    }
}
