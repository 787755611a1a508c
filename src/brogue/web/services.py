"""The parts of one running server, made from its config and joined together."""

import asyncio
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from importlib.metadata import version
from typing import TYPE_CHECKING, Annotated

from fastapi import Depends
from starlette.requests import HTTPConnection

from brogue.api import Router
from brogue.calls.record import CallRecord
from brogue.calls.switchboard import Switchboard
from brogue.cores import allowed_threads
from brogue.store.call_log import CallLog
from brogue.store.corrections import Corrections
from brogue.store.database import Database
from brogue.store.forgetting import expire
from brogue.store.outbox import Outbox
from brogue.store.tickets import SharedTickets
from brogue.web.bookkeeper import Bookkeeper
from brogue.web.chores import Chore
from brogue.web.config import Config
from brogue.web.metrics import Metrics
from brogue.web.routes_keeper import RoutesKeeper
from brogue.web.sessions import Sessions
from brogue.web.uploads import Uploads
from brogue.web.webhook import Webhook, finished_notice

if TYPE_CHECKING:
    from brogue.calls.assistant.reception import Reception

# Seconds between rounds. The first three are short enough to feel immediate.
LIVE_SECONDS, ROUTES_SECONDS, WEBHOOK_SECONDS, EXPIRY_SECONDS = 0.4, 1.0, 0.5, 600.0
INBOX_SECONDS = 2.0


def router_for(config: Config) -> Router:
    return Router(
        config.routes,
        model=config.model,
        accent_model=config.accent_model,
        recognizer=config.recognizer,
        languages=config.languages,
        vocabulary=config.vocabulary,
        emotion=config.emotion,
    )


class Services:
    def __init__(self, config: Config, token: str) -> None:
        self.config, self.version = config, version("brogue")
        self.database = database = Database(config.database_place)
        self.calls, self.corrections = CallLog(database), Corrections(database)
        tickets = SharedTickets(database)
        self.sessions, self.metrics = Sessions(token, tickets), Metrics()
        self.router = router_for(config)
        self._chores: list[Chore] = []
        self.assistant = self._assistant()
        notice = finished_notice if config.webhook.url else None
        self.bookkeeper = Bookkeeper(self.calls, self.metrics, notice)
        workers = allowed_threads(config.threads)
        self.board = Switchboard(
            self.router,
            config,
            tickets=tickets,
            audio_folder=config.audio_folder,
            finished=self._finished,
            changed=self.bookkeeper.changed,
            workers=workers,
            dialogue=self.assistant.dialogue if self.assistant else None,
        )
        self.routes = RoutesKeeper(self.router, config.routes, self.corrections, self.board.prepare)
        self.uploads = Uploads(self.board, workers, config.limits.upload_minutes)
        # One thread for typed requests: they neither queue behind uploads nor crowd out calls.
        self.typed = ThreadPoolExecutor(1, "typed")
        self._chores += [
            Chore(self.bookkeeper.flush, LIVE_SECONDS),
            Chore(self.routes.refresh, ROUTES_SECONDS),
            Chore(self._expire, EXPIRY_SECONDS),
        ]
        if config.webhook.url:
            webhook = Webhook(config.webhook, Outbox(database), self.metrics)
            self._chores.append(Chore(webhook.deliver, WEBHOOK_SECONDS))
        self._watch()

    @property
    def problems(self) -> list[str]:
        found = [self.routes.problem, *(chore.complaint for chore in self._chores)]
        found += self.assistant.problems if self.assistant else []
        return list(dict.fromkeys(filter(None, found)))

    async def start(self) -> None:
        self.router.prepare()
        self.bookkeeper.recover(self.config.data)
        if self.assistant:
            self.assistant.prepare()
            self.assistant.recover()  # Before its audio could expire.
        self._expire()
        self.routes.refresh()
        await self.board.start()
        for chore in self._chores:
            chore.start()

    async def stop(self) -> None:
        for chore in self._chores:
            await asyncio.to_thread(chore.finish)
        if self.assistant:
            self.assistant.close()
        self.bookkeeper.set_aside(self.config.data)
        self.database.close()

    def _assistant(self) -> Reception | None:
        if not (settings := self.config.assistant):
            return None
        from brogue.calls.assistant.reception import Reception
        from brogue.web.assistant.reminders import Reminders
        from brogue.web.assistant.setup import open_desk

        desk = open_desk(self.config, self.database)
        reception = Reception(self.router, desk, settings, self.config)
        reminders = Reminders(desk, settings, by_webhook=bool(self.config.webhook.url))

        def recover() -> None:
            reception.recover({call.id for call in self.board.active})

        self._chores += [Chore(recover, INBOX_SECONDS), Chore(reminders.remind, INBOX_SECONDS)]
        return reception

    def _finished(self, call: CallRecord) -> None:
        self.bookkeeper.finished(self.assistant.file(call) if self.assistant else call)

    def _expire(self) -> None:
        kept = self.config.retention
        expire(self.database, self.config.audio_folder, kept.call_days, kept.correction_days)

    def _watch(self) -> None:
        watch, held = self.metrics.watch, self.bookkeeper.held
        watch("live_calls", "Calls on this server now", lambda: len(self.board.active))
        watch("uploads", "Uploads being heard or waiting", partial(len, self.uploads))
        watch("held_calls", "Finished calls that wait for the database", partial(len, held))
        watch("routes_broken", "1 if the routes file is refused", lambda: bool(self.routes.problem))


async def _services(connection: HTTPConnection) -> Services:
    services: Services = connection.app.state.services
    return services


Running = Annotated[Services, Depends(_services)]
