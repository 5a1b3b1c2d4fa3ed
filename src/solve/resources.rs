//! Defaults that depend on the computer. Each is read once, since options are made for every level.

use std::sync::LazyLock;

use sysinfo::{Process, ProcessRefreshKind, ProcessesToUpdate, System};

const USUAL_MEMORY: u64 = 2 << 30;

pub(super) static CACHE: LazyLock<Option<crate::engine::Cache>> = LazyLock::new(crate::engine::Cache::usual);

pub(super) static CORES: LazyLock<usize> =
    LazyLock::new(|| std::thread::available_parallelism().map_or(1, usize::from));

/// 2 GiB, or half of what the machine or this process's control group has if that is less.
pub(super) static MEMORY: LazyLock<usize> = LazyLock::new(|| {
    let bytes = available_memory().map_or(USUAL_MEMORY, |bytes| USUAL_MEMORY.min(bytes / 2));
    bytes.min(usize::MAX as u64 / 4) as usize
});

/// `None` where the system does not tell, as in a browser.
fn available_memory() -> Option<u64> {
    let (mut system, own) = (System::new().ok()?, sysinfo::get_current_pid().ok()?);
    system.refresh_memory();
    let nothing = ProcessRefreshKind::nothing().without_tasks();
    system.refresh_processes_specifics(ProcessesToUpdate::Some(&[own]), false, nothing);
    let group = system.process(own).and_then(Process::cgroup_limits);
    Some(group.map_or(system.total_memory(), |group| group.total_memory)).filter(|&bytes| bytes > 0)
}

#[test]
fn the_system_tells_its_memory_in_bytes() {
    assert!(available_memory().is_some_and(|bytes| (1 << 26..1 << 50).contains(&bytes)));
}
