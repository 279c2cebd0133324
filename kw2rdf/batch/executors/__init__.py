"""Where a run's tasks are done."""
