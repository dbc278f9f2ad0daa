"""What earlier releases promised, checked from the outside: the command, MCP and HTTP.

The files in `released/` come from those releases (see `record.py` and `record_used.py`). A test
that fails here means that the product broke a promise, so mend it and leave those files alone.
"""
