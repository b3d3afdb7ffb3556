"""The mypy plugin. Enable it with `plugins = ["adapt.mypy"]`."""

from mypy.plugin import Plugin

from adapt._mypy.plugin import AdaptPlugin


def plugin(version: str) -> type[Plugin]:
    return AdaptPlugin
