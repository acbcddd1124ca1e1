//! The `ragdoll` command.

fn main() -> std::process::ExitCode {
    ragdoll_cli::main()
}
