fn main() -> std::process::ExitCode {
    gridwave_bench::main(gridwave_bench::sections::SECTIONS)
}
