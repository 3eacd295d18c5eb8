fn main() -> std::process::ExitCode {
    tohit::cli::main()
}
