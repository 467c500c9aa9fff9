"""`wgtoon export`."""

from cyclopts import App

export = App(name="export", help="Write a look for another engine.")
