"""Signing in, cookies, and keeping the secrets of a session out of the store."""
