"""YAML to plain data that remembers its lines, and back."""
