"""YAML files to cases."""
