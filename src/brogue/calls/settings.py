"""The config file's sections for live calls."""

from pathlib import Path
from typing import Annotated, Literal, Self

from pydantic import AfterValidator, Field, IPvAnyAddress, IPvAnyNetwork, SecretStr, model_validator

from brogue.dialogue.settings import DialogueSettings, Section


def host_and_port(address: str) -> tuple[str, int]:
    host, _, port = address.rpartition(":")
    if not host or not port.isdecimal() or int(port) > 65535:
        raise ValueError(f"'{address}' is not HOST:PORT. Write it like 127.0.0.1:5060")
    return host.strip("[]"), int(port)


def _checked(address: str) -> str:
    host_and_port(address)
    return address


Address = Annotated[str, AfterValidator(_checked)]


class LimitSettings(Section):
    calls: int = Field(default=50, ge=1, description="Calls at once; more get busy or the fallback")
    call_seconds: float = Field(default=600, gt=0, description="The longest call")
    idle_seconds: float = Field(
        default=15, gt=0, description="A line that sends no audio is dropped"
    )
    wait_seconds: float = Field(
        default=6, gt=0, description="Silence before a question is asked again"
    )
    pause_seconds: float = Field(
        default=0.48, ge=0.2, le=3, description="The pause that ends a request which is clear"
    )
    turn_seconds: float = Field(default=20, ge=2, le=120, description="The longest request")
    transfer_seconds: float = Field(default=30, gt=0, description="How long a transfer may ring")
    drain_seconds: float = Field(
        default=60, ge=0, description="How long calls may go on after SIGTERM"
    )


class SipAccount(Section):
    user: str
    domain: str = Field(description="The PBX, as HOST or HOST:PORT")
    password: SecretStr = SecretStr("")
    auth_user: str | None = Field(default=None, description="For digest, if it differs from `user`")
    proxy: str | None = Field(default=None, description="An outbound proxy, as HOST:PORT")
    seconds: int = Field(default=300, ge=10, description="Between registrations")


class SipSettings(Section):
    listen: Address | None = Field(default=None, description="HOST:PORT; SIP is off without it")
    peers: tuple[IPvAnyNetwork, ...] = Field(
        default=(), description="Who may call, besides loopback"
    )
    account: SipAccount | None = Field(
        default=None, description="Register to a PBX as an extension"
    )
    transport: Literal["udp", "tcp", "tls"] = "udp"
    certificate: Path | None = Field(
        default=None, description="For TLS: a PEM file with key and chain"
    )
    ca_file: Path | None = Field(
        default=None, description="For TLS: who signed the PBX's certificate"
    )
    srtp: Literal["off", "optional", "required"] = "off"
    advertise: IPvAnyAddress | None = Field(
        default=None, description="The public address, behind NAT"
    )
    rtp_ports: tuple[int, int] = Field(
        default=(10000, 20000), description="The lowest and the highest"
    )

    @model_validator(mode="after")
    def _consistent(self) -> Self:
        if not 1024 <= self.rtp_ports[0] < self.rtp_ports[1] <= 65535:
            raise ValueError("rtp_ports must rise, between 1024 and 65535, as in [10000, 20000]")
        if self.transport == "tls" and not (self.certificate or self.account):
            raise ValueError("taking calls over TLS needs a `certificate`. Give a PEM file")
        return self


class TwilioSettings(Section):
    auth_token: SecretStr | None = Field(default=None, description="Twilio is off without it")
    public_url: str | None = Field(
        default=None,
        pattern=r"^https?://[^\s?#]+$",
        description="This server, as Twilio reaches it",
    )

    @model_validator(mode="after")
    def _complete(self) -> Self:
        if self.auth_token and not self.public_url:
            raise ValueError("Twilio signs the address that it calls, so give `public_url` too")
        return self


class AudioSocketSettings(Section):
    listen: Address | None = Field(
        default=None, description="HOST:PORT; AudioSocket is off without it"
    )


class CallSettings(DialogueSettings):
    limits: LimitSettings = LimitSettings()
    keep_audio: bool = Field(default=False, description="Keep the caller's side of every call")
    sip: SipSettings = SipSettings()
    twilio: TwilioSettings = TwilioSettings()
    audiosocket: AudioSocketSettings = AudioSocketSettings()
