"""Generated from the families' options by scripts/make_stub.py; do not edit."""

# mypy: disable-error-code="override"

import os
from collections.abc import Iterable
from concurrent.futures import Future
from typing import Literal, overload

from typing_extensions import Unpack

import pqfpga.falcon.options
import pqfpga.haetae.options
import pqfpga.hawk.options
import pqfpga.mldsa.options
import pqfpga.runtime.options

from . import accelerator
from .runtime.expanded_key import ExpandedKey
from .runtime.messages import Bytes, Message
from .runtime.verdicts import Verdicts

class Accelerator(accelerator.Accelerator):
    @overload
    def __new__(
        cls,
        scheme: Literal["falcon-512", "falcon-1024"],
        *,
        backend: str = "auto",
        overlay: str | os.PathLike[str] | None = None,
        download: bool = True,
    ) -> FalconAccelerator: ...
    @overload
    def __new__(
        cls,
        scheme: Literal["ml-dsa-44", "ml-dsa-65", "ml-dsa-87"],
        *,
        backend: str = "auto",
        overlay: str | os.PathLike[str] | None = None,
        download: bool = True,
    ) -> MldsaAccelerator: ...
    @overload
    def __new__(
        cls,
        scheme: Literal["haetae-2", "haetae-3", "haetae-5"],
        *,
        backend: str = "auto",
        overlay: str | os.PathLike[str] | None = None,
        download: bool = True,
    ) -> HaetaeAccelerator: ...
    @overload
    def __new__(
        cls,
        scheme: Literal["hawk-256", "hawk-512", "hawk-1024"],
        *,
        backend: str = "auto",
        overlay: str | os.PathLike[str] | None = None,
        download: bool = True,
    ) -> HawkAccelerator: ...
    @overload
    def __new__(
        cls,
        scheme: str,
        *,
        backend: str = "auto",
        overlay: str | os.PathLike[str] | None = None,
        download: bool = True,
    ) -> Accelerator: ...

class FalconAccelerator(Accelerator):
    def sign(
        self,
        key: ExpandedKey | Bytes,
        message: Message,
        *,
        verify: bool = True,
        **options: Unpack[pqfpga.falcon.options.SignOptions],
    ) -> bytes: ...
    def sign_many(
        self,
        key: ExpandedKey | Bytes,
        messages: Iterable[Message],
        *,
        verify: bool = True,
        **options: Unpack[pqfpga.falcon.options.SignOptions],
    ) -> list[bytes]: ...
    def submit_sign(
        self,
        key: ExpandedKey | Bytes,
        message: Message,
        *,
        verify: bool = True,
        **options: Unpack[pqfpga.falcon.options.SignOptions],
    ) -> Future[bytes]: ...
    def sign_known_answer(
        self,
        key: ExpandedKey | Bytes,
        message: Message,
        *,
        verify: bool = True,
        **options: Unpack[pqfpga.falcon.options.KnownAnswerOptions],
    ) -> bytes: ...
    def verify(
        self,
        public_key: Bytes,
        message: Message,
        signature: Bytes,
        **options: Unpack[pqfpga.falcon.options.VerifyOptions],
    ) -> bool: ...
    def submit_verify(
        self,
        public_key: Bytes,
        message: Message,
        signature: Bytes,
        **options: Unpack[pqfpga.falcon.options.VerifyOptions],
    ) -> Future[bool]: ...
    def verify_many(
        self,
        public_key: Bytes | Iterable[Bytes],
        messages: Iterable[Message],
        signatures: Iterable[Bytes],
        **options: Unpack[pqfpga.falcon.options.VerifyOptions],
    ) -> Verdicts: ...

class MldsaAccelerator(Accelerator):
    def sign(
        self,
        key: ExpandedKey | Bytes,
        message: Message,
        *,
        verify: bool = True,
        **options: Unpack[pqfpga.mldsa.options.SignOptions],
    ) -> bytes: ...
    def sign_many(
        self,
        key: ExpandedKey | Bytes,
        messages: Iterable[Message],
        *,
        verify: bool = True,
        **options: Unpack[pqfpga.mldsa.options.SignOptions],
    ) -> list[bytes]: ...
    def submit_sign(
        self,
        key: ExpandedKey | Bytes,
        message: Message,
        *,
        verify: bool = True,
        **options: Unpack[pqfpga.mldsa.options.SignOptions],
    ) -> Future[bytes]: ...
    def sign_known_answer(
        self,
        key: ExpandedKey | Bytes,
        message: Message,
        *,
        verify: bool = True,
        **options: Unpack[pqfpga.mldsa.options.KnownAnswerOptions],
    ) -> bytes: ...
    def verify(
        self,
        public_key: Bytes,
        message: Message,
        signature: Bytes,
        **options: Unpack[pqfpga.mldsa.options.MessageOptions],
    ) -> bool: ...
    def submit_verify(
        self,
        public_key: Bytes,
        message: Message,
        signature: Bytes,
        **options: Unpack[pqfpga.mldsa.options.MessageOptions],
    ) -> Future[bool]: ...
    def verify_many(
        self,
        public_key: Bytes | Iterable[Bytes],
        messages: Iterable[Message],
        signatures: Iterable[Bytes],
        **options: Unpack[pqfpga.mldsa.options.BatchOptions],
    ) -> Verdicts: ...

class HaetaeAccelerator(Accelerator):
    def sign(
        self,
        key: ExpandedKey | Bytes,
        message: Message,
        *,
        verify: bool = True,
        **options: Unpack[pqfpga.haetae.options.MessageOptions],
    ) -> bytes: ...
    def sign_many(
        self,
        key: ExpandedKey | Bytes,
        messages: Iterable[Message],
        *,
        verify: bool = True,
        **options: Unpack[pqfpga.haetae.options.MessageOptions],
    ) -> list[bytes]: ...
    def submit_sign(
        self,
        key: ExpandedKey | Bytes,
        message: Message,
        *,
        verify: bool = True,
        **options: Unpack[pqfpga.haetae.options.MessageOptions],
    ) -> Future[bytes]: ...
    def sign_known_answer(
        self,
        key: ExpandedKey | Bytes,
        message: Message,
        *,
        verify: bool = True,
        **options: Unpack[pqfpga.haetae.options.KnownAnswerOptions],
    ) -> bytes: ...
    def verify(
        self,
        public_key: Bytes,
        message: Message,
        signature: Bytes,
        **options: Unpack[pqfpga.haetae.options.MessageOptions],
    ) -> bool: ...
    def submit_verify(
        self,
        public_key: Bytes,
        message: Message,
        signature: Bytes,
        **options: Unpack[pqfpga.haetae.options.MessageOptions],
    ) -> Future[bool]: ...
    def verify_many(
        self,
        public_key: Bytes | Iterable[Bytes],
        messages: Iterable[Message],
        signatures: Iterable[Bytes],
        **options: Unpack[pqfpga.haetae.options.BatchOptions],
    ) -> Verdicts: ...

class HawkAccelerator(Accelerator):
    def sign(
        self,
        key: ExpandedKey | Bytes,
        message: Message,
        *,
        verify: bool = True,
        **options: Unpack[pqfpga.runtime.options.NoOptions],
    ) -> bytes: ...
    def sign_many(
        self,
        key: ExpandedKey | Bytes,
        messages: Iterable[Message],
        *,
        verify: bool = True,
        **options: Unpack[pqfpga.runtime.options.NoOptions],
    ) -> list[bytes]: ...
    def submit_sign(
        self,
        key: ExpandedKey | Bytes,
        message: Message,
        *,
        verify: bool = True,
        **options: Unpack[pqfpga.runtime.options.NoOptions],
    ) -> Future[bytes]: ...
    def sign_known_answer(
        self,
        key: ExpandedKey | Bytes,
        message: Message,
        *,
        verify: bool = True,
        **options: Unpack[pqfpga.hawk.options.KnownAnswerOptions],
    ) -> bytes: ...
    def verify(
        self,
        public_key: Bytes,
        message: Message,
        signature: Bytes,
        **options: Unpack[pqfpga.runtime.options.NoOptions],
    ) -> bool: ...
    def submit_verify(
        self,
        public_key: Bytes,
        message: Message,
        signature: Bytes,
        **options: Unpack[pqfpga.runtime.options.NoOptions],
    ) -> Future[bool]: ...
    def verify_many(
        self,
        public_key: Bytes | Iterable[Bytes],
        messages: Iterable[Message],
        signatures: Iterable[Bytes],
        **options: Unpack[pqfpga.runtime.options.NoOptions],
    ) -> Verdicts: ...
