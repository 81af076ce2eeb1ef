"""Renders findings one per line as `file:line:column: message`, the form that editors parse."""

from mindnet.queries.check import CheckResult
from mindnet.reports.control_characters import visible
from mindnet.reports.render_options import RenderOptions


def check_concise(checked: CheckResult, options: RenderOptions) -> str:
    locate = options.from_working_folder
    rows = (f"{locate(f.file)}:{f.line}:{f.column + 1}: {f.severity} {f.code}: {f.message}" for f in checked.findings)
    return "".join(visible(row) + "\n" for row in (*rows, *(f"notice: {text}" for text in checked.basis.notices)))
