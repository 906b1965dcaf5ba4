from pathlib import Path

from classifier.cli.options import HERE, JsonOption, WorkspaceOption
from classifier.cli.output import show, suggest_next, write_html


def command(workspace: WorkspaceOption = HERE, as_json: JsonOption = False) -> None:
    """Run the whole flow on invented people, in a folder of its own."""
    from classifier.api.demo import FOLDER, LABEL, demo
    from classifier.render.demo import REPORT, describe, report

    result = demo(workspace=Path(FOLDER) if workspace == HERE else workspace)
    write_html(report(result), result.workspace / REPORT)
    show(result, describe, as_json)
    suggest_next(result.workspace, "explain", "--label", LABEL)
