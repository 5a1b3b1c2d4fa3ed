//! How a command ends.

use std::io;

use crate::diagnostic::{Error, ErrorKind};
use crate::model::StopReason;

/// In rising order of precedence: a pack ends with the greatest among its levels.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Exit {
    #[default]
    Done,
    Limited,
    /// A check, an audit or a replay failed.
    Failed,
    /// Bad usage, script or level.
    Refused,
    Interrupted,
    Terminated,
}

impl Exit {
    pub fn after(stopped_by: Option<StopReason>) -> Self {
        match stopped_by {
            None => Self::Done,
            Some(StopReason::Interrupt) => Self::Interrupted,
            Some(_) => Self::Limited,
        }
    }

    pub fn after_error(error: &Error) -> Self {
        match error.kind() {
            ErrorKind::Stopped | ErrorKind::Io if super::interrupt::on_signal().is_triggered() => Self::Interrupted,
            ErrorKind::Stopped => Self::Limited,
            _ => Self::Refused,
        }
    }

    pub fn code(self) -> u8 {
        match self {
            Self::Done => 0,
            Self::Failed => 1,
            Self::Refused => 2,
            Self::Limited => 3,
            Self::Interrupted => 130,
            Self::Terminated => 143,
        }
    }
}

/// Why a whole command gives up.
#[derive(Debug)]
pub(crate) enum Abort {
    Error(Error),
    /// Whoever read the output has had enough, which is no fault.
    PipeClosed,
}

impl Abort {
    pub fn writing(name: &str, error: &io::Error) -> Self {
        match error.kind() {
            io::ErrorKind::BrokenPipe => Self::PipeClosed,
            _ => Self::Error(Error::new(ErrorKind::Io, format!("cannot write to {name}: {error}"))),
        }
    }
}

impl From<Error> for Abort {
    fn from(error: Error) -> Self {
        Self::Error(error)
    }
}
