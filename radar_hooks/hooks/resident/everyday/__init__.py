"""Run the everyday commands in a process that has their code loaded. This is for Linux only."""
