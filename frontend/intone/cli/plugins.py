"""`intone plugins`."""

import click

from intone.registry import KINDS, installed


@click.command()
def plugins() -> None:
    """List what every plugin offers, from languages to engines, with its origin."""
    registry = installed()
    entries = sorted(registry.entries, key=lambda entry: (KINDS.index(entry.kind), entry.name))
    width = max(len(entry.name) for entry in entries)
    for entry in entries:
        click.echo(f"{entry.kind:<10}  {entry.name:<{width}}  {entry.origin}")
    for entry in entries:
        registry.get(entry.kind, entry.name)  # raises if two plugins claim the name
