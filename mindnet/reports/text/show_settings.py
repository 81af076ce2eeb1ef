"""The report of `config` as text."""

from mindnet.queries.show_settings import Configuration
from mindnet.reports.json.serializers import dumps
from mindnet.reports.render_options import RenderOptions
from mindnet.reports.text.lines import BLANK, Line, Styled, dim, line
from mindnet.reports.text.shared_lines import notice_lines
from mindnet.reports.wording.profile_and_dictionary import sources_sentence


def config_lines(config: Configuration, _: RenderOptions) -> list[Line]:
    lines = [line(f"Vault: {config.root.path}", dim(f" ({config.root.reason})")), BLANK]
    for key, value in config.values.items():
        shown = " ".join(dumps(value).split()).replace('"', "") if isinstance(value, dict) else value
        shown = (", ".join(value) if isinstance(value, tuple) else shown) if value else "not set"
        lines.append(line(Styled(f"{key}: ", "bold"), shown, dim(f" ({config.origins.get(key, 'default')})")))
    return [*lines, BLANK, line(f"Dictionary: {sources_sentence(config.sources)}"), *notice_lines(config.notices)]
