"""The commands: the one API that the page, the console and the command line all call."""
