"""Which address does what.

/SCREEN is a page, /SCREEN/PANEL one of its panels, and /SCREEN/PANEL.csv that panel as a file. All
three take the same query. /choose is the inside of the control that chooses documents.
A form that writes is posted, and leads to /jobs/ID.
"""

import asyncio
import shutil
import tempfile
from collections.abc import Hashable
from contextlib import suppress
from dataclasses import replace
from functools import partial
from importlib.resources import files
from pathlib import Path

from starlette.applications import Starlette
from starlette.concurrency import run_in_threadpool
from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import HTMLResponse, RedirectResponse, Response
from starlette.routing import Route

from lmsql.core.errors import LmsqlError, unexpected
from lmsql.core.notices import Said
from lmsql.web import changes, tasks, uploads
from lmsql.web.jobs import Job, Jobs, Outcome
from lmsql.web.privacy import KEY
from lmsql.web.rendering import render
from lmsql.web.screens import SCREENS, page_of
from lmsql.web.served import Served
from lmsql.web.tasks import MEDIA_TYPES
from lmsql.web.views import Page, View, address, fields_of

# How long a page waits for its first panel, and a panel before it shows its progress.
_PAGE_SECONDS, _PANEL_SECONDS = 1.5, 0.5
_STATIC = {
    "page.css": (files("lmsql.output.page") / "assets", "text/css"),
    "workbench.css": (files("lmsql.web") / "static", "text/css"),
    "forms.js": (files("lmsql.web") / "static", "text/javascript"),
    "read.css": (files("lmsql.web") / "static", "text/css"),
    "read.js": (files("lmsql.web") / "static", "text/javascript"),
    "workbench.js": (files("lmsql.web") / "static", "text/javascript"),
}
_NO_PAGE = "There is no such page."


class Workbench:
    def __init__(self, db: Served, jobs: Jobs) -> None:
        self._db, self._jobs = db, jobs
        self._one_form = asyncio.Lock()
        self.said_at_start = Said()

    def app(self) -> Starlette:
        routes = [
            Route("/", self._page),
            Route("/static/{name}", _static),
            Route("/jobs/{id}", self._job_page),
            Route("/jobs/{id}/state", self._job_state),
            Route("/jobs/{id}/cancel", self._cancel, methods=["POST"]),
            Route("/change/{form}", self._change, methods=["POST"]),
            Route("/choose", self._offer),
            Route("/{screen}", self._page),
            Route("/{screen}/{panel}.{suffix}", self._download),
            Route("/{screen}/{panel}", self._panel),
        ]
        handlers = dict.fromkeys((LmsqlError, HTTPException, Exception), self._refusal)
        return Starlette(routes=routes, exception_handlers=handlers)

    async def _page(self, request: Request) -> Response:
        asked = self._view(request)
        view, page, refusal = await run_in_threadpool(_page_or_its_form, asked)
        first = None
        # A chart waits for the page's script, which knows how wide the screen is.
        if page.panels and not page.panels[0].draws_itself:
            reads = page.panels[0].reads
            first = self._showing(replace(view, given=reads or view.given), page.panels[0].name)
            await first.wait(_PAGE_SECONDS, request)
        works_without = {"texts": True, "models": view.models, "sql": view.stored.height}
        return self._html(
            request,
            view.screen if view.texts or works_without.get(view.screen) else "empty",
            400 if refusal else 200,
            view=view,
            asked=asked,
            refusal=refusal,
            screen=view.screen,
            title=page.title,
            panels={panel.name: panel for panel in page.panels},
            first=first,
            exports=page.exports,
            said_at_start=self.said_at_start,
            **page.context,
        )

    async def _panel(self, request: Request) -> Response:
        job = self._showing(self._view(request), request.path_params["panel"])
        return await _state_of(job, request)

    def _showing(self, view: View, panel: str) -> Job:
        # The console may ask for random(), and a file may rot, so those are never used again.
        is_fresh = view.screen == "sql" or panel == "checked"
        key = (view.version, view.screen, panel, frozenset(view.given.items()))
        task = partial(tasks.show, view.screen, view.given, panel)
        return self._jobs.start(task, Job(key=None if is_fresh else key))

    async def _offer(self, request: Request) -> Response:
        view = self._view(request)
        job = Job(key=(view.version, frozenset(view.given.items())))
        return await _state_of(self._jobs.start(partial(tasks.offer, view.given), job), request)

    async def _download(self, request: Request) -> Response:
        view, panel, suffix = (
            self._view(request),
            *map(request.path_params.get, ("panel", "suffix")),
        )
        if suffix not in MEDIA_TYPES:
            raise HTTPException(404, _NO_PAGE)
        task = partial(tasks.download, view.screen, view.given, str(panel), suffix)
        job = self._jobs.start(task, Job())
        while job.outcome is None and not await request.is_disconnected():
            await job.wait(_PANEL_SECONDS, request)
        self._jobs.forget(job)
        if isinstance(job.outcome, LmsqlError):
            raise job.outcome
        # The job has found the panel, so the name is one of lmsql's own.
        saved_as = {"Content-Disposition": f'attachment; filename="{panel}.{suffix}"'}
        return Response(job.outcome, headers=saved_as, media_type=MEDIA_TYPES[suffix])

    async def _change(self, request: Request) -> Response:
        name, length = request.path_params["form"], request.headers.get("content-length", "")
        if name not in ("look", *changes.WITH_FILES, *changes.FORMS):
            raise HTTPException(404, _NO_PAGE)
        if "transfer-encoding" in request.headers or not length.isdecimal():
            raise HTTPException(411, "A form must state its length.")
        if int(length) > uploads.MOST_BYTES:
            raise HTTPException(413, uploads.TOO_LARGE)
        folder = Path(tempfile.mkdtemp(dir=self._jobs.scratch))
        try:
            async with request.form(max_files=uploads.MOST_FILES) as form:
                sent = await run_in_threadpool(uploads.Sent.of, name, form, folder)
            # One at a time, so that the second of a double click finds the job of the first.
            async with self._one_form:
                if job := self._jobs.under(sent.key) or self._jobs.under(self._done(sent)):
                    shutil.rmtree(folder)
                else:
                    job = await self._start(sent)
        except BaseException as error:
            shutil.rmtree(folder)
            if isinstance(error, changes.UnconfirmedError):
                return HTMLResponse(render("panels/question", question=error))
            raise
        return RedirectResponse(address(f"jobs/{job.id}", key=request.query_params[KEY]), 303)

    def _done(self, sent: uploads.Sent) -> Hashable:
        """A form that is sent again does nothing while the warehouse is as it left it."""
        return sent.key, self._db.version()

    async def _start(self, sent: uploads.Sent) -> Job:
        form = View(self._db, sent.form, sent.fields)
        if sent.form == "look":
            calls = await run_in_threadpool(changes.additions, form, sent)
            return self._jobs.start(partial(tasks.look, calls, sent.folder), Job(), sent.folder)
        change, before = await run_in_threadpool(changes.asked, form, sent), self._db.manifest()

        def conclude(outcome: Outcome) -> Outcome:
            try:
                effects = changes.effects(change.names, before, self._db.manifest())
                # After a cancel or a failure, the same form may be sent to do the rest.
                job.key = self._done(sent) if isinstance(outcome, bytes) else None
            except LmsqlError as damage:
                return damage
            if isinstance(outcome, LmsqlError) and not effects:
                outcome.message += " Nothing was changed."
                return outcome
            return render("panels/changed", effects=effects, outcome=outcome).encode()

        job = Job(change.title, sent.key, conclude)
        task = partial(tasks.change, change.calls, sent.folder, sent.said)
        return self._jobs.start(task, job, sent.folder)

    async def _job_page(self, request: Request) -> Response:
        job = self._job(request)
        await job.wait(_PANEL_SECONDS, request)
        return self._html(request, "job", title=job.title, job=job)

    async def _job_state(self, request: Request) -> Response:
        return await _state_of(self._job(request), request)

    async def _cancel(self, request: Request) -> Response:
        self._job(request).cancel()
        return Response(status_code=204)

    def _job(self, request: Request) -> Job:
        if job := self._jobs.find(request.path_params["id"]):
            return job
        raise HTTPException(404, "That work is long over. Texts lists what is stored.")

    def _view(self, request: Request) -> View:
        if (screen := request.path_params.get("screen", "texts")) not in SCREENS:
            raise HTTPException(404, _NO_PAGE)
        given = fields_of(each for each in request.query_params.multi_items() if each[0] != KEY)
        return View(self._db, screen, given, may_search=False)

    async def _refusal(self, request: Request, error: Exception) -> Response:
        if isinstance(error, HTTPException):
            status, refusal = error.status_code, LmsqlError(error.detail)
        elif isinstance(error, LmsqlError):
            status, refusal = 400, error
        else:
            status, refusal = 500, LmsqlError(unexpected(error))
        return self._html(request, "refusal", status, title="That did not work", refusal=refusal)

    def _html(
        self, request: Request, template: str, status: int = 200, /, **context: object
    ) -> Response:
        frame: dict[str, object] = dict.fromkeys(("screen", "view", "job", "refusal"))
        frame["writing"] = self._jobs.writing()
        return HTMLResponse(
            render(template, key=request.query_params[KEY], **frame | context), status
        )


def _page_or_its_form(asked: View) -> tuple[View, Page, LmsqlError | None]:
    """A refused address still gets its screen's form, for the same text if that is stored."""
    try:
        return asked, page_of(asked), None
    except LmsqlError as refusal:
        subjects = {k: v for k, v in asked.given.items() if k in ("text", "a", "model", "ask")}
        for given in (subjects, {}):
            with suppress(LmsqlError):
                view = replace(asked, given=given)
                return view, replace(page_of(view), panels=()), refusal
        raise


async def _state_of(job: Job, request: Request) -> Response:
    await job.wait(_PANEL_SECONDS, request)
    return HTMLResponse(render("state", job=job), 202 if job.outcome is None else 200)


async def _static(request: Request) -> Response:
    if (name := request.path_params["name"]) not in _STATIC:
        raise HTTPException(404, _NO_PAGE)
    folder, media_type = _STATIC[name]
    return Response((folder / name).read_bytes(), media_type=media_type)
