"""The labeling page and its small JSON interface."""

import secrets
from collections.abc import Collection
from typing import Any
from urllib.parse import urlsplit

from flask import Flask, Response, abort, request
from werkzeug.exceptions import HTTPException

from classifier.data.answers_batch import Card
from classifier.data.names import tidy
from classifier.errors import ClassifierError
from classifier.ops.label import Session
from classifier.render.json import to_json
from classifier.render.label import answer_text, class_keys, quality_text, totals_text

_HEADERS = {
    "Content-Security-Policy": "default-src 'none'; script-src 'self'; style-src 'self'; "
    "connect-src 'self'; img-src data:; base-uri 'none'; form-action 'none'; frame-ancestors 'none'",
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "same-origin",
    "Cache-Control": "no-store",
}


def create_app(session: Session, token: str, hosts: Collection[str], default_annotator: str) -> Flask:
    """`hosts` are the names, without a port, under which the page may be asked for."""
    app = Flask(__name__)

    @app.before_request
    def guard() -> None:
        if urlsplit(request.host_url).hostname not in hosts:
            abort(403, "This page is not served under that host name.")
        if request.headers.get("Origin", request.host_url).rstrip("/") != request.host_url.rstrip("/"):
            abort(403, "Requests from other sites are refused.")
        # The script and the style sheet hold no data. A cookie would go to every port of this host.
        given = request.headers.get("X-Token") or request.args.get("token", "")
        if request.endpoint != "static" and not secrets.compare_digest(given.encode(), token.encode()):
            abort(403, "Open the whole address that `classifier label --web` printed.")

    @app.after_request
    def add_headers(response: Response) -> Response:
        response.headers.update(_HEADERS)
        return response

    @app.errorhandler(HTTPException)
    def refused(error: HTTPException) -> Response:
        return _json({"error": error.description}, error.code or 400)

    @app.errorhandler(ClassifierError)
    def failed(error: ClassifierError) -> Response:
        return _json({"error": str(error)}, 409)

    @app.get("/")
    def page() -> Response:
        return app.send_static_file("index.html")

    @app.post("/api/<action>")
    def act(action: str) -> Response:
        body = request.get_json()
        if not isinstance(body, dict) or not all(_is_text(value) for value in body.values()):
            abort(400, "Send a JSON object of strings.")
        annotator = tidy(body.get("annotator", "")) or default_annotator
        reply = _perform(session, action, annotator, body)
        return _json({**reply, "annotator": annotator, "standing": _standing(session, annotator)})

    return app


def _perform(session: Session, action: str, annotator: str, body: dict[str, str]) -> dict[str, Any]:
    notice = ""
    match action:
        case "standing":
            return {}
        case "reopen":
            return _showing(session, session.reopen(annotator, body.get("id", "")), "Correcting an answer.")
        case "answer":
            session.answer(annotator, body.get("id", ""), body.get("class"), body.get("outcome", "class"))
        case "undo":
            session.undo(annotator)
        case "search":
            notice = f"{session.search(annotator, body.get('words', ''))} matching profiles come next."
        case "class":
            session.add_class(body.get("name", ""))
        case _ if action != "card":
            abort(404)
    return _showing(session, session.card(annotator), notice)


def _showing(session: Session, card: Card | None, notice: str) -> dict[str, Any]:
    return {"card": card, "guess": card and session.guess(card), "notice": notice}


def _standing(session: Session, annotator: str) -> dict[str, Any]:
    standing = session.standing(annotator)
    return {
        "label": standing.label,
        "classes": [
            {"key": key, "name": name, "count": standing.counts[name]}
            for key, name in class_keys(standing.counts)
        ],
        "totals": totals_text(standing),
        "quality": quality_text(standing),
        "advice": standing.advice,
        "recent": [{"id": answer.id, "text": answer_text(answer)} for answer in standing.recent],
    }


def _is_text(value: object) -> bool:
    """JSON can carry half an emoji, which cannot be stored."""
    return isinstance(value, str) and value.encode(errors="replace").decode() == value


def _json(value: object, status: int = 200) -> Response:
    return Response(to_json(value), status, mimetype="application/json")
