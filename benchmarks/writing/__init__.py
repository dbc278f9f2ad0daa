"""What faults.py and the checks in drives/ share. It needs Linux."""
