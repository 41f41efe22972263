"""Typer's command, with its usage line and its complaints in plain words."""

from typing import Any

from typer import BadParameter
from typer.core import TyperCommand


class PlainCommand(TyperCommand):
    def collect_usage_pieces(self, ctx: Any) -> list[str]:
        # Braces round a required argument read as a template that was left unfilled.
        return [piece.strip("{}") for piece in super().collect_usage_pieces(ctx)]

    def parse_args(self, ctx: Any, args: list[str]) -> list[str]:
        try:
            return super().parse_args(ctx, args)
        except BadParameter as error:
            error.message = error.message.removeprefix("Value error, ")  # pydantic's heading
            raise
