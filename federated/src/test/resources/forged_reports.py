"""Hands the example's client reports that no server would send, and prints why it refuses each."""

import sys

from client import Client, ServiceError, attestation

client = Client(*sys.argv[1:])
first, second = client.servers[:2]
real_call = first.call
challenge = attestation.AttestationChallenge(nonce=bytes(32))
old = real_call("Attestation/Attest", challenge, attestation.SignedReport)


def altered(method, request, reply):
    return attestation.SignedReport(report=real_call(method, request, reply).report, signature=old.signature)


for name, call in (("genuine", real_call), ("replayed", lambda *_: old), ("altered", altered), ("borrowed", second.call)):
    first.call = call
    try:
        client.attest()
        print(name, "is accepted")
    except ServiceError as error:
        print(f"{name}: {error}")
