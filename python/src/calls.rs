//! Calling the library so that other threads run, Ctrl-C is heeded, and no panic reaches Python.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::LazyLock;
use std::sync::mpsc::{RecvTimeoutError, channel};
use std::thread::Builder;
use std::time::Duration;

use gridply::{Error, ErrorKind, Interrupt, Options};
use pyo3::prelude::*;
use serde_json::json;

mod python {
    pyo3::import_exception!(gridply._errors, Error);
}

/// How soon Ctrl-C is noticed, and so how long a call may keep the interpreter to itself.
const MOMENT: Duration = Duration::from_millis(20);
/// The evaluators recurse as deep as a script nests.
const STACK_BYTES: usize = 16 << 20;

pub fn exception(error: &Error) -> PyErr {
    let kind = format!("{:?}", error.kind()).to_lowercase();
    python::Error::new_err((error.to_string(), kind, json!(error.all()).to_string()))
}

/// For work that runs no script, and so cannot take long.
pub fn guarded<T>(work: impl FnOnce() -> Result<T, Error>) -> PyResult<T> {
    let bug = ("error: gridply has a bug: please report it, with the script and the level", "internal", "[]");
    catch_unwind(AssertUnwindSafe(work)).map_err(|_| python::Error::new_err(bug))?.map_err(|error| exception(&error))
}

/// Works on a thread of its own, since only Python's main thread hears signals.
pub fn patiently<T: Send>(
    py: Python<'_>,
    mut options: Options,
    work: impl FnOnce(&Options) -> Result<T, Error> + Send,
) -> PyResult<T> {
    options.interrupt = Interrupt::new();
    let options = &options;
    py.detach(|| {
        std::thread::scope(|scope| {
            let (sender, result) = channel();
            let work = move || drop(sender.send(guarded(|| work(options))));
            Builder::new().stack_size(STACK_BYTES).spawn_scoped(scope, work)?;
            loop {
                match result.recv_timeout(MOMENT) {
                    Ok(result) => return result,
                    Err(RecvTimeoutError::Disconnected) => unreachable!("guarded work always gives a result"),
                    Err(RecvTimeoutError::Timeout) => {
                        Python::attach(|py| py.check_signals()).inspect_err(|_| options.interrupt.trigger())?;
                    }
                }
            }
        })
    })
}

/// For work that nearly always takes less time than starting a thread does.
pub fn promptly<T: Send>(py: Python<'_>, work: impl Fn(&Options) -> Result<T, Error> + Send) -> PyResult<T> {
    static BRIEF: LazyLock<Options> = LazyLock::new(|| {
        let mut options = Options::default();
        (options.time_limit, options.cache) = (Some(MOMENT), None);
        options
    });
    let attempt = guarded(|| match work(&BRIEF) {
        Err(error) if error.kind() == ErrorKind::Stopped => Ok(None),
        done => done.map(Some),
    });
    attempt?.map_or_else(|| patiently(py, Options::default(), move |options| work(options)), Ok)
}
