from radar_hooks.board.add import add as add  # OLD NAME
from radar_hooks.board.claim import claim as claim  # OLD NAME
from radar_hooks.board.done import done as done  # OLD NAME
from radar_hooks.board.move import move as move  # OLD NAME
from radar_hooks.board.release import release as release  # OLD NAME
