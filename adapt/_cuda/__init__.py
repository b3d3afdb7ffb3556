"""The CUDA driver and what it owns: devices, streams, loaded kernels and graphs."""
