"""Following a torch function's ATen operations into the catalogue's operators."""
