"""What the first release promised, checked from the outside: the command, MCP and HTTP.

The files in `released/` come from that release (see `record.py`). A test here that fails means that
the product broke a promise, so mend the product and leave those files as they are.
"""
