"""Making a failing check as small as it can be while it fails in the same way."""
