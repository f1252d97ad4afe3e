"""The SQLite store, which is the truth about a run. All SQL is here."""
