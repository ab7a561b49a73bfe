"""Results as JSON, HTML, JUnit and Markdown."""
