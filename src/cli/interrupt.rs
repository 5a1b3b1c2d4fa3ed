//! Ctrl-C and SIGTERM, and input that does not keep them waiting.

use std::io::{self, Cursor, Read};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{Receiver, RecvTimeoutError, sync_channel};
use std::sync::{Arc, LazyLock};
use std::time::Duration;

use signal_hook::consts::{SIGINT, SIGTERM};
use signal_hook::flag::{register, register_conditional_shutdown};

use super::exit::Exit;
use crate::model::Interrupt;

/// `timeout` sends SIGTERM to its child and at once again to its group, so a repeat only counts after this long.
const ECHO: Duration = Duration::from_millis(500);

static TERMINATED: LazyLock<Arc<AtomicBool>> = LazyLock::new(Arc::default);

/// The first signal triggers this switch, and the second ends the process at once.
pub(crate) fn on_signal() -> Interrupt {
    static SWITCH: LazyLock<Interrupt> = LazyLock::new(|| {
        let flag = Arc::<AtomicBool>::default();
        // Without a handler a signal still ends the process, only with no result.
        let _ = listen(&flag);
        flag.into()
    });
    SWITCH.clone()
}

pub(crate) fn is_terminated() -> bool {
    TERMINATED.load(Ordering::Relaxed)
}

fn listen(switch: &Arc<AtomicBool>) -> io::Result<()> {
    let is_past_echo = Arc::<AtomicBool>::default();
    register_conditional_shutdown(SIGINT, Exit::Interrupted.code().into(), switch.clone())?;
    register_conditional_shutdown(SIGTERM, Exit::Terminated.code().into(), is_past_echo.clone())?;
    register(SIGINT, switch.clone())?;
    register(SIGTERM, TERMINATED.clone())?;
    register(SIGTERM, switch.clone())?;
    let arm = move || {
        while !is_terminated() {
            std::thread::sleep(ECHO);
        }
        std::thread::sleep(ECHO);
        is_past_echo.store(true, Ordering::Relaxed);
    };
    std::thread::Builder::new().spawn(arm).map(drop)
}

/// Reads on a thread of its own, since a blocked read cannot be interrupted.
pub(crate) struct InterruptibleInput {
    chunks: Receiver<io::Result<Vec<u8>>>,
    current: Cursor<Vec<u8>>,
}

impl InterruptibleInput {
    pub fn new(mut input: impl Read + Send + 'static) -> Self {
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
        Self { chunks, current: Cursor::default() }
    }
}

impl Read for InterruptibleInput {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        while self.current.position() >= self.current.get_ref().len() as u64 {
            if on_signal().is_triggered() {
                return Err(io::Error::other("interrupted"));
            }
            match self.chunks.recv_timeout(Duration::from_millis(50)) {
                Ok(chunk) => self.current = Cursor::new(chunk?),
                Err(RecvTimeoutError::Disconnected) => return Ok(0),
                Err(RecvTimeoutError::Timeout) => {}
            }
        }
        self.current.read(buffer)
    }
}
