#!/usr/bin/env python3
"""A client of `crypten serve`. docs/service-clients.md explains each step, and how to run it."""

import argparse
import base64
import configparser
import contextlib
import datetime
import hashlib
import os
import pathlib
import re
import ssl
import sys
import warnings

import grpc
import numpy as np
from cryptography import x509
from cryptography.exceptions import InvalidSignature
from cryptography.hazmat.primitives import hashes, serialization
from cryptography.hazmat.primitives.asymmetric import ec

from crypten4j.federated import attestation_pb2 as attestation
from crypten4j.federated import serving_pb2 as serving

TERMS_VERSION = 2
WORD = np.dtype("<i8")  # NumPy's integers wrap, so their sums are modulo 2^64.


class ServiceError(Exception):
    """A server is not trusted, or the service has ended."""


class AskAgain(ServiceError):
    """A member is away, or a server has no room."""


def sha256(data):
    return hashlib.sha256(data).hexdigest()


def read_sections(path, kind):
    """The sections of a roster or a key file, by name and in order."""
    text = re.sub(r"#.*", "", pathlib.Path(path).read_text(encoding="utf-8-sig"))
    lines = [line.strip() for line in text.splitlines() if line.strip()]
    if not lines or "".join(lines[0].split()) != f"format=crypten4j-{kind}1":
        raise ValueError(f"{path} is not a {kind} file of version 1")
    parser = configparser.ConfigParser(interpolation=None, default_section="", delimiters="=")
    try:
        parser.read_string("\n".join(lines[1:]))
    except configparser.Error:
        raise ValueError(f"{path} is damaged") from None  # The cause might quote a key.
    return {name.strip(): parser[name] for name in parser.sections()}


def certificate(section):
    return base64.b64decode(section["certificate"])


def check_dates(name, section, error):
    """Refuses a certificate that is out of date, and warns in its last 30 days."""
    parsed = x509.load_der_x509_certificate(certificate(section))
    start, end = (
        (getattr(parsed, field + "_utc", None) or getattr(parsed, field)).replace(tzinfo=datetime.timezone.utc)
        for field in ("not_valid_before", "not_valid_after")
    )
    now = datetime.datetime.now(datetime.timezone.utc)
    remedy = f"on {end:%Y-%m-%d %H:%M} UTC; {name} must renew it, with --renew of 'crypten init'"
    if now > end:
        raise error(f"the certificate of {name} expired {remedy}")
    if now < start and end.year < 9999:
        raise error(f"the certificate of {name} is not valid before {start:%Y-%m-%d %H:%M} UTC; correct the clocks")
    if end - now < datetime.timedelta(days=30):
        warnings.warn(f"the certificate of {name} expires {remedy}")


def members_hash(roster):
    lines = [
        f"{'server' if 'service-port' in entry else entry['role']} {name} {sha256(certificate(entry))}\n"
        for name, entry in roster.items()
        if entry["role"] != "client"
    ]
    return sha256("".join(lines).encode())


class Server:
    """Mutual TLS to one server, whose own certificate is the only one trusted."""

    def __init__(self, name, entry, key, timeout, proxy=None):
        check_dates(name, entry, ServiceError)
        self.name, self.certificate, self.timeout = name, certificate(entry), timeout
        private = serialization.load_der_private_key(base64.b64decode(key["private-key"]), None)
        credentials = grpc.ssl_channel_credentials(
            ssl.DER_cert_to_PEM_cert(self.certificate).encode(),
            private.private_bytes(
                serialization.Encoding.PEM, serialization.PrivateFormat.PKCS8, serialization.NoEncryption()
            ),
            ssl.DER_cert_to_PEM_cert(certificate(key)).encode(),
        )
        host = entry["address"].rpartition(":")[0]
        options = {
            "grpc.ssl_target_name_override": name,  # A certificate names its member, and no host.
            "grpc.max_receive_message_length": (1 << 27) + (1 << 16),
            "grpc.use_local_subchannel_pool": 1,
        }
        if proxy:
            options["grpc.http_proxy"] = proxy
        self.channel = grpc.secure_channel(f"{host}:{entry['service-port']}", credentials, list(options.items()))

    def call(self, method, request, reply=serving.ServingEmpty, timeout=None):
        rpc = self.channel.unary_unary(f"/crypten4j.federated.v1.{method}")
        try:
            return reply.FromString(rpc(request.SerializeToString(), timeout=timeout or self.timeout))
        except grpc.RpcError as error:
            code, message = error.code().name, f"{self.name}: {error.details()}"
        if code in ("INVALID_ARGUMENT", "FAILED_PRECONDITION"):
            raise ValueError(message)
        if re.search("certificate.verify.failed", message, re.IGNORECASE):
            raise ServiceError(f"{self.name} is not trusted: it has another certificate, or a clock is wrong")
        if code in ("PERMISSION_DENIED", "UNIMPLEMENTED"):
            raise ServiceError(message)
        raise AskAgain(message if "ask again" in message else f"{message}; ask again, if it lists this client")

    def attest(self, **expected):
        nonce = os.urandom(32)
        signed = self.call("Attestation/Attest", attestation.AttestationChallenge(nonce=nonce), attestation.SignedReport)
        self.check(signed, nonce=nonce, certificate_hash=sha256(self.certificate), **expected)

    def check(self, signed, **expected):
        key = x509.load_der_x509_certificate(self.certificate).public_key()
        try:
            key.verify(signed.signature, b"crypten4j attestation 1\n" + signed.report, ec.ECDSA(hashes.SHA256()))
        except InvalidSignature:
            raise ServiceError(f"{self.name} is not trusted: its report is not signed by it") from None
        report = attestation.AttestationReport.FromString(signed.report)
        for field, value in expected.items():
            if getattr(report, field) != value:
                raise ServiceError(f"{self.name} is not trusted: its report has another {field}")


def order_words(values, single):
    """Twice each real's place among the floats or the doubles, and 1 for NaN."""
    sizes = np.abs(values)
    if single:
        places = sizes.astype(np.float32).view(np.int32).astype(WORD)
    else:
        places = np.clip(sizes.view(WORD) - np.float64(2.0**-127).view(WORD) + 1, 1, 255 << 52) * (sizes != 0)
    return np.where(np.isnan(values), 1, 2 * np.where(values < 0, -places, places))


def encode(declared, values):
    """One input as words. The servers would answer for the nearest end of the range, so it is checked here."""
    coding = serving.ServingCoding.Name(declared.coding).removeprefix("SERVING_CODING_")
    real = declared.type == serving.SERVING_TYPE_REAL
    if values.dtype.kind not in ("U" if coding == "TEXTS" else "biuf" if real else "biu"):
        raise ValueError(f"the input '{declared.name}' cannot be of the type {values.dtype}")
    if coding == "TEXTS":
        return np.array([int(sha256(text.encode())[:16], 16) >> 3 for text in values.ravel()], WORD)
    values = values.astype(np.float64).ravel()
    ends = np.array([declared.range_low, declared.range_high])
    admitted = (values >= ends[0]) & (values <= ends[1]) | np.isnan(values) & (coding != "NUMBERS")
    with np.errstate(over="ignore"):
        admitted |= real & np.isfinite(values) & np.isin(values, ends.astype(np.float32))
        if not admitted.all():
            raise ValueError(f"the input '{declared.name}' has a value outside {ends[0]} to {ends[1]}")
        if coding == "NUMBERS":
            return np.rint(np.ldexp(values, declared.fractional_bits)).astype(WORD)
        single = coding.startswith("FLOAT")
        words = [order_words(values, single)]
    if coding.endswith("VALUE"):
        values = np.nan_to_num(values.astype(np.float32 if single else np.float64)).astype(np.float64)
        coarse = np.floor(values * 2**16 + 0.5)
        words += [coarse, np.floor((values - coarse / 2**16) * 2**40 + 0.5)]
    return np.stack([part.astype(WORD) for part in words], axis=1).ravel()


def split(words, count):
    masks = [np.frombuffer(os.urandom(words.nbytes), WORD) for _ in range(count - 1)]
    return masks + [words - sum(masks)]


def decode(shares):
    """One output, from every server's share of it."""
    form, shape = shares[0], tuple(shares[0].shape.sizes)
    words = sum(np.frombuffer(share.words, WORD) for share in shares)
    if form.type != serving.SERVING_TYPE_REAL:
        return words.reshape(shape).astype(bool if form.type == serving.SERVING_TYPE_BOOL else WORD)
    high, low = np.split(words, 2) if form.low_fractional_bits else (words, 0)
    values = high * 2.0**-form.fractional_bits + low * 2.0**-form.low_fractional_bits
    if form.infinity != 0:
        values = np.where(np.abs(high) >= 1 << 55, np.copysign(form.infinity, high), values)
    return values.reshape(shape)


def read_outputs(terms, outputs):
    """The model's outputs by name. Texts are spelt along the last dimension."""
    named = {}
    for name, reading, values in zip(terms.outputs, terms.readings, outputs):
        if reading == serving.SERVING_READING_TEXTS:
            named[name] = np.char.decode(values.view(f"S{values.shape[-1] * 8}")[..., 0], "utf-8")
        elif reading != serving.SERVING_READING_REJECTIONS:
            named[name] = values
        elif values.any():
            raise ValueError(f"row {values.argmax()} has a category or a missing value that the model does not take")
    return named


class Client:
    """Attests every server before each query, since gRPC does not tell when it has reconnected."""

    def __init__(self, roster_file, key_file, code, job="job", terms=None, timeout=120, proxy=None):
        if proxy and not proxy.startswith("http://"):
            raise ValueError("the proxy must be http://HOST:PORT; gRPC for Python takes no other")
        roster = read_sections(roster_file, "roster")
        ((own, key),) = read_sections(key_file, "key").items()
        check_dates(own, key, ValueError)
        self.servers = [
            Server(name, entry, key, timeout, proxy) for name, entry in roster.items() if entry["role"] == "party"
        ]
        described = self.servers[0].call("Serving/Describe", serving.ServingEmpty(), serving.ServingDescription).terms
        self.terms, self.terms_hash = serving.ServingTerms.FromString(described), sha256(described)
        if self.terms.version != TERMS_VERSION or self.terms.job != job or terms not in (None, self.terms_hash):
            raise ServiceError("the service is not trusted: it has another version, another job or other terms")
        job_hash = sha256(f"serving {self.terms_hash}".encode())
        self.expected = dict(members_hash=members_hash(roster), code_hash=code, job_hash=job_hash)

    def attest(self):
        for server in self.servers:
            server.attest(**self.expected)

    def rows_left(self):
        self.attest()
        (owner,) = (server for server in self.servers if server.name == self.terms.owner)
        quota = owner.call("Serving/Quota", serving.ServingEmpty(), serving.ServingQuota)
        return max(0, quota.limit - quota.used)

    def query(self, inputs):
        """The model's outputs by name, for arrays by name."""
        names = [declared.name for declared in self.terms.inputs]
        if set(inputs) != set(names):
            raise ValueError(f"the model's inputs are {names}")
        ticket = serving.ServingTicket(id=os.urandom(16))
        queries = [serving.ServingQuery(id=ticket.id, terms_hash=self.terms_hash) for _ in self.servers]
        for declared in self.terms.inputs:
            values = np.asarray(inputs[declared.name])
            for query, share in zip(queries, split(encode(declared, values), len(queries))):
                query.inputs.add(shape=serving.ServingShape(sizes=values.shape), words=share.astype(WORD).tobytes())
        self.attest()
        try:
            # The first server comes last, since it proposes a query as soon as it has it.
            for server, query in reversed(list(zip(self.servers, queries))):
                server.call("Serving/Submit", query)
            answers = [self.collect(server, ticket) for server in self.servers]
        except (ServiceError, ValueError):
            for server in self.servers:
                with contextlib.suppress(ServiceError):
                    server.call("Serving/Withdraw", ticket, timeout=2)
            raise
        if sum(answer.valid for answer in answers) % 2**64 == 0:
            raise ValueError("the model overflowed on this query, so it has no answer")
        return read_outputs(self.terms, map(decode, zip(*(answer.outputs for answer in answers))))

    @staticmethod
    def collect(server, ticket):
        answer = server.call("Serving/Collect", ticket, serving.ServingAnswer)
        if answer.ended_by:
            raise ServiceError(f"the service has ended: {answer.ended_by} stopped it")
        return answer


def main():
    parser = argparse.ArgumentParser(description="Ask a private inference service.")
    parser.add_argument("--roster", required=True)
    parser.add_argument("--key", required=True, help="the client's key file")
    parser.add_argument("--code", required=True, type=str.lower, help="the hash of the code, which serve prints")
    parser.add_argument("--terms", type=str.lower, help="accept only the terms with this hash")
    parser.add_argument("--job", default="job")
    parser.add_argument("--proxy", metavar="URL", help="reach the servers through http://HOST:PORT")
    parser.add_argument("--input", required=True, nargs="+", action="extend", metavar="NAME=FILE.npy")
    parser.add_argument("--out", required=True, type=pathlib.Path, help="where NAME.npy goes")
    flags = parser.parse_args()
    try:
        inputs = {name: np.load(file) for name, _, file in (text.partition("=") for text in flags.input)}
        client = Client(flags.roster, flags.key, flags.code, flags.job, flags.terms, proxy=flags.proxy)
        flags.out.mkdir(parents=True, exist_ok=True)
        for name, values in client.query(inputs).items():
            # A name comes from the model, and must not lead out of the folder.
            file = flags.out / (re.sub(r"[^\w.-]", lambda odd: f"%{ord(odd[0]):02X}", name) + ".npy")
            np.save(file, values)
            print("wrote", file)
        with contextlib.suppress(ServiceError):
            print(client.rows_left(), "rows are left")
    except (ServiceError, ValueError, OSError) as error:
        print("client:", error, file=sys.stderr)
        sys.exit(3 if isinstance(error, ServiceError) else 2)


if __name__ == "__main__":
    main()
