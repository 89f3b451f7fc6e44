"""Running the program in a folder of its own, and writing small glTF files for it."""

import base64
import json
import os
import shutil
import struct
import subprocess
import tempfile
import unittest
from pathlib import Path

MIEN = Path(os.environ["MIEN"])
EXAMPLES = Path(__file__).resolve().parents[2] / "examples"
TRIANGLE = [0, 0, 0, 1, 0, 0, 0, 1, 0]


class Gltf:
    """A triangle whose target k lifts vertex k by 1. Tests change `json` before they save it."""

    def __init__(self, names=("up", "out")):
        self.data = b""
        self.json = {"asset": {"version": "2.0"}, "accessors": [], "bufferViews": []}
        self.primitive = {
            "attributes": {"POSITION": self.add(TRIANGLE, "VEC3")},
            "targets": [
                {"POSITION": self.add([float(i == k % 3 * 3 + 2) for i in range(9)], "VEC3")}
                for k in range(len(names))
            ],
        }
        self.json["meshes"] = [
            {"name": "face", "primitives": [self.primitive], "extras": {"targetNames": names}}
        ]
        self.json["nodes"] = [{"mesh": 0}]

    def add(self, values, kind, code="f"):
        packed = struct.pack(f"<{len(values)}{code}", *values)
        self.json["bufferViews"].append(
            {"buffer": 0, "byteOffset": len(self.data), "byteLength": len(packed)}
        )
        self.data += packed + bytes(-len(packed) % 4)
        self.json["accessors"].append(
            {
                "bufferView": len(self.json["accessors"]),
                "componentType": {"f": 5126, "H": 5123}[code],
                "count": len(values) // (1 if kind == "SCALAR" else int(kind[-1])),
                "type": kind,
            }
        )
        return len(self.json["accessors"]) - 1

    def add_clip(self, name, first, last):
        """From one list of weights to another in 2 seconds."""
        sampler = {"input": self.add([0, 2], "SCALAR"), "output": self.add(first + last, "SCALAR")}
        channel = {"sampler": 0, "target": {"node": 0, "path": "weights"}}
        self.json.setdefault("animations", []).append(
            {"name": name, "samplers": [sampler], "channels": [channel]}
        )

    def save(self, path, uri=None):
        uri = uri or "data:application/octet-stream;base64," + base64.b64encode(self.data).decode()
        self.json["buffers"] = [{"byteLength": len(self.data), "uri": uri}]
        self.json["scenes"] = [{"nodes": list(range(len(self.json["nodes"])))}]
        path.write_text(json.dumps(self.json))
        return path


class ProgramTest(unittest.TestCase):
    example = None  # a folder of examples/ whose files each test starts with

    def setUp(self):
        folder = tempfile.TemporaryDirectory()
        self.addCleanup(folder.cleanup)
        self.folder = Path(folder.name)
        if self.example:
            shutil.copytree(EXAMPLES / self.example, self.folder, dirs_exist_ok=True)

    def save(self, gltf, name="model.gltf"):
        return gltf.save(self.folder / name)

    def write(self, name, text):
        (self.folder / name).write_text(text, encoding="utf-8")

    def read(self, name):
        return (self.folder / name).read_bytes()

    def execute(self, command, status, **options):
        options.setdefault("stdout", subprocess.PIPE)
        done = subprocess.run(
            command, cwd=self.folder, stderr=subprocess.PIPE, check=False, **options
        )
        self.assertEqual(done.returncode, status, done.stderr)
        return done

    def shell(self, line, status=0, **options):
        """The arguments are parted by spaces, and the output is bytes."""
        return self.execute([MIEN, *line.split()], status, **options)

    def json(self, line, status=0):
        return json.loads(self.shell(line + " --json", status).stdout)

    def mien(self, *arguments, status=0, says="", program=MIEN, **options):
        done = self.execute([program, *arguments], status, encoding="utf-8", **options)
        self.assertIn(says, done.stderr)
        if status:
            self.assertFalse(done.stdout)
            self.assertTrue(
                done.stderr.startswith("mien: ") and "Sanitizer" not in done.stderr, done.stderr
            )
        return done

    def parts(self, *arguments, **options):
        return json.loads(self.mien("pose", *arguments, "--json", **options).stdout)["parts"]

    def assert_near(self, got, wanted, tolerance=1e-4):
        self.assertEqual(len(got), len(wanted))
        worst = max(range(len(got)), key=lambda i: abs(got[i] - wanted[i]))
        self.assertAlmostEqual(
            got[worst], wanted[worst], delta=tolerance, msg=f"at {worst} of {got[:12]}"
        )

    def assert_lifts(self, wanted, *arguments, **options):
        self.assert_near(self.parts(*arguments, **options)[0]["positions"][2::3], wanted)
