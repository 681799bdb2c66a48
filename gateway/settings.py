"""Settings: settings.toml in the home folder, overridden by SAYCHAIN_* variables, then by flags."""

from __future__ import annotations

import os
import tomllib
from pathlib import Path
from typing import Any

from platformdirs import user_data_path
from pydantic import Field, PositiveFloat, PositiveInt, SecretStr, ValidationError
from pydantic_settings import BaseSettings, EnvSettingsSource, PydanticBaseSettingsSource, SettingsConfigDict
from pydantic_settings import SettingsError as EnvironmentFault

from chains.limits import ChainLimits
from voice.language.routing.model import RouterOptions
from voice.speech.options import SpeechOptions

MIB = 2**20


class SettingsError(Exception):
    pass


class Limits(ChainLimits):
    text_characters: PositiveInt = 32_000
    audio_seconds: PositiveFloat = 120
    upload_bytes: PositiveInt = 50 * MIB
    message_bytes: PositiveInt = MIB
    message_with_tools_bytes: PositiveInt = 8 * MIB
    output_bytes: PositiveInt = 16 * MIB
    event_bytes: PositiveInt = 64 * 1024
    unsent_event_bytes: PositiveInt = 8 * MIB
    spoken_characters: PositiveInt = 600
    walk_entries: PositiveInt = 500_000
    walk_seconds: PositiveFloat = 30
    trash_days: PositiveFloat = 30
    trash_warning_bytes: PositiveInt = 10 * 1024 * MIB


class Settings(BaseSettings):
    model_config = SettingsConfigDict(
        env_prefix="SAYCHAIN_", env_nested_delimiter="__", env_ignore_empty=True, extra="forbid"
    )

    home: Path = Field(default_factory=lambda: user_data_path("saychain"))
    workspace: Path = Field(default_factory=Path.cwd)
    host: str = "127.0.0.1"
    port: int = Field(8765, ge=0, le=65535)
    token: SecretStr | None = None
    allowed_hosts: tuple[str, ...] = ()
    """Names besides localhost that a server on loopback answers to, such as a reverse proxy's."""
    speech: SpeechOptions = Field(default_factory=SpeechOptions)
    router: RouterOptions = Field(default_factory=RouterOptions)
    limits: Limits = Limits()

    @classmethod
    def settings_customise_sources(
        cls,
        settings_cls: type[BaseSettings],
        init_settings: PydanticBaseSettingsSource,
        env_settings: PydanticBaseSettingsSource,
        dotenv_settings: PydanticBaseSettingsSource,
        file_secret_settings: PydanticBaseSettingsSource,
    ) -> tuple[PydanticBaseSettingsSource, ...]:
        return (init_settings,)  # `load` merges the sources, since it must know the home to find the file.


def load(**flags: Any) -> Settings:
    try:
        overrides = _merged(
            EnvSettingsSource(Settings)(), {name: value for name, value in flags.items() if value is not None}
        )
    except EnvironmentFault as fault:
        raise SettingsError(f"A SAYCHAIN_ variable can't be read: {fault}") from None
    home = Path(overrides.get("home") or user_data_path("saychain")).expanduser().resolve()
    file = home / "settings.toml"
    try:
        settings = Settings(**_merged(_merged(read_toml(file), overrides), {"home": home}))
    except ValidationError as error:
        raise SettingsError(f"Check {file} and the SAYCHAIN_ variables. {describe(error)}") from None
    workspace = settings.workspace.expanduser().resolve()
    if not workspace.is_dir():
        raise SettingsError(f"The workspace {workspace} isn't a folder.")
    if workspace == home:
        raise SettingsError(f"The workspace can't be Saychain's own home, {home}.")
    return settings.model_copy(update={"workspace": workspace})


def read_toml(file: Path) -> dict[str, Any]:
    """Empty if there is no such file. Windows editors add a byte-order mark, or save as UTF-16."""
    try:
        data = file.read_bytes()
        return tomllib.loads(data.decode("utf-16" if data[:2] in (b"\xff\xfe", b"\xfe\xff") else "utf-8-sig"))
    except FileNotFoundError:
        return {}
    except UnicodeDecodeError:
        raise SettingsError(f"{file} isn't saved as UTF-8 or UTF-16.") from None
    except (tomllib.TOMLDecodeError, OSError) as error:
        raise SettingsError(f"{file} can't be read: {error}") from None


def describe(error: ValidationError) -> str:
    faults = (
        (
            ".".join(map(str, fault["loc"])),
            "there is no such key" if fault["type"] == "extra_forbidden" else fault["msg"],
        )
        for fault in error.errors()
    )
    return "; ".join(f"{place}: {message}" if place else message for place, message in faults) + "."


def owner_token(settings: Settings, make: str) -> str:
    """The token from the settings, or the one kept in the home folder, which is `make` the first time."""
    if settings.token and settings.token.get_secret_value().strip():
        return settings.token.get_secret_value().strip()
    file = settings.home / "token"
    if not (file.exists() and file.read_text().strip()):
        with open(file, "w", opener=lambda path, flags: os.open(path, flags, 0o600)) as out:
            out.write(f"{make}\n")
    return file.read_text().strip()


def _merged(base: dict[str, Any], over: dict[str, Any]) -> dict[str, Any]:
    nested = {
        key: _merged(base[key], value)
        for key, value in over.items()
        if isinstance(value, dict) and isinstance(base.get(key), dict)
    }
    return base | over | nested
