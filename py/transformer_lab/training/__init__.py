"""Adam, one step, and a run of many steps with its history."""
