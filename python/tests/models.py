"""Writes the tests' models, and reads their pictures."""

import itertools
import json
import struct
import zlib

import numpy as np


def write_model(path, **changes):
    """A red crate, on which a blue lid rises for a second. `changes` replace parts of the glTF document."""
    corners = np.array(list(itertools.product([-0.5, 0.5], repeat=3)), np.float32)
    quads = np.array([[0, 1, 3, 2], [4, 6, 7, 5], [0, 4, 5, 1], [2, 3, 7, 6], [0, 2, 6, 4], [1, 5, 7, 3]])
    faces = quads[:, [0, 1, 2, 0, 2, 3]].astype(np.uint32)
    arrays = [corners, faces, np.float32([0, 1]), np.float32([[0.2, 0.7, 0], [0.2, 1.2, 0]])]
    starts = np.cumsum([0] + [a.nbytes for a in arrays]).tolist()
    colors = {"Red": [0.8, 0.1, 0.1, 1], "Blue": [0.1, 0.1, 0.8, 1], "Green": [0.1, 0.8, 0.1, 1]}
    variants = "KHR_materials_variants"
    mappings = {variants: {"mappings": [{"material": 0, "variants": [0]}, {"material": 2, "variants": [1]}]}}
    box = {"attributes": {"POSITION": 0}, "indices": 1}
    rise = {"sampler": 0, "target": {"node": 1, "path": "translation"}}
    document = {
        "asset": {"version": "2.0", "generator": "models.py"},
        "extensionsUsed": [variants],
        "extensions": {variants: {"variants": [{"name": "Cherry"}, {"name": "Lime"}]}},
        "scenes": [{"nodes": [0, 1]}],
        "nodes": [
            {"name": "Crate", "mesh": 0},
            {"name": "Lid", "mesh": 1, "translation": [0.2, 0.7, 0], "scale": [0.8, 0.2, 0.8]},
        ],
        "meshes": [
            {"primitives": [{**box, "material": 0, "extensions": mappings}]},
            {"primitives": [{**box, "material": 1}]},
        ],
        "materials": [
            {"name": name, "pbrMetallicRoughness": {"baseColorFactor": color, "metallicFactor": 0}}
            for name, color in colors.items()
        ],
        "animations": [{"name": "Open", "samplers": [{"input": 2, "output": 3}], "channels": [rise]}],
        "accessors": [
            {
                "bufferView": 0,
                "componentType": 5126,
                "count": 8,
                "type": "VEC3",
                "min": [-0.5] * 3,
                "max": [0.5] * 3,
            },
            {"bufferView": 1, "componentType": 5125, "count": 36, "type": "SCALAR"},
            {"bufferView": 2, "componentType": 5126, "count": 2, "type": "SCALAR", "min": [0], "max": [1]},
            {"bufferView": 3, "componentType": 5126, "count": 2, "type": "VEC3"},
        ],
        "bufferViews": [
            {"buffer": 0, "byteOffset": starts[i], "byteLength": a.nbytes} for i, a in enumerate(arrays)
        ],
        "buffers": [{"byteLength": starts[-1]}],
        **changes,
    }
    text = json.dumps(document).encode()
    chunks = {b"JSON": text + b" " * (-len(text) % 4), b"BIN\0": b"".join(a.tobytes() for a in arrays)}
    body = b"".join(struct.pack("<I4s", len(data), kind) + data for kind, data in chunks.items())
    path.write_bytes(struct.pack("<4sII", b"glTF", 2, 12 + len(body)) + body)
    return path


def decode_png(data):
    """Gives an 8-bit PNG as RGBA. The file must be whole."""
    assert data.endswith(b"IEND\xaeB`\x82")
    width, height, depth, kind = struct.unpack(">IIBB", data[16:26])
    assert depth == 8
    channels, packed, at = {2: 3, 6: 4}[kind], b"", 8
    while at < len(data):
        length, name = struct.unpack_from(">I4s", data, at)
        packed += data[at + 8 : at + 8 + length] if name == b"IDAT" else b""
        at += 12 + length
    raw, stride = zlib.decompress(packed), width * channels + 1
    rows = [[0] * (channels + stride - 1)]
    for start in range(0, len(raw), stride):
        above, row = rows[-1], [0] * channels
        for i, byte in enumerate(raw[start + 1 : start + stride]):
            a, b, c = row[i], above[i + channels], above[i]
            paeth = raw[start] == 4 and min((a, b, c), key=lambda near: abs(a + b - c - near))
            row.append((byte + (0, a, b, (a + b) // 2, paeth)[raw[start]]) % 256)
        rows.append(row)
    pixels = np.full((height, width, 4), 255, np.uint8)
    pixels[..., :channels] = np.array(rows)[1:, channels:].reshape(height, width, channels)
    return pixels
