"""`opconform backends`."""

from concurrent.futures import ThreadPoolExecutor

import click

from opconform.common.machine import cores
from opconform.runner import discovery
from opconform.runner.settings import Settings
from opconform.runner.worker_pool import WorkerPool, close, exchange


@click.command("backends")
@click.argument("names", nargs=-1, metavar="[BACKEND]…")
def command(names: tuple[str, ...]) -> None:
    """Start each BACKEND (default: all), and show its version or how to install it."""
    names = names or tuple(sorted(discovery.entry_points()))
    width = max(map(len, names), default=0)
    with ThreadPoolExecutor(cores()) as threads:
        for name, state in zip(names, threads.map(_state, names)):
            click.echo(f"{name:{width}}  {state}")


def _state(name: str) -> str:
    pool = WorkerPool(name, Settings())
    try:
        pool.grow()
        while not pool.info:
            exchange([pool], wait=True)
    except discovery.CannotStart as error:
        return pool.advice or str(error).removeprefix(f"backend {name} ")
    finally:
        close([pool])
    return f"{pool.info.version or 'installed'} on {pool.info.device}: {', '.join(pool.info.directions)}"
