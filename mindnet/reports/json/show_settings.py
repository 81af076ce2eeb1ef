"""The report of `config` as JSON."""

from mindnet.queries.show_settings import Configuration
from mindnet.reports.json.serializers import Json, sources_json, versioned
from mindnet.reports.render_options import RenderOptions


def config_json(config: Configuration, _: RenderOptions) -> Json:
    values = {
        key: {"value": value, "origin": config.origins.get(key, "default")} for key, value in config.values.items()
    }
    return versioned(settings=values, dictionary=sources_json(config.sources), notices=list(config.notices))
