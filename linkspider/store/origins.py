"""What a run learned about whole origins: their error pages and their certificates."""

from typing import NamedTuple

from linkspider.store.database import RunTable


class Origin(NamedTuple):
    """What a run learned about one origin."""

    name: str
    certificate_expiry: float | None
    is_probed: bool
    error_fingerprint: str | None  # of its answer for a made-up path, if that is a page
    error_location: str | None  # where it redirects a made-up path

    @property
    def is_folder(self) -> bool:
        """Whether this is a folder's URL, which answers a made-up path in its own way."""
        return self.name.endswith("/")


class Origins(RunTable):
    """Holds a row for each internal origin."""

    def all(self) -> list[Origin]:
        query = """SELECT origin, certificate_expiry, probed, error_fingerprint, error_location
                   FROM origins WHERE run_id = ?"""
        return list(map(Origin._make, self._db.execute(query, (self._run,))))

    def set_probe(self, origin: str, fingerprint: str | None, location: str | None) -> None:
        self._db.execute(
            """INSERT INTO origins VALUES (?1, ?2, NULL, 1, ?3, ?4) ON CONFLICT (run_id, origin)
               DO UPDATE SET probed = 1, error_fingerprint = ?3, error_location = ?4""",
            (self._run, origin, fingerprint, location),
        )

    def set_certificate_expiry(self, origin: str, expiry: float) -> None:
        self._db.execute(
            """INSERT INTO origins (run_id, origin, certificate_expiry) VALUES (?1, ?2, ?3)
               ON CONFLICT (run_id, origin) DO UPDATE SET certificate_expiry = ?3""",
            (self._run, origin, expiry),
        )
