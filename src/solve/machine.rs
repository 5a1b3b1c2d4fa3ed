//! Defaults that depend on the computer. Each is read once, since options are made for every level.

use std::sync::LazyLock;

const USUAL_MEMORY: u64 = 2 << 30;

pub(super) static CORES: LazyLock<usize> =
    LazyLock::new(|| std::thread::available_parallelism().map_or(1, usize::from));

/// 2 GiB, or half of what the machine or its container has if that is less.
pub(super) static MEMORY: LazyLock<usize> = LazyLock::new(|| {
    let read = |path: &str| std::fs::read_to_string(path).unwrap_or_default();
    let container = ["/sys/fs/cgroup/memory.max", "/sys/fs/cgroup/memory/memory.limit_in_bytes"];
    let limits = container.iter().filter_map(|path| read(path).trim().parse().ok());
    let bytes = limits.chain(installed(&read("/proc/meminfo"))).fold(USUAL_MEMORY, |least, limit| least.min(limit / 2));
    bytes.min(usize::MAX as u64 / 4) as usize
});

fn installed(meminfo: &str) -> Option<u64> {
    let line = meminfo.lines().find_map(|line| line.strip_prefix("MemTotal:"))?;
    line.trim().strip_suffix("kB")?.trim().parse::<u64>().ok()?.checked_mul(1024)
}

#[cfg(test)]
mod tests {
    #[test]
    fn reads_installed_memory() {
        assert_eq!(super::installed("MemTotal:        1024 kB\nMemFree: 12 kB\n"), Some(1 << 20));
        assert_eq!(super::installed(""), None);
    }
}
