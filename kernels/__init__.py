"""Reference workloads for the tests, benchmarks and examples: structs, kernels and an oracle for each."""
