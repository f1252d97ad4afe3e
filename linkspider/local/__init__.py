"""Local folders, served to the audit as file: URLs."""
