"""What the user keeps as Markdown files in the home folder: workflows, prompt templates and frameworks."""
