"""One Markdown memory for every coding agent on every machine.

The command line is the public interface.
"""

__version__ = "0.2.0"
