//! Keyword arguments, which arrive as JSON.

use std::time::Duration;

use gridply::Options;
use pyo3::exceptions::{PyTypeError, PyValueError};
use pyo3::prelude::*;
use serde::Deserialize;
use serde::de::DeserializeOwned;

use crate::calls::guarded;

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct Keywords {
    set: Vec<(String, String)>,
    time_limit: Option<f64>,
    node_limit: Option<u64>,
    memory: Option<usize>,
    threads: Option<u16>,
    algorithm: Option<String>,
    evaluator: Option<String>,
    any: bool,
    weight: Option<f64>,
    with_hints: Vec<String>,
    without_hints: Vec<String>,
    seed: u64,
}

pub fn from_json<T: DeserializeOwned>(json: &str) -> PyResult<T> {
    // By way of a value, so that the message names no place in a text that the caller never saw.
    let read = serde_json::from_str(json).and_then(serde_json::from_value);
    read.map_err(|error| PyTypeError::new_err(format!("bad argument: {error}")))
}

pub fn read(json: &str) -> PyResult<Options> {
    let (given, mut options) = (from_json::<Keywords>(json)?, Options::default());
    let time_limit = given.time_limit.map(Duration::try_from_secs_f64).transpose();
    options.time_limit = time_limit.map_err(|error| PyValueError::new_err(format!("time_limit: {error}")))?;
    options.memory = given.memory.unwrap_or(options.memory);
    options.threads = given.threads.map_or(options.threads, usize::from);
    options.weight = given.weight.unwrap_or(options.weight);
    (options.set, options.with, options.without) = (given.set, given.with_hints, given.without_hints);
    (options.node_limit, options.any, options.seed) = (given.node_limit, given.any, given.seed);
    guarded(|| {
        options.algorithm = given.algorithm.as_deref().unwrap_or("auto").parse()?;
        options.evaluator = given.evaluator.as_deref().unwrap_or("auto").parse()?;
        Ok(options)
    })
}
