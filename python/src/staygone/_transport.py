"""Sends one request. It uses http.client, which follows no redirect and reads no proxy setting."""

import http.client
import json
import re
import ssl
from collections.abc import Mapping
from contextlib import closing
from typing import Any
from urllib.parse import urlencode, urlsplit

from .errors import BadAnswer, Refused, StaygoneError, Unavailable


def encode(value: object) -> bytes:
    return json.dumps(value, separators=(",", ":"), allow_nan=False).encode()


class Transport:
    def __init__(self, url: str, token: str, timeout: float) -> None:
        parts = urlsplit(url)
        if (
            parts.scheme not in ("http", "https")
            or not parts.hostname
            or re.search(r"[@?#\s]", url)
        ):
            raise ValueError(
                "The URL must be like http://127.0.0.1:8080, with no login or query. "
                "Pass the token as the second argument."
            )
        # Checked here because http.client would quote a bad header in its error.
        if not isinstance(token, str) or not re.fullmatch(r"[!-~]+", token):
            raise ValueError(
                "The token must be ASCII text with no spaces or line breaks. "
                "Pass a secret from the config's tokens."
            )
        if not timeout > 0:
            raise ValueError("The timeout must be a positive number of seconds.")
        self.url = url
        self._host = parts.hostname
        self._tls = parts.scheme == "https"
        self._port = parts.port or (443 if self._tls else 80)
        self._prefix = parts.path.rstrip("/").removesuffix("/api/v1") + "/api/v1"
        self._token = token
        self._timeout = timeout

    def get(self, path: str, query: Mapping[str, object] | None = None) -> Any:
        given = {name: value for name, value in (query or {}).items() if value is not None}
        return self._send("GET", f"{path}?{urlencode(given, doseq=True)}".rstrip("?"), None, {})

    def post(self, path: str, body: Mapping[str, object], key: str | None = None) -> Any:
        headers = {"Content-Type": "application/json"}
        if key is not None:
            headers["Idempotency-Key"] = key
        given = {name: value for name, value in body.items() if value is not None}
        return self._send("POST", path, encode(given), headers)

    def _connection(self) -> http.client.HTTPConnection:
        if self._tls:
            return http.client.HTTPSConnection(
                self._host, self._port, timeout=self._timeout, context=ssl.create_default_context()
            )
        return http.client.HTTPConnection(self._host, self._port, timeout=self._timeout)

    def _send(self, method: str, path: str, body: bytes | None, headers: dict[str, str]) -> Any:
        try:
            with closing(self._connection()) as connection:
                connection.request(
                    method,
                    self._prefix + path,
                    body,
                    {**headers, "Authorization": f"Bearer {self._token}"},
                )
                response = connection.getresponse()
                status, content = response.status, response.read()
        except (OSError, http.client.HTTPException) as failure:
            # The failure's own message may quote whatever the other end sent.
            why = getattr(failure, "strerror", None) or type(failure).__name__
            raise Unavailable(
                f"Staygone at {self.url} did not answer: {why}.",
                "Check that staygone serve is running there, then try again.",
            ) from None
        try:
            answer = json.loads(content)
        except (ValueError, RecursionError):
            answer = None
        if status != 200:
            raise self._error(status, answer)
        if not isinstance(answer, dict):
            raise BadAnswer.that("is not a JSON object", status)
        return answer

    def _error(self, status: int, answer: object) -> StaygoneError:
        if 300 <= status < 400:
            return BadAnswer.that("is a redirect, which is never followed", status)
        passing = status >= 500 or status in (408, 429)
        match answer:
            case {"error": {"cause": str(cause), "next_step": str(next_step)}}:
                return (Unavailable if passing else Refused)(
                    cause.replace(self._token, "***"), next_step.replace(self._token, "***"), status
                )
        if passing:
            return Unavailable(
                f"{self.url} answered with status {status}.",
                "Check that staygone serve is running behind it, then try again.",
                status,
            )
        return BadAnswer.that(f"has status {status}, and is not an error of Staygone's", status)
