"""Posting JSON to a webhook. Its address is often the secret, so no message shows any of it."""

import logging
import time
from http import HTTPStatus
from typing import Any

import requests

SECONDS_TO_ANSWER = 10
SECONDS_BEFORE_EACH_ATTEMPT = (0, 1, 5)

_REFUSALS_OF_A_BODY = (HTTPStatus.BAD_REQUEST, HTTPStatus.REQUEST_ENTITY_TOO_LARGE)


def post_json(address: str, content: dict[str, Any], short_form: dict[str, Any]) -> str | None:
    """Post the content, and return None if it arrived, or else the reason why not.

    It is tried again after no answer, a server's error or "too many requests". If the server finds
    the content too large or wrong, it gets the `short_form`. No redirect is followed, as most drop
    the body.
    """
    logging.getLogger("urllib3").setLevel(logging.CRITICAL)  # even its warnings have the address
    for pause in SECONDS_BEFORE_EACH_ATTEMPT:
        time.sleep(pause)
        try:
            with requests.post(
                address, json=content, timeout=SECONDS_TO_ANSWER, allow_redirects=False, stream=True
            ) as response:
                status = response.status_code
        except ValueError:
            return "TDSC_WEBHOOK is not an http:// or https:// address"
        except OSError as error:
            fault = f"the webhook does not answer ({type(error).__name__})"
            continue
        if 200 <= status < 300:
            return None
        fault = f"the webhook answers with the status {status}"
        if status in _REFUSALS_OF_A_BODY and content is not short_form:
            content = short_form
        elif status < 500 and status != HTTPStatus.TOO_MANY_REQUESTS:
            break
    return fault
