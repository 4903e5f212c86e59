//! What `cargo xtask simulate` and `cargo xtask diff` run: the `eyeline` command without its other
//! tools, so that an edit has less to rebuild.

fn main() -> std::process::ExitCode {
    let arguments = ["eyeline".into()].into_iter().chain(std::env::args_os().skip(1));
    eyeline_cli::run(arguments, &eyeline_sim::Simulator::default())
}
