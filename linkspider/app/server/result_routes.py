"""The routes that read one run."""

import tempfile
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import islice
from pathlib import Path
from typing import Annotated, Any, Literal

import msgspec
from fastapi import APIRouter, Depends, HTTPException, Query, Response
from fastapi.responses import StreamingResponse

from linkspider.app.server import comparison, models
from linkspider.app.server.run_routes import Limit, Offset
from linkspider.app.server.sites import Sites, StoredRun
from linkspider.core.report_types import Fixed, Result
from linkspider.options.values import nearest
from linkspider.reports import formats, html, url_facts
from linkspider.store import pagination, runs, site_state
from linkspider.store.pagination import Selection
from linkspider.store.views import Record

_DEEPEST = 12
_AS_IN_THE_REPORT: dict[str, Any] = {"response_model_exclude_defaults": True}  # no empty extras
_MEDIA_TYPES = {
    ".json": "application/json",
    ".jsonl": "application/jsonl",
    ".html": "text/html",
    ".csv": "text/csv",
    ".md": "text/markdown",
    ".xml": "application/xml",
    ".sarif": "application/sarif+json",
    ".graphml": "application/graphml+xml",
}


@dataclass
class _ListQuery:
    """The parameters that both lists take."""

    status: Annotated[int | None, Query(ge=100, le=999)] = None
    q: Annotated[str | None, Query(max_length=2_000)] = None
    order: Literal["asc", "desc"] = "asc"
    limit: Limit = 100
    offset: Offset = 0

    def select(self, verdict: str | None, sort: str, orders: Iterable[str]) -> Selection:
        _check("sort", sort, orders)
        is_descending = self.order == "desc"
        return Selection(verdict, self.status, self.q, sort, is_descending, self.limit, self.offset)


ListQuery = Annotated[_ListQuery, Depends()]


def _one_of(names: Iterable[str]) -> Any:
    return Query(json_schema_extra={"enum": list(names)})


def _check(parameter: str, value: str, valid: Iterable[str]) -> str:
    if value not in (names := list(valid)):
        hint = nearest(value, names)
        raise HTTPException(422, f"{parameter}: expected one of {', '.join(names)}{hint}")
    return value


def routes(sites: Sites) -> APIRouter:
    router = APIRouter(prefix="/runs/{id}")
    extensions = [extension[1:] for extension in formats.extensions()]

    @router.get("/urls", response_model=models.Page[Result])
    def list_urls(
        id: str,
        query: ListQuery,
        verdict: Literal["ok", "broken", "unverified", "skipped"] | None = None,
        sort: Annotated[str, _one_of(pagination.URL_ORDERS)] = "url",
    ) -> Record:
        """List the URLs that have a verdict so far."""
        chosen = query.select(verdict, sort, pagination.URL_ORDERS)
        with sites.run(id) as found:
            items, total = pagination.urls(found.db, found.view, chosen)
        return {"items": items, "total": total}

    @router.get("/findings", response_model=models.Page[models.Finding], **_AS_IN_THE_REPORT)
    def list_findings(
        id: str,
        query: ListQuery,
        verdict: Literal["broken", "unverified", "warning"] | None = None,
        sort: Annotated[str, _one_of(pagination.FINDING_ORDERS)] = "url",
        sources: Limit = 100,
    ) -> Record:
        """List the findings, once the run has ended. `sources` is the most to list for each."""
        chosen = query.select(verdict, sort, pagination.FINDING_ORDERS)
        with sites.run(id) as found:
            if not found.run.is_concluded:
                return {"items": [], "total": 0}
            items, total = pagination.findings(found.db, found.view, chosen, sources)
        return {"items": items, "total": total}

    @router.get("/layers", response_model=models.Page[models.Layer])
    def list_layers(id: str) -> Record:
        """Count the URLs by depth and verdict. Depth 12 includes all that are deeper."""
        with sites.run(id) as found:
            layers = sites.cached("layers", found.run, lambda: found.view.graph.layers(_DEEPEST))
        items = [{"depth": depth, "counts": counts} for depth, counts in layers.items()]
        return {"items": items, "total": len(items)}

    @router.get("/graph", response_model=models.Graph)
    def get_graph(id: str, limit: Annotated[int, Query(ge=0, le=200_000)] = 2_000) -> Response:
        """Return the shallowest URLs, each joined to its parent."""
        with sites.run(id) as found:
            nodes, counts = found.view.graph.lineage(limit), found.run.counts
        known = {node["id"] for node in nodes}
        edges = [{"source": n["parent"], "target": n["id"]} for n in nodes if n["parent"] in known]
        graph = {"nodes": nodes, "edges": edges, "total": counts["urls"] + counts["pending"]}
        return Response(msgspec.json.encode(graph), media_type="application/json")

    @router.get("/fixed", response_model=models.Page[Fixed])
    def list_fixed(id: str, limit: Limit = 100, offset: Offset = 0) -> Record:
        """List the earlier findings that this run saw fixed."""
        with sites.run(id) as found:
            items = list(islice(found.view.fixed(), offset, offset + limit))
            return {"items": items, "total": found.run.counts["fixed"]}

    @router.get("/url", response_model=models.UrlFacts)
    def explain_url(
        id: str, url: Annotated[str, Query(max_length=70_000)], limit: Limit = 100
    ) -> Record:
        """Return all that is known of one URL. `limit` is the most links to list each way."""
        with sites.run(id) as found:
            db, run, view = found.db, found.run, found.view
            row, history = view.url(url), list(url_facts.verdicts(db, url))
            if row is None and not history:
                raise HTTPException(404, "no run of this site has a verdict for that URL")
            findings = islice(view.findings_on(url) if run.is_concluded else (), limit)
            hops = url_facts.redirects(db, run, row) if row else []
            return {
                "result": row,
                "findings": [each.record | {"sources": []} for each in findings],
                "redirects": [hop._asdict() for hop in hops],
                "click_path": url_facts.click_path(view, row)[0] if row else [],
                "history": history,
                "links_in": url_facts.links_in(db, run, url, limit),
                "links_out": url_facts.links_out(db, run, url, limit),
            }

    @router.get("/report-data", include_in_schema=False)
    def report_data(id: str) -> Response:
        """The dashboard lists findings with the HTML report's code, which reads this."""
        with sites.run(id) as found:
            return Response("".join(html.data(found.view)), media_type="application/json")

    @router.get("/diff", response_model=models.Comparison, **_AS_IN_THE_REPORT)
    def compare_runs(id: str, against: str | None = None, limit: Limit = 100) -> Record:
        """Return what this run has added to another of the same site, and what it has removed.

        By default that is the last complete audit before it that had the same options.
        """
        with sites.run(id) as new, sites.run(against or _last_comparable(new)) as old:
            if old.path != new.path:
                raise HTTPException(422, "against: the two runs are of different sites")
            for run in (old.run, new.run):
                if not run.is_concluded:
                    raise HTTPException(409, f"run {run.name} has no findings to compare yet")
            return comparison.between(old, new, limit)

    @router.get("/export", response_class=Response, responses={200: {"content": {"*/*": {}}}})
    def export_run(id: str, format: Annotated[str, _one_of(extensions)] = "json") -> Response:
        """Download a report, whose format is named by its extension."""
        by_name = {name: extension[1:] for extension, name in formats.FORMATS.items()}
        extension = "." + _check("format", by_name.get(format, format), extensions)
        # The report goes through a file, so that a slow reader holds no snapshot of the store open.
        with sites.run(id) as found:
            if extension == ".csv" and not found.run.is_concluded:  # it would look clean
                raise HTTPException(409, f"run {id} has no findings until it ends")
            with tempfile.TemporaryDirectory() as folder:
                formats.write(path := Path(folder, f"report{extension}"), found.view)
                chunks = _chunks(path.open("rb"))
        headers = {"Content-Disposition": f'attachment; filename="links-{id}{extension}"'}
        return StreamingResponse(chunks, 200, headers, _MEDIA_TYPES.get(extension, "text/plain"))

    return router


def _chunks(file: Any) -> Iterator[bytes]:
    with file:
        while chunk := file.read(256 * 1024):
            yield chunk


def _last_comparable(found: StoredRun) -> str:
    listed = runs.oldest_first(found.db)
    this = next(run for run in listed if run.id == found.run.id)
    if (earlier := site_state.last_comparable(listed, this)) is None:
        raise HTTPException(422, "against: name a run, as no complete audit came before this one")
    return earlier.name
