"""A CSV exporter for a feed that holds a spider's own items beside the UrlItems."""

import pickle
import tempfile
from typing import Any

from itemadapter import ItemAdapter
from scrapy.exporters import CsvItemExporter


class MixedCsvExporter(CsvItemExporter):
    """Has a column for each field of any item, where Scrapy's has only those of the first.

    The header must come first, so the rows wait in a temporary file until the feed closes.
    """

    def start_exporting(self) -> None:
        self._columns: dict[str, None] = {}
        self._rows = 0
        self._spool = None if self.fields_to_export else tempfile.TemporaryFile()  # noqa: SIM115

    def export_item(self, item: Any) -> None:
        if self._spool is None:
            super().export_item(item)
            return
        self._columns.update(dict.fromkeys(ItemAdapter(item).field_names()))
        values = self.get_serialized_fields(item)
        pickle.dump({name: _as_cell(value) for name, value in values}, self._spool)
        self._rows += 1

    def finish_exporting(self) -> None:
        if self._spool is not None:
            self.fields_to_export = list(self._columns)
            with self._spool as spool:
                spool.seek(0)
                for _ in range(self._rows):
                    super().export_item(pickle.load(spool))
        super().finish_exporting()


def _as_cell(value: object) -> object:
    return value if value is None or isinstance(value, bytes) else str(value)
