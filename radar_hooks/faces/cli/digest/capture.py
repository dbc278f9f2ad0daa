import os
from pathlib import Path

import click

from radar_hooks.core import text
from radar_hooks.faces.cli.shared import calls, options, output
from radar_hooks.knowledge.capture import article
from radar_hooks.knowledge.capture.capture import capture
from radar_hooks.operations import capturing, note_project


@click.command("capture")
@click.argument("file", type=click.Path(exists=True, allow_dash=True))
@click.option("--url", default="", help="Where it is from, if the file does not say.")
@click.option("--title", default="", help="Its title, if the file does not say.")
@options.allow_secret
def command(file: str, url: str, title: str) -> None:
    """Put a saved article (HTML, MHTML, Markdown or text; - for stdin) into the inbox, once.

    FILE may be a folder with up to 1,000 articles.

    Example: radar-hooks capture article.html --url https://example.org/article
    """
    name = "stdin"
    if file != "-":
        calls.check_file(file)
        name = os.path.basename(file)
    if file != "-" and os.path.isdir(file):
        if url or title:
            raise click.UsageError("--url and --title are for one article, not for a folder.")
        _capture_folder(Path(file))
        return
    with click.open_file(file, "rb") as stream:
        found = article.extract(article.read(stream), url, title, name)
    project = note_project.here(calls.context())
    output.report_write(calls.perform(capture, **found, project=project), "Captured as")


def _capture_folder(folder: Path) -> None:
    command = click.get_current_context()
    context = calls.context().but(allow_secret=command.meta.get("allow_secret", False))
    with output.progress_bar("Capturing") as on_progress:
        report = capturing.run(context, folder, on_progress)
    output.report(report, _lines(report))
    output.warn_now(report)
    for problem in report["problems"]:
        output.warn(f"left out {problem['origin']}: {problem['cause']}")
    if report["problems"]:
        command.exit(1)


def _lines(report: capturing.Report) -> list[str]:
    lines = [f"Captured {one['origin']} as {one['path']}" for one in report["captured"]]
    lines.append(
        f"{text.count(len(report['captured']), 'article')} captured, "
        f"{len(report['known']):,} captured before, {len(report['problems']):,} left out."
    )
    if report["in_vault"]:
        lines.append(f"In the vault already: {text.count(len(report['in_vault']), 'note')}.")
    if report["other_files"]:
        kinds = sorted({Path(file).suffix.lower() or "no ending" for file in report["other_files"]})
        files = text.count(len(report["other_files"]), "file")
        lines.append(f"Passed over {files} of other kinds ({', '.join(kinds)}).")
    return lines
