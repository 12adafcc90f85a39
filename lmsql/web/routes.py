"""Which address does what.

/SCREEN is a page, /SCREEN/PANEL one of its panels, and /SCREEN/PANEL.csv that panel as a file. All
three take the same query. A form that writes is posted, and leads to /jobs/ID.
"""

import shutil
import tempfile
from functools import partial
from importlib.resources import files
from pathlib import Path

from starlette.applications import Starlette
from starlette.concurrency import run_in_threadpool
from starlette.datastructures import FormData, UploadFile
from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import HTMLResponse, RedirectResponse, Response
from starlette.routing import Route

from lmsql.core.errors import LmsqlError, unexpected
from lmsql.core.notices import Said
from lmsql.web import changes, tasks
from lmsql.web import changes as uploads
from lmsql.web.jobs import Job, Jobs
from lmsql.web.privacy import KEY
from lmsql.web.rendering import render
from lmsql.web.screens import SCREENS, page_of
from lmsql.web.served import Served
from lmsql.web.tasks import MEDIA_TYPES
from lmsql.web.views import View, address

# How long a page waits for its first panel, and a panel before it shows its progress.
_PAGE_SECONDS, _PANEL_SECONDS = 1.5, 0.5
_STATIC = {
    "page.css": (files("lmsql.output.page") / "assets", "text/css"),
    "workbench.css": (files("lmsql.web") / "static", "text/css"),
    "workbench.js": (files("lmsql.web") / "static", "text/javascript"),
}
_NO_PAGE = "There is no such page."


class Workbench:
    def __init__(self, db: Served, jobs: Jobs) -> None:
        self._db, self._jobs = db, jobs
        self.said_at_start = Said()

    def app(self) -> Starlette:
        routes = [
            Route("/", self._page),
            Route("/static/{name}", _static),
            Route("/jobs/{id}", self._job_page),
            Route("/jobs/{id}/state", self._job_state),
            Route("/jobs/{id}/cancel", self._cancel, methods=["POST"]),
            Route("/change/{form}", self._change, methods=["POST"]),
            Route("/{screen}", self._page),
            Route("/{screen}/{panel}.{suffix}", self._download),
            Route("/{screen}/{panel}", self._panel),
        ]
        handlers = dict.fromkeys((LmsqlError, HTTPException, Exception), self._refusal)
        return Starlette(routes=routes, exception_handlers=handlers)

    async def _page(self, request: Request) -> Response:
        view = self._view(request)
        page = await run_in_threadpool(page_of, view)
        first = self._showing(view, page.panels[0].name) if page.panels else None
        if first:
            await first.wait(_PAGE_SECONDS, request)
        return self._html(
            request,
            view.screen if view.texts or view.models or view.screen == "texts" else "empty",
            view=view,
            screen=view.screen,
            title=page.title,
            panels={panel.name: panel for panel in page.panels},
            first=first,
            said_at_start=self.said_at_start,
            **page.context,
        )

    async def _panel(self, request: Request) -> Response:
        job = self._showing(self._view(request), request.path_params["panel"])
        return await _state_of(job, request)

    def _showing(self, view: View, panel: str) -> Job:
        # The console may ask for random(), so only its answers are never used again.
        key = (view.version, view.screen, panel, frozenset(view.given.items()))
        task = partial(tasks.show, view.screen, view.given, panel)
        return self._jobs.start(task, key=None if view.screen == "sql" else key)

    async def _download(self, request: Request) -> Response:
        view, panel, suffix = (
            self._view(request),
            *map(request.path_params.get, ("panel", "suffix")),
        )
        if suffix not in MEDIA_TYPES:
            raise HTTPException(404, _NO_PAGE)
        job = self._jobs.start(partial(tasks.download, view.screen, view.given, str(panel), suffix))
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
        if name != "add" and name not in changes.FORMS:
            raise HTTPException(404, _NO_PAGE)
        if "transfer-encoding" in request.headers or not length.isdecimal():
            raise HTTPException(411, "A form must state its length.")
        if int(length) > uploads.MOST_BYTES:
            raise HTTPException(413, uploads.TOO_LARGE)
        folder, said = Path(tempfile.mkdtemp(dir=self._jobs.scratch)), list[str]()
        try:
            async with request.form(max_files=uploads.MOST_FILES) as form:
                title, calls = await run_in_threadpool(self._calls, name, form, folder, said)
        except BaseException as error:
            shutil.rmtree(folder)
            if isinstance(error, changes.UnconfirmedError):
                return self._html(request, "replace", title="That name is taken", question=error)
            raise
        task = partial(tasks.change, calls, folder, said)
        job = self._jobs.start(task, title=title, files=folder)
        return RedirectResponse(address(f"jobs/{job.id}", key=request.query_params[KEY]), 303)

    def _calls(self, name: str, form: FormData, folder: Path, said: list[str]) -> changes.Change:
        fields = View(self._db, name, {k: v for k, v in form.items() if isinstance(v, str)})
        if name in changes.FORMS:
            return changes.FORMS[name](fields)

        def saved(field: str) -> list[str]:
            chosen = [e for e in form.getlist(field) if isinstance(e, UploadFile) and e.filename]
            return [uploads.save(each, folder, said) for each in chosen]

        return changes.add(fields, saved("files"), next(iter(saved("metadata")), None))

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
        given = {name: value for name, value in request.query_params.items() if name != KEY}
        return View(self._db, screen, given)

    async def _refusal(self, request: Request, error: Exception) -> Response:
        if isinstance(error, HTTPException):
            status, message = error.status_code, error.detail
        elif isinstance(error, LmsqlError):
            status, message = 400, error.message
        else:
            status, message = 500, unexpected(error)
        return self._html(request, "refusal", status, title="That did not work", message=message)

    def _html(
        self, request: Request, template: str, status: int = 200, /, **context: object
    ) -> Response:
        frame = {"screen": None, "view": None, "job": None, "writing": self._jobs.writing()}
        return HTMLResponse(
            render(template, key=request.query_params[KEY], **frame | context), status
        )


async def _state_of(job: Job, request: Request) -> Response:
    await job.wait(_PANEL_SECONDS, request)
    return HTMLResponse(render("state", job=job), 202 if job.outcome is None else 200)


async def _static(request: Request) -> Response:
    if (name := request.path_params["name"]) not in _STATIC:
        raise HTTPException(404, _NO_PAGE)
    folder, media_type = _STATIC[name]
    return Response((folder / name).read_bytes(), media_type=media_type)
