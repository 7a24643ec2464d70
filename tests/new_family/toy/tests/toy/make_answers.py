"""Write the toy's stored answers, from a model that shares no code with its IPs or its host."""

import hashlib
from dataclasses import replace

from pqfpga.kat import rsp, rsp_store, store
from pqfpga.kat.drbg import Drbg


def answered(record, size):
    drbg = Drbg(record.seed)
    seed, salt = drbg.draw(size), drbg.draw(8)
    pk, sk = bytes(byte ^ 0x5C for byte in seed), seed + bytes(255 - byte for byte in seed)
    digest = hashlib.shake_256(bytes(8) + record.msg).digest(size)
    tag = bytes(pk[i] ^ digest[i] ^ salt[i % 8] for i in range(size))
    return replace(record, pk=pk, sk=sk, sm=salt + tag + record.msg)


def write(size):
    scheme, title = f"toy-{size}", f"Toy-{size}"
    records = [answered(record, size) for record in rsp.nist_records()]
    whole = store.sha256(rsp.render(title, records))
    digests = rsp_store.Digests(title, whole, list(map(rsp_store.RecordDigests.of, records)))
    store.folder_of(scheme).mkdir(exist_ok=True)
    store.path_of(scheme, rsp_store.DIGESTS).write_bytes(rsp_store.render_digests(scheme, digests))
    first = rsp_store.render_first_record(scheme, records[0])
    store.path_of(scheme, rsp_store.FIRST_RECORD).write_bytes(first)


if __name__ == "__main__":
    write(72)
    write(104)
