"""Speed, memory and accuracy measurements. Run one as `python -m benchmarks.NAME`, on an idle machine."""
