"""Every error has one shape: {"error": {"code", "message"}}."""

from __future__ import annotations

from http import HTTPStatus

from fastapi import FastAPI, Request
from fastapi.exceptions import RequestValidationError
from fastapi.responses import JSONResponse
from starlette.exceptions import HTTPException

from chains.model import Json
from voice.speech.audio import AudioTooLong, BadAudio
from voice.speech.engine import SpeechUnavailable


class ApiError(Exception):
    def __init__(self, status: int, code: str, message: str) -> None:
        super().__init__(message)
        self.status, self.code = status, code

    @property
    def body(self) -> Json:
        return {"error": {"code": self.code, "message": str(self)}}

    def response(self) -> JSONResponse:
        headers = {401: {"WWW-Authenticate": "Bearer"}, 503: {"Retry-After": "2"}}.get(self.status)
        return JSONResponse(self.body, self.status, headers)


def past_limit(what: str, limit: str) -> ApiError:
    return ApiError(413, "too_large", f"{what} is past the limit of {limit}.")


def as_api_error(error: Exception) -> ApiError:
    match error:
        case ApiError():
            return error
        case AudioTooLong():
            return ApiError(413, "too_large", str(error))
        case BadAudio():
            return ApiError(400, "bad_audio", str(error))
        case SpeechUnavailable():
            return ApiError(503, "speech_unavailable", str(error))
        case RequestValidationError():
            return ApiError(
                422, "invalid_request", "; ".join(f"{fault['loc'][-1]}: {fault['msg']}" for fault in error.errors())
            )
        case HTTPException():
            return ApiError(error.status_code, HTTPStatus(error.status_code).name.lower(), error.detail)
    return ApiError(500, "internal_error", "Something went wrong inside Saychain. Its log has the details.")


def handle_errors(app: FastAPI) -> None:
    async def respond(_: Request, error: Exception) -> JSONResponse:
        return as_api_error(error).response()

    for kind in (ApiError, BadAudio, SpeechUnavailable, RequestValidationError, HTTPException, Exception):
        app.add_exception_handler(kind, respond)
