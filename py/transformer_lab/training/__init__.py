"""The training loop, its optimiser and schedule, and a run of many steps with its history."""
