"""What several commands use. In the folders beside this one, each file is a command."""
