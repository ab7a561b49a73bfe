"""What `opconform.watch` needs of torch: each ATen call of a live program, with its meaning."""
