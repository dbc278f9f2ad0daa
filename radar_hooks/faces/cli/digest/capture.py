import os
from typing import BinaryIO

import click

from radar_hooks.faces.cli.shared import calls, options, output, stdin
from radar_hooks.knowledge.capture.article import extract
from radar_hooks.knowledge.capture.capture import capture


@click.command("capture")
@click.argument("file", type=click.File("rb"))
@click.option("--url", default="", help="Where it is from, if the file does not say.")
@click.option("--title", default="", help="Its title, if the file does not say.")
@options.allow_secret
@options.as_json
def command(file: BinaryIO, url: str, title: str) -> None:
    """Put a saved article (HTML, Markdown or text; - for stdin) into the inbox, once.

    Example: radar-hooks capture article.html --url https://example.org/article
    """
    if file.name != "<stdin>":
        calls.check_file(file.name)
    file_name = os.path.basename(file.name).strip("<>")  # stdin is called <stdin>
    article = extract(stdin.read_stream(file, "article"), url, title, file_name)
    result = calls.perform(capture, **article)
    output.report_write(result, "Captured as")
