//! The `gridply` command.

fn main() -> std::process::ExitCode {
    gridply::run_command_line()
}
