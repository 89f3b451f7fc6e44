"""Runs the mien program, whose path is the first argument, in a fresh folder for each test."""

import json
import shutil
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

MIEN = sys.argv[1]
EXAMPLE_FILES = Path(__file__).resolve().parents[2] / "examples" / "pipeline"


class ProgramTest(unittest.TestCase):
    def setUp(self):
        scratch = tempfile.TemporaryDirectory()
        self.addCleanup(scratch.cleanup)
        self.folder = Path(scratch.name)
        shutil.copytree(EXAMPLE_FILES, self.folder, dirs_exist_ok=True)

    def write(self, name, text):
        (self.folder / name).write_text(text, encoding="utf-8")

    def read(self, name):
        return (self.folder / name).read_bytes()

    def mien(self, line, status=0, **options):
        done = subprocess.run(
            [MIEN, *line.split()], cwd=self.folder, capture_output=True, check=False, **options
        )
        self.assertEqual(done.returncode, status, done.stderr)
        return done

    def json(self, line, status=0):
        return json.loads(self.mien(line + " --json", status).stdout)


def main():
    unittest.main(argv=sys.argv[:1])
