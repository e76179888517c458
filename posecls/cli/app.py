import click

from posecls.cli.console import say


@click.command(short_help="Count live, keep workouts and make your own poses, in the browser.")
@click.option(
    "--port",
    type=click.IntRange(0, 65535),
    default=0,
    metavar="N",
    help="[default: that of the last run, or any free one]",
)
@click.option("--browser/--no-browser", default=True, help="Open the address in the browser.  [default: on]")
def app(port: int, browser: bool) -> None:
    """Serve the app to this computer alone, and print its address. Ctrl-C stops it."""
    from posecls.app.server import serve

    if not serve(port, click.echo, browser=browser):
        say("The app is running already, at that address.")
