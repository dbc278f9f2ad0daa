"""What several commands use. Every other file in `commands` is the command of that name."""
